"""Model results by content. All of it can be computed again, so a broken cache is only a miss.

Digests, vectors and scores are kept as they are. Whatever holds words (a passage, a description or
its tokens, a file's name) is put with a `secret`, and is encrypted under it. The secret comes from
a work's content, so only someone who has the work can read what was found in it.
"""

import hashlib
import hmac
import io
import math
import os
import sqlite3
import threading
import time
import weakref
import zipfile
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

import numpy as np

from forensics_app.records.errors import ForensicsError
from forensics_app.records.paths import cache_folder, make_cache_folder

DEFAULT_GIGABYTES = 10

# Times of use lie apart from the arrays, because SQLite rewrites the whole of a row that changes.
_SCHEMA = """
PRAGMA auto_vacuum = FULL;
CREATE TABLE IF NOT EXISTS entries (key TEXT PRIMARY KEY, used INTEGER, number REAL) WITHOUT ROWID;
CREATE TABLE IF NOT EXISTS blobs (key TEXT PRIMARY KEY, value BLOB NOT NULL);
CREATE INDEX IF NOT EXISTS by_use ON entries (used);
"""
# With no journal, which would be a second copy of all that is erased, and might not fit the disk.
_ERASE = """
PRAGMA journal_mode = OFF; PRAGMA secure_delete = ON; {}; VACUUM; PRAGMA journal_mode = DELETE;
"""
_OLDEST = """
SELECT key, 100 + ifnull(length(value), 0) FROM entries LEFT JOIN blobs USING (key)
ORDER BY used LIMIT 1000
"""
_KEYS_PER_QUERY = 500
_USES_PER_WRITE = 2000  # a write for every read would slow a rerun
_NONCE_BYTES = 12


def cache_key(*parts: object) -> str:
    """A key from strings, numbers and tuples of them."""
    return hashlib.sha256(repr(parts).encode()).hexdigest()[:40]


def cache_file() -> Path:
    return cache_folder() / "results.sqlite"


def cache_limit() -> int:
    """The most bytes that the shared cache may hold. `FORENSICS_CACHE_GB` sets it."""
    asked = os.environ.get("FORENSICS_CACHE_GB") or DEFAULT_GIGABYTES
    with suppress(ValueError):
        if 0 <= (size := float(asked) * 1e9) < math.inf:
            return round(size)
    raise ForensicsError(
        f"FORENSICS_CACHE_GB is {asked!r}; set it to a number of gigabytes, such as 2 or 0.5."
    )


def shared_cache() -> "ResultCache":
    """The user's cache on disk, or one in memory where its folder cannot be made."""
    try:
        make_cache_folder()
    except OSError:
        return ResultCache()
    return ResultCache(cache_file())


class ResultCache:
    """Shared safely between threads and processes. Without a path it lives in memory.

    When it outgrows `cache_limit()`, what was used longest ago goes first.
    """

    def __init__(self, path: Path | None = None) -> None:
        self._lock = threading.Lock()
        self._limit = cache_limit()
        self._uses: dict[str, int] = {}  # not yet written
        self._path, self._is_ignored = path, False
        try:
            self._database = _open(path)
        except (OSError, sqlite3.Error):
            self._database, path = _open(None), None
        self._on_disk = path is not None
        weakref.finalize(self, _close, self._database, self._uses)
        self._write({}, {})  # the limit may have been lowered

    def get(self, key: str, secret: bytes = b"") -> dict[str, np.ndarray] | None:
        """What `put` was given with the same key and secret."""
        key, cipher_key = _sealed_keys(key, secret)
        rows = self._read("SELECT key, value FROM blobs WHERE key = ?", [key])
        if not rows:
            return None
        packed = _decrypt(rows[key], cipher_key) if secret and self._on_disk else rows[key]
        try:
            return dict(np.load(io.BytesIO(packed), allow_pickle=False))
        except (ValueError, OSError, EOFError, zipfile.BadZipFile):
            return None

    def put(self, key: str, arrays: Mapping[str, Any], secret: bytes = b"") -> None:
        """Arrays that hold words need a secret: the `Work.secret` of each work, joined."""
        key, cipher_key = _sealed_keys(key, secret)
        buffer = io.BytesIO()
        np.savez(buffer, **arrays)
        packed = buffer.getvalue()
        value = _encrypt(packed, cipher_key) if secret and self._on_disk else packed
        self._write({key: None}, {key: value})

    def get_numbers(self, keys: Sequence[str]) -> dict[str, float]:
        found: dict[str, float] = {}
        for start in range(0, len(keys), _KEYS_PER_QUERY):
            some = keys[start : start + _KEYS_PER_QUERY]
            wanted = f"number NOT NULL AND key IN ({','.join('?' * len(some))})"
            found |= self._read(f"SELECT key, number FROM entries WHERE {wanted}", some)
        return found

    def put_numbers(self, numbers: Mapping[str, float]) -> None:
        self._write(numbers, {})

    @contextmanager
    def ignored(self) -> Iterator[None]:
        """Within it nothing is found and nothing is kept, so all is computed afresh."""
        before, self._is_ignored = self._is_ignored, True
        try:
            yield
        finally:
            self._is_ignored = before

    def clear(self) -> None:
        """Forget everything, and leave none of it in the file."""
        try:
            with self._lock:
                self._database.executescript(
                    _ERASE.format("DELETE FROM blobs; DELETE FROM entries")
                )
            if self._path and not self._on_disk and self._path.exists():
                self._path.unlink()
        except (OSError, sqlite3.Error) as fault:
            raise ForensicsError(
                f"The cache could not be emptied ({fault}); close the product's other windows "
                f"and commands, and delete {self._path}."
            ) from fault

    def _read(self, query: str, keys: Sequence[str]) -> dict[str, Any]:
        if self._is_ignored:
            return {}
        try:
            with self._lock:
                found = dict(self._database.execute(query, keys))
                self._uses.update(dict.fromkeys(found, time.time_ns()))
        except sqlite3.Error:
            return {}
        if len(self._uses) >= _USES_PER_WRITE:
            self._write({}, {})
        return found

    def _write(self, entries: Mapping[str, float | None], blobs: Mapping[str, bytes]) -> None:
        if self._is_ignored:
            return
        rows = [(key, time.time_ns(), number) for key, number in entries.items()]
        # A full disk must not cost the analyst a result that is already computed.
        with suppress(sqlite3.Error), self._lock, self._database as database:
            _write_uses(database, self._uses)
            database.executemany("INSERT OR REPLACE INTO entries VALUES (?, ?, ?)", rows)
            database.executemany("INSERT OR REPLACE INTO blobs VALUES (?, ?)", blobs.items())
            _evict(database, self._limit)


