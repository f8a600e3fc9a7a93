"""Writing a file so that nothing is lost.

A file that is there is replaced only with `force`, or if it is our own unchanged export of the
same thing. Evidence, cases and their backups are never replaced.
"""

import hashlib
import json
import os
import re
import secrets
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import TYPE_CHECKING

from forensics_app.records.errors import ForensicsError
from forensics_app.records.paths import cache_folder, make_cache_folder

if TYPE_CHECKING:
    from forensics_app.store.case import Case

DRAFT = "a draft report"
FINAL = "the final report"
RANKING = "the ranking"
SCHEDULE = "the schedule"

_CASE_NAME = re.compile(r"\.case(-lock|-journal|-new|\.\w+\.bak)?$", re.IGNORECASE)
_CASE_HEADER = re.compile(rb"SQLite format 3\0.{52}CDAE", re.DOTALL)
_RECEIPTS_KEPT = 2000


def made_from(kind: str, sources: Iterable[Path]) -> str:
    """Names an export that has no case, as the `what` of `check_target` and `replacing`."""
    return json.dumps([kind, *(os.path.normcase(os.path.realpath(path)) for path in sources)])


def check_target(
    target: Path,
    case: "Case | None" = None,
    inputs: Iterable[Path] = (),
    what: str = "",
    force: bool = False,
    runs: Sequence[str] = (),
) -> None:
    """Refuses a name that cannot or must not be written. Call it before long work.

    `inputs` are the files and folders that the command reads. `what` is the thing to be written.
    """
    if os.path.isdir(target):  # noqa: PTH112 (Path.is_dir raises without access)
        raise ForensicsError(f"{target} is a folder; give the name of a file.")
    if not os.path.isdir(target.parent):  # noqa: PTH112
        raise ForensicsError(f"The folder {target.parent} does not exist; create it first.")
    with _beside(target) as probe:
        probe.touch()
        _spare_evidence(target, case, inputs)
        if not target.exists() or not target.stat().st_size:  # a script may reserve a name
            return
        if force and case is None:
            return
        sha256 = _sha256(target)
        if case is not None and case.works.with_bytes(sha256):
            raise _is_a_work(target)
        if not (force or _is_ours(sha256, case, what, runs)):
            raise ForensicsError(
                f"{target} exists already, and is not an unchanged export of the same thing; "
                "choose another name, or replace it with --force."
            )


@contextmanager
def replacing(
    target: Path, inputs: Iterable[Path] = (), what: str = "", force: bool = False
) -> Iterator[Path]:
    """Gives a path to write, which takes the target's place if nothing goes wrong."""
    inputs = tuple(inputs)
    check_target(target, None, inputs, what, force)
    with _beside(target) as partial:
        yield partial
        sha256 = _sha256(partial)
        check_target(target, None, inputs, what, force)
        partial.replace(target)
    _keep_receipt(what, sha256)


@contextmanager
def exporting(
    case: "Case",
    target: Path,
    what: str,
    runs: Sequence[str],
    draft: bool = False,
    force: bool = False,
) -> Iterator[Path]:
    """As `replacing`, and the export is logged with the file's hash. A draft's entry is private."""
    with case.transaction():  # fails now, not after the work, if the log cannot be written
        check_target(target, case, (), what, force, runs)
    with _beside(target) as partial:
        yield partial
        sha256 = _sha256(partial)
        with case.transaction():
            check_target(target, case, (), what, force, runs)
            case.log.record_export(what, target.name, sha256, runs, draft)
            partial.replace(target)


def _spare_evidence(target: Path, case: "Case | None", inputs: Iterable[Path]) -> None:
    names = (os.path.realpath(target), os.path.abspath(target))  # noqa: PTH100
    if any(map(_CASE_NAME.search, names)) or (case is not None and case.owns(target)):
        raise ForensicsError(f"{target} is the name of a case file; choose another name.")
    if case is not None and any(map(case.works.from_path, names)):
        raise _is_a_work(target)
    if not target.exists():
        return
    if not target.is_file():
        raise ForensicsError(f"{target} is not an ordinary file; choose another name.")
    # Closing an open case's file would drop SQLite's locks, so that one is not read.
    if (case is not None and target.samefile(case.path)) or _is_a_case(target):
        raise ForensicsError(f"{target} is a case file or a backup of one; choose another name.")
    places = [place.stat() for place in (target, *Path(names[0]).parents)]
    for path in _with_contents(inputs):
        with suppress(OSError, ValueError):  # an input may be a label, or a broken link
            status = path.stat()
            if any(os.path.samestat(status, place) for place in places):
                raise _is_a_work(target)


def _with_contents(paths: Iterable[Path]) -> Iterator[Path]:
    for path in paths:
        yield path
        for folder, folders, files in os.walk(path):
            yield from (Path(folder, name) for name in (*folders, *files))


def _is_a_case(path: Path) -> bool:
    with path.open("rb") as file:
        return _CASE_HEADER.match(file.read(100)) is not None


def _is_a_work(target: Path) -> ForensicsError:
    return ForensicsError(
        f"{target} is one of the works, and evidence is never replaced; choose another name."
    )


def _is_ours(sha256: str, case: "Case | None", what: str, runs: Sequence[str]) -> bool:
    """Whether these bytes are an earlier export of `what`, or a draft of that final report."""
    if case is None:
        return bool(what) and os.path.exists(_receipt(what, sha256))  # noqa: PTH110
    kinds = (what, DRAFT) if what.startswith(FINAL) else (what,)
    openings = tuple(f"Exported {kind} " for kind in kinds)
    for entry in case.log.entries():
        if entry["action"] in ("draft", "export") and sha256 in (entry["content"] or ""):
            logged = json.loads(entry["content"])
            if logged.get("sha256") == sha256 and logged["summary"].startswith(openings):
                is_search = what in (RANKING, SCHEDULE)
                return not is_search or _search_alike(case, {*runs, *logged["runs"]})
    return False


def _search_alike(case: "Case", labels: set[str]) -> bool:
    searches = (search for search in case.searches.select() if search.label in labels)
    return len({(search.query, search.portfolio) for search in searches}) == 1


def _receipt(what: str, sha256: str) -> Path:
    """An empty file, whose name tells nothing to someone who lacks the export."""
    return cache_folder() / "exports" / hashlib.sha256(f"{sha256}{what}".encode()).hexdigest()


def _keep_receipt(what: str, sha256: str) -> None:
    receipt = _receipt(what, sha256)
    with suppress(OSError):  # without it, the next run only asks for --force
        make_cache_folder()
        receipt.parent.mkdir(0o700, exist_ok=True)
        receipt.touch(0o600)
        for old in sorted(receipt.parent.iterdir(), key=os.path.getmtime)[:-_RECEIPTS_KEPT]:
            old.unlink()


def _sha256(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


@contextmanager
def _beside(target: Path) -> Iterator[Path]:
    partial = target.with_name(f".{secrets.token_hex(4)}.part")
    try:
        yield partial
    except OSError as error:
        raise ForensicsError(
            f"{target} could not be written ({error.strerror or error}); close any program that "
            "has it open, and check that its folder is writable and has room."
        ) from error
    except ForensicsError as fault:
        if partial.name not in str(fault):
            raise
        raise ForensicsError(str(fault).replace(partial.name, target.name)) from fault
    finally:
        with suppress(OSError):
            partial.unlink()
