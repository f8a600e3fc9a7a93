"""A schedule of uses as JSON, as a spreadsheet, as a PDF and as pictures. No model is loaded."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from datetime import UTC, datetime
from functools import cache, lru_cache, partial
from pathlib import Path
from typing import Any

from forensics_app.jobs.output import SCHEDULE, exporting, replacing
from forensics_app.jobs.places import file_part, stored_part
from forensics_app.jobs.read import AskPassword
from forensics_app.jobs.redaction import redacted_schedule
from forensics_app.jobs.search_export import member_json, use_json
from forensics_app.jobs.shapes import SCHEMA_VERSION
from forensics_app.jobs.verify import require_unchanged
from forensics_app.records.codec import to_plain
from forensics_app.records.progress import Progress, Step, silent
from forensics_app.records.report import ReportOptions
from forensics_app.records.schedule import Place, Schedule, Side
from forensics_app.records.search import Form
from forensics_app.records.uses import PicturedUse, ScheduleContent
from forensics_app.records.work import Work
from forensics_app.store.case import Case
from forensics_app.validation.published import published_results

_DEFAULTS = ReportOptions()


def schedule_json(schedule: Schedule, label: str = "") -> dict[str, Any]:
    """Keys may be added, and never renamed or removed."""
    return {
        "schema_version": SCHEMA_VERSION,
        "counts": schedule.counts,
        "matches": [use_json(number, use) for number, use in enumerate(schedule.uses, 1)],
        "claimant": _side_json(schedule.claimant),
        "accused": _side_json(schedule.accused),
        "pairs": schedule.pairs,
        "located": schedule.located,
        "prior_art": [member_json(member) for member in schedule.prior_art],
        "request": to_plain(schedule.request),
        "encoders": schedule.encoders,
        "method": to_plain(schedule.method),
        "warnings": list(schedule.warnings),
        "search": label or None,
    }


def cited_schedule(case: Case, search_id: int, date: datetime) -> ScheduleContent:
    """What may be printed of a stored schedule. Its pictures are read later: keep the case open."""
    return ScheduleContent(
        redacted_schedule(case, case.searches.schedule(search_id)),
        date,
        _sparing(partial(stored_part, case)),
        f"S{search_id}",
        case.matter.get(),
        case.review.hit_marks(search_id),
        published_results(),
    )


def pictured_uses(case: Case, search_id: int) -> Iterator[PicturedUse]:
    """Each row of a stored schedule with its two pictures or texts, one pair at a time."""
    content = cited_schedule(case, search_id, datetime.now(UTC))
    for number, use in enumerate(content.schedule.uses, 1):
        a, b = content.part(use.a), content.part(use.b)
        assert a is not None and b is not None
        yield PicturedUse(number, use, a, b, content.marks.get(number))


def export_schedule(
    case: Case,
    search_id: int,
    path: Path,
    form: Form,
    options: ReportOptions = _DEFAULTS,
    progress: Progress = silent,
    force: bool = False,
) -> tuple[str, ...]:
    """The case is verified first, and the export is logged. Returns warnings for the user."""
    content = cited_schedule(case, search_id, datetime.now(UTC))
    with exporting(case, path, SCHEDULE, [content.label], force=force) as file:
        unreachable = require_unchanged(case, progress).unreachable
        return (*unreachable, *_write(content, file, form, options, progress))


def export_unstored(
    schedule: Schedule,
    path: Path,
    form: Form,
    ask_password: AskPassword | None,
    options: ReportOptions,
    inputs: Sequence[Path],
    what: str,
    force: bool,
) -> tuple[str, ...]:
    """Exports a schedule that has no case. The last three arguments are those of `replacing`."""
    once_a_file = cache(ask_password) if ask_password else None
    part = _sparing(partial(file_part, ask_password=once_a_file))
    content = ScheduleContent(schedule, datetime.now(UTC), part, validation=published_results())
    with replacing(path, inputs, what, force) as file:
        return _write(content, file, form, options, silent)


def _sparing(read: Callable[[Place], Work | None]) -> Callable[[Place], Work | None]:
    """Rows that follow one another mostly share a work, and often a page."""
    kept = lru_cache(4)(read)
    return lambda place: kept(replace(place, share=0, outlines=()))


def _write(
    content: ScheduleContent, path: Path, form: Form, options: ReportOptions, progress: Progress
) -> tuple[str, ...]:
    progress(Step("Writing the schedule"))
    if form == "pdf":
        from forensics_app.reporting.schedule_pdf import schedule_pdf  # slow to import

        data, warnings = schedule_pdf(content, options)
        path.write_bytes(data)
        return warnings
    from forensics_app.reporting.schedule_tables import schedule_csv, schedule_xlsx

    path.write_bytes(schedule_csv(content) if form == "csv" else schedule_xlsx(content))
    return ()


def _side_json(side: Side) -> dict[str, Any]:
    return {
        "name": side.name,
        "parts": side.parts,
        "analysed": [member_json(member) for member in side.analysed],
        "left_out": [
            member_json(one.work) | {"outcome": one.outcome, "reason": one.reason}
            for one in side.left_out
        ],
    }