def _open(path: Path | None) -> sqlite3.Connection:
    if path is not None:
        path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        if not path.exists():  # closing a file would drop this process's locks on it
            path.touch(mode=0o600)
        path.chmod(0o600)  # SQLite gives its journal the same mode
    database = sqlite3.connect(path or ":memory:", timeout=30, check_same_thread=False)
    try:
        database.executescript(_SCHEMA)
        # Version 0.1.0 kept passages and descriptions in this table, in clear.
        if database.execute("SELECT 1 FROM sqlite_master WHERE name = 'arrays'").fetchall():
            database.executescript(
                _ERASE.format("DROP TABLE IF EXISTS arrays; DROP TABLE IF EXISTS numbers")
            )
    except sqlite3.Error as fault:
        database.close()
        if path is not None and type(fault) is sqlite3.DatabaseError:  # damaged, not merely busy
            path.unlink()
        raise
    return database


def _close(database: sqlite3.Connection, uses: dict[str, int]) -> None:
    with suppress(sqlite3.Error), database:
        _write_uses(database, uses)
    database.close()


def _write_uses(database: sqlite3.Connection, uses: dict[str, int]) -> None:
    rows = [(used, key) for key, used in uses.items()]
    uses.clear()
    database.executemany("UPDATE entries SET used = ? WHERE key = ?", rows)


def _evict(database: sqlite3.Connection, limit: int) -> None:
    held = (
        "SELECT (page_count - freelist_count) * page_size"
        " FROM pragma_page_count, pragma_freelist_count, pragma_page_size"
    )
    while (excess := database.execute(held).fetchone()[0] - limit) > 0:
        if not (oldest := database.execute(_OLDEST).fetchall()):
            return
        for key, size in oldest:
            database.execute("DELETE FROM entries WHERE key = ?", [key])
            database.execute("DELETE FROM blobs WHERE key = ?", [key])
            if (excess := excess - size) <= 0:
                break


def _sealed_keys(key: str, secret: bytes) -> tuple[str, bytes]:
    """The row's key and the cipher's. The row's hides the key, against guessing of what made it."""
    if not secret:
        return key, b""
    derived = hmac.digest(secret, key.encode(), "sha512")
    return derived[:20].hex(), derived[32:]


def _encrypt(packed: bytes, key: bytes) -> bytes:
    from cryptography.hazmat.primitives.ciphers.aead import AESGCM  # absent on bare GPU hosts

    nonce = os.urandom(_NONCE_BYTES)
    return nonce + AESGCM(key).encrypt(nonce, packed, None)


def _decrypt(value: bytes, key: bytes) -> bytes:
    """Empty where the value has been damaged or altered."""
    from cryptography.exceptions import InvalidTag
    from cryptography.hazmat.primitives.ciphers.aead import AESGCM

    try:
        return AESGCM(key).decrypt(value[:_NONCE_BYTES], value[_NONCE_BYTES:], None)
    except (InvalidTag, ValueError):
        return b""
