"""Which work is inside which, where, and how much."""

from dataclasses import dataclass
from typing import Literal

from forensics_app.records.alignment import Alignment
from forensics_app.records.regions import Outline
from forensics_app.records.survey import Survey

Finding = Literal["a_in_b", "b_in_a", "same", "partial", "none", "indeterminate", "not_applicable"]
Match = Literal[
    "reproduction", "contours", "scene", "layout", "wording", "paraphrase", "translation", "events"
]

LEADS: tuple[Match, ...] = ("scene", "layout", "events")
"""Likenesses that independent works have too. They are shown, and give no containment finding."""


@dataclass(frozen=True)
class DirectedCurves:
    """Distance from each whole work to the other's closest part, by capacity, in nats a token."""

    capacity: tuple[float, ...] = ()
    a_in_b: tuple[float, ...] = ()
    b_in_a: tuple[float, ...] = ()
    parts: tuple[float, ...] = ()  # from part to part, where neither work is matched throughout


@dataclass(frozen=True)
class Change:
    """An area of a matched part that differs between the works."""

    kind: Literal["omitted", "added", "altered"]
    outline_a: Outline
    outline_b: Outline


@dataclass(frozen=True)
class Drift:
    """How far each `Point` of A moves before a part's map takes it to B."""

    box: tuple[float, ...]  # left, top, right and bottom of a square grid of nodes on A
    offsets: tuple[float, ...]  # x and y at each node, row by row


@dataclass(frozen=True)
class MatchedPart:
    """One part that two pictures share."""

    match: Match
    outline_a: Outline
    outline_b: Outline
    affine: tuple[float, ...]  # 2 by 3, row by row: a `Point` of A to the `Point` of B
    transform: str  # in words, such as "mirrored, 31% of the size"
    points: int  # matched points that agree on the map
    changes: tuple[Change, ...] = ()
    # 3 by 3, row by row, where the part is seen in perspective and `affine` only comes near.
    homography: tuple[float, ...] = ()
    agreement: float = 0.0  # the share of the part's detail that is found in place in both works
    corrected: bool = False  # the analyst drew one of the outlines, or both
    drift: Drift | None = None  # where the part is bent, or redrawn freehand
    repeats_a: tuple[Outline, ...] = ()  # where else the part appears in A, as in a pattern
    repeats_b: tuple[Outline, ...] = ()


@dataclass(frozen=True)
class Containment:
    finding: Finding
    reason: str  # one plain sentence that says why
    match: Match | None = None
    share_of_a: float = 0.0  # of A's area or words
    share_of_b: float = 0.0
    curves: DirectedCurves = DirectedCurves()
    parts: tuple[MatchedPart, ...] = ()  # pictures
    alignment: Alignment | None = None  # texts
    page_a: int | None = None  # the page or frame of the best match; None for a file without pages
    page_b: int | None = None
    survey: Survey | None = None  # None where each file is one part
