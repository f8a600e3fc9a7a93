"""Matter that takes no part in a comparison: exclusions, boilerplate, filler and running heads."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import Literal

import regex

from forensics_app.analysis.texts.boilerplate import find_boilerplate
from forensics_app.analysis.texts.citations import Citations
from forensics_app.analysis.texts.filler import find_filler
from forensics_app.analysis.texts.headings import find_headings
from forensics_app.analysis.texts.words import split_words
from forensics_app.records.alignment import SetAside, SetAsideReason
from forensics_app.records.errors import ForensicsError
from forensics_app.records.regions import Span, WorkMarks
from forensics_app.records.work import Text

_OPENING_WORDS, _OPENING_CHARACTERS = 8, 80
_LINE = regex.compile(r"\S(?:[^\n]*\S)?")
_NUMBER = regex.compile(r"\d+|^[ivxlc]+$")
_PAGE_NUMBER = regex.compile(r"^\W*(\d{1,4})\b|\b(\d{1,4})\W*$")
_LONGEST = 120  # characters
_EDGE_LINES = 2
_LEAST_REPEATS = 3
_LEAST_PAGE = 400  # characters between two heads of a file that marks no pages


@dataclass(frozen=True)
class Aside:
    reason: SetAsideReason
    spans: tuple[Span, ...]  # a running head has one for each page
    source: str = ""


def find_asides(work: Text, marks: WorkMarks) -> list[Aside]:
    """What the analyst excluded, boilerplate, stock filler and running heads."""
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
        *(Aside("filler", tuple(at)) for at in find_filler(text)),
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


def find_running_heads(text: str, page_starts: Sequence[int]) -> list[list[Span]]:
    """Each line that recurs from page to page, numbers aside, with all its places."""
    lines = [Span(*line.span()) for line in _LINE.finditer(text)]
    if len(page_starts) > 1:
        groups = _at_page_edges(text, lines, page_starts)
    else:
        groups = _with_rising_numbers(text, lines)
    return [group for group in groups if not _are_numbered_headings(text, group)]


def _pattern(text: str, line: Span) -> str:
    return " ".join(_NUMBER.sub("0", text[line.start : line.end]).split())


def _is_short(line: Span) -> bool:
    return line.end - line.start <= _LONGEST


def _are_numbered_headings(text: str, group: list[Span]) -> bool:
    lines = {text[line.start : line.end] for line in group}
    return len(lines) == len(group) and all(find_headings(line) for line in lines)


def _at_page_edges(text: str, lines: list[Span], page_starts: Sequence[int]) -> list[list[Span]]:
    pages: list[list[Span]] = [[] for _ in page_starts]
    page = 0
    for line in lines:
        while page + 1 < len(pages) and line.start >= page_starts[page + 1]:
            page += 1
        pages[page].append(line)
    places: defaultdict[str, dict[Span, int]] = defaultdict(dict)
    for page, on_page in enumerate(pages):
        for line in filter(_is_short, on_page[:_EDGE_LINES] + on_page[-_EDGE_LINES:]):
            places[_pattern(text, line)][line] = page
    everywhere = Counter(_pattern(text, line) for line in filter(_is_short, lines))
    # A speaker's name or a refrain also opens pages, but it stands inside them more often.
    return [
        list(found)
        for pattern, found in places.items()
        if len(set(found.values())) >= min(_LEAST_REPEATS, len(pages))
        and (len(found) >= 0.7 * everywhere[pattern] or not any(map(str.isalpha, pattern)))
        and any(after - before <= 2 for before, after in pairwise(found.values()))
    ]


def _with_rising_numbers(text: str, lines: list[Span]) -> list[list[Span]]:
    numbered: defaultdict[str, list[tuple[int, Span]]] = defaultdict(list)
    for line in filter(_is_short, lines):
        if number := _PAGE_NUMBER.search(text[line.start : line.end]):
            numbered[_pattern(text, line)].append((int(number[1] or number[2]), line))
    return [
        [line for _, line in found]
        for found in numbered.values()
        if len(found) >= _LEAST_REPEATS
        and all(
            0 < m - n <= 4 and second.start - first.end >= _LEAST_PAGE
            for (n, first), (m, second) in pairwise(found)
        )
    ]
