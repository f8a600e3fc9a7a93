"""Plates as PowerPoint slides, with titles and sources that can be searched and edited."""

import io
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

from PIL import Image
from pptx import Presentation
from pptx.enum.text import MSO_ANCHOR, PP_ALIGN
from pptx.util import Pt

from forensics_app.reporting import prose
from forensics_app.reporting.exhibits.drawing import (
    FOOT,
    HEAD,
    HEIGHT,
    MARGIN,
    PIXELS_A_POINT,
    WIDTH,
)
from forensics_app.reporting.exhibits.plate import Plate

_TITLE_ONLY = 5  # among the layouts of python-pptx's own template


class Slides:
    def __init__(self, title: str) -> None:
        self._deck: Any = Presentation()
        self._deck.slide_width, self._deck.slide_height = Pt(WIDTH), Pt(HEIGHT)
        about = self._deck.core_properties
        about.title, about.author, about.last_modified_by, about.comments = title, "", "", ""
        about.created = about.modified = datetime.now(UTC)

    def add(self, plate: Plate, drawn: Image.Image, footer: str) -> None:
        slide = self._deck.slides.add_slide(self._deck.slide_layouts[_TITLE_ONLY])
        body = io.BytesIO()
        drawn.crop((0, HEAD * PIXELS_A_POINT, drawn.width, FOOT * PIXELS_A_POINT)).save(
            body, "JPEG", quality=93, subsampling=0
        )
        picture = slide.shapes.add_picture(body, 0, Pt(HEAD), Pt(WIDTH))
        picture.element.nvPicPr.cNvPr.set("descr", prose.printable(plate.words))
        _write(slide.shapes.title, plate.title, 8, HEAD - 8, 22)
        _write(slide.shapes.add_textbox(0, 0, 0, 0), footer, FOOT, HEIGHT - FOOT - 4, 10)

    def save(self, path: Path) -> None:
        self._deck.save(str(path))


def _write(shape: Any, words: str, top: int, height: int, size: int) -> None:
    shape.left, shape.top = Pt(MARGIN), Pt(top)
    shape.width, shape.height = Pt(WIDTH - 2 * MARGIN), Pt(height)
    frame = shape.text_frame
    frame.text = " ".join(str(prose.printable(words)).split())
    frame.word_wrap, frame.margin_left, frame.vertical_anchor = True, 0, MSO_ANCHOR.MIDDLE
    frame.paragraphs[0].alignment = PP_ALIGN.LEFT
    frame.paragraphs[0].runs[0].font.size = Pt(size)
