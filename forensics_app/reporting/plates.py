"""Sizes pictures for the page, overlays them, and places their callouts. Lengths are in points."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from typing import Literal

import cv2
import numpy as np
from PIL import Image

from forensics_app.ccdae import geometry
from forensics_app.ccdae.contours import traced_lines
from forensics_app.ccdae.warp import warp_of
from forensics_app.records.containment import Change, MatchedPart
from forensics_app.records.ladder import Level
from forensics_app.records.regions import Box, Outline, Point, WorkMarks, bounds
from forensics_app.records.work import Work
from forensics_app.reporting.assets import Assets
from forensics_app.reporting.chart import Row
from forensics_app.reporting.wording import descriptions_at

TAG_RADIUS = 7.5  # points

Letter = Literal["A", "B"]

_PIXELS_A_POINT = 300 / 72
_LINES_SIDE = 1000
_A_ALONE, _B_ALONE = (60, 140, 205), (240, 165, 70)
_OVERLAY_SIDE = 2400  # pixels: a small part of a large picture is still sharp when cut out


@dataclass(frozen=True)
class Callout:
    kind: str  # chooses the line: "part", "region", "mask", "outline", a change or a standing
    tag: str  # empty for an outline that has no number
    outline: Outline
    label: str = ""  # the analyst's words for a mark

    @property
    def box(self) -> Box:
        return bounds(self.outline)


def part_callouts(parts: Sequence[MatchedPart], letter: Letter) -> list[Callout]:
    """The matched parts of one work. They get no number, so that a number means one thing."""
    outlines = (one for part in parts for one in (_outline(part, letter), *repeats(part, letter)))
    return [Callout("part", "", outline) for outline in outlines]


def row_callouts(rows: Sequence[Row], letter: Letter) -> list[Callout]:
    """The chart's elements on one work, with their tags."""
    places = ((row, row.place(letter)) for row in rows)
    return [Callout(row.standing, row.tag, at.outline) for row, at in places if at and at.outline]


def repeats(part: MatchedPart, letter: Letter) -> list[Outline]:
    """The outlines of a part's repeats in one work. A dense pattern gets one, around them all."""
    outlines = part.repeats_a if letter == "A" else part.repeats_b
    if not outlines:
        return []
    corners = [np.array(outline) for outline in (_outline(part, letter), *outlines)]
    around = geometry.hull(np.concatenate(corners))
    if geometry.covered_share(corners) < 0.9 * geometry.area(around):
        return list(outlines)
    return [tuple((x, y) for x, y in around.tolist())]


def _outline(area: MatchedPart, letter: Letter) -> Outline:
    return area.outline_a if letter == "A" else area.outline_b


def mark_callouts(marks: WorkMarks, first: int = 1) -> list[Callout]:
    """The analyst's marks on a picture, tagged M1, M2 and so on, from `first`."""
    callouts = [_boxed("region", marks.region)] if marks.region else []
    callouts += [_boxed("mask", mask) for mask in marks.masks]
    callouts += [_boxed("element", box) for box in marks.elements]
    callouts += [Callout("outline", "", marks.outline)] if marks.outline else []
    return [replace(one, tag=f"M{number}") for number, one in enumerate(callouts, first)]


def _boxed(kind: str, box: Box) -> Callout:
    left, top, right, bottom = box.left, box.top, box.right, box.bottom
    corners = ((left, top), (right, top), (right, bottom), (left, bottom))
    return Callout(kind, "", corners, box.label)


def tag_places(outlines: Iterable[Outline], width: float, height: float) -> list[Point]:
    """Places a tag just off a corner of each outline, in the picture and clear of other tags."""

    def inside(point: Point) -> Point:
        x, y = point
        return (
            max(min(x, width - TAG_RADIUS), TAG_RADIUS),
            max(min(y, height - TAG_RADIUS), TAG_RADIUS),
        )

    places: list[Point] = []
    for outline in outlines:
        corners = sorted(_moved_out(outline), key=sum)  # from the top left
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


def _moved_out(outline: Outline) -> list[Point]:
    """Each corner, moved away from the middle, so that a tag hides little of a small area."""
    middle = complex(*(sum(values) / len(outline) for values in zip(*outline, strict=True)))
    offsets = (complex(*corner) - middle for corner in outline)
    moved = (middle + offset * (1 + 0.8 * TAG_RADIUS / (abs(offset) or 1)) for offset in offsets)
    return [(corner.real, corner.imag) for corner in moved]


@dataclass(frozen=True)
class Plate:
    url: str
    width: float
    height: float
    callouts: tuple[tuple[Callout, Point], ...]  # each in points, with the place of its tag


def plate(
    assets: Assets,
    picture: Image.Image,
    width: float,
    height: float,
    callouts: Sequence[Callout] = (),
) -> Plate:
    """The picture, as large as fits within `width` by `height`."""
    scale = min(width / picture.width, height / picture.height)
    width, height = max(picture.width * scale, 1), max(picture.height * scale, 1)
    drawn = [
        replace(callout, outline=tuple((x * width, y * height) for x, y in callout.outline))
        for callout in callouts
    ]
    places = tag_places((callout.outline for callout in drawn), width, height)
    url = assets.picture(_reduced(picture, max(width, height) * _PIXELS_A_POINT))
    return Plate(url, width, height, tuple(zip(drawn, places, strict=True)))


def detail(
    assets: Assets, picture: Image.Image, outline: Outline, width: float, height: float
) -> Plate:
    """Crops the picture to the box around an outline."""
    return plate(assets, crop(picture, outline, upright=False), width, height)


