"""What goes into a report, what stands in its way, and its final versions."""

from dataclasses import dataclass
from datetime import datetime
from typing import Literal

Paper = Literal["letter", "a4"]
ReportForm = Literal["us", "england-wales", "memo", "portfolio"]


@dataclass(frozen=True)
class Bates:
    """Page stamps such as ABC000017."""

    prefix: str = ""
    start: int = 1
    width: int = 6


@dataclass(frozen=True)
class Plan:
    """Runs and searches that are not chosen are still listed. None chooses all but
    those that a rerun has replaced."""

    form: ReportForm = "us"
    runs: tuple[int, ...] | None = None
    searches: tuple[int, ...] | None = None
    paper: Paper = "letter"
    legend: str = ""
    bates: Bates | None = None
    logo: str = ""  # the absolute path of a picture
    templates: str = ""  # the absolute path of a folder
    disclose: tuple[int, ...] = ()  # works to give away though nothing has used them


@dataclass(frozen=True)
class Blocker:
    """One thing that must be done before the report can be finalised."""

    topic: Literal["contents", "descriptions", "elements", "opinions", "profile"]
    sentence: str
    run_id: int | None = None
    check_id: str = ""  # the first description that awaits a verdict
    field: str = ""  # of `Opinions` or `Profile`; or "analyst", "logo" or "templates"


@dataclass(frozen=True)
class Version:
    """A final report. The case keeps its bytes, as PDF and as DOCX."""

    id: int
    at: datetime
    user: str
    plan: Plan  # with its runs and searches named
    head: str  # the custody chain's last digest before it, which the report prints
    pdf_sha256: str
    docx_sha256: str

    @property
    def label(self) -> str:
        return f"V{self.id}"


@dataclass(frozen=True)
class Disclosed:
    """One kind of thing that a case holds, and how much of it each export gives away."""

    what: str
    count: int
    report: str  # in a few words; empty where it is withheld
    bundle: str
