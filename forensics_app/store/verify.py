"""Checking a case: the chain, the tables against what the chain says, and the stored bytes."""

import json
from collections.abc import Iterator
from typing import Any

from sqlalchemy import Connection, Table, func, select

from forensics_app.records.case import Verification
from forensics_app.records.progress import Progress, Step
from forensics_app.store import tables
from forensics_app.store.changes import as_logged
from forensics_app.store.database import Database
from forensics_app.store.faults import CaseDamaged
from forensics_app.store.forms import used_by_runs
from forensics_app.store.log import GENESIS, chain_digest, content_digest
from forensics_app.store.originals import Originals, Unreachable
from forensics_app.store.tables import forms, runs, works
from forensics_app.store.versions import Versions

Expected = dict[tuple[str, int], dict[str, Any]]


def verify(database: Database, progress: Progress, earlier_head: str | None) -> Verification:
    changed: list[str] = []
    unreachable: list[str] = []
    counts, head = [0, 0, 0], GENESIS
    progress(Step("Checking the custody log"))
    try:
        with database.reading() as connection:
            changed += audit(connection, earlier_head)
            head = connection.scalar(select(tables.log_head.c.digest)) or GENESIS
            counted = (select(func.count()).select_from(t) for t in (works, runs, tables.log))
            counts = [connection.scalar(query) or 0 for query in counted]
            work_ids = list(connection.scalars(select(works.c.id)))
        originals = Originals(database)
        for done, work_id in enumerate(work_ids):
            progress(Step("Hashing originals", done, len(work_ids)))
            try:
                originals.check(work_id)
            except Unreachable as fault:
                unreachable.append(str(fault))
            except CaseDamaged as fault:
                changed.append(str(fault))
        changed += _changed_forms(database, progress)
        changed += _changed_reports(Versions(database))
    except (CaseDamaged, TypeError, ValueError):  # any cell may hold a value of the wrong type
        changed.append("The file is damaged, and could not be checked to its end.")
    work_count, run_count, entry_count = counts
    named = tuple(dict.fromkeys(changed))
    return Verification(named, tuple(unreachable), work_count, run_count, entry_count, head)


def _changed_reports(versions: Versions) -> Iterator[str]:
    for version in versions.select():
        try:
            versions.document(version)
            versions.document(version, docx=True)
        except CaseDamaged as fault:
            yield str(fault)


def _changed_forms(database: Database, progress: Progress) -> Iterator[str]:
    named = (works.c.id, works.c.label, works.c.name)
    kept = select(*named, works.c.digest).join(forms, forms.c.digest == works.c.digest)
    used = used_by_runs().subquery()
    cited = select(*named, used.c.digest).join(used, used.c.work_id == works.c.id)
    needed = database.rows(kept.union(cited))
    originals = Originals(database)
    for done, (work_id, label, name, digest) in enumerate(needed):
        progress(Step("Checking what was analysed", done, len(needed)))
        try:
            if originals.analysed(work_id, digest) is None:
                yield f"The analysed form of {label} ({name}) has been removed."
        except CaseDamaged:
            yield f"The analysed form of {label} ({name}) has been altered."


def audit(connection: Connection, earlier_head: str | None = None) -> Iterator[str]:
    """A sentence for each thing that has changed. Stored bytes are not hashed here."""
    damage = connection.exec_driver_sql("PRAGMA integrity_check(1)").scalar()
    if damage != "ok":
        yield f"The file's structure is damaged ({' '.join(str(damage).split())})."
    expected: Expected = {}
    yield from _follow_chain(connection, expected)
    if earlier_head is not None:
        known = select(tables.log.c.number).where(tables.log.c.digest == earlier_head)
        if connection.scalar(known) is None:
            yield (
                f"No log entry has the digest {earlier_head}: "
                "the log has been rewritten or cut short, or this is another case."
            )
    for table in tables.LOGGED:
        yield from _compare_rows(connection, table, expected)
    for (table_name, row_id), values in expected.items():
        yield f"{_name(table_name, row_id, values)} has been removed."


def _follow_chain(connection: Connection, expected: Expected) -> Iterator[str]:
    """Fills `expected` from the entries that can be believed."""
    number, previous, blank = 0, GENESIS, set()
    for entry in connection.execute(select(tables.log).order_by(tables.log.c.number)):
        if entry.number != number + 1:
            yield _missing(number + 1, entry.number - 1)
        elif entry.digest != chain_digest(previous, entry._mapping):
            yield f"Log entry {entry.number} does not follow the last: it was moved or edited."
        number, previous = entry.number, str(entry.digest)
        if entry.content is None:
            blank.add(number)
        elif content_digest(entry.salt, entry.content) != entry.content_digest:
            yield f"The content of log entry {number} has been edited."
        else:
            try:
                content = json.loads(entry.content)
                blank -= set(content["purged"] if entry.action == "purge" else ())
                _apply(content["changes"], expected)
            except (ValueError, KeyError, TypeError):
                yield f"The content of log entry {number} cannot be read."
    for unexplained in sorted(blank):
        yield f"The content of log entry {unexplained} has been erased, and no purge records it."
    head = connection.execute(select(tables.log_head)).first()
    if head is not None and isinstance(head.number, int) and head.number > number:
        yield _missing(number + 1, head.number)
    elif head is None or (head.number, head.digest) != (number, previous):
        yield "The log does not end with the entry that the case recorded last."


def _apply(changes: list[Any], expected: Expected) -> None:
    for change in changes:
        key = (change["table"], change["id"])
        if change["values"] is None:
            expected.pop(key, None)
        else:
            expected.setdefault(key, {}).update(change["values"])


def _missing(first: int, last: int) -> str:
    if first >= last:
        return f"Log entry {first} has been removed."
    return f"Log entries {first} to {last} have been removed."


def _compare_rows(connection: Connection, table: Table, expected: Expected) -> Iterator[str]:
    """Takes each row that it finds out of `expected`. Columns that a migration has added since a
    row was logged are not compared."""
    for row in connection.execute(select(table)).mappings():
        logged = expected.pop((table.name, row["id"]), None)
        if logged is None:
            yield f"{_name(table.name, row['id'], row)} is not accounted for by the log."
            continue
        edited = [
            column
            for column, value in logged.items()
            if column in table.c and as_logged(table, column, row[column]) != value
        ]
        if edited:
            name = _name(table.name, row["id"], logged)
            yield f"{name} differs from the log in its {', '.join(edited)}."


def _name(table: str, row_id: int, values: Any) -> str:
    names = {
        "matter": "The matter",
        "works": f"Work {values.get('label', row_id)} ({values.get('name', 'unnamed')})",
        "paths": f"The file name {values.get('name')}",
        "portfolio_files": f"Record {row_id} of the portfolios’ files",
        "runs": f"Run R{row_id}",
        "searches": f"Search S{row_id}",
        "notes": f"Note {row_id}",
        "questions": f"Question Q{row_id}",
        "review": f"Record {row_id} of the review ({values.get('kind')})",
        "versions": f"The final report V{row_id}",
    }
    return names.get(table, f"Row {row_id} of {table}")
