"""A picture as it is searched for elements, and the most similar window of another."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import cv2
import numpy as np
from scipy import ndimage

from forensics_app.analysis.descriptions.checker import Checker
from forensics_app.analysis.pictures.canvas import Canvas, edge_strength
from forensics_app.analysis.pictures.detections import Detections, Thing, confirmed_things
from forensics_app.analysis.pictures.features import patches_of
from forensics_app.ccdae import geometry
from forensics_app.ccdae.geometry import resized, unit
from forensics_app.models.toolkit import Toolkit

WHOLE_BOX = np.array([0.0, 0.0, 1.0, 1.0])
_CELL = 6  # pixels
_TEMPLATE = 6  # cells a side
_WINDOW_STEP = 1.1
_SMALLEST_WINDOW = 3  # cells


@dataclass(frozen=True, eq=False)
class Scene:
    """A canvas on a grid of DINOv2 patches. A box is left, top, right and bottom, in fractions."""

    canvas: Canvas
    toolkit: Toolkit
    patches: int = 900

    @cached_property
    def grid(self) -> np.ndarray:
        return patches_of(self.canvas, self.patches, self.toolkit).grid

    @cached_property
    def detail(self) -> np.ndarray:
        """How much each cell has to see, from 0 to 1."""
        size = self.grid.shape[1::-1]
        small = resized(self.canvas.pixels, (size[0] * _CELL, size[1] * _CELL))
        edges = resized(edge_strength(small), size)
        hidden = ndimage.binary_dilation(resized(self.canvas.hidden.astype(np.float32), size) > 0)
        return np.asarray((edges / max(np.quantile(edges, 0.98), 1)).clip(0, 1) * ~hidden)

    @cached_property
    def detections(self) -> Detections:
        return Detections(self.canvas, self.toolkit)

    @cached_property
    def checker(self) -> Checker:
        """Of the whole picture, which is side 0."""
        return Checker([self.canvas.work], self.toolkit.describer)

    @cached_property
    def things(self) -> list[Thing]:
        return confirmed_things(self.detections, self.checker)

    def cells_in(self, outlines: Sequence[np.ndarray]) -> np.ndarray:
        """The cells within outlines that are in pixels of the canvas."""
        return geometry.fill([one / self.canvas.size for one in outlines], self.grid.shape)

    def box_of(self, outline: np.ndarray) -> np.ndarray:
        """Around an outline that is in pixels of the canvas."""
        return geometry.bounds(outline / self.canvas.size)

    def corners(self, box: np.ndarray) -> np.ndarray:
        return geometry.rectangle(*box) * self.canvas.size

    def closest(self, box: np.ndarray, other: "Scene") -> tuple[float, np.ndarray]:
        """The window of `other` that is most like a box, in any size, upright or mirrored.

        Gives the mean cosine of their patches, and its corners in pixels, in the box's order.
        """
        template, weights = (_pooled(values, box) for values in (self.grid, self.detail + 0.2))
        template = unit(template) * (weights / weights.sum())[..., None]
        extent = (box[2:] - box[:2]) * self.canvas.size / other.canvas.size
        cells = np.array(other.grid.shape[1::-1])
        size, best = extent / extent.max(), (-np.inf, other.canvas.frame)
        while best[0] == -np.inf or (size * cells).max() >= _SMALLEST_WINDOW:
            for mirrored, scores in enumerate(_window_scores(template, other.grid, size)):
                row, column = np.unravel_index(scores.argmax(), scores.shape)
                if scores[row, column] > best[0]:
                    corner = (1 - size) * (column, row) / (np.maximum(scores.shape[::-1], 2) - 1)
                    corners = geometry.rectangle(*corner, *(corner + size)) * other.canvas.size
                    best = (
                        float(scores[row, column]),
                        corners[[1, 0, 3, 2]] if mirrored else corners,
                    )
            size = size / _WINDOW_STEP
        return best


def _pooled(values: np.ndarray, box: np.ndarray) -> np.ndarray:
    """The mean of a grid over each of the template's cells of a box."""
    steps = (np.arange(3 * _TEMPLATE) + 0.5) / (3 * _TEMPLATE)
    columns, rows = (
        ((box[axis] + steps * (box[axis + 2] - box[axis])) * count).astype(int).clip(0, count - 1)
        for axis, count in enumerate(values.shape[1::-1])
    )
    fine = values[np.ix_(rows, columns)]
    return np.asarray(fine.reshape(_TEMPLATE, 3, _TEMPLATE, 3, *values.shape[2:]).mean((1, 3)))


def _window_scores(template: np.ndarray, grid: np.ndarray, size: np.ndarray) -> np.ndarray:
    """For the template and its mirror image, the score of a window at every half of a cell."""
    span = size * grid.shape[1::-1] / _TEMPLATE
    pooled = unit(ndimage.uniform_filter(grid, (*np.maximum(span[::-1].round(), 1).astype(int), 1)))
    cosines = (pooled @ template.reshape(-1, grid.shape[2]).T).astype(np.float32)
    across, down = np.rint(2 * _TEMPLATE / size).astype(int)
    # An odd shift lands on the middle of a cell of the template.
    fine = cv2.blur(cv2.resize(cosines, (across, down)), (2, 2))
    rows, columns = down - 2 * _TEMPLATE + 1, across - 2 * _TEMPLATE + 1
    scores = np.zeros((2, rows, columns))
    for number, (row, column) in enumerate(np.ndindex(_TEMPLATE, _TEMPLATE)):
        for mirrored, at in enumerate((column, _TEMPLATE - 1 - column)):
            scores[mirrored] += fine[2 * row + 1 :, 2 * at + 1 :, number][:rows, :columns]
    return scores
