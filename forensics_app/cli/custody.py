"""`forensics log`, `forensics purge` and `forensics relink`."""

import sys
from pathlib import Path
from typing import Annotated

import typer

from forensics_app.cli.options import AsJson, CasePath
from forensics_app.cli.terminal import print_json, say, showing_progress, warn
from forensics_app.records.codec import to_plain
from forensics_app.records.errors import ForensicsError
from forensics_app.reporting.wording import count


def log(path: CasePath, as_json: AsJson = False) -> None:
    """Show the custody log."""
    from forensics_app.store.case import Case

    with Case.open(path, write=False) as case:
        lines = case.log.lines()
    if as_json:
        print_json([to_plain(line) for line in lines])
        return
    for line in lines:
        when = f"{line.at:%Y-%m-%d %H:%M:%S} UTC"
        say(f"{line.number:>4}  {when}  {line.user}  {line.action:<7} {line.detail}")
    if lines:
        say(f"The chain ends at {lines[-1].digest}.")


def purge(
    path: CasePath,
    work: Annotated[
        str,
        typer.Argument(
            metavar="WORK", help="A work's label or file name, or a file that could not be read."
        ),
    ],
    reason: Annotated[
        str, typer.Option(metavar="TEXT", help="Why. It stays in the log, which is disclosed.")
    ],
    yes: Annotated[bool, typer.Option("--yes", help="Do not ask first.")] = False,
) -> None:
    """Erase a work that was added by mistake, with all that names it. It cannot be undone."""
    from forensics_app.jobs import purge as job
    from forensics_app.store.case import Case

    with Case.open(path) as case:
        target = job.named_target(case, work)
        losses = job.losses(case, target)
        if not yes and (sys.stdin is None or not sys.stdin.isatty()):
            raise ForensicsError(f"{losses} A purge cannot be undone; add --yes to go ahead.")
        warn(losses, "Note")
        if not yes:
            typer.confirm("Erase for good?", abort=True, err=True)
        for sentence in job.purge(case, target, reason):
            say(sentence)


def relink(
    path: CasePath,
    folder: Annotated[
        Path, typer.Argument(metavar="FOLDER", help="Where the files are now.", readable=False)
    ],
) -> None:
    """Find linked files that have moved, by their hashes."""
    from forensics_app.jobs.relink import relink as relink_works
    from forensics_app.store.case import Case

    with Case.open(path) as case, showing_progress() as progress:
        found, missing = relink_works(case, folder, progress)
    for work in missing:
        warn(f"{work.label} ({work.name})", "Not found")
    if missing and not found:
        raise ForensicsError(f"{folder} holds none of the missing files; try another folder.")
    say(f"Relinked {count(len(found), 'work')}." if found else "Every linked file is in its place.")
