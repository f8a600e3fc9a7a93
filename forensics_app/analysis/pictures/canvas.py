"""The working copy of a picture that the locator searches."""

from dataclasses import dataclass
from functools import cached_property

import cv2
import numpy as np
from PIL import Image

from forensics_app.analysis.pictures.marks import (
    marked_picture,
    mask_pixels,
    region_pixels,
)
from forensics_app.ccdae import geometry
from forensics_app.records.regions import WorkMarks
from forensics_app.records.work import Picture

LONGEST_SIDE = 2048
_SHORTEST_LONG_SIDE = 320  # smaller pictures are enlarged, or they yield too few points
_DETAIL_SIDE = 256
_DETAIL_CONTRAST = 2.0  # grey levels of local variation; compression noise stays below it


@dataclass(frozen=True, eq=False)
class Canvas:
    """Coordinates on it are in pixels, with (0, 0) at the outer corner of the first."""

    work: Picture  # cut to the analyst's region, with the masks painted out
    pixels: np.ndarray  # 8-bit RGB
    hidden: np.ndarray  # true under the masks
    to_work: np.ndarray  # 3 by 3: canvas pixels to fractions of the whole work

    @property
    def size(self) -> tuple[int, int]:
        return self.pixels.shape[1], self.pixels.shape[0]

    @property
    def frame(self) -> np.ndarray:
        return geometry.rectangle(0, 0, *self.size)

    @property
    def sharpness(self) -> float:
        """Pixels of the work to a pixel of the canvas, up to 1. Enlarging adds no detail."""
        return min(max(self.work.picture.size) / max(self.size), 1)

    @cached_property
    def detail(self) -> np.ndarray:
        """A small map of the canvas, true where it is neither flat nor masked."""
        size = scaled_size(self.size, _DETAIL_SIDE / max(self.size))
        small = resized(self.pixels, size)
        fine = smooth(small, 0.7) - smooth(small, 3)
        contrast = np.sqrt(cv2.blur(fine * fine, (5, 5)).max(axis=2).clip(0))
        hidden = cv2.dilate(resized(self.hidden.astype(np.float32), size), np.ones((11, 11))) > 0
        return np.asarray((contrast > _DETAIL_CONTRAST) & ~hidden)

    def share(self, outlines: list[np.ndarray]) -> float:
        """The share of the canvas that the outlines cover between them."""
        return geometry.covered_share([outline / self.size for outline in outlines])

    def detail_share(self, outlines: list[np.ndarray]) -> float:
        """The share of the canvas's detail that lies within the outlines, or just beside them."""
        inside = geometry.fill([outline / self.size for outline in outlines], self.detail.shape)
        near = cv2.dilate(inside.astype(np.uint8), np.ones((13, 13))) > 0
        return float((near & self.detail).sum() / max(self.detail.sum(), 1))


def canvas_of(work: Picture, marks: WorkMarks | None = None) -> Canvas:
    marks = marks or WorkMarks()
    whole = work.picture.size
    seen = marked_picture(work, marks)
    picture = seen.picture
    longest = max(picture.size)
    size = scaled_size(picture.size, min(max(longest, _SHORTEST_LONG_SIDE), LONGEST_SIDE) / longest)
    pixels = np.asarray(picture.resize(size, Image.Resampling.BICUBIC, reducing_gap=3))

    zoom = np.array(size) / picture.size
    hidden = np.zeros(pixels.shape[:2], bool)
    for mask in mask_pixels(whole, marks):
        left, top = np.floor(mask[:2] * zoom).astype(int)
        right, bottom = np.ceil(mask[2:] * zoom).astype(int)
        hidden[top:bottom, left:right] = True
    x, y, _, _ = region_pixels(whole, marks)
    to_pixels = geometry.scaling(1 / zoom[0], 1 / zoom[1], x, y)
    to_work = geometry.scaling(1 / whole[0], 1 / whole[1]) @ to_pixels
    return Canvas(seen, pixels, hidden, to_work)


def scaled_size(size: tuple[float, float], factor: float) -> tuple[int, int]:
    return max(round(size[0] * factor), 1), max(round(size[1] * factor), 1)


def resized(pixels: np.ndarray, size: tuple[int, int]) -> np.ndarray:
    shrinking = size[0] * size[1] < pixels.shape[0] * pixels.shape[1]
    return cv2.resize(pixels, size, interpolation=cv2.INTER_AREA if shrinking else cv2.INTER_CUBIC)


def smooth(values: np.ndarray, sigma: float) -> np.ndarray:
    return cv2.GaussianBlur(values.astype(np.float32), (0, 0), sigma)


def edge_strength(pixels: np.ndarray) -> np.ndarray:
    """Edges in any colour, from 0 to about 20, compressed so that new colours change it little."""
    soft = smooth(pixels, 0.7)
    across, down = (cv2.Sobel(soft, cv2.CV_32F, x, 1 - x, scale=1 / 8) for x in (1, 0))
    strength = np.sqrt(cv2.transform(across * across + down * down, np.ones((1, 3)) / 3))
    return np.asarray(6 * np.log1p(strength / 3))


def warped(pixels: np.ndarray, to_view: np.ndarray, size: tuple[int, int]) -> np.ndarray:
    """`pixels` carried by a map into a view of `size`. Past their edge, the edge is repeated."""
    height, width = pixels.shape[:2]
    centre = geometry.carry(np.linalg.inv(to_view), np.array([size]) / 2)[0]
    across, down = np.linalg.norm(geometry.linear_part(to_view, centre), axis=0)
    # A warp samples points, so anything that it shrinks has to be averaged first.
    smaller = max(round(width * min(across, 1)), 1), max(round(height * min(down, 1)), 1)
    to_view = to_view @ geometry.scaling(width / smaller[0], height / smaller[1])
    by_centres = geometry.scaling(1, 1, -0.5, -0.5) @ to_view @ geometry.scaling(1, 1, 0.5, 0.5)
    return cv2.warpPerspective(
        resized(pixels, smaller), by_centres, size, borderMode=cv2.BORDER_REPLICATE
    )
