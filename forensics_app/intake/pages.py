"""The last step for every text: one form of line ends and characters, and page offsets."""

import re
import unicodedata
from itertools import accumulate

from forensics_app.intake.faults import Refusal, past_limit
from forensics_app.intake.limits import MAX_PAGES, MAX_TEXT_CHARACTERS
from forensics_app.intake.reading import PAGE_BREAK, Reading, check_page, choice_note, counted

_LINE_END = re.compile("\r\r\n|\r\n?|[\v\x85\u2028\u2029]")
_UNPRINTABLE = re.compile("[\0-\x08\x0e-\x1f\x7f-\x9f\ud800-\udfff\ufeff\ufffe\uffff]")


def unify_line_ends(text: str) -> str:
    return _LINE_END.sub("\n", text)


def blanked(match: re.Match[str]) -> str:
    """Stands in for what is removed, so that later lines keep their numbers."""
    return "\n" * match[0].count("\n")


def check_length(characters: int) -> None:
    if characters > MAX_TEXT_CHARACTERS:
        raise past_limit("holds too long a text", f"{MAX_TEXT_CHARACTERS:,} characters")


def check_page_count(count: int, noun: str = "page") -> None:
    if count > MAX_PAGES:
        raise past_limit(f"has {counted(count, noun)}", f"{MAX_PAGES:,}")


def finish_text(reading: Reading, page: int | None) -> tuple[str, tuple[int, ...]]:
    """The text and its page starts. Adds to the reading's notes."""
    check_length(len(reading.text))
    text = _clean(reading.text, reading.notes)
    if not reading.paged:
        text = text.rstrip()
    check_page_count(text.count(PAGE_BREAK) + 1)
    pages = [part.rstrip() for part in text.split(PAGE_BREAK)]
    paged = reading.paged or len(pages) > 1
    if paged and page is not None and not reading.page_chosen:
        check_page(page, len(pages))
        if len(pages) > 1:
            reading.in_part = True
            reading.notes.append(choice_note(page, len(pages)))
        pages, reading.first_page, reading.page_chosen = [pages[page - 1]], page, True
    if not any(pages):
        if reading.page_chosen:
            raise Refusal(f"has no text on page {reading.first_page}; choose another page")
        raise Refusal(
            "holds no text; check that it is the right file, and add any pictures in it separately"
        )
    pages = [part + "\n" for part in pages]
    starts = tuple(accumulate(map(len, pages[:-1]), initial=0))
    return "".join(pages), starts if paged else ()


def _clean(text: str, notes: list[str]) -> str:
    if "\r" in text:
        notes.append("Line ends were converted to line feeds.")
    text, removed = _UNPRINTABLE.subn("", unify_line_ends(text))
    if removed:
        notes.append(f"Left out: {counted(removed, 'control character')}.")
    composed = unicodedata.normalize("NFC", text)
    if composed != text:
        notes.append("Letters and their accents were put in Unicode's composed form (NFC).")
    return composed
