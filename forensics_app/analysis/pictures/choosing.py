"""Which things of a picture earn a close look, and the windows that cover the rest."""

from collections.abc import Sequence

import numpy as np

from forensics_app.analysis.method import BARS
from forensics_app.analysis.pictures.detections import Thing
from forensics_app.analysis.pictures.nouns import BODY_PARTS, SCENERY, kind_of
from forensics_app.analysis.pictures.windows import Scene
from forensics_app.ccdae import geometry

_WITHIN = 0.7
_MOSTLY_CHANGED = 0.25
_MOST_UNCOVERED = 0.45  # of the detail; otherwise a crop could hold every element of its source
_MOST_UNSEEN = 0.2
_LARGE = 0.15  # of the picture; a larger thing is no more worth a look
_CERTAIN = 0.8
_SIZE_POWER = 0.3
_A_PIECE = 0.4
WIDE = 0.25  # of the picture
_FAR_FAINTER = 0.3
_REPEATED, _MINOR = 0.25, 0.5  # what is left of a thing's worth


def things_in(scene: Scene, area: np.ndarray, changed: np.ndarray, most: int) -> list[Thing]:
    """The sure and the large come first, and a new kind before a second of one kind."""
    left: list[Thing] = []
    for thing in scene.things:
        if (
            thing.score >= BARS.detector.seen
            and geometry.share_of_box(area, thing.box) >= _WITHIN
            and geometry.share_of_box(changed, thing.box) < _MOSTLY_CHANGED
            and not any(_is_piece(thing, surer) or _is_setting(thing, surer) for surer in left)
        ):
            left.append(thing)
    chosen: list[Thing] = []
    while left and len(chosen) < most:
        chosen.append(max(left, key=lambda thing: _worth(thing, chosen)))
        left.remove(chosen[-1])
    return chosen


def _is_piece(thing: Thing, other: Thing) -> bool:
    shared = geometry.box_overlap(thing.box, other.box, np.minimum)
    return kind_of(thing.noun) == kind_of(other.noun) and bool(shared > _A_PIECE)


def _is_setting(thing: Thing, surer: Thing) -> bool:
    """A wide, faint box around a sure thing would be described as that thing again."""
    is_wide = geometry.box_area(thing.box) > max(WIDE, geometry.box_area(surer.box))
    holds = geometry.box_overlap(thing.box, surer.box, np.minimum) > _WITHIN
    is_faint = thing.score < _FAR_FAINTER * surer.score and thing.noun not in SCENERY
    return bool(is_wide and holds and is_faint)


def _worth(thing: Thing, chosen: Sequence[Thing]) -> float:
    worth = (
        min(thing.score, _CERTAIN) * min(float(geometry.box_area(thing.box)), _LARGE) ** _SIZE_POWER
    )
    for other in chosen:
        worth *= _REPEATED if kind_of(other.noun) == kind_of(thing.noun) else 1
    return float(worth * (_MINOR if thing.noun in BODY_PARTS + SCENERY else 1))


def covering(
    scene: Scene, area: np.ndarray, things: Sequence[Thing], most: int
) -> tuple[list[Thing], list[np.ndarray]]:
    """Windows over as much of an area as the things leave out. The last things make room."""
    if not things:
        return [], windows_over(scene, area, [], most)
    windows: list[np.ndarray] = []
    while len(windows) < (most + 1) // 2:
        left = _uncovered(scene, area, [thing.box for thing in things] + windows)
        if left.sum() <= _MOST_UNCOVERED * scene.detail[area].sum():
            break
        things = things[: most - len(windows) - 1]
        left = _uncovered(scene, area, [thing.box for thing in things] + windows)
        windows.append(_fullest_window(left, area))
    return list(things), windows


def windows_over(
    scene: Scene, area: np.ndarray, things: Sequence[Thing], most: int
) -> list[np.ndarray]:
    """As many as it takes to leave little of an area unseen, beside the things."""
    windows: list[np.ndarray] = []
    while area.any() and len(windows) < most:
        left = _uncovered(scene, area, [thing.box for thing in things] + windows)
        if (things or windows) and left.sum() <= _MOST_UNSEEN * scene.detail[area].sum():
            break
        windows.append(_fullest_window(left, area))
    return windows


def _uncovered(scene: Scene, area: np.ndarray, boxes: Sequence[np.ndarray]) -> np.ndarray:
    covered = geometry.fill([geometry.rectangle(*box) for box in boxes], area.shape)
    return np.asarray(scene.detail * (area & ~covered))


def _fullest_window(weights: np.ndarray, area: np.ndarray) -> np.ndarray:
    """The window of half the picture's sides, or the area's, that holds the most weight."""
    cells = np.array(area.shape)
    size = np.minimum(cells // 2, np.ptp(np.argwhere(area), axis=0) + 1).clip(1)
    held = np.lib.stride_tricks.sliding_window_view(weights - 0.3 * ~area, size).sum(axis=(2, 3))
    corner = np.array(np.unravel_index(held.argmax(), held.shape))
    return np.r_[(corner / cells)[::-1], ((corner + size) / cells)[::-1]]
