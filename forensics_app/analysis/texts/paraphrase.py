"""Close paraphrase: sentence for sentence, the same thing in other words.

Independent texts on one topic have alike sentences too: any two definitions of one term do. So a
pair counts only if it stands in a row of alike pairs that advances through both texts.
"""

from itertools import product

import numpy as np

from forensics_app.analysis.method import BARS
from forensics_app.analysis.texts.links import Matches, Stretch, cover, loose_link
from forensics_app.analysis.texts.prepared import PreparedText

_ROW, _STEP = 3, 3  # pairs in a row, each at most so many sentences on from the last
_MOST_WORDING = 0.6  # a sentence that is more covered than this is the same words
_MOST_JOINED_WORDS = 120
_BLOCK = 1024  # sentences compared at a time, to bound the memory

Pair = tuple[int, int]


def nearest(vectors: np.ndarray, others: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """For each vector, the nearest of `others` and its cosine."""
    found = [
        (cosines.argmax(axis=1), cosines.max(axis=1))
        for start in range(0, len(vectors), _BLOCK)
        for cosines in [vectors[start : start + _BLOCK] @ others.T]
    ]
    return np.concatenate([at for at, _ in found]), np.concatenate([best for _, best in found])


def find_paraphrase(
    a: PreparedText, b: PreparedText, vectors_a: np.ndarray, vectors_b: np.ndarray, wording: Matches
) -> Matches:
    """Words that `wording` covers are not counted again."""
    vectors_a, vectors_b = vectors_a * a.says_enough[:, None], vectors_b * b.says_enough[:, None]
    from_a = _proposed(vectors_a, vectors_b)
    from_b = {(i, j): cosine for (j, i), cosine in _proposed(vectors_b, vectors_a).items()}
    cosines = from_a | from_b
    behind, ahead = _row_lengths(sorted(cosines), 1), _row_lengths(sorted(cosines)[::-1], -1)

    too_short = min(len(a.sentences), len(b.sentences)) < _ROW
    joined: list[tuple[Stretch, Stretch, float]] = []
    for pair in sorted(cosines):
        in_a, in_b, cosine = a.sentences[pair[0]], b.sentences[pair[1]], cosines[pair]
        alone = too_short and cosine >= BARS.sentences.alone and pair in from_a and pair in from_b
        worded = max(wording.covered_a[slice(*in_a)].mean(), wording.covered_b[slice(*in_b)].mean())
        if worded > _MOST_WORDING or not (alone or behind[pair] + ahead[pair] - 1 >= _ROW):
            continue
        if joined and _continues(joined[-1][0], in_a, joined[-1][1], in_b):
            last_a, last_b, last_cosine = joined.pop()
            in_a, in_b = (last_a[0], in_a[1]), (last_b[0], in_b[1])
            cosine = max(cosine, last_cosine)
        joined.append((in_a, in_b, cosine))
    links = [loose_link(a, b, *match) for match in joined]
    return Matches(
        "paraphrase",
        links,
        cover(a, (link.a for link in links)) & ~wording.covered_a,
        cover(b, (link.b for link in links)) & ~wording.covered_b,
    )


def _proposed(vectors: np.ndarray, others: np.ndarray) -> dict[Pair, float]:
    at, cosines = nearest(vectors, others)
    return {
        (int(n), int(at[n])): float(cosines[n])
        for n in np.flatnonzero(cosines >= BARS.sentences.in_a_row)
    }


def _row_lengths(pairs: list[Pair], direction: int) -> dict[Pair, int]:
    """The longest row that ends at each pair, walking in the order given."""
    lengths: dict[Pair, int] = {}
    steps = list(product(range(direction, direction * (_STEP + 1), direction), repeat=2))
    for i, j in pairs:
        lengths[i, j] = 1 + max(lengths.get((i - di, j - dj), 0) for di, dj in steps)
    return lengths


def _continues(last_a: Stretch, in_a: Stretch, last_b: Stretch, in_b: Stretch) -> bool:
    """Whether one sentence has become two, which then make one pair."""
    split_in_b = in_a[1] == last_a[1] and in_b[0] == last_b[1]
    split_in_a = in_b[1] == last_b[1] and in_a[0] == last_a[1]
    longest = max(in_a[1] - last_a[0], in_b[1] - last_b[0])
    return (split_in_a or split_in_b) and longest <= _MOST_JOINED_WORDS
