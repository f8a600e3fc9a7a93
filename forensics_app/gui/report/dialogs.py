"""Dialogs that finalise the report, and export a draft or a final version."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtWidgets import QWidget

from forensics_app.gui.report.state import Writing
from forensics_app.gui.report.tabs import FORMS
from forensics_app.gui.widgets.dialogs import DisclosureTable, FormDialog, export_file
from forensics_app.gui.widgets.plain import Choice
from forensics_app.jobs.finalise import export_version, finalise
from forensics_app.jobs.planning import cited_labels, settled
from forensics_app.jobs.report import export_report
from forensics_app.records.plan import Version
from forensics_app.records.progress import Progress
from forensics_app.reporting.wording import series

_FORMATS = {".pdf": "PDF, for filing", ".docx": "Word, for counsel to edit"}


def ask_to_finalise(parent: QWidget, writing: Writing, then: Callable[[Version], object]) -> None:
    bench, case = writing.bench, writing.bench.case
    writing.history.settling.emit()
    disclosed = DisclosureTable("report")
    disclosed.show_disclosed(writing.status.disclosed)
    disclosed.setMinimumSize(600, 320)

    def finish(done: tuple[Version, tuple[str, ...]]) -> None:
        version, warnings = done
        then(version)
        words = " ".join((f"The report is final, as {version.label}.", *warnings))
        bench.tell(words, f"Export {version.label}…", partial(export, parent, writing, version))

    def start() -> None:
        work = partial(finalise, case, None)
        writing.finalising = bench.jobs.submit("Finalise the report", work, finish)
        writing.changed.emit()

    plan = settled(case)
    words = (
        f"{FORMS[plan.form]}, citing {series(cited_labels(plan))}.\n\n"
        "Finalising verifies every hash, takes off the DRAFT mark, freezes the report and logs it. "
        "It cannot be undone: later changes go into a new version."
    )
    FormDialog(parent, "Finalise the report", words, {"Disclosure": disclosed}, "Finalise", start)


def export(parent: QWidget, writing: Writing, version: Version | None) -> None:
    """Asks what to export, offering `version` first, or else the draft."""
    bench, case = writing.bench, writing.bench.case
    writing.history.settling.emit()
    finals = {v: f"{v.label}, final, of {v.at:%Y-%m-%d}" for v in case.versions.select()[::-1]}
    which = Choice("Version", {None: "The draft, marked DRAFT", **finals}, version)
    suffix = Choice("Format", _FORMATS)

    def write(
        chosen: Version | None, path: Path, force: bool, progress: Progress
    ) -> tuple[str, ...]:
        if chosen is None:
            return export_report(case, path, None, progress, force)
        export_version(case, chosen.id, path, force=force)
        return ()

    def choose() -> None:
        name = f"{case.path.stem}-{which.value.label if which.value else 'draft'}{suffix.value}"
        title = "Export the report"
        export_file(parent, bench, title, case.path.with_name(name), partial(write, which.value))

    words = "A final version gives the same bytes every time. Each export is logged."
    fields = {"Version": which, "Format": suffix}
    FormDialog(parent, "Export the report", words, fields, "Export…", choose)
