"""What the pages of rankings and of schedules share: their queue, their list and their export."""

from collections.abc import Callable, Collection
from functools import partial
from pathlib import Path
from typing import Generic, Protocol, TypeVar

from PySide6.QtCore import QObject, Qt, QTimer, Signal
from PySide6.QtWidgets import QAbstractItemView, QWidget

from forensics_app.gui.shell.catalogue import is_comparable
from forensics_app.gui.shell.jobs import Job
from forensics_app.gui.shell.pairing import Loaded, Pairing, Pyramid, compare
from forensics_app.gui.shell.workbench import Workbench
from forensics_app.gui.widgets.dialogs import FormDialog, export_file
from forensics_app.gui.widgets.layout import row
from forensics_app.gui.widgets.plain import Choice, Label, button, tip
from forensics_app.jobs.bundle import export_bundle
from forensics_app.jobs.cross_export import export_schedule
from forensics_app.jobs.places import as_work, part_of
from forensics_app.jobs.search_export import export_search, reruns
from forensics_app.records.case import WorkEntry
from forensics_app.records.progress import Progress
from forensics_app.records.report import ReportOptions
from forensics_app.records.request import Request, Settings
from forensics_app.records.schedule import Place
from forensics_app.records.search import SearchEntry
from forensics_app.records.uses import ScheduleEntry
from forensics_app.reporting.search_wording import caption
from forensics_app.reporting.wording import count
from forensics_app.store.case import Case

Named = tuple[str, list[WorkEntry]]
"""Some of the case's works, under a name."""

A_FOLDER = "A folder, which is added to the case…"
BY_ROLE = {"claimant": "The claimant’s works", "accused": "The accused works"}

_EXPORTS = {
    "pdf": "PDF, with pictures",
    "xlsx": "XLSX, which lists every file",
    "csv": "CSV",
    "zip": "A bundle of the whole case, with its searches",
}
_TICK_MILLISECONDS = 250


class _Listed(Protocol):
    @property
    def entry(self) -> SearchEntry | None:
        """None for a search that is still running."""


Shown = TypeVar("Shown", bound=_Listed)


class Shelf(QObject, Generic[Shown]):
    """The case's searches of one kind, the one that is shown, and those that are being made."""

    changed = Signal()
    revealed = Signal()
    _progressed = Signal(object, object)  # a search as it began, and as it stands; any thread

    def __init__(
        self, pairing: Pairing, kind: type[SearchEntry], read: Callable[[Case, SearchEntry], Shown]
    ) -> None:
        super().__init__(pairing)
        self._pairing, self.bench = pairing, pairing.bench
        self._kind, self._read_one = kind, read
        self.queue = Queue(self.bench)
        self.chosen = Choice("Search", {}).shrinkable()
        self.shown: Shown | None = None
        self._running: Shown | None = None  # the first of the queue, as it stands
        self._begun: dict[Job, Shown] = {}
        self._captions: dict[int, str] = {}
        for signal in self.bench.case_opened, self.bench.purged:
            signal.connect(self.show)
        self.bench.case_closing.connect(lambda: self._arrive({}, None))
        self.chosen.activated.connect(self._choose)
        self.queue.ended.connect(self._take_the_next)
        self._progressed.connect(self._fill_in)

    def show(self, search_id: int | None = None) -> None:
        """The latest, unless another is named."""
        read = partial(self._read, self.bench.case, search_id)
        self.bench.jobs.fetch(self, read, lambda found: self._arrive(*found))

    def open_pair(
        self, places: tuple[Place, Place], settings: Settings, admitted: Collection[str] = ()
    ) -> None:
        """Shows the full comparison of two parts, which is made first if the case has none."""
        pairing, bench, case, request = (
            self._pairing,
            self.bench,
            self.bench.case,
            Request(settings),
        )

        def enter(progress: Progress) -> list[WorkEntry]:
            return [case.works.get(as_work(case, place)) for place in places]

        def show(works: list[WorkEntry]) -> None:
            bench.catalogue.put(works)
            a, b = (work.id for work in works)
            alike = a, b, request
            if runs := [r for r in bench.finished_runs if (r.a.id, r.b.id, r.request) == alike]:
                pairing.reveal(runs[-1])
                return
            pairing.choose(a, b)
            if bench.writable and not pairing.comparing:
                compare(pairing, a, b, request, partial(bench.others.references, admitted=admitted))
            pairing.revealed.emit()

        bench.jobs.submit("Open as a comparison", enter, show)

    def _submit(
        self,
        title: str,
        begun: Shown,
        work: Callable[[Callable[[Shown], None], Progress], tuple[SearchEntry, str]],
    ) -> None:
        """`work` may tell how the search stands. It returns what it stored, and a sentence."""

        def finish(done: tuple[SearchEntry, str]) -> None:
            entry, sentence = done
            self.bench.tell(f"{entry.label}: {sentence}", "Show", partial(reveal, entry))

        def reveal(entry: SearchEntry) -> None:
            self.show(entry.id)
            self.revealed.emit()

        telling = partial(work, partial(self._progressed.emit, begun))
        job = self.bench.jobs.submit(title, telling, finish, "model")
        self._begun[job] = begun
        self.queue.add(job)
        if self._running is None:
            self._running = begun
            self._show_running()

    def _choose(self) -> None:
        if self.chosen.value is None:
            self._show_running()
        else:
            self.show(self.chosen.value)

    def _show_running(self) -> None:
        self.bench.jobs.void(self)
        self._arrive(self._captions, self._running)

    def _fill_in(self, begun: Shown, stands: Shown) -> None:
        if begun is next(iter(self._begun.values()), None):
            is_shown, self._running = self.shown is self._running, stands
            if is_shown:
                self._show_running()

    def _take_the_next(self, ended: Job) -> None:
        """Reloads when a search ends in any way. One that was stopped keeps no result."""
        was_running = ended is next(iter(self._begun))
        del self._begun[ended]
        if was_running:
            self._running = next(iter(self._begun.values()), None)
            if self.bench.is_open:
                self.show(self.shown.entry.id if self.shown and self.shown.entry else None)

    def _read(self, case: Case, search_id: int | None) -> tuple[dict[int, str], Shown | None]:
        if not (entries := [one for one in case.searches.select() if type(one) is self._kind]):
            return {}, None
        again = reruns(case)
        captions = {one.id: caption(one, again.get(one.id, "")) for one in entries}
        return captions, self._read_one(case, case.searches.get(search_id or entries[-1].id))

    def _arrive(self, captions: dict[int, str], shown: Shown | None) -> None:
        self._captions, self.shown = captions, shown or self._running
        running = {None: f"Running · {self.queue.jobs[0].title}"} if self.queue.jobs else {}
        self.chosen.offer(captions | running)
        self.chosen.set_value(self.shown and self.shown.entry and self.shown.entry.id)
        self.chosen.setToolTip(tip(self.chosen.currentText()))
        self.chosen.setEnabled(self.shown is not None)
        self.changed.emit()


