"""The works of a case: listing them, and the analyst's details."""

import json
from collections.abc import Sequence
from datetime import datetime
from typing import Any, get_args

from sqlalchemy import ColumnElement, Connection, Row, Select, exists, func, or_, select

from forensics_app.records.case import Role, WorkEntry, WorkFacts
from forensics_app.records.errors import ForensicsError
from forensics_app.store import changes, log
from forensics_app.store.changes import storable, to_json
from forensics_app.store.database import Repository
from forensics_app.store.faults import damaged, gone
from forensics_app.store.tables import paths, previews, runs, works

_TEXTS = ("label", "role", "title", "author", "source", "created", "published", "obtained")
_LISTS = ("tags", "portfolios")
_LISTED = ("id", "name", "sha256", "size", "kind", "format", "link", "added", *_TEXTS, *_LISTS)

PART_OF = func.json_extract(works.c.reading, "$.part_of")
"""The work from whose file this one was taken, as a page or a packed file. Otherwise null."""
_WHERE = func.json_extract(works.c.reading, "$.where")


def is_part_of(work_id: int) -> ColumnElement[bool]:
    return PART_OF.is_(work_id)


def part_details(file: WorkEntry, where: str) -> dict[str, Any]:
    """A part follows its file, but is never prior art or a control a second time."""
    role = file.role if file.role in ("claimant", "accused") else "unassigned"
    followed = {name: getattr(file, name) for name in _TEXTS if name != "label"}
    return followed | {"role": role, "title": (file.title or file.name) + where}


def select_entries() -> Select[Any]:
    return select(*(works.c[name] for name in _LISTED)).order_by(works.c.id)


def stored_details(details: dict[str, Any]) -> dict[str, str]:
    """Details as their columns hold them."""
    if unknown := details.keys() - {*_TEXTS, *_LISTS}:
        raise TypeError(f"not details of a work: {sorted(unknown)}")
    return {
        name: to_json(_distinct(value)) if name in _LISTS else storable(value.strip())
        for name, value in details.items()
    }


def using(work_id: int) -> ColumnElement[bool]:
    """The runs that compared a work, or took it as prior art or as a control."""
    other = func.json_each(runs.c.others).table_valued("key")
    set_against = exists().where(other.c.key == str(work_id)).correlate(runs)
    return or_(runs.c.work_a == work_id, runs.c.work_b == work_id, set_against)


def label_holder(connection: Connection, label: str) -> int | None:
    return connection.scalar(select(works.c.id).where(works.c.label == label))


