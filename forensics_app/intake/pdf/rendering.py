"""A PDF page as pixels."""

from collections.abc import Collection, Sequence

import numpy as np
import pypdfium2 as pdfium
from PIL import Image

from forensics_app.intake.colour import KEPT_LONG_SIDE, to_srgb
from forensics_app.intake.pdf.annotations import FIELDS, SHAPES, annotations_of, showing_only
from forensics_app.intake.pdf.objects import Box, drawn_objects, switched_off
from forensics_app.intake.reading import counted

_DPI, _POINTS_PER_INCH = 300, 72
_LEAST_LONG_SIDE = 1024
_FINE = 1 << 20  # PDFium converts places to whole pixels only


def rendered(
    page: pdfium.PdfPage, long_side: float, annotations: Collection[int], alpha: int = 255
) -> Image.Image:
    """Draws the page, with only the annotations of the given subtypes."""
    scale = long_side / max(page.get_size())
    with showing_only(page, annotations):
        bitmap = page.render(scale=scale, fill_color=(255, 255, 255, alpha), may_draw_forms=False)
    picture: Image.Image = bitmap.to_pil().copy()
    return picture


class View:
    """Places a page's points in a rendering of the given size, however it is turned or cropped."""

    def __init__(self, page: pdfium.PdfPage, size: tuple[int, int]) -> None:
        fine = pdfium.PdfPosConv(page, (0, 0, _FINE, _FINE, 0))
        corners = np.array([fine.to_page(*at) for at in ((0, 0), (_FINE, 0), (0, _FINE))])
        self._origin = corners[0]
        self._axes = np.linalg.pinv(corners[1:] - corners[0]) * size

    def boxes(self, boxes: Sequence[Box]) -> np.ndarray:
        """Gives each box's left, top, right and bottom."""
        corners = (np.reshape(boxes, (-1, 2, 2)) - self._origin) @ self._axes
        return np.hstack([corners.min(axis=1), corners.max(axis=1)])


def page_scan(page: pdfium.PdfPage, with_text: bool) -> Image.Image:
    """Draws the page for Tesseract, which need not read what the text layer gives exactly."""
    texts = [] if with_text else [drawn for drawn in drawn_objects(page) if drawn.is_text]
    with switched_off(texts):
        return rendered(page, _long_side(page), SHAPES)


def page_picture(page: pdfium.PdfPage, notes: list[str], side: int | None = None) -> Image.Image:
    """Draws the page without reviewers' marks, unless they are all that it holds."""
    marks = [annotation for annotation in annotations_of(page) if annotation.is_mark]
    shown = FIELDS
    if not pdfium.raw.FPDFPage_CountObjects(page):
        shown |= {mark.subtype for mark in marks}
    elif marks:
        notes.append(f"Left out: {counted(len(marks), 'mark')} that a reviewer added to the page.")
    picture = rendered(page, side or _long_side(page), shown).convert("RGB")
    notes.append(
        f"The page was drawn in sRGB at {picture.width:,} × {picture.height:,} pixels, "
        "with any CMYK or profiled colours converted."
    )
    if not any(picture.convert("L").histogram()[:255]):  # perhaps white artwork on no ground
        return to_srgb(rendered(page, side or _long_side(page), shown, alpha=0), notes)
    return picture


def _long_side(page: pdfium.PdfPage) -> float:
    at_full_dpi: float = max(page.get_size()) * _DPI / _POINTS_PER_INCH
    return min(max(at_full_dpi, _LEAST_LONG_SIDE), KEPT_LONG_SIDE)
