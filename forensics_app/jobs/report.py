"""The PDF report, from stored results alone."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from datetime import UTC, datetime
from functools import cache
from pathlib import Path

from forensics_app.jobs.load import analysed_work, cited_run, exhibit, finished_runs, load_work
from forensics_app.jobs.output import check_target, exporting, replacing
from forensics_app.jobs.verify import require_unchanged
from forensics_app.records.errors import ForensicsError
from forensics_app.records.progress import Progress, Step, silent
from forensics_app.records.report import (
    CitedComparison,
    Exhibit,
    ReportContent,
    ReportOptions,
    RunEntry,
)
from forensics_app.store.arrivals import THUMBNAIL_SIDE
from forensics_app.store.case import Case
from forensics_app.validation.published import published_results

_DEFAULTS = ReportOptions()
_MOST_THUMBNAILS = 60


def export_report(
    case: Case,
    path: Path | str,
    run_ids: Sequence[int] | None = None,
    options: ReportOptions = _DEFAULTS,
    progress: Progress = silent,
) -> tuple[str, ...]:
    """Cites the chosen runs, or all, and lists every one. Returns warnings for the user."""
    run_ids = finished_runs(case) if run_ids is None else list(dict.fromkeys(run_ids))
    if not run_ids:
        raise ForensicsError(f"{case.path} has no comparison to report; compare two works first.")
    labels = [case.runs.get(run_id).label for run_id in run_ids]
    with exporting(case, Path(path), "a report", labels) as partial:
        unreachable = require_unchanged(case, progress).unreachable
        content = _content(case, run_ids, hashes_verified=not unreachable, progress=progress)
        return (*unreachable, *_write(content, partial, options, progress))


def export_without_case(
    comparisons: Sequence[CitedComparison],
    path: Path,
    options: ReportOptions = _DEFAULTS,
    progress: Progress = silent,
) -> tuple[str, ...]:
    check_target(path)
    content = ReportContent(tuple(comparisons), datetime.now(UTC), validation=published_results())
    with replacing(path) as partial:
        return _write(content, partial, options, progress)


def _content(
    case: Case, run_ids: Sequence[int], hashes_verified: bool, progress: Progress
) -> ReportContent:
    load, comparisons = cache(analysed_work), []
    for done, run_id in enumerate(run_ids):
        progress(Step("Gathering results", done, len(run_ids)))
        comparisons.append(cited_run(case, run_id, load))
    compared = {side.label: side for cited in comparisons for side in (cited.a, cited.b)}
    runs = (
        RunEntry(
            run.label,
            run.at,
            run.a.label,
            run.b.label,
            run.request,
            None if run.status else case.runs.result(run.id),
            run.status,
        )
        for run in case.runs.select()
    )
    return ReportContent(
        tuple(comparisons),
        datetime.now(UTC),
        cover=case.matter.get(),
        exhibits=tuple(_exhibits(case, compared, progress)),
        runs=tuple(runs),
        custody=tuple(case.log.lines()),
        validation=published_results(),
        hashes_verified=hashes_verified,
    )


def _exhibits(case: Case, compared: dict[str, Exhibit], progress: Progress) -> Iterator[Exhibit]:
    """Thumbnails are drawn from the checked originals, since previews are not evidence."""
    works = case.works.select()
    others = [work.id for work in works if work.kind == "image" and work.label not in compared]
    small = {}
    for done, work_id in enumerate(others if len(others) <= _MOST_THUMBNAILS else ()):
        progress(Step("Drawing thumbnails", done, len(others)))
        with suppress(ForensicsError):  # a supporting exhibit, or a linked file that is away
            loaded = load_work(case, work_id)
            if loaded.picture is not None:
                loaded.picture.thumbnail((THUMBNAIL_SIDE, THUMBNAIL_SIDE))
                small[work_id] = replace(loaded)  # a copy forgets the full picture's digest
    for work in works:
        yield compared.get(work.label) or exhibit(work, small.get(work.id))


def _write(
    content: ReportContent, path: Path, options: ReportOptions, progress: Progress
) -> tuple[str, ...]:
    progress(Step("Writing the report"))
    from forensics_app.reporting.pdf import write_pdf  # WeasyPrint takes seconds to import

    return write_pdf(content, path, options)
