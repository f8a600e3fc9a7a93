"""`forensics calibrate`."""

from pathlib import Path
from typing import Annotated

import typer

from forensics_app.cli.options import AsJson, Device, path_option
from forensics_app.cli.terminal import (
    heading,
    paragraph,
    print_json,
    say,
    showing_progress,
    table,
    warn,
    warn_each,
)
from forensics_app.records.calibration import PLURALS, Calibration
from forensics_app.records.codec import to_plain
from forensics_app.records.errors import ForensicsError
from forensics_app.records.request import DEFAULT_MODEL, Settings
from forensics_app.records.suite import Figure

_AGREEMENTS = {"within": "yes", "overlaps": "the intervals overlap", "outside": "NO"}


def calibrate(
    model: Annotated[
        str, typer.Option(metavar="NAME", help="A hub name or a folder.")
    ] = DEFAULT_MODEL,
    data: Annotated[
        Path | None, path_option("Labelled sets, to measure error rates too.", metavar="DIR")
    ] = None,
    limit: Annotated[
        int | None, typer.Option(min=1, metavar="N", help="The most cases of each group.")
    ] = None,
    device: Device = "auto",
    target: Annotated[
        Path | None, path_option("Write the stored result there.", "--export")
    ] = None,
    source: Annotated[Path | None, path_option("Install an exported result.", "--import")] = None,
    force: Annotated[
        bool, typer.Option("--force", help="Replace the file, or the stored calibration.")
    ] = False,
    as_json: AsJson = False,
) -> None:
    """Measure a model's bars, so that it may make findings. A stopped run goes on where it was."""
    from forensics_app.jobs import calibrate as job

    if source and (target or data or limit or model != DEFAULT_MODEL):
        raise typer.BadParameter("the file says all that is needed.", param_hint="--import")
    if target and (data or limit):
        raise typer.BadParameter("calibrate first, and then export.", param_hint="--export")
    with showing_progress() as progress:
        if source:
            result = job.import_calibration(source, force)
        elif target:
            result = job.export_calibration(Settings(model, device), target, progress, force)
        else:
            result = job.calibrate(Settings(model, device), data, limit, progress, force)
    beside = list(job.reproduced(result))
    if as_json:
        print_json(to_plain(result) | {"reproduced": list(map(to_plain, beside))})
    elif source:
        say(f"Installed the calibration of {result.model}, for the weights {result.digest}.")
    elif target:
        say(f"Wrote {target}. On the other computer, run: forensics calibrate --import FILE")
    else:
        _show(result)
    if outside := sum(one.agreement == "outside" for one in beside):
        warn(f"Of {len(beside)} shipped rates, {outside} did not come out within their bounds.")
    refusals = job.refusals(result.model if source else model, result)
    last = refusals.pop() if len(refusals) == len(PLURALS) and not (source or target) else ""
    warn_each(refusals)
    if last:
        raise ForensicsError(last)


def _show(result: Calibration) -> None:
    from forensics_app.analysis.method import SHIPPED_DIGEST, DescriberBars, named_bars
    from forensics_app.jobs.calibrate import reproduced

    heading(f"{result.model}, in {result.number_format}")
    say(f"Weights SHA-256 {result.digest}")
    shipped = named_bars(DescriberBars()) if result.digest == SHIPPED_DIGEST else {}
    if result.bars:
        heading("Bars")
        rows = [
            (name, f"{bar:g}", f"{shipped.get(name, 0):g}") for name, bar in result.bars.items()
        ]
        columns = 3 if shipped else 2
        table(("Bar", "Measured", "Shipped")[:columns], (row[:columns] for row in rows))
    heading("On cases that the bars were not set on")
    table(("Check", "Result"), ((one.name, _worded(one)) for one in result.checks))
    beside = {(one.suite, one.measured.name): one for one in reproduced(result)}
    for rates in result.rates:
        heading(f"Rates: {rates.suite}")
        lines = []
        for figure in rates.figures:
            old = beside.get((rates.suite, figure.name))
            more = (_worded(old.shipped), _AGREEMENTS[old.agreement]) if old else ("", "")
            lines.append((figure.name, _worded(figure), *(more if shipped else ())))
        table(("Measure", "Result", "Shipped", "Within bounds")[: 4 if shipped else 2], lines)
    say()
    if shipped:
        paragraph("This is the default model, so its shipped bars stay in force.")
    elif passed := [name for kind, name in PLURALS.items() if kind not in result.faults]:
        paragraph(f"It may now make findings about {' and '.join(passed)}. {result.sentence}")


def _worded(figure: Figure) -> str:
    if not (figure.interval and figure.n):
        return f"{figure.value:.2f}"
    low, high = figure.interval
    return f"{round(figure.value * figure.n):,} of {figure.n:,} ({low:.0%} to {high:.0%})"
