"""What a plate shows."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Literal

from PIL import Image

from forensics_app.records.alignment import Passage
from forensics_app.records.regions import Outline, Span

Line = Literal["match", "shared", "different", "stock"]

_ROOM = 3000  # characters that a plate holds, in all its panels together


@dataclass(frozen=True)
class Mark:
    line: Line
    outline: Outline
    tag: str = ""


@dataclass(frozen=True)
class Panel:
    """A picture, a passage, or a note that there is neither."""

    heading: str
    note: str = ""
    picture: Image.Image | None = None
    marks: Sequence[Mark] = ()
    passage: Passage | None = None


@dataclass(frozen=True)
class Plate:
    name: str  # for its file, such as "side-by-side"
    title: str
    panels: Sequence[Panel]
    caption: Sequence[str]
    source: str  # the run and the works' labels

    @property
    def words(self) -> str:
        """All that it says, for readers who cannot see it."""
        panels = (
            ": ".join(
                filter(None, (one.heading, one.note, one.passage.text if one.passage else ""))
            )
            for one in self.panels
        )
        return "\n".join(filter(None, (self.title, *panels, *self.caption, self.source)))


def continued(plate: Plate) -> Iterator[Plate]:
    """Long passages run on over several plates, so that no word is cut off."""
    room = _ROOM // len(plate.panels)
    longest = max(weight(one.passage.text) if one.passage else 0 for one in plate.panels)
    if (count := -(-longest // room)) <= 1:
        yield plate
        return
    for n in range(count):
        panels = [
            replace(one, passage=one.passage and _stretch(one.passage, n, count))
            for one in plate.panels
        ]
        yield replace(plate, title=f"{plate.title} ({n + 1} of {count})", panels=panels)


def weight(text: str) -> int:
    """The room that a text takes, in characters. Capitals and East Asian ones are wider."""
    return round(sum(2.2 if c > "\u2e7f" else 1.4 if c.isupper() else 1 for c in text))


def _stretch(passage: Passage, n: int, count: int) -> Passage:
    text, first = passage.text, passage.span.start

    def edge(step: int) -> int:
        place = len(text) * step // count
        return max(text.find(" ", place, place + 40), place) if step else 0

    start, end = first + edge(n), first + edge(n + 1)
    shared = (Span(max(one.start, start), min(one.end, end)) for one in passage.shared)
    return replace(
        passage,
        span=Span(start, end),
        shared=tuple(one for one in shared if one.start < one.end),
        text=text[start - first : end - first],
    )
