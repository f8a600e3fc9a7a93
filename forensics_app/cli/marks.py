"""Regions, masks, outlines, elements and excluded passages, as they are typed."""

import re
from dataclasses import dataclass
from typing import Annotated, Any

import typer

from forensics_app.cli.options import option
from forensics_app.cli.terminal import printable
from forensics_app.records.errors import ForensicsError
from forensics_app.records.regions import Box, Outline, Span, WorkMarks
from forensics_app.records.work import Picture, Text, Work

_PLACE = re.compile(r"p(?P<page>\d{1,9})(?::(?P<line>\d{1,9}))?|(?P<whole_line>\d{1,9})", re.I)

Place = tuple[int | None, int | None]
"""A page, a line of that page or else of the whole text, or both."""


@dataclass(frozen=True)
class TypedMarks:
    """One work's marks as typed. Passages become offsets only once the text has been read."""

    region: Box | None = None
    masks: tuple[Box, ...] = ()
    outline: Outline | None = None
    passages: tuple[tuple[Place, Place, str], ...] = ()
    elements: tuple[str, ...] = ()  # boxes or passages, as the work's kind will tell

    def on(self, work: Work) -> WorkMarks:
        if isinstance(work, Picture):
            if self.passages:
                raise ForensicsError(
                    f"{work.name} is a picture, which has no passages; use a mask."
                )
            return WorkMarks(
                self.region, self.masks, self.outline, (), tuple(map(_box, self.elements))
            )
        if self.region or self.masks or self.outline:
            raise ForensicsError(
                f"{work.name} is a text, which has no regions, masks or outlines; "
                "exclude passages instead."
            )
        return WorkMarks(
            excluded=tuple(_span(work, *passage) for passage in self.passages),
            passages=tuple(typed_span(typed, work) for typed in self.elements),
        )


def typed_outline(typed: str) -> Outline:
    """Parses a box, or three or more corners."""
    if len(_fractions(typed)) >= 6:
        return _outline(typed)
    box = _box(typed)
    return (
        (box.left, box.top),
        (box.right, box.top),
        (box.right, box.bottom),
        (box.left, box.bottom),
    )


def typed_span(typed: str, work: Text) -> Span:
    return _span(work, *_passage(typed))


def _mark(text: str, metavar: str) -> Any:
    return option("Marks", text, metavar=metavar)


Region = Annotated[
    str | None,
    _mark("Compare this part of the picture alone: left,top,right,bottom, from 0 to 1.", "BOX"),
]
Masks = Annotated[
    list[str] | None, _mark("Hide a box, as in 0.8,0.9,1,1=signature. May be repeated.", "BOX")
]
Corners = Annotated[
    str | None, _mark("Correct the matched part's outline: x,y for each corner.", "CORNERS")
]
Passages = Annotated[
    list[str] | None,
    _mark("Set aside lines or pages, as in 1-40=preface or p3:12-p5. May be repeated.", "RANGE"),
]
Elements = Annotated[
    list[str] | None,
    _mark("Describe a part too: 0,0,0.4,0.6=tower, or 12-30=storm. May be repeated.", "PLACE"),
]


def typed_marks(
    region_a: Region = None,
    region_b: Region = None,
    mask_a: Masks = None,
    mask_b: Masks = None,
    outline_a: Corners = None,
    outline_b: Corners = None,
    exclude_a: Passages = None,
    exclude_b: Passages = None,
    element_a: Elements = None,
    element_b: Elements = None,
) -> tuple[TypedMarks, TypedMarks]:
    on_a = _parse(region_a, mask_a, outline_a, exclude_a, element_a)
    return on_a, _parse(region_b, mask_b, outline_b, exclude_b, element_b)


def _parse(
    region: Region, masks: Masks, outline: Corners, passages: Passages, elements: Elements
) -> TypedMarks:
    return TypedMarks(
        None if region is None else _box(region),
        tuple(map(_box, masks or ())),
        None if outline is None else _outline(outline),
        tuple(map(_passage, passages or ())),
        tuple(elements or ()),
    )


def _refusal(typed: str, needed: str) -> typer.BadParameter:
    return typer.BadParameter(f"“{printable(typed)}” is not {needed}.")


def _fractions(typed: str) -> list[float]:
    """Parses numbers, and gives none unless all lie from 0 to 1."""
    try:
        numbers = [float(number) for number in re.split(r"[\s,;]+", typed.strip())]
    except ValueError:
        return []
    return numbers if all(0 <= number <= 1 for number in numbers) else []


def _box(typed: str) -> Box:
    edges, _, label = typed.partition("=")
    match _fractions(edges):
        case [left, top, right, bottom] if left < right and top < bottom:
            return Box(left, top, right, bottom, label.strip())
    raise _refusal(typed, "a box; give left,top,right,bottom as fractions, such as 0,0.5,0.25,1")


def _outline(typed: str) -> Outline:
    numbers = _fractions(typed)
    if len(numbers) < 6 or len(numbers) % 2:
        raise _refusal(typed, "an outline; give x,y from 0 to 1 for three or more corners")
    return tuple(zip(numbers[::2], numbers[1::2], strict=True))


def _passage(typed: str) -> tuple[Place, Place, str]:
    ends, _, label = typed.partition("=")
    found = [_PLACE.fullmatch(end.strip()) for end in re.split("[-–]", ends, maxsplit=1)]
    places = [_place(end) for end in found if end]
    if len(places) != len(found):
        raise _refusal(typed, "a passage; give lines as 10-40, pages as p3-p5, or p3:12-p4:2")
    (first_page, first_line), (last_page, last_line) = places[0], places[-1]
    if first_page is not None and last_page is None:  # p3-5 means pages, and p3:12-20 lines
        places[-1] = (last_line, None) if first_line is None else (first_page, last_line)
    return places[0], places[-1], label.strip()


def _place(found: re.Match[str]) -> Place:
    page, line = found["page"], found["line"] or found["whole_line"]
    return None if page is None else int(page), None if line is None else int(line)


def _span(work: Text, first: Place, last: Place, label: str) -> Span:
    start, end = _extent(work, first)[0], _extent(work, last)[1]
    if end <= start:
        raise ForensicsError(
            f"That passage of {work.name} is empty or ends before it starts; "
            "give its first place, then its last."
        )
    return Span(start, end, label)


def _extent(work: Text, place: Place) -> tuple[int, int]:
    text, (page, line) = work.text, place
    start, end = 0, len(text)
    if page is not None:
        index = page - work.first_page
        if not 0 <= index < len(work.page_starts):
            fix = "check the number" if work.page_starts else "give line numbers alone"
            raise ForensicsError(f"{work.name} has no page {page}; {fix}.")
        start, end = (*work.page_starts, end)[index : index + 2]
    if line is None:
        return start, end
    edges = [start, *(feed.end() for feed in re.compile("\n").finditer(text, start, end - 1)), end]
    if not 1 <= line < len(edges):
        where = work.name if page is None else f"Page {page} of {work.name}"
        raise ForensicsError(
            f"{where} has no line {line}, since it ends at line {len(edges) - 1}; "
            "`forensics extract` shows its lines."
        )
    return edges[line - 1], edges[line]
