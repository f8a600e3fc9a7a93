"""Pictures as a `Medium`."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from PIL import Image

from forensics_app.analysis.medium import MatchSearch, Uses
from forensics_app.analysis.method import BARS, MediumBars
from forensics_app.analysis.parts import DraftElement, Part, PartPair
from forensics_app.analysis.pictures.canvas import canvas_of
from forensics_app.analysis.pictures.containment import picture_containment
from forensics_app.analysis.pictures.corrections import locate_marked
from forensics_app.analysis.pictures.crops import cut, part_at
from forensics_app.analysis.pictures.directed import (
    corresponding_parts,
    directed_by_spots,
    spot_curves,
)
from forensics_app.analysis.pictures.elements import picture_elements
from forensics_app.analysis.pictures.locate import Location, locate, why_unsearchable
from forensics_app.analysis.pictures.marks import marked_picture
from forensics_app.analysis.pictures.precedents import picture_precedents
from forensics_app.analysis.pictures.prompts import PROMPTS
from forensics_app.analysis.pictures.screen import PictureScreen, close_points
from forensics_app.analysis.pictures.screen_points import Points, agreeing_points
from forensics_app.analysis.pictures.spots import Spot, find_spots, scenes_of
from forensics_app.analysis.pictures.uses import picture_uses
from forensics_app.analysis.pictures.windows import WHOLE_BOX, Scene
from forensics_app.models.hub import PATCH_MODEL
from forensics_app.models.toolkit import Toolkit
from forensics_app.records.containment import LEADS, Containment, DirectedCurves, Match
from forensics_app.records.filtration import Precedent
from forensics_app.records.progress import Progress, Step
from forensics_app.records.references import Reference
from forensics_app.records.regions import Marks, Place, WorkMarks
from forensics_app.records.request import Request
from forensics_app.records.work import Picture

_FLAT_RANGE = 8  # of 255 levels
_PATCHES_OF_A_CROP = 144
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

    def __init__(self) -> None:
        self._last: tuple[object, _Pair] | None = None

    @property
    def bars(self) -> MediumBars:
        return BARS.describer.image

    def view(self, work: Picture, marks: WorkMarks) -> Picture:
        return marked_picture(work, marks)

    def cautions(self, view: Picture) -> list[str]:
        if np.ptp(view.picture.convert("L").getextrema()) < _FLAT_RANGE:
            return [f"{view.name} is blank, so its descriptions and distance mean little."]
        return []

    def why_featureless(self, view: Picture) -> str:
        return why_unsearchable(canvas_of(view))

    def is_abridged(self, work: Picture) -> bool:
        return False

    def is_empty(self, work: Picture) -> bool:
        return False

    def containment(
        self,
        works: tuple[Picture, Picture],
        request: Request,
        earlier: Sequence[Picture],
        toolkit: Toolkit,
        progress: Progress,
    ) -> Containment:
        progress(Step("Searching for shared parts"))
        pair = self._pair(works, request.marks, toolkit)
        pair.begin(toolkit)
        return picture_containment(
            pair.location, request.marks, toolkit, request.settings, progress
        )

    def directed_curves(
        self,
        works: tuple[Picture, Picture],
        request: Request,
        found: Containment,
        toolkit: Toolkit,
        progress: Progress,
    ) -> DirectedCurves:
        progress(Step("Cutting the works into elements"))
        spots = self._pair(works, request.marks, toolkit).spots(found)
        curves = spot_curves(spots, toolkit, request.settings, progress)
        return replace(directed_by_spots(spots, curves), parts=found.curves.parts)

    def matched_parts(
        self,
        works: tuple[Picture, Picture],
        marks: Marks,
        earlier: Sequence[Picture],
        toolkit: Toolkit,
        progress: Progress,
    ) -> list[PartPair]:
        pair = self._pair(works, marks, toolkit)
        return [corresponding_parts(pair.location, pair.scenes)]

    def elements(
        self,
        works: tuple[Picture, Picture],
        request: Request,
        found: Containment,
        toolkit: Toolkit,
        progress: Progress,
    ) -> list[DraftElement]:
        pair = self._pair(works, request.marks, toolkit)
        curves = spot_curves(spots := pair.spots(found), toolkit, request.settings, progress)
        return picture_elements(spots, curves, pair.scenes, request.settings, progress)

    def cut(self, work: Picture, marks: WorkMarks, place: Place) -> Picture:
        return cut(canvas_of(work, marks), place)

    def closest(self, view: Picture, other: Picture, toolkit: Toolkit) -> tuple[float, Part]:
        canvas = canvas_of(other)
        own = Scene(canvas_of(view), toolkit, _PATCHES_OF_A_CROP)
        likeness, corners = own.closest(WHOLE_BOX, Scene(canvas, toolkit))
        return likeness, part_at(canvas, corners)

    def _pair(self, works: tuple[Picture, Picture], marks: Marks, toolkit: Toolkit) -> "_Pair":
        """Each step of a comparison needs the same search."""
        key = works[0].digest, works[1].digest, marks
        if self._last is None or self._last[0] != key:
            self._last = key, _Pair(locate_marked(*works, marks, toolkit), marks, toolkit)
        return self._last[1]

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


class _Pair:
    def __init__(self, location: Location, marks: Marks, toolkit: Toolkit) -> None:
        self.location, self._marks = location, marks
        self.begin(toolkit)

    def begin(self, toolkit: Toolkit) -> None:
        """The spots rest on the description model's answers, so each comparison finds its own."""
        self.scenes = scenes_of(self.location, toolkit)
        self._spots: list[Spot] | None = None

    def spots(self, found: Containment) -> list[Spot]:
        """A reproduction that the descriptions doubt is trusted for its map alone."""
        if self._spots is None:
            location = self.location
            if found.match != location.match or found.finding == "indeterminate":
                parts = (
                    p.as_contours() if p.match == "reproduction" else p for p in location.parts
                )
                location = replace(location, parts=tuple(parts))
            self._spots = find_spots(location, self._marks, self.scenes)
        return self._spots
