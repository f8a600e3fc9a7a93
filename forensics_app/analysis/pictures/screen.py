"""The screen for pictures. Points see shared pixels, lines redrawings, and tiles like subjects."""

from collections.abc import Callable
from itertools import product

import numpy as np
from PIL import Image

from forensics_app.analysis.method import BARS
from forensics_app.analysis.pictures.features import encode_patches, patch_size
from forensics_app.analysis.pictures.screen_points import Points, agreeing_points, find_points
from forensics_app.analysis.search.screen import Index, Scores, unit
from forensics_app.ccdae.contours import contour_field
from forensics_app.ccdae.geometry import resized, scaled_size, scaling, warped
from forensics_app.models.toolkit import Toolkit
from forensics_app.records.progress import Progress
from forensics_app.records.work import Picture

_SMALLEST_SIDE = 320  # smaller pictures are enlarged, or they yield too few points
_WORK_SIDE, _WORK_POINTS, _WORK_PATCHES = 640, 600, 196
_QUERY_SIDE, _QUERY_POINTS, _QUERY_PATCHES = 1024, 2000, 784  # paid once, so it looks closer
_WORK_TILES, _QUERY_TILES = (1, 2, 3), (1, 2, 3, 4, 6)  # so many tiles span a side
_LINES_SIDE, _LINES_RIM = 44, 2  # pixels; the rim is left out, since frames are alike
_TRIMS = (0.08, 0.16)  # of a side, as a copy may have lost or gained
_LEAST_LINES = 0.3  # correlation
_TWIN_SHARE = 0.15  # of the points


class PictureScreen:
    strong = 8

    def __init__(self, query: Picture, toolkit: Toolkit) -> None:
        self._toolkit, self.twin_cosine = toolkit, BARS.patches.twin_cosine
        pixels = _pixels(query, _QUERY_SIDE)
        self._points = close_points(query)
        coarse, fine = (
            encode_patches(_for_patches(pixels, count), toolkit)
            for count in (_WORK_PATCHES, _QUERY_PATCHES)
        )
        self._whole = coarse.whole
        self._tiles = np.r_[tiles_of(coarse.grid, (1,)), tiles_of(fine.grid, _QUERY_TILES)]
        self._lines = _framings(pixels)

    def prepare(self, work: Picture) -> Callable[[Progress], Index]:
        pixels = _pixels(work, _WORK_SIDE)
        points, small = find_points(pixels, _WORK_POINTS), _for_patches(pixels, _WORK_PATCHES)
        points["lines"] = _lines(pixels).astype(np.float16)

        def encode(progress: Progress) -> Index:
            whole, grid = self._toolkit.patches.encode(small)
            tiles = tiles_of(grid, _WORK_TILES)
            return points | {"whole": whole.astype(np.float16), "tiles": tiles.astype(np.float16)}

        return encode

    def score(self, index: Index) -> Scores:
        """Either picture may be the part, so each whole is set against the other's tiles."""
        tiles = index["tiles"].astype(np.float32)
        part = max((self._tiles @ tiles[0]).max(), (tiles @ self._tiles[0]).max())
        whole = self._whole @ index["whole"].astype(np.float32)
        lines = float((self._lines @ index["lines"].astype(np.float32)).max())
        points = agreeing_points(Points(index), self._points)
        return Scores(points, float(part), float(whole), lines if lines > _LEAST_LINES else 0.0)

    def are_near_identical(self, one: Index, other: Index) -> bool:
        a, b = Points(one), Points(other)
        return agreeing_points(a, b) >= max(_TWIN_SHARE * max(len(a), len(b)), 2 * self.strong)


def close_points(work: Picture) -> Points:
    """Finds as many points as a query gets."""
    return Points(find_points(_pixels(work, _QUERY_SIDE), _QUERY_POINTS))


def _lines(pixels: np.ndarray) -> np.ndarray:
    """The broad contours of a picture, stretched to a square, as a unit vector."""
    field = contour_field(resized(pixels, (_LINES_SIDE, _LINES_SIDE)), 0.6)
    return unit(field[_LINES_RIM:-_LINES_RIM, _LINES_RIM:-_LINES_RIM].ravel())


def _framings(pixels: np.ndarray) -> np.ndarray:
    """The lines of a picture and of its mirror, as they are, trimmed and widened."""
    side = 4 * _LINES_SIDE
    square, views = resized(pixels, (side, side)), []
    for trim, (across, down) in product(_TRIMS, product((0, 0.5, 1), repeat=2)):
        wider = scaling(1 - trim, 1 - trim, trim * side * across, trim * side * down)
        views += [warped(square, way, (side, side)) for way in (wider, np.linalg.inv(wider))]
    return np.array([_lines(way) for view in (square, *views) for way in (view, view[:, ::-1])])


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


def _pixels(work: Picture, side: int) -> np.ndarray:
    picture = work.picture
    longest = max(picture.size)
    size = scaled_size(picture.size, min(max(longest, _SMALLEST_SIDE), side) / longest)
    return np.asarray(picture.resize(size, Image.Resampling.BICUBIC, reducing_gap=3))


def _for_patches(pixels: np.ndarray, count: int) -> np.ndarray:
    return resized(pixels, patch_size((pixels.shape[1], pixels.shape[0]), count))
