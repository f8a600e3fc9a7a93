"""Gathers what two canvases share, from one source of proposals after another."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field, replace
from functools import cached_property, partial
from itertools import islice

import numpy as np

from forensics_app.analysis.pictures.alignment import is_inner
from forensics_app.analysis.pictures.canvas import Canvas
from forensics_app.analysis.pictures.examination import Examination, Examined
from forensics_app.analysis.pictures.located import Part, Proposal, SetAside, is_explained
from forensics_app.analysis.pictures.points import point_maps, slanted_maps
from forensics_app.analysis.pictures.redrawing import in_one_weight
from forensics_app.analysis.pictures.repeats import with_repeats
from forensics_app.analysis.pictures.sweep import sweep
from forensics_app.models.cache import ResultCache

_MOST_MAPS = 12  # from one source
_MOST_BENT = 3  # of those, the first get a dense alignment
_LEAST_SWEEP = 0.2
_ACCOUNTED_FOR = 0.85  # of a work's detail
_SAME_STROKES = 0.9


@dataclass(eq=False)
class Matcher:
    a: Canvas
    b: Canvas
    cache: ResultCache
    parts: list[Part] = field(default_factory=list)  # firm ones, or one scene
    set_aside: list[SetAside] = field(default_factory=list)
    ill_determined: bool = False

    @cached_property
    def by_points(self) -> list[Proposal]:
        return point_maps(self.a, self.b, self.cache)

    def search(self) -> None:
        """Tries every source that needs no model, the surest first."""
        self.examine(self.by_points)
        if not self.parts:
            self.examine(point_maps(self.a, self.b, self.cache, on_edges=True))
        if not self.is_settled():
            self.examine(self._swept())
        if not self.parts and self.a.is_graphic and self.b.is_graphic:
            self._examine_strokes()
        if not (self.parts or self.set_aside):
            self.examine(self._both_ways(partial(slanted_maps, cache=self.cache)))

    def examine(self, proposals: Iterable[Proposal]) -> None:
        for number, proposal in enumerate(islice(filter(self._is_new, proposals), _MOST_MAPS)):
            if self._is_scene():
                return
            found = self._verdict(proposal, may_bend=number < _MOST_BENT)
            if isinstance(found, SetAside):
                self.set_aside.append(found)
            elif not isinstance(found, Part):
                self.ill_determined |= found is not None
            elif found.match == "scene":
                self.parts = [found]  # what passed for a reproduction was one flat wall of it
            elif found.match == "reproduction":
                self.parts.append(with_repeats(self.a, self.b, found))
            else:
                self.parts.append(found)

    def is_settled(self) -> bool:
        """Whether a scene was seen, or one of the works is accounted for."""
        a = self.a.detail_share([one for part in self.parts for one in part.outlines_a])
        b = self.b.detail_share([one for part in self.parts for one in part.outlines_b])
        return self._is_scene() or max(a, b) > _ACCOUNTED_FOR

    def masked(self) -> tuple[Canvas, Canvas]:
        """A frame or a logo that is no reproduction must not come back as contours or a layout."""
        return (
            self.a.without([one.shared_a for one in self.set_aside]),
            self.b.without([one.shared_b for one in self.set_aside]),
        )

    def _is_scene(self) -> bool:
        return any(part.match == "scene" for part in self.parts)

    def _verdict(self, proposal: Proposal, may_bend: bool) -> Examined:
        if not proposal.points and self.by_points:
            proposal = replace(proposal, pairs=self.by_points[0].pairs)
        a, b = self.masked()
        if is_inner(a, b, proposal.mapping):
            return Examination(self.a, self.b, (a, b), proposal).verdict(may_bend)
        found = Examination(self.b, self.a, (b, a), proposal.swapped()).verdict(may_bend)
        return found.swapped() if isinstance(found, Part | SetAside) else found

    def _swept(self) -> list[Proposal]:
        return [one for one in self._both_ways(sweep) if one.strength > _LEAST_SWEEP]

    def _examine_strokes(self) -> None:
        """Line art that is redrawn with another pen has its edges elsewhere."""
        inked = Matcher(*in_one_weight(self.a, self.b), self.cache)
        inked.by_points = []
        inked.examine(inked._swept()[:1])
        if inked.is_settled() and inked.parts[0].agreement > _SAME_STROKES:
            self.parts = [inked.parts[0].as_contours()]

    def _both_ways(self, source: Callable[[Canvas, Canvas], list[Proposal]]) -> list[Proposal]:
        found = [*source(self.a, self.b), *(one.swapped() for one in source(self.b, self.a))]
        return sorted(found, key=lambda one: (-one.strength, -one.points))

    def _is_new(self, proposal: Proposal) -> bool:
        fractions = proposal.places / self.a.size
        if any(_share_on(one.shared_a, fractions) >= 0.8 for one in self.set_aside):
            return False
        return not is_explained(self.parts, proposal.mapping, proposal.places)


def _share_on(mask: np.ndarray, fractions: np.ndarray) -> float:
    last = np.array(mask.shape[::-1]) - 1
    x, y = (fractions * mask.shape[::-1]).clip(0, last).astype(int).T
    return float(mask[y, x].mean())
