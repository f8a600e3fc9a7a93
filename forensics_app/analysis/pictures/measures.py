"""What is measured of an element, since the model is lax about it: colour, place and size."""

import re

import cv2
import numpy as np

from forensics_app.analysis.pictures.canvas import Canvas, edge_strength
from forensics_app.ccdae import geometry
from forensics_app.records.ladder import Facet

_HUES = ((14, "red"), (40, "orange"), (68, "yellow"), (170, "green"), (258, "blue"))
_OLIVE = 52  # a dark yellow beyond this hue is called green
_LAST_HUES = ((305, "purple"), (342, "pink"), (361, "red"))
# What people may call a colour of each name.
_ALSO_CALLED = {
    "red": "red pink orange brown maroon",
    "orange": "orange red yellow brown gold golden tan",
    "yellow": "yellow orange gold golden beige tan cream blonde",
    "brown": "brown orange red beige tan gold golden yellow blonde",
    "green": "green teal turquoise",
    "blue": "blue teal turquoise navy",
    "purple": "purple violet pink blue",
    "pink": "pink red purple",
    "white": "white cream beige silver gray grey",
    "gray": "gray grey silver white black",
    "black": "black gray grey navy",
}
COLOURS = tuple(_ALSO_CALLED)
_COLOUR_WORD = re.compile(
    rf"\b(?:{'|'.join(sorted(set(' '.join(_ALSO_CALLED.values()).split())))})\b"
)
_COLOUR_BEFORE_NOUN = re.compile(
    rf"(?:(?:light|dark) )?{_COLOUR_WORD.pattern} (?:and |colou?r(?:ed)? )?"
    r"(?!(?:on|in|with|and)\b)(?=\S)"
)
_TRACE = 0.025  # of a box
_FLAT = 2.5  # of `edge_strength`
_LOOK_SIDE = 64
_AROUND = 0.15  # of a box, as its ground
_LEAST_PIXELS = 64
_LEAST_FIGURE = 0.15  # of its box
_ASIDE = 0.36  # of the frame, from its edge
_CLEARLY = 0.35  # of a thing's size
_BESIDE = 3.0
_WAYS = {"left", "right", "top", "bottom", "center", "above", "below"}
_LARGER = 1.5  # in area
_TURNED = 1.3  # in proportions


def colour_names(pixels: np.ndarray) -> np.ndarray:
    hue, saturation, value = cv2.split(
        cv2.cvtColor(pixels.astype(np.float32) / 255, cv2.COLOR_RGB2HSV)
    )
    ends, names = zip(*_HUES, *_LAST_HUES, strict=True)
    named = np.array(names, dtype="U6")[np.searchsorted(ends, hue, side="right")]
    warm = np.isin(named, ("orange", "yellow"))
    named[warm & (value * (0.5 + saturation) < 0.78)] = "brown"
    named[(named == "brown") & (hue > _OLIVE)] = "green"
    named[(named == "red") & (saturation < 0.45)] = "brown"
    named[np.isin(named, ("brown", "red")) & ~warm & (value > 0.75) & (saturation < 0.5)] = "pink"
    plain = saturation * value < np.where(warm & (value > 0.7), 0.22, 0.1)
    named[plain] = np.where(value[plain] > 0.68, "white", "gray")
    named[value < np.where(plain, 0.27, 0.16)] = "black"
    return named


class Look:
    """One box of a canvas, with the thing in it told from its ground."""

    def __init__(self, canvas: Canvas, box: np.ndarray) -> None:
        corners = geometry.rectangle(*box.clip(0, 1)) * canvas.size
        reach = _AROUND * np.ptp(corners, axis=0).clip(4)
        low, high = (corners[0] - reach).clip(0), np.minimum(corners[2] + reach, canvas.size)
        zoom = _LOOK_SIDE / (high - low)
        to_look = geometry.scaling(*zoom, *(-low * zoom))
        pixels = geometry.warped(canvas.pixels, to_look, (_LOOK_SIDE,) * 2)
        focus = geometry.fill([geometry.transform(to_look, corners) / _LOOK_SIDE], pixels.shape)
        self._focus = focus if focus.any() else ~focus
        self._names = colour_names(pixels)
        self.busyness = float(edge_strength(pixels)[self._focus].mean())
        self.figure = _figure(pixels, self._focus)
        is_whole = self.figure.sum() > _LEAST_FIGURE * self._focus.sum()
        self._thing = self.figure if is_whole else self._focus

    def share(self, colour: str, loosely: bool = False) -> float:
        """Of the thing."""
        return float(
            np.isin(self._names[self._thing], _called(colour) if loosely else colour).mean()
        )

    @property
    def is_empty(self) -> bool:
        return bool(self.figure.mean() < _TRACE and self.busyness < _FLAT)

    def likeness(self, other: "Look") -> float:
        """The share of two things that is of the same colours, or nearly."""
        return sum(min(self.share(colour), other.share(colour, True)) for colour in COLOURS)

    def bears_out(self, phrase: str) -> bool:
        """Whether the box has every colour that a phrase names."""
        named = _COLOUR_WORD.findall(phrase)
        return all(
            np.isin(self._names[self._focus], _called(word)).mean() >= _TRACE for word in named
        )


