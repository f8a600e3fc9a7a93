"""Maps between pictures, and the outlines and pixels that they move.

A map is a 3 by 3 matrix on (x, y, 1), with y downwards. An outline is an n by 2 array of corners.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import cv2
import numpy as np

_SHARE_GRID = (1000, 1000)
_SUBPIXEL_BITS = 4


@dataclass(frozen=True)
class Pose:
    """A map taken apart: mirror left to right, stretch, scale, then turn."""

    mirrored: bool
    turn: float  # degrees clockwise, above -180 and up to 180
    scale: float  # of lengths: the square root of the ratio of areas
    stretch: float  # the longest axis over the shortest; 1 keeps the proportions


def scaling(across: float, down: float, left: float = 0, top: float = 0) -> np.ndarray:
    """The map that scales, and then moves the origin to (`left`, `top`)."""
    return np.array([[across, 0, left], [0, down, top], [0, 0, 1]], float)


def rectangle(left: float, top: float, right: float, bottom: float) -> np.ndarray:
    return np.array([[left, top], [right, top], [right, bottom], [left, bottom]], float)


def transform(mapping: np.ndarray, points: np.ndarray) -> np.ndarray:
    moved = points @ mapping[:, :2].T + mapping[:, 2]
    return np.asarray(moved[:, :2] / moved[:, 2:])


def has_perspective(mapping: np.ndarray) -> bool:
    return bool(np.abs(mapping[2, :2] / mapping[2, 2]).max() > 1e-9)


def is_in_front(mapping: np.ndarray, points: np.ndarray) -> bool:
    """Whether the points all lie well clear of the map's horizon, on one side of it."""
    depths = points @ mapping[2, :2] + mapping[2, 2]
    return bool((depths / depths[np.abs(depths).argmax()]).min() > 0.2)


def linear_part(mapping: np.ndarray, point: np.ndarray) -> np.ndarray:
    """The 2 by 2 derivative of a map at a point."""
    moved = mapping @ np.append(point, 1)
    return np.asarray((mapping[:2, :2] - np.outer(moved[:2] / moved[2], mapping[2, :2])) / moved[2])


def fit_affine(source: np.ndarray, target: np.ndarray) -> np.ndarray:
    """The affine map that carries `source` nearest to `target`, by least squares."""
    rows = np.linalg.lstsq(np.c_[source, np.ones(len(source))], target, rcond=None)[0].T
    return np.vstack([rows, [0, 0, 1]])


def pose_of(mapping: np.ndarray, point: np.ndarray) -> Pose:
    linear = linear_part(mapping, point)
    mirrored = bool(np.linalg.det(linear) < 0)
    (a, b), (c, d) = linear * [-1, 1] if mirrored else linear
    longest, shortest = np.linalg.svd(linear, compute_uv=False)
    turn = math.degrees(math.atan2(c - b, a + d))
    return Pose(mirrored, turn, math.sqrt(longest * shortest), longest / max(shortest, 1e-12))


def area(outline: np.ndarray) -> float:
    x, y = outline.T
    return abs(float(x @ np.roll(y, -1) - y @ np.roll(x, -1))) / 2


def bounds(outline: np.ndarray) -> np.ndarray:
    """Its box: left, top, right and bottom."""
    return np.asarray(np.r_[np.min(outline, axis=0), np.max(outline, axis=0)])


def box_area(boxes: np.ndarray) -> np.ndarray:
    return np.asarray((boxes[..., 2:] - boxes[..., :2]).clip(0).prod(axis=-1))


def box_overlap(one: np.ndarray, other: np.ndarray, of: np.ufunc = np.maximum) -> np.ndarray:
    """The share that boxes have in common, of the larger or the smaller."""
    low, high = np.maximum(one, other)[..., :2], np.minimum(one, other)[..., 2:]
    whole = of(box_area(one), box_area(other))
    return np.asarray((high - low).clip(0).prod(axis=-1) / np.maximum(whole, 1e-9))


def share_of_box(values: np.ndarray, box: np.ndarray) -> float:
    """The mean of a grid over a box that is in fractions of it."""
    cells = np.array(values.shape[1::-1])
    left, top = low = np.minimum(np.rint(box[:2] * cells), cells - 1).astype(int).clip(0)
    right, bottom = np.maximum(np.rint(box[2:] * cells).astype(int), low + 1)
    return float(values[top:bottom, left:right].mean())


def unit(vectors: np.ndarray) -> np.ndarray:
    return np.asarray(vectors / np.linalg.norm(vectors, axis=-1, keepdims=True).clip(1e-9))


def hull(points: np.ndarray) -> np.ndarray:
    return cv2.convexHull(points.astype(np.float32))[:, 0].astype(float)


