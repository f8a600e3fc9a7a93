"""Where the product's own files are."""

import os
import sys
from pathlib import Path
from typing import Literal

_PACKAGE = Path(__file__).resolve().parent.parent
ICON = _PACKAGE / "icon.svg"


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


def make_cache_folder() -> Path:
    """Makes it, for its owner alone. A folder that the user made and named keeps its mode."""
    folder = cache_folder()
    folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    if not os.environ.get("FORENSICS_CACHE"):
        folder.chmod(0o700)
    return folder


def reveal_pango() -> None:
    """Lets WeasyPrint find a Pango that came with this Python, or from Homebrew.

    Call it before importing WeasyPrint. A program that starts from the desktop's menu has no
    activated environment to say where they are. Linux needs no help.
    """
    beside_python = Path(sys.base_prefix)
    if sys.platform == "win32":
        if (folder := beside_python / "Library" / "bin").is_dir():
            os.environ.setdefault("WEASYPRINT_DLL_DIRECTORIES", str(folder))
    elif sys.platform == "darwin":
        folders = [beside_python / "lib", "/opt/homebrew/lib", "/usr/local/lib", "/usr/lib"]
        os.environ.setdefault("DYLD_FALLBACK_LIBRARY_PATH", ":".join(map(str, folders)))
