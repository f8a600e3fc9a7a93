"""The searches made in a case: rankings of a portfolio, and schedules of uses. None is edited."""

import json
from collections import Counter
from collections.abc import Collection, Hashable, Iterable
from datetime import datetime
from typing import Any

from sqlalchemy import ColumnElement, Row, case, exists, func, select, true

from forensics_app.records.codec import to_plain
from forensics_app.records.errors import ForensicsError
from forensics_app.records.schedule import Schedule
from forensics_app.records.search import Member, Search, SearchEntry
from forensics_app.records.uses import ScheduleEntry
from forensics_app.store import changes, forms, log
from forensics_app.store.changes import decoded, to_json
from forensics_app.store.faults import damaged
from forensics_app.store.tables import CLAIMANT_SIDE, searches, works
from forensics_app.store.works import OfWorks


def involving(work_id: int) -> ColumnElement[bool]:
    """The searches that name a work, as their query or among their portfolio."""
    member = func.json_each(searches.c.members).table_valued("value")
    return (searches.c.work_id == work_id) | exists().where(member.c.value == work_id)


def summary(entry: SearchEntry) -> str:
    """What the custody log says of it."""
    counts = f"{entry.found:,} found, {entry.analysed:,} analysed"
    if isinstance(entry, ScheduleEntry):
        counts += f", {entry.rows:,} in the schedule"
    return f"{entry.label}: searched {entry.portfolio} for {entry.query}; {counts}."


