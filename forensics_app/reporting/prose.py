"""Filters that set users' and models' text on the page, as text."""

import math
import re
from dataclasses import replace
from datetime import UTC, datetime

from markupsafe import Markup

from forensics_app.records.alignment import Passage
from forensics_app.records.regions import Span

# Controls, overrides of direction, and the stand-ins for a file name's undecodable bytes.
_UNPRINTABLE = re.compile("[\0-\b\x0e-\x1f\x7f-\x9f\u202d\u202e\ud800-\udfff\ufffe\uffff]")
_WRAPPED_LINE = re.compile(r"(?m)(^.{55,}(?=\n\S)|^.+(?=\n[a-z]))\n")  # verse has capitals
_BLANK_LINES = re.compile(r"\n\s*\n")
_MONTHS = (  # not strftime's, which follow the locale
    "January February March April May June July August September October November December"
)


def printable(value: object) -> object:
    """Shows, as a replacement character, what would otherwise vanish or reorder the text."""
    if not isinstance(value, str) or isinstance(value, Markup):
        return value
    return _UNPRINTABLE.sub("\ufffd", re.sub("[\v\f]", "\n", value))


class Once:
    """Gives back an explanation the first time that a report needs it, and then nothing."""

    def __init__(self) -> None:
        self._said: set[str] = set()

    def __call__(self, words: str) -> str:
        is_new = words not in self._said
        self._said.add(words)
        return words if is_new else ""


def reflowed(text: str) -> str:
    """Joins lines that were broken only to fit a page, and keeps verse. No offset moves."""
    return _WRAPPED_LINE.sub(r"\1 ", text)


def opening(text: str, characters: int) -> str:
    """The start of a text, cut at a space where it has any, and marked if cut."""
    if len(text) <= characters:
        return text
    start = text[:characters]
    return (start.rpartition(" ")[0] or start) + " […]"


def marked(passage: Passage, characters: int | None = None) -> list[tuple[str, bool]]:
    """The passage, or its opening, in pieces: each with whether its words are shared."""
    text = reflowed(passage.text)
    shown = text if characters is None else opening(" ".join(text.split("\n")), characters)
    end = passage.span.start + len(shown.removesuffix(" […]"))
    shared = tuple(Span(s.start, min(s.end, end)) for s in passage.shared if s.start < end)
    pieces = replace(passage, text=shown, shared=shared).pieces()
    return [(_BLANK_LINES.sub("\n", words), is_shared) for words, is_shared in pieces]


def abridged(markdown: str, lines: int, characters_a_line: int = 85) -> str:
    """As much of the analyst's text as is sure to fit that many lines, marked if it is cut."""
    kept: list[str] = []
    for line in markdown.strip().splitlines():
        if lines <= 0:
            return "\n".join(kept).rstrip().removesuffix(" […]") + " […]"
        kept.append(opening(line, lines * characters_a_line))
        lines -= max(1, math.ceil(len(line) / characters_a_line))
    return "\n".join(kept)


def in_utc(moment: datetime) -> datetime:
    return moment.astimezone(UTC) if moment.tzinfo else moment.replace(tzinfo=UTC)


def long_date(moment: datetime) -> str:
    return f"{moment.day} {_MONTHS.split()[moment.month - 1]} {moment.year}"


def signed(value: float) -> str:
    """One decimal, with a true minus sign."""
    return f"{value:z.1f}".replace("-", "−")
