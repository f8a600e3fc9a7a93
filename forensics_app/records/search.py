"""One work against a portfolio: what is asked, and what is found."""

from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass, field
from datetime import datetime
from typing import Literal

from PIL import Image

from forensics_app.records.case import Cover
from forensics_app.records.containment import Containment
from forensics_app.records.members import LeftOut, Member
from forensics_app.records.method import Method
from forensics_app.records.progress import Step
from forensics_app.records.request import Settings
from forensics_app.records.result import Comparison
from forensics_app.records.schedule import Use
from forensics_app.records.suite import SuiteResult

QueryRole = Literal["accused", "claimant"]
Form = Literal["pdf", "csv", "xlsx"]
Preview = Image.Image | str  # a thumbnail, or a text's first words

LEAST_UNMATCHED = 19  # fewer works say nothing of what one in twenty would score


@dataclass(frozen=True)
class SearchRequest:
    settings: Settings = field(default_factory=Settings)
    query_role: QueryRole = "accused"  # the claimant's work is always A
    top: int = 10  # works that get descriptions; every located match is a hit in any case
    exhaustive: bool = False  # analyse every work
    baseline: int = 0  # screened-out works, drawn by the seed, that get a distance for comparison
    cluster: str = ""  # the address of the Ray cluster that is sent the works; empty for none


@dataclass(frozen=True)
class Hit:
    """An analysed file. Its comparison, of its best part, has a finding and no ladder."""

    work: Member
    result: Comparison
    screen_score: int | None = None  # agreeing points or shared phrases; None across kinds
    near_identical: tuple[Member, ...] = ()  # the rest of its group
    best_of_group: bool = True
    uses: tuple[Use, ...] = ()  # on every page
    part: str = ""  # these two are addresses, as in a `Place`, of the parts that were compared
    query_part: str = ""

    @property
    def distance(self) -> float | None:
        """None for a match beyond those that got descriptions."""
        return self.result.measurement.distance if self.result.measurement else None

    @property
    def containment(self) -> Containment:
        assert self.result.containment is not None
        return self.result.containment

    @property
    def explained_by(self) -> list[str]:
        """The names of the prior art that has its match too."""
        precedents = self.result.filtration.precedents if self.result.filtration else ()
        return [precedent.name for precedent in precedents if precedent.explains]


@dataclass(frozen=True)
class Baseline:
    """What the best of the portfolio's works scores when nothing was taken from it.

    Works of the query's kind that show no sign of a match stand in for unrelated ones. A score is
    None where it would rest on fewer than `LEAST_UNMATCHED` of them.
    """

    searched: int = 0  # different works of the query's kind
    unmatched: int = 0
    screen_score: int | None = None  # the highest of the unmatched, as measured
    distances: tuple[float, ...] = ()  # of unmatched works, not chosen for their likeness
    # Of the nearest of `searched` unrelated works, from a normal curve fitted to `distances`:
    usual_distance: float | None = None  # its median
    rare_distance: float | None = None  # what it comes below in one search of twenty
    unsettled: int = 0  # in no baseline: indeterminate, or strong in the screen and not analysed


@dataclass(frozen=True)
class Search:
    """Every file that was found is a hit or is left out, so the counts always add up."""

    query: Member
    portfolio: str  # its folder or its name
    request: SearchRequest
    hits: tuple[Hit, ...]  # best first
    left_out: tuple[LeftOut, ...] = ()
    baseline: Baseline = Baseline()
    warnings: tuple[str, ...] = ()  # sentences that must reach the analyst and every export
    prior_art: tuple[Member, ...] = ()  # all that was offered; a hit's filtration says what it used
    method: Method = field(default_factory=Method)

    @property
    def cautions(self) -> tuple[str, ...]:
        """Its warnings, after the notice that an earlier method made it."""
        return tuple(filter(None, (self.method.notice, *self.warnings)))

    @property
    def counts(self) -> dict[str, int]:
        tally = Counter[str](one.outcome for one in self.left_out)
        return {
            "found": len(self.hits) + len(self.left_out),
            **{outcome: tally[outcome] for outcome in ("duplicate", "failed", "screened_out")},
            "analysed": len(self.hits),
        }


@dataclass(frozen=True, eq=False)
class SoFar(Step):
    """A step of a search that also tells how it stands. One comes whenever that has changed."""

    counts: dict[str, int] = field(default_factory=dict)  # a search's own; the rest are waiting
    hits: tuple[Hit, ...] = ()  # the best of those analysed, best first


@dataclass(frozen=True)
class SearchEntry:
    """A stored search, without its bulky result."""

    id: int
    at: datetime
    user: str
    query: str  # the work's present label
    portfolio: str
    found: int
    analysed: int

    @property
    def label(self) -> str:
        return f"S{self.id}"


@dataclass(frozen=True)
class SearchContent:
    """Everything that an export prints.

    A suite in `validation` that measures the screen gives `conditions["screen_misses"]`: for a
    kind of work, the names of its figures that count the sources that were not passed on.
    """

    search: Search
    date: datetime
    preview: Callable[[Member], Preview]
    label: str = ""
    cover: Cover = field(default_factory=Cover)
    validation: tuple[SuiteResult, ...] = ()
