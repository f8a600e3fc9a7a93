"""One `.case` file, and the matter that it is about."""

import os
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import asdict
from pathlib import Path
from typing import Self

from sqlalchemy import select

from forensics_app import __version__
from forensics_app.records.case import Cover, Verification
from forensics_app.records.errors import ForensicsError
from forensics_app.records.progress import Progress, silent
from forensics_app.store import changes, log, schema, tables
from forensics_app.store.arrivals import Arrivals, Portfolios
from forensics_app.store.database import Database, Repository, WriterLock
from forensics_app.store.faults import damaged, not_a_case, read_only
from forensics_app.store.notes import Drafts, Notes
from forensics_app.store.originals import Originals
from forensics_app.store.purge import Target, dependants, purge_file, unread_files
from forensics_app.store.review import Review
from forensics_app.store.runs import Questions, Runs
from forensics_app.store.searches import Searches
from forensics_app.store.verify import audit, verify
from forensics_app.store.versions import Versions
from forensics_app.store.works import Works

_NO_MATTER = Cover()


class Case:
    """Made by `create` or `open`. Any thread may use it.

    An edit and its log entry are committed together, before the call returns.
    """

    def __init__(self, path: Path, lock: WriterLock | None) -> None:
        self.path = path
        self.writable = lock is not None
        self._lock = lock
        self._database = database = Database(path, self.writable)
        self.matter = Matter(database)
        self.works = Works(database)
        self.arrivals = Arrivals(database)
        self.portfolios = Portfolios(database)
        self.originals = Originals(database)
        self.runs = Runs(database)
        self.searches = Searches(database)
        self.questions = Questions(database)
        self.review = Review(database)
        self.versions = Versions(database)
        self.notes = Notes(database)
        self.drafts = Drafts(database)
        self.log = log.Log(database)

    @classmethod
    def create(cls, path: Path | str, matter: Cover = _NO_MATTER) -> Self:
        """The file appears whole or not at all."""
        path = Path(path)
        if not os.path.isdir(path.parent):  # noqa: PTH112 (Path.is_dir raises without access)
            raise ForensicsError(f"The folder {path.parent} does not exist; create it first.")
        _require_absent(path)
        with ExitStack() as on_failure:
            lock = WriterLock(path)
            on_failure.callback(lock.release)
            _require_absent(path)
            _build(path, matter)
            on_failure.pop_all()
        return cls(path, lock)

    @classmethod
    def open(cls, path: Path | str, write: bool = True) -> Self:
        """Readers never block each other. An older file is backed up and then upgraded."""
        path = Path(path)
        if not os.path.exists(path):  # noqa: PTH110
            raise ForensicsError(
                f"{path} does not exist; check the name, or create it with `forensics new`."
            )
        if not path.is_file():
            raise not_a_case(path)
        is_current = schema.revision_of(path) == schema.revisions()[-1]
        if is_current and not write:
            return cls(path, None)
        if not os.access(path, os.W_OK):
            raise read_only(path)
        with ExitStack() as release:
            lock = WriterLock(path)
            release.callback(lock.release)
            if not is_current:
                schema.upgrade(path)
            if write:
                release.pop_all()
        return cls(path, lock if write else None)

    @contextmanager
    def transaction(self) -> Iterator[None]:
        """This thread's edits inside it are all kept, or none."""
        with self._database.writing():
            yield

    def verify(self, progress: Progress = silent, earlier_head: str | None = None) -> Verification:
        """`earlier_head` is a digest noted outside the case, which the chain must still hold."""
        return verify(self._database, progress, earlier_head)

    def agrees_with_log(self) -> bool:
        """The part of `verify` that hashes no original."""
        with self._database.reading() as connection:
            return not list(audit(connection))

    def unread_files(self) -> list[str]:
        """The paths of the files that it names and could not read, which can be purged too."""
        with self._database.reading() as connection:
            return unread_files(connection)

    def dependants(self, target: Target) -> list[str]:
        """The labels of the runs, searches, questions and final reports that hold or name it."""
        with self._database.reading() as connection:
            return dependants(connection, self.versions, target)

    def purge(self, target: Target, reason: str) -> list[str]:
        """Returns the `dependants` that went with the file. Follow it with `rebuild`."""
        with self._database.writing() as connection:
            if isinstance(target, int):
                self.works.get(target)
            return purge_file(connection, self.versions, target, reason)

    def rebuild(self) -> None:
        self._database.rebuild()

    def backups(self) -> list[Path]:
        return schema.backups_of(self.path)

    def owns(self, file: Path) -> bool:
        """Whether it is this case, or a file that is kept beside it while it is open."""
        own = os.path.normcase(os.path.realpath(self.path))
        return os.path.normcase(os.path.realpath(file)) in (own, f"{own}-lock", f"{own}-journal")

    def close(self) -> None:
        self._database.writable = False
        self._database.close()
        if self._lock is not None:
            self._lock.release()
            self._lock = None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()


class Matter(Repository):
    def get(self) -> Cover:
        fields = (column for column in tables.matter.c if column.name != "id")
        with self._database.reading() as connection:
            row = connection.execute(select(*fields)).first()
        if row is None:
            raise damaged(self._database.path)
        return Cover(**row._asdict())

    def edit(self, **fields: str) -> Cover:
        """Sets the named fields of `Cover`. What does not change is not logged."""
        with self._database.writing() as connection:
            before = self.get()
            new = {name: v for name, v in fields.items() if v != getattr(before, name)}
            if new:
                change = changes.update(connection, tables.matter, 1, **new)
                said = "; ".join(f"{name} to “{value}”" for name, value in new.items())
                log.append(connection, "edit", "case", f"The matter: set {said}.", [change])
            return self.get()


def _require_absent(path: Path) -> None:
    if os.path.lexists(path):
        raise ForensicsError(f"{path} already exists; open it, or choose another name.")


def _build(path: Path, matter: Cover) -> None:
    partial = path.with_name(f"{path.name}-new")
    database = Database(partial, writable=True, shown_as=path)
    try:
        partial.write_bytes(b"")
        with database.writing() as connection:
            schema.create_tables(connection)
            change = changes.insert(connection, tables.matter, **asdict(matter))
            summary = f"Created the case with CC:DAE Forensics {__version__}."
            log.append(connection, "create", "case", summary, [change])
        database.close()
        # SQLite would replay a deleted case's journal into the new one.
        path.with_name(f"{path.name}-journal").unlink(missing_ok=True)
        partial.replace(path)
    except OSError as error:
        raise ForensicsError(
            f"{path} could not be created ({error.strerror}); choose another name or folder."
        ) from error
    finally:
        database.close()
        with suppress(OSError):
            partial.unlink()
