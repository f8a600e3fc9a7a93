"""The parts of one side of a comparison, loaded as they are needed."""

from collections.abc import Iterator
from functools import lru_cache

from forensics_app.intake.parts import Contents, Part, list_parts
from forensics_app.intake.read import load_parts
from forensics_app.records.errors import ForensicsError
from forensics_app.records.progress import Progress, Step, holding
from forensics_app.records.regions import WHOLE, WorkMarks
from forensics_app.records.work import Kind, Origin, Work

Candidate = Part | None
"""None stands for the work as it was read."""

_SCREENED_SIDE = 1280
_KEPT_PICTURES = 3
_CAPTION_WORDS = 40
_WITH_PICTURES = ("PDF", "DOCX", "PPTX", "ODT", "EPUB", "HTML", "MHTML", "Mail")


class Candidates:
    def __init__(
        self, work: Work, origin: Origin | None, marks: WorkMarks, progress: Progress
    ) -> None:
        self.work, self.marks, self._origin, self._progress = work, marks, origin, progress
        self._texts: dict[Part, Work | None] = {}  # they are small, and may have been recognised
        self._faults: dict[Kind, list[str]] = {"image": [], "text": []}
        self._picture = lru_cache(_KEPT_PICTURES)(self._read)
        contents = self._listed()
        self._parts = [part for part in contents.parts if not self._is_the_work(part)]
        self._faults["image"] += (*contents.unread, *contents.unseen)
        self._faults["text"] += contents.unread
        if marks != WorkMarks():  # they were drawn on this one part
            if any(not part.is_print and not self._lies_on_work(part) for part in self._natural()):
                self._faults[work.kind].append(
                    f"Only {work.citation} was searched, since the marks are on it."
                )
            self._parts = []
        pictures = (part for part in self._parts if part.kind == "image")
        self._sheets = {part.sheet: part for part in pictures if not part.options.detail}

    def of_kind(self, kind: Kind, recognising: bool = False) -> list[Candidate]:
        """A file that was read as a picture has few words, if any, short of recognising them."""
        found: list[Candidate] = [None] if self.work.kind == kind else []
        for part in self._parts:
            is_slow = part.recognised or (part.kind == "text" and self._is_in_picture(part))
            if part.kind == kind and not part.is_print and (recognising or not is_slow):
                found.append(part)
        return found

    def is_worded_page(self, one: Candidate) -> bool:
        """Whether it is a page of the work's own text, with more on it than a caption."""
        work = self.work
        if one is None or one.page is None or one.options.member or one.options.detail:
            return False
        index = one.page - work.first_page
        bounds = (*work.page_starts, len(work.own_words))[index : index + 2]
        return len(bounds) == 2 and len(work.own_words[slice(*bounds)].split()) > _CAPTION_WORDS

    def is_one_place(self, one: Candidate, other: Candidate) -> bool:
        """Whether they are one part, or overlap on one sheet."""
        a, b = (part.box if part else WHOLE for part in (one, other))
        across = max(a.left, b.left) < min(a.right, b.right)
        down = max(a.top, b.top) < min(a.bottom, b.bottom)
        return across and down and self.sheet_of(one) == self.sheet_of(other)

    def count(self, kind: Kind) -> int:
        """A placed picture counts with its page, and a strip with its picture."""
        whole = (p for p in self._parts if p.kind == kind and not p.options.detail)
        return max(sum(1 for _ in whole) + (self.work.kind == kind), 1)

    def faults(self, kind: Kind) -> list[str]:
        return self._faults[kind]

    def sheet_of(self, one: Candidate) -> Candidate:
        """The page that a placed picture lies on, or the long picture that a strip is cut from."""
        if one is None or not one.options.detail or one.kind != "image":
            return one
        if self._lies_on_work(one):
            return None
        return self._sheets.get(one.sheet, one)  # the analyst may have chosen the detail itself

    def load(self, one: Candidate) -> Work | None:
        """None for a part that has no words, or that cannot be read."""
        if one is None:
            return self.work
        if one.kind == "image":
            return self._picture(one)
        if one not in self._texts:
            self._texts[one] = self._read(one)
        return self._texts[one]

    def screened(self, some: list[Candidate]) -> Iterator[tuple[Candidate, Work]]:
        """Those that can be read, in one pass over the file. Pages are only drafts."""
        if None in some:
            yield None, self.work
        parts = [part for part in some if part]
        yield from ((part, text) for part in parts if (text := self._texts.get(part)))
        for part, work in self._each([p for p in parts if p not in self._texts], _SCREENED_SIDE):
            if part.kind == "text":
                self._texts[part] = work
            yield part, work

    def _read(self, part: Part) -> Work | None:
        return next((work for _, work in self._each([part], None)), None)

    def _each(self, parts: list[Part], side: int | None) -> Iterator[tuple[Part, Work]]:
        def failed(part: Part, why: str) -> None:
            self._faults[part.kind].append(why)

        if parts:
            assert self._origin is not None
            waiting = holding(self._progress, Step(f"Reading the parts of {self.work.name}"))
            yield from load_parts(self._origin.data, parts, waiting, failed, side)

    def _listed(self) -> Contents:
        if (origin := self._origin) is None:
            return Contents(())
        fault, work = origin.fault, self.work
        try:
            if not fault:
                return list_parts(
                    origin.data, work.name, origin.options, self._progress, origin.folder
                )
        except ForensicsError as error:
            fault = str(error)
        if work.inside:
            return Contents((), unread=(fault,))
        has_more = work.in_part or (work.kind == "text" and work.format in _WITH_PICTURES)
        return Contents((), unseen=(fault,) * has_more)

    def _natural(self) -> list[Part]:
        return [p for p in self._parts if p.kind == self.work.kind and not p.recognised]

    def _is_the_work(self, part: Part) -> bool:
        is_own_text = part.kind == "text" and not (self.work.inside or part.options.member)
        is_own_text &= not (part.beside or part.options.detail)
        return part.kind == self.work.kind and (is_own_text or part.citation == self.work.citation)

    def _lies_on_work(self, part: Part) -> bool:
        cited = part.citation.rpartition(", ")[0]
        return bool(part.options.detail) and (self.work.kind, self.work.citation) == (
            "image",
            cited,
        )

    def _is_in_picture(self, part: Part) -> bool:
        return self.work.kind == "image" and self.work.format == "PDF" and not part.options.member
