"""Two pictures laid over each other by a map, and compared place by place."""

import math
from dataclasses import dataclass
from functools import cached_property

import cv2
import numpy as np

from forensics_app.analysis.pictures.canvas import Canvas, edge_strength
from forensics_app.ccdae import geometry
from forensics_app.ccdae.geometry import smooth, warped
from forensics_app.ccdae.warp import Warp

_SIDE = 256  # pixels across the matched area, where both pictures have that many
_LEAST_SIDE = 96
_MOST_SIDE = 900
_SLANTED = 1.5
_WINDOW = 4.0
BLEED = 6  # pixels that a strong difference seems to reach beyond itself
_RIM = 4  # pixels along an edge or a mask, where the filters see past it
_NOISE = 0.5  # grey levels of band-passed contrast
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
    def _tones(self) -> tuple[np.ndarray, np.ndarray]:
        return self._fine(_grey(self.a)), self._fine(_grey(self.b))

    def _fine(self, values: np.ndarray) -> np.ndarray:
        return np.asarray((smooth(values, 1) - smooth(values, 2.5)) * self.known)

    @cached_property
    def contrasts(self) -> tuple[np.ndarray, np.ndarray]:
        """How much fine detail each picture has at each place."""
        return _contrast(self._tones[0]), _contrast(self._tones[1])

    @cached_property
    def correlation(self) -> np.ndarray:
        """Of fine detail: in tone, which survives blur, or in edges, which survive new colours."""
        edges = self._fine(edge_strength(self.a)), self._fine(edge_strength(self.b))
        return np.asarray(np.maximum(_correlation(*self._tones), _correlation(*edges)))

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
        return np.asarray(self.colour_misses[0] > _SAME_COLOUR)

    @cached_property
    def colour_misses(self) -> list[np.ndarray]:
        """Of each picture's colours, as foretold from the other's; the better way first."""
        if not self.agrees.any():
            return []
        a, b = (smooth(pixels.astype(np.float32), 2) for pixels in (self.a, self.b))
        # A grey copy follows from its source, but not the source from the copy.
        misses = [_colour_miss(a, b, self.agrees), _colour_miss(b, a, self.agrees)]
        return sorted(misses, key=lambda miss: miss[self.agrees].mean())

    @cached_property
    def _wiped(self) -> list[np.ndarray]:
        return [cv2.medianBlur(cv2.cvtColor(p, cv2.COLOR_RGB2GRAY), 15) for p in (self.a, self.b)]

    def is_ink(self, area: np.ndarray) -> bool:
        """Whether the thin strokes in an area are darker than their ground in both pictures."""
        pictures = zip((self.a, self.b), self._wiped, strict=True)
        return all((_grey(pixels) - ground)[area].mean() < 0 for pixels, ground in pictures)

    def underlying(self, area: np.ndarray) -> float:
        """How well the broad shapes in an area correlate once thin strokes are wiped away."""
        weight = area.astype(np.float32)
        spread = np.maximum(smooth(weight, 12), 1e-6)
        # Signs alone, so that one bold shape counts for no more than its area.
        a, b = (
            np.tanh((grey - smooth(grey * weight, 12) / spread)[area] / 2) for grey in self._wiped
        )
        return float(a @ b / max(math.sqrt((a @ a) * (b @ b)), 1e-6))


def overlay_of(
    a: Canvas, b: Canvas, warp: Warp, focus: np.ndarray, negative: bool = False
) -> Overlay:
    """The view is as fine as suits the outline `focus` on canvas A, and both pictures allow."""
    mapping = warp.matrix
    overlap = geometry.clip(a.frame, b.frame, mapping)
    extent = np.ptp(overlap, axis=0)
    side = math.sqrt(max(geometry.area(focus), geometry.area(overlap) / 9, 1))
    sharpest = min(a.sharpness, b.sharpness * geometry.pose_of(mapping, focus.mean(axis=0)).scale)
    zoom = min(max(min(_SIDE / side, sharpest), _LEAST_SIDE / side), _MOST_SIDE / extent.max())
    to_view, size = geometry.view_of(overlap, zoom)

    outline = geometry.transform(to_view, overlap)
    present = geometry.fill([outline / size], size[::-1])
    if warp.drift is not None:
        present &= warp.lands_on(b.size, to_view, size)
    for canvas, way in ((a, Warp(np.eye(3))), (b, warp)):
        if canvas.hidden.any():
            present &= way.pull(canvas.hidden.astype(np.float32), to_view, size) < 0.01
    rim = np.ones((2 * _RIM + 1,) * 2)
    known = cv2.erode(present.astype(np.uint8), rim, borderValue=(0,)) > 0
    pixels_a, pixels_b = warped(a.pixels, to_view, size), warp.pull(b.pixels, to_view, size)
    if warp.drift is not None or geometry.pose_of(mapping, focus.mean(axis=0)).stretch > _SLANTED:
        # A slanted or curved surface loses detail one way, so A is given the same loss.
        pixels_a = _blurred_as(pixels_a, to_view @ np.linalg.inv(mapping), b.sharpness)
    return Overlay(to_view, outline, pixels_a, 255 - pixels_b if negative else pixels_b, known)


def _blurred_as(pixels: np.ndarray, from_b: np.ndarray, sharpness: float) -> np.ndarray:
    size = pixels.shape[1], pixels.shape[0]
    centre = geometry.transform(np.linalg.inv(from_b), np.array([size]) / 2)[0]
    spans = np.linalg.norm(geometry.linear_part(from_b, centre), axis=1) / sharpness
    across, down = 0.5 * np.sqrt((spans * spans - 1).clip(1e-3))
    return cv2.GaussianBlur(pixels, (0, 0), across, sigmaY=down)


def _grey(pixels: np.ndarray) -> np.ndarray:
    return cv2.cvtColor(pixels.astype(np.float32), cv2.COLOR_RGB2GRAY)


def _contrast(band: np.ndarray) -> np.ndarray:
    return np.asarray(np.sqrt(smooth(band * band, _WINDOW)))


def _correlation(a: np.ndarray, b: np.ndarray) -> np.ndarray:
    floor = np.maximum(_contrast(a), _NOISE) * np.maximum(_contrast(b), _NOISE)
    return np.asarray(smooth(a * b, _WINDOW) / floor)


def _colour_miss(source: np.ndarray, target: np.ndarray, trusted: np.ndarray) -> np.ndarray:
    terms = np.dstack([source / 255, (source / 255) ** 2, np.ones(source.shape[:2], np.float32)])
    weights = np.linalg.lstsq(terms[trusted][::5], target[trusted][::5], rcond=1e-3)[0]
    return np.asarray(np.abs((terms @ weights).clip(0, 255) - target).max(axis=2))