class Works(Repository):
    def count(
        self, role: Role | None = None, portfolio: str | None = None, search: str = ""
    ) -> int:
        query = select(func.count()).select_from(works).where(*_filters(role, portfolio, search))
        return self._database.scalar(query) or 0

    def select(
        self,
        role: Role | None = None,
        portfolio: str | None = None,
        search: str = "",
        offset: int = 0,
        limit: int | None = None,
    ) -> list[WorkEntry]:
        """In the order in which they were added."""
        query = select_entries().where(*_filters(role, portfolio, search))
        return self._entries(query.offset(offset).limit(limit))

    def get(self, work_id: int) -> WorkEntry:
        if found := self._entries(select_entries().where(works.c.id == work_id)):
            return found[0]
        raise gone(work_id)

    def labelled(self, label: str) -> WorkEntry | None:
        found = self._entries(select_entries().where(works.c.label == storable(label.strip())))
        return found[0] if found else None

    def find(self, label_or_name: str) -> WorkEntry | None:
        """By its label, or else by a file name that no other work has."""
        if work := self.labelled(label_or_name):
            return work
        found = self.named(label_or_name)
        if len(found) > 1:
            labels = ", ".join(work.label for work in found[:5])
            raise ForensicsError(
                f"{len(found)} works are named {label_or_name}; give one's label ({labels})."
            )
        return found[0] if found else None

    def named(self, name: str) -> list[WorkEntry]:
        return self._by_path(paths.c.name == storable(name))

    def from_path(self, path: str) -> list[WorkEntry]:
        """The works that were added from this absolute path, or are linked to it."""
        return self._by_path(paths.c.path == storable(path))

    def with_bytes(self, sha256: str) -> list[WorkEntry]:
        return self._entries(select_entries().where(works.c.sha256 == sha256))

    def parts_of(self, work_id: int) -> list[WorkEntry]:
        return self._entries(select_entries().where(is_part_of(work_id)))

    def places(self) -> dict[int, str]:
        """What follows its file's name in the citation of each part, such as ", page 4"."""
        rows = self._database.rows(select(works.c.id, _WHERE).where(PART_OF.is_not(None)))
        return {part_id: where for part_id, where in rows}  # noqa: C416 (rows are not typed pairs)

    def facts(self, work_id: int) -> WorkFacts:
        arrivals = select(paths.c.path).where(paths.c.work_id == work_id).order_by(paths.c.id)
        with self._database.reading() as connection:
            known_as = tuple(connection.scalars(arrivals))
            stored = connection.scalar(select(works.c.reading).where(works.c.id == work_id))
        if stored is None:
            raise gone(work_id)
        try:
            found = json.loads(stored)
            return WorkFacts(known_as, tuple(found["notes"]), found["claims"], found["extent"])
        except (ValueError, KeyError, TypeError) as error:
            raise damaged(self._database.path) from error

    def thumbnail(self, work_id: int) -> bytes | None:
        return self._preview(previews.c.thumbnail, work_id)

    def opening(self, work_id: int) -> str:
        return self._preview(previews.c.opening, work_id) or ""

    def edit(self, work_id: int, **details: Any) -> WorkEntry:
        """Sets the named fields of `WorkEntry`. What does not change is not logged."""
        with self._database.writing() as connection:
            work = self.get(work_id)
            before = stored_details({name: getattr(work, name) for name in details})
            new = {name: v for name, v in stored_details(details).items() if v != before[name]}
            _check(connection, work, new)
            subject = f"works/{work_id}"
            if "tags" in new:  # an entry of their own, which a bundle withholds
                change = changes.update(connection, works, work_id, tags=new.pop("tags"))
                log.append(connection, "tag", subject, "Changed a work’s tags.", [change])
            if new:
                change = changes.update(connection, works, work_id, **new)
                said = "; ".join(f"{name} to {_shown(name, v)}" for name, v in new.items())
                log.append(connection, "edit", subject, f"{work.label}: set {said}.", [change])
                self._pass_on(work, self.get(work_id))
            return self.get(work_id)

    def _pass_on(self, before: WorkEntry, after: WorkEntry) -> None:
        query = select(works.c.id, _WHERE)
        for part_id, where in self._database.rows(query.where(is_part_of(after.id))):
            old, new = part_details(before, where), part_details(after, where)
            self.edit(part_id, **{name: new[name] for name in new if new[name] != old[name]})

    def _by_path(self, condition: ColumnElement[bool]) -> list[WorkEntry]:
        ids = select(paths.c.work_id).where(condition)
        return self._entries(select_entries().where(works.c.id.in_(ids), PART_OF.is_(None)))

    def _preview(self, column: ColumnElement[Any], work_id: int) -> Any:
        return self._database.scalar(select(column).where(previews.c.work_id == work_id))

    def _entries(self, query: Select[Any]) -> list[WorkEntry]:
        return [self._entry(row) for row in self._database.rows(query)]

    def _entry(self, row: Row[Any]) -> WorkEntry:
        fields = row._asdict()
        try:
            fields |= {name: tuple(json.loads(fields[name])) for name in _LISTS}
            fields["added"] = datetime.fromisoformat(row.added)
            return WorkEntry(**fields)
        except (ValueError, TypeError) as error:
            raise damaged(self._database.path, f"has a damaged entry for {row.label}") from error


class OfWorks(Repository):
    """A repository of things that refer to works."""

    @property
    def _works(self) -> Works:
        return Works(self._database)


def _check(connection: Connection, work: WorkEntry, new: dict[str, str]) -> None:
    if "label" in new:
        if not new["label"]:
            raise ForensicsError(f"A label cannot be blank; give {work.label} another.")
        if label_holder(connection, new["label"]) not in (None, work.id):
            raise ForensicsError(f"Another work is labelled {new['label']}; choose another label.")
    if "role" not in new:
        return
    if new["role"] not in get_args(Role):
        raise ForensicsError(f"{new['role']} is not a role; use {', '.join(get_args(Role))}.")
    if work.kind is None:
        raise ForensicsError(
            f"{work.label} was kept as a supporting exhibit and never read; "
            "add its file again with the role that it should have."
        )
    compared = exists().where(using(work.id))
    if new["role"] == "supporting" and connection.scalar(select(compared)):
        raise ForensicsError(
            f"{work.label} has been analysed, which a supporting exhibit never is; "
            "choose another role."
        )


def _filters(role: Role | None, portfolio: str | None, search: str) -> list[ColumnElement[bool]]:
    conditions = []
    if role is not None:
        conditions.append(works.c.role == role)
    if portfolio is not None:
        member = func.json_each(works.c.portfolios).table_valued("value")
        conditions.append(exists().where(member.c.value == storable(portfolio)))
    for word in storable(search).casefold().split():
        details: Any = works.c.name
        for name in (*_TEXTS, *_LISTS):
            details = details + " " + works.c[name]
        other_name = exists().where(
            paths.c.work_id == works.c.id, func.instr(func.casefold(paths.c.name), word) > 0
        )
        conditions.append(or_(func.instr(func.casefold(details), word) > 0, other_name))
    return conditions


def _distinct(names: Sequence[str]) -> list[str]:
    return list(dict.fromkeys(name.strip() for name in names if name.strip()))


def _shown(name: str, stored: str) -> str:
    value = ", ".join(json.loads(stored)) if name in _LISTS else stored
    return f"“{value}”" if value else "nothing"
