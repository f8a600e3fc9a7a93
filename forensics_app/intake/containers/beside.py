"""The files that a browser saved beside a web page."""

import os
import posixpath
import re
from pathlib import Path
from urllib.parse import unquote


def relative_path(address: str) -> str | None:
    """None for an address that leads out of the page's own folder, by any means."""
    path = posixpath.normpath(unquote(re.split("[?#]", address)[0]).replace("\\", "/"))
    leads_out = path.startswith("/") or ".." in path.split("/") or re.search("[:\0]", path)
    return None if leads_out else path


def saved_beside(address: str, folder: Path) -> Path | None:
    """The file that a browser saved for an address, if it truly lies in the page's folder."""
    if (relative := relative_path(address)) is None:
        return None
    path = folder.absolute() / relative
    is_inside = Path(os.path.realpath(path)).is_relative_to(os.path.realpath(folder))
    return path if is_inside and os.path.isfile(path) else None  # noqa: PTH113 (any name at all)
