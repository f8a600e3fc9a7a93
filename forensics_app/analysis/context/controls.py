"""Puts each control in B's place, and ranks the pair among those pairs.

A is the same in all of them, with its marks. Pairs of two controls would not do: some works are
close to everything, and only pairs that hold A have A's own share of that.

Leaving out a control that is close to A would flatter the pair, so none is left out for that. But a
copy of A or B is no independent work, unless it is older than A or the analyst says that it is one.
"""

import hashlib
import math
from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from forensics_app.analysis.context.admission import copy_finder, timing
from forensics_app.analysis.descriptions.words import listed
from forensics_app.analysis.distance import Pair, measure_many
from forensics_app.analysis.matched import measure_matched
from forensics_app.analysis.medium import MatchSearch, medium_of, pairing_of, view
from forensics_app.ccdae.controls import rank_among
from forensics_app.models.toolkit import Toolkit
from forensics_app.records.containment import Match
from forensics_app.records.controls import Control, ControlRank, MatchRank
from forensics_app.records.elements import MatchedPair, matched_distance
from forensics_app.records.errors import ForensicsError
from forensics_app.records.measurement import Measurement
from forensics_app.records.progress import Progress, Step, holding
from forensics_app.records.references import Excluded, Reference, References
from forensics_app.records.regions import WorkMarks
from forensics_app.records.result import Comparison
from forensics_app.records.work import WORK_TYPES, Work, WorkRef

_CPU_BATCH, _DEVICE_BATCH = 4, 32  # works
_BATCH_PIXELS = 60_000_000
_MARKED_B = (
    "Part of B was chosen or hidden by the analyst, and the controls were compared whole, so the "
    "rank among controls may flatter the pair."
)
# Cosine of two fingerprints. Second scans of a painting reach 0.86, and a repainted version 0.72.
_NEAR_COPY = 0.8


class ControlFilter:
    """Offer each control once. Those that are refused go into `excluded`."""

    def __init__(self, works: Pair, claimant_date: str, toolkit: Toolkit) -> None:
        self._works, self._claimant_date = works, claimant_date
        self._copied = copy_finder(works, toolkit)
        self._counted: list[tuple[str, np.ndarray]] = []
        self.excluded: list[Excluded] = []
        self.admitted: list[WorkRef] = []  # the near-copies that the analyst let in

    @property
    def warnings(self) -> list[str]:
        warnings = []
        if copies := [file.name for file in self.excluded if file.near_copy]:
            warnings.append(
                "Left out of the controls until dated earlier or admitted by the analyst, as "
                f"holding a near-copy of one of the two works: {listed(copies)}. If any is an "
                "independent work, leaving it out flatters the pair."
            )
        if self.admitted:
            warnings.append(
                "Admitted as a control by the analyst, though holding a near-copy of one of the "
                f"two works: {listed([ref.name for ref in self.admitted])}."
            )
        return warnings

    def admit(self, control: Reference) -> Pair | None:
        """The whole work, and its view. None where it does not count."""
        try:
            self._check_identity(control)
        except ForensicsError as refusal:
            return self._exclude(control, str(refusal))
        work = control.load()  # a fault here ends the run: the set must not shrink by accident
        try:
            its_view, mark = view(work), self._new_fingerprint(work)
        except ForensicsError as refusal:
            return self._exclude(control, str(refusal))
        is_earlier = timing(control.date, self._claimant_date) == "before"
        if not is_earlier and (side := self._copied(work)) is not None:
            if not control.admitted:
                reason = (
                    f"{work.name} holds a near-copy of work {'AB'[side]}, "
                    "and is not shown to be earlier than A."
                )
                return self._exclude(control, reason, near_copy=True)
            self.admitted.append(WorkRef.of(work))
        self._counted.append((work.name, mark))
        return work, its_view

    def _exclude(self, control: Reference, reason: str, near_copy: bool = False) -> Pair | None:
        self.excluded.append(Excluded(control.ref.name, reason, control.ref.sha256, near_copy))
        return None

    def _check_identity(self, control: Reference) -> None:
        ref, b = control.ref, self._works[1]
        for side, work in zip("AB", self._works, strict=True):
            if (ref.sha256, ref.digest) == (work.sha256, work.digest):
                raise ForensicsError(f"{ref.name} is work {side} itself.")
        if ref.kind != b.kind:
            raise ForensicsError(f"{ref.name} is a {WORK_TYPES[ref.kind].noun}, and B a {b.noun}.")

    def _new_fingerprint(self, work: Work) -> np.ndarray:
        """One page measured twice is one control, whatever other pages its files have."""
        mark = medium_of(work.kind).fingerprint(work)
        mark = mark / max(float(np.linalg.norm(mark)), 1e-9)
        if not mark.any():
            raise ForensicsError(f"{work.name} is blank, and would be far from any work.")
        subject = f"The part that was read of {work.name}" if work.in_part else work.name
        for name, other in self._counted:
            if mark @ other > _NEAR_COPY:
                raise ForensicsError(f"{subject} repeats the control {name}, which counts once.")
        return mark


