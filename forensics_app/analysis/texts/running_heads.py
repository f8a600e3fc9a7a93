"""Lines that belong to the page, not to the work: running heads, feet and page numbers."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from itertools import pairwise

import regex

from forensics_app.analysis.texts.headings import find_headings
from forensics_app.records.regions import Span

_LINE = regex.compile(r"\S(?:[^\n]*\S)?")
_NUMBER = regex.compile(r"\d+|^[ivxlc]+$")
_PAGE_NUMBER = regex.compile(r"^\W*(\d{1,4})\b|\b(\d{1,4})\W*$")
_LONGEST = 120  # characters
_EDGE_LINES = 2
_LEAST_REPEATS = 3
_LEAST_PAGE = 400  # characters between two heads of a file that marks no pages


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
