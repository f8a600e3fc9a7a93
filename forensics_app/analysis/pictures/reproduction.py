"""Judges whether the fine detail of two pictures follows a warp, as in a mechanical copy."""

from dataclasses import replace

import cv2
import numpy as np

from forensics_app.analysis.pictures.canvas import Canvas
from forensics_app.analysis.pictures.changes import changes_in, colouring
from forensics_app.analysis.pictures.located import Part, Proposal, SetAside, SetAsideKind
from forensics_app.analysis.pictures.overlay import BLEED, Overlay, overlay_of
from forensics_app.analysis.pictures.setting import core_of, is_mark, swapped_design
from forensics_app.ccdae import geometry
from forensics_app.ccdae.geometry import smooth, warped
from forensics_app.ccdae.warp import Warp

MANY_POINTS = 30  # a map from fewer needs adjusting on the pixels, and more of them to agree
_WATERMARK_POINTS = 15  # fewer may be the outlines of a traced copy, which must stay in play
_LEAST_EXACTNESS = 0.8  # the median correlation of the detail that agrees
_LEAST_AGREEMENT = 0.6
_THOROUGH = 0.75
_LEAST_CORE_AGREEMENT = 0.25
_LEAST_UNDERLYING = 0.45
_MOST_LEFT_OUT = 0.08  # of the overlap may differ outside the part, and the part still fill it


def reproduction(a: Canvas, b: Canvas, warp: Warp, proposal: Proposal) -> Part | SetAside | None:
    if geometry.area(geometry.clip(a.frame, b.frame, warp.matrix)) < 1:
        return None
    overlay = overlay_of(a, b, warp, geometry.hull(proposal.places), proposal.negative)
    found = _judged(a, b, warp, proposal, overlay)
    if a.ground is None or (isinstance(found, Part) and a.detail_share([found.outline_a]) > 0.95):
        return found
    return _laid_over(a, warp, proposal, overlay) or found


def _judged(
    a: Canvas, b: Canvas, warp: Warp, proposal: Proposal, overlay: Overlay
) -> Part | SetAside | None:
    places = geometry.transform(overlay.to_view, proposal.places)
    points = proposal.points
    support = _islands_at(smooth(overlay.agrees, 4) > smooth(overlay.differs, 4), places)
    shared = support & overlay.agrees
    if shared.sum() < 100:
        return None
    from_view = np.linalg.inv(overlay.to_view)
    detailed = _hull_of(shared)
    exact = np.median(overlay.correlation[shared]) >= _LEAST_EXACTNESS

    # A shared horizon would stretch the outline of a shared logo, but it gives no points.
    thorough = _agreement(overlay, overlay.overlap) >= _THOROUGH
    tested = detailed if thorough or not points else geometry.hull(places)
    kind: SetAsideKind | None = None
    if exact and is_mark(a, b, geometry.transform(from_view, tested), warp):
        kind = "mark"
    elif exact and _agreement(overlay, core_of(detailed)) < _LEAST_CORE_AGREEMENT:
        kind = "frame"
    elif exact and (design := swapped_design(overlay, detailed)) is not None:
        kind, shared = "mock-up", overlay.known & ~design
    elif _is_watermark(overlay, tested):
        if points < _WATERMARK_POINTS:
            return None
        kind = "watermark"
    if kind is not None:
        on_b = warp.matrix @ from_view
        return SetAside(kind, a.on_detail(shared, from_view), b.on_detail(shared, on_b))
    outline = _extent(overlay, shared)
    agreement = _agreement(overlay, outline)
    # Few points and patchy agreement are what the best corner of a close repainting gives.
    if not exact or agreement < (_THOROUGH if points < MANY_POINTS else _LEAST_AGREEMENT):
        return None
    return _part(warp, proposal, overlay, outline, shared, agreement)


def _laid_over(a: Canvas, warp: Warp, proposal: Proposal, overlay: Overlay) -> Part | None:
    """A design whose ground is transparent: in B, anything may show between its strokes."""
    assert a.ground is not None
    to_view = overlay.to_view @ geometry.scaling(*np.divide(a.size, a.ground.shape[::-1]))
    ink = warped((~a.ground).astype(np.float32), to_view, overlay.known.shape[::-1]) > 0.5
    near_ink = cv2.dilate(ink.astype(np.uint8), np.ones((3, 3))) > 0
    inked = replace(overlay, known=overlay.known & near_ink)
    if inked.agrees.sum() < 100 or _agreement(inked, inked.overlap) < 0.85:
        return None
    outline = _hull_of(inked.agrees)
    covered = a.detail_share([geometry.transform(np.linalg.inv(overlay.to_view), outline)])
    if covered < 0.95 or np.median(inked.correlation[inked.agrees]) < _LEAST_EXACTNESS:
        return None
    return _part(warp, proposal, inked, inked.overlap, inked.agrees, _agreement(inked, outline))


def _part(
    warp: Warp,
    proposal: Proposal,
    overlay: Overlay,
    outline: np.ndarray,
    shared: np.ndarray,
    agreement: float,
) -> Part:
    outline_a = geometry.transform(np.linalg.inv(overlay.to_view), outline)
    inside = overlay.inside(outline)
    detailed = shared | (inside & overlay.differs)
    return Part(
        "reproduction",
        warp,
        outline_a,
        warp.transform_outline(outline_a),
        proposal.points,
        agreement,
        changes_in(overlay, inside, overlay.differs),
        "in negative" if proposal.negative else colouring(overlay, shared),
        exactness=float(np.median(overlay.correlation[detailed])),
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
