"""The parts of two works that a person would point at, paired, with what is said of each."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from forensics_app.records.ladder import Description
from forensics_app.records.measurement import Measurement
from forensics_app.records.regions import Place

Presence = Literal["shared", "altered", "only_a", "only_b"]
ElementKind = Literal["part", "passage", "character", "event", "whole"]
Pairedness = Literal["aligned", "closest"]
"""By the map or alignment of a match, or only as the most similar part. The second is no match."""


@dataclass(frozen=True)
class FoundElement:
    """A picture's outline has four corners: the top left first, clockwise as the part is shown."""

    id: str  # "E1"
    name: str  # the idea, such as "a lighthouse"; empty where the model could not name it
    standing: Presence
    a: Place | None  # None where the work lacks it
    b: Place | None
    descriptions: tuple[Description, ...] = ()  # from the idea to the expression
    kind: ElementKind = "part"
    paired: Pairedness = "aligned"
    compared_with: Place | None = None  # for one in a single work, where the other was looked at
    # Between the two places, in nats a token: what A has there that B's descriptions miss, and
    # the reverse. None where it was not measured.
    delta_b_to_a: float | None = None
    delta_a_to_b: float | None = None
    by_analyst: bool = False

    @property
    def places(self) -> tuple[Place | None, Place | None]:
        """Where A and B were looked at."""
        return self.a or self.compared_with, self.b or self.compared_with


@dataclass(frozen=True)
class MatchedPair:
    """Two parts that correspond."""

    a: Place
    b: Place
    measurement: Measurement
    paired: Pairedness = "aligned"


def matched_distance(pairs: Sequence[MatchedPair]) -> float:
    return sum(pair.measurement.distance for pair in pairs) / len(pairs)
