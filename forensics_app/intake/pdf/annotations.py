"""What lies on top of a PDF page: form fields, typed-on text and reviewers' marks."""

import ctypes
from collections.abc import Callable, Collection, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial
from typing import Any

import pypdfium2 as pdfium
from pypdfium2 import raw

from forensics_app.intake.pdf.objects import Box, area_of

FIELDS = frozenset([raw.FPDF_ANNOT_WIDGET])
# People black words out with these. A highlight or a pen stroke never counts as hiding any.
SHAPES = frozenset(
    [raw.FPDF_ANNOT_SQUARE, raw.FPDF_ANNOT_CIRCLE, raw.FPDF_ANNOT_POLYGON, raw.FPDF_ANNOT_REDACT]
)
COVERS = SHAPES | {raw.FPDF_ANNOT_FREETEXT}

_UNSHOWN = raw.FPDF_ANNOT_FLAG_HIDDEN | raw.FPDF_ANNOT_FLAG_NOVIEW
_NOT_MARKS = FIELDS | {raw.FPDF_ANNOT_LINK, raw.FPDF_ANNOT_POPUP}
_WORDED_FIELDS = (
    raw.FPDF_FORMFIELD_TEXTFIELD,
    raw.FPDF_FORMFIELD_COMBOBOX,
    raw.FPDF_FORMFIELD_LISTBOX,
)
_PASSWORD_FIELD = 1 << 13


@dataclass(frozen=True)
class Annotation:
    subtype: int
    box: Box
    text: str  # that it adds to the page; a comment adds none

    @property
    def is_mark(self) -> bool:
        return self.subtype not in _NOT_MARKS


def annotations_of(page: pdfium.PdfPage) -> list[Annotation]:
    """Lists those that a reader is shown, from the top of the page."""
    found = []
    for handle in _handles(page):
        rect = raw.FS_RECTF()
        raw.FPDFAnnot_GetRect(handle, rect)
        (left, right), (bottom, top) = map(
            sorted, [(rect.left, rect.right), (rect.bottom, rect.top)]
        )
        box = left, bottom, right, top
        if area_of(box, page.get_bbox()) and not raw.FPDFAnnot_GetFlags(handle) & _UNSHOWN:
            found.append(Annotation(raw.FPDFAnnot_GetSubtype(handle), box, _words(page, handle)))
    view = pdfium.PdfPosConv(page, (0, 0, 100, 100, 0))

    def place(annotation: Annotation) -> tuple[int, int]:
        (x0, y0), (x1, y1) = (view.to_bitmap(*annotation.box[at : at + 2]) for at in (0, 2))
        return min(y0, y1), min(x0, x1)

    return sorted(found, key=place)


@contextmanager
def showing_only(page: pdfium.PdfPage, subtypes: Collection[int]) -> Iterator[None]:
    """Leaves every other annotation out of whatever is rendered inside the block."""
    flags = []
    for handle in _handles(page):
        flags.append(raw.FPDFAnnot_GetFlags(handle))
        if raw.FPDFAnnot_GetSubtype(handle) not in subtypes:
            raw.FPDFAnnot_SetFlags(handle, raw.FPDF_ANNOT_FLAG_HIDDEN)
    try:
        yield
    finally:
        for handle, before in zip(_handles(page), flags, strict=True):
            raw.FPDFAnnot_SetFlags(handle, before)


def _handles(page: pdfium.PdfPage) -> Iterator[Any]:
    for index in range(raw.FPDFPage_GetAnnotCount(page)):
        if handle := raw.FPDFPage_GetAnnot(page, index):
            yield handle
            raw.FPDFPage_CloseAnnot(handle)


def _words(page: pdfium.PdfPage, handle: Any) -> str:
    def entry(key: bytes) -> str:
        return _string(partial(raw.FPDFAnnot_GetStringValue, handle, key))

    subtype = raw.FPDFAnnot_GetSubtype(handle)
    if subtype == raw.FPDF_ANNOT_FREETEXT:
        is_comment = entry(b"IT") == "FreeTextCallout" or raw.FPDFAnnot_HasKey(handle, b"IRT")
        return "" if is_comment else entry(b"Contents")
    if subtype not in FIELDS:
        return ""
    form = page.formenv
    kind = raw.FPDFAnnot_GetFormFieldType(form, handle) if form else -1
    if kind < 0:  # merging PDFs often leaves a field without its form
        return entry(b"V") if entry(b"FT") in ("Tx", "Ch") else ""
    if (
        kind in _WORDED_FIELDS
        and not raw.FPDFAnnot_GetFormFieldFlags(form, handle) & _PASSWORD_FIELD
    ):
        return _string(partial(raw.FPDFAnnot_GetFormFieldValue, form, handle))
    return ""


def _string(getter: Callable[[Any, int], int]) -> str:
    size = getter(None, 0)
    buffer = (ctypes.c_ushort * (size // 2))()
    getter(buffer, size)
    return bytes(buffer)[:-2].decode("utf-16-le", "replace").strip()
