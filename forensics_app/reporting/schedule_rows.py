"""The rows of a schedule of uses, with their pictures, for its own PDF and for the report."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from PIL import Image

from forensics_app.ccdae import geometry
from forensics_app.records.regions import Outline, bounds
from forensics_app.records.schedule import Place, Use
from forensics_app.records.uses import ScheduleContent
from forensics_app.reporting import plates
from forensics_app.reporting.assets import Assets

MOST_ROWS = 400  # a table of thousands takes gigabytes to set; the spreadsheets hold them all

_SMALL = 0.5  # of a picture's side: a match that spans less, either way, gets a close-up
_WHOLE, _MOST_OUTLINES = 0.98, 4
_MARGIN = 0.06  # of the match's own size, around it in a close-up


@dataclass(frozen=True)
class Row:
    number: int
    use: Use
    a: plates.Plate | None  # None for a text, or a file that has gone
    b: plates.Plate | None
    close_up: plates.Plate | None  # of the match in B


def rows(content: ScheduleContent, assets: Assets, width: float, height: float) -> Iterator[Row]:
    """The first rows, with pictures that fit that size in points. One pair is read at a time."""

    def picture(place: Place) -> Image.Image | None:
        work = content.part(place) if place.kind == "image" else None
        return work.picture if work else None

    def outlined(whole: Image.Image | None, place: Place) -> plates.Plate | None:
        callouts = [plates.Callout("part", "", outline) for outline in _drawn(place)]
        return plates.plate(assets, whole, width, height, callouts) if whole else None

    for number, use in enumerate(content.schedule.uses[:MOST_ROWS], 1):
        a, b, frame = picture(use.a), picture(use.b), close_frame(use.b)
        close_up = plates.detail(assets, b, frame, width, height) if b and frame else None
        yield Row(number, use, outlined(a, use.a), outlined(b, use.b), close_up)


def _drawn(place: Place) -> tuple[Outline, ...]:
    """Many outlines would hide so small a picture, and one around the whole adds nothing."""
    if place.share >= _WHOLE:
        return ()
    if len(place.outlines) <= _MOST_OUTLINES:
        return place.outlines
    around = geometry.hull(np.array(sum(place.outlines, ())))
    return (tuple((x, y) for x, y in around.tolist()),)


def close_frame(place: Place) -> Outline:
    """Two corners of a box around the match, or one of its many repeats. Empty if it is large."""
    if not place.outlines:
        return ()
    is_pattern = len(place.outlines) > _MOST_OUTLINES
    box = bounds(place.outlines[0] if is_pattern else sum(place.outlines, ()))
    width, height = box.right - box.left, box.bottom - box.top
    if min(width, height) >= _SMALL:
        return ()
    across, down = _MARGIN * width, _MARGIN * height
    return (
        (max(box.left - across, 0), max(box.top - down, 0)),
        (min(box.right + across, 1), min(box.bottom + down, 1)),
    )
