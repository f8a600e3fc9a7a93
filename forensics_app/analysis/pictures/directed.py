"""The distances between parts of two pictures: the matched ones, and each spot's."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from PIL import Image, ImageOps

from forensics_app.analysis.distance import Pair, brief_settings, measure_many
from forensics_app.analysis.parts import Part as Crop
from forensics_app.analysis.parts import PartPair
from forensics_app.analysis.pictures.canvas import Canvas
from forensics_app.analysis.pictures.crops import part_at, place_at
from forensics_app.analysis.pictures.locate import WHOLE, Location
from forensics_app.analysis.pictures.located import Part
from forensics_app.analysis.pictures.spots import Spot
from forensics_app.analysis.pictures.windows import WHOLE_BOX, Scene
from forensics_app.ccdae import geometry
from forensics_app.ccdae.containment import directed_curves
from forensics_app.ccdae.geometry import scaled_size
from forensics_app.ccdae.warp import Warp
from forensics_app.models.toolkit import Toolkit
from forensics_app.records.containment import LEADS, DirectedCurves
from forensics_app.records.measurement import Curves
from forensics_app.records.progress import Progress, silent
from forensics_app.records.request import Settings
from forensics_app.records.work import Picture, Work, picture_work

C_MAX = 1.0
_SPOT_SAMPLES, _SPOT_TOKENS = 6, 12
_PART_SIDE = 512


def curve_settings(settings: Settings) -> Settings:
    """The bars hold for one prompt and one protocol, so a focus or a prompt does not apply."""
    return brief_settings(
        replace(settings, protocol="standard", focus=None, prompt=None, c_max=C_MAX)
    )


def part_curves(
    locations: Sequence[Location], toolkit: Toolkit, settings: Settings, progress: Progress = silent
) -> list[DirectedCurves]:
    """For each match, the distance between its parts, which stands for both directions."""
    pairs = [matched_views(location) for location in locations]
    measured = measure_many(pairs, toolkit, curve_settings(settings), progress)
    return [directed_curves(one.curves, one.curves, one.curves) for one in measured]


def spot_curves(
    spots: Sequence[Spot], toolkit: Toolkit, settings: Settings, progress: Progress = silent
) -> list[Curves]:
    used = brief_settings(curve_settings(settings), _SPOT_SAMPLES, _SPOT_TOKENS)
    pairs = [spot.parts.views for spot in spots]
    return [one.curves for one in measure_many(pairs, toolkit, used, progress)]


def directed_by_spots(spots: Sequence[Spot], curves: Sequence[Curves]) -> DirectedCurves:
    """The curve "A in B" is the mean of what B's descriptions miss of A's elements."""
    weights = np.array([spot.weights for spot in spots]).reshape(-1, 2)
    if not weights.sum(axis=0).all():
        return DirectedCurves()
    a_in_b = np.average([one.delta_b_to_a for one in curves], axis=0, weights=weights[:, 0])
    b_in_a = np.average([one.delta_a_to_b for one in curves], axis=0, weights=weights[:, 1])
    return DirectedCurves(curves[0].capacity, tuple(a_in_b.tolist()), tuple(b_in_a.tolist()))


def matched_views(location: Location) -> Pair:
    """What was matched, in each work, with one turned to lie as the other does.

    A work that is matched throughout is its own part.
    """
    a, b, parts = location.a, location.b, location.parts
    finding = location.extent
    if finding == "same":
        pose = geometry.pose_of(parts[0].warp.matrix, parts[0].outline_a.mean(axis=0))
        if not pose.mirrored and abs(pose.turn) < 10 and min(location.shares) >= WHOLE:
            return a.work, b.work
    if finding == "b_in_a" or (finding != "a_in_b" and a.work.digest > b.work.digest):
        return _matched_as_in_a(location.swapped())[::-1]
    return _matched_as_in_a(location)


def _matched_as_in_a(location: Location) -> Pair:
    a, parts = location.a, location.parts
    # A pattern is described as a pattern, so one repeat stands for it.
    if location.extent == "partial" or any(part.repeats_a or part.repeats_b for part in parts):
        own = cut_parts(a, [replace(part, warp=Warp(np.eye(3))) for part in parts])
        return own, cut_parts(location.b, parts)
    return a.work, cut_parts(location.b, parts)


def corresponding_parts(location: Location, scenes: tuple[Scene, Scene]) -> PartPair:
    """The parts of a firm match. Without one, a whole work and the other's most similar window.

    Both are in grey: with colour, a recoloured copy comes out further than another's work.
    """
    a, b = location.a, location.b
    if location.parts and location.match not in LEADS:
        largest = max(location.parts, key=lambda part: geometry.area(part.outline_a))
        places = place_at(a, largest.outline_a), place_at(b, largest.outline_b)
        view_a, view_b = matched_views(location)
        views = _grey(view_a), _grey(view_b, largest.colouring == "in negative")
        return PartPair(Crop(places[0], views[0]), Crop(places[1], views[1]))
    (of_a, in_b), (of_b, in_a) = (
        scenes[0].closest(WHOLE_BOX, scenes[1]),
        scenes[1].closest(WHOLE_BOX, scenes[0]),
    )
    corners = (a.frame, in_b) if (of_a, a.work.digest) >= (of_b, b.work.digest) else (in_a, b.frame)
    one, other = part_at(a, corners[0]), part_at(b, corners[1])
    return PartPair(
        Crop(one.place, _grey(one.view)), Crop(other.place, _grey(other.view)), "closest"
    )


def _grey(view: Work, negative: bool = False) -> Picture:
    assert isinstance(view, Picture)
    grey = view.picture.convert("L")
    return picture_work((ImageOps.invert(grey) if negative else grey).convert("RGB"), view.name)


def cut_parts(b: Canvas, parts: Sequence[Part]) -> Picture:
    """B's parts, put together as they lie in A. Plain paint fills what they leave open."""
    corners = np.concatenate([part.outline_a for part in parts])
    corner, extent = corners.min(axis=0), np.ptp(corners, axis=0)
    size = scaled_size(extent, _PART_SIDE / extent.max())
    from_a = geometry.scaling(*(size / extent), *(-corner * size / extent))
    pieces = [part.warp.pull(b.pixels, from_a, size) for part in parts]
    masks = [geometry.fill([(part.outline_a - corner) / extent], size[::-1]) for part in parts]
    picture = pieces[0].copy()
    if masks[0].mean() < 0.9:
        picture[~masks[0]] = np.median(picture[masks[0]], axis=0)
        for piece, mask in zip(pieces[1:], masks[1:], strict=True):
            picture[mask & ~masks[0]] = piece[mask & ~masks[0]]
    return picture_work(Image.fromarray(picture), f"part of {b.work.name}")