def _figure(pixels: np.ndarray, focus: np.ndarray) -> np.ndarray:
    """What in the focus is unlike the ground around it, by GrabCut."""
    if min(focus.sum(), (~focus).sum()) < _LEAST_PIXELS:
        return np.zeros_like(focus)
    marks = np.where(focus, cv2.GC_PR_FGD, cv2.GC_BGD).astype(np.uint8)
    cv2.setRNGSeed(0)
    models = np.zeros((1, 65)), np.zeros((1, 65))
    cv2.grabCut(pixels, marks, (0, 0, 0, 0), *models, 3, cv2.GC_INIT_WITH_MASK)
    return np.asarray(marks == cv2.GC_PR_FGD)


def _called(word: str) -> list[str]:
    return [name for name, words in _ALSO_CALLED.items() if word in words.split()]


def without_colours(phrase: str) -> str:
    """Gives "a cat" for "a black cat", but "an orange" as it is."""
    return _COLOUR_BEFORE_NOUN.sub("", phrase)


def place_words(box: np.ndarray) -> str:
    """Where a box lies in the frame. Empty where it is too large or too near a boundary to say."""
    words = []
    for low, high, names in zip(
        box[:2],
        box[2:],
        (("left", "right"), ("top", "bottom")),
        strict=True,
    ):
        middle = (low + high) / 2
        first, last = middle < _ASIDE and high < 0.6, middle > 1 - _ASIDE and low > 0.4
        central = abs(middle - 0.5) < 0.1 and high - low < 0.7
        words.append(names[0] if first else names[1] if last else "" if central else None)
    across, down = words
    if down:
        return f"at the {down} {across or ''}".strip()
    return f"on the {across}" if across else "in the center" if across == down == "" else ""


def relation_words(one: np.ndarray, other: np.ndarray) -> str:
    """How one crop lies to another, from their corners in pixels. Empty where that is unclear."""
    gap = one.mean(axis=0) - other.mean(axis=0)
    reach = np.abs(gap) / np.maximum(np.ptp(one, axis=0), np.ptp(other, axis=0)).clip(1)
    axis = int(reach.argmax())
    if not _CLEARLY <= reach[axis] <= _BESIDE or reach[1 - axis] > 0.8 * reach[axis]:
        return ""
    return (("to the left of", "to the right of"), ("above", "below"))[axis][int(gap[axis] > 0)]


def exclude(words: str, others: str) -> bool:
    """Whether two places or relations cannot be one thing's. "On the left" is true too of what is
    at the top left."""
    ways = [set(one.split()) & _WAYS for one in (words, others)]
    return all(ways) and not ways[0] & ways[1]


def move_words(a: np.ndarray, b: np.ndarray) -> tuple[Facet, tuple[str, str]] | None:
    """What is said of a thing in A and in B, from its corners in each, once B is laid over A."""
    (width_a, height_a), (width_b, height_b) = extents = np.ptp([a, b], axis=1).clip(1)
    gap, areas = b.mean(axis=0) - a.mean(axis=0), extents.prod(axis=1)
    axis = int(np.abs(gap).argmax())
    is_shifted = abs(gap[axis]) >= _CLEARLY * extents[:, axis].max()
    growth, widening = areas[1] / areas[0], (width_b / height_b) / (width_a / height_a)
    if is_shifted:
        ways = (("further left", "further right"), ("higher up", "lower down"))[axis]
        return "place", ways if gap[axis] > 0 else ways[::-1]
    if max(widening, 1 / widening) >= _TURNED:
        shapes = "with a taller outline", "with a wider outline"
        return "size", shapes if widening > 1 else shapes[::-1]
    if max(growth, 1 / growth) >= _LARGER:
        sizes = "of a smaller size", "of a larger size"
        return "size", sizes if growth > 1 else sizes[::-1]
    return None
