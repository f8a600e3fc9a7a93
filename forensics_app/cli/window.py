"""`forensics [CASE]` and `forensics demo`."""

from pathlib import Path
from typing import Annotated

import typer

from forensics_app.cli.options import Force, expand, model_settings, open_case
from forensics_app.cli.report import announce
from forensics_app.cli.runs import show_run
from forensics_app.cli.terminal import say, showing_progress, warn
from forensics_app.records.errors import ForensicsError
from forensics_app.records.request import Settings
from forensics_app.reporting.wording import finding_label


def window(
    case: Annotated[Path | None, typer.Argument(metavar="[CASE]", readable=False)] = None,
) -> None:
    """Open the window."""
    if case is not None:
        open_case(case, write=False).close()  # a slip in the name is answered where it was typed

    from forensics_app.gui.app import run

    raise typer.Exit(run(case))


@expand(settings=model_settings)
def demo(
    settings: Settings,
    out: Annotated[
        Path, typer.Option(metavar="DIR", help="Where to leave the case and the report.")
    ] = Path("demo"),
    no_window: Annotated[
        bool, typer.Option("--no-window", help="Do not open the window at the end.")
    ] = False,
    force: Force = False,
) -> None:
    """Leave the example matter's case file and report in a folder, and check it by replay.

    With another model or method, its comparisons are made afresh, and have no review.
    """
    from forensics_app.jobs.demo import example_case, run_planned, short_replay
    from forensics_app.jobs.load import cited_run, finished_runs
    from forensics_app.jobs.output import DRAFT, check_target
    from forensics_app.jobs.report import export_report

    try:
        out.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise ForensicsError(
            f"The folder {out} could not be made ({error.strerror}); choose another with --out."
        ) from error
    path, pdf = out / "example.case", out / "example.pdf"
    with showing_progress() as progress:
        case, planned = example_case(path, progress, settings)
        with case:
            check_target(pdf, case, what=DRAFT, force=force)
            say(f"{case.matter.get().title}, in {path}")
            stored = [] if planned else [cited_run(case, run) for run in finished_runs(case)]
            for cited in stored:
                found = cited.result.containment
                finding = f": {finding_label(found)}" if found else ""
                say(f"{cited.run}, {cited.a.label} (A) against {cited.b.label} (B){finding}")
            for cited in run_planned(case, planned, progress):
                say()
                show_run(cited.result, (cited.a.label, cited.b.label), cited.run)
            say()
            announce(pdf, export_report(case, pdf, progress=progress, force=force))
            if stored:
                say(short_replay(stored[0], settings.device, progress))
    if not no_window:
        try:
            window(path)
        except ForensicsError as fault:  # the demo has done its work, even with no screen
            warn(str(fault))
