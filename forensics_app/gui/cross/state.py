"""The case's schedules, the one that is shown, and the jobs that make one."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from pathlib import Path

from forensics_app.gui.shell.pairing import Pairing
from forensics_app.gui.widgets.searching import Named, Shelf
from forensics_app.jobs import cross
from forensics_app.jobs.add import AddOptions
from forensics_app.jobs.search import Selection, select_folder, select_works
from forensics_app.records.case import Added, Role
from forensics_app.records.progress import Progress, Step
from forensics_app.records.references import NO_REFERENCES
from forensics_app.records.review import HitMark
from forensics_app.records.schedule import Schedule, ScheduleRequest, Side, Use, UsesSoFar
from forensics_app.records.search import SearchEntry
from forensics_app.records.uses import ScheduleEntry
from forensics_app.reporting.schedule_wording import found_sentence
from forensics_app.store.case import Case

Chosen = Path | Named
"""One side: a folder, which is added to the case first, or a name and its works."""


@dataclass(frozen=True)
class Shown:
    """A schedule that is still being made has no entry, and only its rows so far."""

    schedule: Schedule
    entry: SearchEntry | None = None
    marks: dict[int, HitMark] = field(default_factory=dict)  # by the number of the row


class Schedules(Shelf[Shown]):
    def __init__(self, pairing: Pairing) -> None:
        super().__init__(pairing, ScheduleEntry, _read)

    def start(
        self, claimant: Chosen, accused: Chosen, request: ScheduleRequest, prior_art: bool = True
    ) -> None:
        bench, case = self.bench, self.bench.case
        names = [side.name if isinstance(side, Path) else side[0] for side in (claimant, accused)]
        begun = Shown(Schedule(Side(names[0]), Side(names[1]), request, ()))

        def list_arrivals(files: list[Added]) -> None:
            bench.works_arrived.emit(case, files)

        def select(side: Chosen, role: Role, progress: Progress) -> Selection:
            if isinstance(side, Path):
                return select_folder(case, side, AddOptions(role), progress, list_arrivals)
            return select_works(case, side[0], cross.without_parts(case, side[1]), 0)

        def work(stands: Callable[[Shown], None], progress: Progress) -> tuple[SearchEntry, str]:
            told, uses = None, list[Use]()

            def tell(step: Step) -> None:
                nonlocal told
                if isinstance(step, UsesSoFar) and step.uses and step is not told:
                    told = step  # the worker repeats its last step
                    uses.extend(step.uses)
                    stands(Shown(replace(begun.schedule, uses=tuple(uses))))
                progress(step)

            a, b = select(claimant, "claimant", progress), select(accused, "accused", progress)
            earlier = cross.usual_prior_art(case, a, b) if prior_art else NO_REFERENCES
            bench.worker.fetch_models(request.settings.model, progress)
            cross.begin(case, a, b, request, earlier)
            arguments = case.path, a, b, request, earlier
            found = bench.worker.call(cross.cross_case, *arguments, progress=tell)
            return cross.keep(case, found, progress=progress), found_sentence(found)

        self._submit(f"Schedule of {names[0]} in {names[1]}", begun, work)


def _read(case: Case, entry: SearchEntry) -> Shown:
    return Shown(case.searches.schedule(entry.id), entry, case.review.hit_marks(entry.id))
