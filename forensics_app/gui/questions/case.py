"""Starting, opening and leaving a case."""

from collections.abc import Callable
from dataclasses import asdict
from pathlib import Path

from PySide6.QtCore import QStandardPaths
from PySide6.QtWidgets import QLineEdit, QWidget

from forensics_app.gui.state.analysing import open_example
from forensics_app.gui.state.pairing import Pairing
from forensics_app.gui.state.workbench import Workbench
from forensics_app.gui.widgets.dialogs import Question, choose_files, choose_target
from forensics_app.records.report import Cover
from forensics_app.reporting.wording import series
from forensics_app.store.case import Case


def when_jobs_may_stop(
    parent: QWidget, bench: Workbench, act: Callable[[], object], everything: bool = False
) -> None:
    """The case's jobs, or with `everything` a download too."""
    parent.window().setFocus()  # a field that is being edited saves itself as it is left
    if not (active := [job for job in bench.jobs.active if everything or job.of_case]):
        act()
        return
    words = f"This stops {series(f'“{job.title}”' for job in active)}. What is done is kept."
    Question(parent, "Jobs are running", words, {}, "Stop them", act)


def new_case(parent: QWidget, bench: Workbench) -> None:
    def create(path: Path) -> None:
        with bench.faults_shown():
            bench.adopt(Case.create(path, Cover(title=path.stem)))

    documents = QStandardPaths.writableLocation(QStandardPaths.StandardLocation.DocumentsLocation)
    suggestion = Path(documents, "New matter.case")
    when_jobs_may_stop(parent, bench, lambda: choose_target(parent, "New case", suggestion, create))


def open_case(parent: QWidget, bench: Workbench, path: Path | None = None) -> None:
    if path is None:
        kinds = "Cases (*.case);;All files (*)"
        choose_files(parent, "Open a case", lambda paths: open_case(parent, bench, paths[0]), kinds)
    else:
        when_jobs_may_stop(parent, bench, lambda: bench.open(path))


def example(parent: QWidget, pairing: Pairing) -> None:
    path = pairing.bench.preferences.folder / "Example matter.case"
    when_jobs_may_stop(parent, pairing.bench, lambda: open_example(pairing, path))


def edit_matter(parent: QWidget, bench: Workbench) -> None:
    fields = {name: QLineEdit(text) for name, text in asdict(bench.case.matter.get()).items()}

    def save() -> None:
        bench.case.matter.edit(**{name: field.text().strip() for name, field in fields.items()})
        bench.case_changed.emit()

    labelled = {name.capitalize(): field for name, field in fields.items()}
    words = "These appear on the report’s cover. An empty field is left off."
    Question(parent, "Matter details", words, labelled, "Save", save)
