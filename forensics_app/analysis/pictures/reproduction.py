"""Finds mechanical reproductions: points agree on a map, and the detail between them follows it."""

from dataclasses import dataclass
from itertools import islice

import cv2
import numpy as np

from forensics_app.analysis.pictures.canvas import Canvas, smooth, warped
from forensics_app.analysis.pictures.changes import changes_in, colouring
from forensics_app.analysis.pictures.guards import core_of, is_explained, is_mark
from forensics_app.analysis.pictures.located import Part, SetAside, SetAsideKind
from forensics_app.analysis.pictures.overlay import BLEED, Overlay, overlay_of
from forensics_app.analysis.pictures.points import PointMap, point_maps
from forensics_app.ccdae import geometry
from forensics_app.models.cache import ResultCache

_MOST_MAPS = 12
_EXACT_POINTS = 30  # a map from fewer points is first adjusted on the pixels
_WATERMARK_POINTS = 15  # fewer may be the outlines of a traced copy, which must stay in play
_LEAST_EXACTNESS = 0.8  # the median correlation of the detail that agrees
_LEAST_AGREEMENT = 0.6
_THOROUGH = 0.75
_LEAST_CORE_AGREEMENT = 0.25
_LEAST_UNDERLYING = 0.45
_MOST_LEFT_OUT = 0.08  # of the overlap may differ outside the part, and the part still fill it


@dataclass(frozen=True, eq=False)
class Reproductions:
    parts: list[Part]  # the best supported first
    set_aside: list[SetAside]
    maps: list[PointMap]  # all that points of light and dark proposed, confirmed or not


def find_reproductions(a: Canvas, b: Canvas, cache: ResultCache) -> Reproductions:
    found = Reproductions([], [], point_maps(a, b, cache))
    _examine_all(a, b, found.maps, found)
    if not found.parts:
        _examine_all(a, b, point_maps(a, b, cache, on_edges=True), found)
    return found


def _examine_all(a: Canvas, b: Canvas, maps: list[PointMap], found: Reproductions) -> None:
    def is_new(one: PointMap) -> bool:
        marks = (_share_on(shared.shared_a, one.places / a.size) for shared in found.set_aside)
        return max(marks, default=0) < 0.8 and not is_explained(
            found.parts, one.mapping, one.places
        )

    for candidate in islice(filter(is_new, maps), _MOST_MAPS):
        result = _examine(a, b, candidate)
        if isinstance(result, Part):
            found.parts.append(result)
        elif result is not None:
            found.set_aside.append(result)


def _share_on(mask: np.ndarray, fractions: np.ndarray) -> float:
    x, y = np.minimum(fractions * mask.shape[::-1], np.array(mask.shape[::-1]) - 1).astype(int).T
    return float(mask[y, x].mean())


def _examine(a: Canvas, b: Canvas, candidate: PointMap) -> Part | SetAside | None:
    mapping = candidate.mapping
    if geometry.area(geometry.clip(a.frame, b.frame, mapping)) < 1:
        return None
    focus = geometry.hull(candidate.places)
    overlay = overlay_of(a, b, mapping, focus, candidate.negative)
    if len(candidate.places) < _EXACT_POINTS:
        mapping = mapping @ overlay.correction()
        if geometry.area(geometry.clip(a.frame, b.frame, mapping)) < 1:
            return None
        overlay = overlay_of(a, b, mapping, focus, candidate.negative)
    places = geometry.carry(overlay.to_view, candidate.places)
    support = _islands_at(smooth(overlay.agrees, 4) > smooth(overlay.differs, 4), places)
    shared = support & overlay.agrees
    if shared.sum() < 100:
        return None
    from_view = np.linalg.inv(overlay.to_view)
    detailed = _hull_of(shared)
    exact = np.median(overlay.correlation[shared]) >= _LEAST_EXACTNESS

    # A shared horizon would stretch the outline of a shared logo, but it gives no points.
    tested = (
        detailed if _agreement(overlay, overlay.overlap) >= _THOROUGH else geometry.hull(places)
    )
    kind: SetAsideKind | None = None
    if exact and is_mark(a, b, geometry.carry(from_view, tested), mapping):
        kind = "mark"
    elif exact and _agreement(overlay, core_of(detailed)) < _LEAST_CORE_AGREEMENT:
        kind = "frame"
    elif _is_watermark(overlay, tested):
        if len(places) < _WATERMARK_POINTS:
            return None
        kind = "watermark"
    if kind is not None:
        on_b = mapping @ from_view
        return SetAside(kind, _on_canvas(shared, from_view, a), _on_canvas(shared, on_b, b))
    outline = _extent(overlay, shared)
    agreement = _agreement(overlay, outline)
    # Few points and patchy agreement are what the best corner of a close repainting gives.
    if not exact or agreement < (_THOROUGH if len(places) < _EXACT_POINTS else _LEAST_AGREEMENT):
        return None
    outline_a = geometry.carry(from_view, outline)
    return Part(
        "reproduction",
        mapping,
        outline_a,
        geometry.carry(mapping, outline_a),
        len(places),
        agreement,
        changes_in(overlay, overlay.inside(outline), overlay.differs),
        "in negative" if candidate.negative else colouring(overlay, shared),
    )


