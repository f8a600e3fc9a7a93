"""Lays one picture over the other, by the map that the locator found."""

import numpy as np
from PIL import Image

from forensics_app.records.containment import MatchedPart


def aligned(picture_a: Image.Image, picture_b: Image.Image, part: MatchedPart) -> Image.Image:
    """B, moved into A's frame and size: RGBA, and transparent where B has nothing.

    The map is in fractions, so either picture may be a reduced one.
    """
    areas = np.prod(picture_b.size) / np.prod(picture_a.size)
    shrinkage = np.sqrt(abs(np.linalg.det(np.reshape(part.affine, (2, 3))[:, :2])) * areas)
    if shrinkage > 1:  # a transform samples without smoothing, which would alias
        width, height = (max(1, round(side / shrinkage)) for side in picture_b.size)
        picture_b = picture_b.resize((width, height), Image.Resampling.LANCZOS)
    in_fractions = np.reshape(part.homography or (*part.affine, 0, 0, 1), (3, 3))
    in_pixels = np.diag((*picture_b.size, 1)) @ in_fractions / (*picture_a.size, 1)
    return picture_b.convert("RGBA").transform(
        picture_a.size,
        Image.Transform.PERSPECTIVE,
        (in_pixels / in_pixels[2, 2]).ravel()[:8].tolist(),
        Image.Resampling.BICUBIC,
    )
