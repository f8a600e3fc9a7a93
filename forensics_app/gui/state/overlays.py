"""B in A's frame, for the views that lay one over the other."""

from dataclasses import dataclass

from PIL import Image, ImageChops, ImageOps

from forensics_app.gui.state.pyramid import Pyramid
from forensics_app.records.containment import MatchedPart
from forensics_app.reporting.plates import aligned

_LONGEST_SIDE = 3000
_VEIL = (128, 128, 128, 215)  # over what B does not reach, where there is no difference to show


@dataclass(frozen=True)
class Overlays:
    aligned: Pyramid
    difference: Pyramid


def overlays(a: Image.Image, b: Image.Image, part: MatchedPart) -> Overlays:
    if max(a.size) > _LONGEST_SIDE:
        a = ImageOps.contain(a, (_LONGEST_SIDE, _LONGEST_SIDE))
    moved = aligned(a, b, part)
    difference = Image.new("RGBA", a.size, _VEIL)
    difference.paste(ImageChops.difference(a, moved.convert("RGB")), mask=moved.getchannel("A"))
    return Overlays(Pyramid(moved), Pyramid(difference))
