"""What a medium makes of two works: parts that correspond, and checked claims about them."""

from dataclasses import dataclass
from typing import Literal

from forensics_app.records.elements import ElementKind, Pairedness, Presence
from forensics_app.records.ladder import Claim, Facet
from forensics_app.records.regions import Place
from forensics_app.records.work import Work

ONLY: tuple[Literal["only_a"], Literal["only_b"]] = ("only_a", "only_b")
HERE = " at this place"
"""Ends a claim that holds of an element's place alone. The check was of the words before it."""


@dataclass(frozen=True)
class Part:
    place: Place
    view: Work  # what the description model is given of it


@dataclass(frozen=True)
class PartPair:
    a: Part
    b: Part
    paired: Pairedness = "aligned"

    @property
    def views(self) -> tuple[Work, Work]:
        return self.a.view, self.b.view


@dataclass(frozen=True)
class Statement:
    """A noun phrase that passed the check on both parts. It has no fit or identifier yet."""

    text: str
    claim: Claim
    facet: Facet
    margins: tuple[float, float]  # for A's part and B's
    measured: bool = False


@dataclass(frozen=True)
class DraftElement:
    """For one in a single work, the other side of `parts` is where that work was looked at."""

    name: str
    standing: Presence
    parts: PartPair
    statements: tuple[Statement, ...] = ()  # the idea first
    kind: ElementKind = "part"
    deltas: tuple[float, float] | None = None  # Δ B→A and Δ A→B
    by_analyst: bool = False
