"""What a PDF page draws and where, and which of its text a reader may not see."""

import ctypes
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any

import numpy as np
import pypdfium2 as pdfium
from pypdfium2 import raw

Box = tuple[float, float, float, float]  # left, bottom, right and top, in the page's points

LEAST_TYPE_SIZE = 1.5  # points; smaller type prints as a speck
_DARK, _LIGHT = 160, 225  # mean of red, green and blue
_MOST_PAIRS = 20_000_000  # of boxes, to test for overlap


@dataclass(frozen=True, eq=False)
class Drawn:
    """A piece of text, a path, a picture or a shading."""

    handle: Any
    type: int
    box: Box
    placing: pdfium.PdfMatrix | None  # of the form XObjects that it lies in

    @property
    def is_text(self) -> bool:
        return bool(self.type == raw.FPDF_PAGEOBJ_TEXT)

    @property
    def is_unpainted(self) -> bool:
        mode = raw.FPDFTextObj_GetTextRenderMode(self.handle)
        return mode in (raw.FPDF_TEXTRENDERMODE_INVISIBLE, raw.FPDF_TEXTRENDERMODE_CLIP)

    @property
    def is_slanted(self) -> bool:
        matrix = _matrix(self.handle, self.placing)
        along, across = sorted((abs(matrix.a), abs(matrix.b)))
        return bool(along > across / 5)

    @property
    def type_size(self) -> float:
        size, matrix = ctypes.c_float(), _matrix(self.handle, self.placing)
        raw.FPDFTextObj_GetFontSize(self.handle, size)
        stated = abs(size.value) * float(np.hypot(matrix.c, matrix.d))
        left, bottom, right, top = self.box  # a Type 3 font has a scale of its own
        return max(stated, min(right - left, top - bottom))


def drawn_objects(page: pdfium.PdfPage) -> list[Drawn]:
    """Lists the page's objects in the order of drawing, with those inside form XObjects."""
    count = raw.FPDFPage_CountObjects(page)
    return list(_walk((raw.FPDFPage_GetObject(page, index) for index in range(count)), None))


def _walk(handles: Iterable[Any], placing: pdfium.PdfMatrix | None) -> Iterator[Drawn]:
    left, bottom, right, top = (ctypes.c_float() for _ in range(4))
    for handle in handles:
        kind = raw.FPDFPageObj_GetType(handle)
        if kind == raw.FPDF_PAGEOBJ_FORM:
            count = raw.FPDFFormObj_CountObjects(handle)
            parts = (raw.FPDFFormObj_GetObject(handle, index) for index in range(count))
            yield from _walk(parts, _matrix(handle, placing))
        elif raw.FPDFPageObj_GetBounds(handle, left, bottom, right, top):
            box = left.value, bottom.value, right.value, top.value
            yield Drawn(handle, kind, placing.on_rect(*box) if placing else box, placing)


def _matrix(handle: Any, placing: pdfium.PdfMatrix | None) -> pdfium.PdfMatrix:
    own = raw.FS_MATRIX()
    raw.FPDFPageObj_GetMatrix(handle, own)
    matrix = pdfium.PdfMatrix.from_raw(own)
    return matrix.multiply(placing) if placing else matrix


@contextmanager
def switched_off(objects: list[Drawn]) -> Iterator[None]:
    """Leaves these objects out of whatever is rendered inside the block."""
    for drawn in objects:
        raw.FPDFPageObj_SetIsActive(drawn.handle, False)
    try:
        yield
    finally:
        for drawn in objects:
            raw.FPDFPageObj_SetIsActive(drawn.handle, True)


def area_of(box: Box, within: Box) -> float:
    """The area of the part of `box` that lies within the other."""
    width = min(box[2], within[2]) - max(box[0], within[0])
    height = min(box[3], within[3]) - max(box[1], within[1])
    return max(width, 0) * max(height, 0)


