"""Applies the analyst's region and masks to a picture."""

import math
from dataclasses import replace

import numpy as np
from PIL import Image

from forensics_app.records.errors import ForensicsError
from forensics_app.records.regions import WHOLE, Box, WorkMarks
from forensics_app.records.work import Picture

Pixels = tuple[int, int, int, int]
"""Left, top, right and bottom; the last two are outside the box."""

_SAMPLE_SIDE = 128
_MID_GREY = (128, 128, 128)


def marked_picture(work: Picture, marks: WorkMarks) -> Picture:
    """The work cut to its region, with its masks painted out. Unmarked, it is the work itself."""
    if marks.region is None and not marks.masks:
        return work
    picture = work.picture
    region = region_pixels(picture.size, marks)
    seen = picture.crop(region)
    masks = mask_pixels(picture.size, marks)
    # Covering all masks first keeps one mask's content out of the paint of its neighbour.
    for mask in masks:
        seen.paste(_MID_GREY, mask)
    for mask, paint in [(mask, _colour_around(seen, mask)) for mask in masks]:
        seen.paste(paint, mask)
    return replace(work, picture=seen)


def region_pixels(size: tuple[int, int], marks: WorkMarks) -> Pixels:
    return _box_pixels(marks.region or WHOLE, size, "region")


def mask_pixels(size: tuple[int, int], marks: WorkMarks) -> list[Pixels]:
    """The masks that touch the region, cut to it and counted from its corner."""
    x, y, right, bottom = region_pixels(size, marks)
    boxes = [_box_pixels(mask, size, "mask") for mask in marks.masks]
    cut = [
        (max(box[0], x) - x, max(box[1], y) - y, min(box[2], right) - x, min(box[3], bottom) - y)
        for box in boxes
    ]
    return [box for box in cut if box[0] < box[2] and box[1] < box[3]]


def _box_pixels(box: Box, size: tuple[int, int], noun: str) -> Pixels:
    if not (0 <= box.left < box.right <= 1 and 0 <= box.top < box.bottom <= 1):
        raise ForensicsError(
            f"The {noun} {box.left:g},{box.top:g},{box.right:g},{box.bottom:g} is not a box in the "
            "picture; give its left, top, right and bottom as fractions from 0 to 1."
        )
    width, height = size
    # Outwards, so that a mask leaves no sliver; rounding first stops 0.3 × 10 from reaching 4.
    left = min(math.floor(round(box.left * width, 6)), width - 1)
    top = min(math.floor(round(box.top * height, 6)), height - 1)
    right, bottom = math.ceil(round(box.right * width, 6)), math.ceil(round(box.bottom * height, 6))
    return left, top, max(right, left + 1), max(bottom, top + 1)


def _colour_around(picture: Image.Image, mask: Pixels) -> tuple[int, ...]:
    """Paint of the surrounding colour gives the model less to describe than a black bar would."""
    left, top, right, bottom = mask
    strips = [
        (left, top - 1, right, top),
        (left, bottom, right, bottom + 1),
        (left - 1, top, left, bottom),
        (right, top, right + 1, bottom),
    ]
    edges = [
        np.asarray(picture.crop(strip).resize((_SAMPLE_SIDE, 1), Image.Resampling.NEAREST))[0]
        for strip in strips
        if min(strip) >= 0 and strip[2] <= picture.width and strip[3] <= picture.height
    ]
    if not edges:
        return _MID_GREY
    return tuple(int(value) for value in np.median(np.concatenate(edges), axis=0))
