"""The functions that `forensics_app` exports."""

from os import PathLike
from pathlib import Path

from forensics_app.intake import read
from forensics_app.jobs.analyse import analyse
from forensics_app.records.request import Only, Request, Settings
from forensics_app.records.result import Comparison
from forensics_app.records.work import Kind, ReadOptions, Work


def read_work(
    path: str | PathLike[str],
    *,
    kind: Kind | None = None,
    page: int | None = None,
    encoding: str | None = None,
    password: str | None = None,
) -> Work:
    """A picture or a text, in the form in which it is analysed. Raises `ForensicsError`."""
    return read.read_work(Path(path), ReadOptions(kind, page, encoding, password))


def compare(
    a: Work, b: Work, settings: Settings | None = None, *, only: Only | None = None
) -> Comparison:
    """A is the claimant's work and B the accused. The models stay loaded for the next call."""
    return analyse(a, b, Request(settings or Settings(), only))
