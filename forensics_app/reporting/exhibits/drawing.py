"""Draws a plate, in the shape of a 16:9 slide. Lengths are in points.

It is typeset as the report is, so any script is shaped and a missing letter is warned of.
"""

import math
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path

import pypdfium2
from jinja2 import Environment, StrictUndefined, Template
from PIL import Image

from forensics_app.records.regions import Point
from forensics_app.reporting import prose
from forensics_app.reporting.assets import Assets
from forensics_app.reporting.exhibits.plate import Mark, Panel, Plate, weight
from forensics_app.reporting.pdf import PDFIUM, typeset
from forensics_app.reporting.plates import TAG_RADIUS, tag_places

WIDTH, HEIGHT, MARGIN = 960, 540, 32
HEAD, FOOT = 52, 506  # where the title ends, and where the source begins
PIXELS_A_POINT = 3

_GAP, _HEADING = 22, 36
_TAG_SCALE = 12 / TAG_RADIUS
_FONTS = (
    ("Plate Sans", "SourceSans3-Regular.ttf", 400),
    ("Plate Sans", "SourceSans3-Semibold.ttf", 600),
    ("Plate Serif", "SourceSerif4-Regular.ttf", 400),
)


@dataclass(frozen=True)
class _Laid:
    panel: Panel
    left: float
    top: float
    room: float
    url: str = ""
    width: float = 0
    height: float = 0
    marks: tuple[tuple[Mark, Point], ...] = ()  # in points, each with the place of its tag


def draw(plate: Plate, footer: str) -> tuple[Image.Image, tuple[str, ...]]:
    """The plate, and warnings for the user."""
    assets, caption = Assets(), " ".join(filter(None, plate.caption))
    caption_size = 13 if weight(caption) < 440 else 11
    lines = math.ceil(weight(caption) * 0.47 * caption_size / (WIDTH - 2 * MARGIN))
    caption_top = FOOT - 2 - 1.25 * caption_size * lines
    height = caption_top - 8 - HEAD - _HEADING
    panels = list(_laid_out(plate, assets, height))
    if not any(one.panel.passage for one in panels):
        spare = height - max(one.height for one in panels)
        panels = [replace(one, top=one.top + spare / 2) for one in panels]
    # A character takes about 0.5 by 1.35 of the type's size, and ragged lines a little more.
    sizes = (
        math.sqrt(one.room * (height - 24) / (0.76 * max(weight(one.panel.passage.text), 1)))
        for one in panels
        if one.panel.passage
    )
    html = _template().render(
        plate=plate,
        panels=panels,
        assets=assets,
        fonts=_FONTS,
        caption=caption,
        caption_top=caption_top,
        caption_size=caption_size,
        passage_size=min([24, *sizes]),
        footer=footer,
        dashes={"different": "7 5", "stock": "2 3"},
        width=WIDTH,
        height=HEIGHT,
        margin=MARGIN,
        heading=_HEADING,
        foot=FOOT,
    )
    pdf, warnings = typeset(html, assets)
    with PDFIUM, pypdfium2.PdfDocument(pdf) as document:
        return document[0].render(PIXELS_A_POINT).to_pil().convert("RGB"), warnings


@cache
def _template() -> Template:
    jinja = Environment(autoescape=True, undefined=StrictUndefined, finalize=prose.printable)
    return jinja.from_string(Path(__file__).with_name("plate.html").read_text(encoding="utf-8"))


def _laid_out(plate: Plate, assets: Assets, height: float) -> Iterator[_Laid]:
    """Pictures share the width so as to come out equally high, unless one would be squeezed."""
    shapes = [
        min(max(one.picture.width / one.picture.height, 0.7), 1.5) if one.picture else 1
        for one in plate.panels
    ]
    left, whole = float(MARGIN), WIDTH - 2 * MARGIN - _GAP * (len(shapes) - 1)
    for panel, shape in zip(plate.panels, shapes, strict=True):
        laid = _Laid(panel, left, HEAD + _HEADING, whole * shape / sum(shapes))
        left += laid.room + _GAP
        yield _pictured(laid, panel.picture, assets, height) if panel.picture else laid


def _pictured(laid: _Laid, picture: Image.Image, assets: Assets, room: float) -> _Laid:
    scale = min(laid.room / picture.width, room / picture.height)
    width, height = max(picture.width * scale, 1), max(picture.height * scale, 1)
    pixels = round(width * PIXELS_A_POINT), round(height * PIXELS_A_POINT)
    url = assets.picture(picture.resize(pixels, Image.Resampling.LANCZOS, reducing_gap=3))
    marks = [
        replace(mark, outline=tuple((x * width, y * height) for x, y in mark.outline))
        for mark in laid.panel.marks
    ]
    smaller = (tuple((x / _TAG_SCALE, y / _TAG_SCALE) for x, y in one.outline) for one in marks)
    tags = tag_places(smaller, width / _TAG_SCALE, height / _TAG_SCALE)
    placed = zip(marks, ((x * _TAG_SCALE, y * _TAG_SCALE) for x, y in tags), strict=True)
    return replace(laid, url=url, width=width, height=height, marks=tuple(placed))
