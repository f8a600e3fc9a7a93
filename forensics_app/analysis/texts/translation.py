"""Translation: sentence after sentence, the same thing in another language.

Two reports of one event have alike sentences too, and may quote one speaker. So pairs count only
in a close row through both texts, which is long, or is the whole of one of them.
"""

from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from forensics_app.analysis.method import BARS
from forensics_app.analysis.texts.links import Matches, Stretch, cover, loose_link
from forensics_app.analysis.texts.paraphrase import nearest
from forensics_app.analysis.texts.prepared import PreparedText
from forensics_app.records.alignment import Likeness

_WHOLE, _LEAST_WORDS = 0.85, 25
_SKIP_PRICE = 0.08
_MOST_SKIPPED = 2  # sentences between two pairs of a row, in each text
_MOST_LONGER = 2.5  # times, of one side of a pair
_GROWTHS = ((0, 0, 0, 0), (-1, 0, 0, 0), (0, 1, 0, 0), (0, 0, -1, 0), (0, 0, 0, 1))
_MOST_JOINED = 4  # sentences in one cited passage


@dataclass(frozen=True, order=True)
class _Pair:
    """In numbers of sentences. A translator may make two of one."""

    a: Stretch
    b: Stretch
    cosine: float


class _Side:
    def __init__(self, text: PreparedText, vectors: np.ndarray) -> None:
        self.text = text
        self.sizes = np.array([text.size(*sentence) for sentence in text.sentences])
        self._weighted = vectors * self.sizes[:, None]

    def meaning(self, stretch: Stretch) -> np.ndarray:
        summed = self._weighted[slice(*stretch)].sum(axis=0)
        return np.asarray(summed / np.linalg.norm(summed))

    def size(self, stretch: Stretch) -> float:
        return float(self.sizes[slice(*stretch)].sum())

    def words(self, stretch: Stretch) -> Stretch:
        return self.text.sentences[stretch[0]][0], self.text.sentences[stretch[1] - 1][1]


def find_translation(
    a: PreparedText, b: PreparedText, vectors_a: np.ndarray, vectors_b: np.ndarray, wording: Matches
) -> Matches:
    """Within one language the same search finds paraphrase. `wording` is not counted again."""
    of_a, of_b = _Side(a, vectors_a), _Side(b, vectors_b)
    proposed = _proposed(vectors_a, vectors_b) | {p[::-1] for p in _proposed(vectors_b, vectors_a)}
    pairs = sorted({pair for at in proposed if (pair := _grown(of_a, of_b, *at))})
    every = _rows(pairs)
    telling = [row for row in every if _counts(row, of_a, of_b)]
    # A weak row through most of a text is no finding, but it forbids the finding of none.
    rows = telling or [
        row
        for row in every
        if _evidence(row) >= BARS.translation.doubtful and max(_shares(row, of_a, of_b)) >= 0.5
    ]

    def is_worded(in_a: Stretch, in_b: Stretch) -> bool:
        shares = wording.covered_a[slice(*in_a)].mean(), wording.covered_b[slice(*in_b)].mean()
        return bool(max(shares) > 0.6)

    found = ((of_a.words(p.a), of_b.words(p.b), p.cosine) for row in rows for p in row)
    links = [loose_link(a, b, *one) for one in found if not is_worded(*one[:2])]
    # A sentence that the model misreads, between two that it pairs, is part of the translation.
    in_a, in_b = ([_extent(row)[side] for row in rows if links] for side in (0, 1))
    likeness: Likeness = "paraphrase" if a.language.code == b.language.code else "translation"
    return Matches(
        likeness,
        links,
        cover(a, map(of_a.words, in_a)) & ~wording.covered_a,
        cover(b, map(of_b.words, in_b)) & ~wording.covered_b,
        doubtful=not telling,
    )


def _proposed(vectors: np.ndarray, others: np.ndarray) -> set[tuple[int, int]]:
    at, cosines = nearest(vectors, others)
    return {(int(n), int(at[n])) for n in np.flatnonzero(cosines >= BARS.translation.proposed)}


def _grown(a: _Side, b: _Side, i: int, j: int) -> _Pair | None:
    """The two sentences, with a neighbour of either if that makes them more alike."""
    options = []
    for before_a, after_a, before_b, after_b in _GROWTHS:
        in_a, in_b = (i + before_a, i + 1 + after_a), (j + before_b, j + 1 + after_b)
        if min(in_a[0], in_b[0]) < 0 or in_a[1] > len(a.sizes) or in_b[1] > len(b.sizes):
            continue
        shorter, longer = sorted((a.size(in_a), b.size(in_b)))
        if longer <= _MOST_LONGER * shorter:
            options.append(_Pair(in_a, in_b, float(a.meaning(in_a) @ b.meaning(in_b))))
    best = max(options, key=lambda pair: pair.cosine, default=None)
    return best if best and best.cosine >= BARS.translation.paired else None


def _rows(pairs: list[_Pair]) -> list[list[_Pair]]:
    """Each pair joins the longest row that it carries on. Pairs that overlap become one."""
    rows: list[list[_Pair]] = []
    within_reach: list[list[_Pair]] = []
    for pair in pairs:
        within_reach = [row for row in within_reach if pair.a[0] - row[-1].a[1] <= _MOST_SKIPPED]
        fitting = [row for row in within_reach if _follows(pair, row[-1])]
        if not fitting:
            rows.append([pair])
            within_reach.append(rows[-1])
            continue
        row = max(fitting, key=len)
        last = row[-1]
        if pair.a[0] >= last.a[1] and pair.b[0] >= last.b[1]:
            row.append(pair)
        elif max(pair.a[1] - last.a[0], pair.b[1] - last.b[0]) <= _MOST_JOINED:
            row[-1] = _Pair(*_extent([last, pair]), (last.cosine + pair.cosine) / 2)
    return rows


def _follows(pair: _Pair, last: _Pair) -> bool:
    return last.b[0] <= pair.b[0] <= last.b[1] + _MOST_SKIPPED


def _extent(row: list[_Pair]) -> tuple[Stretch, Stretch]:
    return (
        (row[0].a[0], max(pair.a[1] for pair in row)),
        (row[0].b[0], max(pair.b[1] for pair in row)),
    )


def _evidence(row: list[_Pair]) -> float:
    """Reports of one event pick and choose, and a translator skips nothing."""
    skipped = sum(
        max(pair.a[0] - last.a[1], 0) + max(pair.b[0] - last.b[1], 0)
        for last, pair in pairwise(row)
    )
    return sum(pair.cosine - BARS.translation.neutral for pair in row) - _SKIP_PRICE * skipped


def _shares(row: list[_Pair], a: _Side, b: _Side) -> list[float]:
    return [side.size(at) / side.sizes.sum() for side, at in zip((a, b), _extent(row), strict=True)]


def _counts(row: list[_Pair], a: _Side, b: _Side) -> bool:
    bars, evidence = BARS.translation, _evidence(row)
    if evidence >= bars.row:
        return True
    in_a, in_b = _extent(row)
    if min(a.size(in_a), b.size(in_b)) < _LEAST_WORDS:
        return False
    lesser, greater = sorted(_shares(row, a, b))
    close = evidence / len(row) + bars.neutral >= bars.close
    return (lesser >= _WHOLE and evidence >= bars.whole_row) or (greater >= _WHOLE and close)
