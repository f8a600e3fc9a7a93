"""What the product keeps on this computer, outside case files."""

import re
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from forensics_app.analysis.calibrations import calibrations_folder
from forensics_app.models.cache import cache_file, cache_limit, shared_cache
from forensics_app.models.hub import PUBLISHED, stored_at
from forensics_app.records.paths import cache_folder, preferences_folder


@dataclass(frozen=True)
class Kept:
    kind: str
    holds: str
    path: str
    bytes: int
    limit: int | None = None  # bytes


def list_kept() -> list[Kept]:
    if cache_file().exists():
        shared_cache()  # opening it erases an earlier version's clear text, and applies the limit
    results = "Vectors, scores and digests, and in encrypted form descriptions, texts and indexes"
    window = "The window's settings, the paths of recent cases, and the example matter"
    places = [
        ("results", results, cache_file()),
        ("validation", "Figures that `forensics validate` measured", cache_folder() / "validation"),
        (
            "calibrations",
            "The bars and rates that `forensics calibrate` measured",
            calibrations_folder(),
        ),
        ("exports", "Digests by which an earlier draft is known and may be replaced", _receipts()),
        ("preferences", window, preferences_folder()),
        *(("model", name, stored_at(name)) for name in PUBLISHED),
    ]
    return [
        Kept(kind, holds, str(path), _size(path), cache_limit() if kind == "results" else None)
        for kind, holds, path in places
    ]


def clear_kept() -> None:
    """Erases all that tells of a work or a case: results, receipts and recent cases."""
    if cache_file().exists():
        shared_cache().clear()
    for receipt in _receipts().glob("*"):  # they are empty; the folder may be the user's own
        with suppress(FileNotFoundError):
            if receipt.is_file() and not receipt.stat().st_size:
                receipt.unlink()
    if (preferences := preferences_folder() / "window.ini").is_file():
        preferences.write_bytes(re.sub(rb"(?m)^recent=.*\n?", b"", preferences.read_bytes()))


def _receipts() -> Path:
    return cache_folder() / "exports"


def _size(path: Path) -> int:
    """Calibrations lie inside the preferences' folder, and on Windows the cache does too."""
    if path.is_symlink() and not path.is_dir():  # a model's snapshot links to files beside it
        return 0
    if path.is_dir():
        apart = cache_folder(), calibrations_folder()
        return sum(_size(part) for part in path.iterdir() if part not in apart)
    return path.stat().st_size if path.exists() else 0
