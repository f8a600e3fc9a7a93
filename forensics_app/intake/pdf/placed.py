"""The pictures that are placed on a PDF page, each as the page shows it."""

import ctypes
from collections.abc import Iterator
from contextlib import closing
from typing import NamedTuple

import numpy as np
import pypdfium2 as pdfium
from PIL import Image
from pypdfium2 import raw

from forensics_app.intake.colour import KEPT_LONG_SIDE
from forensics_app.intake.pdf.annotations import FIELDS, showing_only
from forensics_app.intake.pdf.objects import Drawn, drawn_objects
from forensics_app.intake.pdf.rendering import View
from forensics_app.intake.reading import check_page

_LEAST_POINTS, _LEAST_PIXELS = 12, 32  # on each side; anything smaller is a bullet or a rule
_FILLING = 0.7  # share of the page, from which the page itself shows the picture well
_MOST_OBLONG = 12  # a thinner one is a slice, as some printer drivers cut pictures
_LEAST_DRAWN_SIDE = 256
_LEAST_PRINT = 250  # characters
_RULE, _MOST_BOXES, _BOX_SEGMENTS = 4, 3, 5  # a rule's points across; more boxes may be a design


class Placed(NamedTuple):
    top: float  # in points, from the top left of the page as it is shown
    left: float
    bottom: float
    right: float
    pixels: int  # on the long side of the stored picture


def placed_pictures(page: pdfium.PdfPage) -> list[Placed]:
    """From the top of the page down."""
    pictures = [one for one in drawn_objects(page) if one.type == raw.FPDF_PAGEOBJ_IMAGE]
    return sorted({one[:4]: one for one in _places(page, pictures) if one}.values())


def is_print(page: pdfium.PdfPage) -> bool:
    """Whether the page is running text, with no more than rules, boxes and its placed pictures."""
    with closing(page.get_textpage()) as layer:
        if layer.count_chars() < _LEAST_PRINT:
            return False
    others = [one for one in drawn_objects(page) if not one.is_text]
    pictures = [one for one in others if one.type == raw.FPDF_PAGEOBJ_IMAGE]
    boxes = [one for one in others if _breadth(one) > _RULE and one.type != raw.FPDF_PAGEOBJ_IMAGE]
    return (
        len(boxes) <= _MOST_BOXES
        and all(raw.FPDFPath_CountSegments(one.handle) == _BOX_SEGMENTS for one in boxes)
        and all(_places(page, pictures))
    )


def _breadth(drawn: Drawn) -> float:
    left, bottom, right, top = drawn.box
    return min(right - left, top - bottom)


def _places(page: pdfium.PdfPage, pictures: list[Drawn]) -> Iterator[Placed | None]:
    """None for a picture that is better seen on its page."""
    size = page.get_size()
    boxes = np.clip(View(page, size).boxes([one.box for one in pictures]), 0, size * 2).round(1)
    for drawn, (left, top, right, bottom) in zip(pictures, boxes.tolist(), strict=True):
        across, down = ctypes.c_uint(), ctypes.c_uint()
        raw.FPDFImageObj_GetImagePixelSize(drawn.handle, across, down)
        short, long = sorted((right - left, bottom - top))
        stands_alone = (
            short >= max(_LEAST_POINTS, long / _MOST_OBLONG)
            and min(across.value, down.value) >= _LEAST_PIXELS
            and short * long < _FILLING * size[0] * size[1]
        )
        pixels = max(across.value, down.value)
        yield Placed(top, left, bottom, right, pixels) if stands_alone else None


def read_placed(
    page: pdfium.PdfPage, number: int, notes: list[str], side: int | None
) -> Image.Image:
    """Draws that area of the page, so that what is masked, clipped or covered stays unseen."""
    pictures = placed_pictures(page)
    check_page(number, len(pictures), "picture")
    top, left, bottom, right, pixels = pictures[number - 1]
    width, height = page.get_size()
    long_side = min(max(pixels, _LEAST_DRAWN_SIDE), side or KEPT_LONG_SIDE)
    with showing_only(page, FIELDS):
        bitmap = page.render(
            scale=long_side / max(right - left, bottom - top),
            crop=(left, max(height - bottom, 0), max(width - right, 0), top),
            may_draw_forms=False,
        )
    picture: Image.Image = bitmap.to_pil().convert("RGB")
    notes.append(
        f"The area of picture {number}, {left:.0f} points from the left of the page and {top:.0f} "
        f"from its top, was drawn in sRGB at {picture.width:,} × {picture.height:,} pixels."
    )
    return picture
