"""Judges whether the contours of two pictures follow a warp, whatever became of the surface."""

from dataclasses import dataclass, replace
from functools import cached_property

import cv2
import numpy as np

from forensics_app.analysis.pictures.canvas import Canvas
from forensics_app.analysis.pictures.located import Part
from forensics_app.analysis.pictures.overlay import overlay_of
from forensics_app.analysis.pictures.setting import core_of, is_mark
from forensics_app.ccdae import geometry
from forensics_app.ccdae.contours import contour_field, distinct_agreement, padded_field
from forensics_app.ccdae.geometry import smooth
from forensics_app.ccdae.warp import Warp

# The side of the view and the reach of the rival shifts, in pixels, and the bar. A freehand copy
# or a thinner stroke keeps only the broad lines, where chance does better too.
FINE, BROAD = (128, 6, 0.10), (40, 4, 0.35)
_LEAST_PIXELS = 56  # across the window, in the coarser picture
_LEAST_LINES = 0.04  # mean energy of a field; a few plain edges give less
_AGREES = 0.3  # local correlation
_GRAPHIC_AGREEMENT = 0.8
_LEAST_CORE = 0.15
_SHIFTED_RIVAL, _TURNED_RIVAL = 0.5, 0.7  # of the agreement in place
_IN_CHANGES = 0.5  # of the bar: the map is certain, and these are its worst places
_FILLS_WINDOW = 0.6


