"""Where else a matched part appears within one picture, as a motif does in a pattern."""

from dataclasses import replace

import cv2
import numpy as np

from forensics_app.analysis.pictures.canvas import Canvas
from forensics_app.analysis.pictures.located import Part
from forensics_app.ccdae import geometry
from forensics_app.ccdae.contours import contour_field

_PART_SIDE = 128  # pixels
_MOST_SIDE = 768
_ALIKE = 0.7  # correlation of the contours
_LEAST_SHOWN = 0.2  # of the part's contours, where the picture's edge cuts a repeat
_APART = 0.08  # of the part's side
_LEAST_REPEATS, _MOST_REPEATS = 3, 400  # fewer are found as parts of their own


def with_repeats(a: Canvas, b: Canvas, part: Part) -> Part:
    return replace(
        part, repeats_a=_repeats(a, part.outline_a), repeats_b=_repeats(b, part.outline_b)
    )


def _repeats(canvas: Canvas, outline: np.ndarray) -> tuple[np.ndarray, ...]:
    outline = geometry.clip(outline, canvas.frame)
    if geometry.area(outline) < 1 or canvas.share([outline]) > 0.95:
        return ()
    zoom = min(
        _PART_SIDE / np.sqrt(geometry.area(outline)), _MOST_SIDE / np.sqrt(np.prod(canvas.size)), 1
    )
    size = geometry.scaled_size(canvas.size, zoom)
    field = contour_field(geometry.resized(canvas.pixels, size))
    field[geometry.resized(canvas.hidden.astype(np.float32), size) > 0] = 0
    inside = geometry.fill([outline / canvas.size], size[::-1]).astype(np.uint8)
    x, y, width, height = cv2.boundingRect(inside)
    box = np.s_[y : y + height, x : x + width]
    mask = cv2.erode(inside, np.ones((5, 5)), borderValue=(0,))[box].astype(np.float32)
    if not mask.any():
        return ()
    template = field[box] * mask[..., None]

    def slid(values: np.ndarray, weights: np.ndarray) -> np.ndarray:
        padded = cv2.copyMakeBorder(values, height, height, width, width, cv2.BORDER_CONSTANT)
        return cv2.matchTemplate(padded, weights, cv2.TM_CCORR)

    own = (template * template).sum(2)
    shown, found = slid(np.ones(size[::-1], np.float32), own), slid((field * field).sum(2), mask)
    scores = slid(field, template) / np.sqrt((shown * found).clip(1e-3))
    scores[(shown < _LEAST_SHOWN * own.sum()) | (found < 0.3 * shown)] = 0
    apart = 2 * max(round(_APART * np.sqrt(mask.sum())), 2) + 1
    # A stripe agrees all along itself, and so has no peak that stands clear of its surroundings.
    ring = np.pad(np.zeros((apart - 2,) * 2, np.uint8), 1, constant_values=1)
    peaks = (scores > _ALIKE) & (scores == cv2.dilate(scores, np.ones((apart, apart))))
    peaks &= scores > cv2.dilate(scores, ring) + 0.15
    shifts = (np.argwhere(peaks)[:, ::-1] - (x + width, y + height)) * np.divide(canvas.size, size)
    shifts = shifts[np.argsort(np.linalg.norm(shifts, axis=1), kind="stable")]
    moved = (
        geometry.clip(outline + s, canvas.frame)
        for s in shifts[:_MOST_REPEATS]
        if np.abs(s).max() * zoom > 2
    )
    repeats = tuple(moved)
    return repeats if len(repeats) >= _LEAST_REPEATS else ()
