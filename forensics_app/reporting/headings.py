"""Numbers the headings as a template sets them, and keeps them for the table of contents."""

from dataclasses import dataclass
from string import ascii_uppercase


@dataclass(frozen=True)
class Heading:
    level: int
    number: str
    title: str
    anchor: str


class Headings:
    def __init__(self) -> None:
        self.all: list[Heading] = []
        self._parts = self._appendices = self._subparts = 0

    def part(self, title: str, anchor: str) -> Heading:
        self._parts, self._subparts = self._parts + 1, 0
        return self._add(Heading(1, str(self._parts), title, anchor))

    def subpart(self, title: str, anchor: str) -> Heading:
        self._subparts += 1
        return self._add(Heading(2, f"{self._parts}.{self._subparts}", title, anchor))

    def appendix(self, title: str, anchor: str) -> Heading:
        self._appendices += 1
        letter = ascii_uppercase[self._appendices - 1]
        return self._add(Heading(1, letter, f"Appendix: {title}", anchor))

    def _add(self, heading: Heading) -> Heading:
        self.all.append(heading)
        return heading
