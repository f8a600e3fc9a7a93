"""A map between two pictures that may bend: a homography, after a smooth drift."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field

import cv2
import numpy as np
from scipy.ndimage import map_coordinates

from forensics_app.ccdae import geometry
from forensics_app.records.containment import Drift, MatchedPart

NODES = 33  # of the drift's grid, each way
_STORED_NODES = 17
_INVERSE_STEPS = 25


@dataclass(frozen=True, eq=False)
class Warp:
    """A point moves by the drift, and is then transformed by the matrix.

    The drift is given at the nodes of a grid whose corners are those of `box`. Beyond the box it
    stays as it is at the edge.
    """

    matrix: np.ndarray
    drift: np.ndarray | None = None  # rows × columns × (x, y)
    box: np.ndarray = field(default_factory=lambda: np.array([[0.0, 0.0], [1.0, 1.0]]))

    def drift_at(self, points: np.ndarray) -> np.ndarray:
        if self.drift is None:
            return np.zeros_like(points, float)
        steps = np.array(self.drift.shape[1::-1]) - 1
        nodes = ((points - self.box[0]) / (self.box[1] - self.box[0]) * steps).T[::-1]
        return np.stack(
            [map_coordinates(self.drift[..., n], nodes, order=1, mode="nearest") for n in (0, 1)], 1
        )

    def transform(self, points: np.ndarray) -> np.ndarray:
        return geometry.transform(self.matrix, points + self.drift_at(points))

    def transform_outline(self, outline: np.ndarray) -> np.ndarray:
        """A bent edge gets as many corners as it needs."""
        if self.drift is None or len(outline) < 3:
            return self.transform(outline)
        along = np.linspace(0, 1, 8, endpoint=False)[None, :, None]
        dense = outline[:, None] + along * (np.roll(outline, -1, axis=0) - outline)[:, None]
        moved = self.transform(dense.reshape(-1, 2)).astype(np.float32)
        slack = 0.004 * float(np.ptp(moved, axis=0).max())
        return cv2.approxPolyDP(moved, slack, True)[:, 0].astype(float)

    def inverse(self) -> "Warp":
        backward = np.linalg.inv(self.matrix)
        if self.drift is None:
            return Warp(backward)
        reached = self.transform(grid_nodes(self.box))
        box = np.array([reached.min(axis=0), reached.max(axis=0)])
        targets = grid_nodes(box)
        sources = goals = geometry.transform(backward, targets)
        for _ in range(_INVERSE_STEPS):
            sources = sources + 0.7 * (goals - sources - self.drift_at(sources))
        drift = geometry.transform(self.matrix, sources) - targets
        return Warp(backward, drift.reshape(NODES, NODES, 2), box)

    def refitted(self, points: np.ndarray, slack: float) -> "Warp":
        """The same warp with as plain a matrix, and as little drift, as fit it at `points`.

        What misses by less than `slack`, on the source, counts as fitting.
        """
        targets = self.transform(points)
        matrix = geometry.fit_affine(points, targets)
        if _miss(matrix, points, targets) > slack:
            homography, _ = cv2.findHomography(points, targets)
            if homography is not None and geometry.is_in_front(homography, grid_nodes(self.box, 2)):
                matrix = homography
        if _miss(matrix, points, targets) <= slack:
            return Warp(matrix)
        nodes = grid_nodes(self.box)
        drift = geometry.transform(np.linalg.inv(matrix), self.transform(nodes)) - nodes
        return Warp(matrix, drift.reshape(NODES, NODES, 2), self.box)

    def between(self, source: np.ndarray, target: np.ndarray) -> "Warp":
        """The same warp in new coordinates. `source` and `target` scale and shift the old ones."""
        matrix = target @ self.matrix @ np.linalg.inv(source)
        if self.drift is None:
            return Warp(matrix)
        return Warp(matrix, self.drift * np.diag(source)[:2], geometry.transform(source, self.box))

    def pull(self, pixels: np.ndarray, to_view: np.ndarray, size: tuple[int, int]) -> np.ndarray:
        """The target's `pixels`, as they lie in a view of the source that has `size`."""
        from_target = to_view @ np.linalg.inv(self.matrix)
        if self.drift is None:
            return geometry.warped(pixels, from_target, size)
        smaller, to_smaller = geometry.averaged(pixels, from_target, size)
        places = self.pulled_from(to_view, size) * np.diag(to_smaller)[:2].astype(np.float32) - 0.5
        return cv2.remap(smaller, places, None, cv2.INTER_LINEAR, borderMode=cv2.BORDER_REPLICATE)

    def lands_on(
        self, target_size: Sequence[int], to_view: np.ndarray, size: tuple[int, int]
    ) -> np.ndarray:
        """Which pixels of a view of the source fall within a target of `target_size`."""
        return np.asarray(cv2.inRange(self.pulled_from(to_view, size), (0, 0), target_size) > 0)

    def pulled_from(self, to_view: np.ndarray, size: tuple[int, int]) -> np.ndarray:
        """Where on the target each pixel of a view of the source lies."""
        coarse = (size[0] + 3) // 4 + 2, (size[1] + 3) // 4 + 2
        x, y = np.meshgrid(*(4.0 * np.arange(count) - 2 for count in coarse))
        points = geometry.transform(np.linalg.inv(to_view), np.c_[x.ravel(), y.ravel()])
        places = self.transform(points).reshape(*x.shape, 2).astype(np.float32)
        return cv2.resize(places, None, fx=4, fy=4)[4 : 4 + size[1], 4 : 4 + size[0]]


def warp_of(part: MatchedPart) -> Warp:
    """A stored part's warp, from fractions of A to fractions of B."""
    matrix = np.reshape(part.homography or (*part.affine, 0, 0, 1), (3, 3)).astype(float)
    if part.drift is None:
        return Warp(matrix)
    nodes = math.isqrt(len(part.drift.offsets) // 2)
    drift = np.reshape(part.drift.offsets, (nodes, nodes, 2))
    return Warp(matrix, drift, np.reshape(part.drift.box, (2, 2)))


def drift_of(warp: Warp) -> Drift | None:
    """As it is stored: on a coarser grid, to a hundred-thousandth."""
    if warp.drift is None:
        return None
    offsets = warp.drift_at(grid_nodes(warp.box, _STORED_NODES)).round(5)
    return Drift(tuple(warp.box.ravel().tolist()), tuple(offsets.ravel().tolist()))


def _miss(matrix: np.ndarray, points: np.ndarray, targets: np.ndarray) -> float:
    misses = geometry.transform(np.linalg.inv(matrix), targets) - points
    return float(np.sqrt((misses * misses).sum(axis=1).mean()))


def grid_nodes(box: np.ndarray, count: int = NODES) -> np.ndarray:
    x, y = np.meshgrid(*np.linspace(box[0], box[1], count).T)
    return np.c_[x.ravel(), y.ravel()]
