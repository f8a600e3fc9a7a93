"""From a proposal to a warp. Canvas A is always the one that the overlap covers the more."""

import numpy as np

from forensics_app.analysis.pictures.canvas import Canvas
from forensics_app.analysis.pictures.located import Proposal
from forensics_app.ccdae import geometry
from forensics_app.ccdae.dense import Freedom, align
from forensics_app.ccdae.warp import Warp, grid_nodes

FLAT = Freedom(waves=0, bend=0)
FREEHAND = Freedom(waves=5, bend=0.015)
CLOTH = Freedom(waves=12, bend=0.03)

_LEVELS = {
    FLAT: ((96, 3), (192, 2)),
    FREEHAND: ((64, 4), (128, 3), (224, 2)),
    CLOTH: ((64, 4), (128, 3), (192, 3), (256, 2)),
}
_SLACK = 0.002  # of the window's side
_LEAST_SIDE = 12  # pixels


def is_inner(a: Canvas, b: Canvas, mapping: np.ndarray) -> bool:
    """Whether a map covers A's content at least as fully as B's."""
    share_a = geometry.area(geometry.clip(a.content, b.frame, mapping)) / geometry.area(a.content)
    back = np.linalg.inv(mapping)
    share_b = geometry.area(geometry.clip(b.content, a.frame, back)) / geometry.area(b.content)
    return share_a > share_b - 0.02


def overlap_of(a: Canvas, b: Canvas, mapping: np.ndarray) -> np.ndarray | None:
    """A's content as far as it falls on B. None where that is a sliver, or crosses the horizon."""
    overlap = geometry.clip(a.content, b.frame, mapping)
    if len(overlap) < 3 or not geometry.is_in_front(mapping, overlap):
        return None
    return overlap if geometry.area(overlap) > _LEAST_SIDE * np.ptp(overlap, axis=0).max() else None


def surroundings(overlap: np.ndarray, proposal: Proposal) -> np.ndarray:
    """The overlap, or the surroundings of the proposal's places where they fill little of it."""
    low, high = proposal.places.min(axis=0), proposal.places.max(axis=0)
    if np.prod(high - low) > 0.3 * geometry.area(overlap):
        return overlap
    margin = 0.15 * (high - low).max() + _LEAST_SIDE
    near = geometry.clip(overlap, geometry.rectangle(*(low - margin), *(high + margin)))
    return near if geometry.area(near) > _LEAST_SIDE**2 else overlap


def aligned(a: Canvas, b: Canvas, start: Warp, window: np.ndarray, freedom: Freedom) -> Warp:
    warp = align(a.pixels, b.pixels, start, window, freedom, _LEVELS[freedom])
    slack = _SLACK * np.sqrt(geometry.area(window))
    warp = warp.refitted(grid_nodes(warp.box, 9), slack)
    return Warp(warp.matrix) if freedom == FLAT else warp
