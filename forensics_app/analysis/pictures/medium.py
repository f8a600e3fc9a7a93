"""Pictures as a `Medium`."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from PIL import Image

from forensics_app.analysis.medium import CloseUps, MatchSearch, Uses
from forensics_app.analysis.method import BARS, MediumBars
from forensics_app.analysis.pictures.canvas import canvas_of
from forensics_app.analysis.pictures.containment import picture_containment
from forensics_app.analysis.pictures.locate import locate
from forensics_app.analysis.pictures.marks import marked_picture
from forensics_app.analysis.pictures.precedents import picture_precedents
from forensics_app.analysis.pictures.prompts import PROMPTS
from forensics_app.analysis.pictures.screen import PictureScreen, close_points
from forensics_app.analysis.pictures.screen_points import Points, agreeing_points
from forensics_app.analysis.pictures.uses import picture_uses
from forensics_app.models.hub import PATCH_MODEL
from forensics_app.models.toolkit import Toolkit
from forensics_app.records.containment import LEADS, Containment, Match
from forensics_app.records.filtration import Precedent
from forensics_app.records.progress import Progress
from forensics_app.records.references import Reference
from forensics_app.records.regions import WHOLE, Box, Marks, Outline, WorkMarks, bounds
from forensics_app.records.request import Request
from forensics_app.records.work import Picture

_FLAT_RANGE = 8  # of 255 levels
_LARGEST_CLOSE_UP = 0.5  # of the area compared; a larger part is seen well enough in the whole
_FINGERPRINT_SIDE = 17
_FAINTEST_EDGE = 2  # of 255 levels
_MOST_OF_A_PICTURE = 0.5  # of its area; trimming 15% from every edge leaves that
_LEAST_POINTS = 5  # unrelated pictures seldom have more, and are spared the locator
_THUMBNAIL = (32, 32)
_RESAVED = 3.0  # of 255 levels: the mean difference that resizing and compression leave


class Pictures:
    prompts = PROMPTS
    sets_aside_prior_art = False
    encoder = PATCH_MODEL

    @property
    def bars(self) -> MediumBars:
        return BARS.describer.image

    def view(self, work: Picture, marks: WorkMarks) -> Picture:
        return marked_picture(work, marks)

    def cautions(self, view: Picture) -> list[str]:
        if np.ptp(view.picture.convert("L").getextrema()) < _FLAT_RANGE:
            return [f"{view.name} is blank, so its descriptions and distance mean little."]
        return []

    def is_abridged(self, work: Picture) -> bool:
        return False

    def is_empty(self, work: Picture) -> bool:
        return False

    def excerpts(self, view: Picture) -> Sequence[Picture]:
        return ()

    def containment(
        self,
        works: tuple[Picture, Picture],
        request: Request,
        earlier: Sequence[Picture],
        toolkit: Toolkit,
        progress: Progress,
    ) -> Containment:
        return picture_containment(*works, request.marks, toolkit, request.settings, progress)

    def close_ups(
        self, works: tuple[Picture, Picture], marks: Marks, found: Containment
    ) -> CloseUps:
        parts = [part for part in found.parts if part.match == "reproduction"]
        return (
            _cut_out(works[0], marks.a, [part.outline_a for part in parts]),
            _cut_out(works[1], marks.b, [part.outline_b for part in parts]),
        )

    def precedents(
        self,
        works: tuple[Picture, Picture],
        marks: Marks,
        found: Containment,
        earlier: Mapping[int, Reference],
        toolkit: Toolkit,
        progress: Progress,
    ) -> list[Precedent] | None:
        if not found.parts:
            return None
        return picture_precedents(works, marks, found.parts, earlier, toolkit, progress)

    def match_search(
        self,
        match: Match,
        a: Picture,
        marks: WorkMarks,
        earlier: Sequence[Picture],
        toolkit: Toolkit,
    ) -> MatchSearch | None:
        """Counts the best part's patches in place. No outline counts: the controls have none."""
        if match != "layout":
            return None
        canvas = canvas_of(a, marks)

        def search(other: Picture, its_marks: WorkMarks, _: Progress) -> tuple[int, Match | None]:
            found = locate(canvas, canvas_of(other, its_marks), toolkit)
            return max((part.points for part in found.parts), default=0), found.match

        return search

    def match_size(self, found: Containment) -> float:
        """Contours have no points, so they go by the area that agrees."""
        if found.match == "contours":
            return max(found.share_of_a, found.share_of_b) * found.parts[0].agreement
        return sum(part.points for part in found.parts)

    def fingerprint(self, work: Picture) -> np.ndarray:
        small = work.picture.resize((_FINGERPRINT_SIDE,) * 2, Image.Resampling.BOX)
        pixels = np.asarray(small, float)
        edges = np.r_[np.diff(pixels, axis=0).ravel(), np.diff(pixels, axis=1).ravel()]
        return np.asarray(edges if np.abs(edges).max() >= _FAINTEST_EDGE else np.zeros_like(edges))

    def copy_probe(self, work: Picture) -> "_CopyProbe":
        return _CopyProbe(work)

    def screen(self, toolkit: Toolkit) -> PictureScreen:
        return PictureScreen(toolkit)

    def locate(
        self,
        works: tuple[Picture, Picture],
        marks: Marks,
        earlier: Sequence[Picture],
        toolkit: Toolkit,
        progress: Progress,
    ) -> Uses:
        return picture_uses(*works, marks, toolkit)


@dataclass
class _CopyProbe:
    work: Picture

    @cached_property
    def thumbnail(self) -> np.ndarray:
        small = self.work.picture.resize(_THUMBNAIL, Image.Resampling.BOX)
        return np.asarray(small.convert("L"), float)

    @cached_property
    def points(self) -> Points:
        return close_points(self.work)

    def holds(self, other: "_CopyProbe", toolkit: Toolkit) -> bool:
        difference = np.abs(other.thumbnail - self.thumbnail).mean()
        if difference < min(_RESAVED, other.thumbnail.std() / 10):
            return True
        if agreeing_points(other.points, self.points) < _LEAST_POINTS:
            return False
        found = locate(canvas_of(other.work), canvas_of(self.work), toolkit)
        if found.match is None or found.match in LEADS:
            return False
        return found.finding in ("same", "a_in_b") or found.shares[0] >= _MOST_OF_A_PICTURE


def _cut_out(work: Picture, marks: WorkMarks, outlines: list[Outline]) -> tuple[Picture, ...]:
    """Masks still hide what they cover, and nothing outside a region is shown."""
    compared = marks.region or WHOLE
    boxes = (bounds(outline, compared) for outline in outlines)
    small = (box for box in boxes if 0 < _area(box) < _LARGEST_CLOSE_UP * _area(compared))
    return tuple(marked_picture(work, replace(marks, region=box)) for box in small)


def _area(box: Box) -> float:
    return (box.right - box.left) * (box.bottom - box.top)
