"""Where two pictures are looked at closely: each spot is a crop of one, and its counterpart.

The counterpart is found by the map of a firm match, or else as the most similar window.
"""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Literal

import numpy as np

from forensics_app.analysis.parts import PartPair
from forensics_app.analysis.pictures.changes import changed_areas
from forensics_app.analysis.pictures.crops import framed, part_at
from forensics_app.analysis.pictures.locate import WHOLE, Location, why_unsearchable
from forensics_app.analysis.pictures.located import Part
from forensics_app.analysis.pictures.measures import Look
from forensics_app.analysis.pictures.things import Scene
from forensics_app.ccdae import geometry
from forensics_app.ccdae.segments import Segment, box_area, box_of, shared_area
from forensics_app.models.toolkit import Toolkit
from forensics_app.records.containment import LEADS
from forensics_app.records.errors import ForensicsError
from forensics_app.records.regions import Box, Marks, Place

_MOST_MATCHED = 5
_MOST_SPOTS = 4  # in each work, where there is no match
_MOST_CHANGES = 4
_MOST_OUTSIDE = 2  # of each work, beside a match
_LEAST_OUTSIDE = 0.12  # of its detail
_MOST_UNCOVERED = 0.45  # of the detail; otherwise a crop could hold every element of its source
_FAINTEST = 1.8  # below the salience of the first thing
_WITHIN = 0.7
_MOSTLY_CHANGED = 0.25
_FOCUS_SIDE = 64

Origin = Literal["thing", "cover", "change", "analyst"]


@dataclass(frozen=True, eq=False)
class Spot:
    parts: PartPair
    side: int  # where it was chosen: 0 in A, and 1 in B
    origin: Origin
    focus: np.ndarray  # true on the thing itself, on a grid that spans either crop
    weights: tuple[float, float] = (0.0, 0.0)  # the share of each work that it stands for
    part: Part | None = None  # of the match, where its map gave the counterpart
    cells: np.ndarray | None = None  # of the thing, on its scene's grid
    name: str = ""  # the analyst's
    changed: bool = False  # the pixels of a reproduction differ here

    def swapped(self) -> "Spot":
        parts = replace(self.parts, a=self.parts.b, b=self.parts.a)
        part = self.part and self.part.swapped()
        return replace(self, parts=parts, side=1 - self.side, weights=self.weights[::-1], part=part)


def scenes_of(location: Location, toolkit: Toolkit) -> tuple[Scene, Scene]:
    return Scene(location.a, toolkit), Scene(location.b, toolkit)


def find_spots(location: Location, marks: Marks, scenes: tuple[Scene, Scene]) -> list[Spot]:
    """None where a picture is blank or tiny. A swap of the works mirrors the result."""
    if why_unsearchable(location.a) or why_unsearchable(location.b):
        return []
    if location.a.work.digest > location.b.work.digest:
        mirrored = find_spots(location.swapped(), Marks(marks.b, marks.a), scenes[::-1])
        return [spot.swapped() for spot in mirrored]
    firm = [] if location.match in LEADS else list(location.parts)
    views = [_View(*scenes, firm, 0), _View(*scenes[::-1], [part.swapped() for part in firm], 1)]
    inner = max(views, key=lambda view: view.inside.mean())  # it shows the match the larger
    changes = list(inner.changes())
    drawn = [
        replace(
            one, changed=any(overlap(one.parts.a.place, c.parts.a.place) > 0.2 for c in changes)
        )
        for view in views
        for one in map(view.drawn, (marks.a, marks.b)[view.side].elements)
    ]
    matched = inner.spots(inner.inside, _MOST_MATCHED, changes) if firm else []
    spots = _weighted([*changes, *matched], [view.share(view.inside) for view in views])
    for view in views:
        if view.share(~view.inside) >= _LEAST_OUTSIDE or (~view.inside).mean() > 1 - WHOLE:
            own = view.spots(~view.inside, _MOST_OUTSIDE if firm else _MOST_SPOTS)
            shares = [view.share(~view.inside) * (side == view.side) for side in (0, 1)]
            for spot in _weighted(own, shares):
                twin = next((n for n, one in enumerate(spots) if _coincide(one, spot)), None)
                if twin is None:
                    spots.append(spot)
                else:
                    both = np.add(spots[twin].weights, spot.weights)
                    spots[twin] = replace(spots[twin], weights=(both[0], both[1]))
    return [*drawn, *spots]


