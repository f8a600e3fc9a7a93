"""Connections, transactions and the writer's lock on one case file."""

import sqlite3
import threading
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

from sqlalchemy import Connection, Executable, create_engine
from sqlalchemy.pool import QueuePool

from forensics_app.records.errors import ForensicsError
from forensics_app.store.faults import CaseUnwritable, explained

BUSY_SECONDS = 10.0


class Database:
    """Any thread may use it. Transactions nest within a thread, and the outermost commits.

    The journal is SQLite's rollback journal: a write-ahead log would split the case into three
    files, and is unsafe on a network share.
    """

    def __init__(
        self, path: Path, writable: bool, foreign_keys: bool = True, shown_as: Path | None = None
    ) -> None:
        self.path = shown_as or path
        self.writable = writable
        self._file = path.absolute()
        self._foreign_keys = foreign_keys
        self._engine = create_engine(
            "sqlite://", creator=self._connect, poolclass=QueuePool, max_overflow=-1
        )
        self._thread = threading.local()
        self._one_writer = threading.RLock()

    @contextmanager
    def reading(self) -> Iterator[Connection]:
        """One consistent view. Keep it short: no one can commit while it lasts."""
        with explained(self.path), self._transaction("BEGIN") as connection:
            yield connection

    @contextmanager
    def writing(self) -> Iterator[Connection]:
        if not self.writable:
            raise CaseUnwritable(f"{self.path} is open for reading only; reopen it to change it.")
        with (
            self._one_writer,
            explained(self.path, writing=True),
            self._transaction("BEGIN IMMEDIATE") as connection,
        ):
            yield connection

    def scalar(self, query: Executable) -> Any:
        with self.reading() as connection:
            return connection.scalar(query)

    def rows(self, query: Executable) -> Sequence[Any]:
        with self.reading() as connection:
            return connection.execute(query).all()

    def rebuild(self) -> None:
        """Write the file afresh, so that nothing deleted survives in its spare space."""
        with self._one_writer, explained(self.path, writing=True), self._engine.connect() as own:
            own.exec_driver_sql("VACUUM")

    def copy_to(self, target: Path) -> None:
        source, copy = self._connect(), None
        try:
            with explained(self.path, writing=True):
                copy = sqlite3.connect(target)
                source.backup(copy)
        finally:
            source.close()
            if copy is not None:
                copy.close()

    def close(self) -> None:
        self._engine.dispose()

    @contextmanager
    def _transaction(self, begin: str) -> Iterator[Connection]:
        if (outer := getattr(self._thread, "connection", None)) is not None:
            yield outer
            return
        with self._engine.connect() as connection:
            # The driver's own BEGIN would come after any DDL, which could then not be undone.
            connection.exec_driver_sql(begin)
            self._thread.connection = connection
            try:
                yield connection
                connection.commit()
            finally:
                self._thread.connection = None

    def _connect(self) -> sqlite3.Connection:
        if not self._file.exists():  # SQLite would make an empty one
            raise ForensicsError(f"{self.path} is no longer there; put it back and open it again.")
        # Even a reader asks for write access, to undo what a killed writer left half done.
        connection = sqlite3.connect(
            self._file, timeout=BUSY_SECONDS, isolation_level=None, check_same_thread=False
        )
        connection.text_factory = lambda raw: raw.decode(errors="replace")
        connection.create_function("casefold", 1, lambda text: str(text).casefold())
        for setting in (
            "trusted_schema = OFF",  # a case may come from the other side
            "secure_delete = ON",
            f"foreign_keys = {int(self._foreign_keys)}",
            f"query_only = {int(not self.writable)}",
        ):
            connection.execute(f"PRAGMA {setting}")
        return connection


class Repository:
    """Reads and writes one kind of thing in a case."""

    def __init__(self, database: Database) -> None:
        self._database = database


class WriterLock:
    """An exclusive SQLite lock on an empty file beside the case.

    It works wherever the case's own locks do, and the system lifts it when a process dies, so a
    file that is left behind blocks no one.
    """

    def __init__(self, case: Path) -> None:
        real = case.resolve()
        self._path = real.with_name(f"{real.name}-lock")
        with explained(case, writing=True):
            self._holder = sqlite3.connect(self._path, timeout=0, check_same_thread=False)
            try:
                self._holder.execute("PRAGMA journal_mode = MEMORY")
                self._holder.execute("BEGIN EXCLUSIVE")
            except sqlite3.Error:
                self._holder.close()
                raise

    def release(self) -> None:
        # Windows cannot remove an open file. Should a writer slip in between these two steps,
        # the case's own locks still keep each transaction whole.
        self._holder.close()
        with suppress(OSError):
            self._path.unlink()
