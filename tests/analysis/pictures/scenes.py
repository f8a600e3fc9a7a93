"""Seeded pictures with detail everywhere."""

import numpy as np
from PIL import Image, ImageDraw

from forensics_app.analysis.pictures.canvas import canvas_of
from forensics_app.analysis.pictures.locate import Location
from forensics_app.analysis.pictures.matcher import Matcher
from forensics_app.models.cache import ResultCache
from forensics_app.records.work import picture_work

_CACHE = ResultCache()


def scene(seed, size=(400, 300), shapes=220):
    rng = np.random.default_rng(seed)
    wash = Image.fromarray(rng.integers(40, 220, (5, 6, 3), np.uint8))
    picture = wash.resize(size, Image.Resampling.BICUBIC)
    draw = ImageDraw.Draw(picture)
    for _ in range(shapes):
        centre, reach = rng.random(2) * size, rng.uniform(0.015, 0.09) * max(size)
        paint = tuple(rng.integers(0, 256, 3).tolist())
        if rng.random() < 0.3:
            draw.circle(centre.tolist(), reach / 2, paint)
        else:
            draw.polygon((centre + rng.uniform(-reach, reach, (3, 2))).ravel().tolist(), paint)
    return picture


def pasted(page, picture, corner):
    page = page.copy()
    page.paste(picture, corner)
    return page


def canvas(picture, marks=None):
    return canvas_of(picture_work(picture), marks)


def reproduced(a, b, marks_a=None, marks_b=None):
    """The search for firm matches, as far as it needs no model."""
    a, b = canvas(a, marks_a), canvas(b, marks_b)
    found = Matcher(a, b, _CACHE)
    found.search()
    return Location(a, b, tuple(found.parts), found.set_aside[0].kind if found.set_aside else None)


def bounds(outline):
    corners = np.array(outline)
    return (*corners.min(axis=0), *corners.max(axis=0))
