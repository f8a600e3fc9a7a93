"""The custody log: append-only, and chained by salted digests of the entries' contents.

The chain never holds a content itself, so one can be purged or withheld and the chain still holds.
The salt goes with the content, which then cannot be guessed from its digest.
"""

import getpass
import hashlib
import json
import secrets
from collections.abc import Iterator, Sequence
from datetime import UTC, datetime
from typing import Any

from sqlalchemy import Connection, Row, func, select

from forensics_app.records.report import CustodyLine
from forensics_app.store import tables
from forensics_app.store.changes import Change, storable, to_json
from forensics_app.store.database import Repository
from forensics_app.store.faults import damaged

GENESIS = "0" * 64
PURGED = "(The content of this entry was purged.)"
PRIVATE_ACTIONS = ("note", "tag", "review", "draft")  # work product: no export holds the content
TIME_FORMAT = "%Y-%m-%dT%H:%M:%SZ"
_PAGE = 500

# They stop slips, not attackers. A migration that rebuilds the table drops them.
GUARDS = (
    """CREATE TRIGGER IF NOT EXISTS log_keeps_entries BEFORE DELETE ON log
    BEGIN SELECT RAISE(ABORT, 'the custody log is append-only'); END""",
    """CREATE TRIGGER IF NOT EXISTS log_keeps_chain
    BEFORE UPDATE OF number, at, user, action, subject, content_digest, digest ON log
    BEGIN SELECT RAISE(ABORT, 'the custody log is append-only'); END""",
    """CREATE TRIGGER IF NOT EXISTS log_keeps_content BEFORE UPDATE OF salt, content ON log
    WHEN NEW.salt IS NOT NULL OR NEW.content IS NOT NULL
    BEGIN SELECT RAISE(ABORT, 'a content can be purged, but not changed'); END""",
)


def now() -> str:
    return datetime.now(UTC).strftime(TIME_FORMAT)


def current_user() -> str:
    try:
        return storable(getpass.getuser())
    except (OSError, KeyError, ImportError):
        return "unknown"


def content_digest(salt: str, content: str) -> str:
    return hashlib.sha256(f"{salt}{content}".encode()).hexdigest()


def chain_digest(previous: str, entry: Any) -> str:
    """`entry` maps the log's column names to their values."""
    names = ("number", "at", "user", "action", "subject", "content_digest")
    fields = [previous, *(str(entry[name]) for name in names)]
    return hashlib.sha256(json.dumps(fields, separators=(",", ":")).encode()).hexdigest()


def append(
    connection: Connection,
    action: str,
    subject: str,
    summary: str,
    changes: Sequence[Change] = (),
    **facts: Any,
) -> None:
    """`subject` is "TABLE/ID", or "case". A purge blanks entries by subject, so a content must
    say nothing of a work other than its subject's."""
    head = connection.execute(select(tables.log_head)).first()
    number, previous = (head.number + 1, head.digest) if head else (1, GENESIS)
    salt, content = secrets.token_hex(16), to_json({"summary": summary, "changes": changes} | facts)
    entry = {
        "number": number,
        "at": now(),
        "user": current_user(),
        "action": action,
        "subject": subject,
        "content_digest": content_digest(salt, content),
    }
    digest = chain_digest(previous, entry)
    connection.execute(
        tables.log.insert(), entry | {"salt": salt, "content": content, "digest": digest}
    )
    move_head = tables.log_head.update() if head else tables.log_head.insert()
    connection.execute(move_head, {"number": number, "digest": digest})


class Log(Repository):
    def count(self) -> int:
        return self._database.scalar(select(func.max(tables.log.c.number))) or 0

    def head(self) -> str:
        """The last digest. Whoever holds it can later show that nothing before it has changed."""
        return self._database.scalar(select(tables.log_head.c.digest)) or GENESIS

    def lines(self, offset: int = 0, limit: int | None = None) -> list[CustodyLine]:
        return [self._line(row) for row in self._page(offset, limit)]

    def entries(self) -> Iterator[dict[str, Any]]:
        """Every entry as it is stored, a page at a time."""
        after = 0
        while rows := self._page(after, _PAGE):
            yield from (row._asdict() for row in rows)
            after = rows[-1].number

    def record_export(
        self, what: str, name: str, sha256: str, runs: Sequence[str], draft: bool = False
    ) -> None:
        with self._database.writing() as connection:
            cited = f" of {', '.join(runs)}" if runs else ""
            summary = f"Exported {what}{cited} as {name}, SHA-256 {sha256}."
            action = "draft" if draft else "export"
            append(connection, action, "case", summary, sha256=sha256, runs=runs)

    def _page(self, after: int, limit: int | None) -> Sequence[Row[Any]]:
        number = tables.log.c.number
        query = select(tables.log).where(number > after).order_by(number).limit(limit)
        return self._database.rows(query)

    def _line(self, row: Row[Any]) -> CustodyLine:
        try:
            detail = PURGED if row.content is None else json.loads(row.content)["summary"]
            at = datetime.fromisoformat(row.at)
        except (ValueError, KeyError, TypeError) as error:
            raise damaged(self._database.path, f"has a damaged log entry {row.number}") from error
        return CustodyLine(row.number, at, row.user, row.action, detail, row.digest)
