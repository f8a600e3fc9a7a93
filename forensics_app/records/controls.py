"""Where a pair stands among controls. Each control takes B's place against the same A."""

from dataclasses import dataclass
from typing import Literal

from forensics_app.records.containment import Match
from forensics_app.records.elements import MatchedPair
from forensics_app.records.measurement import Sample
from forensics_app.records.references import Excluded
from forensics_app.records.work import WorkRef

LEAST_CONTROLS = 19  # with fewer, even the first place comes by chance more than once in twenty
NOMINAL_RATE = 0.05


@dataclass(frozen=True)
class Rank:
    """B is closer to A than `beaten` of `total` controls. A tie is not beaten.

    With fewer than `LEAST_CONTROLS` there is no rate: the fields from `rate` on are None.
    """

    total: int
    beaten: int
    tied: int = 0
    rate: float | None = None  # the share of the controls that are at least as close as B
    interval: tuple[float, float] | None = None  # the rate's: exact (Clopper-Pearson), 95%
    p_value: float | None = None  # the chance of so high a place, were B just another control
    flagged: bool | None = None  # the p-value is at most `NOMINAL_RATE`


@dataclass(frozen=True)
class Control:
    """A measure is None where it was not taken."""

    ref: WorkRef
    distance: float | None = None  # from A
    strength: float | None = None  # of its match with A, in the unit of `MatchRank.strength`
    match: Match | None = None  # what the same search finds between it and A
    samples: tuple[Sample, ...] = ()  # the distance follows from them; the control is their B
    admitted: bool = False  # it holds a copy of A or B, and the analyst let it in
    matched_distance: float | None = None  # from A, after the same search as B's
    matched: tuple[MatchedPair, ...] = ()  # the matched distance follows from them


@dataclass(frozen=True)
class MatchRank:
    """A similar layout or order of events, against the same search of each control."""

    match: Match  # "layout" or "events"
    strength: float  # patches in place, or the score of the order
    rank: Rank
    matched: int  # controls for which the search also finds a match with A, however weak


@dataclass(frozen=True)
class ControlRank:
    digest: str  # of the set: SHA-256 of the counted controls' SHA-256s, sorted, one to a line
    source: str  # what the product knows of the choice, such as "the folder “prints”"
    note: str  # the analyst's own account of it; may be empty
    works: tuple[Control, ...]  # those that count, the closest to A first
    distance: Rank | None = None  # by `ranked_by`; None where no distance was measured
    match: MatchRank | None = None  # None unless the pair's match is a layout or events
    excluded: tuple[Excluded, ...] = ()
    ranked_by: Literal["matched_distance", "distance"] = "matched_distance"
