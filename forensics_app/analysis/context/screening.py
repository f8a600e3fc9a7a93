"""Which of the works that are offered as controls may count.

Leaving out a control that is close to A would flatter the pair, so none is left out for that. But a
copy of A or B is no independent work, unless it is older than A or the analyst says that it is one.
"""

import numpy as np

from forensics_app.analysis.context.admission import copy_finder
from forensics_app.analysis.context.dating import timing
from forensics_app.analysis.descriptions.phrases import listed
from forensics_app.analysis.distance import Pair
from forensics_app.analysis.medium import medium_of, view
from forensics_app.models.toolkit import Toolkit
from forensics_app.records.errors import ForensicsError
from forensics_app.records.references import Excluded, Reference
from forensics_app.records.work import WORK_TYPES, Work, WorkRef

# Cosine of two fingerprints. Second scans of a painting reach 0.86, and a repainted version 0.72.
_NEAR_COPY = 0.8


class Screening:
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
