"""What the analyst has decided and written. It is work product until a final report prints it."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from functools import cache
from typing import Any, TypeVar

from sqlalchemy import Row, select

from forensics_app.records.errors import ForensicsError
from forensics_app.records.plan import Plan
from forensics_app.records.review import Chart, Check, HitMark, Opinions, Profile, Relevance
from forensics_app.records.uses import ScheduleEntry
from forensics_app.store import changes, log
from forensics_app.store.changes import decoded, encoded
from forensics_app.store.database import Database
from forensics_app.store.runs import Runs
from forensics_app.store.searches import Searches
from forensics_app.store.tables import review, runs, searches, works

Record = TypeVar("Record")


class Review:
    """Each setter replaces a whole value, so setting the earlier one undoes it.

    The log holds a digest of each value and none of its words, so the case keeps no superseded
    edit. Verdicts and charts belong to a pair of works, and any run of the pair addresses them.
    A mark on a hit or a row holds in every search that has the same one.
    """

    def __init__(self, database: Database) -> None:
        self._database = database
        self._runs = Runs(database)
        self._searches = Searches(database)
        self._row_keys = cache(self._searches.row_keys)  # a search is never edited

    def profile(self) -> Profile:
        return self._all(Profile, kind="profile").get("", Profile())

    def save_profile(self, profile: Profile) -> None:
        self._save(profile, "Changed the analyst’s profile.", kind="profile")

    def opinions(self) -> Opinions:
        return self._all(Opinions, kind="opinions").get("", Opinions())

    def save_opinions(self, opinions: Opinions) -> None:
        self._save(opinions, "Changed the opinions.", kind="opinions")

    def plan(self) -> Plan:
        """Without the runs, searches and works that have been purged since they were chosen."""
        with self._database.reading() as connection:
            plan = self._all(Plan, kind="plan").get("", Plan())
            return replace(
                plan,
                runs=_among(plan.runs, connection.scalars(select(runs.c.id))),
                searches=_among(plan.searches, connection.scalars(select(searches.c.id))),
                disclose=_among(plan.disclose, connection.scalars(select(works.c.id))) or (),
            )

    def save_plan(self, plan: Plan) -> None:
        self._save(plan, "Changed the plan of the report.", kind="plan")

    def chart(self, run_id: int) -> Chart:
        return self._all(Chart, kind="chart", **self._pair(run_id)).get("", Chart())

    def save_chart(self, run_id: int, chart: Chart) -> None:
        if not all(element.name.strip() for element in chart.elements):
            raise ForensicsError("An element needs a name; say in a few words what it is.")
        summary = f"Changed the element chart of R{run_id}."
        self._save(chart, summary, kind="chart", **self._pair(run_id))

    def verdicts(self, run_id: int) -> dict[str, Check]:
        """Of the run's pair of works, by the keys that they were saved under."""
        return self._all(Check, kind="verdict", **self._pair(run_id))

    def save_verdict(self, run_id: int, key: str, check: Check) -> None:
        summary = f"Reviewed description {check.id} of R{run_id}."
        kept = check if check.verdict else None
        self._save(kept, summary, key, kind="verdict", **self._pair(run_id))

    def hit_marks(self, search_id: int) -> dict[int, HitMark]:
        """By the rank of a hit or the number of a row, rising. Its own come before a rerun's."""
        marks = {
            rank: replace(mark, rank=rank) for rank, _, mark in self._made_in_others(search_id)
        }
        marks |= {mark.rank: mark for mark in self._made_in(search_id)}
        return dict(sorted(marks.items()))

    def marks_made(self, search_id: int) -> int:
        """In this search itself, so that none is counted twice."""
        return len(self._made_in(search_id))

    def mark_hit(
        self, search_id: int, rank: int, relevance: Relevance | None, reason: str = ""
    ) -> None:
        """Marks a hit of a ranking, or a row of a schedule. None takes the mark away."""
        search = self._searches.get(search_id)
        is_schedule = isinstance(search, ScheduleEntry)
        last = search.rows if isinstance(search, ScheduleEntry) else search.analysed
        noun, by = ("row", "number") if is_schedule else ("hit", "rank")
        if not 1 <= rank <= last:
            fix = f"give a {by} from 1 to {last}" if last else "it found nothing to mark"
            raise ForensicsError(f"{search.label} has no {noun} {rank}; {fix}.")
        mark = HitMark(rank, relevance, reason.strip()) if relevance else None
        summary = f"Reviewed {noun} {rank} of {search.label}."
        with self._database.writing():
            for here, other, earlier in list(self._made_in_others(search_id)):
                if here == rank:
                    self._save(None, summary, str(earlier.rank), kind="hit", search_id=other)
            self._save(mark, summary, str(rank), kind="hit", search_id=search_id)

    def _made_in(self, search_id: int) -> list[HitMark]:
        return list(self._all(HitMark, kind="hit", search_id=search_id).values())

    def _made_in_others(self, search_id: int) -> Iterator[tuple[int, int, HitMark]]:
        """Each with the rank that its hit has here, and the search that it was made in."""
        for other in self._searches.comparable(search_id):
            if other != search_id and (marks := self._made_in(other)):
                ranks = {key: rank for rank, key in enumerate(self._row_keys(search_id), 1)}
                for mark in marks:
                    if rank := ranks.get(self._row_keys(other)[mark.rank - 1]):
                        yield rank, other, mark

    def _pair(self, run_id: int) -> dict[str, Any]:
        run = self._runs.get(run_id)
        return {"work_a": run.a.id, "work_b": run.b.id}

    def _rows(self, **place: Any) -> Sequence[Row[Any]]:
        return self._database.rows(select(review).filter_by(**place))

    def _all(self, record_type: type[Record], **place: Any) -> dict[str, Record]:
        return {
            row.key: decoded(record_type, row.record, self._database, "review")
            for row in self._rows(**place)
        }

    def _save(self, record: object, summary: str, key: str = "", **place: Any) -> None:
        """None deletes. What does not change is not logged."""
        new = None if record is None else encoded(record)
        with self._database.writing() as connection:
            row = next(iter(self._rows(key=key, **place)), None)
            if new == (row.record if row else None):
                return
            if row is None:
                change = changes.insert(connection, review, key=key, record=new, **place)
            elif new is None:
                change = changes.delete(connection, review, row.id)
            else:
                change = changes.update(connection, review, row.id, record=new)
            log.append(connection, "review", f"review/{change['id']}", summary, [change])


def _among(chosen: tuple[int, ...] | None, present: Iterable[int]) -> tuple[int, ...] | None:
    kept = set(present)
    return None if chosen is None else tuple(number for number in chosen if number in kept)