def crop(picture: Image.Image, outline: Outline, upright: bool = True) -> Image.Image:
    """Cuts out an element, turned and mirrored as its four corners say; else the box around it."""
    if not (upright and is_turned(outline)):
        return picture.crop(_pixels(outline, picture))
    corners = [(x * picture.width, y * picture.height) for x, y in outline]
    width, height = (max(round(math.dist(corners[0], corners[end])), 1) for end in (1, 3))
    anticlockwise = [value for corner in (0, 3, 2, 1) for value in corners[corner]]
    return picture.transform(
        (width, height),
        Image.Transform.QUAD,
        anticlockwise,
        Image.Resampling.BICUBIC,
        fillcolor="white",
    )


def is_turned(outline: Outline) -> bool:
    """Whether four corners are other than a box's, from its top left and clockwise."""
    if len(outline) != 4:
        return False
    box = _boxed("", bounds(outline)).outline
    return max(map(math.dist, outline, box)) > 0.05 * math.dist(box[0], box[2])


def any_turned(rows: Sequence[Row]) -> bool:
    letters: tuple[Letter, ...] = ("A", "B")
    places = (
        row.looked_at(letter) for row in rows for letter in letters if row.is_as_found(letter)
    )
    return any(is_turned(place.outline) for place in places if place)


def column_widths(a: Work, b: Work, width: float) -> tuple[float, float]:
    """Shares a row so that two pictures come out equally high, unless one would be squeezed."""
    shape_a, shape_b = (
        work.picture.width / work.picture.height if work.picture else 1 for work in (a, b)
    )
    share = min(max(shape_a / (shape_a + shape_b), 1 / 3), 2 / 3)
    return width * share, width * (1 - share)


def column_shares(ladder: Sequence[Level]) -> list[float]:
    """Shares a table's width between the three kinds of description, by how much each has."""
    columns = zip(*map(descriptions_at, ladder), strict=True)
    lengths = [40 + max((len(one.text) for one in column if one), default=0) for column in columns]
    return [length / sum(lengths) for length in lengths]


def overlay_plates(
    assets: Assets,
    pictures: tuple[Image.Image, Image.Image],
    part: MatchedPart,
    width: float,
    height: float,
    changes: Sequence[Change] = (),
    lines: bool = False,
) -> list[Plate]:
    """The part in A, the part in aligned B, and their blend or their `lines`."""
    a, b = (_reduced(picture, _OVERLAY_SIDE) for picture in pictures)
    left, top, right, bottom = _pixels(part.outline_a, a)
    moved = aligned(a, b, part).crop((left, top, right, bottom))
    part_a, part_b = a.crop((left, top, right, bottom)), Image.new("RGB", moved.size, "white")
    part_b.paste(moved, mask=moved)

    def in_part(point: Point) -> Point:
        x, y = point
        return (x * a.width - left) / moved.width, (y * a.height - top) / moved.height

    cut = [Callout(one.kind, "", tuple(map(in_part, one.outline_a))) for one in changes]
    both = line_overlay(part_a, moved) if lines else Image.blend(part_a, part_b, 0.5)
    return [plate(assets, view, width, height, cut) for view in (part_a, part_b, both)]


def _pixels(outline: Outline, picture: Image.Image) -> tuple[int, int, int, int]:
    """The box around an outline: inside the picture, and never empty."""
    box, (width, height) = bounds(outline), picture.size
    left, top = min(int(box.left * width), width - 1), min(int(box.top * height), height - 1)
    right = max(math.ceil(box.right * width), left + 1)
    return left, top, right, max(math.ceil(box.bottom * height), top + 1)


def _reduced(picture: Image.Image, longest_side: float) -> Image.Image:
    scale = longest_side / max(picture.size)
    if scale >= 1:
        return picture
    width, height = (max(1, round(side * scale)) for side in picture.size)
    return picture.resize((width, height), Image.Resampling.LANCZOS, reducing_gap=2)


def aligned(picture_a: Image.Image, picture_b: Image.Image, part: MatchedPart) -> Image.Image:
    """Warps B into A's frame and size: RGBA, and transparent where B has nothing.

    The map is in fractions, so either picture may be a reduced one.
    """
    warp = warp_of(part).between(
        geometry.scaling(*picture_a.size), geometry.scaling(*picture_b.size)
    )
    colours = warp.pull(np.asarray(picture_b.convert("RGB")), np.eye(3), picture_a.size)
    present = warp.lands_on(picture_b.size, np.eye(3), picture_a.size)
    return Image.fromarray(np.dstack([colours, 255 * present.astype(np.uint8)]))


def line_overlay(picture_a: Image.Image, aligned_b: Image.Image) -> Image.Image:
    """Draws where the lines of A and of `aligned` B agree, and where they part."""
    size = geometry.scaled_size(picture_a.size, _LINES_SIDE / max(picture_a.size))
    a, b = (
        np.asarray(one.resize(size, Image.Resampling.LANCZOS)) for one in (picture_a, aligned_b)
    )
    both, only_a, only_b = traced_lines(a, b[..., :3])
    present = cv2.erode(b[..., 3], np.ones((13, 13))) == 255
    drawing = np.full((*size[::-1], 3), 255, np.uint8)
    for lines, ink, weight in ((only_b, _B_ALONE, 2), (only_a, _A_ALONE, 2), (both, (0, 0, 0), 3)):
        drawing[cv2.dilate((lines & present).astype(np.uint8), np.ones((weight, weight))) > 0] = ink
    return Image.fromarray(drawing)
