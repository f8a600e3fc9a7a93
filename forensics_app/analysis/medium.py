"""All that differs between pictures and texts, behind one interface.

Shared code looks a medium up here, and never asks which it has. A new kind of work needs a type
in `records.work`, a package that implements `Medium`, and a line in `medium_of`.
"""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, Protocol, Self, TypeVar

from forensics_app.analysis.parts import DraftElement, Part, PartPair
from forensics_app.records.containment import Containment, DirectedCurves, Match
from forensics_app.records.elements import FoundElement
from forensics_app.records.filtration import Precedent
from forensics_app.records.progress import Progress
from forensics_app.records.references import Reference
from forensics_app.records.regions import Marks, Place, WorkMarks
from forensics_app.records.request import Focus, Request
from forensics_app.records.work import Kind, Work

if TYPE_CHECKING:
    import numpy as np

    from forensics_app.analysis.method import MediumBars
    from forensics_app.analysis.search.screen import Screen
    from forensics_app.models.toolkit import Toolkit

W = TypeVar("W", bound=Work)
Paired = TypeVar("Paired", bound=Work, contravariant=True)

LEAST_SHARE = 0.15  # of a match, for an earlier work to be listed as its precedent
MOST_OF_IT = 0.6  # for that work to account for it

MatchSearch = Callable[[Any, WorkMarks, Progress], tuple[float | None, Match | None]]
"""Searches a work for A. Gives the strength, None if it has none, and the match that is found."""


@dataclass(frozen=True)
class Question:
    text: str
    opening: str
    claim: str = "{}"  # what an answer comes to


@dataclass(frozen=True)
class Prompts:
    """What the description model is asked about one medium.

    A pair of strings is a question, in which {it} names the work, and the opening of its answer.
    Where there are several wordings, the first is a run's own and the others test its sensitivity.
    """

    distance: Mapping[Focus | None, Sequence[tuple[str, str]]]
    fit: tuple[str, str]  # under which the ladder's descriptions are scored
    elements: Sequence[Question]  # put to each element; listed for the method's record
    checks: Sequence[str]  # {} is the description


@dataclass(frozen=True)
class Uses:
    """What the locator alone finds in two works."""

    whole: Containment
    each: tuple[Containment, ...]  # one for each use of A in B; none without a match


class CopyProbe(Protocol):
    """A work, made ready for the near-copy test."""

    def holds(self, other: Self, toolkit: Toolkit) -> bool:
        """Whether most of the other work lies in this one. What share of this one is no matter."""


class Pairing(Protocol[Paired]):
    """What is done with two works together."""

    prompts: Prompts
    # Whether what an earlier work has too is set aside before matching, or only traced after it.
    sets_aside_prior_art: bool

    def containment(
        self,
        works: tuple[Paired, Paired],
        request: Request,
        earlier: Sequence[Paired],
        toolkit: Toolkit,
        progress: Progress,
    ) -> Containment:
        """Locates each work in the other, and checks what it finds against the descriptions."""

    def directed_curves(
        self,
        works: tuple[Paired, Paired],
        request: Request,
        found: Containment,
        toolkit: Toolkit,
        progress: Progress,
    ) -> DirectedCurves:
        """How much of each work's parts the other's descriptions miss. They make no finding."""

    def matched_parts(
        self,
        works: tuple[Paired, Paired],
        marks: Marks,
        earlier: Sequence[Paired],
        toolkit: Toolkit,
        progress: Progress,
    ) -> list[PartPair]:
        """The parts that correspond, or else the closest. One search for B and every control."""

    def elements(
        self,
        works: tuple[Paired, Paired],
        request: Request,
        found: Containment,
        toolkit: Toolkit,
        progress: Progress,
    ) -> list[DraftElement]: ...

    def precedents(
        self,
        works: tuple[Paired, Paired],
        marks: Marks,
        found: Containment,
        earlier: Mapping[int, Reference],
        toolkit: Toolkit,
        progress: Progress,
    ) -> list[Precedent] | None:
        """The earlier works that have the pair's match too. None where there is none to explain."""

    def match_search(
        self, match: Match, a: Paired, marks: WorkMarks, earlier: Sequence[Paired], toolkit: Toolkit
    ) -> MatchSearch | None:
        """One search for B and for every control. None for a match that needs no controls."""


class Medium(Pairing[W], Protocol[W]):
    """What is done with one work, and with two of its kind."""

    encoder: str  # the model that makes the screen's vectors

    @property
    def bars(self) -> MediumBars: ...

    def view(self, work: W, marks: WorkMarks) -> W:
        """What the description model is given of a work. This loads no model."""

    def cautions(self, view: W) -> list[str]:
        """What a reader of its descriptions must know, besides its notes."""

    def why_featureless(self, view: W) -> str:
        """Why it has no elements, worded to follow its name; empty if it may have some."""

    def is_abridged(self, work: W) -> bool:
        """Whether it is too long for its view to hold all of it."""

    def is_empty(self, work: W) -> bool:
        """Whether nothing is left of it once boilerplate is set aside."""

    def cut(self, work: W, marks: WorkMarks, place: Place) -> W:
        """What the description model is given of an element. This loads no model."""

    def closest(self, view: W, other: W, toolkit: Toolkit) -> tuple[float, Part]:
        """The part of another work that is most like an element's view, and their likeness."""

    def fingerprint(self, work: W) -> np.ndarray:
        """A vector whose direction a resaved or lightly edited work keeps. Zero if it is blank."""

    def copy_probe(self, work: W) -> CopyProbe: ...

    def screen(self, toolkit: Toolkit) -> Screen[W]: ...

    def locate(
        self,
        works: tuple[W, W],
        marks: Marks,
        earlier: Sequence[W],
        toolkit: Toolkit,
        progress: Progress,
    ) -> Uses:
        """What `containment` finds before the description model is asked."""

    def match_size(self, found: Containment) -> float:
        """How much matched, in a unit that ranks the hits of one search."""


def medium_of(kind: Kind) -> Medium[Any]:
    """Imported on first use, since each medium builds on the shared code that calls this."""
    if kind == "image":
        from forensics_app.analysis.pictures.medium import Pictures

        return Pictures()
    from forensics_app.analysis.texts.medium import Texts

    return Texts()


def pairing_of(a: Work, b: Work) -> Pairing[Any]:
    if a.kind == b.kind:
        return medium_of(a.kind)
    from forensics_app.analysis.mixed.medium import Mixed

    return Mixed()


def view(work: Work, marks: WorkMarks | None = None) -> Work:
    """What the description model is given of a work. This loads no model."""
    made: Work = medium_of(work.kind).view(work, marks or WorkMarks())
    return made


def views_of(element: FoundElement, works: tuple[Work, Work], marks: Marks) -> tuple[Work, Work]:
    """What the description model was given of a stored element. This loads no model."""
    a, b = (
        medium_of(work.kind).cut(work, its_marks, place)
        if place and element.kind != "whole"
        else view(work, its_marks)
        for work, its_marks, place in zip(works, (marks.a, marks.b), element.places, strict=True)
    )
    return a, b
