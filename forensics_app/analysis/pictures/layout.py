"""Finds similar layouts: like things in like places, however they are drawn.

A first look, over the whole pictures at two scales, proposes a map. A second look, at the
proposed part alone with both pictures aligned, decides; so its count means the same at any size.
"""

from dataclasses import dataclass

import numpy as np

from forensics_app.analysis.method import BARS
from forensics_app.analysis.pictures.alignment import overlap_of, surroundings
from forensics_app.analysis.pictures.canvas import Canvas
from forensics_app.analysis.pictures.changes import changes_in
from forensics_app.analysis.pictures.features import (
    PATCH_SIDE,
    encode_patches,
    patch_size,
    patches_of,
)
from forensics_app.analysis.pictures.located import ChangeKind, Part, Proposal, is_explained
from forensics_app.analysis.pictures.overlay import overlay_of
from forensics_app.analysis.pictures.patch_maps import match_patches, on_grid
from forensics_app.analysis.pictures.setting import core_of, is_mark
from forensics_app.ccdae import geometry
from forensics_app.ccdae.geometry import smooth, warped
from forensics_app.ccdae.warp import Warp
from forensics_app.models.toolkit import Toolkit

_SCALES = ((432, 432), (120, 432), (432, 120))  # patches over A and B
_SECOND_LOOK = 300  # patches
_NEAR = 1.5  # patches
_LEAST_IN_CORE = 0.15
_MOST_LOOKS = 6
_FILLS_OVERLAP = 0.6


@dataclass(frozen=True, eq=False)
class Field:
    """A canvas, and where on it patches may count: a mask of any size that spans it."""

    canvas: Canvas
    usable: np.ndarray

    def without(self, outline: np.ndarray) -> "Field":
        taken = geometry.fill([outline / self.canvas.size], self.usable.shape)
        return Field(self.canvas, self.usable & ~taken)


def find_layouts(a: Field, b: Field, hints: list[Proposal], toolkit: Toolkit) -> list[Part]:
    """`hints` are maps from elsewhere. They alone can propose a part that is turned."""
    parts: list[Part] = []
    rest_a, rest_b = a, b
    looks = 0
    while True:
        strong = first_look(rest_a, rest_b, toolkit)
        fresh = [p for p in strong + hints if not is_explained(parts, p.mapping, p.places)]
        found = [second_look(a, b, p, toolkit) for p in fresh[: _MOST_LOOKS - looks]]
        looks += len(found)
        best = max(filter(None, found), key=_weight, default=None)
        if best is None or is_explained(parts, best.warp.matrix, core_of(best.outline_a)):
            return parts
        parts.append(best)
        # The work with more room left may hold a further part.
        if a.canvas.share([best.outline_a]) < b.canvas.share([best.outline_b]):
            rest_a = rest_a.without(best.outline_a)
        else:
            rest_b = rest_b.without(best.outline_b)
        hints = []


def _weight(part: Part) -> float:
    """A close-up of the best corner of a match must not win over the whole of it."""
    return part.points * geometry.area(part.outline_a) ** 0.5


def first_look(a: Field, b: Field, toolkit: Toolkit) -> list[Proposal]:
    """The two strongest maps, where they stand above chance."""
    return [
        one for one in patch_maps(a, b, toolkit) if one.strength >= BARS.patches.least_strength
    ][:2]


def patch_maps(a: Field, b: Field, toolkit: Toolkit) -> list[Proposal]:
    """The best map at each pair of scales, the strongest first."""
    grids_a, grids_b = (
        {count: patches_of(field.canvas, count, toolkit).grid for count in set(counts)}
        for field, counts in zip((a, b), zip(*_SCALES, strict=True), strict=True)
    )
    proposals = []
    for count_a, count_b in _SCALES:
        grid_a, grid_b = grids_a[count_a], grids_b[count_b]
        matches = match_patches(
            grid_a, grid_b, on_grid(a.usable, grid_a), on_grid(b.usable, grid_b)
        )
        mapping = matches.best_map()
        if mapping is None:
            continue
        to_a, to_b = _to_canvas(grid_a, a.canvas), _to_canvas(grid_b, b.canvas)
        places = geometry.transform(to_a, matches.a[matches.agreeing(mapping)])
        # Chance agreement grows about as the root of the number of patches.
        strength = len(places) / min(count_a, count_b) ** 0.5
        proposals.append(Proposal(to_b @ mapping @ np.linalg.inv(to_a), places, strength=strength))
    return sorted(proposals, key=lambda proposal: -proposal.strength)