def _is_watermark(overlay: Overlay, outline: np.ndarray) -> bool:
    """Two pictures under one watermark agree in its strokes alone.

    So do two copies of a line drawing. But those have nothing that differs between the strokes,
    and a watermark over two plain skies is pale, and lies on pictures that differ elsewhere.
    """
    area = overlay.inside(outline) & overlay.known
    if not area.any() or overlay.underlying(area) >= _LEAST_UNDERLYING:
        return False
    if _agreement(overlay, outline) < _THOROUGH:
        return True
    return _agreement(overlay, overlay.overlap) < _THOROUGH and not overlay.is_ink(area)


def _extent(overlay: Overlay, shared: np.ndarray) -> np.ndarray:
    """The outline of the part: the shared detail, and the flat paint of one colour that adjoins."""
    open_ground = smooth(overlay.known & ~overlay.differs, 3) > smooth(overlay.differs, 3)
    reached = _islands_at(open_ground & overlay.known, np.argwhere(shared)[::20, ::-1])
    outline = _hull_of(reached | shared)
    left_out = overlay.differs & ~overlay.inside(outline)
    if left_out.sum() < _MOST_LEFT_OUT * overlay.known.sum():
        return _trimmed(overlay)
    box = _box_of(reached | shared)
    fits = geometry.area(geometry.clip(box, outline)) > 0.95 * geometry.area(box)
    if fits and geometry.area(box) > 0.75 * geometry.area(outline):
        outline = box
    return geometry.clip(outline, overlay.overlap)


def _trimmed(overlay: Overlay) -> np.ndarray:
    """The overlap, less any strip along an edge that differs, as where a frame covers the rim."""
    places, differs = np.argwhere(overlay.known)[:, ::-1] + 0.5, overlay.differs[overlay.known]
    outline = overlay.overlap
    for edge in geometry.edges_of(overlay.overlap):
        depths = (places @ edge[:2] + edge[2]).clip(0).astype(int)
        sound = np.bincount(depths, differs) < 0.5 * np.bincount(depths)
        if sound.argmax() > BLEED + 1:
            outline = geometry.clip_by(outline, edge - [0, 0, sound.argmax() - BLEED])
    return outline


def _box_of(mask: np.ndarray) -> np.ndarray:
    """The rectangle that a mask would be, but for the chance agreement that frays its edge."""
    places = np.argwhere(mask)[:, ::-1] + 0.5
    angle = np.radians(cv2.minAreaRect(places.astype(np.float32))[2])
    axes = np.array([[np.cos(angle), np.sin(angle)], [-np.sin(angle), np.cos(angle)]])
    low, high = np.percentile(places @ axes.T, [3, 97], axis=0)
    rest = (high - low) * 3 / 94 + 0.5
    return np.asarray(geometry.rectangle(*(low - rest), *(high + rest)) @ axes)


def _islands_at(mask: np.ndarray, places: np.ndarray) -> np.ndarray:
    """The islands of a mask that hold at least two of the places, since one may be chance."""
    count, labels = cv2.connectedComponents(mask.astype(np.uint8))
    islands = np.asarray(labels, np.int32)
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
