"""Two pictures laid over each other by a map, and compared place by place."""

import math
from dataclasses import dataclass
from functools import cached_property

import cv2
import numpy as np

from forensics_app.analysis.pictures.canvas import Canvas, scaled_size, warped
from forensics_app.ccdae import geometry

_SIDE = 256  # pixels across the matched area, where both pictures have that many
_LEAST_SIDE = 96
_MOST_SIDE = 900
_WINDOW = 4.0
_RIM = 4  # pixels along an edge or a mask, where the filters see past it
_NOISE = 0.3  # grey levels of band-passed contrast
_FLAT = 1.2
_AGREEMENT = 0.55  # local correlation
_SAME_COLOUR = 24.0  # 8-bit levels, after the overall recolouring is allowed for


@dataclass(frozen=True, eq=False)
class Overlay:
    """Both pictures in one view, which is a scaled window on canvas A."""

    to_view: np.ndarray
    overlap: np.ndarray  # the outline, in the view, of where both pictures are present
    a: np.ndarray
    b: np.ndarray
    known: np.ndarray  # within the overlap, and clear of its rim and of masks

    def inside(self, outline: np.ndarray) -> np.ndarray:
        return geometry.fill([outline / self.known.shape[::-1]], self.known.shape)

    @cached_property
    def _bands(self) -> tuple[np.ndarray, np.ndarray]:
        a, b = (_grey(pixels) for pixels in (self.a, self.b))
        a, b = ((smooth(grey, 1) - smooth(grey, 2.5)) * self.known for grey in (a, b))
        return a, b

    @cached_property
    def contrasts(self) -> tuple[np.ndarray, np.ndarray]:
        """How much fine detail each picture has at each place."""
        a, b = (np.sqrt(smooth(band * band, _WINDOW)) for band in self._bands)
        return a, b

    @cached_property
    def correlation(self) -> np.ndarray:
        """Of fine detail, so that a change of colour, brightness or contrast leaves it alone."""
        (a, b), (contrast_a, contrast_b) = self._bands, self.contrasts
        floor = np.maximum(contrast_a, _NOISE) * np.maximum(contrast_b, _NOISE)
        return np.asarray(smooth(a * b, _WINDOW) / floor)

    @cached_property
    def agrees(self) -> np.ndarray:
        return np.asarray(self.known & (self.correlation > _AGREEMENT))

    @cached_property
    def differs(self) -> np.ndarray:
        """Where there is detail that does not agree, or flat paint of another colour."""
        flat = np.maximum(*self.contrasts) < _FLAT
        return np.asarray(self.known & ~self.agrees & (~flat | self.recoloured))

    @cached_property
    def recoloured(self) -> np.ndarray:
        """Where the colours depart from the one recolouring that explains the agreeing places."""
        if not self.agrees.any():
            return self.known
        a, b = (smooth(pixels.astype(np.float32), 2) for pixels in (self.a, self.b))
        # A grey copy follows from its source, but not the source from the copy.
        misses = [_colour_miss(a, b, self.agrees), _colour_miss(b, a, self.agrees)]
        return np.asarray(min(misses, key=lambda miss: miss[self.agrees].mean()) > _SAME_COLOUR)

    def underlying(self, area: np.ndarray) -> float:
        """How well the broad shapes in an area correlate once thin strokes are wiped away.

        Two pictures under one watermark agree in the strokes alone.
        """
        wiped = [cv2.medianBlur(cv2.cvtColor(p, cv2.COLOR_RGB2GRAY), 15) for p in (self.a, self.b)]
        weight = area.astype(np.float32)
        spread = np.maximum(smooth(weight, 12), 1e-6)
        # Signs alone, so that one bold shape counts for no more than its area.
        a, b = (np.tanh((grey - smooth(grey * weight, 12) / spread)[area] / 2) for grey in wiped)
        return float(a @ b / max(math.sqrt((a @ a) * (b @ b)), 1e-6))


def overlay_of(
    a: Canvas, b: Canvas, mapping: np.ndarray, focus: np.ndarray, negative: bool = False
) -> Overlay:
    """The view is as fine as suits the outline `focus` on canvas A, and both pictures allow."""
    overlap = geometry.clip(a.frame, b.frame, mapping)
    corner, extent = overlap.min(axis=0), np.ptp(overlap, axis=0)
    side = math.sqrt(max(geometry.area(focus), geometry.area(overlap) / 9, 1))
    sharpest = min(1, geometry.pose_of(mapping, focus.mean(axis=0)).scale)
    zoom = min(max(min(_SIDE / side, sharpest), _LEAST_SIDE / side), _MOST_SIDE / extent.max())
    size = scaled_size(extent, zoom)
    to_view = geometry.scaling(zoom, zoom, *(-zoom * corner))
    from_b = to_view @ np.linalg.inv(mapping)

    outline = geometry.carry(to_view, overlap)
    present = geometry.fill([outline / size], size[::-1])
    for canvas, way in ((a, to_view), (b, from_b)):
        if canvas.hidden.any():
            present &= warped(canvas.hidden.astype(np.float32), way, size) < 0.01
    rim = np.ones((2 * _RIM + 1,) * 2)
    known = cv2.erode(present.astype(np.uint8), rim, borderValue=(0,)) > 0
    pixels_b = warped(b.pixels, from_b, size)
    pixels_a = warped(a.pixels, to_view, size)
    return Overlay(to_view, outline, pixels_a, 255 - pixels_b if negative else pixels_b, known)


def smooth(values: np.ndarray, sigma: float) -> np.ndarray:
    return cv2.GaussianBlur(values.astype(np.float32), (0, 0), sigma)


def _grey(pixels: np.ndarray) -> np.ndarray:
    return cv2.cvtColor(pixels.astype(np.float32), cv2.COLOR_RGB2GRAY)


def _colour_miss(source: np.ndarray, target: np.ndarray, trusted: np.ndarray) -> np.ndarray:
    terms = np.dstack([source / 255, (source / 255) ** 2, np.ones(source.shape[:2], np.float32)])
    weights = np.linalg.lstsq(terms[trusted][::5], target[trusted][::5], rcond=1e-3)[0]
    return np.asarray(np.abs((terms @ weights).clip(0, 255) - target).max(axis=2))