class Searches(OfWorks):
    def select(self, work_id: int | None = None) -> list[SearchEntry]:
        """Oldest first: all, or those that name a work. A schedule has a `ScheduleEntry`."""
        return self._select(*([] if work_id is None else [involving(work_id)]))

    def get(self, search_id: int) -> SearchEntry:
        if found := self._select(searches.c.id == search_id):
            return found[0]
        raise ForensicsError(
            f"The case has no search S{search_id}; `forensics searches` lists them."
        )

    def is_schedule(self, search_id: int) -> bool:
        return isinstance(self.get(search_id), ScheduleEntry)

    def result(self, search_id: int) -> Search:
        if self.is_schedule(search_id):
            raise ForensicsError(f"S{search_id} is a schedule, and has no ranking.")
        return decoded(Search, self._stored(search_id), self._database, f"search S{search_id}")

    def schedule(self, search_id: int) -> Schedule:
        if not self.is_schedule(search_id):
            raise ForensicsError(f"S{search_id} is a ranking, and not a schedule.")
        return decoded(Schedule, self._stored(search_id), self._database, f"search S{search_id}")

    def asked(self, search_id: int) -> dict[str, Any]:
        """Its settings and options, its method's version, and how many files and earlier works."""
        facts = (
            searches.c.found,
            func.coalesce(func.json_array_length(searches.c.result, "$.prior_art"), 0),
            func.coalesce(func.json_extract(searches.c.result, "$.method.version"), 1),
        )
        query = select(searches.c.request, *facts).where(searches.c.id == search_id)
        [(stored, *values)] = self._database.rows(query)
        request = json.loads(stored)
        counted = dict(zip(("files", "prior_art", "method"), values, strict=True))
        return request.pop("settings") | request | counted

    def work_ids(self, search_id: int) -> set[int]:
        """The query, and every other work that the search names."""
        query = select(searches.c.work_id, searches.c.members).filter_by(id=search_id)
        with self._database.reading() as connection:
            row = connection.execute(query).one()
        return {row.work_id, *decoded(list[int], row.members, self._database, "search")}

    def comparable(self, search_id: int) -> list[int]:
        """The searches that may have some of its rows, itself among them. Oldest first."""
        own = select(searches.c.work_id, CLAIMANT_SIDE).filter_by(id=search_id)
        for work_id, side in self._database.rows(own):
            same_query = CLAIMANT_SIDE.is_(None) & (searches.c.work_id == work_id)
            alike = same_query if side is None else CLAIMANT_SIDE.is_not(None)
            query = select(searches.c.id).where(alike).order_by(searches.c.id)
            return [row.id for row in self._database.rows(query)]
        return []

    def row_keys(self, search_id: int) -> list[Hashable]:
        """What each hit or row is of, in order. A rerun gives the same thing the same key."""
        if self.is_schedule(search_id):
            uses = self.schedule(search_id).uses
            pairs = [(u.a.work.sha256, u.a.part, u.b.work.sha256, u.b.part) for u in uses]
            # Where a rerun finds more or fewer on one page, the second may now be the third.
            tally = Counter(pairs)
            return [(use.key, tally[pair]) for use, pair in zip(uses, pairs, strict=True)]
        hit = func.json_each(searches.c.result, "$.hits").table_valued("key", "value")
        query = select(func.json_extract(hit.c.value, "$.work.work_id")).select_from(searches)
        query = query.join(hit, true()).where(searches.c.id == search_id).order_by(hit.c.key)
        return [work_id for (work_id,) in self._database.rows(query)]

    def add(self, search: Search) -> SearchEntry:
        """Its query, and every member that could be read, must be works of the case."""
        listed = [*(hit.work for hit in search.hits), *(one.work for one in search.left_out)]
        return self._add(
            search,
            [*listed, *search.prior_art],
            work_id=search.query.work_id or 0,
            portfolio=search.portfolio,
            request=to_json(to_plain(search.request)),
            found=search.counts["found"],
            analysed=search.counts["analysed"],
        )

    def add_schedule(self, schedule: Schedule) -> SearchEntry:
        """Its files must be works of the case, and the form of each row's parts must be kept."""
        sides = schedule.claimant, schedule.accused
        listed = [
            member
            for side in sides
            for member in (*side.analysed, *(one.work for one in side.left_out))
        ]
        traced = {
            (place.work.sha256, place.citation, place.digest): None
            for use in schedule.uses
            for place in (use.a, use.b)
        }
        with self._database.writing() as connection:
            if not all(forms.has(connection, digest) for _, _, digest in traced):
                raise ForensicsError("A work was purged during the search; search again.")
            return self._add(
                schedule,
                [*listed, *schedule.prior_art],
                [dict(zip(("sha256", "place", "digest"), one, strict=True)) for one in traced],
                work_id=next(member.work_id for member in listed if member.work_id),
                portfolio=schedule.accused.name,
                request=to_json({"claimant": schedule.claimant.name} | to_plain(schedule.request)),
                found=sum(side.counts["found"] for side in sides),
                analysed=sum(side.counts["analysed"] for side in sides),
            )

    def record_cluster(self, address: str, work_ids: Collection[int]) -> None:
        """Call it before any work is sent, so that a search that is killed is on record too."""
        said = f"Began to send works ({len(work_ids):,}) to the Ray cluster at {address}."
        with self._database.writing() as connection:
            log.append(connection, "cluster", "case", said, address=address, works=sorted(work_ids))

    def _add(
        self,
        result: Search | Schedule,
        named: Iterable[Member],
        parts: list[dict[str, str]] | None = None,
        **columns: Any,
    ) -> SearchEntry:
        members = sorted({member.work_id for member in named if member.work_id is not None})
        with self._database.writing() as connection:
            self._works.get(columns["work_id"])
            if not set(connection.scalars(select(works.c.id))).issuperset(members):
                raise ForensicsError("A work was purged during the search; search again.")
            change = changes.insert(
                connection,
                searches,
                at=log.now(),
                user=log.current_user(),
                members=to_json(members),
                result=to_json(to_plain(result)),
                **columns,
            )
            entry, facts = self.get(change["id"]), {"parts": parts} if parts else {}
            subject = f"searches/{entry.id}"
            log.append(connection, "search", subject, summary(entry), [change], **facts)
            return entry

    def _stored(self, search_id: int) -> str | None:
        return self._database.scalar(select(searches.c.result).where(searches.c.id == search_id))

    def _select(self, *conditions: Any) -> list[SearchEntry]:
        counted = CLAIMANT_SIDE.is_not(None) & func.json_valid(searches.c.result)
        query = select(
            *searches.c["id", "at", "user", "portfolio", "found", "analysed"],
            works.c.label,
            CLAIMANT_SIDE.label("claimant"),
            case((counted, func.json_array_length(searches.c.result, "$.uses"))).label("rows"),
        ).join_from(searches, works)
        rows = self._database.rows(query.where(*conditions).order_by(searches.c.id))
        try:
            return list(map(_entry, rows))
        except (ValueError, TypeError) as error:
            raise damaged(self._database.path, "has a damaged search") from error


def _entry(row: Row[Any]) -> SearchEntry:
    made = row.id, datetime.fromisoformat(row.at), row.user
    searched = row.portfolio, row.found, row.analysed
    if row.claimant is None:
        return SearchEntry(*made, row.label, *searched)
    return ScheduleEntry(*made, row.claimant, *searched, row.rows or 0)
