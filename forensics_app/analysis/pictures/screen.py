"""The screen for pictures. Points see shared pixels, lines redrawings, and tiles like subjects."""

from collections.abc import Callable, Mapping
from functools import cached_property
from itertools import product

import cv2
import numpy as np
from PIL import Image

from forensics_app.analysis.method import BARS
from forensics_app.analysis.pictures.features import encode_patches, patch_size
from forensics_app.analysis.pictures.screen_codes import (
    POINTS,
    point_codes,
    point_probes,
    point_votes,
)
from forensics_app.analysis.pictures.screen_points import Points, agreeing_points, find_points
from forensics_app.analysis.search.screen import (
    Channel,
    Codes,
    Index,
    Neighbours,
    Scores,
    by_cosine,
    closest,
    signs,
    unit,
)
from forensics_app.ccdae.contours import contour_field, mirrored_field
from forensics_app.ccdae.geometry import resized, scaled_size, scaling
from forensics_app.models.hub import PATCH_MODEL
from forensics_app.models.toolkit import Toolkit
from forensics_app.records.progress import Progress
from forensics_app.records.work import Picture

_SMALLEST_SIDE, _LONGEST_SIDE = 320, 1024  # smaller pictures are enlarged, or yield too few points
_FEWEST_POINTS, _MOST_POINTS, _PIXELS_A_POINT = 600, 2000, 330
_PATCHES, _CLOSE_PATCHES = 196, 784
_TILES, _CLOSE_TILES = (1, 2, 3), (1, 2, 3, 4, 6)  # so many tiles span a side
_LINES_SIDE, _LINES_RIM = 44, 2  # pixels; the rim is left out, since frames are alike
_TRIMS = (0.08, 0.16)  # of a side, as a copy may have lost or gained
_LEAST_LINES = 0.3  # correlation
_TWIN_SHARE = 0.15  # of the points
_TILE = by_cosine(256, 0.5)
_CHANNELS = {
    "points": POINTS,
    "lines": by_cosine(1024, 0.15),
    "tiles": _TILE,  # each work's tiles, for the whole of the query
    "frame": _TILE,  # the whole of each work, for the query's tiles
    "whole": by_cosine(256, -1),
}


