"""A few SIFT points a picture: enough to tell that two pictures share pixels, in milliseconds."""

from collections.abc import Mapping

import cv2
import numpy as np

from forensics_app.analysis.pictures.points import turned_descriptors

_LEAST_CONTRAST = 0.01
_CELLS = 8
_RATIO = 0.9  # Lowe's test; lax, because the geometry weeds out the rest
_MOST_SEEDS = 48
_LEAST_GROUP = 4
_TOLERANCE = 4.0  # pixels of the coarser picture

# A mirror only exchanges a descriptor's entries, in 64 pairs.
_MIRROR = turned_descriptors(np.arange(128), mirrored=True, negative=False)[0]
_FIRST = np.flatnonzero(np.arange(128) < _MIRROR)


def find_points(pixels: np.ndarray, most: int) -> dict[str, np.ndarray]:
    """The boldest points of each cell in turn, so that print cannot crowd out a small picture."""
    grey = cv2.cvtColor(pixels, cv2.COLOR_RGB2GRAY)
    sift = cv2.SIFT.create(contrastThreshold=_LEAST_CONTRAST, enable_precise_upscale=True)
    found = sift.detect(grey, None)
    rows = np.array([(*p.pt, p.size, np.radians(p.angle), p.response) for p in found], np.float32)
    x, y, size, angle, response = rows.reshape(-1, 5).T
    cell = (x * _CELLS // grey.shape[1]) * _CELLS + y * _CELLS // grey.shape[0]
    by_cell = np.lexsort((angle, y, x, -response * size, cell))
    turn = np.arange(len(cell)) - np.searchsorted(cell[by_cell], cell[by_cell])
    kept = by_cell[np.argsort(turn, kind="stable")[:most]]
    described = sift.compute(grey, [found[n] for n in kept])[1] if found else np.zeros((0, 128))
    # RootSIFT takes the root in any case, and four bits hold that.
    roots = np.rint(np.sqrt(described)).clip(0, 15).astype(np.uint8)
    return {"points": np.c_[x, y, size, angle][kept], "roots": roots[:, :64] << 4 | roots[:, 64:]}


class Points:
    """What `find_points` gave, made ready to match."""

    def __init__(self, found: Mapping[str, np.ndarray]) -> None:
        x, y, size, angle = found["points"].astype(float).T
        self.places, self.poses = x + 1j * y, size * np.exp(1j * angle)
        root = np.c_[found["roots"] >> 4, found["roots"] & 15].astype(np.float32)
        root /= np.sqrt(np.maximum(2 * (root * root).sum(axis=1, keepdims=True), 1))
        first, second = root[:, _FIRST], root[:, _MIRROR[_FIRST]]
        self.even, self.odd = first + second, first - second

    def __len__(self) -> int:
        return len(self.places)


def likeness_of(a: Points, b: Points) -> np.ndarray:
    """Of each point of `a` to each of `b`, plain or mirrored, whichever is greater.

    A mirror keeps the even half of a descriptor and negates the odd half, so one product of full
    width compares both ways round.
    """
    likeness = a.odd @ b.odd.T
    np.abs(likeness, out=likeness)
    likeness += a.even @ b.even.T
    return np.asarray(likeness)


def agreeing_points(a: Points, b: Points) -> int:
    """The most places that follow one map between `a` and `b`, plain or mirrored.

    A point that the other picture has twice fails Lowe's test, so both pictures take a turn.
    """
    if min(len(a), len(b)) < _LEAST_GROUP:
        return 0
    likeness = likeness_of(a, b)
    return max(_agreeing(b, a, cv2.transpose(likeness)), _agreeing(a, b, likeness))


def _agreeing(a: Points, b: Points, likeness: np.ndarray) -> int:
    rows, best = np.arange(len(a)), likeness.argmax(axis=1)
    first = likeness[rows, best]
    likeness[rows, best] = -1
    ratio = np.sqrt((1 - first).clip(1e-6) / (1 - likeness.max(axis=1)).clip(1e-6))
    mirrored = (a.odd * b.odd[best]).sum(axis=1) < 0
    distinct = np.argsort(ratio, kind="stable")[: np.count_nonzero(ratio < _RATIO)]
    plain, turned = distinct[~mirrored[distinct]], distinct[mirrored[distinct]]
    # The descriptor's mirror line runs along the point's direction, so both are conjugated.
    return max(
        _follow_one_map(
            a.places[plain], b.places[best[plain]], b.poses[best[plain]] / a.poses[plain]
        ),
        _follow_one_map(
            a.places[turned].conj(),
            b.places[best[turned]],
            b.poses[best[turned]] / a.poses[turned].conj(),
        ),
    )


def _follow_one_map(a: np.ndarray, b: np.ndarray, spins: np.ndarray) -> int:
    """Each match implies a scale and a turn, its spin. The surest propose; RANSAC settles."""
    if len(a) < _LEAST_GROUP:
        return 0
    seeds = (slice(_MOST_SEEDS), None)
    expected = spins[seeds] * (a - a[seeds])
    follows = np.abs(b - b[seeds] - expected) < 0.3 * np.abs(expected) + _TOLERANCE
    follows &= np.abs(spins - spins[seeds]) < 0.5 * np.abs(spins[seeds])
    seed = follows.sum(axis=1).argmax()
    a, b = a[follows[seed]], b[follows[seed]]
    for side in range(2):  # SIFT gives one place several directions, and chance sends many to one
        once = np.unique(np.round((a, b)[side] / 2), return_index=True)[1]
        a, b = a[once], b[once]
    if len(a) < _LEAST_GROUP:
        return 0
    _, inliers = cv2.estimateAffine2D(
        np.c_[a.real, a.imag],
        np.c_[b.real, b.imag],
        ransacReprojThreshold=_TOLERANCE * max(1.0, abs(spins[seed])),
    )
    return 0 if inliers is None else int(inliers.sum())