class Queue(QWidget):
    """A page's jobs in their turn, the first with its time left. It hides while there are none."""

    ended = Signal(object)  # a job, however it ended

    def __init__(self, bench: Workbench) -> None:
        super().__init__()
        self._bench = bench
        self.jobs: list[Job] = []
        self.first = Label(look="strong", wrap=True)
        self.waiting = Choice("Waiting their turn", {}).shrinkable()
        self._remove = button("Remove", lambda: bench.jobs.cancel(self.waiting.value))
        self._next = Label("Waiting:")
        self.setLayout(row((self.first, 2), self._next, (self.waiting, 1), self._remove))
        self._ticks = QTimer(self, interval=_TICK_MILLISECONDS)
        self._ticks.timeout.connect(self._tell_progress)
        bench.jobs.changed.connect(self._refresh)
        self.hide()

    def add(self, job: Job) -> None:
        self.jobs.append(job)
        self._refresh()

    def _refresh(self) -> None:
        ended = [job for job in self.jobs if job not in self._bench.jobs.active]
        self.jobs = [job for job in self.jobs if job not in ended]
        self.waiting.offer({job: job.title for job in self.jobs[1:]})
        for widget in self._next, self.waiting, self._remove:
            widget.setVisible(len(self.jobs) > 1)
        self.setVisible(bool(self.jobs))
        self._tell_progress()
        for job in ended:
            self.ended.emit(job)

    def _tell_progress(self) -> None:
        if self.jobs:
            self.first.setText(f"{self.jobs[0].title}: {self.jobs[0].in_words()}")
            self._ticks.start()
        else:
            self.first.clear()
            self._ticks.stop()


def load_place(case: Case, place: Place) -> Loaded:
    work = part_of(case, place)
    return Loaded(place.work.work_id or 0, work, Pyramid(work.picture) if work.picture else None)


def show_names(table: QAbstractItemView) -> None:
    """A long name loses its middle, since the files of a production differ at their ends."""
    table.setTextElideMode(Qt.TextElideMode.ElideMiddle)


def portfolios(bench: Workbench) -> list[Named]:
    """What the case offers to search: its portfolios, each party's works, and all."""
    works = list(filter(is_comparable, bench.catalogue.works.values()))
    names = sorted({name for work in works for name in work.portfolios})
    offered = [
        *((name, [work for work in works if name in work.portfolios]) for name in names),
        *((name, [work for work in works if work.role == role]) for role, name in BY_ROLE.items()),
        ("The whole case", works),
    ]
    return [(name, members) for name, members in offered if members]


def portfolio_choice(title: str, offered: list[Named], first: int | None) -> Choice:
    """Its value is a place in `offered`, or None for a folder."""
    named = {n: f"{name} ({count(len(works), 'work')})" for n, (name, works) in enumerate(offered)}
    return Choice(title, named | {None: A_FOLDER}, first).shrinkable()


def export_result(parent: QWidget, bench: Workbench, entry: SearchEntry) -> None:
    case, is_schedule = bench.case, isinstance(entry, ScheduleEntry)
    title = f"Export the {'schedule' if is_schedule else 'ranking'}"
    form = Choice("Format", _EXPORTS)
    paper = Choice("Paper", {"letter": "Letter", "a4": "A4"}, bench.preferences.word("paper"))

    def choose() -> None:
        chosen, options = form.value, ReportOptions(paper.value)

        def write(path: Path, force: bool, progress: Progress) -> tuple[str, ...]:
            if chosen == "zip":
                return export_bundle(case, path, None, progress, force=force)
            export = export_schedule if is_schedule else export_search
            return export(case, entry.id, path, chosen, options, progress, force)

        suggestion = case.path.with_name(f"{case.path.stem}-{entry.label}.{chosen}")
        export_file(parent, bench, title, suggestion, write)

    fields = {"Format": form, "Paper of a PDF": paper}
    marks = " Your marks and their reasons are exported too." if is_schedule else ""
    FormDialog(parent, title, f"The case is verified first.{marks}", fields, "Export…", choose)
