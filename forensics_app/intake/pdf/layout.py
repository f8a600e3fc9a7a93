"""Whether text or pictures mostly fill a page, judged from its ink."""

from contextlib import closing

import pypdfium2 as pdfium
from PIL import Image, ImageChops, ImageDraw

from forensics_app.intake.pdf.rendering import rendered
from forensics_app.intake.pdf.text_layer import is_scan, text_of
from forensics_app.records.work import Kind

_LONG_SIDE = 1000
_STRIP = 50  # narrow enough that the lines of a crooked scan stay apart
_LINE_HEIGHTS = range(4, 34)
_RULE_LENGTH = 12
_INK_CONTRAST = 40


def filling_of(page: pdfium.PdfPage) -> Kind | None:
    """None for a blank page."""
    text = text_of(page, [])
    grey = rendered(page, _LONG_SIDE).convert("L")
    counts = grey.histogram()
    near = [sum(counts[max(0, shade - 8) : shade + 9]) for shade in range(256)]
    paper = near.index(max(near))  # the commonest shade, whatever its colour
    if max(near) < sum(counts) / 4 and is_scan(page, text):  # no paper shows: a painting, say
        return "image"
    ink = grey.point(lambda shade: 255 * (abs(shade - paper) > _INK_CONTRAST))
    typed = _erase_typed_text(page, ink) if text else 0
    lines, blocks = _lines_and_blocks(_without_upright_rules(ink))
    if not is_scan(page, text):
        lines = 0
    if typed + lines > blocks:
        return "text"
    return "image" if blocks else None


def _erase_typed_text(page: pdfium.PdfPage, ink: Image.Image) -> int:
    """Returns the pixels that it covers."""
    place = pdfium.PdfPosConv(page, (0, 0, ink.width, ink.height, 0))
    covered = Image.new("L", ink.size)
    pen = ImageDraw.Draw(covered)
    with closing(page.get_textpage()) as layer:
        for index in range(layer.count_rects()):
            left, bottom, right, top = layer.get_rect(index)
            (x0, y0), (x1, y1) = place.to_bitmap(left, top), place.to_bitmap(right, bottom)
            pen.rectangle((min(x0, x1) - 1, min(y0, y1) - 1, max(x0, x1) + 1, max(y0, y1) + 1), 255)
    ink.paste(0, mask=covered)
    return covered.histogram()[255]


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
        top = 0
        for band in bytes(strip.getprojection()[1]).split(b"\0"):
            if band:
                columns = strip.crop((0, top, _STRIP, top + len(band))).getprojection()[0]
                if len(band) in _LINE_HEIGHTS:
                    lines += len(band) * sum(columns)
                elif len(band) >= _LINE_HEIGHTS.stop:
                    blocks += len(band) * sum(columns)
            top += len(band) + 1
    return lines, blocks
