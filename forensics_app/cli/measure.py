"""`forensics validate` and `forensics bench`."""

from pathlib import Path
from typing import Annotated

import typer

from forensics_app.bench import suites as speed
from forensics_app.cli.options import AsJson, expand, model_settings
from forensics_app.cli.terminal import heading, paragraph, print_json, showing_progress, table, warn
from forensics_app.records.codec import to_plain
from forensics_app.records.request import Settings
from forensics_app.records.suite import Figure, SuiteResult
from forensics_app.validation import suites as accuracy


@expand(settings=model_settings)
def validate(
    suite: Annotated[str, typer.Argument(help=f"One of: {', '.join(accuracy.SUITES)}.")],
    data: Annotated[Path, typer.Argument(help="The folder that holds the suite's data.")],
    settings: Settings,
    limit: Annotated[
        int | None, typer.Option(min=1, help="The most cases to run, drawn by the seed.")
    ] = None,
    tuning: Annotated[
        bool, typer.Option("--tuning", help="Use the part of the data that thresholds are set on.")
    ] = False,
    as_json: AsJson = False,
) -> None:
    """Measure accuracy on public data. A run that was stopped goes on where it left off."""
    from forensics_app.jobs.analyse import toolkit_for
    from forensics_app.validation.published import keep_result

    with showing_progress() as progress:
        options = accuracy.SuiteOptions(settings, limit, toolkit_for(settings), tuning)
        result = accuracy.run_suite(suite, data, options, progress)
    _show(result, as_json)
    if (path := keep_result(result)) is not None:
        warn(f"Reports made with this model can now quote the result, from {path}.", "Note")


@expand(settings=model_settings)
def bench(
    settings: Settings,
    suite: Annotated[str, typer.Argument(help=f"One of: {', '.join(speed.SUITES)}.")] = "pair",
    quick: Annotated[
        bool, typer.Option("--quick", help="Small sizes, which only show that it runs.")
    ] = False,
    as_json: AsJson = False,
) -> None:
    """Measure speed and memory on this machine, as ratios within one run."""

    with showing_progress() as progress:
        result = speed.run_suite(suite, speed.BenchOptions(settings, quick), progress)
    _show(result, as_json)


def _show(result: SuiteResult, as_json: bool) -> None:
    if as_json:
        print_json(to_plain(result))
        return
    heading(result.suite)
    table(("Measure", "Value", "95% interval", "Sample"), map(_row, result.figures), wrap=True)
    plain = {
        name: value for name, value in result.conditions.items() if not isinstance(value, dict)
    }
    paragraph("; ".join(f"{name.replace('_', ' ')}: {value}" for name, value in plain.items()))
    for note in result.notes:
        paragraph(note)


def _row(figure: Figure) -> tuple[str, str, str, str]:
    interval = " to ".join(map(_number, figure.interval or ()))
    value = f"{_number(figure.value)} {figure.unit}".strip()
    return figure.name, value, interval, "" if figure.n is None else f"{figure.n:,}"


def _number(value: float) -> str:
    return f"{value:,.0f}" if abs(value) >= 100 else f"{value:.3g}"
