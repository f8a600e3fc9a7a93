"""Each use of one picture in another, by the locator alone."""

from dataclasses import replace

from forensics_app.analysis.medium import Uses
from forensics_app.analysis.pictures.containment import matched_part
from forensics_app.analysis.pictures.corrections import locate_marked
from forensics_app.analysis.pictures.locate import Location
from forensics_app.analysis.pictures.located import Part
from forensics_app.analysis.pictures.words import location_clause
from forensics_app.models.toolkit import Toolkit
from forensics_app.records.containment import Containment
from forensics_app.records.regions import Marks
from forensics_app.records.work import Picture

_AGAIN = 0.5  # of the smaller of two parts


def picture_uses(a: Picture, b: Picture, marks: Marks, toolkit: Toolkit) -> Uses:
    """Parts are one use, unless they show the same area of A in different places of B."""
    location = locate_marked(a, b, marks, toolkit)
    groups: list[list[Part]] = []
    for part in location.parts:
        free = (g for g in groups if not any(_is_repeat(part, other, location) for other in g))
        if (group := next(free, None)) is None:
            groups.append(group := [])
        group.append(part)
    groups.sort(key=lambda group: group[0].outline_b.mean(axis=0)[::-1].round(-2).tolist())
    each = (_found(replace(location, parts=tuple(group))) for group in groups)
    return Uses(_found(location), tuple(each))


def _is_repeat(one: Part, other: Part, location: Location) -> bool:
    shared = []
    for canvas, outlines in (
        (location.a, [one.outline_a, other.outline_a]),
        (location.b, [one.outline_b, other.outline_b]),
    ):
        shares = [canvas.share([outline]) for outline in outlines]
        shared.append(sum(shares) - canvas.share(outlines) > _AGAIN * min(shares))
    return shared == [True, False]


def _found(location: Location) -> Containment:
    parts = tuple(matched_part(part, location) for part in location.parts)
    reason = f"{location_clause(location)}."
    return Containment(location.finding, reason, location.match, *location.shares, parts=parts)
