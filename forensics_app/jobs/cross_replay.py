"""Checking a stored schedule by looking for each of its rows again. It can run in a worker."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from forensics_app.jobs.analyse import toolkit_for
from forensics_app.jobs.places import stored_part
from forensics_app.jobs.references import claimant_date, entry_set
from forensics_app.jobs.replay import method_changes, weight_changes
from forensics_app.models.toolkit import Toolkit
from forensics_app.records.case import Replayed
from forensics_app.records.containment import Containment, MatchedPart
from forensics_app.records.method import TOLERANCE
from forensics_app.records.progress import Progress, Step, holding, silent
from forensics_app.records.references import References
from forensics_app.records.schedule import Schedule, Use
from forensics_app.records.uses import ScheduleEntry
from forensics_app.records.work import Work
from forensics_app.reporting.schedule_wording import containment
from forensics_app.reporting.wording import count
from forensics_app.store.case import Case


def schedule_ids(case: Case) -> list[int]:
    return [entry.id for entry in case.searches.select() if isinstance(entry, ScheduleEntry)]


def replay_schedule(
    path: Path, search_id: int, progress: Progress = silent, device: str = "auto"
) -> Replayed:
    """Without the cache, and in this process. The pages that have no row are not searched."""
    from forensics_app.analysis.method import current_method

    with Case.open(path, write=False) as case:
        schedule = case.searches.schedule(search_id)
        outcome = Replayed(f"S{search_id}", "agrees", "", TOLERANCE)
        if changes := tuple(method_changes(schedule.method, current_method())):
            summary = "The method has changed since it was made; make the schedule again."
            return replace(outcome, outcome="other_method", summary=summary, differences=changes)
        toolkit = toolkit_for(replace(schedule.request.settings, device=device))
        if changes := tuple(weight_changes(schedule.encoders, toolkit)):
            summary = "It was made with a different model, so it cannot be checked with this one."
            return replace(outcome, outcome="other_model", summary=summary, differences=changes)
        with toolkit.cache.ignored():
            faults = dict(_faults(case, schedule, toolkit, progress))
    rows = count(len(schedule.uses), "row")
    if not faults:
        return replace(outcome, summary=f"It has {rows}, and all were found again as stored.")
    summary = f"Of its {rows}, {len(faults):,} came out otherwise."
    if any(one.kind == "text" for one in schedule.prior_art):
        summary += " Prior art was set aside by its present dates, with no near-copy admitted."
    said = tuple(f"Row {number}: {faults[number]}" for number in sorted(faults))
    return replace(outcome, outcome="differs", summary=summary, differences=said)


def _faults(
    case: Case, schedule: Schedule, toolkit: Toolkit, progress: Progress
) -> Iterator[tuple[int, str]]:
    from forensics_app.analysis.replay import containment_changes
    from forensics_app.analysis.search.cross import relocate

    pairs: dict[tuple[str, str], dict[int, Use]] = defaultdict(dict)
    for number, use in enumerate(schedule.uses, 1):
        pairs[use.a.digest, use.b.digest][number] = use
    for done, rows in enumerate(pairs.values()):
        progress(step := Step("Looking for the rows again", done, len(pairs)))
        first = next(iter(rows.values()))
        a, b = stored_part(case, first.a), stored_part(case, first.b)
        earlier = _set_aside(case, schedule, first, (a, b), toolkit) if a.kind == "text" else ()
        again = relocate(a, b, first, earlier, toolkit, holding(progress, step))
        found = {use.number: use for use in again}
        for number, use in rows.items():
            if use.number not in found:
                yield number, "It was not found."
            elif changes := list(containment_changes(*map(_whole, (use, found[use.number])))):
                yield number, " ".join(changes)


def _set_aside(
    case: Case, schedule: Schedule, use: Use, pair: tuple[Work, Work], toolkit: Toolkit
) -> Sequence[Work]:
    from forensics_app.analysis.context.admission import admit

    works = [case.works.get(one.work_id or 0) for one in schedule.prior_art if one.kind == "text"]
    if not works:
        return ()
    dated = claimant_date(case.works.get(use.a.work.work_id or 0))
    admission = admit(pair, References(entry_set(case, works, ""), None, dated), toolkit)
    return [one.load() for one in admission.used.values()] if admission else ()


def _whole(use: Use) -> Containment:
    """With all its outlines as one part, whose corners can be compared."""
    a, b = (sum(place.outlines, ()) for place in (use.a, use.b))
    return replace(containment(use), parts=(MatchedPart(use.match, a, b, (), "", 0),))
