"""Outlines drawn on a picture, and where their tags go."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Literal

from forensics_app.records.containment import MatchedPart
from forensics_app.records.regions import Box, Outline, Point, WorkMarks

TAG_RADIUS = 7.5  # points

Letter = Literal["A", "B"]


@dataclass(frozen=True)
class Callout:
    kind: str  # chooses the line: "part", "region", "mask", "outline" or a kind of change
    tag: str
    outline: Outline
    label: str = ""  # the analyst's words for a mark


def part_callouts(parts: Sequence[MatchedPart], letter: Letter) -> list[Callout]:
    return [
        Callout("part", str(number), part.outline_a if letter == "A" else part.outline_b)
        for number, part in enumerate(parts, 1)
    ]


def change_callouts(part: MatchedPart, number: int) -> list[Callout]:
    """In A's frame. The changes of part 2 are 2.1, 2.2 and so on."""
    return [
        Callout(change.kind, f"{number}.{index}", change.outline_a)
        for index, change in enumerate(part.changes, 1)
    ]


def mark_callouts(marks: WorkMarks) -> list[Callout]:
    callouts = [_boxed("region", "R", marks.region)] if marks.region else []
    callouts += [_boxed("mask", f"M{number}", mask) for number, mask in enumerate(marks.masks, 1)]
    return [*callouts, Callout("outline", "O", marks.outline)] if marks.outline else callouts


def _boxed(kind: str, tag: str, box: Box) -> Callout:
    left, top, right, bottom = box.left, box.top, box.right, box.bottom
    corners = ((left, top), (right, top), (right, bottom), (left, bottom))
    return Callout(kind, tag, corners, box.label)


def bounds(outline: Outline) -> Box:
    """The box around an outline, cut to the picture."""
    xs, ys = zip(*outline, strict=True)
    return Box(*(min(max(edge, 0), 1) for edge in (min(xs), min(ys), max(xs), max(ys))))


def tag_places(outlines: Iterable[Outline], width: float, height: float) -> list[Point]:
    """For outlines in points: a corner of each, inside the picture and clear of earlier tags."""

    def inside(point: Point) -> Point:
        x, y = point
        return (
            max(min(x, width - TAG_RADIUS), TAG_RADIUS),
            max(min(y, height - TAG_RADIUS), TAG_RADIUS),
        )

    places: list[Point] = []
    for outline in outlines:
        corners = sorted(outline, key=sum)  # from the top left
        nearby = [
            (x + across * step * TAG_RADIUS, y + down * step * TAG_RADIUS)
            for step in range(9)
            for x, y in corners
            for across, down in ((-1, 0), (0, -1), (1, 0), (0, 1))
        ]
        clear = (
            place
            for place in map(inside, nearby)
            if all(math.dist(place, other) >= 2 * TAG_RADIUS for other in places)
        )
        places.append(next(clear, inside(corners[0])))
    return places
