"""The characters that a PDF page holds, one line for each printed line."""

import re
import unicodedata
from contextlib import closing
from itertools import groupby

import pypdfium2 as pdfium

from forensics_app.intake.reading import PAGE_BREAK

_RIGHT_TO_LEFT = re.compile("[\u0590-\u08ff]")
_LIGATURE = re.compile("[\ufb00-\ufb06\ufb50-\ufdff\ufe70-\ufefc]")
_LINE_END_HYPHEN = re.compile("[\ufffe\x02]")  # PDFium puts these for the hyphen and line end
_STAMP_WORDS = 40  # a scan may carry a typed production number or a court's header
_SAMPLED_CHARACTERS = 40


def text_of(page: pdfium.PdfPage, notes: list[str]) -> str:
    """Empty if the fonts do not say which letters they draw."""
    with closing(page.get_textpage()) as layer:
        text: str = layer.get_text_range()
        count = layer.count_chars()
        sample = range(0, count, max(1, count // _SAMPLED_CHARACTERS))
        unknown = sum(_is_unknown(layer, index) for index in sample)
        if _RIGHT_TO_LEFT.search(text) and unknown < len(sample) / 2:
            text = _glyph_by_glyph(layer)
        elif unknown > len(sample) / 4:
            return ""
    if _LIGATURE.search(text):
        text = _LIGATURE.sub(lambda joined: unicodedata.normalize("NFKC", joined[0]), text)
        notes.append("Ligatures were spelt out as their letters.")
    lines = _LINE_END_HYPHEN.sub("-\n", text).replace(PAGE_BREAK, " ").splitlines()
    return "\n".join(filter(None, map(str.strip, lines)))


def is_scan(page: pdfium.PdfPage, text: str) -> bool:
    """Whether the page may show words that its text layer lacks."""
    if len(text.split()) > _STAMP_WORDS or len(text) > 10 * _STAMP_WORDS:
        return False
    if not text:
        return bool(pdfium.raw.FPDFPage_CountObjects(page))
    covered = 0.0
    for drawn in page.get_objects(max_depth=1):
        if drawn.type == pdfium.raw.FPDF_PAGEOBJ_IMAGE or _wraps_only_pictures(page, drawn):
            left, bottom, right, top = drawn.get_bounds()
            covered += (right - left) * (top - bottom)
    return bool(covered > page.get_width() * page.get_height() / 2)


def _wraps_only_pictures(page: pdfium.PdfPage, drawn: pdfium.PdfObject) -> bool:
    if drawn.type != pdfium.raw.FPDF_PAGEOBJ_FORM:
        return False
    inside = {part.type for part in page.get_objects(form=drawn)}
    return pdfium.raw.FPDF_PAGEOBJ_IMAGE in inside and pdfium.raw.FPDF_PAGEOBJ_TEXT not in inside


def _is_unknown(layer: pdfium.PdfTextPage, index: int) -> bool:
    """PDFium then gives the font's own code, which in old TeX fonts is the right letter."""
    if pdfium.raw.FPDFText_HasUnicodeMapError(layer, index) != 1:
        return False
    if not 0x20 <= pdfium.raw.FPDFText_GetUnicode(layer, index) < 0x7F:
        return True
    drawn = layer.get_textobj(index)
    return bool(drawn and drawn.get_font().get_base_name())  # those fonts have no name


def _glyph_by_glyph(layer: pdfium.PdfTextPage) -> str:
    """PDFium reverses right-to-left text by character, even within a ligature such as lam-alef."""
    known = (index for index in range(layer.count_chars()) if not _is_unknown(layer, index))
    pieces = []
    for _, indices in groupby(known, key=layer.get_charbox):
        glyph = "".join(chr(pdfium.raw.FPDFText_GetUnicode(layer, index)) for index in indices)
        pieces.append(re.sub("[\u0590-\u08ff]+", lambda run: run[0][::-1], glyph))
    return "".join(pieces).encode("utf-16", "surrogatepass").decode("utf-16", "replace")
