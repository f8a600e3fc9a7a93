"""Lays one picture over the other, by the map that the locator found."""

import numpy as np
from PIL import Image

from forensics_app.records.containment import MatchedPart


def aligned(picture_a: Image.Image, picture_b: Image.Image, part: MatchedPart) -> Image.Image:
    """B, moved into A's frame and size: RGBA, and transparent where B has nothing.

    The map is in fractions, so either picture may be a reduced one.
    """
    in_fractions = np.reshape(part.affine, (2, 3)) / (*picture_a.size, 1)
    shrinkage = np.sqrt(abs(np.linalg.det(in_fractions[:, :2]) * np.prod(picture_b.size)))
    if shrinkage > 1:  # an affine transform samples without smoothing, which would alias
        size = [max(1, round(side / shrinkage)) for side in picture_b.size]
        picture_b = picture_b.resize((size[0], size[1]), Image.Resampling.LANCZOS)
    in_pixels = in_fractions * np.reshape(picture_b.size, (2, 1))
    return picture_b.convert("RGBA").transform(
        picture_a.size, Image.Transform.AFFINE, in_pixels.ravel().tolist(), Image.Resampling.BICUBIC
    )
