"""The screen for texts. Phrases see shared wording; embeddings, retellings and translations."""

import zlib
from collections.abc import Callable, Mapping
from functools import cached_property

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from forensics_app.analysis.method import BARS
from forensics_app.analysis.search.screen import (
    Channel,
    Codes,
    Index,
    Neighbours,
    Scores,
    by_cosine,
    closest,
    signs,
    unit,
)
from forensics_app.analysis.texts.align import prepare
from forensics_app.analysis.texts.language import COMMON_RANKS
from forensics_app.analysis.texts.prepared import PreparedText
from forensics_app.analysis.texts.vectors import multilingual_vectors, sentence_vectors
from forensics_app.models.toolkit import Toolkit
from forensics_app.records.alignment import MULTILINGUAL_MODEL, SENTENCE_MODEL
from forensics_app.records.progress import Progress
from forensics_app.records.work import Text

MOST_OF_A_TEXT = 0.8  # of its words, for a copy; a filled-in template may be two thirds of one
_PHRASE_WORDS = 5
_LEAST_UNCOMMON = 2  # "and all the rest of" is in any long text
_POWERS = np.cumprod(np.full(_PHRASE_WORDS, 0x9E3779B97F4A7C15, np.uint64))
_STRETCH, _LEAST_IN_STRETCH = 41, 6  # phrases; stock phrases come alone, and copied ones in rows
_PASSAGE_WORDS = 100
_BEST_PASSAGES = 3
_RUN = 3  # sentences, which are pooled to find a translation
_CLOSE_PASSAGE, _CLOSE_RUN = 0.8, 0.7  # cosines from which a pair is worth aligning
_VECTOR_WIDTH = 384
_NO_VECTORS = np.zeros((0, _VECTOR_WIDTH), np.float16)
_TWIN_SHARE = 0.7  # of the longer text's phrases
_CHANNELS = {
    "phrases": Channel(bits=64, radius=1, hashed=16),
    "passages": by_cosine(256, 0.5),
    "runs": by_cosine(256, 0.55),
    "whole": by_cosine(256, -1),
}
_UNCOVERED = (
    "appears to be in a language that the sentence models do not cover, so only its wording was "
    "sought, and whether it is a translation is indeterminate"
)


class TextScreen:
    """Widened, it reads every text with the multilingual model too, at three times the cost."""

    strong, spare = 10, 0.5
    channels: Mapping[str, Channel] = _CHANNELS

    def __init__(self, toolkit: Toolkit, wide: bool = False) -> None:
        self._toolkit, self._wide, self.twin_cosine = toolkit, wide, BARS.sentences.twin_cosine

    @property
    def identity(self) -> str:
        models = (SENTENCE_MODEL, MULTILINGUAL_MODEL) if self._wide else (SENTENCE_MODEL,)
        return " ".join(map(self._toolkit.identity, models))

    def widened(self) -> "TextScreen":
        return TextScreen(self._toolkit, wide=True)

    def prepare(self, work: Text, close: bool = False) -> Callable[[Progress], Index]:
        """From the alignment's own sentence vectors, so that a hit is not read a second time."""
        text, toolkit = prepare(work), self._toolkit
        index = {"phrases": phrases_of(text), "passages": _NO_VECTORS, "sentences": _NO_VECTORS}
        language = text.language if len(text.words) else None
        if language and not language.english:
            index |= (
                {"widens": np.ones(1)} if language.covered else {"caution": np.array(_UNCOVERED)}
            )

        def encode(progress: Progress) -> Index:
            if language and language.english:
                index["passages"] = _passages(text, sentence_vectors(text, toolkit, progress))
            if language and language.covered and self._wide:
                index["sentences"] = multilingual_vectors(text, toolkit, progress).astype(
                    np.float16
                )
            # Texts that the English model cannot read are all alike here, and the rest decides.
            passages = index["passages"]
            whole = passages.mean(axis=0) if len(passages) else np.ones(_VECTOR_WIDTH)
            return index | {"whole": unit(whole)}

        return encode

    def codes(self, index: Index) -> dict[str, Codes]:
        runs = _runs(index["sentences"], _RUN)
        return {name: Codes(rows) for name, rows in _coded(index, runs).items()}

    def query(self, index: Index) -> "TextQuery":
        return TextQuery(index)

    def are_near_identical(self, one: Index, other: Index) -> bool:
        a, b = np.unique(one["phrases"]), np.unique(other["phrases"])
        shared = len(np.intersect1d(a, b, assume_unique=True))
        return shared >= max(_TWIN_SHARE * max(len(a), len(b)), self.strong)


