"""What two pictures may share without sharing a work: a logo, a frame, a template or a mock-up."""

import cv2
import numpy as np

from forensics_app.analysis.pictures.canvas import Canvas
from forensics_app.analysis.pictures.overlay import BLEED, Overlay
from forensics_app.ccdae import geometry
from forensics_app.ccdae.warp import Warp

_MARK_SHARE = 0.08  # a detail that is smaller than this in both works may be a logo
_STRIP_SHARE = 0.2  # and so may a strip, such as a caption, up to this share
_STRIP_LENGTH = 3.5
_CORE = 0.6  # of a part's width and height
_LEAST_DESIGN = 0.004  # of the area
_LEAST_INTEREST = 0.3
_EVEN, _EVEN_SHARE = 10, 0.65  # 8-bit levels in five pixels, over this much of the way round
_INK, _LEAST_INK = 30, 0.12  # levels from the ground, over this much of the design
_PANEL = 0.85  # of the rectangle around it
_LARGE_PANEL = 0.04  # of the area


def is_mark(a: Canvas, b: Canvas, outline_a: np.ndarray, warp: Warp) -> bool:
    """Small in both works and the main content of neither, as a logo or a caption is."""
    sides = [(a, [outline_a]), (b, [warp.transform_outline(outline_a)])]
    if max(canvas.detail_share(outlines) for canvas, outlines in sides) > 0.8:
        return False
    short, long = sorted(cv2.minAreaRect(outline_a.astype(np.float32))[1])
    limit = _STRIP_SHARE if long > _STRIP_LENGTH * short else _MARK_SHARE
    return all(canvas.share(outlines) < limit * _filled(canvas) for canvas, outlines in sides)


def _filled(canvas: Canvas) -> float:
    """The share that a cut-out picture fills. The margins of a flat graphic are part of it."""
    return 1.0 if canvas.ground is None or canvas.is_graphic else 1 - float(canvas.ground.mean())


def core_of(outline: np.ndarray) -> np.ndarray:
    """The middle of an outline, where two pictures in one frame have nothing in common."""
    centre = (outline.min(axis=0) + outline.max(axis=0)) / 2
    return np.asarray(centre + _CORE * (outline - centre))


def swapped_design(overlay: Overlay, shared: np.ndarray) -> np.ndarray | None:
    """Where two pictures that otherwise agree each display a design of their own, as a mask.

    Such an area lies within the outline `shared`, on one even ground. It is a large panel, or it
    holds much of what draws the eye in both. A caption is a strip, and a retouched object has no
    even ground.
    """
    disc = cv2.getStructuringElement(cv2.MORPH_ELLIPSE, (9, 9))
    solid = cv2.morphologyEx(overlay.differs.astype(np.uint8), cv2.MORPH_CLOSE, disc)
    count, labels = cv2.connectedComponents(cv2.morphologyEx(solid, cv2.MORPH_OPEN, disc))
    designs, total = np.zeros_like(overlay.known), overlay.known.sum()
    for label in range(1, count):
        unlike = _grown(labels == label, BLEED + 2) & overlay.recoloured & overlay.known
        if unlike.sum() < _LEAST_DESIGN * total:
            continue
        outline = geometry.hull(np.argwhere(unlike)[:, ::-1] + 0.5)
        short, long = sorted(cv2.minAreaRect(outline.astype(np.float32))[1])
        if long > _STRIP_LENGTH * short or geometry.share_within([shared], outline) < 0.7:
            continue
        design = overlay.inside(outline)
        if any(
            all(_stands_on_even_ground(pixels, design, gap) for pixels in (overlay.a, overlay.b))
            for gap in (1, 3, 6)
        ):
            designs |= design
            if design.sum() > max(_PANEL * short * long, _LARGE_PANEL * total):
                return designs
    if not designs.any():
        return None
    interests = (_interest(pixels) * overlay.known for pixels in (overlay.a, overlay.b))
    least = min(interest[designs].sum() / max(interest.sum(), 1e-9) for interest in interests)
    return designs if least > _LEAST_INTEREST else None


def _stands_on_even_ground(pixels: np.ndarray, design: np.ndarray, gap: int) -> bool:
    grown = _grown(design, gap).astype(np.uint8)
    [path, *_], _ = cv2.findContours(grown, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_NONE)
    x, y = np.asarray(path, int)[:, 0].T
    around = pixels[y, x].astype(float)
    steps = np.abs(around - np.roll(around, 5, axis=0)).max(axis=1)
    inked = np.abs(pixels[design] - np.median(around, axis=0)).max(axis=1) > _INK
    return bool((steps < _EVEN).mean() > _EVEN_SHARE and inked.mean() > _LEAST_INK)


def _grown(mask: np.ndarray, reach: int) -> np.ndarray:
    return np.asarray(cv2.dilate(mask.astype(np.uint8), np.ones((2 * reach + 1,) * 2)) > 0)


def _interest(pixels: np.ndarray) -> np.ndarray:
    """Corners that outlast the wiping away of small print, the more so near the middle."""
    channels = cv2.split(cv2.medianBlur(pixels, 5))
    corners = np.sqrt(np.sum([cv2.cornerMinEigenVal(one, 7) for one in channels], axis=0).clip(0))
    rows, columns = (cv2.getGaussianKernel(side, 0.3 * side) for side in pixels.shape[:2])
    return np.asarray((corners - 0.01).clip(0) * (rows @ columns.T))
