"""What a case holds, and what the jobs on it report."""

from dataclasses import dataclass
from datetime import datetime
from pathlib import Path
from typing import Literal

from forensics_app.records.containment import Finding
from forensics_app.records.request import Request
from forensics_app.records.work import Kind

Role = Literal["claimant", "accused", "prior-art", "control", "supporting", "unassigned"]
"""A supporting exhibit, such as a registration certificate, is kept and never analysed."""


@dataclass(frozen=True)
class Cover:
    """The matter, as the cover states it. An empty field is left off the page."""

    title: str = ""
    claimant: str = ""
    defendant: str = ""
    court: str = ""
    reference: str = ""
    analyst: str = ""
    notice: str = ""  # such as a statement that the matter is fictional


@dataclass(frozen=True)
class WorkEntry:
    """A work as the case lists it. The fields from `label` on are the analyst's to edit."""

    id: int
    name: str
    sha256: str
    size: int  # bytes
    kind: Kind | None  # None for a supporting exhibit
    format: str
    link: str | None  # where the original is, if the case does not hold it
    added: datetime
    label: str
    role: Role
    title: str
    author: str
    source: str
    created: str  # dates are kept as typed
    published: str
    obtained: str
    tags: tuple[str, ...]  # private, as notes are
    portfolios: tuple[str, ...]


@dataclass(frozen=True)
class WorkFacts:
    """What was learnt of a work when it was added."""

    paths: tuple[str, ...]  # every path under which these bytes arrived
    notes: tuple[str, ...]  # each conversion and guess
    claims: dict[str, str]  # metadata that the file claims
    extent: str  # such as "800 × 600 pixels" or "1,200 words"


@dataclass(frozen=True)
class PortfolioFile:
    path: str
    work_id: int | None  # None where it could not be read
    fault: str | None


@dataclass(frozen=True)
class Added:
    """What became of one file. A "duplicate" gave a work a further name; a "known" file is the
    same path and bytes as before."""

    path: Path
    outcome: Literal["added", "duplicate", "known", "failed"]
    work: WorkEntry | None = None
    notes: tuple[str, ...] = ()  # for a failed file, one sentence with the cause and the fix
    needs_password: bool = False


@dataclass(frozen=True)
class Run:
    """A stored comparison, without its bulky result."""

    id: int
    at: datetime
    user: str
    a: WorkEntry
    b: WorkEntry
    request: Request
    distance: float | None
    finding: Finding | None
    status: str = ""  # why it has no result: "cancelled" or "failed"

    @property
    def label(self) -> str:
        return f"R{self.id}"


@dataclass(frozen=True)
class Note:
    """The analyst's own. No report or bundle holds it."""

    id: int
    at: datetime
    user: str
    text: str
    work_id: int | None = None


@dataclass(frozen=True)
class Verification:
    """`changed` and `unreachable` hold one sentence for each thing that they name."""

    changed: tuple[str, ...]
    unreachable: tuple[str, ...]
    works: int
    runs: int
    entries: int
    head: str  # the chain's last digest


@dataclass(frozen=True)
class Replayed:
    """What came of measuring a stored run again. Gaps are in nats a token."""

    run: str
    outcome: Literal["agrees", "differs", "other_model", "other_method", "not_replayed"]
    summary: str
    tolerance: float
    largest_gap: float | None = None
    stored_distance: float | None = None
    replayed_distance: float | None = None
    differences: tuple[str, ...] = ()  # in the method, a model, the device or a library
