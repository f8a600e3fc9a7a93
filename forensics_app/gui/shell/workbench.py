"""The open case, the preferences, and the history of edits to the case."""

from collections.abc import Callable, Collection, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import TypeVar

from PySide6.QtCore import QByteArray, QObject, QSettings, Signal

from forensics_app.gui.shell.catalogue import Catalogue
from forensics_app.gui.shell.jobs import Job, JobQueue
from forensics_app.gui.shell.worker import ModelWorker, device_name
from forensics_app.jobs.references import case_references, entry_set
from forensics_app.records.case import Added, Run
from forensics_app.records.errors import ForensicsError
from forensics_app.records.references import References
from forensics_app.records.request import Request, Settings
from forensics_app.store.case import Case
from forensics_app.store.faults import CaseUnwritable

_MOST_RECENT = 8

Value = TypeVar("Value")


class Preferences:
    """What lasts between sittings. It holds paths of cases, and nothing from inside them."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self._file = QSettings(str(folder / "window.ini"), QSettings.Format.IniFormat)

    def word(self, key: str, default: str = "") -> str:
        return str(self._file.value(key, default))

    def layout(self, key: str) -> QByteArray:
        saved = self._file.value(f"layout/{key}")
        return saved if isinstance(saved, QByteArray) else QByteArray()

    def keep(self, key: str, value: str | QByteArray) -> None:
        self._file.setValue(key, value)
        self._file.sync()

    def recent(self) -> list[Path]:
        return [Path(line) for line in self.word("recent").split("\n") if line]

    def opened(self, case: Path) -> None:
        paths = dict.fromkeys([case.resolve(), *self.recent()])
        self.keep("recent", "\n".join(map(str, list(paths)[:_MOST_RECENT])))

    def settings(self) -> Settings:
        """The last model and device. One matter's prompt must not slip into the next."""
        usual = Settings()
        return Settings(self.word("model", usual.model), self.word("device", usual.device))


@dataclass(frozen=True)
class Others:
    """Which of the case's works a comparison is set against."""

    prior_art: bool = True
    controls: bool = True
    portfolio: str = ""  # of the controls; if empty, they are the works with that role
    note: str = ""  # how the controls were chosen

    def references(
        self, case: Case, a_id: int, b_id: int, admitted: Collection[str] = ()
    ) -> References:
        """`admitted` holds the SHA-256s of near-copies that are to count as prior art."""
        a, b = case.works.get(a_id), case.works.get(b_id)
        found = case_references(case, a, b, self.prior_art, self.controls, self.note)
        if self.controls and self.portfolio:
            members = case.works.select(portfolio=self.portfolio)
            source = f"the portfolio “{self.portfolio}”"
            found = replace(found, controls=entry_set(case, members, source, self.note))
        return found.admitting(admitted)