def second_look(a: Field, b: Field, proposal: Proposal, toolkit: Toolkit) -> Part | None:
    overlap = overlap_of(a.canvas, b.canvas, proposal.mapping)
    if overlap is None:
        return None
    window = surroundings(overlap, proposal)
    corner, extent = window.min(axis=0), np.ptp(window, axis=0)
    size = patch_size(extent, _SECOND_LOOK)
    from_a = geometry.scaling(*(size / extent), *(-corner * size / extent))
    from_b = from_a @ np.linalg.inv(proposal.mapping)
    within = geometry.fill([(window - corner) / extent], size[::-1])
    grids, usable = [], []
    for field, to_view in ((a, from_a), (b, from_b)):
        grids.append(encode_patches(warped(field.canvas.pixels, to_view, size), toolkit).grid)
        spread = to_view @ _to_canvas(field.usable, field.canvas)
        seen = warped(field.usable.astype(np.float32), spread, size) > 0.5
        usable.append(on_grid(seen & within, grids[-1]))

    matches = match_patches(grids[0], grids[1], usable[0], usable[1])
    correction = matches.refined(np.eye(3))
    agreeing = matches.a[matches.agreeing(correction, _NEAR)]
    counted = (
        len(agreeing)
        if proposal.strength >= BARS.patches.strong
        else matches.agreeing(correction).sum()
    )
    if counted < BARS.patches.least_patches:
        return None
    if geometry.share_within([core_of(geometry.hull(agreeing))], agreeing) < _LEAST_IN_CORE:
        return None
    to_a = np.linalg.inv(from_a) @ geometry.scaling(PATCH_SIDE, PATCH_SIDE)
    mapping = proposal.mapping @ to_a @ correction @ np.linalg.inv(to_a)
    squares = (agreeing[:, None] + geometry.rectangle(-0.5, -0.5, 0.5, 0.5)).reshape(-1, 2)
    outline = _extent(a, b, mapping, geometry.transform(to_a, geometry.hull(squares)))
    if geometry.area(outline) < 1 or is_mark(a.canvas, b.canvas, outline, Warp(mapping)):
        return None
    return Part(
        "layout",
        Warp(mapping),
        outline,
        geometry.transform(mapping, outline),
        len(agreeing),
        len(agreeing) / int(min(usable[0].sum(), usable[1].sum())),
        _changes(a.canvas, b.canvas, mapping, outline, grids, to_a),
    )


def _to_canvas(grid: np.ndarray, canvas: Canvas) -> np.ndarray:
    return geometry.scaling(canvas.size[0] / grid.shape[1], canvas.size[1] / grid.shape[0])


def _extent(a: Field, b: Field, mapping: np.ndarray, agreeing: np.ndarray) -> np.ndarray:
    overlap = geometry.clip(a.canvas.frame, b.canvas.frame, mapping)
    if geometry.area(agreeing) >= _FILLS_OVERLAP * geometry.area(overlap):
        return overlap
    return geometry.clip(overlap, agreeing)


def _changes(
    a: Canvas,
    b: Canvas,
    mapping: np.ndarray,
    outline: np.ndarray,
    grids: list[np.ndarray],
    to_a: np.ndarray,
) -> tuple[tuple[ChangeKind, np.ndarray], ...]:
    """Every stroke of a repainting differs, so a change is where the things shown differ."""
    overlay = overlay_of(a, b, Warp(mapping), outline)
    rows, columns = grids[0].shape[:2]
    padded = [np.pad(grid, ((1, 1), (1, 1), (0, 0)), mode="edge") for grid in grids]
    # Each patch may find its like one place away, and both pictures' patches must.
    likeness = np.minimum(
        *(
            np.max(
                [(grid * other[y : y + rows, x : x + columns]).sum(2) for y, x in np.ndindex(3, 3)],
                axis=0,
            )
            for grid, other in zip(grids, padded[::-1], strict=True)
        )
    )
    in_view = warped(likeness, overlay.to_view @ to_a, overlay.known.shape[::-1])
    part = overlay.inside(geometry.transform(overlay.to_view, outline))
    return changes_in(overlay, part, overlay.known & (smooth(in_view, 3) < BARS.patches.unlike))
