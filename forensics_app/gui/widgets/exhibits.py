"""Exports plates from the window."""

from functools import partial
from pathlib import Path

from PySide6.QtCore import QUrl
from PySide6.QtGui import QDesktopServices
from PySide6.QtWidgets import QWidget

from forensics_app.gui.shell.catalogue import run_captions
from forensics_app.gui.shell.workbench import Workbench
from forensics_app.gui.widgets.dialogs import FormDialog, choose_folder, export_file
from forensics_app.gui.widgets.plain import Choice
from forensics_app.jobs.exhibits import Exported, export_exhibits
from forensics_app.records.progress import Progress
from forensics_app.reporting.wording import count

_FORMS = {True: "PowerPoint slides", False: "A folder of PNG files"}
_WORDS = (
    "A comparison gives the works side by side, the overlays, each element and the passages. A "
    "schedule gives each use. Every plate is labelled, and logged in custody."
)


def export_plates(parent: QWidget, bench: Workbench, shown: str = "") -> None:
    """`shown` is the label of the run or schedule to offer first."""
    case, captions = bench.case, run_captions(bench.runs, bench.others_counts)
    offered = {run.label: captions[run.id] for run in reversed(bench.finished_runs)} | {
        one.label: f"{one.label} · Schedule of {one.query} in {one.portfolio}"
        for one in reversed(case.searches.select())
        if case.searches.is_schedule(one.id)
    }
    if not offered:
        bench.tell("Plates are made of a comparison or a schedule of uses, and there is none yet.")
        return
    subject, form = Choice("Of", offered, shown).shrinkable(), Choice("As", _FORMS)

    def announce(folder: Path, made: Exported) -> None:
        words = " ".join((f"Wrote {count(made.plates, 'plate')} to {folder}.", *made.warnings))
        bench.tell(words, "Open it", lambda: QDesktopServices.openUrl(QUrl.fromLocalFile(folder)))

    def to_folder(label: str, folder: Path) -> None:
        work = partial(export_exhibits, case, label, folder)
        bench.jobs.submit(f"Export the plates of {label}", work, partial(announce, folder))

    def to_slides(label: str, path: Path, force: bool, progress: Progress) -> tuple[str, ...]:
        return export_exhibits(case, label, path, progress, force).warnings

    def choose() -> None:
        label, title = subject.value, f"Export the plates of {subject.value}"
        if form.value:
            suggestion = case.path.with_name(f"{case.path.stem}-{label}.pptx")
            export_file(parent, bench, title, suggestion, partial(to_slides, label))
        else:
            choose_folder(parent, title, partial(to_folder, label))

    FormDialog(parent, "Export plates", _WORDS, {"Of": subject, "As": form}, "Export…", choose)
