"""Matter that takes no part in a comparison."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Literal

from forensics_app.analysis.texts.boilerplate import find_boilerplate
from forensics_app.analysis.texts.citations import Citations
from forensics_app.analysis.texts.running_heads import find_running_heads
from forensics_app.analysis.texts.words import split_words
from forensics_app.records.alignment import SetAside, SetAsideReason
from forensics_app.records.errors import ForensicsError
from forensics_app.records.regions import Span, WorkMarks
from forensics_app.records.work import Text

_OPENING_WORDS, _OPENING_CHARACTERS = 8, 80


@dataclass(frozen=True)
class Aside:
    reason: SetAsideReason
    spans: tuple[Span, ...]  # a running head has one for each page
    source: str = ""


def find_asides(work: Text, marks: WorkMarks) -> list[Aside]:
    """What the analyst excluded, boilerplate and running heads."""
    text = work.text
    for span in marks.excluded:
        if not 0 <= span.start < span.end <= len(text):
            raise ForensicsError(
                f"The excluded passage at characters {span.start} to {span.end} is not inside "
                f"{work.name}, which has {len(text):,}; mark the passage again."
            )
    return [
        *(Aside("analyst", (span,), span.label) for span in marks.excluded),
        *(Aside("boilerplate", (span,)) for span in find_boilerplate(text)),
        *(Aside("running_head", tuple(at)) for at in find_running_heads(text, work.page_starts)),
    ]


def blanked(text: str, asides: Iterable[Aside]) -> str:
    """`text` with spaces in place of what is set aside, so that every offset still holds."""
    pieces, done = [], 0
    spans = (span for aside in asides for span in aside.spans)
    for span in sorted(spans, key=lambda span: span.start):
        start, end = max(span.start, done), max(span.end, done)
        pieces += [text[done:start], " " * (end - start)]
        done = end
    return "".join([*pieces, text[done:]])


def listed(work: Text, asides: Sequence[Aside], side: Literal["a", "b"]) -> list[SetAside]:
    """For the report, in the text's order. A running head is listed once, at its first place."""
    text, citations = work.text, Citations(work)
    entries = []
    for aside in sorted(asides, key=lambda aside: aside.spans[0].start):
        first, *others = aside.spans
        citation = citations.of(first.start, first.end)
        if others:
            citation += f", and {len(others):,} more {'places' if others[1:] else 'place'}"
        opening = " ".join(text[first.start : first.end].split()[:_OPENING_WORDS])
        words = sum(split_words(text[span.start : span.end]).count for span in aside.spans)
        opening = opening[:_OPENING_CHARACTERS]
        entries.append(SetAside(side, aside.reason, first, citation, opening, words, aside.source))
    return entries
