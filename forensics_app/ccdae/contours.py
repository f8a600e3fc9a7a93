"""Where the lines of a picture run, whatever their colour, weight or polarity."""

import cv2
import numpy as np

from forensics_app.ccdae.geometry import smooth

CELL = 8  # pixels
_BOLDEST = 92  # the percentile of gradients from which a line is traced
_CLOSE = 0.007  # of the picture's side
_WAYS = 12
_NOISE = 1.0  # grey levels a pixel; fainter gradients are compression, not drawing


def contour_field(pixels: np.ndarray, blur: float = 0.8) -> np.ndarray:
    """Each pixel's colour gradient as a doubled angle, so that light on dark equals dark on light.

    It is divided by the local strength, and its local mean is taken away, so that neither a bold
    edge nor an even hatching outweighs the rest.
    """
    soft = smooth(pixels, blur)
    across, down = (cv2.Sobel(soft, cv2.CV_32F, x, 1 - x, scale=1 / 8) for x in (1, 0))
    mean = np.full((1, 3), 1 / 3, np.float32)
    xx, yy, xy = (cv2.transform(p, mean) for p in (across * across, down * down, across * down))
    energy = xx + yy
    scale = np.sqrt((energy + 1e-6) * (smooth(energy, 4) + _NOISE**2))
    field = cv2.merge([(xx - yy) / scale, 2 * xy / scale])
    return np.asarray(field - smooth(field, 3))


def shifted_agreement(a: np.ndarray, b: np.ndarray, shifts: np.ndarray, cell: int) -> np.ndarray:
    """The mean product of two fields in each square cell, for each (x, y) by which `b` is shifted.

    The result is rows × columns × shifts.
    """
    reach = int(np.abs(shifts).max())
    rows, columns = max(a.shape[0] // cell, 1), max(a.shape[1] // cell, 1)
    height, width = min(rows * cell, a.shape[0]), min(columns * cell, a.shape[1])
    a = np.ascontiguousarray(a[:height, :width])
    padded = padded_field(b, reach)
    products = (cv2.multiply(a, padded[y : y + height, x : x + width]) for x, y in shifts + reach)
    cells = [cv2.resize(one, (columns, rows), interpolation=cv2.INTER_AREA) for one in products]
    return np.stack(cells, axis=2).sum(axis=3)


def padded_field(field: np.ndarray, margin: int) -> np.ndarray:
    return cv2.copyMakeBorder(field, margin, margin, margin, margin, cv2.BORDER_CONSTANT)


def mirrored_field(field: np.ndarray) -> np.ndarray:
    """The field of the picture mirrored left to right."""
    return np.ascontiguousarray(field[:, ::-1] * np.array([1, -1], np.float32))


def distinct_agreement(a: np.ndarray, b: np.ndarray, reach: int) -> np.ndarray:
    """By how much each neighbourhood agrees better in place than anywhere `reach` pixels away.

    A straight horizon, an arc or a hatching agrees as well when it slides along itself, and so
    counts for nothing. Where the pictures are unrelated the result is mostly negative.
    """
    angles = np.arange(16) * np.pi / 8
    shifts = np.rint(reach * np.r_[[[0, 0]], np.c_[np.cos(angles), np.sin(angles)]]).astype(int)
    cells = shifted_agreement(a, b, shifts, CELL)
    near = cv2.blur(cells, (3, 3), borderType=cv2.BORDER_CONSTANT)
    return np.asarray(near[..., 0] - near[..., 1:].max(axis=2))


def traced_lines(a: np.ndarray, b: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Masks of the boldest lines of two aligned pictures: in both, in A alone, and in B alone.

    A line is in both where the other picture has one close by, even faint, that runs its way.
    """
    side = np.sqrt(a.shape[0] * a.shape[1])
    near = cv2.getStructuringElement(cv2.MORPH_ELLIPSE, (2 * round(_CLOSE * side) + 1,) * 2)
    traces = [_trace(pixels, max(side / 300, 1)) for pixels in (a, b)]
    shared = []
    for (bold, _, way), (_, faint, its_way) in (traces, traces[::-1]):
        followed = np.zeros_like(bold)
        for turn in range(_WAYS):
            alike = faint & np.isin((its_way - turn) % _WAYS, (0, 1, _WAYS - 1))
            followed |= (way == turn) & (cv2.dilate(alike.astype(np.uint8), near) > 0)
        shared.append(bold & followed)
    only_a, only_b = (trace[0] & ~its for trace, its in zip(traces, shared, strict=True))
    return shared[0] | shared[1], only_a, only_b


def _trace(pixels: np.ndarray, blur: float) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """The bold edges, those and the faint ones, and which of `_WAYS` each pixel's edge runs."""
    soft = smooth(pixels, blur)
    gradients = np.stack([cv2.Sobel(soft, cv2.CV_32F, x, 1 - x, scale=8) for x in (1, 0)])
    strongest = np.hypot(*gradients).argmax(axis=2)[None, ..., None]
    across, down = np.take_along_axis(gradients, strongest, axis=3)[..., 0].astype(np.int16)
    bar = max(float(np.percentile(np.hypot(across, down), _BOLDEST)), 100 * _NOISE)
    bold, faint = (
        cv2.Canny(across, down, at / 2, at, L2gradient=True) > 0 for at in (bar, bar / 2)
    )
    return bold, faint, np.rint(np.arctan2(down, across) * _WAYS / np.pi).astype(int) % _WAYS
