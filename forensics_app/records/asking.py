"""A description that the analyst typed, and how it fits each work."""

from dataclasses import dataclass, field
from datetime import datetime
from typing import Literal

from forensics_app.records.method import Method
from forensics_app.records.request import Request
from forensics_app.records.result import ModelInfo
from forensics_app.records.work import WorkRef

Shown = Literal["yes", "no", "unclear"]


@dataclass(frozen=True)
class Fit:
    """One work's answer. "yes" meets the ladder's bar for A and B, and filtration's for others."""

    work: WorkRef
    total_fit: float  # nats, summed over tokens
    margin: float  # log-odds of yes over no, when the model is asked whether the work shows it
    shown: Shown
    label: str = ""  # the work's, when it was asked
    work_id: int = 0


@dataclass(frozen=True)
class NotAsked:
    """A work that was offered as prior art, and took no part."""

    work: WorkRef
    reason: str  # a clause to follow its name
    label: str = ""
    work_id: int = 0


@dataclass(frozen=True)
class Answer:
    text: str  # the analyst's own words
    complexity: float  # nats
    a: Fit
    b: Fit
    prior_art: tuple[Fit, ...]
    request: Request
    model: ModelInfo
    left_out: tuple[NotAsked, ...] = ()
    method: Method = field(default_factory=Method)


@dataclass(frozen=True)
class Question:
    """A stored answer. It is never edited, and every report lists it."""

    id: int
    at: datetime
    user: str
    answer: Answer

    @property
    def label(self) -> str:
        return f"Q{self.id}"
