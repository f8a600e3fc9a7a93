"""What keeps blank pictures, logos and repeated finds from counting as matches."""

import cv2
import numpy as np

from forensics_app.analysis.pictures.canvas import Canvas
from forensics_app.analysis.pictures.located import Part
from forensics_app.ccdae import geometry

_LEAST_SIDE = 16  # pixels
_LEAST_DETAIL = 0.015  # of the area
_RIM = 0.07  # of each side, where a scan's edge gives even a blank sheet some detail
_MARK_SHARE = 0.08  # a detail that is smaller than this in both works may be a logo
_STRIP_SHARE = 0.2  # and so may a strip, such as a caption, up to this share
_STRIP_LENGTH = 3.5
_CORE = 0.6  # of a part's width and height


def why_unsearchable(canvas: Canvas) -> str:
    """What is wrong with the picture, worded to follow its name; empty if nothing is."""
    width, height = canvas.work.picture.size
    if min(width, height) < _LEAST_SIDE:
        return f"measures only {width} by {height} pixels"
    rows, columns = (round(_RIM * side) for side in canvas.detail.shape)
    if canvas.detail[rows : -rows or None, columns : -columns or None].mean() < _LEAST_DETAIL:
        return "is blank or nearly blank" + " outside its masks" * bool(canvas.hidden.any())
    return ""


def is_mark(a: Canvas, b: Canvas, outline_a: np.ndarray, mapping: np.ndarray) -> bool:
    """Small in both works and the main content of neither, as a logo or a caption is."""
    sides = [(a, [outline_a]), (b, [geometry.carry(mapping, outline_a)])]
    if max(canvas.detail_share(outlines) for canvas, outlines in sides) > 0.8:
        return False
    short, long = sorted(cv2.minAreaRect(outline_a.astype(np.float32))[1])
    limit = _STRIP_SHARE if long > _STRIP_LENGTH * short else _MARK_SHARE
    return max(canvas.share(outlines) for canvas, outlines in sides) < limit


def core_of(outline: np.ndarray) -> np.ndarray:
    """The middle of an outline, where two pictures in one frame have nothing in common."""
    centre = (outline.min(axis=0) + outline.max(axis=0)) / 2
    return np.asarray(centre + _CORE * (outline - centre))


def is_explained(parts: list[Part], mapping: np.ndarray, places: np.ndarray) -> bool:
    """A pattern or a symmetry inside one matched part gives further maps, which add nothing."""
    places_b = geometry.carry(mapping, places)
    return any(
        min(share_within(part.outline_a, places), share_within(part.outline_b, places_b)) > 0.5
        for part in parts
    )


def share_within(outline: np.ndarray, places: np.ndarray) -> float:
    contour = outline.astype(np.float32)
    return float(np.mean([cv2.pointPolygonTest(contour, p, False) >= 0 for p in places.tolist()]))
