"""A part that two canvases share."""

from dataclasses import dataclass, replace
from typing import Literal

import numpy as np

from forensics_app.ccdae import geometry

ChangeKind = Literal["omitted", "added", "altered"]
Colouring = Literal["", "in negative", "colour removed", "colour added", "recoloured"]
SetAsideKind = Literal["frame", "watermark", "mark"]


@dataclass(frozen=True, eq=False)
class Part:
    match: Literal["reproduction", "layout"]
    mapping: np.ndarray  # canvas A to canvas B
    outline_a: np.ndarray
    outline_b: np.ndarray
    points: int
    agreement: float  # the share of the part's detail that is found in place in both
    changes: tuple[tuple[ChangeKind, np.ndarray], ...] = ()  # outlines on canvas A
    colouring: Colouring = ""
    corrected: bool = False

    def swapped(self) -> "Part":
        """The same part, with A and B exchanged."""
        opposite: dict[ChangeKind, ChangeKind] = {"omitted": "added", "added": "omitted"}
        undone: dict[Colouring, Colouring] = {
            "colour removed": "colour added",
            "colour added": "colour removed",
        }
        return replace(
            self,
            colouring=undone.get(self.colouring, self.colouring),
            mapping=np.linalg.inv(self.mapping),
            outline_a=self.outline_b,
            outline_b=self.outline_a,
            changes=tuple(
                (opposite.get(kind, kind), geometry.carry(self.mapping, outline))
                for kind, outline in self.changes
            ),
        )


@dataclass(frozen=True, eq=False)
class SetAside:
    """Something that both pictures hold, but that is no sign of one being taken from the other."""

    kind: SetAsideKind
    shared_a: np.ndarray  # true where it lies, on a grid that spans canvas A
    shared_b: np.ndarray
