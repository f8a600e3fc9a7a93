"""Model results by content. All of it can be computed again, so a broken cache is only a miss."""

import hashlib
import io
import sqlite3
import threading
import zipfile
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np

_SCHEMA = """
CREATE TABLE IF NOT EXISTS arrays (key TEXT PRIMARY KEY, value BLOB NOT NULL);
CREATE TABLE IF NOT EXISTS numbers (key TEXT PRIMARY KEY, value REAL NOT NULL) WITHOUT ROWID;
"""
_KEYS_PER_QUERY = 500


def cache_key(*parts: object) -> str:
    """A key from strings, numbers and tuples of them."""
    return hashlib.sha256(repr(parts).encode()).hexdigest()[:40]


class ResultCache:
    """Shared safely between threads and processes. Without a path it lives in memory."""

    def __init__(self, path: Path | None = None) -> None:
        self._lock = threading.Lock()
        try:
            self._database = self._open(path)
        except (OSError, sqlite3.Error):
            self._database = self._open(None)

    def get(self, key: str) -> dict[str, np.ndarray] | None:
        rows = self._read("SELECT value FROM arrays WHERE key = ?", [key])
        try:
            return dict(np.load(io.BytesIO(rows[0][0]), allow_pickle=False)) if rows else None
        except (ValueError, OSError, EOFError, zipfile.BadZipFile):
            return None

    def put(self, key: str, arrays: Mapping[str, Any]) -> None:
        packed = io.BytesIO()
        np.savez(packed, **arrays)
        self._write("INSERT OR REPLACE INTO arrays VALUES (?, ?)", [(key, packed.getvalue())])

    def get_numbers(self, keys: Sequence[str]) -> dict[str, float]:
        found: dict[str, float] = {}
        for start in range(0, len(keys), _KEYS_PER_QUERY):
            some = keys[start : start + _KEYS_PER_QUERY]
            marks = ",".join("?" * len(some))
            found.update(self._read(f"SELECT key, value FROM numbers WHERE key IN ({marks})", some))
        return found

    def put_numbers(self, numbers: Mapping[str, float]) -> None:
        self._write("INSERT OR REPLACE INTO numbers VALUES (?, ?)", numbers.items())

    def clear(self) -> None:
        """Forget everything, and leave none of it in the file."""
        with self._lock:
            self._database.executescript("DELETE FROM arrays; DELETE FROM numbers; VACUUM;")

    @staticmethod
    def _open(path: Path | None) -> sqlite3.Connection:
        if path is not None:
            path.parent.mkdir(parents=True, exist_ok=True)
        database = sqlite3.connect(path or ":memory:", timeout=30, check_same_thread=False)
        database.executescript(_SCHEMA)
        return database

    def _read(self, query: str, values: Sequence[str]) -> list[Any]:
        try:
            with self._lock:
                return self._database.execute(query, values).fetchall()
        except sqlite3.Error:
            return []

    def _write(self, statement: str, rows: Iterable[tuple[str, object]]) -> None:
        try:
            with self._lock, self._database:
                self._database.executemany(statement, rows)
        except sqlite3.Error:
            return  # a full disk must not cost the analyst a result that is already computed
