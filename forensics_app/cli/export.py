"""`forensics report`, `forensics finalise` and `forensics bundle`."""

from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path
from typing import Annotated

import typer

from forensics_app.cli.groups import expand
from forensics_app.cli.options import CasePath, Force, Output, Runs, numbered, run_ids
from forensics_app.cli.plan import Changes, blocker_line, plan_options
from forensics_app.cli.terminal import say, showing_progress, warn
from forensics_app.records.errors import ForensicsError
from forensics_app.reporting.wording import count


@expand(changes=plan_options)
def report(
    path: CasePath,
    out: Output,
    changes: Changes,
    version: Annotated[
        str | None, typer.Option(metavar="VERSION", help="A final report, such as V1.")
    ] = None,
    force: Force = False,
) -> None:
    """Write a draft of the report, or a final version, as PDF or DOCX. No model is loaded.

    A draft follows the case's plan. The options change it for this file alone.
    """
    if version is not None and changes:
        raise typer.BadParameter("a final version cannot be changed; give --version alone.")
    number = None if version is None else numbered(version, "V", "version")

    from forensics_app.jobs.finalise import export_version
    from forensics_app.jobs.report import export_report
    from forensics_app.store.case import Case

    with Case.open(path) as case, showing_progress() as progress:
        if number is not None:
            export_version(case, number, out, force=force)
            announce(out, ())
            return
        plan = replace(case.review.plan(), **changes)
        announce(out, export_report(case, out, plan, progress, force))
        if final := case.versions.select():
            warn(f"That is a draft. For the final report, add --version {final[-1].label}.", "Note")


@expand(changes=plan_options)
def finalise(
    path: CasePath,
    changes: Changes,
    out: Annotated[
        Path | None,
        typer.Option("--out", "-o", metavar="FILE", help="Export it too.", readable=False),
    ] = None,
    force: Force = False,
) -> None:
    """Verify the case, and freeze the report as a numbered final version."""
    from forensics_app.jobs import finalise as job
    from forensics_app.jobs.output import FINAL, check_target
    from forensics_app.jobs.report import is_docx
    from forensics_app.store.case import Case

    with Case.open(path) as case, showing_progress() as progress:
        if out is not None:
            check_target(out, case, what=f"{FINAL} V{case.versions.next_id()}", force=force)
            is_docx(out)
        plan = replace(case.review.plan(), **changes)
        if waiting := job.blockers(case, plan):
            for blocker in waiting:
                warn(blocker_line(blocker), "To do")
            raise ForensicsError(
                f"Nothing was finalised; see to the {count(len(waiting), 'thing')} above first."
            )
        version, warnings = job.finalise(case, plan, progress)
        for sentence in warnings:
            warn(sentence)
        say(f"Finalised {version.label}. Its PDF has the SHA-256 {version.pdf_sha256}.")
        if out is not None:
            job.export_version(case, version.id, out, force=force)
            announce(out, ())


def bundle(path: CasePath, out: Output, runs: Runs = None, force: Force = False) -> None:
    """Write a ZIP file from which an opposing expert can recompute a report."""
    from forensics_app.jobs.bundle import export_bundle
    from forensics_app.store.case import Case

    with Case.open(path) as case, showing_progress() as progress:
        announce(out, export_bundle(case, out, run_ids(runs), progress, force=force))


def announce(written: Path, warnings: Iterable[str]) -> None:
    for sentence in warnings:
        warn(sentence)
    say(f"Wrote {written}.")
