"""Where two texts match."""

from dataclasses import dataclass
from typing import Literal

from forensics_app.records.regions import Span

Likeness = Literal["wording", "paraphrase", "events"]


@dataclass(frozen=True)
class Passage:
    span: Span
    citation: str  # such as "page 4, lines 12–19"
    shared: tuple[Span, ...] = ()  # words that the other passage has too, as offsets in the work


@dataclass(frozen=True)
class PassagePair:
    likeness: Likeness
    a: Passage
    b: Passage


@dataclass(frozen=True)
class Alignment:
    pairs: tuple[PassagePair, ...] = ()
