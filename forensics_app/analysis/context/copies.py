"""Whether a work that is offered as prior art or as a control holds a copy of A or of B.

Only the share of A or B that it holds counts. A template or a quoted source lies wholly inside both
works, and is no copy of either; an anthology that reprints A is one.
"""

from collections.abc import Callable, Sequence
from functools import cached_property

import numpy as np
from PIL import Image

from forensics_app.analysis.pictures.canvas import canvas_of
from forensics_app.analysis.pictures.locate import locate
from forensics_app.analysis.pictures.marks import picture_of
from forensics_app.analysis.pictures.screen import close_points
from forensics_app.analysis.pictures.screen_points import Points, agreeing_points
from forensics_app.analysis.texts.align import prepare
from forensics_app.analysis.texts.links import cover, share
from forensics_app.analysis.texts.prepared import PreparedText
from forensics_app.analysis.texts.wording import find_wording
from forensics_app.models.toolkit import Toolkit
from forensics_app.records.work import Work

MOST_OF_A_TEXT = 0.8  # of its words; a filled-in template may be two thirds of one
_UNCHANGED = 2 / 3  # texts in one formula align throughout, with every other word different
_MOST_OF_A_PICTURE = 0.5  # of its area; trimming 15% from every edge leaves that
_LEAST_POINTS = 5  # unrelated pictures seldom have more, and are spared the locator
_THUMBNAIL = (32, 32)
_RESAVED = 3.0  # of 255 levels: the mean difference that resizing and compression leave


def copy_finder(works: Sequence[Work], toolkit: Toolkit) -> Callable[[Work], int | None]:
    """Gives a function that finds the place in `works` of the first that a work holds a copy of."""
    traits = [_Traits(work) for work in works]

    def copied(work: Work) -> int | None:
        offered = _Traits(work)
        return next((n for n, own in enumerate(traits) if _holds(offered, own, toolkit)), None)

    return copied


class _Traits:
    """What the tests need of a work, each made once and only if it is asked for."""

    def __init__(self, work: Work) -> None:
        self.work = work

    @cached_property
    def text(self) -> PreparedText:
        return prepare(self.work)

    @cached_property
    def thumbnail(self) -> np.ndarray:
        small = picture_of(self.work).resize(_THUMBNAIL, Image.Resampling.BOX)
        return np.asarray(small.convert("L"), float)

    @cached_property
    def points(self) -> Points:
        return close_points(self.work)


def _holds(offered: _Traits, own: _Traits, toolkit: Toolkit) -> bool:
    if offered.work.kind != own.work.kind:
        return False
    if offered.work.digest == own.work.digest:
        return True
    if own.work.kind == "text":
        return _holds_text(offered.text, own.text)
    if np.abs(own.thumbnail - offered.thumbnail).mean() < min(_RESAVED, own.thumbnail.std() / 10):
        return True
    if agreeing_points(own.points, offered.points) < _LEAST_POINTS:
        return False
    found = locate(canvas_of(own.work), canvas_of(offered.work), toolkit)
    if not found.parts or found.parts[0].match == "layout":
        return False
    return found.finding in ("same", "a_in_b") or found.shares[0] >= _MOST_OF_A_PICTURE


def _holds_text(offered: PreparedText, own: PreparedText) -> bool:
    if not (len(own.words) and len(offered.words)):
        return False
    # A slogan is too short for the alignment to list.
    if f" {' '.join(own.words.keys)} " in f" {' '.join(offered.words.keys)} ":
        return True
    matches = find_wording(own, offered).matches
    unchanged = cover(own, ((n, n + 1) for link in matches.links for n in link.shared_a))
    return share(own, matches.covered_a) >= MOST_OF_A_TEXT and share(own, unchanged) >= _UNCHANGED
