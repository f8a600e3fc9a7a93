"""The case's searches, the one that is shown, and the job that makes one."""

from collections.abc import Callable, Collection
from dataclasses import dataclass, field, replace
from pathlib import Path

from PySide6.QtGui import QImage

from forensics_app.gui.shell.catalogue import tiles
from forensics_app.gui.shell.pairing import Pairing
from forensics_app.gui.widgets.searching import Named, Shelf
from forensics_app.jobs.add import AddOptions
from forensics_app.jobs.cross import without_parts
from forensics_app.jobs.load import load_work
from forensics_app.jobs.places import places_of
from forensics_app.jobs.references import admitted_in
from forensics_app.jobs.search import (
    opposite_role,
    require_hits,
    search_case,
    search_references,
    select_folder,
    select_works,
)
from forensics_app.records.case import Added, WorkEntry
from forensics_app.records.progress import Progress, Step
from forensics_app.records.references import NO_REFERENCES
from forensics_app.records.review import HitMark
from forensics_app.records.search import Hit, Member, Search, SearchEntry, SearchRequest, SoFar
from forensics_app.reporting.search_wording import counts_sentence
from forensics_app.store.case import Case

_MOST_THUMBNAILS = 200


@dataclass(frozen=True)
class Shown:
    """A search that is still running has no entry, and only its best hits so far."""

    search: Search
    entry: SearchEntry | None = None
    counts: dict[str, int] = field(default_factory=dict)  # empty until the screen has ended
    thumbnails: dict[int, QImage] = field(default_factory=dict)  # by work, for the first hits
    marks: dict[int, HitMark] = field(default_factory=dict)  # by rank


class Searches(Shelf[Shown]):
    def __init__(self, pairing: Pairing) -> None:
        super().__init__(pairing, SearchEntry, _read)

    def start(
        self,
        query: WorkEntry,
        portfolio: Path | Named,
        request: SearchRequest,
        prior_art: bool = True,
        admitted: Collection[str] = (),
    ) -> None:
        """`portfolio` is a folder, which is added to the case first, or a name and its works.
        `admitted` holds the SHA-256s of near-copies that are to count as prior art."""
        bench, case = self.bench, self.bench.case
        member = Member(query.name, kind=query.kind, label=query.label, work_id=query.id)
        name = portfolio.name if isinstance(portfolio, Path) else portfolio[0]
        begun = Shown(Search(member, name, request, ()))

        def list_arrivals(files: list[Added]) -> None:
            bench.works_arrived.emit(case, files)

        def work(stands: Callable[[Shown], None], progress: Progress) -> tuple[SearchEntry, str]:
            told = None

            def tell(step: Step) -> None:
                nonlocal told
                if isinstance(step, SoFar) and step is not told:  # the worker repeats its last step
                    told, search = step, replace(begun.search, hits=step.hits)
                    stands(Shown(search, None, step.counts, _thumbnails(case, search)))
                progress(step)

            progress(Step("Reading the works"))
            loaded = load_work(case, query.id)
            if isinstance(portfolio, Path):
                options = AddOptions(opposite_role(request.query_role))
                selection = select_folder(case, portfolio, options, progress, list_arrivals)
            else:
                selection = select_works(case, name, without_parts(case, portfolio[1]), query.id)
            bench.worker.fetch_models(request.settings.model, progress)
            usual = search_references(case, query.id) if prior_art else NO_REFERENCES
            selection = replace(selection, references=usual.admitting(admitted))
            arguments = case.path, loaded, query.id, selection, request
            found = require_hits(bench.worker.call(search_case, *arguments, progress=tell))
            return case.searches.add(found), counts_sentence(found)

        self._submit(f"Search for {query.label} in {name}", begun, work)

    def open_hit(self, hit: Hit) -> None:
        assert self.shown is not None
        search = self.shown.search
        self.open_pair(places_of(search, hit), search.request.settings, admitted_in(hit.result))


def _read(case: Case, entry: SearchEntry) -> Shown:
    search, marks = case.searches.result(entry.id), case.review.hit_marks(entry.id)
    return Shown(search, entry, search.counts, _thumbnails(case, search), marks)


def _thumbnails(case: Case, search: Search) -> dict[int, QImage]:
    return tiles(case, (hit.work.work_id or 0 for hit in search.hits[:_MOST_THUMBNAILS]), 1)
