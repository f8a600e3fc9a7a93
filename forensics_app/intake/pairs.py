"""A list of pairs to compare: a table with the columns `a` and `b`."""

import os
import unicodedata
from dataclasses import dataclass
from pathlib import Path

from forensics_app.intake.faults import Refusal, load_bytes, naming
from forensics_app.intake.limits import MAX_MARKUP_BYTES
from forensics_app.intake.tables import Columns, read_table

_COLUMNS = Columns(
    {"a": ("work a", "file a", "path a"), "b": ("work b", "file b", "path b")}, ("a", "b")
)


@dataclass(frozen=True)
class Pair:
    line: int
    a: Path  # resolved against the pairs file's folder; it may not exist
    b: Path
    a_text: str  # as typed, which may be a work's label
    b_text: str


def read_pairs(path: Path | str, encoding: str | None = None) -> list[Pair]:
    path = Path(path)
    data, pairs = load_bytes(path, MAX_MARKUP_BYTES), []
    with naming(path.name):
        for line, record in read_table(data, _COLUMNS, encoding).records:
            if len(record) < 2:
                raise Refusal(f"names only one work on line {line}; add the other or delete it")
            a, b = record["a"], record["b"]
            pairs.append(Pair(line, _locate(a, path.parent), _locate(b, path.parent), a, b))
    return pairs


def _locate(typed: str, folder: Path) -> Path:
    """A list made on one system is read on another, with other slashes and forms of accents."""
    portable = typed.replace("\\", "/").replace("\xa0", " ")
    spellings = (typed, portable, unicodedata.normalize("NFD", portable))
    return folder / next((s for s in spellings if os.path.lexists(folder / s)), portable)
