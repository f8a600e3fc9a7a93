"""The screen for texts. Phrases see shared wording; passage embeddings see retellings."""

import zlib
from collections.abc import Callable

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from forensics_app.analysis.method import BARS
from forensics_app.analysis.search.screen import Index, Scores, unit
from forensics_app.analysis.texts.align import prepare
from forensics_app.analysis.texts.language import COMMON_RANKS
from forensics_app.analysis.texts.prepared import PreparedText
from forensics_app.analysis.texts.vectors import sentence_vectors
from forensics_app.models.toolkit import Toolkit
from forensics_app.records.progress import Progress
from forensics_app.records.references import Reference
from forensics_app.records.work import Text

MOST_OF_A_TEXT = 0.8  # of its words, for a copy; a filled-in template may be two thirds of one
_PHRASE_WORDS = 5
_LEAST_UNCOMMON = 2  # "and all the rest of" is in any long text
_POWERS = np.cumprod(np.full(_PHRASE_WORDS, 0x9E3779B97F4A7C15, np.uint64))
_STRETCH, _LEAST_IN_STRETCH = 41, 6  # phrases; stock phrases come alone, and copied ones in rows
_PASSAGE_WORDS = 100
_BEST_PASSAGES = 3
_VECTOR_WIDTH = 384
_TWIN_SHARE = 0.7  # of the longer text's phrases


class TextScreen:
    strong = 10

    def __init__(self, query: Text, toolkit: Toolkit, progress: Progress) -> None:
        self._toolkit, self.twin_cosine = toolkit, BARS.sentences.twin_cosine
        text = prepare(query)
        self._phrases = phrases_of(text)
        self._passages = self._passages_of(text, progress).astype(np.float32)

    def prepare(self, work: Text) -> Callable[[Progress], Index]:
        text = prepare(work)
        phrases = np.unique(phrases_of(text))

        def encode(progress: Progress) -> Index:
            passages = self._passages_of(text, progress)
            # Texts that the model cannot read are all alike here, and their phrases decide.
            whole = passages.mean(axis=0) if len(passages) else np.ones(_VECTOR_WIDTH)
            return {"phrases": phrases, "passages": passages, "whole": unit(whole)}

        return encode

    def score(self, index: Index) -> Scores:
        exact = shared_phrases(self._phrases, index["phrases"])
        likeness = self._passages @ index["passages"].astype(np.float32).T
        if not likeness.size:
            return Scores(exact, 0.0, 0.0)
        of_query = likeness.max(axis=1)
        part = np.sort(of_query)[-_BEST_PASSAGES:].mean()
        return Scores(exact, float(part), float(max(of_query.mean(), likeness.max(axis=0).mean())))

    def are_near_identical(self, one: Index, other: Index) -> bool:
        a, b = one["phrases"], other["phrases"]
        shared = len(np.intersect1d(a, b, assume_unique=True))
        return shared >= max(_TWIN_SHARE * max(len(a), len(b)), self.strong)

    def _passages_of(self, text: PreparedText, progress: Progress) -> np.ndarray:
        """From the alignment's own sentence vectors, so that a hit is not read a second time."""
        if not (len(text.words) and text.language.english):
            return np.zeros((0, _VECTOR_WIDTH), np.float16)
        first, end = np.array(text.sentences).T
        weighted = sentence_vectors(text, self._toolkit, progress) * np.sqrt(end - first)[:, None]
        starts = np.unique(first // _PASSAGE_WORDS, return_index=True)[1]
        return unit(np.add.reduceat(weighted, starts)).astype(np.float16)


class EarlierPhrases:
    """The `Discount` of an earlier text. `of_query` holds the query's phrases."""

    def __init__(self, reference: Reference, of_query: np.ndarray) -> None:
        self.reference = reference
        self.phrases = np.unique(phrases_of(prepare(reference.load_as(Text))))
        self._holds_query = self._holds(of_query)

    def may_be_copy(self, index: Index) -> bool:
        return self._holds_query or self._holds(index["phrases"])

    def subtracted(self, index: Index) -> Index:
        left = np.setdiff1d(index["phrases"], self.phrases, assume_unique=True)
        return {**index, "phrases": left}

    def _holds(self, phrases: np.ndarray) -> bool:
        return bool(np.isin(phrases, self.phrases).sum() >= MOST_OF_A_TEXT * len(phrases))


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
