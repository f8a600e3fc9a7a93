"""Reading a file, with its password if it needs one."""

from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

from forensics_app.intake.read import PasswordNeeded, read_bytes
from forensics_app.records.progress import Progress
from forensics_app.records.work import Origin, ReadOptions, Work

AskPassword = Callable[[Path], str | None]
"""Asked again while its answer is wrong. None, or an answer given before, gives up."""


def read_unlocking(
    data: bytes, path: Path, options: ReadOptions, ask: AskPassword | None, progress: Progress
) -> tuple[Work, bool]:
    """The work, and whether it was read with a password."""
    work, origin = read_with_origin(data, path, options, ask, progress)
    return work, origin.options.password is not None


def read_with_origin(
    data: bytes, path: Path, options: ReadOptions, ask: AskPassword | None, progress: Progress
) -> tuple[Work, Origin]:
    """The work, and its file with the password that opened it."""
    tried = {None, "", options.password}
    while True:
        try:
            work = read_bytes(data, path.name, options, progress)
            return work, Origin(data, options, path.absolute().parent)
        except PasswordNeeded:
            password = ask(path) if ask else None
            if password in tried:
                raise
            tried.add(password)
            options = replace(options, password=password)