def doubtful_text(
    page: pdfium.PdfPage, objects: list[Drawn], covers: list[Box], is_pale: Callable[[Box], bool]
) -> list[Drawn]:
    """Picks the text that only rendering can show to be visible.

    The rest is dark, opaque, on the page, and clear of everything else or on top of a pale ground.
    In most documents that is all of it, so they are read without rendering their text.
    """
    paper = next((index for index, drawn in enumerate(objects) if not _is_paper(drawn)), 0)
    is_text = np.array([drawn.is_text for drawn in objects[paper:]] + [False] * len(covers), bool)
    boxes = np.reshape([drawn.box for drawn in objects[paper:]] + covers, (-1, 4))
    texts = [drawn for drawn in objects if drawn.is_text]
    a, b = boxes[is_text].T[..., None], boxes[~is_text].T
    if len(texts) * b.shape[1] > _MOST_PAIRS:
        return texts
    overlaps = (a[0] < b[2]) & (b[0] < a[2]) & (a[1] < b[3]) & (b[1] < a[3])
    later = np.flatnonzero(is_text)[:, None] < np.flatnonzero(~is_text)
    touched, covered, page_box = (
        overlaps.any(axis=1),
        (overlaps & later).any(axis=1),
        page.get_bbox(),
    )
    return [
        text
        for text, is_touched, is_covered in zip(texts, touched, covered, strict=True)
        if is_covered or not _is_plain(text, page_box) or (is_touched and not is_pale(text.box))
    ]


def _is_paper(drawn: Drawn) -> bool:
    """Whether it is a pale fill, such as browsers lay under a whole page."""
    if drawn.type != raw.FPDF_PAGEOBJ_PATH or raw.FPDFPageObj_HasTransparency(drawn.handle):
        return False
    stroked = ctypes.c_int()
    raw.FPDFPath_GetDrawMode(drawn.handle, ctypes.c_int(), stroked)
    return not stroked.value and (_fill_shade(drawn) or 0) > _LIGHT


def _is_plain(text: Drawn, page_box: Box) -> bool:
    handle, (left, bottom, right, top) = text.handle, text.box
    return (
        text.placing is None
        and raw.FPDFTextObj_GetTextRenderMode(handle) == raw.FPDF_TEXTRENDERMODE_FILL
        and not raw.FPDFPageObj_HasTransparency(handle)
        and (shade := _fill_shade(text)) is not None
        and shade < _DARK
        and (min(right - left, top - bottom) >= LEAST_TYPE_SIZE or not is_speck(text))
        and _holds(page_box, text.box)
        and not _is_on_a_layer(handle)
        and not _may_be_clipped(text)
    )


def is_speck(text: Drawn) -> bool:
    return text.type_size < LEAST_TYPE_SIZE


def _holds(outer: Box, inner: Box) -> bool:
    left, bottom, right, top = outer
    return left <= inner[0] and bottom <= inner[1] and inner[2] <= right and inner[3] <= top


def _fill_shade(drawn: Drawn) -> float | None:
    red, green, blue, alpha = ctypes.c_uint(), ctypes.c_uint(), ctypes.c_uint(), ctypes.c_uint()
    if not raw.FPDFPageObj_GetFillColor(drawn.handle, red, green, blue, alpha):
        return None
    return (red.value + green.value + blue.value) / 3


def _is_on_a_layer(handle: Any) -> bool:
    for index in range(raw.FPDFPageObj_CountMarks(handle)):
        name, mark = (ctypes.c_ushort * 3)(), raw.FPDFPageObj_GetMark(handle, index)
        raw.FPDFPageObjMark_GetName(mark, name, ctypes.sizeof(name), ctypes.c_ulong())
        if list(name) == [*b"OC\0"]:
            return True
    return False


def _may_be_clipped(text: Drawn) -> bool:
    """PDFium drops a rectangular clip that holds the whole object, so any other counts."""
    return bool(raw.FPDFClipPath_CountPaths(raw.FPDFPageObj_GetClipPath(text.handle)) >= 0)
