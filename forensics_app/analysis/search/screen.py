"""What the screens for pictures and for texts have in common."""

from collections.abc import Callable, Mapping, Sequence
from typing import NamedTuple, Protocol

import numpy as np
from scipy.stats import rankdata

from forensics_app.records.progress import Progress
from forensics_app.records.work import Work

Index = Mapping[str, np.ndarray]
"""What the screen keeps of one work. It depends on that work alone, and always has a unit
vector under "whole"."""


class Scores(NamedTuple):
    """How alike a work and the query are. Higher is more alike."""

    exact: int  # agreeing points, or shared phrases
    part: float  # the cosine of the closest parts
    whole: float


class Screen(Protocol):
    """Made for one query."""

    strong: int  # the `exact` score from which chance is an unlikely cause
    twin_cosine: float  # near-identical works are at least this alike as wholes

    def prepare(self, work: Work) -> Callable[[Progress], Index]:
        """Does the part of indexing that needs no model, in any thread, and returns the rest."""

    def score(self, index: Index) -> Scores: ...

    def are_near_identical(self, one: Index, other: Index) -> bool: ...


def screening_order(scores: Sequence[Scores], strong: int) -> list[int]:
    """Strong exact scores first. Then the parts and the wholes take turns to name their best,
    since no sum of the two would let a small part outweigh a general likeness."""
    if not scores:
        return []
    exact, part, whole = np.array(scores, float).T
    by_part, by_whole = (rankdata(-column, "min") for column in (part, whole))
    turn = np.minimum(2 * by_part, 2 * by_whole + 1)
    return [int(n) for n in np.lexsort((-exact, turn, -exact * (exact >= strong)))]


def unit(vectors: np.ndarray) -> np.ndarray:
    vectors = vectors.astype(np.float32)
    return np.asarray(vectors / (np.linalg.norm(vectors, axis=-1, keepdims=True) + 1e-9))
