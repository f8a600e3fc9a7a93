"""Puts each control in B's place, and ranks the pair among those pairs.

A is the same in all of them, with its marks. Pairs of two controls would not do: some works are
close to everything, and only pairs that hold A have A's own share of that.
"""

import hashlib
import math
from collections.abc import Iterator, Sequence
from dataclasses import replace

from forensics_app.analysis.context.screening import Screening
from forensics_app.analysis.distance import Pair, measure_many
from forensics_app.analysis.medium import MatchSearch, pairing_of
from forensics_app.ccdae.controls import rank_among
from forensics_app.models.toolkit import Toolkit
from forensics_app.records.containment import Match
from forensics_app.records.controls import Control, ControlRank, MatchRank
from forensics_app.records.progress import Progress, Step, holding
from forensics_app.records.references import Reference, References
from forensics_app.records.regions import WorkMarks
from forensics_app.records.result import Comparison
from forensics_app.records.work import Work, WorkRef

_CPU_BATCH, _DEVICE_BATCH = 4, 32  # works
_BATCH_PIXELS = 60_000_000
_MARKED_B = (
    "Part of B was chosen or hidden by the analyst, and the controls were compared whole, so the "
    "rank among controls may flatter the pair."
)


def with_controls(
    result: Comparison,
    works: Pair,
    view_a: Work,
    references: References,
    earlier: Sequence[Work],
    toolkit: Toolkit,
    progress: Progress,
) -> Comparison:
    """Ranks the distance, and a match of layout or events. With neither, nothing is added."""
    (a, b), request, controls = works, result.provenance.request, references.controls
    match = result.containment.match if result.containment else None
    search = match and pairing_of(a, b).match_search(match, a, request.marks.a, earlier, toolkit)
    if controls is None or (result.measurement is None and search is None):
        return result

    screening, found = Screening(works, references.claimant_date, toolkit), list[Control]()
    for batch, step in _batches(controls.works, screening, toolkit, progress):
        within = holding(progress, step)
        some = [_searched(whole, search, within) for whole, _ in batch]
        if result.measurement is not None:
            pairs = [(view_a, its_view) for _, its_view in batch]
            measured = measure_many(pairs, toolkit, request.settings, within)
            some = [
                replace(control, distance=one.distance, samples=one.samples)
                for control, one in zip(some, measured, strict=True)
            ]
        found += (replace(one, admitted=one.ref in screening.admitted) for one in some)
    found.sort(key=lambda control: (control.distance or 0, -(control.strength or 0)))

    ranked = ControlRank(
        set_digest([control.ref for control in found]),
        controls.source,
        controls.note,
        tuple(found),
        excluded=(*controls.unread, *screening.excluded),
    )
    if result.measurement is not None:
        distances = [control.distance for control in found if control.distance is not None]
        ranked = replace(ranked, distance=rank_among(result.measurement.distance, distances))
    if search and match:
        strength, _ = search(b, request.marks.b, progress)
        ranked = replace(ranked, match=_match_rank(match, strength or 0, found))
    warnings = (*result.warnings, *screening.warnings)
    if replace(request.marks.b, outline=None) != WorkMarks():
        warnings += (_MARKED_B,)
    return replace(result, controls=ranked, warnings=warnings)


def set_digest(works: Sequence[WorkRef]) -> str:
    lines = sorted(f"{work.sha256}\n" for work in works)
    return hashlib.sha256("".join(lines).encode()).hexdigest()


def _batches(
    offered: Sequence[Reference], screening: Screening, toolkit: Toolkit, progress: Progress
) -> Iterator[tuple[list[Pair], Step]]:
    """In order of hash, so that which of two near-copies counts depends on no file's name."""
    most = _CPU_BATCH if toolkit.device == "cpu" else _DEVICE_BATCH
    batch, pixels = list[Pair](), 0
    for done, control in enumerate(sorted(offered, key=lambda one: one.ref.sha256), start=1):
        step = Step("Measuring the controls", done - 1 - len(batch), len(offered))
        progress(step)
        if admitted := screening.admit(control):
            batch.append(admitted)
            pixels += admitted[0].pixel_count
        if batch and (len(batch) == most or pixels >= _BATCH_PIXELS or done == len(offered)):
            yield batch, step
            batch.clear()  # the caller still holds the list
            pixels = 0


def _searched(work: Work, search: MatchSearch | None, progress: Progress) -> Control:
    strength, match = search(work, WorkMarks(), progress) if search else (None, None)
    return Control(WorkRef.of(work), strength=strength, match=match)


def _match_rank(match: Match, strength: float, controls: Sequence[Control]) -> MatchRank:
    """A control that has a closer kind of match with A is never beaten."""
    searched = [control for control in controls if control.strength is not None]
    others = [-(one.strength or 0) if one.match in (None, match) else -math.inf for one in searched]
    matched = sum(control.match is not None for control in searched)
    return MatchRank(match, strength, rank_among(-strength, others), matched)