class PictureScreen:
    strong, spare = 8, 0.02
    channels: Mapping[str, Channel] = _CHANNELS

    def __init__(self, toolkit: Toolkit) -> None:
        self._toolkit, self.twin_cosine = toolkit, BARS.patches.twin_cosine

    @property
    def identity(self) -> str:
        return self._toolkit.identity(PATCH_MODEL)

    def widened(self) -> "PictureScreen":
        return self

    def prepare(self, work: Picture, close: bool = False) -> Callable[[Progress], Index]:
        pixels = _pixels(work)
        by_area = max(pixels.shape[0] * pixels.shape[1] // _PIXELS_A_POINT, _FEWEST_POINTS)
        found = find_points(pixels, _MOST_POINTS if close else min(by_area, _MOST_POINTS))
        lines = contour_field(resized(pixels, (_LINES_SIDE, _LINES_SIDE)), 0.6)
        small = _for_patches(pixels, _PATCHES)
        large = _for_patches(pixels, _CLOSE_PATCHES) if close else None

        def encode(progress: Progress) -> Index:
            whole, grid = self._toolkit.patches.encode(small)
            tiles = tiles_of(grid, _TILES)
            if large is not None:
                fine = encode_patches(large, self._toolkit).grid
                tiles = np.r_[tiles[:1], tiles_of(fine, _CLOSE_TILES)]
            vectors = {"whole": whole, "tiles": tiles, "lines": lines}
            return found | {name: one.astype(np.float16) for name, one in vectors.items()}

        return encode

    def codes(self, index: Index) -> dict[str, Codes]:
        tiles = signs(index["tiles"], _TILE)
        return {
            "points": point_codes(Points(index)),
            "lines": Codes(signs(_within_rim(index["lines"]), _CHANNELS["lines"])),
            "tiles": Codes(tiles),
            "frame": Codes(tiles[:1]),
            "whole": Codes(signs(index["whole"], _CHANNELS["whole"])),
        }

    def query(self, index: Index) -> "PictureQuery":
        return PictureQuery(index)

    def are_near_identical(self, one: Index, other: Index) -> bool:
        a, b = Points(one), Points(other)
        return agreeing_points(a, b) >= max(_TWIN_SHARE * max(len(a), len(b)), 2 * self.strong)


class PictureQuery:
    def __init__(self, index: Index) -> None:
        self._points, self._lines = Points(index), _framings(index["lines"].astype(np.float32))
        self._whole, self._tiles = (index[name].astype(np.float32) for name in ("whole", "tiles"))

    @cached_property
    def probes(self) -> dict[str, np.ndarray]:
        tiles = signs(self._tiles, _TILE)
        return {
            "points": point_probes(self._points),
            "lines": signs(self._lines, _CHANNELS["lines"]),
            "tiles": tiles[:1],
            "frame": tiles,
            "whole": signs(self._whole, _CHANNELS["whole"]),
        }

    def votes(self, channel: str, near: Neighbours, works: int) -> np.ndarray:
        if channel == "points":
            return point_votes(self._points, near, works)
        return closest(near, _CHANNELS[channel], works)

    def score(self, index: Index) -> Scores:
        """Either picture may be the part, so each whole is set against the other's tiles."""
        tiles = index["tiles"].astype(np.float32)
        part = max((self._tiles @ tiles[0]).max(), (tiles @ self._tiles[0]).max())
        whole = self._whole @ index["whole"].astype(np.float32)
        lines = float((self._lines @ _within_rim(index["lines"])).max())
        points = agreeing_points(Points(index), self._points)
        return Scores(points, float(part), float(whole), lines if lines > _LEAST_LINES else 0.0)


def close_points(work: Picture) -> Points:
    """Finds as many points as a query gets."""
    return Points(find_points(_pixels(work), _MOST_POINTS))


def _within_rim(field: np.ndarray) -> np.ndarray:
    """The broad contours of a picture, stretched to a square, as a unit vector."""
    return unit(field[_LINES_RIM:-_LINES_RIM, _LINES_RIM:-_LINES_RIM].ravel())


def _framings(field: np.ndarray) -> np.ndarray:
    """The lines of a picture and of its mirror, as they are, trimmed and widened."""
    views, last = [field], _LINES_SIDE - 1
    for trim, (across, down) in product(_TRIMS, product((0, 0.5, 1), repeat=2)):
        wider = scaling(1 - trim, 1 - trim, trim * last * across, trim * last * down)
        for way in (wider, np.linalg.inv(wider)):
            views.append(cv2.warpAffine(field, way[:2], field.shape[:2], flags=cv2.INTER_CUBIC))
    return np.array([_within_rim(way) for view in views for way in (view, mirrored_field(view))])


def tiles_of(grid: np.ndarray, divisions: tuple[int, ...]) -> np.ndarray:
    """The mean patch of each tile, as unit vectors. Tiles of one size overlap by half.

    Pooling one pass of the model costs a thirtieth of a pass for each tile.
    """
    tiles = [
        grid[rows, columns].mean(axis=(0, 1))
        for parts in divisions
        for rows, columns in product(*(_spans(length, parts) for length in grid.shape[:2]))
    ]
    return unit(np.array(tiles))


def _spans(length: int, parts: int) -> list[slice]:
    size = max(round(length / parts), 1)
    starts = np.linspace(0, length - size, 2 * parts - 1).round().astype(int)
    return [slice(start, start + size) for start in sorted(set(starts.tolist()))]


def _pixels(work: Picture) -> np.ndarray:
    picture = work.picture
    longest = max(picture.size)
    size = scaled_size(picture.size, min(max(longest, _SMALLEST_SIDE), _LONGEST_SIDE) / longest)
    return np.asarray(picture.resize(size, Image.Resampling.BICUBIC, reducing_gap=3))


def _for_patches(pixels: np.ndarray, count: int) -> np.ndarray:
    return resized(pixels, patch_size((pixels.shape[1], pixels.shape[0]), count))
