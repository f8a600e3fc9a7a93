"""The pictures that are placed on a PDF page, each as the page shows it."""

import ctypes
from typing import NamedTuple

import numpy as np
import pypdfium2 as pdfium
from PIL import Image

from forensics_app.intake.colour import KEPT_LONG_SIDE
from forensics_app.intake.pdf.annotations import FIELDS, showing_only
from forensics_app.intake.pdf.objects import drawn_objects
from forensics_app.intake.pdf.rendering import View
from forensics_app.intake.reading import check_page

_LEAST_POINTS, _LEAST_PIXELS = 12, 32  # on each side; anything smaller is a bullet or a rule
_FILLING = 0.7  # share of the page, from which the page itself shows the picture well
_MOST_OBLONG = 12  # a thinner one is a slice, as some printer drivers cut pictures
_LEAST_DRAWN_SIDE = 256


class Placed(NamedTuple):
    top: float  # in points, from the top left of the page as it is shown
    left: float
    bottom: float
    right: float
    pixels: int  # on the long side of the stored picture


def placed_pictures(page: pdfium.PdfPage) -> list[Placed]:
    """From the top of the page down."""
    pictures = [one for one in drawn_objects(page) if one.type == pdfium.raw.FPDF_PAGEOBJ_IMAGE]
    if not pictures:
        return []
    size = page.get_size()
    boxes = np.clip(View(page, size).boxes([one.box for one in pictures]), 0, size * 2).round(1)
    found: dict[tuple[float, ...], int] = {}
    for drawn, (left, top, right, bottom) in zip(pictures, boxes.tolist(), strict=True):
        across, down = ctypes.c_uint(), ctypes.c_uint()
        pdfium.raw.FPDFImageObj_GetImagePixelSize(drawn.handle, across, down)
        short, long = sorted((right - left, bottom - top))
        if (
            short >= max(_LEAST_POINTS, long / _MOST_OBLONG)
            and min(across.value, down.value) >= _LEAST_PIXELS
            and short * long < _FILLING * size[0] * size[1]
        ):
            found[top, left, bottom, right] = max(across.value, down.value)
    return sorted(Placed._make((*box, pixels)) for box, pixels in found.items())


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
