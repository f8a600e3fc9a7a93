"""Cuts parts out of pictures, upright, for the description model."""

import cv2
import numpy as np
from PIL import Image

from forensics_app.analysis.parts import Part
from forensics_app.analysis.pictures.canvas import Canvas
from forensics_app.ccdae import geometry
from forensics_app.records.regions import Place
from forensics_app.records.work import Picture, picture_work

_SIDE = 512  # pixels; the default model is given no more
_MARGIN = 0.12  # of the longer side
_LEAST_SIDE = 0.12  # of the frame; the model cannot read a thing without some of its setting
_MOST_OBLONG = 2.0  # the model stretches what it is given to a square


def framed(outline: np.ndarray, within: np.ndarray) -> np.ndarray:
    """The corners of a crop around an outline, kept within the bounds of another."""
    low, high, first, last = outline.min(0), outline.max(0), within.min(0), within.max(0)
    extent = high - low + 2 * _MARGIN * (high - low).max()
    least = max(extent.max() / _MOST_OBLONG, _LEAST_SIDE * np.sqrt(np.prod(last - first)))
    extent = np.minimum(np.maximum(extent, least), last - first)
    corner = ((low + high - extent) / 2).clip(first, last - extent)
    return geometry.rectangle(*corner, *(corner + extent))


def place_at(canvas: Canvas, corners: np.ndarray) -> Place:
    fractions = geometry.transform(canvas.to_work, corners.clip(0, canvas.size)).clip(0, 1)
    return Place(tuple((x, y) for x, y in fractions.round(4).tolist()))


def part_at(canvas: Canvas, corners: np.ndarray) -> Part:
    """The place alone decides the crop, so that a stored one gives the same pixels again."""
    place = place_at(canvas, corners)
    return Part(place, cut(canvas, place))


def corners_of(canvas: Canvas, place: Place) -> np.ndarray:
    return geometry.transform(np.linalg.inv(canvas.to_work), np.array(place.outline))


def cut(canvas: Canvas, place: Place) -> Picture:
    """From the work's own pixels, with the analyst's masks painted out."""
    picture = canvas.work.picture
    corners = corners_of(canvas, place) / canvas.size * picture.size
    low = np.floor(corners.min(axis=0)).clip(0, np.array(picture.size) - 1)
    high = np.ceil(corners.max(axis=0)).clip(low + 1, picture.size)
    sides = np.linalg.norm(corners - np.roll(corners, -1, axis=0), axis=1).reshape(2, 2).mean(0)
    size = geometry.scaled_size(sides, min(1, _SIDE / max(sides.max(), 1)))
    pixels = np.asarray(picture.crop((*low.astype(int), *high.astype(int))))
    if geometry.area(corners) >= 1:
        upright = geometry.rectangle(0, 0, *size).astype(np.float32)
        to_view = cv2.getPerspectiveTransform((corners - low).astype(np.float32), upright)
        pixels = geometry.warped(pixels, to_view, size)
    return picture_work(Image.fromarray(pixels), f"part of {canvas.work.name}")
