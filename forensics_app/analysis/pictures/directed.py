"""The directed curves: each whole picture against the other's matched part."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from PIL import Image

from forensics_app.analysis.distance import Pair, measure_cases
from forensics_app.analysis.pictures.canvas import Canvas
from forensics_app.analysis.pictures.locate import WHOLE, Location
from forensics_app.analysis.pictures.located import Part
from forensics_app.ccdae import geometry
from forensics_app.ccdae.geometry import scaled_size
from forensics_app.ccdae.warp import Warp
from forensics_app.models.toolkit import Toolkit
from forensics_app.records.containment import DirectedCurves
from forensics_app.records.progress import Progress, silent
from forensics_app.records.request import Settings
from forensics_app.records.work import Picture, picture_work

SAMPLES = 8
MAX_TOKENS = 14
C_MAX = 1.0
_PART_SIDE = 512


def curve_settings(settings: Settings) -> Settings:
    """The bars hold for one prompt and one protocol, so a focus or a prompt does not apply."""
    return Settings(
        model=settings.model,
        device=settings.device,
        seed=settings.seed,
        samples=min(settings.samples, SAMPLES),
        max_tokens=min(settings.max_tokens, MAX_TOKENS),
        c_max=C_MAX,
    )


def measure_directed(
    cases: Sequence[Sequence[Pair]],
    toolkit: Toolkit,
    settings: Settings,
    progress: Progress = silent,
) -> list[DirectedCurves]:
    """The curves for each list of `directed_pairs`, all in one batch."""
    return measure_cases(cases, toolkit, curve_settings(settings), progress)


def directed_pairs(location: Location) -> list[Pair]:
    """What is measured for "A in B", for "B in A" and, in a partial match, from part to part.

    A part is turned to lie as the work that it is compared with. A work that is matched
    throughout is its own part.
    """
    a, b, parts = location.a, location.b, location.parts
    swapped = [part.swapped() for part in parts]
    finding = location.extent
    if finding == "same":
        pose = geometry.pose_of(parts[0].warp.matrix, parts[0].outline_a.mean(axis=0))
        if not pose.mirrored and abs(pose.turn) < 10 and min(location.shares) >= WHOLE:
            return [(a.work, b.work)] * 2
        if a.work.digest < b.work.digest:
            return [(a.work, cut_parts(b, parts))] * 2
        return [(b.work, cut_parts(a, swapped))] * 2
    if any(part.repeats_a or part.repeats_b for part in parts):
        # A pattern is described as a pattern, so one repeat stands for it.
        own = cut_parts(a, [replace(part, warp=Warp(np.eye(3))) for part in parts])
        return [(own, cut_parts(b, parts))] * 2
    part_of_b = b.work if finding == "b_in_a" else cut_parts(b, parts)
    part_of_a = a.work if finding == "a_in_b" else cut_parts(a, swapped)
    pairs: list[Pair] = [(a.work, part_of_b), (b.work, part_of_a)]
    if finding == "partial":
        first, ordered = (a, parts) if a.work.digest < b.work.digest else (b, swapped)
        own = cut_parts(first, [replace(part, warp=Warp(np.eye(3))) for part in ordered])
        pairs.append((own, part_of_b if first is a else part_of_a))
    return pairs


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