class Workbench(QObject):
    case_changed = Signal()  # opened, closed, or its matter edited
    case_opened = Signal()
    case_leaving = Signal()  # the last chance to write to it
    case_closing = Signal()
    works_arrived = Signal(object, object)  # the case and a list of `Added`; from any thread
    unread_changed = Signal()
    purged = Signal()
    runs_changed = Signal()
    review_changed = Signal()  # a verdict, an element, an opinion or the report's plan
    report_wanted = Signal()
    request_changed = Signal()
    device_found = Signal(str)
    noticed = Signal(str, str, object)  # a message, and any button's text and action
    failed = Signal(str, str, object)

    def __init__(self, preferences: Preferences, parent: QObject | None = None) -> None:
        super().__init__(parent)
        self.preferences = preferences
        self.jobs = JobQueue(self)
        self.worker = ModelWorker()
        self.catalogue = Catalogue(self)
        self.runs: list[Run] = []
        self.others_counts: dict[int, int] = {}  # of each run's prior art and controls
        self.has_searches = False
        self.unread: dict[Path, Added] = {}  # files that could not be added since the case opened
        self.request = Request(preferences.settings())  # for the next comparison, less its marks
        self.others = Others()  # the works that it is set against
        self._case: Case | None = None
        self._device_search: Job | None = None
        self.jobs.failed.connect(self.complain)
        self.jobs.changed.connect(self._recount_runs)
        self.catalogue.edited.connect(self._recount_runs)  # runs are listed by their works' labels
        self.works_arrived.connect(self._list_arrivals)

    @property
    def case(self) -> Case:
        if self._case is None:
            raise ForensicsError("No case is open; open one, or start a new one.")
        return self._case

    @property
    def is_open(self) -> bool:
        return self._case is not None

    @property
    def writable(self) -> bool:
        return self._case is not None and self._case.writable

    @property
    def finished_runs(self) -> list[Run]:
        return [run for run in self.runs if not run.status]

    @property
    def can_export(self) -> bool:
        """An export is logged, so a case that is open read-only allows none."""
        return self.writable and (bool(self.finished_runs) or self.has_searches)

    def tell(self, text: str, verb: str = "", act: Callable[[], object] | None = None) -> None:
        self.noticed.emit(text, verb, act)

    def complain(self, text: str, verb: str = "", act: Callable[[], object] | None = None) -> None:
        self.failed.emit(text, verb, act)

    @contextmanager
    def faults_shown(self) -> Iterator[None]:
        try:
            yield
        except ForensicsError as fault:
            self.complain(str(fault))

    def open(self, path: Path, write: bool = True) -> None:
        """A case that fails to open leaves the present one open."""
        if self.writable and self.case.path.resolve() == path.resolve():
            return
        try:
            self.adopt(Case.open(path, write=write))
        except ForensicsError as fault:
            if write and isinstance(fault, CaseUnwritable):
                self.complain(str(fault), "Open read-only", lambda: self.open(path, write=False))
            else:
                self.complain(str(fault))

    def adopt(self, case: Case) -> None:
        self.close()
        self._case = case
        self.preferences.opened(case.path)
        self.reload()
        self.case_opened.emit()
        self.case_changed.emit()

    def close(self) -> None:
        """Cancels the case's jobs, and waits for them to let go of it."""
        if self._case is not None:
            self.case_leaving.emit()
        case, self._case = self._case, None
        self.jobs.drain()
        if case is None:
            return
        self.case_closing.emit()
        case.close()
        self.catalogue.empty()
        self.unread.clear()
        self.unread_changed.emit()
        self._list_runs(([], {}, False))
        self.others = Others()
        self.set_request(Request(self.preferences.settings()))
        self.case_changed.emit()

    def shut_down(self) -> None:
        self.close()
        self.jobs.shut_down()
        self.worker.stop()

    def reload(self) -> None:
        self.catalogue.empty()
        self.jobs.fetch("works", self.case.works.select, self.catalogue.put)
        self._recount_runs()

    def set_request(self, request: Request) -> None:
        moved = request.settings.device != self.request.settings.device
        self.request = request
        self.preferences.keep("model", request.settings.model)
        self.preferences.keep("device", request.settings.device)
        self.request_changed.emit()
        if moved:
            self.find_device()

    def find_device(self) -> None:
        """Asks the worker for its device, which also warms it for the first comparison."""
        asked = self.request.settings.device
        if self._device_search is not None:
            self.jobs.cancel(self._device_search)
        self.device_found.emit("not known yet")
        self._device_search = self.jobs.submit(
            "",
            lambda progress: self.worker.call(device_name, asked, progress=progress),
            self.device_found.emit,
            "model",
            of_case=False,
        )

    def _recount_runs(self) -> None:
        if self._case is not None:
            self.jobs.fetch("runs", partial(_read_runs, self._case), self._list_runs)

    def _list_runs(self, read: tuple[list[Run], dict[int, int], bool]) -> None:
        if read != (self.runs, self.others_counts, self.has_searches):
            self.runs, self.others_counts, self.has_searches = read
            self.runs_changed.emit()

    def _list_arrivals(self, case: Case, files: list[Added]) -> None:
        if case is not self._case:
            return
        self.catalogue.put(file.work for file in files if file.work is not None)
        for file in files:
            if file.outcome == "failed":
                self.unread[file.path] = file
            else:
                self.unread.pop(file.path, None)
        self.unread_changed.emit()


def _read_runs(case: Case) -> tuple[list[Run], dict[int, int], bool]:
    runs = case.runs.select()
    others = {run.id: len(case.runs.others(run.id)) for run in runs}
    return runs, others, bool(case.searches.select())


@dataclass(frozen=True)
class _Edit:
    undo: Callable[[], object]
    redo: Callable[[], object]


class History(QObject):
    """Undoable edits, saved as they are made. One that cannot be saved changes nothing."""

    changed = Signal()
    stepped = Signal()  # an undo or a redo was saved
    settling = Signal()  # fields must now save what is being typed

    def __init__(self, bench: Workbench, parent: QObject) -> None:
        super().__init__(parent)
        self._bench = bench
        self._edits: list[_Edit] = []
        self._done = 0
        self._typing_in: object = None
        bench.case_leaving.connect(self.settling)
        bench.case_closing.connect(self.clear)
        bench.purged.connect(self.clear)

    @property
    def can_undo(self) -> bool:
        return self._done > 0

    @property
    def can_redo(self) -> bool:
        return self._done < len(self._edits)

    def make(
        self, save: Callable[[Value], object], before: Value, after: Value, typing_in: object = None
    ) -> bool:
        """Whether `after` is saved. Edits in a row with one `typing_in` are undone together."""
        if before == after:
            return True
        edit, earlier = _Edit(partial(save, before), partial(save, after)), self._done
        if typing_in is not None and typing_in == self._typing_in:
            earlier -= 1
            edit = replace(edit, undo=self._edits[earlier].undo)
        return self._move(edit.redo, [*self._edits[:earlier], edit], earlier + 1, typing_in)

    def undo(self) -> None:
        self.settling.emit()
        done = self._done
        if self.can_undo and self._move(self._edits[done - 1].undo, self._edits, done - 1):
            self.stepped.emit()

    def redo(self) -> None:
        self.settling.emit()
        done = self._done
        if self.can_redo and self._move(self._edits[done].redo, self._edits, done + 1):
            self.stepped.emit()

    def clear(self) -> None:
        self._edits, self._done, self._typing_in = [], 0, None
        self.changed.emit()

    def _move(
        self, save: Callable[[], object], edits: list[_Edit], done: int, typing_in: object = None
    ) -> bool:
        saved = False
        with self._bench.faults_shown():
            save()
            self._edits, self._done, self._typing_in, saved = edits, done, typing_in, True
        self.changed.emit()
        return saved
