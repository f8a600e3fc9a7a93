"""What is known of one element, and when the two models' answers allow a claim about it."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from forensics_app.analysis.descriptions.checker import Checker
from forensics_app.analysis.method import BARS
from forensics_app.analysis.pictures.measures import Look
from forensics_app.analysis.pictures.nouns import FAMILIES, kind_of
from forensics_app.analysis.pictures.spots import Scenes, Spot
from forensics_app.ccdae.geometry import box_area, box_overlap

_SAME_BOX = 0.4
_AROUND = 0.25  # of a thing's box, for a change or a window to be of that thing
_MOSTLY = 0.6  # of a box, for it to lie within another
_LARGE = 0.12  # of the picture
_BARE = 0.25  # of the figure in the other crop
_CALM = 0.6  # of its edges
_GONE, _KEPT = 0.25, 0.5  # of the detector's score in the other picture


@dataclass(eq=False)
class Study:
    """A side is 0 for A and 1 for B."""

    spot: Spot
    scenes: Scenes
    checker: Checker  # of its two crops
    deltas: tuple[float, float] | None = None
    heard: dict[int, list[str]] = field(default_factory=dict)  # longer answers, still unchecked
    besides: list[tuple[str, int]] = field(default_factory=list)  # other things in a window
    common: str = ""  # the name of what both crops show
    own: dict[int, str] = field(default_factory=dict)  # the name of what one alone shows
    guesses: dict[int, str] = field(default_factory=dict)  # each crop's best name, if it has one
    changed_nearby: frozenset[str] = frozenset()  # words that must not be said of it

    @property
    def is_copied(self) -> bool:
        """Whether the pixels agree, so that any difference which the model sees is its mistake."""
        part = self.spot.part
        return bool(part and part.match == "reproduction" and not self.spot.changed)

    @property
    def is_redrawn(self) -> bool:
        return bool(self.spot.part and self.spot.part.match != "reproduction")

    @property
    def moved(self) -> bool:
        return self.spot.origin == "move"

    @property
    def holders(self) -> list[int]:
        """The sides that have the thing."""
        return list(self.own) if len(self.own) == 1 else [0, 1]

    @property
    def side(self) -> int:
        """One that has the thing, such that a swap of the works swaps it."""
        return self.spot.side if self.spot.side in self.holders else self.holders[0]

    def is_large(self, side: int) -> bool:
        """Whether the model can make it out in the whole picture. A change seldom shows there."""
        return not self.spot.changed and bool(box_area(self.spot.boxes[side]) > _LARGE)

    def name_in(self, side: int) -> str:
        if self.own or self.common:
            return self.own.get(side, "" if self.own else self.common)
        return self.guesses.get(side, "") if self.spot.changed else ""

    def box_in(self, side: int) -> np.ndarray | None:
        """Of the named thing. None where the detector cannot place it, as with grass or a crowd."""
        if self.moved or (self.spot.origin == "change" and side in self.own):
            return self.spot.boxes[side]
        for known in (side, 1 - side) if self.is_copied else (side,):
            score, box = self.sighting(self.name_in(side), known)
            if score >= (BARS.detector.trace if self.spot.noun else BARS.detector.faint):
                return box if known == side else self.carried(box, known)
        return None

    def carried(self, box: np.ndarray, side: int) -> np.ndarray:
        """Where the map puts a box of one side on the other."""
        assert self.spot.part
        warp = self.spot.part.warp.inverse() if side else self.spot.part.warp
        return self.scenes[1 - side].box_of(warp.transform(self.scenes[side].corners(box)))

    @cached_property
    def looks(self) -> list[Look]:
        """Of the named thing, so it is read only once the names are settled."""
        boxes = [self.box_in(side) if self.name_in(side) else None for side in (0, 1)]
        return [
            Look(scene.canvas, crop if box is None else box)
            for scene, crop, box in zip(self.scenes, self.spot.boxes, boxes, strict=True)
        ]

    @cached_property
    def _grounds(self) -> list[Look]:
        return [Look(s.canvas, box) for s, box in zip(self.scenes, self.spot.boxes, strict=True)]

    def is_bare(self, side: int) -> bool:
        """Whether a changed place shows only ground here, and a thing in the other work."""
        if self.spot.origin != "change":
            return False
        here, there = self._grounds[side], self._grounds[1 - side]
        is_plain = here.figure.mean() < _BARE * there.figure.mean()
        return bool(is_plain or here.busyness < _CALM * there.busyness)

    def near(self, side: int) -> np.ndarray:
        """True of the detector's boxes that may be this element's."""
        boxes, own = self.scenes[side].detections.boxes, self.spot.boxes[side]
        if self.spot.origin in ("thing", "move"):
            return box_overlap(boxes, own) > _SAME_BOX
        is_around = box_overlap(boxes, own) > _AROUND * box_overlap(boxes, own, np.minimum)
        is_related = box_overlap(boxes, own, np.minimum) > _MOSTLY
        return np.asarray(is_related & (is_around | (box_area(boxes) <= box_area(own))))

    def within(self, side: int, box: np.ndarray) -> np.ndarray:
        boxes = self.scenes[side].detections.boxes
        held = box_overlap(boxes, box, np.minimum) > _MOSTLY
        return np.asarray(held & (box_area(boxes) <= box_area(box)))

    def sighting(self, name: str, side: int) -> tuple[float, np.ndarray]:
        """The detector's score for a name here, and its box."""
        detections, near = self.scenes[side].detections, self.near(side)
        names = (name, *FAMILIES.get(kind_of(name), ()))
        return max((detections.find(one, near) for one in names), key=lambda found: found[0])

    def is_seen(self, name: str, side: int) -> bool:
        """Whether the crop shows it, and a second view agrees: the detector's, or else that of the
        whole picture. What is large must not be gainsaid there."""
        bars, whole = BARS.describer, self.scenes[side].checker
        margin = self.checker.margin(name, side)
        if self.needs_whole(name, side):
            return whole.shows(name, 0)
        score = self.sighting(name, side)[0]
        least = bars.second_view if score >= BARS.detector.sure else bars.image.shown
        is_agreed = score >= BARS.detector.seen and margin > least
        return is_agreed and (not self.is_large(side) or whole.leans_to_yes(name, 0))

    def needs_whole(self, name: str, side: int) -> bool:
        is_clear = self.checker.margin(name, side) > BARS.describer.crop_shown
        return is_clear and self.sighting(name, side)[0] < BARS.detector.seen

    def is_only_in(self, name: str, side: int) -> bool:
        """For a name that this crop has earned. Where the detector loses the thing too, a fainter
        difference is believed, and where it still sees it, none is."""
        bars, (yes, no) = BARS.describer, self.margins(name)[:: 1 - 2 * side]
        here, there = self.sighting(name, side)[0], self.sighting(name, 1 - side)[0]
        if self.is_copied or there > max(_KEPT * here, BARS.detector.faint):
            return False
        if there > _GONE * here or not self.is_seen(name, side):
            return self.tells_apart(name, side)
        if self.spot.changed:
            return yes - no > bars.second_view
        return yes > bars.image.shown and no < bars.doubtful and yes - no > bars.changed_gap

    def holds_of_both(self, text: str) -> bool:
        bars, (low, high) = BARS.describer, sorted(self.margins(text))
        if self.is_copied:
            return high > bars.crop_shown and low > bars.second_view
        return high > bars.crop_shown and low > max(bars.image.shown, high - bars.changed_gap)

    def tells_apart(self, text: str, side: int) -> bool:
        """Where the pixels are known to differ, a fainter difference is believed."""
        bars, yes, no = BARS.describer, *self.margins(text)[:: 1 - 2 * side]
        if self.spot.changed:
            return yes > bars.image.shown and no < bars.second_view and yes - no > bars.changed_gap
        clear = yes > bars.image.distinct and no < bars.image.absent and yes - no > bars.image.gap
        return clear and not self.is_copied

    def preferred(self, rivals: Sequence[str], side: int) -> str:
        """The one that a crop shows, and far more surely than any other. Empty if there is none."""
        *_, second, first = sorted(rivals, key=lambda text: self.checker.margin(text, side))
        margin, rival = (self.checker.margin(text, side) for text in (first, second))
        bars = BARS.describer
        return first if margin > max(bars.image.shown, rival + bars.changed_gap) else ""

    def margins(self, text: str) -> tuple[float, float]:
        return self.checker.margin(text, 0), self.checker.margin(text, 1)
