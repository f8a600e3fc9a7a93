"""The case's searches, the one that is shown, and the jobs that make and export them."""

from dataclasses import dataclass
from functools import partial
from pathlib import Path

from PySide6.QtCore import QObject, Signal

from forensics_app.gui.state.analysing import compare
from forensics_app.gui.state.pairing import Pairing
from forensics_app.jobs.add import AddOptions
from forensics_app.jobs.load import load_work
from forensics_app.jobs.search import (
    opposite_role,
    require_hits,
    search_case,
    select_folder,
    select_works,
)
from forensics_app.records.case import Added, WorkEntry
from forensics_app.records.progress import Progress, Step
from forensics_app.records.request import Request
from forensics_app.records.search import Hit, Search, SearchEntry, SearchRequest
from forensics_app.reporting.search_wording import counts_sentence
from forensics_app.store.case import Case

_MOST_THUMBNAILS = 200


@dataclass(frozen=True)
class Shown:
    entry: SearchEntry
    search: Search
    thumbnails: dict[int | None, bytes]  # by work, for the first hits


class Searches(QObject):
    changed = Signal()
    revealed = Signal()

    def __init__(self, pairing: Pairing) -> None:
        super().__init__(pairing)
        self._pairing, self.bench = pairing, pairing.bench
        self.entries: list[SearchEntry] = []
        self.shown: Shown | None = None
        for signal in self.bench.case_opened, self.bench.purged:
            signal.connect(self.show)
        self.bench.case_closing.connect(lambda: self._arrive([], None))

    def show(self, search_id: int | None = None) -> None:
        """The latest, unless another is named."""
        read = partial(_read, self.bench.case, search_id)
        self.bench.jobs.fetch(self, read, lambda found: self._arrive(*found))

    def start(
        self,
        query: WorkEntry,
        portfolio: Path | tuple[str, list[WorkEntry]],
        request: SearchRequest,
    ) -> None:
        """`portfolio` is a folder, which is added to the case first, or a name and its works."""
        bench, case = self.bench, self.bench.case

        def list_arrivals(files: list[Added]) -> None:
            bench.works_arrived.emit(case, files)

        def work(progress: Progress) -> tuple[SearchEntry, Search]:
            progress(Step("Reading the works"))
            loaded = load_work(case, query.id)
            if isinstance(portfolio, Path):
                options = AddOptions(opposite_role(request.query_role))
                selection = select_folder(case, portfolio, options, progress, list_arrivals)
            else:
                selection = select_works(case, *portfolio, query.id)
            arguments = case.path, loaded, query.id, selection, request
            found = require_hits(bench.worker.call(search_case, *arguments, progress=progress))
            return case.searches.add(found), found

        def finish(done: tuple[SearchEntry, Search]) -> None:
            entry, found = done
            self.show(entry.id)
            bench.tell(f"{entry.label}: {counts_sentence(found)}", "Show", self.revealed.emit)

        bench.jobs.submit(f"Search for {query.label}", work, finish, "model")

    def open_hit(self, hit: Hit) -> None:
        """Shows the pair's full comparison, which is made first if the case has none."""
        assert self.shown is not None
        search, bench = self.shown.search, self.bench
        a, b = hit.work.work_id or 0, search.query.work_id or 0
        if search.request.query_role == "claimant":
            a, b = b, a
        request = Request(search.request.settings)
        runs = [r for r in bench.finished_runs if (r.a.id, r.b.id, r.request) == (a, b, request)]
        if runs:
            self._pairing.reveal(runs[-1])
            return
        self._pairing.choose(a, b)
        if bench.writable and not self._pairing.comparing:
            compare(self._pairing, a, b, request)
        self._pairing.revealed.emit()

    def _arrive(self, entries: list[SearchEntry], shown: Shown | None) -> None:
        self.entries, self.shown = entries, shown
        self.changed.emit()


def _read(case: Case, search_id: int | None) -> tuple[list[SearchEntry], Shown | None]:
    if not (entries := case.searches.select()):
        return [], None
    entry = case.searches.get(search_id or entries[-1].id)
    search = case.searches.result(entry.id)
    ids = (hit.work.work_id for hit in search.hits[:_MOST_THUMBNAILS])
    thumbnails = {id: jpeg for id in ids if (jpeg := case.works.thumbnail(id or 0))}
    return entries, Shown(entry, search, thumbnails)
