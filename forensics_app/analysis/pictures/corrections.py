"""The analyst's outlines, in place of those that the locator found."""

from dataclasses import replace

import numpy as np

from forensics_app.analysis.pictures.canvas import Canvas, canvas_of
from forensics_app.analysis.pictures.locate import Location, locate
from forensics_app.analysis.pictures.located import Part
from forensics_app.ccdae import geometry
from forensics_app.models.toolkit import Toolkit
from forensics_app.records.containment import LEADS
from forensics_app.records.errors import ForensicsError
from forensics_app.records.regions import Box, Marks, WorkMarks
from forensics_app.records.work import Picture

Drawn = np.ndarray | None
"""An outline on a canvas, if the analyst drew one there."""

_LEAST_AREA = 16  # pixels of the canvas
_UNCONFIRMED = "The search found no match within the outline that the analyst drew"


def locate_marked(a: Picture, b: Picture, marks: Marks, toolkit: Toolkit) -> Location:
    """An outline replaces that of the part which it overlaps most. Where it overlaps none, the
    search is made again within it. It never makes a match where the locator finds no map."""
    canvas_a, canvas_b = canvas_of(a, marks.a), canvas_of(b, marks.b)
    drawn_a, drawn_b = _on_canvas(marks.a, canvas_a), _on_canvas(marks.b, canvas_b)
    location = locate(canvas_a, canvas_b, toolkit)
    if drawn_a is None and drawn_b is None:
        return location

    parts = list(location.parts)
    overlaps = [
        min(
            _overlap(canvas_a, part.outline_a, drawn_a), _overlap(canvas_b, part.outline_b, drawn_b)
        )
        for part in parts
    ]
    if max(overlaps, default=0) > 0:
        chosen = parts.pop(int(np.argmax(overlaps)))
    else:
        near_a = canvas_of(a, _narrowed(marks.a, canvas_a, drawn_a))
        near_b = canvas_of(b, _narrowed(marks.b, canvas_b, drawn_b))
        found = locate(near_a, near_b, toolkit).parts
        if not found:
            return Location(canvas_a, canvas_b, obstacle=location.obstacle or _UNCONFIRMED)
        chosen = found[0].moved(_between(near_a, canvas_a), _between(near_b, canvas_b))
    redrawn = _redrawn(chosen, canvas_a, canvas_b, drawn_a, drawn_b)
    if min(geometry.area(redrawn.outline_a), geometry.area(redrawn.outline_b)) < _LEAST_AREA:
        return Location(canvas_a, canvas_b, obstacle=_UNCONFIRMED)
    others = [part for part in parts if (part.match in LEADS) == (chosen.match in LEADS)]
    return Location(canvas_a, canvas_b, (redrawn, *others))


def _on_canvas(marks: WorkMarks, canvas: Canvas) -> Drawn:
    if marks.outline is None:
        return None
    corners = np.array(marks.outline, float).reshape(-1, 2)
    if len(corners) < 3 or not ((corners >= 0) & (corners <= 1)).all():
        raise ForensicsError(
            f"The outline on {canvas.work.name} is not a shape in the picture; "
            "give three or more corners, as fractions from 0 to 1."
        )
    drawn = geometry.clip(geometry.transform(np.linalg.inv(canvas.to_work), corners), canvas.frame)
    if geometry.area(drawn) < _LEAST_AREA:
        raise ForensicsError(
            f"The outline on {canvas.work.name} encloses nothing that is compared; "
            "draw it larger, without crossing itself, and within the region if there is one."
        )
    return drawn


def _overlap(canvas: Canvas, found: np.ndarray, drawn: Drawn) -> float:
    return 1.0 if drawn is None else canvas.share([geometry.clip(drawn, found)])


def _narrowed(marks: WorkMarks, canvas: Canvas, drawn: Drawn) -> WorkMarks:
    if drawn is None:
        return marks
    corners = geometry.transform(canvas.to_work, drawn).clip(0, 1)
    return replace(marks, region=Box(*corners.min(axis=0), *corners.max(axis=0)))


def _between(source: Canvas, target: Canvas) -> np.ndarray:
    return np.linalg.inv(target.to_work) @ source.to_work


def _redrawn(part: Part, a: Canvas, b: Canvas, drawn_a: Drawn, drawn_b: Drawn) -> Part:
    """An outline that is drawn on one work alone is carried to the other."""
    if drawn_a is None:
        return _redrawn(part.swapped(), b, a, drawn_b, None).swapped()
    if drawn_b is None:
        drawn_b = part.warp.transform_outline(geometry.clip(drawn_a, b.frame, part.warp.matrix))
    changes = tuple(
        change for change in part.changes if geometry.share_within([drawn_a], change[1])
    )
    return replace(part, outline_a=drawn_a, outline_b=drawn_b, changes=changes, corrected=True)
