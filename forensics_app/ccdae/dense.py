"""Dense alignment: from a rough map to the smooth warp under which the most contours agree."""

from dataclasses import dataclass

import numpy as np

from forensics_app.ccdae import geometry
from forensics_app.ccdae.contours import CELL, contour_field, shifted_agreement
from forensics_app.ccdae.warp import NODES, Warp, grid_nodes

_SHARPNESS = 5.0  # log-likelihood for each unit of a cell's agreement


@dataclass(frozen=True)
class Freedom:
    """How far a warp is expected to depart from its start, in fractions of the window."""

    waves: int  # half-waves of bending across the window, at most
    bend: float  # of the longest wave; shorter ones get less
    tilt: float = 0.03  # of the quadratic terms, which follow perspective


def align(
    a: np.ndarray,
    b: np.ndarray,
    start: Warp,
    window: np.ndarray,
    freedom: Freedom,
    levels: tuple[tuple[int, int], ...],
) -> Warp:
    """Refines a warp from picture `a` to picture `b`, on the box around the outline `window`.

    Each level gives the window's mean side in pixels, and how many of them a cell may shift.
    """
    box = np.array([window.min(axis=0), window.max(axis=0)])
    extent = box[1] - box[0]
    unit = float(np.sqrt(extent.prod()))
    nodes = grid_nodes(box)
    at_nodes = _basis((nodes - box[0]) / extent, freedom)
    first, weights = start.drift_at(nodes), np.zeros((at_nodes.shape[1], 2))
    warp = start
    for side, reach in levels:
        to_view, size = geometry.view_of(window, side / unit)
        inside = geometry.fill([geometry.transform(to_view, window) / size], size[::-1])
        inside &= warp.lands_on(b.shape[1::-1], to_view, size)
        field_a = contour_field(geometry.warped(a, to_view, size)) * inside[..., None]
        field_b = contour_field(warp.pull(b, to_view, size))
        shifts = grid_nodes(np.array([[-reach] * 2, [reach] * 2]), 2 * reach + 1).astype(int)
        scores = shifted_agreement(field_a, field_b, shifts, CELL)
        centres = (np.argwhere(np.ones(scores.shape[:2]))[:, ::-1] + 0.5) * CELL / size
        basis = side * _basis(centres, freedom)
        weights = _fit(scores.reshape(len(basis), -1), shifts, basis, weights)
        drift = first + unit * at_nodes @ weights
        warp = Warp(start.matrix, drift.reshape(NODES, NODES, 2), box)
    return warp


def _basis(places: np.ndarray, freedom: Freedom) -> np.ndarray:
    """Shapes of drift on the unit square, each as large as it is expected to be."""
    x, y = 2 * places.T - 1
    plane = np.c_[0.05 * np.c_[np.ones_like(x), x, y], freedom.tilt * np.c_[x * x, x * y, y * y]]
    i, j = np.array(list(np.ndindex(freedom.waves + 1, freedom.waves + 1)))[1:].reshape(-1, 2).T
    across, down = (np.cos(np.pi * np.outer(p, np.arange(freedom.waves + 1))) for p in places.T)
    return np.c_[plane, across[:, i] * down[:, j] * freedom.bend * 2 / (1 + i * i + j * j)]


def _fit(
    scores: np.ndarray, shifts: np.ndarray, basis: np.ndarray, start: np.ndarray
) -> np.ndarray:
    """The most probable weights of the basis, by Newton's method on a blur that narrows.

    A cell pulls only as far as its scores single out a shift: a flat one not at all, and one on
    a straight line only across that line.
    """
    likelihood = np.exp(_SHARPNESS * scores.clip(0, 0.8)).astype(np.float32)
    x, y = shifts.T.astype(np.float32)
    powers = np.c_[np.ones_like(x), x, y, x * x, x * y, y * y]
    weights, count = start.copy(), basis.shape[1]
    for blur in np.geomspace(0.6 * x.max(), 0.7, 5).tolist():
        u, v = (basis @ (weights - start)).clip(x.min(), x.max()).astype(np.float32).T[..., None]
        prior = np.exp(((x - u) ** 2 + (y - v) ** 2) / (-2 * blur**2))
        moved = _moments(prior * likelihood, powers) - _moments(prior, powers)
        pull = moved[:2] / blur**2
        xx, xy, yy = _positive(*(-moved[2:] / blur**4)) + pull[[0, 0, 1]] * pull[[0, 1, 1]]
        blocks = [(basis.T * term) @ basis for term in (xx, xy, yy)]
        curvature = np.block([blocks[:2], blocks[1:]]) + np.eye(2 * count)
        step = np.linalg.solve(curvature, (pull @ basis - weights.T).ravel())
        weights += step.reshape(2, count).T
    return weights


def _moments(density: np.ndarray, powers: np.ndarray) -> np.ndarray:
    """The mean (x, y) and the covariance (xx, xy, yy) of each row."""
    total, *sums = (density @ powers).T
    x, y, xx, xy, yy = np.array(sums) / total
    return np.array([x, y, xx - x * x, xy - x * y, yy - y * y])


def _positive(xx: np.ndarray, xy: np.ndarray, yy: np.ndarray) -> np.ndarray:
    """Symmetric 2 by 2 matrices without their negative eigenvalues."""
    middle, half = (xx + yy) / 2, np.hypot((xx - yy) / 2, xy) + 1e-9
    high, low = (middle + half).clip(0), (middle - half).clip(0)
    gain = (high - low) / (2 * half)
    mean = (high + low) / 2
    return np.array([mean + gain * (xx - middle), gain * xy, mean + gain * (yy - middle)])
