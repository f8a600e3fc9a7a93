"""SQLite's errors, as sentences."""

import shutil
import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from sqlalchemy.exc import DBAPIError

from forensics_app.records.errors import ForensicsError

_NEARLY_FULL = 64 * 1024


class CaseDamaged(ForensicsError):
    """The file is not as the product wrote it."""


class CaseUnwritable(ForensicsError):
    """The case cannot be changed now, though it may well open for reading."""


def damaged(path: Path, what: str = "is damaged") -> CaseDamaged:
    return CaseDamaged(f"{path} {what}; run `forensics verify` on it and go back to a good copy.")


def read_only(path: Path) -> CaseUnwritable:
    return CaseUnwritable(
        f"{path} cannot be written, because it or its folder is read-only; "
        "work in a folder that you may write to."
    )


def gone(work_id: int) -> ForensicsError:
    return ForensicsError(f"Work {work_id} is no longer in the case; choose another.")


def not_a_case(path: Path) -> ForensicsError:
    return ForensicsError(f"{path} is not a case file; name one made by `forensics new`.")


@contextmanager
def explained(path: Path, writing: bool = False) -> Iterator[None]:
    """Errors that only a bug can cause pass through."""
    try:
        yield
    except UnicodeDecodeError as error:  # SQLite's complaint quotes the damaged bytes
        raise damaged(path) from error
    except (DBAPIError, sqlite3.Error) as error:
        cause = error.orig if isinstance(error, DBAPIError) else error
        fault = _fault(path, cause, writing)
        if fault is None:
            raise
        raise fault from error


def _fault(path: Path, cause: BaseException | None, writing: bool) -> ForensicsError | None:
    code = getattr(cause, "sqlite_errorcode", 0) & 0xFF
    may_mean_full = writing and code in (sqlite3.SQLITE_IOERR, sqlite3.SQLITE_CANTOPEN)
    if code == sqlite3.SQLITE_FULL or (may_mean_full and _is_full(path.parent)):
        return ForensicsError(
            f"The disk that holds {path} is full, so the last step was not saved; "
            "free some space and try again."
        )
    if code in (sqlite3.SQLITE_BUSY, sqlite3.SQLITE_LOCKED):
        return CaseUnwritable(
            f"{path} is in use by another window or program; "
            "close that or let it finish, then try again."
        )
    if code in (sqlite3.SQLITE_READONLY, sqlite3.SQLITE_PERM):
        return read_only(path)
    if code == sqlite3.SQLITE_CANTOPEN:
        if writing:
            return read_only(path)
        return ForensicsError(f"{path} could not be opened; check the drive and your access to it.")
    if code == sqlite3.SQLITE_IOERR:
        return ForensicsError(
            f"The drive that holds {path} reported an error, so the last step was not finished; "
            "check that it is connected and has room, then try again."
        )
    if code == sqlite3.SQLITE_NOTADB:
        return not_a_case(path)
    if code == sqlite3.SQLITE_CORRUPT or str(cause).startswith(("no such ", "unsupported file")):
        return damaged(path)
    return None


def _is_full(folder: Path) -> bool:
    with suppress(OSError):
        return shutil.disk_usage(folder).free < _NEARLY_FULL
    return False
