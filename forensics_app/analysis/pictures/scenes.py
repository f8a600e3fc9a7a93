"""Tells two photographs of one place or solid object from a picture and its copy.

Both share a surface, point for point. But a second viewpoint shifts near and far things by
different amounts, and shows the same world beyond the first picture's edges.
"""

import cv2
import numpy as np

from forensics_app.analysis.pictures.canvas import Canvas, edge_strength
from forensics_app.analysis.pictures.located import Part, Proposal
from forensics_app.ccdae import geometry
from forensics_app.ccdae.warp import Warp

LEAST_POINTS = 25  # a redrawing has fewer points in common, since its surface is new
_NEAR = 0.025  # of the window's side
_SIDE = 512  # of the window, in the pixels of the tolerances
_OFF_MAP = 2.5
_EPIPOLAR_POINTS, _EPIPOLAR_WARP = 0.56, 0.7  # shares of the points
_MOST_OFF_MAP = 0.25  # of the points
_ONE_FACE = 0.35  # of each picture, at most
_FRAMED_APART = 0.8  # or this much, where many points agree and the detail is not flawless
_FLAWLESS = 0.9
_FORESHORTENED = 1.1
_BUSY_AROUND = 0.4
_EDGE_GAIN = 1.5
_MOST_OF_DESIGN = 0.35


def shared_points(proposal: Proposal, warp: Warp, window: np.ndarray) -> np.ndarray:
    """The distinct matches of points, within the window, that lie near the warp."""
    pairs = proposal.pairs
    inside = (np.c_[pairs[:, 0], np.ones(len(pairs))] @ geometry.edges_of(window).T).min(axis=1) > 0
    pairs = pairs[inside]
    if not len(pairs):
        return pairs
    misses = np.linalg.norm(warp.transform(pairs[:, 0]) - pairs[:, 1], axis=1)
    pairs = pairs[misses < _NEAR * np.sqrt(geometry.area(warp.transform(window)))]
    return np.asarray(pairs[np.unique(np.rint(pairs[:, 0] / 2), axis=0, return_index=True)[1]])


def has_parallax(warp: Warp, pairs: np.ndarray, window: np.ndarray, perspective: bool) -> bool:
    """Whether the warp departs from any one flat map, and in the way that depth makes it."""
    on_a = pairs[:, 0] / np.sqrt(geometry.area(window)) * _SIDE
    zoom_b = _SIDE / np.sqrt(geometry.area(warp.transform(window)))
    matched, followed = pairs[:, 1] * zoom_b, warp.transform(pairs[:, 0]) * zoom_b
    fit = cv2.findHomography if perspective else cv2.estimateAffine2D
    _, flat = fit(followed, on_a, method=cv2.RANSAC, ransacReprojThreshold=_OFF_MAP)
    if flat is not None and 1 - flat.mean() <= _MOST_OFF_MAP:
        return False
    # Depth moves a point along its epipolar line alone. A hand or a crease moves it any way.
    return _epipolar(on_a, matched) > _EPIPOLAR_POINTS or _epipolar(on_a, followed) > _EPIPOLAR_WARP


def _epipolar(a: np.ndarray, b: np.ndarray) -> float:
    """The share of the matches that two views of a rigid scene could give."""
    matrix, fitting = cv2.findFundamentalMat(a, b, cv2.FM_RANSAC, 2.0, 0.99)
    return 1.0 if matrix is None else float(fitting.mean())


def is_one_face(a: Canvas, b: Canvas, part: Part, has_points: bool) -> bool:
    """Whether a part of both pictures is one wall or side of something, and no pasted piece.

    A piece keeps its proportions and its detail, and a design has plain ground around it.
    """
    sides = (a, part.outline_a), (b, part.outline_b)
    largest = max(canvas.share([outline]) for canvas, outline in sides)
    if largest > (_FRAMED_APART if has_points and part.agreement < _FLAWLESS else _ONE_FACE):
        return False
    if part.match == "contours" and has_points and largest < _ONE_FACE:
        return True  # the same surface, under other light
    is_design = any(c.ground is not None or _stands_alone(c, outline) for c, outline in sides)
    return is_slanted(part) and not is_design


def is_slanted(part: Part) -> bool:
    matrix = part.warp.matrix
    is_bent = part.warp.drift is not None or geometry.has_perspective(matrix)
    stretch = max(geometry.pose_of(matrix, corner).stretch for corner in part.outline_a)
    return (is_bent and part.match == "reproduction") or stretch > _FORESHORTENED


def _stands_alone(canvas: Canvas, outline: np.ndarray) -> bool:
    centre = outline.mean(axis=0)
    near, far = (
        geometry.fill([(centre + times * (outline - centre)) / canvas.size], canvas.detail.shape)
        for times in (1.15, 1.4)
    )
    return bool((canvas.detail & far & ~near).sum() < _BUSY_AROUND * (far & ~near).sum())


def is_displayed(a: Canvas, b: Canvas, part: Part) -> bool:
    """Whether A is a design, and B shows it on something: A ends where B goes on."""
    taken = a.detail_share([part.outline_a])
    if b.detail_share([part.outline_b]) > 0.9 and b.share([part.outline_b]) > 0.6:
        return False
    if a.ground is not None:
        return taken > _MOST_OF_DESIGN
    return taken > _MOST_OF_DESIGN and _edges_shown(a, b, part.warp) >= 2


def _edges_shown(a: Canvas, b: Canvas, warp: Warp) -> int:
    """How many sides of A's frame are edges in B."""
    side, margin = 128, 12
    to_view = geometry.scaling(side / a.size[0], side / a.size[1], margin, margin)
    size = (side + 2 * margin,) * 2
    strength = edge_strength(warp.pull(b.pixels, to_view, size))
    present = warp.lands_on(b.size, to_view, size)
    count = 0
    for turns in range(4):
        strip, there = (
            np.rot90(one, turns)[: 2 * margin, margin:-margin] for one in (strength, present)
        )
        if there[margin // 3 :].mean() < 0.95:
            continue
        on_edge, outside = (
            strip[margin - 3 : margin + 3].max(axis=0),
            strip[2 : margin - 4].max(axis=0),
        )
        count += bool(np.median(on_edge) > _EDGE_GAIN * np.median(outside) + 1)
    return count
