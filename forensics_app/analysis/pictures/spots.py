"""Where two pictures are looked at closely: each spot is a crop of one, and its counterpart.

The counterpart is found by the map of a firm match, or else as the most similar thing or window.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Literal

import numpy as np

from forensics_app.analysis.method import BARS
from forensics_app.analysis.parts import PartPair
from forensics_app.analysis.pictures.changes import changed_areas
from forensics_app.analysis.pictures.choosing import WIDE, covering, things_in, windows_over
from forensics_app.analysis.pictures.crops import framed, part_at
from forensics_app.analysis.pictures.detections import Thing
from forensics_app.analysis.pictures.locate import WHOLE, Location, why_unsearchable
from forensics_app.analysis.pictures.located import Part
from forensics_app.analysis.pictures.measures import Look
from forensics_app.analysis.pictures.moves import moves
from forensics_app.analysis.pictures.nouns import kind_of
from forensics_app.analysis.pictures.windows import Scene
from forensics_app.ccdae import geometry
from forensics_app.ccdae.geometry import box_area, box_overlap
from forensics_app.models.toolkit import Toolkit
from forensics_app.records.containment import LEADS
from forensics_app.records.errors import ForensicsError
from forensics_app.records.regions import Box, Marks

_MOST_MATCHED = 5
_MOST_SPOTS = 4  # in each work, where there is no match
_MOST_CHANGES = 4
_MOST_UNMATCHED = 1  # things of each work that a redrawing lacks
_MOST_OUTSIDE = 2  # of each work, beside a match
_LEAST_OUTSIDE = 0.12  # of its detail
_SAME_PLACE = 0.5

Origin = Literal["thing", "cover", "change", "move", "analyst"]
Scenes = tuple[Scene, Scene]


@dataclass(frozen=True, eq=False)
class Spot:
    parts: PartPair
    side: int  # where it was chosen: 0 in A, and 1 in B
    origin: Origin
    boxes: tuple[np.ndarray, np.ndarray]  # of the thing itself, in fractions of each canvas
    weights: tuple[float, float] = (0.0, 0.0)  # the share of each work that it stands for
    part: Part | None = None  # of the match, where it lies within one
    name: str = ""  # the analyst's
    noun: str = ""  # that it was chosen for
    changed: bool = False  # the pixels of a reproduction differ here

    @property
    def area(self) -> float:
        return float(box_area(self.boxes[self.side]))

    def swapped(self) -> "Spot":
        return replace(
            self,
            parts=replace(self.parts, a=self.parts.b, b=self.parts.a),
            side=1 - self.side,
            boxes=self.boxes[::-1],
            weights=self.weights[::-1],
            part=self.part and self.part.swapped(),
        )


def scenes_of(location: Location, toolkit: Toolkit) -> Scenes:
    return Scene(location.a, toolkit), Scene(location.b, toolkit)


def find_spots(location: Location, marks: Marks, scenes: Scenes) -> list[Spot]:
    """None where a picture is blank or tiny. A swap of the works mirrors the result."""
    if why_unsearchable(location.a) or why_unsearchable(location.b):
        return []
    if location.a.work.digest > location.b.work.digest:
        mirrored = find_spots(location.swapped(), Marks(marks.b, marks.a), scenes[::-1])
        return [spot.swapped() for spot in mirrored]
    firm = [] if location.match in LEADS else list(location.parts)
    views = [_View(*scenes, firm, 0), _View(*scenes[::-1], [part.swapped() for part in firm], 1)]
    inner = max(views, key=lambda view: view.inside.mean())  # it shows the match the larger
    changes = sorted(inner.changes(), key=lambda spot: -spot.area)[:_MOST_CHANGES]
    drawn = [
        replace(one, changed=any(box_overlap(one.boxes[0], c.boxes[0]) > 0.2 for c in changes))
        for view in views
        for one in map(view.drawn, (marks.a, marks.b)[view.side].elements)
    ]
    lacked = [spot for view in views for spot in view.lacked()]
    within = [*changes, *lacked, *(inner.matched([*changes, *lacked]) if firm else [])]
    spots = _weighted(within, [view.share(view.inside) for view in views])
    for view in views:
        if view.share(~view.inside) >= _LEAST_OUTSIDE or (~view.inside).mean() > 1 - WHOLE:
            own = view.outside(_MOST_OUTSIDE if firm else _MOST_SPOTS)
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
    shared = box_overlap(np.array(one.boxes), np.array(other.boxes))
    return one.side != other.side and bool((shared > _SAME_PLACE).all())


def _weighted(spots: Sequence[Spot], shares: Sequence[float]) -> list[Spot]:
    """Parts a share of each work evenly. By area, a sky would outweigh a missing boat."""
    return [replace(s, weights=(shares[0] / len(spots), shares[1] / len(spots))) for s in spots]


class _View:
    """One work, looking at the other. `parts` run from this one to that."""

    def __init__(self, own: Scene, other: Scene, parts: Sequence[Part], side: int) -> None:
        self.own, self.other, self.parts, self.side = own, other, parts, side
        self.inside = own.cells_in([outline for part in parts for outline in part.outlines_a])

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
        spot = self._spot(corners, corners, "analyst", self._part_over(corners))
        return replace(spot, name=box.label)

    def changes(self) -> Iterator[Spot]:
        """A thing that left one place and came to another is one change."""
        for part in self.parts:
            if part.match != "reproduction":
                continue
            areas = changed_areas(self.own.canvas, self.other.canvas, part)
            moved = list(moves(self.own, self.other, part, areas))
            for move in moved:
                yield replace(self._paired(move.here, move.there, "move", part), changed=True)
            for area in areas:
                if not any(move.accounts_for(self.own.box_of(area)) for move in moved):
                    spot = self._spot(area, framed(area, part.outline_a), "change", part)
                    looks = map(Look, (self.own.canvas, self.other.canvas), self._own_first(spot))
                    if not all(look.is_empty for look in looks):
                        yield replace(spot, changed=True)

    def lacked(self) -> list[Spot]:
        """Every stroke of a redrawing differs, so its changes are found as things that are gone."""
        found = []
        for thing in things_in(
            self.own, self.inside, np.zeros_like(self.inside), 3 * _MOST_MATCHED
        ):
            part = self._part_over(corners := self.own.corners(thing.box))
            if part and part.match != "reproduction" and self._is_sure(thing):
                there = self.other.box_of(part.warp.transform(corners))
                near = box_overlap(self.other.detections.boxes, there, np.minimum) > 0.3
                if self.other.detections.find(thing.noun, near)[0] < BARS.detector.faint:
                    found.append((thing, part))
        return [self._of_thing(thing, part) for thing, part in found[:_MOST_UNMATCHED]]

    def matched(self, changes: Sequence[Spot]) -> list[Spot]:
        changed = self.own.cells_in([self.own.corners(one.boxes[self.side]) for one in changes])
        things = things_in(self.own, self.inside, changed, _MOST_MATCHED)
        # A wide thing is known only by its gist, so close-ups fill the room that is left.
        narrow = [thing for thing in things if box_area(thing.box) < WIDE]
        room = _MOST_MATCHED - len(things) - len(changes)
        windows = windows_over(self.own, self.inside, narrow, max(room, 0 if things else 2))
        return [
            self._of_thing(one, self._part_over(self.own.corners(one.box), 0)) for one in things
        ] + [self._of_window(one, self._part_over(self.own.corners(one))) for one in windows]

    def outside(self, most: int) -> list[Spot]:
        things = things_in(self.own, ~self.inside, np.zeros_like(self.inside), most)
        things, windows = covering(self.own, ~self.inside, things, most)
        return [self._of_thing(one) for one in things] + [self._of_window(one) for one in windows]

    def _is_sure(self, thing: Thing) -> bool:
        return self.own.detections.find(thing.noun)[0] >= BARS.detector.sure

    def _own_first(self, spot: Spot) -> tuple[np.ndarray, np.ndarray]:
        return spot.boxes[self.side], spot.boxes[1 - self.side]

    def _of_window(self, box: np.ndarray, part: Part | None = None) -> Spot:
        corners = self.own.corners(box)
        crop = framed(corners, corners if part is None else part.outline_a)
        return self._spot(corners, crop, "cover", part)

    def _of_thing(self, thing: Thing, part: Part | None = None) -> Spot:
        corners = self.own.corners(thing.box)
        crop = framed(corners, self.own.canvas.frame if part is None else part.outline_a)
        if part:
            return replace(self._spot(corners, crop, "thing", part), noun=thing.noun)
        likeness, window = self.own.closest(self.own.box_of(crop), self.other)
        twins = [
            one
            for one in self.other.things
            if one.score >= BARS.detector.seen
            and (
                kind_of(one.noun) == kind_of(thing.noun)
                or one.vector @ thing.vector >= BARS.detector.same_thing
            )
        ]
        if twins and likeness < BARS.patches.same_window:
            twin = max(twins, key=lambda one: one.vector @ thing.vector)
            return replace(self._paired(thing, twin, "thing"), noun=thing.noun)
        return replace(self._spot(corners, crop, "thing", None, window), noun=thing.noun)

    def _part_over(self, corners: np.ndarray, least: float = 0.5) -> Part | None:
        """The part of the match that holds most of a box, if more than `least` of it."""
        held = [geometry.area(geometry.clip(corners, part.outline_a)) for part in self.parts]
        if max(held, default=0) <= least * geometry.area(corners):
            return None
        return self.parts[int(np.argmax(held))]

    def _paired(self, here: Thing, there: Thing, origin: Origin, part: Part | None = None) -> Spot:
        own, its = (
            part_at(scene.canvas, framed(scene.corners(thing.box), scene.canvas.frame))
            for scene, thing in ((self.own, here), (self.other, there))
        )
        spot = Spot(PartPair(own, its, "closest"), 0, origin, (here.box, there.box), part=part)
        return spot.swapped() if self.side else spot

    def _spot(
        self,
        outline: np.ndarray,
        crop: np.ndarray,
        origin: Origin,
        part: Part | None,
        there: np.ndarray | None = None,
    ) -> Spot:
        if part:
            there = part.warp.transform(crop)
        elif there is None:
            there = self.own.closest(self.own.box_of(crop), self.other)[1]
        its_outline = geometry.transform(geometry.fit_affine(crop, there), outline)
        boxes = self.own.box_of(outline), self.other.box_of(its_outline).clip(0, 1)
        here = part_at(self.own.canvas, crop)
        pair = PartPair(here, part_at(self.other.canvas, there), "aligned" if part else "closest")
        spot = Spot(pair, 0, origin, boxes, part=part)
        return spot.swapped() if self.side else spot
