"""Lays out a document's text: a line for each paragraph, with a blank line between.

Readers mark what they find with control characters, which XML cannot hold.
"""

import re
from collections.abc import Iterable
from itertools import zip_longest

from forensics_app.intake.reading import PAGE_BREAK, Reading, check_length

PARAGRAPH_END = "\n\n"
MANUAL_BREAK = "\x01"
BREAK_BEFORE = "\x02"  # starts a page, unless one has just started
RECORDED_BREAK = "\x03"  # where a page began when the file was last saved
PAGES_UNKNOWN = "\x04"  # something whose page, or whose effect on pages, the file does not give

_BREAK = re.compile("[\x01-\x03]")
_FOOTNOTE = re.compile("\x05([^\x05\x06]*)\x06")
_BOX = re.compile("\x07([^\x07\x08]*)\x08")
_MARKS = dict.fromkeys([*range(1, 9), ord(PAGE_BREAK)])


def unmarked(text: str) -> str:
    return text.translate(_MARKS)


def joined(pieces: Iterable[str]) -> str:
    """Refuses as soon as the text passes the limit."""
    kept, length = [], 0
    for piece in pieces:
        length += len(piece)
        check_length(length)
        kept.append(piece)
    return "".join(kept)


def footnote(text: str) -> str:
    """Marks a note, which goes to the foot of its page, or to the end where there are no pages."""
    runs_over = PAGES_UNKNOWN if _BREAK.search(text) else ""
    return f"{runs_over}\x05{unmarked(text)}\x06" if text.strip() else ""


def box(text: str) -> str:
    """Marks a text box, which goes after its paragraph so that it splits no sentence."""
    return f"\x07{unmarked(text)}\x08" if text.strip() else ""


def paragraph(text: str) -> str:
    return PARAGRAPH_END.join([_BOX.sub("", text), *_BOX.findall(text), ""])


def table_row(cells: list[str]) -> str:
    """A row that runs over a page records the break in each cell; it is read page by page."""
    parts = [cell.split(RECORDED_BREAK) for cell in cells]
    lead = ""
    if parts and len(parts[0]) > 1 and not unmarked(parts[0][0]).strip():  # the row starts a page
        lead = parts[0][0] + RECORDED_BREAK
        parts = [cell if unmarked(cell[0]).strip() else cell[1:] for cell in parts]
    check_length(len(parts) * max(map(len, parts), default=0))
    by_page = zip_longest(*parts, fillvalue="")
    return lead + RECORDED_BREAK.join(PARAGRAPH_END.join([*page, ""]) for page in by_page)


def finish(reading: Reading, text: str, left_out: Iterable[str], stated_pages: str = "") -> Reading:
    """Sets the reading's text. `stated_pages` is the count in the file's properties."""
    check_length(len(text))
    if _FOOTNOTE.search(text):
        reading.notes.append("Footnotes follow the text of their page, or the whole text.")
    if kinds := ", ".join(dict.fromkeys(left_out)):
        reading.notes.append(f"Left out: {kinds}.")
    reading.text = PAGE_BREAK.join(map(_tidy, pages(text, stated_pages, reading.notes)))
    return reading


def pages(text: str, stated: str, notes: list[str]) -> list[str]:
    """Pages where the file recorded them, or its own count bears its manual breaks out."""
    single = re.sub(rf"(\A|{MANUAL_BREAK})\s*+{BREAK_BEFORE}", r"\1", text)
    # Word records a page start after a manual break too.
    single = re.sub(rf"(\A|[{MANUAL_BREAK}{BREAK_BEFORE}])\s*+{RECORDED_BREAK}", r"\1", single)
    split = _BREAK.split(single)
    if len(split) > 1:
        # Programs that do not lay out pages leave their template's count of 1.
        known = RECORDED_BREAK in text if stated in ("", "0", "1") else stated == str(len(split))
        if known and PAGES_UNKNOWN not in text:
            notes.append("Pages are those of the file's last save; a printout may differ.")
            return split
        notes.append("The file does not record all its pages, so only lines are cited.")
    return [_BREAK.sub(PARAGRAPH_END, text.replace(RECORDED_BREAK, ""))]


def _tidy(page: str) -> str:
    page = unmarked(PARAGRAPH_END.join([_FOOTNOTE.sub("", page), *_FOOTNOTE.findall(page)]))
    lines = "\n".join(line.strip() for line in page.split("\n"))
    return re.sub(r"\n{3,}", PARAGRAPH_END, lines).strip()
