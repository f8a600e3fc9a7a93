"""The things in a picture that a person would point at, and the most similar part of another."""

from dataclasses import dataclass
from functools import cached_property

import cv2
import numpy as np
from scipy import ndimage
from scipy.cluster.vq import vq

from forensics_app.analysis.pictures.canvas import Canvas, edge_strength
from forensics_app.analysis.pictures.features import Patches, patches_of
from forensics_app.ccdae import geometry
from forensics_app.ccdae.geometry import resized
from forensics_app.ccdae.segments import Segment, salient_segments, unit
from forensics_app.models.toolkit import Toolkit

WHOLE_BOX = np.array([0.0, 0.0, 1.0, 1.0])
_CELL = 6  # pixels
_COLOURS = 16
_LAB_WEIGHTS = np.array([0.7, 1.5, 1.5])  # shading parts one thing less than a change of hue does
_MOST_THINGS = 12
_TEMPLATE = 6  # cells a side
_WINDOW_STEP = 1.1
_SMALLEST_WINDOW = 3  # cells
_SAME_KIND = 0.55  # cosine of centred patches


@dataclass(frozen=True, eq=False)
class Scene:
    """A canvas on a grid of DINOv2 patches. A box is left, top, right and bottom, in fractions."""

    canvas: Canvas
    toolkit: Toolkit
    patches: int = 900

    @cached_property
    def grid(self) -> np.ndarray:
        return self._patches.grid

    @cached_property
    def _patches(self) -> Patches:
        return patches_of(self.canvas, self.patches, self.toolkit)

    @cached_property
    def detail(self) -> np.ndarray:
        """How much each cell has to see, from 0 to 1."""
        size = self.grid.shape[1::-1]
        edges = resized(edge_strength(self._small), size)
        hidden = ndimage.binary_dilation(resized(self.canvas.hidden.astype(np.float32), size) > 0)
        return np.asarray((edges / max(np.quantile(edges, 0.98), 1)).clip(0, 1) * ~hidden)

    @cached_property
    def things(self) -> list[Segment]:
        subject = self.grid @ self._patches.whole  # how far each cell is what the picture is of
        interest = 2 * self.detail + 0.4 * (subject - subject.mean()) / max(subject.std(), 1e-6)
        return salient_segments(self.grid, self._colours(), interest, _MOST_THINGS)

    def cells_in(self, outline: np.ndarray) -> np.ndarray:
        """The cells within an outline that is in pixels of the canvas."""
        return geometry.fill([outline / self.canvas.size], self.grid.shape)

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

    def count_like(self, cells: np.ndarray) -> int:
        """How many separate things are of the same kind as `cells`, and not far smaller."""
        centred = unit(self.grid - self.grid.mean(axis=(0, 1)))
        alike = centred @ unit(centred[cells].mean(axis=0)) > _SAME_KIND
        sizes = np.bincount(ndimage.label(alike, np.ones((3, 3)))[0].ravel())[1:]
        return int((sizes >= max(2, 0.15 * sizes.max(initial=0))).sum())

    @cached_property
    def _small(self) -> np.ndarray:
        rows, columns = self.grid.shape[:2]
        return resized(self.canvas.pixels, (columns * _CELL, rows * _CELL))

    def _colours(self) -> np.ndarray:
        """Each cell's share of each of the picture's main colours."""
        rows, columns = self.grid.shape[:2]
        lab = cv2.cvtColor(self._small, cv2.COLOR_RGB2Lab).reshape(-1, 3) * _LAB_WEIGHTS
        shares = np.eye(_COLOURS)[vq(lab, palette(lab[::7], _COLOURS))[0]]
        return np.asarray(shares.reshape(rows, _CELL, columns, _CELL, -1).mean(axis=(1, 3)))


def palette(colours: np.ndarray, count: int) -> np.ndarray:
    """By k-means from far-apart colours, so that a small, vivid thing is not averaged away."""
    centres = colours.mean(axis=0)[None]
    while len(centres) < count:
        centres = np.r_[centres, colours[None, vq(colours, centres)[1].argmax()]]
    for _ in range(4):
        nearest = vq(colours, centres)[0]
        for number in np.unique(nearest):
            centres[number] = colours[nearest == number].mean(axis=0)
    return centres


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
