"""The stretches of a text that are marked, and where Qt thinks that they are."""

import re
from bisect import bisect_left
from dataclasses import dataclass
from typing import Literal

from forensics_app.records.alignment import Alignment, Likeness
from forensics_app.records.regions import Span, WorkMarks

Tone = Likeness | Literal["shared", "echoed", "set_aside"]
"""Words are "shared" in a run of the same words, and merely "echoed" in any other pair."""

_TWO_UNITS = re.compile("[\U00010000-\U0010ffff]")


@dataclass(frozen=True)
class Stretch:
    span: Span
    tone: Tone


class Offsets:
    """Python counts characters, but Qt counts UTF-16 units, of which an emoji has two."""

    def __init__(self, text: str) -> None:
        self._wide = [found.start() for found in _TWO_UNITS.finditer(text)]
        self._wide_in_qt = [offset + n for n, offset in enumerate(self._wide)]

    def to_qt(self, offset: int) -> int:
        return offset + bisect_left(self._wide, offset)

    def from_qt(self, position: int) -> int:
        return position - bisect_left(self._wide_in_qt, position)


def stretches(
    side: Literal["a", "b"], alignment: Alignment | None, marks: WorkMarks
) -> list[Stretch]:
    """In the order to paint them: later ones lie over earlier ones."""
    alignment = alignment or Alignment()
    passages = [(pair.a if side == "a" else pair.b, pair.likeness) for pair in alignment.pairs]
    passages.sort(key=lambda found: found[1])  # events, paraphrase, wording: weakest first
    aside = [part.span for part in alignment.set_aside if part.side == side]
    return [
        *(Stretch(passage.span, likeness) for passage, likeness in passages),
        *(
            Stretch(words, "shared" if likeness == "wording" else "echoed")
            for passage, likeness in passages
            for words in passage.shared
        ),
        *(Stretch(span, "set_aside") for span in (*aside, *marks.excluded)),
    ]


def nearest_pair(alignment: Alignment, side: Literal["a", "b"], offset: int) -> int:
    """The index of the pair closest to a place in one text. Of those that hold it, the shortest."""

    def remoteness(index: int) -> tuple[int, int]:
        pair = alignment.pairs[index]
        span = pair.a.span if side == "a" else pair.b.span
        return max(span.start - offset, offset - span.end, 0), span.end - span.start

    return min(range(len(alignment.pairs)), key=remoteness)