def clip(outline: np.ndarray, to: np.ndarray, mapping: np.ndarray | None = None) -> np.ndarray:
    """The part of an outline that `mapping` carries into the convex outline `to`; it may be empty.

    The edges of `to` are drawn back through the map, since its corners may lie past the horizon.
    """
    edges = edges_of(to)
    for edge in edges if mapping is None else edges @ mapping:
        outline = clip_by(outline, edge)
    return outline


def edges_of(convex: np.ndarray) -> np.ndarray:
    """For each edge, the (a, b, c) for which ax + by + c is the distance inwards from it."""
    corners = np.c_[convex, np.ones(len(convex))]
    edges = np.cross(corners, np.roll(corners, -1, axis=0))
    lengths = np.linalg.norm(edges[:, :2], axis=1)
    edges = edges[lengths > 1e-6] / lengths[lengths > 1e-6, None]
    return np.asarray(edges * np.sign(edges @ corners.mean(axis=0))[:, None])


def clip_by(outline: np.ndarray, edge: np.ndarray) -> np.ndarray:
    """The part of an outline that lies on the inner side of one of `edges_of`."""
    depth = outline @ edge[:2] + edge[2]
    kept = []
    for this in range(len(outline)):
        if depth[this - 1] * depth[this] < 0:
            along = depth[this - 1] / (depth[this - 1] - depth[this])
            kept.append(outline[this - 1] + along * (outline[this] - outline[this - 1]))
        if depth[this] >= 0:
            kept.append(outline[this])
    return np.array(kept).reshape(-1, 2)


def fill(outlines: Sequence[np.ndarray], shape: tuple[int, ...]) -> np.ndarray:
    """A grid over the unit square, true within any of the outlines."""
    grid = np.zeros(shape[:2], np.uint8)
    for outline in outlines:
        if len(outline) >= 3:
            corners = np.rint((outline * shape[1::-1] - 0.5) * 2**_SUBPIXEL_BITS).astype(np.int32)
            cv2.fillPoly(grid, [corners], (1,), shift=_SUBPIXEL_BITS)
    return grid > 0


def covered_share(outlines: Sequence[np.ndarray]) -> float:
    """The share of the unit square within any of the outlines, to about two parts in 1,000."""
    return float(fill(outlines, _SHARE_GRID).mean())


def scaled_size(size: tuple[float, float], factor: float) -> tuple[int, int]:
    return max(round(size[0] * factor), 1), max(round(size[1] * factor), 1)


def resized(pixels: np.ndarray, size: tuple[int, int]) -> np.ndarray:
    shrinking = size[0] * size[1] < pixels.shape[0] * pixels.shape[1]
    return cv2.resize(pixels, size, interpolation=cv2.INTER_AREA if shrinking else cv2.INTER_CUBIC)


def smooth(values: np.ndarray, sigma: float) -> np.ndarray:
    return cv2.GaussianBlur(values.astype(np.float32), (0, 0), sigma)


def averaged(
    pixels: np.ndarray, to_view: np.ndarray, size: tuple[int, int]
) -> tuple[np.ndarray, np.ndarray]:
    """`pixels` shrunk as far as a map into a view of `size` shrinks them, and the map that does it.

    A warp samples points, so anything that it shrinks has to be averaged first.
    """
    height, width = pixels.shape[:2]
    centre = transform(np.linalg.inv(to_view), np.array([size]) / 2)[0]
    across, down = np.linalg.norm(linear_part(to_view, centre), axis=0)
    smaller = max(round(width * min(across, 1)), 1), max(round(height * min(down, 1)), 1)
    return resized(pixels, smaller), scaling(smaller[0] / width, smaller[1] / height)


def warped(pixels: np.ndarray, to_view: np.ndarray, size: tuple[int, int]) -> np.ndarray:
    """`pixels` moved by a map into a view of `size`. Past their edge, the edge is repeated."""
    smaller, to_smaller = averaged(pixels, to_view, size)
    to_view = to_view @ np.linalg.inv(to_smaller)
    by_centres = scaling(1, 1, -0.5, -0.5) @ to_view @ scaling(1, 1, 0.5, 0.5)
    return cv2.warpPerspective(smaller, by_centres, size, borderMode=cv2.BORDER_REPLICATE)


def view_of(outline: np.ndarray, zoom: float) -> tuple[np.ndarray, tuple[int, int]]:
    """The map into a view of the box around an outline, and that view's size."""
    corner, extent = outline.min(axis=0), np.ptp(outline, axis=0)
    return scaling(zoom, zoom, *(-zoom * corner)), scaled_size(extent, zoom)


def share_within(outlines: Sequence[np.ndarray], places: np.ndarray) -> float:
    """The share of the places that lie within any of the outlines."""
    contours = [outline.astype(np.float32) for outline in outlines]
    within = (
        any(cv2.pointPolygonTest(contour, place, False) >= 0 for contour in contours)
        for place in places.tolist()
    )
    return sum(within) / len(places)
