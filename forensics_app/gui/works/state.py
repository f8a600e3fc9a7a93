"""Jobs that bring works into the case, or change the ones it has."""

import time
from collections import Counter
from collections.abc import Callable, Sequence
from pathlib import Path

from forensics_app.gui.shell.workbench import Workbench
from forensics_app.jobs.add import AddOptions, add_reading, add_works
from forensics_app.jobs.details import edit_work, import_sheet
from forensics_app.jobs.purge import purge
from forensics_app.jobs.verify import relink
from forensics_app.records.case import Added, Role, WorkEntry
from forensics_app.records.progress import Progress, Step
from forensics_app.records.work import ReadOptions
from forensics_app.reporting.wording import count, series
from forensics_app.store.purge import Target

_SECONDS_BETWEEN_BATCHES = 0.3
_OUTCOMES = {
    "added": "added",
    "duplicate": "the same as another work, under a further name",
    "known": "already in the case",
    "failed": "could not be read",
}


def add_files(
    bench: Workbench,
    paths: Sequence[Path],
    options: AddOptions,
    unlock: Callable[[list[Path]], object],
) -> None:
    """Works are listed as they arrive. At the end `unlock` gets the files that want a password."""
    case = bench.case

    def work(progress: Progress) -> list[Added]:
        files: list[Added] = []
        listed, listed_at = 0, time.monotonic()
        try:
            for file in add_works(case, paths, options, progress):
                files.append(file)
                if time.monotonic() - listed_at > _SECONDS_BETWEEN_BATCHES:
                    bench.works_arrived.emit(case, files[listed:])
                    listed, listed_at = len(files), time.monotonic()
        finally:  # a cancelled import keeps what it has added
            bench.works_arrived.emit(case, files[listed:])
        return files

    def finish(files: list[Added]) -> None:
        bench.tell(_summary(files))
        unlock([file.path for file in files if file.needs_password])

    bench.jobs.submit(f"Add {paths[0].name}" if len(paths) == 1 else "Add works", work, finish)


def _summary(files: list[Added]) -> str:
    if not files:
        return "There were no files to add; choose a folder that holds pictures or texts."
    if len(files) == 1 and files[0].outcome == "added":
        return " ".join((f"Added {files[0].path.name}.", *files[0].notes))
    tally = Counter[str](file.outcome for file in files)
    parts = (
        f"{tally[outcome]:,} {words}" for outcome, words in _OUTCOMES.items() if tally[outcome]
    )
    noted = sum(file.outcome == "added" and bool(file.notes) for file in files)
    remark = (
        f" See the File tab of {count(noted, 'work')} for pages left out, conversions or guesses."
    )
    return f"{count(len(files), 'file')}: {series(parts)}.{remark if noted else ''}"


def read_again(bench: Workbench, work: WorkEntry, reading: ReadOptions) -> None:
    case = bench.case

    def finish(entry: WorkEntry) -> None:
        bench.catalogue.put([entry])
        bench.tell(f"That reading of {work.name} is the work {entry.label}.")

    bench.jobs.submit(
        f"Read {work.name} again",
        lambda progress: add_reading(case, work.id, reading, progress),
        finish,
    )


def assign_role(bench: Workbench, ids: Sequence[int], role: Role) -> None:
    case = bench.case

    def work(progress: Progress) -> None:
        edited = []
        try:
            for done, work_id in enumerate(ids):
                progress(Step("Setting roles", done, len(ids)))
                edited.append(edit_work(case, work_id, role=role))
        finally:
            bench.works_arrived.emit(case, [Added(Path(e.name), "known", e) for e in edited])

    bench.jobs.submit(f"Set the role of {count(len(ids), 'work')}", work, lambda _: None)


def import_details(bench: Workbench, sheet: Path) -> None:
    case = bench.case

    def finish(outcome: tuple[list[WorkEntry], list[str]]) -> None:
        edited, remarks = outcome
        bench.catalogue.put(edited)
        bench.tell(" ".join((f"Took details of {count(len(edited), 'work')}.", *remarks)))

    bench.jobs.submit(f"Read {sheet.name}", lambda _: import_sheet(case, sheet), finish)


def relink_works(bench: Workbench, folder: Path) -> None:
    case = bench.case

    def finish(outcome: tuple[list[WorkEntry], list[WorkEntry]]) -> None:
        found, missing = outcome
        bench.catalogue.put(found)
        bench.tell(f"Relinked {count(len(found), 'work')}; {len(missing):,} still unreachable.")

    bench.jobs.submit("Relink works", lambda progress: relink(case, folder, progress), finish)


def purge_file(bench: Workbench, target: Target, reason: str) -> None:
    case = bench.case

    def finish(sentences: list[str]) -> None:
        if isinstance(target, str):
            bench.unread.pop(Path(target), None)
            bench.unread_changed.emit()
        bench.purged.emit()
        bench.reload()
        bench.tell(" ".join(sentences))

    bench.jobs.submit("Purge a file", lambda _: purge(case, target, reason), finish)
