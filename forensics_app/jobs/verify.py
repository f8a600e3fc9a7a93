"""Checking a case's originals, results and custody chain, and finding links that have moved."""

from collections import defaultdict
from contextlib import suppress
from pathlib import Path

from forensics_app.intake.folders import walk
from forensics_app.records.case import Verification, WorkEntry
from forensics_app.records.errors import ForensicsError
from forensics_app.records.progress import Progress, Step, silent
from forensics_app.store.case import Case
from forensics_app.store.changes import storable
from forensics_app.store.faults import CaseDamaged
from forensics_app.store.originals import sha256_of


def verify_case(
    case: Case, progress: Progress = silent, earlier_head: str | None = None
) -> Verification:
    """It writes nothing. `earlier_head` is a digest of the chain, noted outside the case."""
    if earlier_head is not None:
        earlier_head = "".join(earlier_head.split()).lower()
        if len(earlier_head) != 64 or earlier_head.strip("0123456789abcdef"):
            raise ForensicsError(
                f"{earlier_head} is not a digest of the chain; give all 64 of its characters."
            )
    return case.verify(progress, earlier_head)


def verify_file(
    path: Path, progress: Progress = silent, earlier_head: str | None = None
) -> Verification:
    """As `verify_case`, for a file that may be too damaged to open."""
    try:
        case = Case.open(path, write=False)
    except CaseDamaged:
        return Verification(("The file is too damaged to open.",), (), 0, 0, 0, "")
    with case:
        return verify_case(case, progress, earlier_head)


def require_unchanged(case: Case, progress: Progress) -> Verification:
    """Nothing is exported from a case that has been changed behind its log."""
    verification = case.verify(progress)
    if verification.changed:
        raise failed_check(case)
    return verification


def failed_check(case: Case) -> ForensicsError:
    return ForensicsError(
        f"Nothing was exported, because {case.path} fails its check; "
        "run `forensics verify` on it to see what has changed."
    )


def relink(
    case: Case, folder: Path | str, progress: Progress = silent
) -> tuple[list[WorkEntry], list[WorkEntry]]:
    """Looks under `folder`, by hash and not by name, for each linked file that is unreachable or
    altered. Returns the works that were found, and those still missing."""
    folder = Path(folder).resolve()
    if not folder.exists():
        raise ForensicsError(f"{folder} does not exist; name the folder where the files are now.")
    lost = _lost(case, progress)
    sizes = {work.size for works in lost.values() for work in works}
    found: list[tuple[WorkEntry, Path]] = []
    for file in walk([folder], progress) if lost else ():
        with suppress(OSError):
            if file.stat().st_size in sizes and storable(str(file)) == str(file):
                found += ((work, file) for work in lost.pop(sha256_of(file) or "", ()))
    with case.transaction():
        for work, file in found:
            case.originals.relink(work.id, file)
    missing = [work for works in lost.values() for work in works]
    return [case.works.get(work.id) for work, _ in found], missing


def _lost(case: Case, progress: Progress) -> dict[str, list[WorkEntry]]:
    linked = [work for work in case.works.select() if work.link is not None]
    lost = defaultdict(list)
    for done, work in enumerate(linked):
        progress(Step("Checking links", done, len(linked)))
        try:
            case.originals.check(work.id)
        except ForensicsError:
            lost[work.sha256].append(work)
    return lost
