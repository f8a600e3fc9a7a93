"""The files that a search is given."""

from dataclasses import dataclass
from typing import Literal

from forensics_app.records.work import Kind

Outcome = Literal["duplicate", "failed", "screened_out"]


@dataclass(frozen=True)
class Member:
    """A file of a portfolio, or the query."""

    name: str
    path: str = ""
    sha256: str = ""  # empty, with no kind, where the file could not be read
    kind: Kind | None = None
    label: str = ""  # these two only for a work of a case
    work_id: int | None = None
    notes: tuple[str, ...] = ()  # each conversion and guess that reading it took


@dataclass(frozen=True)
class LeftOut:
    work: Member
    outcome: Outcome
    reason: str = ""  # a sentence; empty for a work that simply scored too low
