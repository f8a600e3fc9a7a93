"""Whether an earlier picture has the arrangement that two pictures share."""

from collections.abc import Mapping, Sequence
from itertools import product
from typing import NamedTuple

import numpy as np

from forensics_app.analysis.identity import method_identity
from forensics_app.analysis.medium import LEAST_SHARE, MOST_OF_IT
from forensics_app.analysis.pictures.canvas import Canvas, canvas_of
from forensics_app.analysis.pictures.containment import matched_part
from forensics_app.analysis.pictures.locate import locate
from forensics_app.ccdae import geometry
from forensics_app.ccdae.warp import warp_of
from forensics_app.models.cache import cache_key
from forensics_app.models.hub import PATCH_MODEL
from forensics_app.models.toolkit import Toolkit
from forensics_app.records.containment import Match, MatchedPart
from forensics_app.records.filtration import Precedent
from forensics_app.records.progress import Progress, Step
from forensics_app.records.references import Reference
from forensics_app.records.regions import Marks, Outline
from forensics_app.records.work import Picture

_AS_CLOSE = 0.75  # of the pair's own agreement
_AGREEING: dict[Match, str] = {  # the closest first
    "reproduction": "fine detail",
    "contours": "contours",
    "scene": "scene",
    "layout": "layout",
}


class _Traced(NamedTuple):
    """One area on all three pictures, in fractions of the whole works."""

    outlines: tuple[np.ndarray, np.ndarray, np.ndarray]
    match: Match
    as_close: bool


def picture_precedents(
    works: tuple[Picture, Picture],
    marks: Marks,
    matched: Sequence[MatchedPart],
    earlier: Mapping[int, Reference],
    toolkit: Toolkit,
    progress: Progress,
) -> list[Precedent]:
    a, b = canvas_of(works[0], marks.a), canvas_of(works[1], marks.b)
    found = []
    for done, (number, reference) in enumerate(earlier.items()):
        progress(Step("Aligning the earlier works", done, len(earlier)))
        canvas = canvas_of(reference.load_as(Picture))
        with_a = _shared(a, canvas, toolkit)
        with_b = _shared(b, canvas, toolkit) if with_a else []
        found.append(precedent_of(number, reference.ref.name, matched, with_a, with_b))
    return [precedent for precedent in found if precedent]


def _shared(own: Canvas, earlier: Canvas, toolkit: Toolkit) -> list[MatchedPart]:
    """Most earlier works share nothing, and to remember that spares every later run the search."""
    method = method_identity(), toolkit.identity(PATCH_MODEL)
    key = cache_key("nothing shared", method, own.work.digest, earlier.work.digest)
    if toolkit.cache.get_numbers([key]):
        return []
    location = locate(own, earlier, toolkit)
    if not location.parts:
        toolkit.cache.put_numbers({key: 1.0})
    return [matched_part(part, location) for part in location.parts]


def precedent_of(
    number: int,
    name: str,
    matched: Sequence[MatchedPart],
    with_a: Sequence[MatchedPart],
    with_b: Sequence[MatchedPart],
) -> Precedent | None:
    """`matched` is what A shares with B. In the other two, the earlier work stands as B."""
    traced = [one for parts in product(matched, with_a, with_b) if (one := _trace(*parts))]
    whole = geometry.covered_share([np.array(part.outline_a) for part in matched])
    share = min(geometry.covered_share([one.outlines[0] for one in traced]) / max(whole, 1e-9), 1)
    if share < LEAST_SHARE:
        return None
    largest = max(traced, key=lambda one: geometry.area(one.outlines[0]))
    explains = largest.as_close and share >= MOST_OF_IT
    if explains:
        outcome = "so it can account for their match"
    elif largest.as_close:
        outcome = "so it can account for only that part of their match"
    else:
        outcome = "but less closely than they match each other"
    what = _AGREEING[largest.match]
    on_a, on_b, on_earlier = map(_outline, largest.outlines)
    return Precedent(
        number,
        name,
        explains,
        f"Both works match the {what} of {name} over {share:.0%} of the area that they share, "
        f"{outcome}.",
        largest.match,
        share,
        on_a,
        on_b,
        on_earlier,
    )


def _trace(pair: MatchedPart, with_a: MatchedPart, with_b: MatchedPart) -> _Traced | None:
    """Both works must match the same place of the earlier one, within their own match."""
    landed = []
    for outline, part in ((pair.outline_a, with_a), (pair.outline_b, with_b)):
        within = geometry.clip(np.array(outline), geometry.hull(np.array(part.outline_a)))
        if geometry.area(within) < 1e-6:
            return None
        landed.append(warp_of(part).transform(within))
    on_earlier = geometry.clip(landed[0], geometry.hull(landed[1]))
    if geometry.area(on_earlier) < 1e-6:
        return None
    on_a, on_b = (warp_of(part).inverse().transform(on_earlier) for part in (with_a, with_b))
    as_close = _is_as_close(with_a, pair) and _is_as_close(with_b, pair)
    loosest = max(with_a.match, with_b.match, key=list(_AGREEING).index)
    return _Traced((on_a, on_b, on_earlier), loosest, as_close)


def _is_as_close(part: MatchedPart, pair: MatchedPart) -> bool:
    if part.match != pair.match:
        return list(_AGREEING).index(part.match) < list(_AGREEING).index(pair.match)
    return part.match == "reproduction" or part.agreement >= _AS_CLOSE * pair.agreement


def _outline(corners: np.ndarray) -> Outline:
    return tuple((x, y) for x, y in corners.clip(0, 1).round(5).tolist())
