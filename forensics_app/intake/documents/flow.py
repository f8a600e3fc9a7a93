"""Collects a document's text: a line for each paragraph, with a blank line between."""

import re

from forensics_app.intake.pages import check_length
from forensics_app.intake.reading import PAGE_BREAK, Reading

_FULL_PAGE_CHARACTERS = 4000
_FORCED, _RECORDED = "\x01", "\x02"  # no document's text holds these: `add` removes them
_MARKS = re.compile(f"[{_FORCED}{_RECORDED}{PAGE_BREAK}]")


class Flow:
    def __init__(self) -> None:
        self._pieces: list[str] = []
        self._length = 0
        self._left_out: dict[str, None] = {}

    def add(self, text: str | None) -> None:
        if text:
            self._length += len(text)
            check_length(self._length)
            self._pieces.append(_MARKS.sub("", text))

    def end_paragraph(self) -> None:
        if self._pieces and self._pieces[-1] != "\n\n":
            self._pieces.append("\n\n")

    def force_page(self) -> None:
        """A break that the author asked for."""
        self._pieces.append(_FORCED)

    def record_page(self) -> None:
        """Where a page began when the file was last saved."""
        self._pieces.append(_RECORDED)

    def leave_out(self, what: str) -> None:
        self._left_out[what] = None

    def _append_notes(self, notes: "Flow") -> bool:
        """Footnotes go to the end, so that they break no sentence. Returns whether any exist."""
        text = _MARKS.sub("", "".join(notes._pieces))
        self.end_paragraph()
        self.add(text)
        self._left_out |= notes._left_out
        return bool(text.strip())

    def finish(self, reading: Reading, footnotes: "Flow | None" = None) -> Reading:
        if footnotes and self._append_notes(footnotes):
            reading.notes.append("Footnotes and endnotes follow the main text.")
        if self._left_out:
            reading.notes.append(f"Left out: {', '.join(self._left_out)}.")
        pages = _pages("".join(self._pieces), reading.notes)
        reading.text = PAGE_BREAK.join(map(_tidy, pages))
        return reading


def _pages(text: str, notes: list[str]) -> list[str]:
    # Word records a page start after a forced break, and once in each cell of a split row.
    text = re.sub(rf"([{_FORCED}{_RECORDED}]\s*+){_RECORDED}", r"\1", text)
    pages = re.split(f"[{_FORCED}{_RECORDED}]", text)
    if len(pages) == 1:
        return pages
    if _RECORDED in text:
        notes.append(
            "Pages are those recorded when the file was last saved; a printout may differ."
        )
    elif max(map(len, pages)) <= _FULL_PAGE_CHARACTERS:
        notes.append("Pages are counted by manual page breaks; a printout may have more.")
    else:
        notes.append("The file does not record its pages, so only lines are cited.")
        return ["\n\n".join(pages)]
    return pages


def _tidy(page: str) -> str:
    lines = "\n".join(line.strip() for line in page.split("\n"))
    return re.sub(r"\n{3,}", "\n\n", lines).strip()
