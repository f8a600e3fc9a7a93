"""Where the product's own files are."""

import os
from pathlib import Path
from typing import Literal

_PACKAGE = Path(__file__).resolve().parent.parent


def shipped_folder(name: Literal["templates", "casefiles"]) -> Path:
    """Inside the package in a wheel, and beside it in a checkout."""
    inside = _PACKAGE / name
    return inside if inside.is_dir() else _PACKAGE.parent / name


def cache_folder() -> Path:
    """Holds only what can be computed again. `FORENSICS_CACHE` moves it."""
    if chosen := os.environ.get("FORENSICS_CACHE"):
        return Path(chosen)
    import platformdirs  # absent on bare GPU hosts, which never use the cache

    return platformdirs.user_cache_path("ccdae-forensics", appauthor=False)
