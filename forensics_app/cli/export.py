"""`forensics report` and `forensics bundle`."""

from collections.abc import Iterable
from pathlib import Path

from forensics_app.cli.groups import expand
from forensics_app.cli.options import CasePath, Output, Runs, report_options, run_ids
from forensics_app.cli.terminal import say, showing_progress, warn
from forensics_app.records.report import ReportOptions


@expand(layout=report_options)
def report(path: CasePath, out: Output, layout: ReportOptions, runs: Runs = None) -> None:
    """Write the PDF report, from stored results. No model is loaded."""
    from forensics_app.jobs.report import export_report
    from forensics_app.store.case import Case

    with Case.open(path) as case, showing_progress() as progress:
        announce(out, export_report(case, out, run_ids(runs), layout, progress))


def bundle(path: CasePath, out: Output, runs: Runs = None) -> None:
    """Write a ZIP file from which an opposing expert can recompute a report."""
    from forensics_app.jobs.bundle import export_bundle
    from forensics_app.store.case import Case

    with Case.open(path) as case, showing_progress() as progress:
        announce(out, export_bundle(case, out, run_ids(runs), progress))


def announce(written: Path, warnings: Iterable[str]) -> None:
    for sentence in warnings:
        warn(sentence)
    say(f"Wrote {written}.")
