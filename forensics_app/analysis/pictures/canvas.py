"""The working copy of a picture that the locator searches."""

from dataclasses import dataclass, replace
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
from forensics_app.ccdae.geometry import resized, scaled_size, smooth
from forensics_app.records.regions import Box, WorkMarks
from forensics_app.records.work import Picture

LONGEST_SIDE = 2048
_SHORTEST_LONG_SIDE = 320  # smaller pictures are enlarged, or they yield too few points
_LONG = 3  # times its width
_MOST_SECTIONS = 40
_DETAIL_SIDE = 256
_DETAIL_CONTRAST = 2.0  # grey levels of local variation; compression noise stays below it
_GROUND_RANGE = 10  # 8-bit levels
_FLAT_INK = 0.7  # of the inked area
_BARE_RIM = 0.85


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
        size = scaled_size(self.size, _DETAIL_SIDE / min(max(self.size), 3 * min(self.size)))
        small = resized(self.pixels, size)
        fine = smooth(small, 0.7) - smooth(small, 3)
        contrast = np.sqrt(cv2.blur(fine * fine, (5, 5)).max(axis=2).clip(0))
        hidden = cv2.dilate(resized(self.hidden.astype(np.float32), size), np.ones((11, 11))) > 0
        return np.asarray((contrast > _DETAIL_CONTRAST) & ~hidden)

    @cached_property
    def ground(self) -> np.ndarray | None:
        """Where a design on a plain or transparent ground leaves that bare, on the grid of
        `detail`. None for a picture that runs to its edges."""
        small = resized(self.pixels, self.detail.shape[::-1]).astype(np.float32)
        rim = np.concatenate([small[0], small[-1], small[:, 0], small[:, -1]])
        colour = np.median(rim, axis=0)
        if (np.abs(rim - colour).max(axis=1) < _GROUND_RANGE).mean() < _BARE_RIM:
            return None
        bare = np.abs(small - colour).max(axis=2) < _GROUND_RANGE
        return None if bare.mean() > 0.999 else np.asarray(bare)

    @cached_property
    def content(self) -> np.ndarray:
        """The frame, less any plain margin."""
        if self.ground is None:
            return self.frame
        inked = np.argwhere(~self.ground)[:, ::-1]
        margin = 0.04 * np.ptp(inked, axis=0).max() + 1
        corners = np.array([inked.min(axis=0) - margin, inked.max(axis=0) + 1 + margin])
        return geometry.rectangle(
            *((corners / self.ground.shape[::-1]).clip(0, 1) * self.size).ravel()
        )

    @cached_property
    def is_graphic(self) -> bool:
        """Whether it is a few flat inks on a plain ground, as a logo or a notice is."""
        if self.ground is None:
            return False
        small = resized(self.pixels, self.ground.shape[::-1])
        solid = cv2.erode((~self.ground).astype(np.uint8), np.ones((5, 5))) > 0
        if solid.sum() < 0.3 * (~self.ground).sum():  # it is all thin strokes
            return True
        steps = cv2.morphologyEx(small, cv2.MORPH_GRADIENT, np.ones((3, 3))).max(axis=2)
        return bool((steps[solid] < 3).mean() > _FLAT_INK)

    def on_detail(self, mask: np.ndarray, to_canvas: np.ndarray) -> np.ndarray:
        """A mask in some view of the canvas, on the grid of `detail`."""
        size = self.detail.shape[1], self.detail.shape[0]
        shrink = geometry.scaling(*(np.array(size) / self.size))
        return geometry.warped(mask.astype(np.float32), shrink @ to_canvas, size) > 0.5

    def without(self, masks: list[np.ndarray]) -> "Canvas":
        """With more of it hidden. Each mask is on the grid of `detail`."""
        if not masks:
            return self
        grown = cv2.dilate(np.any(masks, axis=0).astype(np.uint8), np.ones((5, 5)))
        more = cv2.resize(grown, self.size, interpolation=cv2.INTER_NEAREST) > 0
        return replace(self, hidden=self.hidden | more)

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


def sections_of(canvas: Canvas) -> list[tuple[Canvas, np.ndarray]]:
    """Overlapping sections of a long picture, each with its map onto the canvas; else none."""
    size = canvas.work.picture.size
    length = max(size) / min(size)
    if length < _LONG or max(size) < 1.25 * LONGEST_SIDE:
        return []
    span = max(2 / length, 2 / _MOST_SECTIONS)
    starts = np.linspace(0, 1 - span, int(np.ceil((1 - span) / span / 0.6)) + 1).tolist()
    ends = [min(start + span, 1) for start in starts]
    boxes = [
        Box(start, 0, end, 1) if size[0] > size[1] else Box(0, start, 1, end)
        for start, end in zip(starts, ends, strict=True)
    ]
    sections = (canvas_of(canvas.work, WorkMarks(region=box)) for box in boxes)
    return [(one, geometry.scaling(*canvas.size) @ one.to_work) for one in sections]


def edge_strength(pixels: np.ndarray) -> np.ndarray:
    """Edges in any colour, from 0 to about 20, compressed so that new colours change it little."""
    soft = smooth(pixels, 0.7)
    across, down = (cv2.Sobel(soft, cv2.CV_32F, x, 1 - x, scale=1 / 8) for x in (1, 0))
    strength = np.sqrt(cv2.transform(across * across + down * down, np.ones((1, 3)) / 3))
    return np.asarray(6 * np.log1p(strength / 3))
