"""Proposes maps by sliding one picture's contours over the other's, at every size.

It needs no points, so it finds what has lost its surface: a redrawing, a halftone, a stencil.
"""

import cv2
import numpy as np

from forensics_app.analysis.pictures.canvas import Canvas
from forensics_app.analysis.pictures.located import Proposal
from forensics_app.ccdae import geometry
from forensics_app.ccdae.contours import contour_field, mirrored_field, padded_field
from forensics_app.ccdae.warp import grid_nodes

_SIDE = 40  # pixels across the picture that slides
_BLUR = 0.6
_STEP = 1.09  # from one size to the next
_SMALLEST = 0.15  # of the other picture's shorter side
_OVERHANG = 8  # pixels
_LEAST_PIXELS = 0.8  # of the other picture, to each that slides


def sweep(a: Canvas, b: Canvas) -> list[Proposal]:
    """The best place for all of A in B, plain or mirrored. Its strength is a correlation."""
    to_small, small = geometry.view_of(a.content, _SIDE / np.sqrt(geometry.area(a.content)))
    plain = contour_field(geometry.warped(a.pixels, to_small, small), _BLUR)
    own = float((plain * plain).sum()) + 1e-9
    templates = [
        (plain, to_small),
        (mirrored_field(plain), geometry.scaling(-1, 1, small[0]) @ to_small),
    ]
    least = max(np.divide(small, b.size)) / _STEP**2
    most = min(_SIDE / _SMALLEST / min(b.size), b.sharpness / _LEAST_PIXELS)
    reduced = geometry.resized(b.pixels, geometry.scaled_size(b.size, min(1.5 * most, 1)))
    best, mapping = 0.0, None
    for zoom in np.exp(np.arange(np.log(least), np.log(most), np.log(_STEP))):
        view = geometry.scaled_size(b.size, zoom)
        field = contour_field(geometry.resized(reduced, view), _BLUR)
        field = padded_field(field, _OVERHANG)
        rows, columns = np.subtract(field.shape[:2], plain.shape[:2]) + 1
        if min(rows, columns) < 1:
            continue
        energy = cv2.boxFilter((field * field).sum(2), -1, small, anchor=(0, 0), normalize=False)
        norms = np.sqrt(own * energy[:rows, :columns].clip(own / 2))
        for template, from_a in templates:
            scores = cv2.matchTemplate(field, template, cv2.TM_CCORR) / norms
            _, score, _, corner = cv2.minMaxLoc(scores)
            if score > best:
                placed = geometry.scaling(1, 1, *np.subtract(corner, _OVERHANG)) @ from_a
                best, mapping = score, geometry.scaling(*np.divide(b.size, view)) @ placed
    if mapping is None:
        return []
    return [Proposal(mapping, grid_nodes(a.content[::2], 8), strength=best)]
