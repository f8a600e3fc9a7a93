"""The example matter."""

import tomllib
from collections.abc import Iterator
from contextlib import ExitStack
from pathlib import Path
from typing import Any

from forensics_app.jobs.add import AddOptions, add_works
from forensics_app.jobs.analyse import analyse
from forensics_app.jobs.compare import Side, keep
from forensics_app.jobs.details import edit_work, named_work
from forensics_app.jobs.load import load_work
from forensics_app.jobs.references import case_references
from forensics_app.records.case import Cover
from forensics_app.records.errors import ForensicsError
from forensics_app.records.paths import shipped_folder
from forensics_app.records.progress import Progress, silent
from forensics_app.records.references import References
from forensics_app.records.report import CitedComparison
from forensics_app.records.request import Request, Settings
from forensics_app.store.case import Case

Planned = tuple[int, int, Request]

_DEFAULTS = Settings()
_CONTROLS_NOTE = "One independent work on the same subject, made for this example."


def example_case(
    path: Path | str, progress: Progress = silent, settings: Settings = _DEFAULTS
) -> tuple[Case, list[Planned]]:
    """The example's case, and its comparisons that are still to run.

    An example that is already at `path` is taken up where it was left, with any edits.
    """
    folder = shipped_folder("casefiles") / "example"
    example = tomllib.loads((folder / "matter.toml").read_text(encoding="utf-8"))
    cover = Cover(**example["matter"])
    with ExitStack() as on_failure:
        case = Case.open(path) if Path(path).exists() else Case.create(path, cover)
        on_failure.callback(case.close)
        if case.matter.get().notice != cover.notice:
            raise ForensicsError(f"{path} is not the example matter; choose another folder.")
        if not case.works.count():
            _add_works(case, folder, example["works"], progress)
        files = {work["label"]: work["file"] for work in example["works"]}
        planned = []
        for pair in example["comparisons"]:
            a, b = (named_work(case, files[pair[side]]) for side in "ab")
            planned.append((a.id, b.id, Request(settings, pair.get("only"))))
        done = [(run.a.id, run.b.id, run.request) for run in case.runs.select() if not run.status]
        on_failure.pop_all()
    return case, [comparison for comparison in planned if comparison not in done]


def example_references(case: Case, a_id: int, b_id: int) -> References:
    """Filtration takes minutes, and only an accused work's comparison needs it."""
    a, b = case.works.get(a_id), case.works.get(b_id)
    return case_references(case, a, b, note=_CONTROLS_NOTE) if b.role == "accused" else References()


def run_planned(
    case: Case, planned: list[Planned], progress: Progress = silent
) -> Iterator[CitedComparison]:
    for a_id, b_id, request in planned:
        a, b = (Side(load_work(case, i), case.works.get(i)) for i in (a_id, b_id))
        references = example_references(case, a_id, b_id)
        yield keep(case, a, b, analyse(a.work, b.work, request, progress, references), references)


def _add_works(case: Case, folder: Path, works: list[dict[str, Any]], progress: Progress) -> None:
    with case.transaction():
        for work in works:
            (added,) = add_works(case, [folder / work["file"]], AddOptions(work["role"]), progress)
            if added.work is None:
                raise ForensicsError(f"The example is incomplete, so reinstall: {added.notes[0]}")
            edit_work(case, added.work.id, **{k: v for k, v in work.items() if k != "file"})
