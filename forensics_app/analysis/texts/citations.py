"""Places in a text as a reader of the original file finds them."""

from bisect import bisect_left, bisect_right

import regex

from forensics_app.records.work import Text


class Citations:
    def __init__(self, work: Text) -> None:
        self._feeds = [feed.start() for feed in regex.finditer("\n", work.text)]
        self._pages = work.page_starts
        self._first_page = work.first_page

    def of(self, start: int, end: int) -> str:
        """Characters `start` up to `end`, such as "page 4, lines 12–19"."""
        (page, line), (last_page, last_line) = self._place(start), self._place(max(start, end - 1))
        if page != last_page:
            return f"page {page}, line {line} to page {last_page}, line {last_line}"
        lines = f"line {line}" if line == last_line else f"lines {line}–{last_line}"
        return lines if page is None else f"page {page}, {lines}"

    def _place(self, offset: int) -> tuple[int | None, int]:
        feeds = bisect_left(self._feeds, offset)
        if not self._pages:
            return None, feeds + 1
        page = max(bisect_right(self._pages, offset) - 1, 0)
        return self._first_page + page, feeds - bisect_left(self._feeds, self._pages[page]) + 1
