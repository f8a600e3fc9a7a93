"""Cuts a grid of feature vectors into the regions that stand out from what is around them."""

import heapq
from dataclasses import dataclass

import numpy as np
from scipy import ndimage

_FEWEST_CELLS = 4
_USUAL_SHARE = 0.08  # of the grid
_LARGEST_SHARE = 0.5
_COLOUR_WEIGHT = 0.25
_SNUG = 1.15
_LARGEST_JOINED = 0.15


@dataclass(frozen=True, eq=False)
class Segment:
    cells: np.ndarray  # true within it, on the grid
    salience: float

    @property
    def box(self) -> np.ndarray:
        """Left, top, right and bottom, as fractions of the grid."""
        return box_of(self.cells)


def box_of(cells: np.ndarray) -> np.ndarray:
    places = np.argwhere(cells)[:, ::-1]
    return np.asarray(np.array([places.min(0), places.max(0) + 1]) / cells.shape[::-1]).ravel()


def merge_tree(grid: np.ndarray) -> list[np.ndarray]:
    """Every region that forms as neighbours are joined, the most alike on average first."""
    rows, columns = grid.shape[:2]
    count = rows * columns
    means = list(grid.reshape(count, -1))
    members = [np.array([n]) for n in range(count)]
    numbers = np.arange(count).reshape(rows, columns)
    neighbours: list[set[int]] = [set() for _ in range(count)]
    heap = []
    for first, second in ((numbers[:, :-1], numbers[:, 1:]), (numbers[:-1], numbers[1:])):
        for one, other in zip(first.ravel().tolist(), second.ravel().tolist(), strict=True):
            neighbours[one].add(other)
            neighbours[other].add(one)
            heap.append((-float(means[one] @ means[other]), one, other))
    heapq.heapify(heap)
    gone = set[int]()
    while heap:
        _, one, other = heapq.heappop(heap)
        if one in gone or other in gone:
            continue
        gone |= {one, other}
        sizes, new = (len(members[one]), len(members[other])), len(members)
        members.append(np.concatenate([members[one], members[other]]))
        means.append((sizes[0] * means[one] + sizes[1] * means[other]) / sum(sizes))
        neighbours.append((neighbours[one] | neighbours[other]) - gone)
        for beside in neighbours[new]:
            neighbours[beside].add(new)
            heapq.heappush(heap, (-float(means[beside] @ means[new]), beside, new))
    return members[count:]


def salient_segments(
    grid: np.ndarray, colours: np.ndarray, interest: np.ndarray, most: int
) -> list[Segment]:
    """The most thing-like regions, with little in common, the best first.

    For each cell, `grid` holds a unit vector, `colours` a histogram, and `interest` how much it
    draws the eye.
    """
    shape = grid.shape[:2]
    grid = unit(grid - grid.mean(axis=(0, 1)))
    found = []
    joined = np.dstack([grid * np.sqrt(1 - _COLOUR_WEIGHT), np.sqrt(colours * _COLOUR_WEIGHT)])
    for members in merge_tree(joined):
        if _FEWEST_CELLS <= len(members) <= _LARGEST_SHARE * interest.size:
            cells = np.zeros(shape, bool)
            cells.flat[members] = True
            found.append(Segment(cells, _salience(cells, grid, colours, interest)))
    chosen: list[Segment] = []
    for one in sorted(found, key=lambda segment: -segment.salience):
        if not any(_repeats(one, other) for other in chosen):
            chosen.append(one)
        if len(chosen) == most:
            break
    return _pieces_joined(chosen)


def _pieces_joined(segments: list[Segment]) -> list[Segment]:
    """Two that touch and fill one box between them are one thing, as a roof and its walls are."""
    whole: list[Segment] = []
    for piece in segments:
        near = ndimage.binary_dilation(piece.cells)
        for number, other in enumerate(whole):
            both = Segment(other.cells | piece.cells, other.salience)
            own = box_area(piece.box), box_area(other.box)
            filled = sum(own) - shared_area(piece.box, other.box)
            is_snug = box_area(both.box) <= min(_SNUG * filled, _LARGEST_JOINED)
            if is_snug and min(own) > max(own) / 3 and (near & other.cells).any():
                whole[number] = both
                break
        else:
            whole.append(piece)
    return whole


def unit(vectors: np.ndarray) -> np.ndarray:
    return np.asarray(vectors / np.linalg.norm(vectors, axis=-1, keepdims=True).clip(1e-9))


def _salience(
    cells: np.ndarray, grid: np.ndarray, colours: np.ndarray, interest: np.ndarray
) -> float:
    """A thing is of one kind, is unlike its surroundings and the picture's rim, and has detail.

    The weights are adapted from a logistic fit to boxes that people drew on photographs.
    """
    mean = grid[cells].mean(axis=0)
    likeness = grid @ unit(mean)
    ring = ndimage.binary_dilation(cells, np.ones((5, 5))) & ~cells
    around = likeness[ring]
    same_colours = np.sqrt(colours[cells].mean(axis=0) * colours[ring].mean(axis=0)).sum()
    rim = np.r_[likeness[0], likeness[-1], likeness[:, 0], likeness[:, -1]]
    height, width = np.ptp(np.argwhere(cells), axis=0) + 1
    return float(
        2.5 * np.linalg.norm(mean)
        - 3 * around.mean()
        - 1.5 * around.max()
        - 1.5 * same_colours
        - 2 * np.quantile(rim, 0.75)
        + interest[cells].mean()
        + 2 * min(cells.sum() / (width * height), 0.55)
        - 0.6 * abs(np.log(width / height))
        - 0.16 * np.log(cells.mean() / _USUAL_SHARE) ** 2
    )


def _repeats(one: Segment, other: Segment) -> bool:
    """A small thing may lie within a large one's box, but not be a piece of that thing."""
    if (one.cells & other.cells).sum() > 0.5 * min(one.cells.sum(), other.cells.sum()):
        return True
    return shared_area(one.box, other.box) > 0.4 * max(box_area(one.box), box_area(other.box))


def box_area(box: np.ndarray) -> float:
    return float(np.prod((box[2:] - box[:2]).clip(0)))


def shared_area(one: np.ndarray, other: np.ndarray) -> float:
    return box_area(np.r_[np.maximum(one[:2], other[:2]), np.minimum(one[2:], other[2:])])
