"""Values as their columns hold them, and writes to the logged tables.

Each write returns the change, for the log entry that goes with it.
"""

import hashlib
import json
from collections.abc import Callable
from typing import Any, TypedDict, TypeVar

from sqlalchemy import Connection, Table

from forensics_app.records.asking import Answer
from forensics_app.records.codec import from_plain, read_result, to_plain
from forensics_app.records.result import Comparison
from forensics_app.records.schedule import Schedule
from forensics_app.records.search import Search
from forensics_app.store.database import Database
from forensics_app.store.faults import damaged

Record = TypeVar("Record")


class Change(TypedDict):
    table: str
    id: int
    values: dict[str, Any] | None  # None where the row was deleted


def insert(connection: Connection, table: Table, **values: Any) -> Change:
    """Columns that are not named are null, and are logged as such."""
    row = _storable({column.name: None for column in table.c} | values)
    row["id"] = connection.execute(table.insert(), row).lastrowid
    return _change(table, row.pop("id"), row)


def update(connection: Connection, table: Table, row_id: int, **values: Any) -> Change:
    row = _storable(values)
    connection.execute(table.update().where(table.c.id == row_id), row)
    return _change(table, row_id, row)


def delete(connection: Connection, table: Table, row_id: int) -> Change:
    connection.execute(table.delete().where(table.c.id == row_id))
    return Change(table=table.name, id=row_id, values=None)


def as_logged(table: Table, column: str, value: Any) -> Any:
    if value is None or not table.c[column].info.get("sealed"):
        return value
    return "sha256:" + hashlib.sha256(str(value).encode()).hexdigest()


def storable(text: str) -> str:
    """A file name that is not valid Unicode keeps its odd bytes, as escapes."""
    return text.encode(errors="backslashreplace").decode()


def to_json(value: object) -> str:
    """Readable in any SQLite browser. Escaping a lone surrogate leaves it valid JSON."""
    return storable(json.dumps(value, ensure_ascii=False, separators=(",", ":")))


def _change(table: Table, row_id: int, row: dict[str, Any]) -> Change:
    logged = {column: as_logged(table, column, value) for column, value in row.items()}
    return Change(table=table.name, id=row_id, values=logged)


def encoded(record: object) -> str:
    """Typed words may hold bytes that are not Unicode, which would not load again."""
    return to_json(_storable(to_plain(record)))


def decoded(record_type: type[Record], stored: Any, database: Database, name: str) -> Record:
    """Reads a record from its column. `name` says what is damaged, if it is: "search S2"."""
    is_result = record_type in (Comparison, Search, Schedule, Answer)
    read: Callable[..., Record] = read_result if is_result else from_plain
    try:
        return read(record_type, json.loads(stored))
    except (ValueError, TypeError) as error:
        raise damaged(database.path, f"has a damaged {name}") from error


def _storable(plain: Any) -> Any:
    if isinstance(plain, dict):
        return {key: _storable(value) for key, value in plain.items()}
    if isinstance(plain, list):
        return [_storable(value) for value in plain]
    return storable(plain) if isinstance(plain, str) else plain