def _coincide(one: Spot, other: Spot) -> bool:
    """Whether each was chosen in its own work, and is the other's counterpart."""
    sides = zip((one.parts.a, one.parts.b), (other.parts.a, other.parts.b), strict=True)
    return one.side != other.side and all(overlap(x.place, y.place) > 0.5 for x, y in sides)


def overlap(one: Place, other: Place, of: Callable[..., float] = max) -> float:
    """The share that two places' boxes have in common, of the larger or the smaller."""
    boxes = [np.r_[np.min(p.outline, axis=0), np.max(p.outline, axis=0)] for p in (one, other)]
    return shared_area(*boxes) / max(of(map(box_area, boxes)), 1e-9)


def _weighted(spots: Sequence[Spot], shares: Sequence[float]) -> list[Spot]:
    """Parts a share of each work among spots, by the area that each takes up where it was found."""
    areas = [spot.focus.mean() * area_of(spot) for spot in spots]
    roots = np.sqrt(areas) / max(np.sqrt(areas).sum(), 1e-9)  # small things count for more
    return [
        replace(spot, weights=(shares[0] * root, shares[1] * root))
        for spot, root in zip(spots, roots.tolist(), strict=True)
    ]


def area_of(spot: Spot) -> float:
    return geometry.area(np.array((spot.parts.a, spot.parts.b)[spot.side].place.outline))


