"""`forensics bench`."""

from typing import Annotated

import typer

from forensics_app.bench.suites import SUITES, BenchOptions, run_suite
from forensics_app.cli.figures import show_suite
from forensics_app.cli.groups import expand
from forensics_app.cli.options import AsJson, model_settings
from forensics_app.cli.terminal import print_json, showing_progress
from forensics_app.records.request import Settings


@expand(settings=model_settings)
def bench(
    settings: Settings,
    suite: Annotated[str, typer.Argument(help=f"One of: {', '.join(SUITES)}.")] = "pair",
    quick: Annotated[
        bool, typer.Option("--quick", help="Small sizes, which only show that it runs.")
    ] = False,
    as_json: AsJson = False,
) -> None:
    """Measure speed and memory on this machine, as ratios within one run."""
    from forensics_app.records.codec import to_plain

    with showing_progress() as progress:
        result = run_suite(suite, BenchOptions(settings, quick), progress)
    if as_json:
        print_json(to_plain(result))
    else:
        show_suite(result)