@dataclass(frozen=True, eq=False)
class Lines:
    """The contour fields of both pictures, in one view of a window on canvas A."""

    warp: Warp
    window: np.ndarray
    to_view: np.ndarray
    a: np.ndarray
    b: np.ndarray
    strength: float  # their distinct agreement, over its bar

    @cached_property
    def fits_turned(self) -> bool:
        """Whether a quarter turn fits nearly as well, as between two discs or two chequers."""
        return bool(self._slid(np.ascontiguousarray(-np.rot90(self.b))).max() > _TURNED_RIVAL)

    @cached_property
    def fits_elsewhere(self) -> bool:
        """Whether a map well away fits nearly as well, as between any two motifs on one grid."""
        scores = self._slid(self.b)
        middle = scores.shape[1] // 2, scores.shape[0] // 2
        cv2.circle(scores, middle, max(round(0.08 * np.sqrt(self.a[..., 0].size)), 4), (0,), -1)
        return bool(scores.max() > _SHIFTED_RIVAL) or self.fits_turned

    def _slid(self, field: np.ndarray) -> np.ndarray:
        """A's agreement with a field at each shift, over its agreement with B in place."""
        padded = padded_field(field, max(field.shape) // 2)
        return np.asarray(cv2.matchTemplate(padded, self.a, cv2.TM_CCORR) / (self.a * self.b).sum())


def compare_lines(a: Canvas, b: Canvas, warp: Warp, window: np.ndarray) -> Lines:
    """At the scale, fine or broad, that stands the higher against its bar."""
    scales = (_lines(a, b, warp, window, *scale) for scale in (FINE, BROAD))
    return max(scales, key=lambda lines: lines.strength)


def _lines(
    a: Canvas, b: Canvas, warp: Warp, window: np.ndarray, side: int, reach: int, bar: float
) -> Lines:
    to_view, size = geometry.view_of(window, side / np.sqrt(np.ptp(window, axis=0).prod()))
    known = geometry.fill([geometry.transform(to_view, window) / size], size[::-1])
    known &= warp.lands_on(b.size, to_view, size)
    known = cv2.erode(known.astype(np.uint8), np.ones((3, 3)), borderValue=(0,)) > 0
    ways = (a, Warp(np.eye(3))), (b, warp)
    for canvas, way in ways:
        if canvas.hidden.any():
            known &= smooth(way.pull(canvas.hidden.astype(np.float32), to_view, size), 1) < 0.05
    x, y = (contour_field(way.pull(c.pixels, to_view, size)) * known[..., None] for c, way in ways)
    energy = max(np.sqrt((x * x).sum(2).mean() * (y * y).sum(2).mean()), _LEAST_LINES)
    score = float(distinct_agreement(x, y, reach).mean() / energy)
    return Lines(warp, window, to_view, x, y, score / bar)


def redrawing(a: Canvas, b: Canvas, lines: Lines) -> Part | None:
    """The part over which the contours agree, of lines that have passed their bar."""
    warp, window = lines.warp, lines.window
    areas = ((a, window), (b, warp.transform(window)))
    if min(np.sqrt(geometry.area(one)) * canvas.sharpness for canvas, one in areas) < _LEAST_PIXELS:
        return None
    agrees, energies = _agreeing_lines(lines)
    if not agrees.any():
        return None
    in_view = geometry.hull(np.argwhere(agrees)[:, ::-1] + 0.5)
    core = geometry.fill([core_of(in_view) / agrees.shape[::-1]], agrees.shape)
    agreement, in_core = (
        max(float(own[area & agrees].sum() / max(own[area].sum(), 1e-9)) for own in energies)
        for area in (np.ones_like(core), core)
    )
    if in_core < _LEAST_CORE or (a.is_graphic and b.is_graphic and agreement < _GRAPHIC_AGREEMENT):
        return None
    outline = geometry.transform(np.linalg.inv(lines.to_view), in_view)
    if geometry.area(outline) >= _FILLS_WINDOW * geometry.area(window):
        margins_agree = b.ground is not None and geometry.area(window) > 0.95 * geometry.area(
            a.content
        )
        outline = geometry.clip(a.frame, b.frame, warp.matrix) if margins_agree else window
    if is_mark(a, b, outline, warp):
        return None
    return Part("contours", warp, outline, warp.transform_outline(outline), 0, agreement)


def changes_are_redrawn(a: Canvas, b: Canvas, part: Part) -> bool:
    """Whether the contours of a reproduced part agree where its fine detail differs."""
    overlay = overlay_of(a, b, part.warp, part.outline_a)
    unchanged = a.on_detail(smooth(overlay.differs, 10) < 0.2, np.linalg.inv(overlay.to_view))
    lines = compare_lines(a.without([unchanged]), b, part.warp, part.outline_a)
    return lines.strength > _IN_CHANGES


def _agreeing_lines(lines: Lines) -> tuple[np.ndarray, list[np.ndarray]]:
    """Where the contours agree, and how much contour each picture has at each place."""
    blur = max(lines.a.shape[:2]) / 40
    products = ((lines.a, lines.b), (lines.a, lines.a), (lines.b, lines.b))
    both, own_a, own_b = (smooth((x * y).sum(2), blur) for x, y in products)
    agrees = (both > _AGREES * np.sqrt(own_a * own_b).clip(_LEAST_LINES)).astype(np.uint8)
    specks = np.ones((2 * round(blur) + 1,) * 2)
    return cv2.morphologyEx(agrees, cv2.MORPH_OPEN, specks) > 0, [own_a, own_b]


def in_one_weight(a: Canvas, b: Canvas) -> tuple[Canvas, Canvas]:
    """Two graphics in black on white, the finer with its strokes as thick as the other's."""
    weights = [_stroke_weight(a), _stroke_weight(b)]
    return _inked(a, max(weights) - weights[0]), _inked(b, max(weights) - weights[1])


def _stroke_weight(canvas: Canvas) -> float:
    """The usual width of a stroke, as a fraction of the design's size."""
    assert canvas.ground is not None
    depth = cv2.distanceTransform((~canvas.ground).astype(np.uint8), cv2.DIST_L2, 5)
    ridge = (depth > 0) & (depth >= cv2.dilate(depth, np.ones((3, 3))))
    return float(2 * np.median(depth[ridge]) / np.ptp(np.argwhere(depth), axis=0).max(initial=1))


def _inked(canvas: Canvas, thicker: float) -> Canvas:
    assert canvas.ground is not None
    size = np.ptp(np.argwhere(~canvas.ground), axis=0).max()
    gap = cv2.distanceTransform(canvas.ground.astype(np.uint8), cv2.DIST_L2, 5)
    paper = (255 * (gap - thicker * size / 2).clip(0, 1)).astype(np.uint8)
    return replace(canvas, pixels=geometry.resized(cv2.merge([paper] * 3), canvas.size))
