"""The search for the most similar passages of two texts. Names take no part in it."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise

import numpy as np
from scipy import sparse

from forensics_app.analysis.texts.language import stem
from forensics_app.analysis.texts.links import Stretch
from forensics_app.analysis.texts.prepared import PreparedText
from forensics_app.analysis.texts.sentences import SECTION
from forensics_app.analysis.texts.vectors import multilingual_vectors, sentence_vectors
from forensics_app.analysis.texts.views import span_of, telling, words_in
from forensics_app.models.toolkit import Toolkit
from forensics_app.records.progress import Progress, silent
from forensics_app.records.regions import Span

_BLOCK = 512  # passages compared at a time, to bound the memory
_MOST_SENTENCES = 5  # of a counterpart


@dataclass(frozen=True)
class Closest:
    """Two runs of sentences, by their numbers."""

    here: Stretch
    there: Stretch
    score: float  # the cosine of their meanings, plus that of their words
    cosine: float  # of their meanings

    def turned(self) -> "Closest":
        return Closest(self.there, self.here, self.score, self.cosine)


class Passages:
    """One text's sentences, each with its meaning and its weighted words. A run sums them."""

    def __init__(self, text: PreparedText, vectors: np.ndarray, terms: sparse.csr_array) -> None:
        self.text = text
        firsts = [first for first, _ in text.sentences]
        self.sizes = np.add.reduceat(text.words.sizes * telling(text), firsts)
        self._opens_section = text.breaks[firsts] == SECTION
        self._meanings = vectors * np.sqrt(np.maximum(self.sizes, 1), dtype=np.float32)[:, None]
        self._terms = terms

    def windows(self, words: float) -> list[Stretch]:
        """From each sentence, the shortest run of so many words within one section.

        A shorter passage has less to differ in, so one is given only where there is no other.
        """
        before = np.concatenate([[0], np.cumsum(self.sizes)])
        starts = np.arange(len(self.sizes))
        stops = np.append(np.flatnonzero(self._opens_section), len(starts))
        limits = stops[stops.searchsorted(starts, "right")]
        ends = np.minimum(before.searchsorted(before[:-1] + words), limits)
        sizes = before[ends] - before[starts]
        kept = sizes >= min(words, sizes.max())
        return list(zip(starts[kept].tolist(), ends[kept].tolist(), strict=True))

    def runs_within(self, sentences: Stretch) -> list[Stretch]:
        first, end = sentences
        return [
            (start, stop)
            for start in range(first, end)
            for stop in range(start + 1, min(start + _MOST_SENTENCES, end) + 1)
            if not self._opens_section[start + 1 : stop].any()
        ]

    def size(self, run: Stretch) -> float:
        return float(self.sizes[slice(*run)].sum())

    def words(self, run: Stretch) -> Stretch:
        return self.text.sentences[run[0]][0], self.text.sentences[run[1] - 1][1]

    def span(self, run: Stretch) -> Span:
        return span_of(self.text, self.words(run))

    def sentences_at(self, span: Span) -> Stretch | None:
        first, end = words_in(self.text, span)
        found = self.text.sentences_in(first, end)
        return (found.start, found.stop) if first < end else None

    def closest(
        self, runs: Sequence[Stretch], other: "Passages", among: Sequence[Stretch]
    ) -> list[Closest]:
        """For each of `runs`, the most similar of the other text's runs."""
        own_meanings, own_terms = self._summed(runs)
        meanings, terms = other._summed(among)
        found = []
        for start in range(0, len(runs), _BLOCK):
            block = slice(start, start + _BLOCK)
            cosines = own_meanings[block] @ meanings.T
            scores = cosines + (own_terms[block] @ terms.T).toarray()
            found += [
                Closest(runs[start + n], among[at], float(scores[n, at]), float(cosines[n, at]))
                for n, at in enumerate(scores.argmax(axis=1))
            ]
        return found

    def _summed(self, runs: Sequence[Stretch]) -> tuple[np.ndarray, sparse.csr_array]:
        rows = np.repeat(np.arange(len(runs)), np.diff(runs).ravel())
        columns = np.concatenate([np.arange(*run) for run in runs])
        ones = np.ones(len(rows), np.float32)
        holds = sparse.csr_array((ones, (rows, columns)), (len(runs), len(self.sizes)))
        meanings, terms = holds @ self._meanings, holds @ self._terms
        lengths = np.sqrt((terms * terms).sum(axis=1))[:, None] + 1e-9
        return meanings / np.linalg.norm(meanings, axis=1, keepdims=True), (terms / lengths).tocsr()


def passages_of(
    a: PreparedText, b: PreparedText, toolkit: Toolkit, progress: Progress = silent
) -> tuple[Passages, Passages]:
    """Each text must have a word. A term weighs by its rarity in the two together."""
    english = a.language.english and b.language.english
    vectors = sentence_vectors if english else multilingual_vectors
    columns: dict[str, int] = {}
    cells = [
        (row, columns.setdefault(term, len(columns)))
        for row, terms in enumerate([*_terms(a), *_terms(b)])
        for term in terms
    ]
    row, column = np.array(cells, int).reshape(-1, 2).T
    count = len(a.sentences) + len(b.sentences)
    rarity = np.log((count + 1) / np.bincount(column), dtype=np.float32)
    table = sparse.csr_array((rarity[column], (row, column)), (count, max(len(columns), 1)))
    return (
        Passages(a, vectors(a, toolkit, progress), table[: len(a.sentences)]),
        Passages(b, vectors(b, toolkit, progress), table[len(a.sentences) :]),
    )


def apart(pairs: Iterable[Closest], most: int) -> list[Closest]:
    """The first pairs that share no sentence with an earlier one."""
    kept: list[Closest] = []
    for pair in pairs:
        if len(kept) < most and not any(overlaps(pair, other) for other in kept):
            kept.append(pair)
    return kept


def overlaps(one: Closest, other: Closest) -> bool:
    return meet(one.here, other.here) or meet(one.there, other.there)


def meet(one: Stretch, other: Stretch) -> bool:
    return one[0] < other[1] and other[0] < one[1]


def _terms(text: PreparedText) -> Iterator[list[str]]:
    """Of each sentence: its uncommon stems, and its pairs of neighbouring words."""
    counted = telling(text).tolist()
    for first, end in text.sentences:
        keys = [text.words.keys[n] for n in range(first, end) if counted[n]]
        stems = filter(None, map(stem, keys))
        yield list(dict.fromkeys([*stems, *map(" ".join, pairwise(keys))]))