class TextQuery:
    def __init__(self, index: Index) -> None:
        self._index, self._passages = index, index["passages"].astype(np.float32)
        self._runs = _runs(index["sentences"], 1)  # one of them starts where the other text's does

    @cached_property
    def probes(self) -> dict[str, np.ndarray]:
        return _coded(self._index, self._runs)

    def votes(self, channel: str, near: Neighbours, works: int) -> np.ndarray:
        """Phrases count only in a row, or long texts would lead by their stock phrases."""
        if channel != "phrases":
            return closest(near, _CHANNELS[channel], works)
        found = np.sort(near.works << 32 | near.probes)
        close = np.diff(found, prepend=-_STRETCH) <= _STRETCH // 4
        return np.bincount(found >> 32, close + 1e-3, works)

    def score(self, index: Index) -> Scores:
        exact = shared_phrases(self._index["phrases"], index["phrases"])
        across = float((self._runs @ _runs(index["sentences"], _RUN).T).max(initial=0))
        lines = across if across >= _CLOSE_RUN else 0.0
        likeness = self._passages @ index["passages"].astype(np.float32).T
        if not likeness.size:
            return Scores(exact, across, across, lines)
        of_query = likeness.max(axis=1)
        part = np.sort(of_query)[-_BEST_PASSAGES:].mean()
        whole = max(of_query.mean(), likeness.max(axis=0).mean())
        lines = max(lines, float(of_query.max() * (of_query.max() >= _CLOSE_PASSAGE)))
        return Scores(exact, float(part), float(whole), lines)


def _coded(index: Index, runs: np.ndarray) -> dict[str, np.ndarray]:
    phrases = index["phrases"]
    different = phrases[np.sort(np.unique(phrases, return_index=True)[1])]
    vectors = {"passages": index["passages"], "runs": runs, "whole": index["whole"]}
    return {"phrases": different.view(np.uint8).reshape(-1, 8)} | {
        name: signs(rows, _CHANNELS[name]) for name, rows in vectors.items()
    }


def _passages(text: PreparedText, vectors: np.ndarray) -> np.ndarray:
    first, end = np.array(text.sentences).T
    starts = np.unique(first // _PASSAGE_WORDS, return_index=True)[1]
    return unit(np.add.reduceat(vectors * np.sqrt(end - first)[:, None], starts)).astype(np.float16)


def _runs(sentences: np.ndarray, step: int) -> np.ndarray:
    vectors = sentences.astype(np.float32)
    if not len(vectors):
        return vectors
    windows = sliding_window_view(vectors, min(_RUN, len(vectors)), axis=0)
    return unit(windows[::step].sum(axis=2))


def phrases_of(text: PreparedText) -> np.ndarray:
    """A hash of each telling run of five words, in order, with disguises folded away."""
    if len(text.words) < _PHRASE_WORDS:
        return np.zeros(0, np.uint64)
    codes = [zlib.crc32(key.encode(errors="replace")) for key in text.vocabulary]
    uncommon = [key not in COMMON_RANKS for key in text.vocabulary]
    runs = sliding_window_view(text.word_ids, _PHRASE_WORDS)
    telling = runs[np.array(uncommon)[runs].sum(axis=1) >= _LEAST_UNCOMMON]
    return np.asarray(np.array(codes, np.uint64)[telling] @ _POWERS)


def shared_phrases(in_order: np.ndarray, others: np.ndarray) -> int:
    """How many different phrases are among `others`, and lie close to more that are."""
    shared = np.flatnonzero(np.isin(in_order, others))
    reach = _STRETCH // 2
    nearby = np.searchsorted(shared, shared + reach, "right") - np.searchsorted(
        shared, shared - reach
    )
    return len(np.unique(in_order[shared[nearby >= min(_LEAST_IN_STRETCH, len(in_order))]]))
