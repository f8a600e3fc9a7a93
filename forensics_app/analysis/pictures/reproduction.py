"""Finds mechanical reproductions: points agree on a map, and the detail between them follows it."""

from itertools import islice

import cv2
import numpy as np

from forensics_app.analysis.pictures.canvas import Canvas, warped
from forensics_app.analysis.pictures.changes import changes_in, colouring
from forensics_app.analysis.pictures.guards import core_of, is_explained, is_mark
from forensics_app.analysis.pictures.located import Part, SetAside, SetAsideKind
from forensics_app.analysis.pictures.overlay import Overlay, overlay_of, smooth
from forensics_app.analysis.pictures.points import PointMap
from forensics_app.ccdae import geometry

_MOST_MAPS = 12
_LEAST_EXACTNESS = 0.8  # the median correlation of the detail that agrees
_LEAST_AGREEMENT = 0.6
_LEAST_CORE_AGREEMENT = 0.25
_LEAST_UNDERLYING = 0.45
_MOST_LEFT_OUT = 0.08  # of the overlap may differ outside the part, and the part still fill it


def find_reproductions(
    a: Canvas, b: Canvas, candidates: list[PointMap]
) -> tuple[list[Part], list[SetAside]]:
    """The reproduced parts, best supported first, and the shared things that do not count."""
    parts: list[Part] = []
    set_aside: list[SetAside] = []
    unexplained = (one for one in candidates if not is_explained(parts, one.mapping, one.places))
    for candidate in islice(unexplained, _MOST_MAPS):
        found = _examine(a, b, candidate)
        if isinstance(found, Part):
            parts.append(found)
        elif found is not None:
            set_aside.append(found)
    return parts, set_aside


def _examine(a: Canvas, b: Canvas, candidate: PointMap) -> Part | SetAside | None:
    mapping = candidate.mapping
    if geometry.area(geometry.clip(a.frame, b.frame, mapping)) < 1:
        return None
    overlay = overlay_of(a, b, mapping, geometry.hull(candidate.places), candidate.negative)
    places = geometry.carry(overlay.to_view, candidate.places)
    support = _islands_at(smooth(overlay.agrees, 4) > smooth(overlay.differs, 4), places)
    shared = support & overlay.agrees
    if shared.sum() < 100:
        return None
    from_view = np.linalg.inv(overlay.to_view)
    detailed = _hull_of(shared)
    exact = np.median(overlay.correlation[shared]) >= _LEAST_EXACTNESS

    kind: SetAsideKind | None = None
    if exact and is_mark(a, b, geometry.carry(from_view, detailed), mapping):
        kind = "mark"
    elif exact and _agreement(overlay, core_of(detailed)) < _LEAST_CORE_AGREEMENT:
        kind = "frame"
    elif overlay.underlying(overlay.inside(detailed) & overlay.known) < _LEAST_UNDERLYING:
        kind = "watermark"
    if kind is not None:
        on_b = mapping @ from_view
        return SetAside(kind, _on_canvas(shared, from_view, a), _on_canvas(shared, on_b, b))
    if not exact or _agreement(overlay, detailed) < _LEAST_AGREEMENT:
        return None
    outline = _extent(overlay, shared)
    outline_a = geometry.carry(from_view, outline)
    return Part(
        "reproduction",
        mapping,
        outline_a,
        geometry.carry(mapping, outline_a),
        len(places),
        _agreement(overlay, outline),
        changes_in(overlay, overlay.inside(outline), overlay.differs),
        "in negative" if candidate.negative else colouring(overlay, shared),
    )


def _extent(overlay: Overlay, shared: np.ndarray) -> np.ndarray:
    """The outline of the part: the shared detail, and the flat paint of one colour that adjoins."""
    open_ground = smooth(overlay.known & ~overlay.differs, 3) > smooth(overlay.differs, 3)
    reached = _islands_at(open_ground & overlay.known, np.argwhere(shared)[::20, ::-1])
    outline = _hull_of(reached | shared)
    left_out = overlay.differs & ~overlay.inside(outline)
    if left_out.sum() < _MOST_LEFT_OUT * overlay.known.sum():
        return overlay.overlap
    box = cv2.boxPoints(cv2.minAreaRect(outline.astype(np.float32))).astype(float)
    if geometry.area(outline) > 0.88 * geometry.area(box):
        return geometry.clip(box, overlay.overlap)
    return geometry.clip(outline, overlay.overlap)


def _islands_at(mask: np.ndarray, places: np.ndarray) -> np.ndarray:
    """The islands of a mask that hold at least two of the places, since one may be chance."""
    count, islands = cv2.connectedComponents(mask.astype(np.uint8))
    x, y = places.astype(int).clip(0, np.array(mask.shape[::-1]) - 1).T
    return np.asarray(mask & (np.bincount(islands[y, x], minlength=count) >= 2)[islands])


def _hull_of(mask: np.ndarray) -> np.ndarray:
    return geometry.hull(np.argwhere(mask)[:, ::-1] + 0.5)


def _agreement(overlay: Overlay, outline: np.ndarray) -> float:
    """Flat paint counts for neither side. An area with nothing else has nothing that differs."""
    inside = overlay.inside(outline)
    agrees, differs = (overlay.agrees & inside).sum(), (overlay.differs & inside).sum()
    return float(agrees / (agrees + differs)) if differs else 1.0


def _on_canvas(mask: np.ndarray, to_canvas: np.ndarray, canvas: Canvas) -> np.ndarray:
    size = canvas.detail.shape[1], canvas.detail.shape[0]
    shrink = geometry.scaling(*(np.array(size) / canvas.size))
    return warped(mask.astype(np.float32), shrink @ to_canvas, size) > 0.5
