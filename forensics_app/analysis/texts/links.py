"""A match between two texts, in word numbers. It becomes a cited `PassagePair` at the very end."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np

from forensics_app.analysis.texts.language import COMMON_RANKS
from forensics_app.analysis.texts.prepared import PreparedText
from forensics_app.records.alignment import PAIR_LETTERS, Likeness, PassagePair

Stretch = tuple[int, int]
"""A first word, and the word after the last."""


@dataclass(frozen=True)
class Link:
    a: Stretch
    b: Stretch
    strength: float
    shared_a: Sequence[int] = ()
    shared_b: Sequence[int] = ()


@dataclass(frozen=True)
class Matches:
    """All that one likeness accounts for."""

    likeness: Likeness
    links: list[Link]
    covered_a: np.ndarray  # true for each word that counts towards the share
    covered_b: np.ndarray
    doubtful: bool = False  # they are listed, and make no finding

    def cited(self, a: PreparedText, b: PreparedText) -> list[PassagePair]:
        return [
            PassagePair(
                self.likeness,
                a.passage(*link.a, link.shared_a),
                b.passage(*link.b, link.shared_b),
                f"{PAIR_LETTERS[self.likeness]}{number}",
                round(link.strength, 3),
            )
            for number, link in enumerate(sorted(self.links, key=lambda n: (n.a, n.b)), start=1)
        ]


def loose_link(
    a: PreparedText, b: PreparedText, in_a: Stretch, in_b: Stretch, cosine: float
) -> Link:
    """Marks the uncommon words that both passages use, wherever they stand."""
    both = (set(a.words.keys[slice(*in_a)]) & set(b.words.keys[slice(*in_b)])) - COMMON_RANKS.keys()
    shared_a, shared_b = (
        [word for word in range(*stretch) if text.words.keys[word] in both]
        for text, stretch in ((a, in_a), (b, in_b))
    )
    return Link(in_a, in_b, cosine, shared_a, shared_b)


def cover(text: PreparedText, stretches: Iterable[Stretch]) -> np.ndarray:
    covered = np.zeros(len(text.words), bool)
    for first, end in stretches:
        covered[first:end] = True
    return covered


def share(text: PreparedText, covered: np.ndarray) -> float:
    return float(text.words.sizes[covered].sum() / text.words.sizes.sum()) if covered.any() else 0.0
