"""Adding files and folders to a case."""

import hashlib
import os
import time
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

from forensics_app.intake.folders import walk
from forensics_app.intake.read import PasswordNeeded, load_bytes
from forensics_app.jobs.read import AskPassword, read_with_origin
from forensics_app.records.case import Added, Role, WorkEntry
from forensics_app.records.errors import ForensicsError
from forensics_app.records.progress import Progress, Step, silent
from forensics_app.records.work import Origin, ReadOptions, Work
from forensics_app.store.arrivals import Arrival, Reading
from forensics_app.store.case import Case
from forensics_app.store.changes import storable

# A commit waits for the disk, so files are saved in batches, and read outside the transaction.
BATCH_FILES = 100
BATCH_BYTES = 32 * 1024**2
BATCH_SECONDS = 1.0


@dataclass(frozen=True)
class AddOptions:
    role: Role = "unassigned"
    portfolio: str | None = None
    link: bool = False  # keep the path and the hash, and leave the bytes where they are
    reading: ReadOptions = field(default_factory=ReadOptions)
    ask_password: AskPassword | None = None


_DEFAULTS = AddOptions()


def add_works(
    case: Case,
    paths: Iterable[Path | str],
    options: AddOptions = _DEFAULTS,
    progress: Progress = silent,
) -> Iterator[Added]:
    """One outcome for each file, given only once it is safely in the case.

    A file that cannot be read fails alone. A case that cannot be written ends the import.
    """
    passed_over: list[Added] = []
    found = walk(
        paths, progress, lambda p, why: passed_over.append(Added(p, "failed", None, (why,)))
    )
    files = [str(path) for path in found if not case.owns(path)]
    if passed_over:
        yield from _save(case, passed_over, options.portfolio)
    batch: list[Arrival | Added] = []
    size, started = 0, time.monotonic()
    for done, path in enumerate(map(Path, files), start=1):
        progress(Step("Adding files", done - 1, len(files)))
        batch.append(item := _prepare(case, path, options, progress))
        size += len(item.data) if isinstance(item, Arrival) else 0
        is_due = size >= BATCH_BYTES or time.monotonic() - started >= BATCH_SECONDS
        if is_due or len(batch) == BATCH_FILES or done == len(files):
            yield from _save(case, batch, options.portfolio)
            batch, size, started = [], 0, time.monotonic()


def add_reading(
    case: Case, work_id: int, options: ReadOptions, progress: Progress = silent
) -> WorkEntry:
    """Another page or kind of a work's original, as a work of its own: runs may cite the first."""
    entry = case.works.get(work_id)
    path = Path(case.works.facts(work_id).paths[-1 if entry.link else 0])
    data = b"".join(case.originals.parts(work_id))
    role = "unassigned" if entry.role == "supporting" else entry.role
    choices = AddOptions(role, link=entry.link is not None, reading=options)
    arrival = read_arrival(new_arrival(path, data, choices), None, progress)[0]
    added = case.arrivals.admit(arrival).work
    assert added is not None
    return added


def new_arrival(path: Path, data: bytes, options: AddOptions) -> Arrival:
    absolute = _absolute(path)
    if options.link and storable(str(absolute)) != str(absolute):
        raise ForensicsError(
            f"{storable(str(path))} has a name that is not valid Unicode, so it cannot be linked; "
            "rename it, or add it without linking."
        )
    if not data:
        raise ForensicsError(f"{path.name} is empty (0 bytes); obtain a complete copy.")
    sha256 = hashlib.sha256(data).hexdigest()
    return Arrival(
        absolute, sha256, data, options.role, options.portfolio, options.link, options.reading
    )


def read_arrival(
    arrival: Arrival, ask: AskPassword | None, progress: Progress
) -> tuple[Arrival, Work, Origin]:
    work, origin = read_with_origin(arrival.data, arrival.path, arrival.choices, ask, progress)
    # A text is small, and may have needed a program that a colleague lacks.
    keep_form = origin.options.password is not None or (work.kind == "text" and not arrival.link)
    return replace(arrival, reading=Reading.of(work, keep_form)), work, origin


def _absolute(path: Path) -> Path:
    return Path(os.path.abspath(path))  # noqa: PTH100 (a link keeps the name that it came by)


def _prepare(case: Case, path: Path, options: AddOptions, progress: Progress) -> Arrival | Added:
    try:
        arrival = new_arrival(path, load_bytes(path), options)
    except ForensicsError as fault:
        return _failed(path, fault)
    if options.role == "supporting" or case.arrivals.twin(arrival):
        return arrival
    try:
        return read_arrival(arrival, options.ask_password, progress)[0]
    except ForensicsError as fault:
        return _failed(path, fault)


def _failed(path: Path, fault: ForensicsError) -> Added:
    return Added(path, "failed", None, (str(fault),), isinstance(fault, PasswordNeeded))


def _save(case: Case, batch: Sequence[Arrival | Added], portfolio: str | None) -> list[Added]:
    with case.transaction():
        for item in batch:
            if portfolio and isinstance(item, Added):
                case.portfolios.add_unread(portfolio, _absolute(item.path), item.notes[0])
        return [item if isinstance(item, Added) else case.arrivals.admit(item) for item in batch]
