"""Maps on which many SIFT points of two pictures agree."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import product

import cv2
import numpy as np

from forensics_app.analysis.pictures.canvas import Canvas
from forensics_app.analysis.pictures.features import Keypoints, keypoints_of, slanted_keypoints
from forensics_app.analysis.pictures.located import Proposal
from forensics_app.ccdae import geometry
from forensics_app.models.cache import ResultCache

LEAST_POINTS = 8
_RATIO = 0.85  # Lowe's test: the nearest descriptor's distance over the next nearest's
_MOST_SEEDS = 400
_MOST_TRIES = 10
_TOLERANCE = 0.005  # of the longer side, in whichever picture is the coarser
_MOST_STRETCH = 3.0
_SLANTED_SIDE = 512
_SQUEEZES = ((0.55, 1.0), (0.3, 1.0), (1.0, 0.4))
_PERSPECTIVE_GAIN = 1.2  # a homography must explain this many times the affine map's points


@dataclass(frozen=True, eq=False)
class _Matches:
    """Each match implies a map by itself: B's point moves by `spin` × the move of A's."""

    a: np.ndarray
    b: np.ndarray
    spin: np.ndarray  # complex: scale and turn
    mirrored: bool


def point_maps(a: Canvas, b: Canvas, cache: ResultCache, on_edges: bool = False) -> list[Proposal]:
    """Every map with enough points, plain, mirrored or in negative; the best supported first."""
    points_a, points_b = (_visible(keypoints_of(one, cache, on_edges), one) for one in (a, b))
    turns = product((False, True), (False,) if on_edges else (False, True))
    return _proposals(points_a, points_b, a.size, b.size, turns)


def slanted_maps(a: Canvas, b: Canvas, cache: ResultCache) -> list[Proposal]:
    """Maps under which A is seen in B at a steep angle, where its own points no longer match."""
    points_b, found = _visible(keypoints_of(b, cache), b), []
    zoom = min(_SLANTED_SIDE / max(a.size), 1)
    for squeeze in np.array(_SQUEEZES) * zoom:
        points_a = slanted_keypoints(a, cache, squeeze)
        size = np.multiply(a.size, squeeze)
        for one in _proposals(points_a, points_b, size, b.size, [(False, False)])[:1]:
            pairs = one.pairs / [squeeze, (1, 1)]
            found.append(
                Proposal(
                    one.mapping @ geometry.scaling(*squeeze),
                    one.places / squeeze,
                    pairs,
                    one.points,
                )
            )
    return found


def _proposals(
    a: Keypoints,
    b: Keypoints,
    size_a: tuple[int, int],
    size_b: tuple[int, int],
    turns: Iterable[tuple[bool, bool]],
) -> list[Proposal]:
    if min(len(a.places), len(b.places)) < LEAST_POINTS:
        return []
    found = []
    for mirrored, negative in turns:
        matches = _match(a, b, mirrored, negative)
        pairs = np.stack([matches.a, matches.b], axis=1)
        for mapping, places in _maps(matches, max(size_a), max(size_b)):
            found.append(Proposal(mapping, places, pairs, len(places), negative))
    return sorted(found, key=lambda one: -len(one.places))


def turned_descriptors(descriptors: np.ndarray, mirrored: bool, negative: bool) -> np.ndarray:
    """The descriptors that the mirrored or negative picture would give, without a second search.

    A descriptor is a 4 by 4 grid of 8 gradient directions, all relative to the point's own.
    """
    cells = descriptors.reshape(-1, 4, 4, 8)
    if mirrored:
        cells = cells[:, ::-1][..., -np.arange(8)]
    if negative:
        cells = cells[:, ::-1, ::-1]
    return cells.reshape(-1, 128)


def _visible(points: Keypoints, canvas: Canvas) -> Keypoints:
    """Without the points that the edge of a mask gives rise to."""
    if not canvas.hidden.any():
        return points
    clearance = cv2.distanceTransform((~canvas.hidden).astype(np.uint8), cv2.DIST_L2, 3)
    x, y = np.minimum(points.places.astype(int), np.array(canvas.size) - 1).T
    clear = clearance[y, x] > 2 * points.sizes
    return Keypoints(**{name: values[clear] for name, values in vars(points).items()})


def _match(a: Keypoints, b: Keypoints, mirrored: bool, negative: bool) -> _Matches:
    """Matches are sought from both sides, since either picture may repeat a part of the other."""
    likeness = _root(turned_descriptors(a.descriptors, mirrored, negative)) @ _root(b.descriptors).T
    from_a, to_b, ratio_a = _distinct_nearest(likeness)
    from_b, to_a, ratio_b = _distinct_nearest(cv2.transpose(likeness))
    pairs = np.c_[np.r_[from_a, to_a], np.r_[to_b, from_b]][np.argsort(np.r_[ratio_a, ratio_b])]
    i, j = pairs[np.sort(np.unique(pairs, axis=0, return_index=True)[1])].T
    turn = b.angles[j] + (a.angles[i] if mirrored else -a.angles[i]) + np.pi * negative
    spin = b.sizes[j] / a.sizes[i] * np.exp(1j * turn)
    return _Matches(a.places[i].astype(float), b.places[j].astype(float), spin, mirrored)


def _root(descriptors: np.ndarray) -> np.ndarray:
    """RootSIFT (Arandjelović and Zisserman 2012): unit vectors that compare as histograms."""
    counts = descriptors.astype(np.float32)
    return np.asarray(np.sqrt(counts / np.maximum(counts.sum(axis=1, keepdims=True), 1)))


def _distinct_nearest(likeness: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    rows, nearest = np.arange(len(likeness)), likeness.argmax(axis=1)
    best = likeness[rows, nearest]
    likeness[rows, nearest] = -1
    second = likeness.max(axis=1)
    likeness[rows, nearest] = best
    ratio = np.sqrt((1 - best).clip(1e-6) / (1 - second).clip(1e-6))
    passed = ratio < _RATIO
    return rows[passed], nearest[passed], ratio[passed]


def _maps(
    matches: _Matches, side_a: float, side_b: float
) -> Iterator[tuple[np.ndarray, np.ndarray]]:
    free = np.ones(len(matches.a), bool)
    for _ in range(_MOST_TRIES):
        if free.sum() < LEAST_POINTS:
            return
        group, spin = _largest_group(matches, np.flatnonzero(free))
        if len(group) < LEAST_POINTS:
            return
        tolerance = _TOLERANCE * max(side_b, abs(spin) * side_a)
        fitted = _fit(matches, group, np.flatnonzero(free & _alike(matches.spin, spin)), tolerance)
        if fitted is None:
            free[group] = False
            continue
        mapping, agreeing = fitted
        free[agreeing] = False
        places = _distinct_places(matches.a[agreeing], matches.b[agreeing])
        if len(places) >= LEAST_POINTS and _plausible(mapping, places, matches.mirrored):
            yield mapping, places


def _alike(spins: np.ndarray, spin: np.ndarray | complex) -> np.ndarray:
    """Within about 30 degrees, or a factor of 1.7 in scale."""
    return np.asarray(np.abs(np.log(spins / spin)) < 0.55)


def _largest_group(matches: _Matches, free: np.ndarray) -> tuple[np.ndarray, complex]:
    """The most matches that roughly follow the map which one of them implies."""
    a, b = matches.a[free] @ [1, -1j if matches.mirrored else 1j], matches.b[free] @ [1, 1j]
    spin, seeds = matches.spin[free], slice(_MOST_SEEDS)
    expected = spin[seeds, None] * (a - a[seeds, None])
    near = np.abs(b - b[seeds, None] - expected) < 0.3 * np.abs(expected) + 3
    follows = near & _alike(spin, spin[seeds, None])
    best = follows.sum(axis=1).argmax()
    return free[follows[best]], complex(spin[best])


def _fit(
    matches: _Matches, group: np.ndarray, pool: np.ndarray, tolerance: float
) -> tuple[np.ndarray, np.ndarray] | None:
    """A map from the group, and all the matches of the pool that agree with it."""

    def agreeing(mapping: np.ndarray) -> np.ndarray:
        errors = geometry.transform(mapping, matches.a[pool]) - matches.b[pool]
        return np.asarray(pool[np.linalg.norm(errors, axis=1) < tolerance])

    rows, _ = cv2.estimateAffine2D(
        matches.a[group], matches.b[group], ransacReprojThreshold=tolerance
    )
    if rows is None or not np.isfinite(rows).all():
        return None
    kept = agreeing(np.vstack([rows, [0, 0, 1]]))
    if len(kept) < LEAST_POINTS:
        return None
    affine = geometry.fit_affine(matches.a[kept], matches.b[kept])
    kept = agreeing(affine)
    wider = np.union1d(group, kept)
    homography, _ = cv2.findHomography(matches.a[wider], matches.b[wider], cv2.RANSAC, tolerance)
    if homography is not None and len(agreeing(homography)) > _PERSPECTIVE_GAIN * len(kept) + 10:
        return homography, agreeing(homography)
    return affine, kept


def _distinct_places(a: np.ndarray, b: np.ndarray) -> np.ndarray:
    """SIFT gives one place several directions, and chance sends many points to one."""
    once = np.unique(np.rint(b / 2), axis=0, return_index=True)[1]
    return np.asarray(a[once][np.unique(np.rint(a[once] / 2), axis=0, return_index=True)[1]])


def _plausible(mapping: np.ndarray, places: np.ndarray, mirrored: bool) -> bool:
    poses = [geometry.pose_of(mapping, corner) for corner in geometry.hull(places)]
    return all(pose.mirrored == mirrored and pose.stretch < _MOST_STRETCH for pose in poses)
