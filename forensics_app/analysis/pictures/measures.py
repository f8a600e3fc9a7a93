"""What is measured of an element, since the model is lax about it: colour, place and size."""

import re

import cv2
import numpy as np
from scipy.cluster.vq import vq

from forensics_app.analysis.pictures.canvas import edge_strength
from forensics_app.analysis.pictures.things import palette
from forensics_app.ccdae.geometry import resized
from forensics_app.records.work import Picture, Work

_HUES = ((14, "red"), (40, "orange"), (68, "yellow"), (170, "green"), (258, "blue"))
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
_COLOUR_WORD = re.compile(
    rf"\b(?:{'|'.join(sorted(set(' '.join(_ALSO_CALLED.values()).split())))})\b"
)
_TRACE = 0.015  # of a crop
_FLAT = 2.5  # of `edge_strength`
_MAIN_COLOUR = 0.2  # of a thing
_UNLIKE_GROUND = 22.0  # CIELAB
_ASIDE = 0.36  # of the frame, from its edge
_CLEARLY = 0.35  # of a thing's size
_BESIDE = 2.0
_LARGER = 1.5  # in area


def colour_names(pixels: np.ndarray) -> np.ndarray:
    hue, saturation, value = cv2.split(
        cv2.cvtColor(pixels.astype(np.float32) / 255, cv2.COLOR_RGB2HSV)
    )
    ends, names = zip(*_HUES, *_LAST_HUES, strict=True)
    named = np.array(names, dtype="U6")[np.searchsorted(ends, hue, side="right")]
    warm = np.isin(named, ("orange", "yellow"))
    named[warm & (value * (0.5 + saturation) < 0.78)] = "brown"
    named[(named == "red") & (saturation < 0.45)] = "brown"
    named[np.isin(named, ("brown", "red")) & ~warm & (value > 0.75) & (saturation < 0.5)] = "pink"
    plain = saturation * value < np.where(warm & (value > 0.7), 0.22, 0.1)
    named[plain] = np.where(value[plain] > 0.68, "white", "gray")
    named[value < np.where(plain, 0.27, 0.16)] = "black"
    return named


class Look:
    """One crop, with the thing in it told from its ground."""

    def __init__(self, crop: Work, focus: np.ndarray) -> None:
        assert isinstance(crop, Picture)
        pixels = resized(np.asarray(crop.picture), focus.shape[::-1])
        self._names = colour_names(pixels)
        lab = cv2.cvtColor(pixels.astype(np.float32) / 255, cv2.COLOR_RGB2Lab).astype(float)
        self.busyness = float(edge_strength(pixels)[focus].mean())
        rim = np.ones(focus.shape, bool)
        rim[3:-3, 3:-3] = False
        self.figure = np.zeros_like(focus)
        if (rim & ~focus).sum() > 0.3 * rim.sum():
            apart = vq(lab.reshape(-1, 3), palette(lab[rim & ~focus], 6))[1].reshape(focus.shape)
            self.figure = focus & (apart > _UNLIKE_GROUND)
        self._thing = self.figure if self.figure.sum() > 0.25 * focus.sum() else focus

    def share(self, colour: str, loosely: bool = False) -> float:
        """Of the thing."""
        return float(
            np.isin(self._names[self._thing], _called(colour) if loosely else colour).mean()
        )

    @property
    def is_empty(self) -> bool:
        return bool(self.figure.mean() < _TRACE and self.busyness < _FLAT)

    @property
    def figure_colour(self) -> str:
        names, counts = np.unique(self._names[self.figure], return_counts=True)
        return str(names[counts.argmax()]) if len(names) else ""

    def likeness(self, other: "Look") -> float:
        """The share of two things that is of the same colours."""
        return sum(min(self.share(colour), other.share(colour)) for colour in _ALSO_CALLED)

    @property
    def colours(self) -> list[str]:
        """The one or two that make up most of the thing."""
        ranked = sorted(_ALSO_CALLED, key=lambda colour: -self.share(colour))[:2]
        main = [colour for colour in ranked if self.share(colour) >= _MAIN_COLOUR]
        return main if sum(map(self.share, main)) >= 0.5 else []

    def bears_out(self, phrase: str) -> bool:
        """Whether the crop has every colour that a phrase names."""
        named = _COLOUR_WORD.findall(phrase)
        return all(np.isin(self._names, _called(word)).mean() >= _TRACE for word in named)


def _called(word: str) -> list[str]:
    return [name for name, words in _ALSO_CALLED.items() if word in words.split()]


def without_colours(phrase: str) -> str:
    """Gives "a cat" for "a black cat", but "an orange" as it is."""
    return re.sub(
        rf"(?:(?:light|dark) )?{_COLOUR_WORD.pattern} (?:and )?(?!(?:on|in|with|and)\b)(?=\S)",
        "",
        phrase,
    )


def place_words(corners: np.ndarray) -> str:
    """Where a crop lies, from its corners as fractions of the frame. Empty where it is too large
    or too near a boundary to say."""
    words = []
    for low, high, names in zip(
        corners.min(axis=0),
        corners.max(axis=0),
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


def shift_words(gap: np.ndarray, size: float) -> tuple[str, str] | None:
    """Of a thing in A and in B, where it lies `gap` further on in B."""
    axis = int(np.abs(gap).argmax())
    if abs(gap[axis]) < _CLEARLY * size:
        return None
    less, more = (("further left", "further right"), ("higher up", "lower down"))[axis]
    return (less, more) if gap[axis] > 0 else (more, less)


def size_words(area_a: float, area_b: float) -> tuple[str, str] | None:
    if max(area_a, area_b) < _LARGER * min(area_a, area_b):
        return None
    words = "of a smaller size", "of a larger size"
    return words if area_a < area_b else words[::-1]
