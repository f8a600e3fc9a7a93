"""The characters that a PDF page holds, one line for each printed line."""

import re
import unicodedata
from collections.abc import Set
from itertools import groupby, pairwise
from statistics import median_low

import pypdfium2 as pdfium

from forensics_app.intake.reading import PAGE_BREAK

_RIGHT_TO_LEFT = re.compile("[\u0590-\u08ff]")
_LIGATURE = re.compile("[\ufb00-\ufb06\ufb50-\ufdff\ufe70-\ufefc]")
_LINE_END_HYPHEN = re.compile("[\ufffe\x02]")  # PDFium puts these for the hyphen and line end
_SPACED = re.compile(r"(?<!\S)(?:\S ){0,3}(?:[^\W\d] ){2}(?:\S ){3,}\S(?!\S)")
_WORD_GAP = 0.15  # of the type's height, beyond the gap between letters
_SAMPLED_CHARACTERS = 40


def has_unknown_letters(layer: pdfium.PdfTextPage) -> bool:
    """Whether the fonts fail to say which letters they draw."""
    count = layer.count_chars()
    sample = range(0, count, max(1, count // _SAMPLED_CHARACTERS))
    unknown = sum(_is_unknown(layer, index) for index in sample)
    if unknown <= len(sample) / 4:
        return False
    return unknown >= len(sample) / 2 or not _RIGHT_TO_LEFT.search(layer.get_text_range())


def text_of(layer: pdfium.PdfTextPage, without: Set[int], notes: list[str]) -> str:
    """Reads the layer, leaving out the characters at the given indices."""
    text: str = layer.get_text_range()
    if _RIGHT_TO_LEFT.search(text):
        text = _glyph_by_glyph(layer, without)
    elif skipped := without | (_spaces_inside_words(layer) if _SPACED.search(text) else set()):
        runs = groupby(range(layer.count_chars()), key=skipped.__contains__)
        kept = (list(run) for is_skipped, run in runs if not is_skipped)
        text = re.sub(" +", " ", "".join(layer.get_text_range(run[0], len(run)) for run in kept))
    if _LIGATURE.search(text):
        text = _LIGATURE.sub(lambda joined: unicodedata.normalize("NFKC", joined[0]), text)
        notes.append("Ligatures were spelt out as their letters.")
    return tidy_lines(_LINE_END_HYPHEN.sub("-\n", text))


def tidy_lines(text: str) -> str:
    return "\n".join(filter(None, map(str.strip, text.replace(PAGE_BREAK, " ").splitlines())))


def _spaces_inside_words(layer: pdfium.PdfTextPage) -> set[int]:
    """Finds the narrow gaps in letter-spaced lines. PDFium gives every gap as one space."""
    codes = (pdfium.raw.FPDFText_GetUnicode(layer, index) for index in range(layer.count_chars()))
    inside: set[int] = set()
    for run in _SPACED.finditer("".join(chr(min(code, 0xFFFF)) for code in codes)):
        boxes = [layer.get_charbox(index, loose=True) for index in range(*run.span(), 2)]
        gaps = [max(b[0] - a[2], a[0] - b[2], b[1] - a[3], a[1] - b[3]) for a, b in pairwise(boxes)]
        size = max(boxes[0][2] - boxes[0][0], boxes[0][3] - boxes[0][1])
        wide = median_low(gaps) + _WORD_GAP * size
        if max(gaps) > wide:
            inside.update(run.start() + 1 + 2 * at for at, gap in enumerate(gaps) if gap <= wide)
    return inside


def _is_unknown(layer: pdfium.PdfTextPage, index: int) -> bool:
    """PDFium then gives the font's own code, which in old TeX fonts is the right letter."""
    if pdfium.raw.FPDFText_HasUnicodeMapError(layer, index) != 1:
        return False
    if not 0x20 <= pdfium.raw.FPDFText_GetUnicode(layer, index) < 0x7F:
        return True
    drawn = layer.get_textobj(index)
    return bool(drawn and drawn.get_font().get_base_name())  # those fonts have no name


def _glyph_by_glyph(layer: pdfium.PdfTextPage, without: Set[int]) -> str:
    """PDFium reverses right-to-left text by character, even within a ligature such as lam-alef."""
    kept = (index for index in range(layer.count_chars()) if index not in without)
    known = (index for index in kept if not _is_unknown(layer, index))
    pieces = []
    for _, indices in groupby(known, key=layer.get_charbox):
        glyph = "".join(chr(pdfium.raw.FPDFText_GetUnicode(layer, index)) for index in indices)
        pieces.append(re.sub("[\u0590-\u08ff]+", lambda run: run[0][::-1], glyph))
    return "".join(pieces).encode("utf-16", "surrogatepass").decode("utf-16", "replace")
