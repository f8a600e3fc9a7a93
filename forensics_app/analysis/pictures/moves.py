"""The things of a reproduction that were moved to another place."""

from collections.abc import Iterator, Sequence
from itertools import product
from typing import NamedTuple

import numpy as np

from forensics_app.analysis.method import BARS
from forensics_app.analysis.pictures.detections import Thing
from forensics_app.analysis.pictures.located import Part
from forensics_app.analysis.pictures.measures import Look
from forensics_app.analysis.pictures.windows import Scene
from forensics_app.ccdae import geometry
from forensics_app.ccdae.geometry import box_area, box_overlap, unit

_WITHIN = 0.8
_A_PIECE = 0.5  # of the smaller of two boxes
_WITH_SHADOW = 6.0  # times a thing's box
_APART = 0.1
_PATCH_SIDE = 16
_SAME_LIGHT = 0.6  # correlation
_SAME_COLOURS = 0.55


class Move(NamedTuple):
    here: Thing
    there: Thing
    ends: np.ndarray  # the two boxes, both on the first picture

    def accounts_for(self, area: np.ndarray) -> bool:
        """Whether the box of a changed area is where the thing was, or is."""
        sizes = box_area(self.ends)
        touched = box_overlap(self.ends, area, np.minimum) > _A_PIECE
        return bool(0 < box_area(area) < _WITH_SHADOW * sizes[touched].sum())


def moves(own: Scene, other: Scene, part: Part, areas: Sequence[np.ndarray]) -> Iterator[Move]:
    """Each has left its box in one picture and come to another. `areas` are the changes, on `own`.

    A repainted area is full of scraps that look alike, so a faint thing must be a whole change.
    """
    back, changed = part.warp.inverse(), [own.box_of(one) for one in areas]
    left, reached = _displaced(own, other, part), _displaced(other, own, part.swapped())
    found = []
    for here, there in product(left, reached):
        fainter, surer = sorted((here.score, there.score))
        if surer < BARS.detector.seen or here.vector @ there.vector < BARS.detector.same_thing:
            continue
        ends = np.array([here.box, own.box_of(back.transform(other.corners(there.box)))])
        move = Move(here, there, ends)
        touched = [one for one in changed if (box_overlap(ends, one, np.minimum) > _A_PIECE).any()]
        is_sure = fainter >= BARS.detector.sure
        if box_overlap(*ends) < _APART and (
            (touched and all(map(move.accounts_for, touched)))
            or (is_sure and not any(_agree(own, other, part, end) for end in ends))
        ):
            found.append(move)
    taken: list[Move] = []
    for move in sorted(found, key=_merit, reverse=True):
        if any((box_overlap(move.ends, one.ends, np.minimum) > _A_PIECE).any() for one in taken):
            continue
        likeness = Look(own.canvas, move.here.box).likeness(Look(other.canvas, move.there.box))
        if part.colouring or likeness >= _SAME_COLOURS:
            taken.append(move)
            yield move


def _agree(own: Scene, other: Scene, part: Part, box: np.ndarray) -> bool:
    """Whether the pictures have the same light and dark there, whatever the detector says."""
    corners, size = own.corners(box), (_PATCH_SIDE,) * 2
    zoom = _PATCH_SIDE / np.ptp(corners, axis=0).clip(1)
    to_patch = geometry.scaling(*zoom, *(-corners[0] * zoom))
    here = geometry.warped(own.canvas.pixels, to_patch, size).mean(axis=2)
    there = part.warp.pull(other.canvas.pixels, to_patch, size).mean(axis=2)
    one, two = (unit((patch - patch.mean()).ravel()) for patch in (here, there))
    return bool(abs(one @ two) > _SAME_LIGHT)


def _merit(move: Move) -> float:
    """A whole thing comes before its pieces."""
    sure = move.here.score * move.there.score * np.sqrt(box_area(move.ends).prod())
    return float(np.sqrt(sure) * (move.here.vector @ move.there.vector))


def _displaced(own: Scene, other: Scene, part: Part) -> list[Thing]:
    """Those within the part that the other lacks in the same box."""
    inside = own.cells_in([part.outline_a])
    return [
        thing
        for thing in own.detections.things
        if geometry.share_of_box(inside, thing.box) > _WITHIN
        and other.detections.likeness_at(
            thing, other.box_of(part.warp.transform(own.corners(thing.box)))
        )
        < BARS.detector.same_thing
    ]
