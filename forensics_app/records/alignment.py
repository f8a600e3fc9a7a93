"""Where two texts match. Every offset counts characters of the whole work's `text`."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal

from forensics_app.records.regions import Span

SENTENCE_MODEL = "sentence-transformers/all-MiniLM-L6-v2"
MULTILINGUAL_MODEL = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"

Likeness = Literal["wording", "paraphrase", "translation", "events"]
"""The same words, close paraphrase, a translation, or the same events in the same order."""

PAIR_LETTERS: dict[Likeness, str] = {
    "wording": "W",
    "paraphrase": "P",
    "translation": "T",
    "events": "S",  # for sequence: E is for elements
}

SetAsideReason = Literal["analyst", "running_head", "boilerplate", "filler", "prior_art"]


@dataclass(frozen=True)
class Passage:
    span: Span
    citation: str  # such as "page 4, lines 12–19"
    shared: tuple[Span, ...] = ()  # words that the other passage has too, in order
    text: str = ""  # the characters of `span`, as the file has them
    section: str = ""  # the heading above it, such as "CHAPTER IV"

    def pieces(self) -> Iterator[tuple[str, bool]]:
        """The text from start to end, each piece with whether to mark it as shared."""
        done = 0
        for mark in self.shared:
            start, end = mark.start - self.span.start, mark.end - self.span.start
            if start > done:
                yield self.text[done:start], False
            yield self.text[start:end], True
            done = end
        if done < len(self.text):
            yield self.text[done:], False


@dataclass(frozen=True)
class Explanation:
    """CC:DAE on one pair of passages. The phrases are machine-written; None where none passed."""

    distance: float
    common: str | None = None
    only_a: str | None = None
    only_b: str | None = None


@dataclass(frozen=True)
class PassagePair:
    """Neither passage runs to more than a few hundred words: a long match is several pairs."""

    likeness: Likeness
    a: Passage
    b: Passage
    id: str = ""  # "W1", "P1", "T1" or "S1", by likeness, in the order of A
    strength: float = 0.0  # ranks pairs of one likeness: shared words for wording, else a cosine
    explanation: Explanation | None = None  # of method 1 alone: elements took its place


@dataclass(frozen=True)
class Coverage:
    """The share of each work's compared words that one likeness accounts for."""

    likeness: Likeness
    share_of_a: float
    share_of_b: float


@dataclass(frozen=True)
class EventOrder:
    """How far alike passages come in one order, set against pairs of different works."""

    score: float
    threshold: float  # the score from which the order counts
    same_order: bool
    passages_in_order: int
    passages: int  # of the shorter work


@dataclass(frozen=True)
class SetAside:
    """Text that took no part in the alignment, or in any share."""

    side: Literal["a", "b"]
    reason: SetAsideReason
    span: Span
    citation: str
    opening: str  # its first few words
    words: int
    source: str = ""  # the prior-art work's name, or the analyst's label


@dataclass(frozen=True)
class Alignment:
    pairs: tuple[PassagePair, ...] = ()  # by likeness, then in the order of A
    length_a: int = 0  # characters: a map draws each span over these
    length_b: int = 0
    words_a: int = 0  # words compared, without those set aside: shares are shares of these
    words_b: int = 0
    coverage: tuple[Coverage, ...] = ()  # one for each likeness that was found
    order: EventOrder | None = None  # None where the texts are too short to have an order
    set_aside: tuple[SetAside, ...] = ()
    notices: tuple[str, ...] = ()  # sentences that must reach the reader, such as on language
    encoder: str = ""  # the sentence model that proposed all but the wording

    def best(self, likeness: Likeness, count: int) -> list[PassagePair]:
        """The strongest pairs of one likeness, strongest first."""
        alike = (pair for pair in self.pairs if pair.likeness == likeness)
        return sorted(alike, key=lambda pair: -pair.strength)[:count]
