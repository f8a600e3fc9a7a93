"""`forensics add`."""

import glob
from collections import Counter
from pathlib import Path
from typing import Annotated

import typer

from forensics_app.cli.groups import expand
from forensics_app.cli.options import CasePath, ask_password, read_options
from forensics_app.cli.terminal import say, showing_progress, warn
from forensics_app.records.case import Added, Role
from forensics_app.records.errors import ForensicsError
from forensics_app.records.work import ReadOptions
from forensics_app.reporting.wording import count

_OUTCOMES = {
    "added": "added",
    "duplicate": "duplicate",
    "known": "already in the case",
    "failed": "skipped",
}


@expand(reading=read_options)
def add(
    path: CasePath,
    files: Annotated[
        list[Path], typer.Argument(metavar="PATH...", help="Files and folders.", readable=False)
    ],
    reading: ReadOptions,
    role: Annotated[
        Role, typer.Option(help="A supporting exhibit may be any file, and is never analysed.")
    ] = "unassigned",
    portfolio: Annotated[
        str | None, typer.Option(metavar="NAME", help="Put the works in this portfolio.")
    ] = None,
    link: Annotated[
        bool, typer.Option("--link", help="Keep each file's path and hash, but not its bytes.")
    ] = False,
) -> None:
    """Add works to a case. Folders are read with all that they hold."""
    from forensics_app.jobs.add import AddOptions, add_works
    from forensics_app.store.case import Case

    options, counts = AddOptions(role, portfolio, link, reading, ask_password), Counter[str]()
    with Case.open(path) as case, showing_progress() as progress:
        for added in add_works(case, _with_wildcards(files), options, progress):
            if added.work is None and files == [added.path]:
                raise ForensicsError(added.notes[0])
            _tell(added)
            counts[added.outcome] += 1
    if not counts:
        raise ForensicsError("No files were found there; name a folder that holds the works.")
    if counts["failed"] == counts.total():
        raise ForensicsError("No file could be read, so nothing was added; fix those named above.")
    tally = ", ".join(f"{counts[key]:,} {words}" for key, words in _OUTCOMES.items() if counts[key])
    say(f"{count(counts.total(), 'file')}: {tally}.")


def _with_wildcards(files: list[Path]) -> list[Path]:
    """Windows leaves patterns such as *.jpg to the program. Brackets are part of a name."""
    found: list[Path] = []
    for file in files:
        is_pattern = {"*", "?"} & set(str(file)) and not file.exists()
        matches = glob.glob(str(file).replace("[", "[[]")) if is_pattern else []  # noqa: PTH207
        found += map(Path, sorted(matches)) if matches else [file]
    return found


def _tell(added: Added) -> None:
    if added.work is None:
        folder = added.path.parent
        where = "" if str(folder) in added.notes[0] or folder == Path() else f" (in {folder})"
        warn(added.notes[0] + where, "Skipped")
        return
    if added.outcome == "added":
        say(f"Added {added.path.name} as {added.work.label}.")
    elif added.outcome == "duplicate":
        say(f"Kept the name {added.path.name}: it is a duplicate of {added.work.label}.")
    for note in added.notes:
        warn(f"{added.path.name}: {note}", "Note")
