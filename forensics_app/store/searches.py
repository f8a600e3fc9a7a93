"""The searches made in a case. A search is never edited."""

from dataclasses import replace
from datetime import datetime
from typing import Any

from sqlalchemy import ColumnElement, exists, func, select

from forensics_app.records.codec import to_plain
from forensics_app.records.errors import ForensicsError
from forensics_app.records.search import Search, SearchEntry
from forensics_app.store import changes, log
from forensics_app.store.changes import decoded, to_json
from forensics_app.store.faults import damaged
from forensics_app.store.tables import searches, works
from forensics_app.store.works import OfWorks


def involving(work_id: int) -> ColumnElement[bool]:
    """The searches that name a work, as their query or among their portfolio."""
    member = func.json_each(searches.c.members).table_valued("value")
    return (searches.c.work_id == work_id) | exists().where(member.c.value == work_id)


class Searches(OfWorks):
    def select(self, work_id: int | None = None) -> list[SearchEntry]:
        """Oldest first: all, or those that name a work."""
        return self._select(*([] if work_id is None else [involving(work_id)]))

    def get(self, search_id: int) -> SearchEntry:
        if found := self._select(searches.c.id == search_id):
            return found[0]
        raise ForensicsError(
            f"The case has no search S{search_id}; `forensics searches` lists them."
        )

    def result(self, search_id: int) -> Search:
        entry = self.get(search_id)
        stored = self._database.scalar(select(searches.c.result).where(searches.c.id == search_id))
        return decoded(Search, stored, self._database, f"search {entry.label}")

    def work_ids(self, search_id: int) -> set[int]:
        """The query, and every other work that the search names."""
        query = select(searches.c.work_id, searches.c.members).filter_by(id=search_id)
        with self._database.reading() as connection:
            row = connection.execute(query).one()
        return {row.work_id, *decoded(list[int], row.members, self._database, "search")}

    def add(self, search: Search) -> SearchEntry:
        """Its query, and every member that could be read, must be works of the case."""
        listed = [*(hit.work for hit in search.hits), *(one.work for one in search.left_out)]
        listed += search.prior_art
        members = sorted({member.work_id for member in listed if member.work_id is not None})
        counts, result = search.counts, to_json(to_plain(search))
        with self._database.writing() as connection:
            query = self._works.get(search.query.work_id or 0)
            if not set(connection.scalars(select(works.c.id))).issuperset(members):
                raise ForensicsError("A work was purged during the search; search again.")
            change = changes.insert(
                connection,
                searches,
                work_id=query.id,
                at=log.now(),
                user=log.current_user(),
                portfolio=search.portfolio,
                request=to_json(to_plain(search.request)),
                found=counts["found"],
                analysed=counts["analysed"],
                members=to_json(members),
                result=result,
            )
            summary = (
                f"S{change['id']}: searched {search.portfolio} for {query.label}; "
                f"{counts['found']:,} found, {counts['analysed']:,} analysed."
            )
            log.append(connection, "search", f"searches/{change['id']}", summary, [change])
            return self.get(change["id"])

    def _select(self, *conditions: Any) -> list[SearchEntry]:
        listed = (
            searches.c[name] for name in ("id", "at", "user", "portfolio", "found", "analysed")
        )
        query = select(*listed, works.c.label.label("query")).join_from(searches, works)
        rows = self._database.rows(query.where(*conditions).order_by(searches.c.id))
        try:
            return [
                replace(SearchEntry(**row._asdict()), at=datetime.fromisoformat(row.at))
                for row in rows
            ]
        except (ValueError, TypeError) as error:
            raise damaged(self._database.path, "has a damaged search") from error
