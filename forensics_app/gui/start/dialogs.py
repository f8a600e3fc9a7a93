"""Starts, opens and leaves a case."""

from collections.abc import Callable
from pathlib import Path

from PySide6.QtCore import QStandardPaths
from PySide6.QtWidgets import QWidget

from forensics_app.gui.shell.pairing import Pairing, compare
from forensics_app.gui.shell.workbench import Workbench
from forensics_app.gui.widgets.dialogs import FormDialog, choose_files, choose_target
from forensics_app.jobs.demo import Planned, example_case, example_references, short_replay
from forensics_app.jobs.load import cited_run
from forensics_app.jobs.models import missing_models
from forensics_app.records.case import Cover
from forensics_app.records.progress import Progress
from forensics_app.records.request import Settings
from forensics_app.reporting.wording import series
from forensics_app.store.case import Case


def when_jobs_may_stop(
    parent: QWidget, bench: Workbench, act: Callable[[], object], everything: bool = False
) -> None:
    """Acts once the user agrees to stop the case's jobs, or with `everything` a download too."""
    parent.window().setFocus()  # a field that is being edited saves itself as it is left
    if not (active := [job for job in bench.jobs.active if everything or job.of_case]):
        act()
        return
    words = f"This stops {series(f'“{job.title}”' for job in active)}. What is done is kept."
    FormDialog(parent, "Jobs are running", words, {}, "Stop them", act)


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
    path = pairing.bench.preferences.folder / "Example.case"
    when_jobs_may_stop(parent, pairing.bench, lambda: open_example(pairing, path))


def open_example(pairing: Pairing, path: Path) -> None:
    """Unpacks the example if need be, and starts any comparisons that it lacks."""
    bench = pairing.bench
    bench.close()  # it may be the example itself
    is_new, device = not path.exists(), bench.request.settings.device

    def work(progress: Progress) -> list[Planned]:
        path.parent.mkdir(parents=True, exist_ok=True)
        case, planned = example_case(path, progress, Settings(device=device))
        case.close()  # the result of a job that is stopped is dropped, and must hold no lock
        return planned

    def check(progress: Progress) -> str:
        return bench.worker.call(short_replay, cited_run(bench.case, 1), device, progress=progress)

    def finish(planned: list[Planned]) -> None:
        bench.adopt(Case.open(path))
        for comparison in planned:
            compare(pairing, *comparison, example_references)
        if planned:
            pairing.choose(*planned[0][:2])
        elif is_new:
            pairing.show(bench.case.runs.get(1))
            if not missing_models():  # looking at the example starts no download
                bench.jobs.submit("Replay the example", check, bench.tell, "model")
        pairing.revealed.emit()

    bench.jobs.submit("Prepare the example matter", work, finish)
