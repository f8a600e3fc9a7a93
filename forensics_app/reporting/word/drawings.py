"""Charts and annotated pictures as image files, painted as they are in the PDF."""

import io
from collections.abc import Sequence
from contextlib import closing
from dataclasses import dataclass
from typing import Any

import pypdfium2

from forensics_app.reporting.assets import Assets
from forensics_app.reporting.pdf import PDFIUM, typeset

_PIXELS_A_POINT = 300 / 72
_CLEAR = (255, 255, 255, 0)
_SHEETS = """@page { size: 10in 12in; margin: 9pt }
body > div { break-before: page } div > * { max-width: 9in; max-height: 11in }"""


@dataclass
class Drawing:
    html: str
    width: float  # points: the room for it, until it is painted
    height: float = 0
    file: bytes = b""  # empty if it shows nothing
    kind: str = "png"


def paint(drawings: Sequence[Drawing], fonts: str, assets: Assets) -> tuple[str, ...]:
    """Gives each its file and its size, and returns warnings for the user."""
    sheets = "".join(f"<div>{drawing.html}</div>" for drawing in drawings)
    data, warnings = typeset(f"<style>{fonts}{_SHEETS}</style>{sheets}", assets)
    for index, drawing in enumerate(drawings):
        with PDFIUM, closing(pypdfium2.PdfDocument(data)) as pdf:
            _cut_out(pdf[index], drawing)
    return warnings


def _cut_out(page: Any, drawing: Drawing) -> None:
    if (box := page.render(fill_color=_CLEAR).to_pil().getbbox()) is None:
        return
    (left, top, right, bottom), (width, height) = box, page.get_size()
    crop = left, height - bottom, width - right, top
    image, file = page.render(_PIXELS_A_POINT, crop=crop).to_pil().convert("RGB"), io.BytesIO()
    if any(page.get_objects([pypdfium2.raw.FPDF_PAGEOBJ_IMAGE])):
        drawing.kind = "jpeg"
    image.save(file, drawing.kind, quality=90, subsampling=0, compress_level=3)
    drawing.file, drawing.width = file.getvalue(), min(right - left, drawing.width)
    drawing.height = drawing.width * image.height / image.width