def with_controls(
    result: Comparison,
    works: Pair,
    view_a: Work,
    references: References,
    earlier: Sequence[Work],
    toolkit: Toolkit,
    progress: Progress,
) -> Comparison:
    """Ranks the matched distance, and a match of layout or events; with neither, nothing."""
    (a, b), request, controls = works, result.provenance.request, references.controls
    match = result.containment.match if result.containment else None
    pairing = pairing_of(a, b)
    unmarked = request.marks.for_controls()
    search = match and pairing.match_search(match, a, request.marks.a, earlier, toolkit)
    if controls is None or (result.measurement is None and search is None):
        return result

    control_filter, found = ControlFilter(works, references.claimant_date, toolkit), list[Control]()
    for batch, step in _batches(controls.works, control_filter, toolkit, progress):
        within = holding(progress, step)
        some = [_searched(whole, search, within) for whole, _ in batch]
        if result.measurement is not None:
            pairs = [(view_a, its_view) for _, its_view in batch]
            measured = measure_many(pairs, toolkit, request.settings, within)
            parts = [
                pairing.matched_parts((a, whole), unmarked, earlier, toolkit, within)
                for whole, _ in batch
            ]
            matched = measure_matched(parts, toolkit, request.settings, within)
            some = [_measured(*each) for each in zip(some, measured, matched, strict=True)]
        found += (replace(one, admitted=one.ref in control_filter.admitted) for one in some)
    found.sort(key=lambda control: (control.matched_distance or 0, -(control.strength or 0)))

    ranked = ControlRank(
        set_digest([control.ref for control in found]),
        controls.source,
        controls.note,
        tuple(found),
        excluded=(*controls.unread, *control_filter.excluded),
    )
    if result.matched_distance is not None:
        distances = [control.matched_distance or 0 for control in found]
        ranked = replace(ranked, distance=rank_among(result.matched_distance, distances))
    if search and match:
        strength, _ = search(b, request.marks.b, progress)
        ranked = replace(ranked, match=_match_rank(match, strength or 0, found))
    warnings = (*result.warnings, *control_filter.warnings)
    if replace(request.marks.b, outline=None, elements=(), passages=()) != WorkMarks():
        warnings += (_MARKED_B,)
    return replace(result, controls=ranked, warnings=warnings)


def set_digest(works: Sequence[WorkRef]) -> str:
    lines = sorted(f"{work.sha256}\n" for work in works)
    return hashlib.sha256("".join(lines).encode()).hexdigest()


def _batches(
    offered: Sequence[Reference],
    control_filter: ControlFilter,
    toolkit: Toolkit,
    progress: Progress,
) -> Iterator[tuple[list[Pair], Step]]:
    """In order of hash, so that which of two near-copies counts depends on no file's name."""
    most = _CPU_BATCH if toolkit.device == "cpu" else _DEVICE_BATCH
    batch, pixels = list[Pair](), 0
    for done, control in enumerate(sorted(offered, key=lambda one: one.ref.sha256), start=1):
        step = Step("Measuring the controls", done - 1 - len(batch), len(offered))
        progress(step)
        if admitted := control_filter.admit(control):
            batch.append(admitted)
            pixels += admitted[0].pixel_count
        if batch and (len(batch) == most or pixels >= _BATCH_PIXELS or done == len(offered)):
            yield batch, step
            batch.clear()  # the caller still holds the list
            pixels = 0


def _searched(work: Work, search: MatchSearch | None, progress: Progress) -> Control:
    strength, match = search(work, WorkMarks(), progress) if search else (None, None)
    return Control(WorkRef.of(work), strength=strength, match=match)


def _measured(control: Control, wholes: Measurement, parts: tuple[MatchedPair, ...]) -> Control:
    return replace(
        control,
        distance=wholes.distance,
        samples=wholes.samples,
        matched_distance=matched_distance(parts),
        matched=parts,
    )


def _match_rank(match: Match, strength: float, controls: Sequence[Control]) -> MatchRank:
    """A control that has a closer kind of match with A is never beaten."""
    searched = [control for control in controls if control.strength is not None]
    others = [-(one.strength or 0) if one.match in (None, match) else -math.inf for one in searched]
    matched = sum(control.match is not None for control in searched)
    return MatchRank(match, strength, rank_among(-strength, others), matched)
