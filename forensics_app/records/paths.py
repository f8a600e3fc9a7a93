"""Where the product's own files are."""

import os
import sys
from pathlib import Path
from typing import Literal

_PACKAGE = Path(__file__).resolve().parent.parent
_APPLICATION = "ccdae-forensics"
ICON = _PACKAGE / "icon.svg"


def shipped_folder(name: Literal["templates", "casefiles", "docs"]) -> Path:
    """Inside the package in a wheel, and beside it in a checkout."""
    inside = _PACKAGE / name
    return inside if inside.is_dir() else _PACKAGE.parent / name


def cache_folder() -> Path:
    """Holds only what can be computed again. `FORENSICS_CACHE` moves it."""
    if chosen := os.environ.get("FORENSICS_CACHE"):
        return Path(chosen)
    import platformdirs  # absent on bare GPU hosts, which never use the cache

    return platformdirs.user_cache_path(_APPLICATION, appauthor=False)


def preferences_folder() -> Path:
    """Holds what the window remembers, and the example matter that it makes."""
    import platformdirs

    return platformdirs.user_data_path(_APPLICATION, appauthor=False)


def make_cache_folder() -> Path:
    """Makes it, for its owner alone. A folder that the user made and named keeps its mode."""
    folder = cache_folder()
    folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    if not os.environ.get("FORENSICS_CACHE"):
        folder.chmod(0o700)
    return folder


def reveal_programs() -> None:
    """Puts the programs and libraries of the conda environment that holds this Python on PATH.

    Activating it would, but neither the command nor the menu entry does so. Child processes
    inherit the change. On Windows, Pango's DLLs are found through PATH alone.
    """
    home = Path(sys.base_prefix)
    if sys.platform == "win32":
        if not (home / "Library" / "bin").is_dir():
            return
        _put_first_on_path([home / "Library" / "bin", home / "Scripts"])
        for data in (home / "share" / "tessdata", home / "Library" / "share" / "tessdata"):
            if data.is_dir():
                os.environ.setdefault("TESSDATA_PREFIX", str(data))
    elif (home / "conda-meta").is_dir():
        _put_first_on_path([home / "bin"])


def reveal_pango() -> None:
    """Lets WeasyPrint find a Pango that came with this Python, or from Homebrew.

    Call it before importing WeasyPrint. Linux needs no help.
    """
    home = Path(sys.base_prefix)
    if sys.platform == "win32":
        if (folder := home / "Library" / "bin").is_dir():
            os.environ.setdefault("WEASYPRINT_DLL_DIRECTORIES", str(folder))
        named = os.environ.get("WEASYPRINT_DLL_DIRECTORIES", "").split(";")
        _put_first_on_path([Path(folder) for folder in named if folder])
    elif sys.platform == "darwin":
        folders = [home / "lib", "/opt/homebrew/lib", "/usr/local/lib", "/usr/lib"]
        os.environ.setdefault("DYLD_FALLBACK_LIBRARY_PATH", ":".join(map(str, folders)))


def _put_first_on_path(folders: list[Path]) -> None:
    """First, because other programs bring their own builds of Pango's DLLs, which do not mix."""
    if present := [str(folder) for folder in folders if folder.is_dir()]:
        rest = os.environ.get("PATH", "").split(os.pathsep)
        os.environ["PATH"] = os.pathsep.join(dict.fromkeys([*present, *filter(None, rest)]))
