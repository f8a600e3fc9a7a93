"""Many works against many. The search is apart from the storing, and can run in a worker."""

import os
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path

from forensics_app.jobs.add import AddOptions
from forensics_app.jobs.analyse import toolkit_for
from forensics_app.jobs.places import part_of
from forensics_app.jobs.read import AskPassword
from forensics_app.jobs.references import references_for
from forensics_app.jobs.search import CaseWorks, Selection, files_at, select_folder, select_works
from forensics_app.records.case import Added, WorkEntry
from forensics_app.records.errors import ForensicsError
from forensics_app.records.progress import Progress, Step, silent
from forensics_app.records.references import NO_REFERENCES, References
from forensics_app.records.schedule import Schedule, ScheduleRequest
from forensics_app.records.search import SearchEntry
from forensics_app.records.work import WORK_TYPES, ReadOptions
from forensics_app.store.case import Case


def require_sides(case: Case | None, claimant: str, accused: str) -> None:
    """Refuses what names nothing, and folders that overlap, before anything is read."""
    for typed in claimant, accused:
        if not _is_there(typed) and not (case and _works_named(case, typed)):
            what = f"a portfolio or a work of {case.path}" if case else "a file"
            raise ForensicsError(
                f"{typed} is neither a folder{', a file,' if case else ' nor'} {what}; check the "
                f"name{'' if case else ', or give --case to search a portfolio of a case'}."
            )
    if _is_there(claimant) and _is_there(accused):
        inner, outer = sorted((Path(one).resolve() for one in (claimant, accused)), reverse=True)
        if inner.is_relative_to(outer):
            raise _on_both_sides(inner.name)


def cross_files(
    claimant: Path,
    accused: Path,
    request: ScheduleRequest,
    reading: ReadOptions,
    ask_password: AskPassword | None = None,
    progress: Progress = silent,
    references: References = NO_REFERENCES,
) -> Schedule:
    """Without a case. Each side is a folder or a file."""
    from forensics_app.analysis.search.cross import cross

    a, b = (files_at(side, reading, ask_password, progress) for side in (claimant, accused))
    found = cross(a, b, request, toolkit_for(request.settings), progress, references)
    return _require_works(found)


def select_side(
    case: Case,
    typed: str,
    options: AddOptions,
    progress: Progress = silent,
    arrived: Callable[[list[Added]], object] | None = None,
) -> Selection:
    """A folder or a file, which the case takes in; or else a portfolio or a work of the case."""
    if _is_there(typed):
        return select_folder(case, Path(typed), options, progress, arrived)
    return select_works(case, typed, _works_named(case, typed), 0)


def usual_prior_art(case: Case, *sides: Selection) -> References:
    """The case's prior art, less any that is itself searched."""
    found = references_for(case, list(WORK_TYPES), None, None).prior_art
    searched = {member.work_id for side in sides for member in side.members}
    earlier = tuple(work for work in found.works if work.work_id not in searched) if found else ()
    return References(replace(found, works=earlier)) if found and earlier else NO_REFERENCES


def begin(
    case: Case, a: Selection, b: Selection, request: ScheduleRequest, references: References
) -> None:
    """Checks the two sides, and logs that works are about to leave for a cluster, if they are."""
    own = {member.work_id for member in a.members}
    if shared := next((member for member in b.members if member.work_id in own), None):
        raise _on_both_sides(shared.name)
    for side in a, b:
        if not side.members:
            raise _unreadable(side.name, side.unread[0].reason)
    if request.cluster:
        sent = own | {one.work_id for one in b.members} | {w.work_id for w in references.works()}
        case.searches.record_cluster(request.cluster, {work_id or 0 for work_id in sent})


def cross_case(
    path: Path,
    a: Selection,
    b: Selection,
    request: ScheduleRequest,
    references: References,
    progress: Progress = silent,
) -> Schedule:
    """It only reads the case. Call `begin` before it, and `keep` after."""
    from forensics_app.analysis.search.cross import cross

    with Case.open(path, write=False) as case:
        sides, toolkit = (CaseWorks(case, a), CaseWorks(case, b)), toolkit_for(request.settings)
        return _require_works(cross(*sides, request, toolkit, progress, references))


def keep(
    case: Case,
    schedule: Schedule,
    ask_password: AskPassword | None = None,
    progress: Progress = silent,
) -> SearchEntry:
    """Stores it with the very pixels or words of each row, which then need no file."""
    places = {place.digest: place for use in schedule.uses for place in (use.a, use.b)}
    for done, place in enumerate(places.values()):
        progress(Step("Keeping the pages of the rows", done, len(places)))
        if not case.runs.has_form(place.digest):
            case.runs.keep_form(part_of(case, place, ask_password))
    return case.searches.add_schedule(schedule)


def without_parts(case: Case, works: Sequence[WorkEntry]) -> list[WorkEntry]:
    """A page that was taken out to be compared is searched once, with the rest of its file."""
    copies = Counter(work.sha256 for work in works)
    files = (work for work in works if copies[work.sha256] > 1)
    parts = {part.id for file in files for part in case.works.parts_of(file.id)}
    return [work for work in works if work.id not in parts]


def _is_there(typed: str) -> bool:
    return bool(typed) and os.path.exists(typed)  # noqa: PTH110 (a name need not be a valid path)


def _works_named(case: Case, typed: str) -> list[WorkEntry]:
    return case.works.select(portfolio=typed) or list(filter(None, [case.works.find(typed)]))


def _require_works(schedule: Schedule) -> Schedule:
    """A side of which nothing was read must not pass for one in which nothing was found."""
    for side in schedule.claimant, schedule.accused:
        if not (side.counts["analysed"] or side.counts["screened_out"]):
            failed = (one.reason for one in side.left_out if one.outcome == "failed")
            raise _unreadable(side.name, next(failed, ""))
    return schedule


def _unreadable(side: str, reason: str) -> ForensicsError:
    return ForensicsError(f"No work of {side} could be read: {reason}")


def _on_both_sides(name: str) -> ForensicsError:
    return ForensicsError(
        f"{name} is on both sides, and would be matched with itself; give each side its own files."
    )