class _View:
    """One work, looking at the other. `parts` run from this one to that."""

    def __init__(self, own: Scene, other: Scene, parts: Sequence[Part], side: int) -> None:
        self.own, self.other, self.parts, self.side = own, other, parts, side
        self.inside = np.zeros(own.detail.shape, bool)
        for outline in (outline for part in parts for outline in part.outlines_a):
            self.inside |= own.cells_in(outline)

    def share(self, cells: np.ndarray) -> float:
        interest = self.own.detail + 0.1
        return float(interest[cells].sum() / interest.sum())

    def drawn(self, box: Box) -> Spot:
        canvas = self.own.canvas
        corners = geometry.rectangle(box.left, box.top, box.right, box.bottom)
        corners = geometry.transform(np.linalg.inv(canvas.to_work), corners).clip(0, canvas.size)
        if geometry.area(corners) < 4:
            raise ForensicsError(
                f"The element {box.label or 'that was drawn'} lies outside what is compared of "
                f"{canvas.work.name}; draw it within the picture, or within its region."
            )
        cells = self.own.cells_in(corners)
        spot = self._spot(corners, corners, "analyst", self._part_over(corners))
        return replace(spot, name=box.label, cells=cells if cells.any() else None)

    def changes(self) -> Iterator[Spot]:
        found = [
            (area, part)
            for part in self.parts
            for area in changed_areas(self.own.canvas, self.other.canvas, part)
        ]
        for area, part in sorted(found, key=lambda one: -geometry.area(one[0]))[:_MOST_CHANGES]:
            spot = self._spot(area, framed(area, part.outline_a), "change", part)
            if not all(Look(view, spot.focus).is_empty for view in spot.parts.views):
                yield replace(spot, changed=True, cells=self.own.cells_in(area))

    def spots(self, area: np.ndarray, most: int, changes: Sequence[Spot] = ()) -> list[Spot]:
        """The things in an area, and windows over as much of it as they leave out."""
        marked = [change.cells for change in changes if change.cells is not None]
        changed = np.any([np.zeros_like(area), *marked], axis=0)
        things = [
            thing
            for thing in self.own.things
            if (thing.cells & area).sum() >= _WITHIN * thing.cells.sum()
            and (thing.cells & changed).sum() < _MOSTLY_CHANGED * thing.cells.sum()
        ]
        things = [one for one in things if one.salience > things[0].salience - _FAINTEST][:most]
        is_matched = area is self.inside
        windows: list[np.ndarray] = []
        while len(windows) < (most + 1) // 2 and (not is_matched or len(things + windows) < 2):
            left = self._uncovered(area, [thing.box for thing in things] + windows)
            if left.sum() <= _MOST_UNCOVERED * (self.own.detail * area).sum():
                break
            things = things[: most - len(windows) - 1]
            left = self._uncovered(area, [thing.box for thing in things] + windows)
            windows.append(_fullest_window(left, area))
        found = [self._of_thing(thing, is_matched) for thing in things]
        for window in windows or ([] if things or not area.any() else [box_of(area)]):
            corners = geometry.rectangle(*window) * self.own.canvas.size
            part = self._part_over(corners) if is_matched else None
            crop = framed(corners, corners if part is None else part.outline_a)
            found.append(self._spot(corners, crop, "cover", part))
        return found

    def _uncovered(self, area: np.ndarray, boxes: Sequence[np.ndarray]) -> np.ndarray:
        covered = geometry.fill([geometry.rectangle(*box) for box in boxes], area.shape)
        return np.asarray(self.own.detail * (area & ~covered))

    def _of_thing(self, thing: Segment, is_matched: bool) -> Spot:
        canvas = self.own.canvas
        corners = geometry.rectangle(*thing.box) * canvas.size
        part = self._part_over(corners, least=0) if is_matched else None
        crop = framed(corners, canvas.frame if part is None else part.outline_a)
        spot = self._spot(corners, crop, "thing", part)
        to_focus = _to_unit(crop, _FOCUS_SIDE) @ geometry.scaling(
            *np.divide(canvas.size, thing.cells.shape[::-1])
        )
        focus = geometry.warped(thing.cells.astype(np.float32), to_focus, (_FOCUS_SIDE,) * 2) > 0.5
        return replace(spot, focus=focus if focus.any() else spot.focus, cells=thing.cells)

    def _part_over(self, corners: np.ndarray, least: float = 0.5) -> Part | None:
        """The part of the match that holds most of a box, if more than `least` of it."""
        held = [geometry.area(geometry.clip(corners, part.outline_a)) for part in self.parts]
        if max(held, default=0) <= least * geometry.area(corners):
            return None
        return self.parts[int(np.argmax(held))]

    def _spot(
        self, outline: np.ndarray, crop: np.ndarray, origin: Origin, part: Part | None
    ) -> Spot:
        if part is None:
            _, there = self.own.closest((crop[[0, 2]] / self.own.canvas.size).ravel(), self.other)
        else:
            there = part.warp.transform(crop)
        here = part_at(self.own.canvas, crop)
        pair = PartPair(here, part_at(self.other.canvas, there), "aligned" if part else "closest")
        focus = geometry.fill([geometry.transform(_to_unit(crop), outline)], (_FOCUS_SIDE,) * 2)
        spot = Spot(pair, 0, origin, focus if focus.any() else ~focus, part=part)
        return spot.swapped() if self.side else spot


def _to_unit(crop: np.ndarray, side: float = 1) -> np.ndarray:
    scale = side / np.ptp(crop, axis=0).clip(1e-6)
    return geometry.scaling(*scale, *(-crop.min(axis=0) * scale))


def _fullest_window(weights: np.ndarray, area: np.ndarray) -> np.ndarray:
    """The window of half the picture's sides, or the area's, that holds the most weight."""
    cells = np.array(area.shape)
    size = np.minimum(cells // 2, np.ptp(np.argwhere(area), axis=0) + 1).clip(1)
    held = np.lib.stride_tricks.sliding_window_view(weights - 0.3 * ~area, size).sum(axis=(2, 3))
    corner = np.array(np.unravel_index(held.argmax(), held.shape))
    return np.r_[(corner / cells)[::-1], ((corner + size) / cells)[::-1]]
