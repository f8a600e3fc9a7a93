"""Everything that a report prints. It holds no private notes, so none can reach the page."""

from dataclasses import dataclass, field
from datetime import datetime
from pathlib import Path

from forensics_app.records.asking import Question
from forensics_app.records.case import Cover
from forensics_app.records.plan import Bates, Paper, ReportForm, Version
from forensics_app.records.request import Request
from forensics_app.records.result import Comparison
from forensics_app.records.review import Check, Element, HitMark, Opinions, Profile, Proposal
from forensics_app.records.search import SearchContent, SearchEntry
from forensics_app.records.suite import SuiteResult
from forensics_app.records.uses import ScheduleContent
from forensics_app.records.work import Kind, Work


@dataclass(frozen=True)
class Exhibit:
    """One of the materials considered. Dates are the analyst's, as typed."""

    name: str
    kind: Kind
    sha256: str
    label: str = ""
    role: str = ""  # "claimant", "accused", "prior-art" or "control"
    title: str = ""
    source: str = ""
    created: str = ""
    published: str = ""
    obtained: str = ""
    work: Work | None = None  # required of a compared work; others print without a thumbnail
    author: str = ""

    @classmethod
    def of(cls, work: Work, **details: str) -> "Exhibit":
        return cls(work.name, work.kind, work.sha256, work=work, **details)


@dataclass(frozen=True)
class CitedComparison:
    """A result with its works. `seen_a` and `seen_b` are what the model was given, where marks
    or a selection made that differ from the whole work."""

    a: Exhibit
    b: Exhibit
    result: Comparison
    run: str = ""  # the `id` of its `RunEntry`
    seen_a: Work | None = None
    seen_b: Work | None = None
    checks: tuple[Check, ...] = ()  # a description that has none has not been reviewed
    elements: tuple[Element, ...] = ()  # the pair's chart, as the analyst decided it
    proposals: tuple[Proposal, ...] = ()  # still undecided; only a draft prints them
    earlier: tuple[Exhibit, ...] = ()  # prior art that is shown beside the two
    declined: tuple[str, ...] = ()  # keys of the proposals that the analyst turned down


@dataclass(frozen=True)
class CitedSearch:
    content: SearchContent  # of which a report reads the search, its label and its previews
    marks: tuple[HitMark, ...] = ()


@dataclass(frozen=True)
class RunEntry:
    """A run made in the case, whether or not the report cites it."""

    id: str
    at: datetime
    a: str  # the work's label, or else its name
    b: str
    request: Request
    result: Comparison | None = None  # None where the run did not finish
    status: str = ""  # why it did not, such as "cancelled"


@dataclass(frozen=True)
class CustodyLine:
    number: int
    at: datetime
    user: str
    action: str
    detail: str  # in words
    digest: str  # the chain's value after this entry


@dataclass(frozen=True)
class ReportContent:
    """Only `comparisons` and `date` are needed where there is no case. A report needs a comparison
    or a search. Prior art and controls take their labels from `exhibits`, by their SHA-256.

    Of `validation`, a report quotes the suites whose `conditions["model_digest"]` is the digest
    of a model that it used, and the suites that name no digest because they ran no such model.
    A suite whose rates stand beside a finding also gives `conditions["kind"]` ("image" or "text")
    and `conditions["rates"]`, which maps some of these keys to the names of its figures:

    - "found": true containments that were found, in the right direction;
    - "unrelated": unrelated pairs that were given any containment;
    - "same_subject:<match>": independent works on one subject that were given that kind of match;
    - "descriptions": cited descriptions that were true;
    - "struck", "survives": phrases that were rightly given that outcome against earlier works;
    - "controls": independent works that stood out from their controls.
    """

    comparisons: tuple[CitedComparison, ...]
    date: datetime  # the only clock that the report reads, so equal content gives equal bytes
    cover: Cover = field(default_factory=Cover)
    exhibits: tuple[Exhibit, ...] = ()  # the compared works are listed even if they are not here
    withheld_works: int = 0  # of the case, which nothing has used; they are only counted
    runs: tuple[RunEntry, ...] = ()
    custody: tuple[CustodyLine, ...] = ()
    validation: tuple[SuiteResult, ...] = ()
    hashes_verified: bool = False  # the stored originals were hashed again for this export
    searches: tuple[CitedSearch, ...] = ()
    schedules: tuple[ScheduleContent, ...] = ()
    search_log: tuple[SearchEntry, ...] = ()  # every search of the case, cited or not
    asked: tuple[Question, ...] = ()
    profile: Profile = field(default_factory=Profile)
    opinions: Opinions = field(default_factory=Opinions)
    version: int = 0  # of a final report, from 1
    chain_head: str = ""  # the custody chain's last digest, when the version was made final
    earlier_versions: tuple[Version, ...] = ()


@dataclass(frozen=True)
class ReportOptions:
    paper: Paper = "letter"
    draft: bool = True
    legend: str = ""  # a confidentiality legend, printed on every page
    bates: Bates | None = None
    form: ReportForm = "us"
    logo: bytes | None = field(default=None, repr=False)  # a picture's file
    templates: Path | None = None  # a folder whose files replace the templates of their names
