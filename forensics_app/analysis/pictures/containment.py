"""Which picture is inside which: locate, then compare."""

from dataclasses import replace

import numpy as np

from forensics_app.analysis.method import BARS
from forensics_app.analysis.pictures.canvas import Canvas
from forensics_app.analysis.pictures.directed import C_MAX, part_curves
from forensics_app.analysis.pictures.locate import Location
from forensics_app.analysis.pictures.located import Part
from forensics_app.analysis.pictures.redrawing import changes_are_redrawn
from forensics_app.analysis.pictures.words import location_clause, transform_words
from forensics_app.ccdae import geometry
from forensics_app.ccdae.containment import Verdict, decide
from forensics_app.ccdae.warp import drift_of
from forensics_app.models.toolkit import Toolkit
from forensics_app.records.containment import Change, Containment, DirectedCurves, MatchedPart
from forensics_app.records.progress import Progress, silent
from forensics_app.records.regions import Marks, Outline
from forensics_app.records.request import Settings


def picture_containment(
    location: Location,
    marks: Marks,
    toolkit: Toolkit,
    settings: Settings,
    progress: Progress = silent,
) -> Containment:
    """The description model runs only where the locator finds a reproduction.

    Where a region is marked, the finding and the share are of that region. Outlines and maps are
    always in fractions of the whole works.
    """
    names = ("A’s region" if marks.a.region else "A"), ("B’s region" if marks.b.region else "B")
    curves = DirectedCurves()
    if location.match == "reproduction":
        [curves] = part_curves([location], toolkit, settings, progress)
    location, verdict = checked(location, curves)
    reason = ", ".join(filter(None, (location_clause(location, *names), verdict.clause)))
    parts = tuple(matched_part(part, location) for part in location.parts)
    return Containment(
        verdict.finding, f"{reason}.", location.match, *location.shares, curves, parts
    )


def checked(location: Location, curves: DirectedCurves) -> tuple[Location, Verdict]:
    """Descriptions change with the surface, so they can check a reproduction alone.

    One that they doubt is a match of contours if the lines agree even where the detail does not,
    as where a model has turned the cat into a dog and left the rest.
    """
    if location.match == "reproduction":
        verdict = decide(location.finding, curves, BARS.describer.image.curves, C_MAX)
        a, b, parts = location.a, location.b, location.parts
        if verdict.finding != "indeterminate" or not changes_are_redrawn(a, b, parts[0]):
            return location, verdict
        location = replace(location, parts=tuple(part.as_contours() for part in parts))
    return location, Verdict(location.finding, "")


def matched_part(part: Part, location: Location) -> MatchedPart:
    a, b, matrix = location.a, location.b, part.warp.matrix
    in_perspective = geometry.has_perspective(matrix)
    warp = part.warp.between(a.to_work, b.to_work)
    affine = warp.matrix
    if in_perspective:
        corners = geometry.transform(a.to_work, geometry.clip(part.outline_a, b.frame, matrix))
        affine = geometry.fit_affine(corners, geometry.transform(warp.matrix, corners))
    in_pixels = _to_pixels(b) @ matrix @ np.linalg.inv(_to_pixels(a))
    pose = geometry.pose_of(in_pixels, geometry.transform(_to_pixels(a), part.outline_a).mean(0))
    return MatchedPart(
        part.match,
        _outline(a, part.outline_a),
        _outline(b, part.outline_b),
        tuple(affine[:2].ravel().tolist()),
        transform_words(part, pose, in_perspective, location),
        part.points,
        tuple(
            Change(kind, _outline(a, area), _outline(b, part.warp.transform(area)))
            for kind, area in part.changes
        ),
        tuple(warp.matrix.ravel().tolist()) if in_perspective else (),
        part.agreement,
        part.corrected,
        drift_of(warp),
        tuple(_outline(a, one) for one in part.repeats_a),
        tuple(_outline(b, one) for one in part.repeats_b),
    )


def _to_pixels(canvas: Canvas) -> np.ndarray:
    """From the canvas to the pixels of the work, which is where sizes are stated."""
    return geometry.scaling(*(np.array(canvas.work.picture.size) / canvas.size))


def _outline(canvas: Canvas, corners: np.ndarray) -> Outline:
    fractions = geometry.transform(canvas.to_work, corners).clip(0, 1).round(5)
    return tuple((x, y) for x, y in fractions.tolist())
