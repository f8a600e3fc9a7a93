"""How much of a page's ink lies in lines of print, and how much in pictures."""

import re
from dataclasses import dataclass

import pypdfium2 as pdfium
from PIL import Image, ImageChops, ImageDraw

from forensics_app.intake.pdf.objects import Box
from forensics_app.intake.pdf.rendering import View

_LONG_SIDE = 1000
_STRIP = 50  # narrow enough that the lines of a crooked scan stay apart
_LINE_HEIGHTS = range(4, 34)
_RULE_LENGTH = 12
_INK_CONTRAST = 40
_LETTERHEAD = 0.12  # of the page's height, at its top and its foot


@dataclass(frozen=True)
class Ink:
    """Shares of the page."""

    typed: float
    lines: float
    inner_lines: float  # clear of any letterhead
    blocks: float
    shows_paper: bool  # a painting does not


def measure_ink(page: pdfium.PdfPage, picture: Image.Image, typed: list[Box]) -> Ink:
    """Measures a rendering of the page. Ink inside the `typed` boxes counts as typed alone."""
    scale = _LONG_SIDE / max(picture.size)
    width, height = (max(1, round(side * scale)) for side in picture.size)
    grey = picture.convert("L").resize((width, height), Image.Resampling.BOX)
    counts = grey.histogram()
    near = [sum(counts[max(0, shade - 8) : shade + 9]) for shade in range(256)]
    paper = near.index(max(near))  # the commonest shade, whatever its colour
    ink = grey.point(lambda shade: 255 if abs(shade - paper) > _INK_CONTRAST else 0)
    covered = Image.new("L", ink.size)
    pen = ImageDraw.Draw(covered)
    for x0, y0, x1, y1 in View(page, ink.size).boxes(typed).clip(-2, _LONG_SIDE + 2).tolist():
        pen.rectangle((x0 - 1, y0 - 1, x1 + 1, y1 + 1), 255)
    ink.paste(0, mask=covered)
    if ink.getbbox():
        ink = _without_upright_rules(ink)
    lines, blocks = _lines_and_blocks(ink)
    margin = round(_LETTERHEAD * height)
    inner_lines, _ = _lines_and_blocks(ink.crop((0, margin, width, height - margin)))
    pixels = width * height
    return Ink(
        typed=covered.histogram()[255] / pixels,
        lines=lines / pixels,
        inner_lines=inner_lines / pixels,
        blocks=blocks / pixels,
        shows_paper=max(near) >= pixels / 4,
    )


def _without_upright_rules(ink: Image.Image) -> Image.Image:
    """The rules of a table or of pleading paper would join its lines into one block."""
    upright = ink
    for step in (1, 2, 4, _RULE_LENGTH // 2):
        upright = ImageChops.darker(upright, ImageChops.offset(upright, 0, step))
    for step in (1, 2, 4, _RULE_LENGTH // 2):
        upright = ImageChops.lighter(upright, ImageChops.offset(upright, 0, -step))
    broad = ImageChops.lighter(ImageChops.offset(upright, 4, 0), ImageChops.offset(upright, -4, 0))
    return ImageChops.subtract(ink, ImageChops.subtract(upright, broad))


def _lines_and_blocks(ink: Image.Image) -> tuple[int, int]:
    """Pixels in bands of ink as low as a line of print, and in taller bands."""
    lines = blocks = 0
    for left in range(0, ink.width, _STRIP):
        strip = ink.crop((left, 0, left + _STRIP, ink.height))
        for band in re.finditer(b"[^\0]+", bytes(strip.getprojection()[1])):
            height = len(band[0])
            columns = strip.crop((0, band.start(), _STRIP, band.end())).getprojection()[0]
            if height in _LINE_HEIGHTS:
                lines += height * sum(columns)
            elif height >= _LINE_HEIGHTS.stop:
                blocks += height * sum(columns)
    return lines, blocks
