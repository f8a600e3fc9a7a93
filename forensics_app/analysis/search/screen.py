"""What the screens for pictures and for texts have in common."""

from collections.abc import Callable, Mapping, Sequence
from functools import cache
from typing import NamedTuple, Protocol, TypeVar

import numpy as np
from scipy.stats import rankdata

from forensics_app.records.progress import Progress
from forensics_app.records.work import Work

Indexed = TypeVar("Indexed", bound=Work, contravariant=True)

Index = Mapping[str, np.ndarray]
"""What the screen keeps of one work. It depends on that work alone, and always has a unit
vector under "whole". It may have "widens", and under "caution" what the screen cannot do for it."""

TAG_BITS = 40


class Scores(NamedTuple):
    """How alike a work and the query are. Higher is more alike."""

    exact: int  # agreeing points, or shared phrases
    part: float  # the cosine of the closest parts
    whole: float
    lines: float = 0.0  # of contours, or of passages across languages, where it is above chance

    def is_strong(self, strong: int) -> bool:
        return self.exact >= strong or self.lines > 0


class Channel(NamedTuple):
    """One way of looking works up, by binary codes."""

    bits: int
    radius: int  # codes that differ in fewer bits are neighbours
    hashed: int = 0  # leading bits that neighbours must share, which spares reading the rest


class Codes(NamedTuple):
    rows: np.ndarray  # packed bits
    tags: np.ndarray | int = 0  # what the votes need to know of each, in `TAG_BITS`


class Neighbours(NamedTuple):
    """Each is a probe of the query, and a code of some work that lies near it."""

    probes: np.ndarray
    works: np.ndarray
    tags: np.ndarray
    distances: np.ndarray  # bits


class Query(Protocol):
    """An indexed work, made ready to be looked for."""

    @property
    def probes(self) -> Mapping[str, np.ndarray]:
        """Packed bits, by channel."""

    def votes(self, channel: str, near: Neighbours, works: int) -> np.ndarray:
        """A rough likeness of each work, from its own neighbours alone; 0 where it has none."""

    def score(self, index: Index) -> Scores: ...


class Screen(Protocol[Indexed]):
    strong: int  # the `exact` score from which chance is an unlikely cause
    twin_cosine: float  # near-identical works are at least this alike as wholes
    spare: float  # weak pairs that are worth locating, for each work that is indexed
    channels: Mapping[str, Channel]  # the first finds the `exact` matches

    @property
    def identity(self) -> str:
        """Of the models that it indexes with."""

    def widened(self) -> "Screen[Indexed]":
        """With a costly channel that only some works call for."""

    def prepare(self, work: Indexed, close: bool = False) -> Callable[[Progress], Index]:
        """Does the part of indexing that needs no model, in any thread, and returns the rest.

        `close` is for a single query, which is paid for once and so may be looked at closer.
        """

    def codes(self, index: Index) -> Mapping[str, Codes]: ...

    def query(self, index: Index) -> Query: ...

    def are_near_identical(self, one: Index, other: Index) -> bool: ...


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


def by_cosine(bits: int, least: float) -> Channel:
    """For `signs`: two vectors differ in about the share of bits that their angle is of 180°."""
    return Channel(bits, round(bits * np.arccos(least) / np.pi) + 1)


def signs(vectors: np.ndarray, channel: Channel) -> np.ndarray:
    """The side of each of some fixed planes that each vector lies on (Charikar 2002).

    Random signs and a Fourier transform turn the vectors as a random matrix would, for less.
    """
    rows = np.atleast_2d(vectors).astype(np.float32)
    turned = np.fft.rfft(rows * _flips(rows.shape[1]))[:, 1 : channel.bits // 2 + 1]
    return np.packbits(np.c_[turned.real, turned.imag] > 0, axis=1)


def closest(near: Neighbours, channel: Channel, works: int) -> np.ndarray:
    """Votes by each work's nearest code."""
    votes = np.zeros(works, np.float32)
    np.maximum.at(votes, near.works, (channel.radius - near.distances).astype(np.float32))
    return votes


@cache
def _flips(width: int) -> np.ndarray:
    return np.random.default_rng(0).choice(np.array([-1, 1], np.float32), width)
