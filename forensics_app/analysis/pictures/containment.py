"""Which picture is inside which: locate, then compare."""

import numpy as np

from forensics_app.analysis.method import BARS
from forensics_app.analysis.pictures.canvas import Canvas
from forensics_app.analysis.pictures.corrections import locate_marked
from forensics_app.analysis.pictures.directed import C_MAX, directed_pairs, measure_directed
from forensics_app.analysis.pictures.locate import Location
from forensics_app.analysis.pictures.located import Part
from forensics_app.analysis.pictures.words import location_clause, transform_words
from forensics_app.ccdae import geometry
from forensics_app.ccdae.containment import decide
from forensics_app.models.toolkit import Toolkit
from forensics_app.records.containment import Change, Containment, MatchedPart
from forensics_app.records.progress import Progress, Step, silent
from forensics_app.records.regions import Marks, Outline
from forensics_app.records.request import Settings
from forensics_app.records.work import Picture


def picture_containment(
    a: Picture,
    b: Picture,
    marks: Marks,
    toolkit: Toolkit,
    settings: Settings,
    progress: Progress = silent,
) -> Containment:
    """The description model runs only where the locator finds something.

    Where a region is marked, the finding and the share are of that region. Outlines and maps are
    always in fractions of the whole works.
    """
    progress(Step("Searching for shared parts"))
    location = locate_marked(a, b, marks, toolkit)
    names = ("A’s region" if marks.a.region else "A"), ("B’s region" if marks.b.region else "B")
    clause = location_clause(location, *names)
    if not location.parts:
        return Containment(location.finding, f"{clause}.")
    [curves] = measure_directed([directed_pairs(location)], toolkit, settings, progress)
    verdict = decide(location.finding, curves, BARS.describer.image.curves, C_MAX)
    return Containment(
        verdict.finding,
        f"{clause}, {verdict.clause}.",
        location.parts[0].match,
        *location.shares,
        curves,
        tuple(matched_part(part, location) for part in location.parts),
    )


def matched_part(part: Part, location: Location) -> MatchedPart:
    a, b = location.a, location.b
    in_perspective = bool(np.abs(part.mapping[2, :2] / part.mapping[2, 2]).max() > 1e-9)
    mapping = b.to_work @ part.mapping @ np.linalg.inv(a.to_work)
    affine = mapping
    if in_perspective:
        corners = geometry.carry(a.to_work, geometry.clip(part.outline_a, b.frame, part.mapping))
        affine = geometry.fit_affine(corners, geometry.carry(mapping, corners))
    in_pixels = _to_pixels(b) @ part.mapping @ np.linalg.inv(_to_pixels(a))
    centre = geometry.carry(_to_pixels(a), part.outline_a).mean(axis=0)
    return MatchedPart(
        part.match,
        _outline(a, part.outline_a),
        _outline(b, part.outline_b),
        tuple(affine[:2].ravel().tolist()),
        transform_words(geometry.pose_of(in_pixels, centre), in_perspective, part.colouring),
        part.points,
        tuple(
            Change(kind, _outline(a, area), _outline(b, geometry.carry(part.mapping, area)))
            for kind, area in part.changes
        ),
        tuple(mapping.ravel().tolist()) if in_perspective else (),
        part.agreement,
        part.corrected,
    )


def _to_pixels(canvas: Canvas) -> np.ndarray:
    """From the canvas to the pixels of the work, which is where sizes are stated."""
    return geometry.scaling(*(np.array(canvas.work.picture.size) / canvas.size))


def _outline(canvas: Canvas, corners: np.ndarray) -> Outline:
    fractions = geometry.carry(canvas.to_work, corners).clip(0, 1).round(5)
    return tuple((x, y) for x, y in fractions.tolist())
