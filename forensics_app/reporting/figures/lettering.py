"""The type that charts are lettered in, and how much room it takes. Lengths are in points."""

import unicodedata
from functools import cache
from typing import Any

from matplotlib.font_manager import fontManager
from PIL import ImageFont

from forensics_app.records.paths import shipped_folder

FAMILIES = ["Source Sans 3", "DejaVu Sans"]
SIZE = 8.0
LEADING = 9.4

_REGULAR = shipped_folder("templates") / "fonts" / "SourceSans3-Regular.ttf"
_EM = 1000

for _file in (_REGULAR, _REGULAR.with_stem("SourceSans3-Semibold")):
    fontManager.addfont(_file)


def lettering(colour: str, bold: bool = False) -> dict[str, Any]:
    """Text properties. Math text is off, so that `$` prints as typed."""
    return {
        "color": colour,
        "fontfamily": FAMILIES[:1] if bold else FAMILIES,  # the second has no such weight
        "fontsize": SIZE,
        "fontweight": 600 if bold else 400,
        "parse_math": False,
    }


@cache
def _font() -> ImageFont.FreeTypeFont:
    return ImageFont.truetype(_REGULAR, _EM)


@cache
def _advance(character: str) -> float:
    if unicodedata.east_asian_width(character) in "WF":
        return SIZE
    return _font().getlength(character) * SIZE / _EM


def width_of(text: str) -> float:
    """Without kerning, because WeasyPrint sets the text of an SVG letter by letter."""
    return sum(map(_advance, text))


def wrapped(text: str, width: float) -> list[str]:
    """Lines no wider than `width`. A word is broken only if it is wider than that itself."""
    lines: list[str] = []
    for word in text.split():
        if lines and width_of(f"{lines[-1]} {word}") <= width:
            lines[-1] += f" {word}"
            continue
        lines.append("")
        for character in word:
            if lines[-1] and width_of(lines[-1] + character) > width:
                lines.append("")
            lines[-1] += character
    return lines
