"""What the screens for pictures and for texts have in common."""

from collections.abc import Callable, Mapping, Sequence
from typing import NamedTuple, Protocol, TypeVar

import numpy as np
from scipy.stats import rankdata

from forensics_app.records.progress import Progress
from forensics_app.records.references import Reference
from forensics_app.records.work import Work

Indexed = TypeVar("Indexed", bound=Work, contravariant=True)

Index = Mapping[str, np.ndarray]
"""What the screen keeps of one work. It depends on that work alone, and always has a unit
vector under "whole"."""


class Scores(NamedTuple):
    """How alike a work and the query are. Higher is more alike."""

    exact: int  # agreeing points, or shared phrases
    part: float  # the cosine of the closest parts
    whole: float
    lines: float = 0.0  # the correlation of the contours, where it is above chance


class Screen(Protocol[Indexed]):
    """Made for one query."""

    strong: int  # the `exact` score from which chance is an unlikely cause
    twin_cosine: float  # near-identical works are at least this alike as wholes

    def prepare(self, work: Indexed) -> Callable[[Progress], Index]:
        """Does the part of indexing that needs no model, in any thread, and returns the rest."""

    def score(self, index: Index) -> Scores: ...

    def are_near_identical(self, one: Index, other: Index) -> bool: ...


class Discount(Protocol):
    """What one earlier work has of the query, as the screen sees it."""

    reference: Reference

    def may_be_copy(self, index: Index) -> bool:
        """Whether the earlier work seems to hold most of the query, or of the indexed work."""

    def subtracted(self, index: Index) -> Index: ...


def screening_order(scores: Sequence[Scores], strong: int) -> list[int]:
    """Strong exact scores first, then contours. Then weak scores, the parts and the wholes take
    turns to name their best, since no sum would let a small part outweigh a general likeness."""
    if not scores:
        return []
    exact, part, whole, lines = np.array(scores, float).T
    by_exact, by_part, by_whole = (
        3 * rankdata(-column, "ordinal") + place
        for place, column in enumerate((exact + part / 10, part, whole))
    )
    turn = np.minimum.reduce([np.where(exact > strong / 2, by_exact, np.inf), by_part, by_whole])
    return [int(n) for n in np.lexsort((turn, -lines, -exact * (exact >= strong)))]


def unit(vectors: np.ndarray) -> np.ndarray:
    vectors = vectors.astype(np.float32)
    return np.asarray(vectors / (np.linalg.norm(vectors, axis=-1, keepdims=True) + 1e-9))
