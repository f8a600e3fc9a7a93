"""What is computed once for each picture: arrays that depend on its content alone."""

import hashlib
import math
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass

import cv2
import numpy as np

from forensics_app.analysis.pictures.canvas import Canvas, edge_strength
from forensics_app.analysis.pictures.nouns import NOUNS
from forensics_app.ccdae.geometry import resized
from forensics_app.models.cache import ResultCache, cache_key
from forensics_app.models.hub import DETECTOR_MODEL, PATCH_MODEL
from forensics_app.models.toolkit import Toolkit

PATCH_SIDE = 14
_DETECTOR_SIZE = 768, 768
_MOST_POINTS = 6000
_LEAST_CONTRAST = 0.01  # a quarter of the usual, for misty and faded pictures
_SPREAD_CELLS = 8


@dataclass(frozen=True, eq=False)
class Keypoints:
    """SIFT points on a canvas."""

    places: np.ndarray  # n by 2
    sizes: np.ndarray
    angles: np.ndarray  # radians clockwise
    descriptors: np.ndarray  # n by 128, 8-bit


@dataclass(frozen=True, eq=False)
class Patches:
    """DINOv2's unit vectors for a picture, on a grid that spans it."""

    whole: np.ndarray
    grid: np.ndarray  # rows × columns × features


def slanted_keypoints(
    canvas: Canvas, cache: ResultCache, squeeze: tuple[float, float]
) -> Keypoints:
    """The points of a canvas as it looks from the side or from below. Places are in that view."""
    size = tuple(np.maximum(np.rint(np.multiply(canvas.size, squeeze)), 1).astype(int).tolist())
    key = cache_key("slanted points", 1, cv2.__version__, canvas.work.digest, size)
    return Keypoints(
        **_cached(cache, key, lambda: vars(find_keypoints(resized(canvas.pixels, size))))
    )


def keypoints_of(canvas: Canvas, cache: ResultCache, on_edges: bool = False) -> Keypoints:
    key = cache_key(
        "edge points" if on_edges else "keypoints", 1, cv2.__version__, canvas.work.digest
    )
    return Keypoints(**_cached(cache, key, lambda: vars(find_keypoints(canvas.pixels, on_edges))))


def find_keypoints(pixels: np.ndarray, on_edges: bool = False) -> Keypoints:
    """Points of light and dark; or of the edges alone, which outlast a change of colours."""
    if on_edges:
        grey = (12 * edge_strength(pixels)).clip(0, 255).astype(np.uint8)
    else:
        grey = cv2.cvtColor(pixels, cv2.COLOR_RGB2GRAY)
    sift = cv2.SIFT.create(contrastThreshold=_LEAST_CONTRAST, enable_precise_upscale=True)
    points = _spread(list(sift.detect(grey, None)), grey.shape)[: _MOST_POINTS // (1 + on_edges)]
    described = sift.compute(grey, points)[1] if points else np.zeros((0, 128))
    return Keypoints(
        np.array([point.pt for point in points], np.float32).reshape(-1, 2) + 0.5,
        np.array([point.size for point in points], np.float32),
        np.radians([point.angle for point in points]).astype(np.float32),
        described.astype(np.uint8),
    )


def patches_of(canvas: Canvas, count: int, toolkit: Toolkit) -> Patches:
    """About `count` patches over the whole canvas."""
    return encode_patches(resized(canvas.pixels, patch_size(canvas.size, count)), toolkit)


def patch_size(size: tuple[float, float], count: int) -> tuple[int, int]:
    """The size in pixels that holds about `count` patches in the proportions of `size`."""
    columns = min(max(round(math.sqrt(count * size[0] / size[1])), 2), count // 2)
    return columns * PATCH_SIDE, max(round(count / columns), 2) * PATCH_SIDE


def encode_patches(pixels: np.ndarray, toolkit: Toolkit) -> Patches:
    def encode() -> dict[str, np.ndarray]:
        whole, grid = toolkit.patches.encode(pixels)
        return {"whole": whole.astype(np.float16), "grid": grid.astype(np.float16)}

    content = hashlib.sha256(pixels.tobytes()).hexdigest()
    key = cache_key("patches", toolkit.identity(PATCH_MODEL), pixels.shape, content)
    found = _cached(toolkit.cache, key, encode)
    return Patches(found["whole"].astype(np.float32), found["grid"].astype(np.float32))


def boxes_of(canvas: Canvas, toolkit: Toolkit) -> dict[str, np.ndarray]:
    """As `Detector.boxes`."""
    key = cache_key("boxes", _detector_identity(toolkit), canvas.work.digest)
    return _cached(
        toolkit.cache, key, lambda: toolkit.detector.boxes(resized(canvas.pixels, _DETECTOR_SIZE))
    )


def noun_vectors(toolkit: Toolkit) -> np.ndarray:
    """No other phrase is cached, since it would tell what a work shows."""
    key = cache_key("nouns", _detector_identity(toolkit), NOUNS)
    return _cached(toolkit.cache, key, lambda: {"all": toolkit.detector.phrases(NOUNS)})["all"]


def _detector_identity(toolkit: Toolkit) -> tuple[str, str]:
    return toolkit.identity(DETECTOR_MODEL), toolkit.placement.number_format(takes_integers=False)


def _cached(
    cache: ResultCache, key: str, compute: Callable[[], dict[str, np.ndarray]]
) -> dict[str, np.ndarray]:
    found = cache.get(key)
    if found is None:
        found = compute()
        cache.put(key, found)
    return found


def _spread(points: list[cv2.KeyPoint], shape: tuple[int, ...]) -> list[cv2.KeyPoint]:
    """The strongest points of each cell in turn, so that print cannot crowd out a faint picture."""
    taken: Counter[tuple[int, int]] = Counter()
    ranked = []
    for point in sorted(points, key=lambda p: (-p.response * p.size, p.pt, p.angle)):
        x, y = point.pt
        cell = int(x * _SPREAD_CELLS / shape[1]), int(y * _SPREAD_CELLS / shape[0])
        ranked.append((taken[cell], point))
        taken[cell] += 1
    ranked.sort(key=lambda entry: entry[0])
    return [point for _, point in ranked]
