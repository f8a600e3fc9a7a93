"""Aligns two pictures by one proposal, and says what agrees: surface, contours, or only a scene."""

from dataclasses import dataclass, replace
from typing import Literal

import numpy as np

from forensics_app.analysis.pictures import scenes
from forensics_app.analysis.pictures.alignment import (
    CLOTH,
    FLAT,
    FREEHAND,
    aligned,
    overlap_of,
    surroundings,
)
from forensics_app.analysis.pictures.canvas import Canvas
from forensics_app.analysis.pictures.located import Part, Proposal, SetAside
from forensics_app.analysis.pictures.redrawing import Lines, compare_lines, redrawing
from forensics_app.analysis.pictures.reproduction import MANY_POINTS, reproduction
from forensics_app.ccdae import geometry
from forensics_app.ccdae.warp import Warp

Examined = Part | SetAside | Literal["ill-determined"] | None

_THROUGHOUT = 0.9  # of a window
_CLEAN_CUT = 0.85  # agreement within a piece that was pasted flat
_PRINTED = 0.955  # exactness
_HOPELESS = 0.5  # of the bar for contours
_GAIN = 1.15  # a bent warp must add this much to the agreeing area of a flat one


@dataclass(frozen=True, eq=False)
class Examination:
    """A is the canvas that the proposal covers the more."""

    a: Canvas
    b: Canvas
    masked: tuple[Canvas, Canvas]  # without what has been set aside
    proposal: Proposal

    def verdict(self, may_bend: bool) -> Examined:
        a, b, proposal = self.a, self.b, self.proposal
        overlap = overlap_of(a, b, proposal.mapping)
        if overlap is None:
            return None
        near, warp, flat = surroundings(overlap, proposal), Warp(proposal.mapping), None
        if proposal.points:
            if proposal.points < MANY_POINTS:
                warp = aligned(a, b, warp, near, FLAT)
            flat = reproduction(a, b, warp, proposal)
        is_final = isinstance(flat, SetAside) and (flat.kind == "mock-up" or a.is_graphic)
        if is_final or not may_bend or _agreeing(flat, overlap) > _THROUGHOUT:
            return flat
        return self._bent(warp, near, flat)

    def _bent(self, start: Warp, near: np.ndarray, flat: Part | SetAside | None) -> Examined:
        """The warp is grown from where the proposal holds to the whole overlap."""
        a, b = self.a, self.b
        local = compare_lines(*self.masked, aligned(a, b, start, near, FREEHAND), near)
        overlap = overlap_of(a, b, local.warp.matrix)
        if overlap is None or (local.strength < _HOPELESS and self.proposal.points < MANY_POINTS):
            return flat
        whole = compare_lines(*self.masked, aligned(a, b, local.warp, overlap, FREEHAND), overlap)
        pairs = scenes.shared_points(self.proposal, whole.warp, overlap)
        lines = whole if whole.strength >= min(local.strength, 1) else local
        if isinstance(flat, SetAside) and flat.kind == "mark" and whole.strength >= 1:
            flat = None  # it was only the flattest piece of something larger
        found: Examined = flat
        if lines.strength >= 1 and not isinstance(flat, SetAside):
            found = self._along(lines, pairs[:, 0], flat)
        is_pasted = (
            isinstance(flat, Part) and flat.agreement >= _CLEAN_CUT and not scenes.is_slanted(flat)
        )
        if not is_pasted and (scene := self._scene(found, whole, pairs)):
            return scene
        return (
            found.as_contours() if isinstance(found, Part) and self._is_freehand(found) else found
        )

    def _is_freehand(self, part: Part) -> bool:
        """A close copy by hand bends as cloth does, but loses more of the detail.

        So does a phone's photograph of a carton, which is told by its catalogue picture.
        """
        is_pack_shot = self.a.ground is not None and not self.a.is_graphic and self.b.ground is None
        return part.warp.drift is not None and part.exactness < _PRINTED and not is_pack_shot

    def _along(self, lines: Lines, places: np.ndarray, flat: Part | None) -> Examined:
        """What agrees under a warp whose contours do."""
        a, b, window = self.a, self.b, lines.window
        if not self.proposal.points and lines.fits_turned:
            return "ill-determined"
        spread = replace(self.proposal, places=max(self.proposal.places, places, key=len))
        bent = reproduction(*self.masked, aligned(a, b, lines.warp, window, CLOTH), spread)
        if isinstance(bent, SetAside) and bent.kind in ("mock-up", "mark") and flat is None:
            return bent
        # Letters, rings and bars recur by chance, so two flat graphics must agree throughout.
        needed = _THROUGHOUT if a.is_graphic and b.is_graphic else _GAIN * _agreeing(flat, window)
        copy = bent if isinstance(bent, Part) and _agreeing(bent, window) > needed else flat
        if copy is None:
            return "ill-determined" if lines.fits_elsewhere else redrawing(a, b, lines)
        return self._extended(copy, lines)

    def _extended(self, copy: Part, lines: Lines) -> Part:
        """The contours may agree beyond the fine detail, under glare or under paint."""
        a, window = self.a, lines.window
        if _covered(copy, window) > _THROUGHOUT or lines.fits_elsewhere:
            return copy
        rest = self.masked[0].without([geometry.fill([copy.outline_a / a.size], a.detail.shape)])
        if compare_lines(rest, self.masked[1], lines.warp, window).strength < 1:
            return copy
        drawn = redrawing(a, self.b, lines)
        if drawn is None or _covered(drawn, window) < _covered(copy, window):
            return copy
        if _agreeing(copy, window) < 0.5 and not scenes.is_displayed(a, self.b, drawn):
            return drawn
        agreement = copy.agreement * _covered(copy, window) / _covered(drawn, window)
        return replace(
            copy, outline_a=drawn.outline_a, outline_b=drawn.outline_b, agreement=agreement
        )

    def _scene(self, found: Examined, whole: Lines, pairs: np.ndarray) -> Part | None:
        warp, window = whole.warp, whole.window
        has_points = len(pairs) >= scenes.LEAST_POINTS
        if not isinstance(found, Part):
            if not (has_points and scenes.has_parallax(warp, pairs, window, perspective=True)):
                return None
            outline = geometry.hull(pairs[:, 0])
            return Part("scene", warp, outline, warp.transform_outline(outline), len(pairs), 0.0)
        # Fine detail that agrees vouches for a perspective. Contours alone do not.
        is_copy = found.match == "reproduction"
        is_solid = has_points and scenes.has_parallax(warp, pairs, window, perspective=is_copy)
        in_mock_up = self.masked[0].hidden.mean() > 0.5
        if self.proposal.points and not in_mock_up:
            is_solid |= scenes.is_one_face(self.a, self.b, found, has_points)
        if not is_solid or scenes.is_displayed(self.a, self.b, found):
            return None
        return replace(found, match="scene", points=len(pairs), changes=(), colouring="")


def _covered(part: Part, window: np.ndarray) -> float:
    return geometry.area(geometry.clip(part.outline_a, window)) / geometry.area(window)


def _agreeing(part: Part | SetAside | None, window: np.ndarray) -> float:
    """The share of a window that a part accounts for."""
    return part.agreement * _covered(part, window) if isinstance(part, Part) else 0.0
