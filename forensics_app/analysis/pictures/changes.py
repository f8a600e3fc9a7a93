"""The areas of a matched part that were omitted, added or altered."""

import cv2
import numpy as np

from forensics_app.analysis.pictures.canvas import Canvas
from forensics_app.analysis.pictures.located import ChangeKind, Colouring, Part
from forensics_app.analysis.pictures.overlay import BLEED, Overlay, overlay_of
from forensics_app.ccdae import geometry

_LEAST_SHARE = 0.004  # of the part; smaller areas are mostly compression and misalignment
_MOST_CHANGES = 12
_ONE_SIDED = 1.8  # one picture has this many times the other's detail
_GREY = 2.0  # CIELAB chroma
_VISIBLE_SHIFT = 8.0
_PLAIN_MISS = 40.0  # 8-bit levels
_LEAST_SPECK = 0.0006  # of the part
_IN_THE_CORE = 0.25
_NEAR = 0.03  # of its side


def changes_in(
    overlay: Overlay, part: np.ndarray, changed: np.ndarray
) -> tuple[tuple[ChangeKind, np.ndarray], ...]:
    """The largest areas of `changed` within `part` (both masks), as outlines on canvas A.

    An area is "omitted" where only A has detail, "added" where only B has, and else "altered".
    """
    kept = part & overlay.known & ~changed
    if not kept.any():
        return ()
    contrast_a, contrast_b = (contrast + 0.5 for contrast in overlay.contrasts)
    gain = np.log(contrast_b / contrast_a)
    gain -= np.median(gain[kept])  # a faded copy has omitted nothing

    disc = cv2.getStructuringElement(cv2.MORPH_ELLIPSE, (7, 7))
    inner = cv2.erode(part.astype(np.uint8), np.ones((2 * BLEED + 1,) * 2), borderValue=(0,))
    solid = cv2.morphologyEx(inner * changed, cv2.MORPH_OPEN, disc)
    solid = cv2.morphologyEx(solid, cv2.MORPH_CLOSE, disc)
    found: list[tuple[ChangeKind, np.ndarray]] = []
    for outline in _outlines_of(solid > 0, _LEAST_SHARE * part.sum())[:_MOST_CHANGES]:
        more_in_b = np.exp(gain[overlay.inside(outline) & (solid > 0)].mean())
        kind: ChangeKind = "altered"
        if more_in_b > _ONE_SIDED:
            kind = "added"
        elif more_in_b < 1 / _ONE_SIDED:
            kind = "omitted"
        found.append((kind, geometry.transform(np.linalg.inv(overlay.to_view), outline)))
    return tuple(found)


def changed_areas(a: Canvas, b: Canvas, part: Part) -> list[np.ndarray]:
    """What to describe of a reproduction's changes, as outlines on canvas A.

    Besides the matcher's, these are what is plainly of another colour, though it is small or keeps
    its lines. Areas that nearly touch are one.
    """
    overlay = overlay_of(a, b, part.warp, part.outline_a, part.colouring == "in negative")
    within = overlay.known & overlay.inside(geometry.transform(overlay.to_view, part.outline_a))
    within = cv2.erode(within.astype(np.uint8), np.ones((2 * BLEED + 1,) * 2), borderValue=(0,)) > 0
    if not within.any():
        return []
    missed = np.zeros_like(within)
    for miss in overlay.colour_misses[: 1 if part.colouring else 2]:
        # On cloth, or under a shop's lights, the colours miss everywhere.
        missed |= miss > max(_PLAIN_MISS, 4 * np.quantile(miss[within], 0.75))
    solid = cv2.morphologyEx((missed & within).astype(np.uint8), cv2.MORPH_OPEN, np.ones((3, 3)))
    specks = _outlines_of(solid > 0, _LEAST_SPECK * within.sum())
    core = cv2.erode(within.astype(np.uint8), np.ones((BLEED + 1,) * 2), borderValue=(0,)) > 0
    changed = np.zeros(within.shape, bool)
    for area in [*specks, *(geometry.transform(overlay.to_view, one) for _, one in part.changes)]:
        inside = overlay.inside(area)
        # What only lines the part's edge is the frame or the page around it.
        if (inside & core).sum() > _IN_THE_CORE * inside.sum():
            changed |= inside
    reach = np.ones((int(_NEAR * np.sqrt(within.sum())) | 1,) * 2, np.uint8)
    joined = cv2.morphologyEx(changed.astype(np.uint8), cv2.MORPH_CLOSE, reach) > 0
    back = np.linalg.inv(overlay.to_view)
    return [geometry.transform(back, outline) for outline in _outlines_of(joined, 0)]


def colouring(overlay: Overlay, area: np.ndarray) -> Colouring:
    """How B's colours differ from A's over an area (a mask), leaving brightness aside."""
    a, b = (
        cv2.cvtColor(pixels, cv2.COLOR_RGB2Lab)[area][:, 1:] - 128.0
        for pixels in (overlay.a, overlay.b)
    )
    vivid_a, vivid_b, shift = (np.median(np.linalg.norm(v, axis=1)) for v in (a, b, a - b))
    if vivid_b < _GREY < vivid_a / 2:
        return "colour removed"
    if vivid_a < _GREY < vivid_b / 2:
        return "colour added"
    return "recoloured" if shift > _VISIBLE_SHIFT else ""


def _outlines_of(mask: np.ndarray, least_area: float) -> list[np.ndarray]:
    """The outer outline of each large enough island, the largest first."""
    contours, _ = cv2.findContours(mask.astype(np.uint8), cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_NONE)
    outlines = [cv2.approxPolyDP(contour, 1.5, True)[:, 0] + 0.5 for contour in contours]
    large = [outline for outline in outlines if geometry.area(outline) > least_area]
    return sorted(large, key=geometry.area, reverse=True)
