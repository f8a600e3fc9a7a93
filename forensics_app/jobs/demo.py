"""The example matter: the finished case that is shipped, or its comparisons made afresh."""

import lzma
import tempfile
import tomllib
from collections.abc import Iterator
from contextlib import ExitStack
from dataclasses import replace
from pathlib import Path
from typing import Any

from forensics_app.jobs.add import AddOptions, add_works
from forensics_app.jobs.analyse import analyse
from forensics_app.jobs.compare import Side, keep
from forensics_app.jobs.details import edit_work
from forensics_app.jobs.load import load_work
from forensics_app.jobs.references import case_references
from forensics_app.jobs.replay import replay
from forensics_app.records.case import Cover
from forensics_app.records.errors import ForensicsError
from forensics_app.records.paths import shipped_folder
from forensics_app.records.progress import Progress, Step, silent
from forensics_app.records.references import References
from forensics_app.records.report import CitedComparison
from forensics_app.records.request import Request, Settings
from forensics_app.store.case import Case

Planned = tuple[int, int, Request]

STORED = "finished.case.xz"

_DEFAULTS = Settings()
_CONTROLS_NOTE = (
    "Lighthouse pictures drawn for this example, all chosen before any distance was seen. "
    "One program drew all but CT-1."
)


def example_case(
    path: Path | str, progress: Progress = silent, settings: Settings = _DEFAULTS
) -> tuple[Case, list[Planned]]:
    """The example's case, and its comparisons that are still to run.

    An example that is already at `path` is taken up where it was left, with any edits. The
    finished case serves only for its own settings, since its opinions are about its own results.
    """
    folder, path = shipped_folder("casefiles") / "example", Path(path)
    if not path.exists() and _alike(settings, _DEFAULTS):
        _unpack(folder / STORED, path, progress)
    return case_from(folder, path, progress, settings)


def case_from(
    folder: Path, path: Path, progress: Progress = silent, settings: Settings = _DEFAULTS
) -> tuple[Case, list[Planned]]:
    example = read_matter(folder)
    cover = Cover(**example["matter"])
    with ExitStack() as on_failure:
        case = Case.open(path) if path.exists() else Case.create(path, cover)
        on_failure.callback(case.close)
        if not (notice := case.matter.get().notice) or not cover.notice.startswith(notice):
            raise ForensicsError(f"{path} is not the example matter; choose another folder.")
        if not case.works.count():
            _add_works(case, folder, example["works"], progress)
        files = {work["label"]: work["file"] for work in example["works"]}
        planned = []
        for pair in example["comparisons"]:
            a, b = (case.works.find(files[pair[side]]) for side in "ab")
            request = Request(settings, pair.get("only"))
            if a and b and not _is_done(case, a.id, b.id, request):
                planned.append((a.id, b.id, request))
        on_failure.pop_all()
    return case, planned


def read_matter(folder: Path) -> dict[str, Any]:
    return tomllib.loads((folder / "matter.toml").read_text(encoding="utf-8"))


def example_references(case: Case, a_id: int, b_id: int) -> References:
    return case_references(case, case.works.get(a_id), case.works.get(b_id), note=_CONTROLS_NOTE)


def run_planned(
    case: Case, planned: list[Planned], progress: Progress = silent
) -> Iterator[CitedComparison]:
    for a_id, b_id, request in planned:
        a, b = (Side(load_work(case, i), case.works.get(i)) for i in (a_id, b_id))
        references = example_references(case, a_id, b_id)
        yield keep(case, a, b, analyse(a.work, b.work, request, progress, references), references)


def short_replay(cited: CitedComparison, device: str = "auto", progress: Progress = silent) -> str:
    """Replays the finding and the distances of a run of pictures, and says how that went."""
    brief = replace(cited.result, elements=(), ladder=None, filtration=None, controls=None)
    replayed, run = replay(replace(cited, result=brief), progress, device=device), cited.run
    if replayed.outcome == "agrees":
        return (
            f"The finding and distances of {run} were measured again here, and agree with the "
            "stored ones; `forensics replay` checks the rest."
        )
    if replayed.outcome == "differs":
        said = (replayed.summary, *replayed.differences)
        return " ".join((f"{run} was measured again here, and differs from what is stored.", *said))
    other = "method" if replayed.outcome == "other_method" else "model"
    return f"{run} was made with another {other} than this installation’s, so it was not replayed."


def _alike(one: Settings, other: Settings) -> bool:
    return replace(one, device=other.device) == other


def _is_done(case: Case, a_id: int, b_id: int, request: Request) -> bool:
    return any(
        (run.a.id, run.b.id, replace(run.request, settings=request.settings))
        == (a_id, b_id, request)
        and _alike(run.request.settings, request.settings)
        for run in case.runs.select()
        if not run.status
    )


def _unpack(stored: Path, path: Path, progress: Progress) -> None:
    """The pictures' analysed forms are five times the size of the rest, so they are decoded here.

    A decoder that gives other pixels leaves no case, and the comparisons are then made afresh.
    """
    progress(Step("Unpacking the example"))
    try:
        data = lzma.decompress(stored.read_bytes())
    except (OSError, lzma.LZMAError) as error:
        raise ForensicsError(f"The example’s {stored.name} cannot be read; reinstall.") from error
    try:
        with tempfile.TemporaryDirectory(prefix=".example-", dir=path.parent) as folder:
            (partial := Path(folder, path.name)).write_bytes(data)
            with Case.open(partial) as case:
                for work in case.works.select():
                    case.runs.keep_form(load_work(case, work.id))
                is_whole = not case.verify(progress).changed
            if is_whole:
                partial.replace(path)
    except OSError as error:
        raise ForensicsError(
            f"{path} could not be created ({error.strerror}); choose another folder."
        ) from error


def _add_works(case: Case, folder: Path, works: list[dict[str, Any]], progress: Progress) -> None:
    with case.transaction():
        for work in works:
            (added,) = add_works(case, [folder / work["file"]], AddOptions(work["role"]), progress)
            if added.work is None:
                raise ForensicsError(f"The example is incomplete, so reinstall: {added.notes[0]}")
            edit_work(case, added.work.id, **{k: v for k, v in work.items() if k != "file"})
