"""One writer at a time."""

import sqlite3
from contextlib import suppress
from pathlib import Path

from forensics_app.store.faults import explained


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
