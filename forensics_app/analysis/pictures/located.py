"""What the matcher handles: proposed maps, and the parts that two canvases share."""

from dataclasses import dataclass, field, replace
from typing import Literal

import numpy as np

from forensics_app.ccdae import geometry
from forensics_app.ccdae.warp import Warp

ChangeKind = Literal["omitted", "added", "altered"]
Colouring = Literal["", "in negative", "colour removed", "colour added", "recoloured"]
SetAsideKind = Literal["frame", "mock-up", "watermark", "mark"]


@dataclass(frozen=True, eq=False)
class Proposal:
    """A rough map that is still to be examined."""

    mapping: np.ndarray  # canvas A to canvas B
    places: np.ndarray  # of what suggests it, on canvas A
    # Every match of SIFT points, on the map or not, as n × (A, B) × (x, y).
    pairs: np.ndarray = field(default_factory=lambda: np.zeros((0, 2, 2)))
    points: int = 0  # SIFT points that agree on it
    negative: bool = False  # light and dark are exchanged
    strength: float = 0.0

    def swapped(self) -> "Proposal":
        places = geometry.transform(self.mapping, self.places)
        return replace(
            self, mapping=np.linalg.inv(self.mapping), places=places, pairs=self.pairs[:, ::-1]
        )


@dataclass(frozen=True, eq=False)
class Part:
    match: Literal["reproduction", "contours", "scene", "layout"]
    warp: Warp  # canvas A to canvas B
    outline_a: np.ndarray
    outline_b: np.ndarray
    points: int
    agreement: float  # the share of the part's detail that is found in place in both
    changes: tuple[tuple[ChangeKind, np.ndarray], ...] = ()  # outlines on canvas A
    colouring: Colouring = ""
    corrected: bool = False
    exactness: float = 1.0  # of a reproduction: the median correlation of its detail
    repeats_a: tuple[np.ndarray, ...] = ()  # where else the part appears in A
    repeats_b: tuple[np.ndarray, ...] = ()

    @property
    def outlines_a(self) -> list[np.ndarray]:
        return [self.outline_a, *self.repeats_a]

    @property
    def outlines_b(self) -> list[np.ndarray]:
        return [self.outline_b, *self.repeats_b]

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
            warp=self.warp.inverse(),
            outline_a=self.outline_b,
            outline_b=self.outline_a,
            repeats_a=self.repeats_b,
            repeats_b=self.repeats_a,
            changes=tuple(
                (opposite.get(kind, kind), self.warp.transform(outline))
                for kind, outline in self.changes
            ),
        )

    def as_contours(self) -> "Part":
        """Every stroke of a redrawing differs, so it has no changes to name."""
        return replace(self, match="contours", changes=(), colouring="")

    def moved(self, onto_a: np.ndarray, onto_b: np.ndarray) -> "Part":
        """The same part on other canvases of the same works."""
        return replace(
            self,
            warp=self.warp.between(onto_a, onto_b),
            outline_a=geometry.transform(onto_a, self.outline_a),
            outline_b=geometry.transform(onto_b, self.outline_b),
            repeats_a=tuple(geometry.transform(onto_a, one) for one in self.repeats_a),
            repeats_b=tuple(geometry.transform(onto_b, one) for one in self.repeats_b),
            changes=tuple((kind, geometry.transform(onto_a, area)) for kind, area in self.changes),
        )


@dataclass(frozen=True, eq=False)
class SetAside:
    """Something that both pictures hold, but that is no sign of one being taken from the other."""

    kind: SetAsideKind
    shared_a: np.ndarray  # true where it lies, on a grid that spans canvas A
    shared_b: np.ndarray

    def swapped(self) -> "SetAside":
        return SetAside(self.kind, self.shared_b, self.shared_a)


def is_explained(parts: list[Part], mapping: np.ndarray, places: np.ndarray) -> bool:
    """A pattern or a symmetry inside one matched part gives further maps, which add nothing."""
    places_b = geometry.transform(mapping, places)
    return any(
        geometry.share_within(part.outlines_a, places) > 0.5
        and geometry.share_within(part.outlines_b, places_b) > 0.5
        for part in parts
    )
