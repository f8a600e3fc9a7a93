"""Splits a text along its own structure into sentences of a size that a model reads well."""

from collections.abc import Iterator, Sequence
from itertools import pairwise

import numpy as np
import regex

from forensics_app.analysis.texts.folding import INVISIBLE
from forensics_app.analysis.texts.words import Words

# How firmly the text breaks before a word.
SPACE, LINE, COMMA, CLAUSE, SENTENCE, PARAGRAPH, SECTION = range(7)

SHORTEST, LONGEST = 10, 45  # words

_SHORT_FORMS = frozenset(["mr", "mrs", "ms", "dr", "st", "prof", "vs", "int", "ext", "cf", "fig"])
_BREAKS = (
    (PARAGRAPH, regex.compile(rf"\n[\s{INVISIBLE}]*\n")),
    (SENTENCE, regex.compile(r"[.!?…؟।]\S{0,12}\s|[。！？]")),
    (CLAUSE, regex.compile(r"[;:；：—]|--")),
    (COMMA, regex.compile(r"[,，、،)]")),
    (LINE, regex.compile(r"\n")),
)


def find_breaks(text: str, words: Words, section_starts: Sequence[int]) -> np.ndarray:
    """The break before each word. Nothing is ever joined across one of `section_starts`."""
    breaks = np.zeros(len(words), np.int8)
    known = {" ": SPACE}
    starts, ends = words.starts.tolist(), words.ends.tolist()
    for index in range(1, len(words)):
        gap = text[ends[index - 1] : starts[index]]
        if gap not in known:
            known[gap] = next((kind for kind, sign in _BREAKS if sign.search(gap)), SPACE)
        kind = known[gap]
        if kind == SENTENCE and gap[0] == ".":
            previous = words.keys[index - 1]
            initial = len(previous) == 1 and previous.isalpha() and previous != "i"
            kind = SPACE if initial or previous in _SHORT_FORMS else kind
        breaks[index] = kind
    firsts = np.searchsorted(words.starts, [0, *section_starts])
    breaks[firsts[firsts < len(words)]] = SECTION
    return breaks


def sentence_bounds(breaks: np.ndarray, sizes: np.ndarray) -> np.ndarray:
    """The first word of each sentence, and then the number of words. No word is left out.

    Long sentences are parted at their firmest inner break, and short ones joined to the next.
    """
    before = np.concatenate([[0.0], np.cumsum(sizes)])
    ends = [*np.flatnonzero(breaks >= SENTENCE).tolist(), len(breaks)]
    bounds = [0]
    for start, end in pairwise(ends):
        for cut in _cuts(start, end, breaks, before):
            closes_section = cut == len(breaks) or breaks[cut] == SECTION
            if before[cut] - before[bounds[-1]] >= SHORTEST:
                bounds.append(cut)
            elif closes_section and breaks[bounds[-1]] != SECTION:
                bounds[-1] = cut
            elif closes_section:
                bounds.append(cut)
    return np.array(bounds)


def _cuts(start: int, end: int, breaks: np.ndarray, before: np.ndarray) -> Iterator[int]:
    """Where each part of the sentence ends."""
    while before[end] - before[start] > LONGEST:
        reach = min(before[start] + LONGEST, before[end] - SHORTEST)
        first, last = np.searchsorted(before, [before[start] + SHORTEST, reach])
        options = breaks[first : last + 1]
        start = int(first + np.flatnonzero(options == options.max())[-1])
        yield start
    yield end
