"""The files that a user means by a list of files and folders."""

import os
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path

from forensics_app.records.progress import Progress, Step, silent

_LITTER = {
    *(".ds_store", "thumbs.db", "ehthumbs.db", "desktop.ini", "icon\r", ".localized", ".directory"),
    *("__macosx", ".spotlight-v100", ".trashes", ".fseventsd", ".temporaryitems", ".appledouble"),
    *("$recycle.bin", "system volume information", "@eadir", ".git", ".svn"),
}
_LITTER_PREFIXES = ("._", "~$", ".~lock.")

Skipped = Callable[[Path, str], None]
"""Told of a path that is passed over though it is not litter, with a sentence that says why."""


def is_litter(name: str) -> bool:
    return name.lower() in _LITTER or name.startswith(_LITTER_PREFIXES)


def walk(
    paths: Iterable[Path | str], progress: Progress = silent, skipped: Skipped | None = None
) -> Iterator[Path]:
    """Each file under the paths, in the same order on every system.

    A path that the user named is always given, even if missing, so that reading it names the
    fault. A link inside a folder is followed only to a file in that folder: a production from
    the other side must not pull in the analyst's own files. Without `skipped`, a folder that
    cannot be listed is given as it is, and fails when read.
    """
    found = 0
    for path in map(Path, paths):
        for file in _files_under(path, skipped) if os.path.isdir(path) else [path]:  # noqa: PTH112
            found += 1
            progress(Step("Finding files", found))
            yield file


def _files_under(top: Path, skipped: Skipped | None) -> Iterator[Path]:
    real_top, pending = top.resolve(), [top]
    while pending:
        folder = pending.pop()
        try:
            with os.scandir(folder) as listing:
                entries = sorted(listing, key=lambda entry: (entry.name.casefold(), entry.name))
        except OSError as error:
            if skipped is None:
                yield folder
            else:
                skipped(folder, f"{folder} could not be listed ({error.strerror}); check access.")
            continue
        folders = []
        for entry in entries:
            path = folder / entry.name
            if is_litter(entry.name):
                continue
            if not _is_link(entry):
                if entry.is_dir():
                    folders.append(path)
                else:
                    yield path
            elif not (target := Path(os.path.realpath(path))).is_relative_to(real_top):
                if skipped:
                    skipped(path, f"{path} links outside the folder; add its target by name.")
            elif not os.path.isdir(target):  # noqa: PTH112 (Path.is_dir raises without access)
                yield path
        pending.extend(reversed(folders))


def _is_link(entry: os.DirEntry[str]) -> bool:
    if entry.is_symlink():
        return True
    junction = 0xA0000003  # the reparse tag of a Windows folder link
    return os.name == "nt" and getattr(entry.stat(), "st_reparse_tag", 0) == junction
