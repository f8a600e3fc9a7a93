"""A schedule of uses as a case lists it, and as it is printed."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from datetime import datetime

from forensics_app.records.case import Cover
from forensics_app.records.review import HitMark
from forensics_app.records.schedule import Place, Schedule, Use
from forensics_app.records.search import SearchEntry
from forensics_app.records.suite import SuiteResult
from forensics_app.records.work import Work


@dataclass(frozen=True)
class ScheduleEntry(SearchEntry):
    """A search for many works at once. Its `query` names the claimant's side, its `portfolio`
    the accused side, and its counts are of both."""

    rows: int = 0


@dataclass(frozen=True)
class ScheduleContent:
    """Everything that an export or a report prints of a schedule.

    A suite in `validation` that measures schedules names its figures in `conditions["schedule"]`.
    """

    schedule: Schedule
    date: datetime
    part: Callable[[Place], Work | None]  # None where a file has gone or changed
    label: str = ""
    cover: Cover = field(default_factory=Cover)
    marks: Mapping[int, HitMark] = field(default_factory=dict)  # by the number of the row
    validation: tuple[SuiteResult, ...] = ()


@dataclass(frozen=True)
class PicturedUse:
    """A row with its two parts as they were analysed. `use.a.outlines` lie on `a`."""

    number: int  # from 1
    use: Use
    a: Work
    b: Work
    mark: HitMark | None = None
