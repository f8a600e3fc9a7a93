"""A search as JSON, as a spreadsheet and as a PDF. Nothing here loads a model."""

import io
from collections.abc import Callable, Sequence
from datetime import UTC, datetime
from functools import partial
from pathlib import Path
from typing import Any

from PIL import Image

from forensics_app.intake.read import read_work
from forensics_app.jobs.output import RANKING, exporting, replacing
from forensics_app.jobs.places import file_part, part_of, places_of
from forensics_app.jobs.redaction import redacted_search
from forensics_app.jobs.shapes import SCHEMA_VERSION
from forensics_app.jobs.verify import require_unchanged
from forensics_app.records.case import Cover
from forensics_app.records.codec import to_plain
from forensics_app.records.errors import ForensicsError
from forensics_app.records.progress import Progress, Step, silent
from forensics_app.records.report import ReportOptions
from forensics_app.records.schedule import Place, Use
from forensics_app.records.search import (
    Form,
    Hit,
    Member,
    Preview,
    Search,
    SearchContent,
    SearchEntry,
)
from forensics_app.records.uses import ScheduleEntry
from forensics_app.records.work import ReadOptions
from forensics_app.reporting.search_wording import rerun_phrase
from forensics_app.store.arrivals import THUMBNAIL_SIDE
from forensics_app.store.case import Case
from forensics_app.validation.published import published_results

_DEFAULTS = ReportOptions()


def search_json(search: Search, label: str = "") -> dict[str, Any]:
    """Keys may be added, and never renamed or removed."""
    models = (hit.result.provenance.model for hit in search.hits)
    return {
        "schema_version": SCHEMA_VERSION,
        "counts": search.counts,
        "ranking": [_hit_json(rank, hit) for rank, hit in enumerate(search.hits, 1)],
        "left_out": [
            member_json(one.work) | {"outcome": one.outcome, "reason": one.reason}
            for one in search.left_out
        ],
        "baseline": to_plain(search.baseline),
        "query": member_json(search.query),
        "portfolio": search.portfolio,
        "prior_art": [member_json(member) for member in search.prior_art],
        "request": to_plain(search.request),
        "model": next((to_plain(model) for model in models if model), None),
        "method": to_plain(search.method),
        "warnings": list(search.warnings),
        "search": label or None,
    }


def use_json(number: int, use: Use) -> dict[str, Any]:
    row: dict[str, Any] = {"row": number, "finding": use.finding, "match": use.match}
    for side, place in ("a", use.a), ("b", use.b):
        row |= {
            side: place.work.name,
            f"page_{side}": place.page,
            f"share_of_{side}": place.share,
            f"place_{side}": place.citation,
            f"label_{side}": place.work.label,
            f"path_{side}": place.work.path,
            f"sha256_{side}": place.work.sha256,
            f"digest_{side}": place.digest,
            f"outlines_{side}": place.outlines,
        }
    return row | {
        "reason": use.reason,
        "transform": use.transform,
        "passages": [to_plain(pair) for pair in use.passages],
        "explained_by": list(use.explained_by),
    }


def entry_json(entry: SearchEntry) -> dict[str, Any]:
    plain = to_plain(entry)
    del plain["id"]
    kind = "schedule" if isinstance(entry, ScheduleEntry) else "ranking"
    return {"search": entry.label, "kind": kind} | plain


def reruns(case: Case) -> dict[int, str]:
    """For each search that repeats an earlier one, what sets it apart from that."""
    latest: dict[object, SearchEntry] = {}
    said = {}
    for entry in case.searches.select():
        subject = type(entry), entry.query, entry.portfolio
        if earlier := latest.get(subject):
            then, now = case.searches.asked(earlier.id), case.searches.asked(entry.id)
            said[entry.id] = rerun_phrase(earlier.label, then, now)
        latest[subject] = entry
    return said


def export_search(
    case: Case,
    search_id: int,
    path: Path,
    form: Form,
    options: ReportOptions = _DEFAULTS,
    progress: Progress = silent,
    force: bool = False,
) -> tuple[str, ...]:
    """The case is verified first, and the export is logged. Returns warnings for the user."""
    label = case.searches.get(search_id).label
    search = redacted_search(case, case.searches.result(search_id))
    with exporting(case, path, RANKING, [label], force=force) as file:
        unreachable = require_unchanged(case, progress).unreachable
        content = _content(
            search, previewer(case, search, partial(stored_preview, case)), label, case.matter.get()
        )
        return (*unreachable, *_write(content, file, form, options, progress))


def export_unstored(
    search: Search,
    path: Path,
    form: Form,
    reading: ReadOptions,
    options: ReportOptions,
    inputs: Sequence[Path],
    what: str,
    force: bool,
) -> tuple[str, ...]:
    """Exports a search that has no case. The last three arguments are those of `replacing`."""
    with replacing(path, inputs, what, force) as file:
        content = _content(search, partial(_file_preview, search, reading), "", Cover())
        return _write(content, file, form, options, silent)


def stored_preview(case: Case, member: Member) -> Preview:
    jpeg = case.works.thumbnail(member.work_id or 0)
    return Image.open(io.BytesIO(jpeg)) if jpeg else case.works.opening(member.work_id or 0)


def previewer(
    case: Case, search: Search, whole: Callable[[Member], Preview], side: int = THUMBNAIL_SIDE
) -> Callable[[Member], Preview]:
    """Shows the page that a hit is on, and leaves to `whole` a file that was matched as added."""
    places = _matched_places(search)

    def preview(member: Member) -> Preview:
        place = places.get(member.work_id)
        if place is None or case.originals.digest(member.work_id or 0) == place.digest:
            return whole(member)
        try:
            return part_of(case, place).preview(side)
        except ForensicsError:
            return "(No preview.)"

    return preview


def _matched_places(search: Search) -> dict[object, Place]:
    """By work, or else by path. The query's is that of the first hit."""
    places = (place for hit in reversed(search.hits) for place in places_of(search, hit))
    return {place.work.work_id or place.work.path: place for place in places if place.part}


def _file_preview(search: Search, reading: ReadOptions, member: Member) -> Preview:
    if place := _matched_places(search).get(member.path):
        part = file_part(place)
        return part.preview(THUMBNAIL_SIDE) if part else "(No preview.)"
    try:
        work = read_work(member.path, reading)
    except ForensicsError:
        return "(No preview.)"
    if work.sha256 != member.sha256:
        return "(The file has changed since the search.)"
    return work.preview(THUMBNAIL_SIDE)


def _content(
    search: Search, preview: Callable[[Member], Preview], label: str, cover: Cover
) -> SearchContent:
    return SearchContent(search, datetime.now(UTC), preview, label, cover, published_results())


def _write(
    content: SearchContent, path: Path, form: Form, options: ReportOptions, progress: Progress
) -> tuple[str, ...]:
    progress(Step("Writing the ranking"))
    if form == "pdf":
        from forensics_app.reporting.pdf import search_pdf  # matplotlib is slow to import

        data, warnings = search_pdf(content, options)
        path.write_bytes(data)
        return warnings
    from forensics_app.reporting.search_tables import search_csv, search_xlsx

    path.write_bytes(search_csv(content.search) if form == "csv" else search_xlsx(content))
    return ()


def member_json(member: Member) -> dict[str, Any]:
    return {key: value for key, value in vars(member).items() if key != "work_id"}


def _hit_json(rank: int, hit: Hit) -> dict[str, Any]:
    found = hit.containment
    return {
        "rank": rank,
        **member_json(hit.work),
        "distance": hit.distance,
        **{key: getattr(found, key) for key in ("finding", "match", "share_of_a", "share_of_b")},
        "page_a": found.page_a,
        "page_b": found.page_b,
        "uses": [use_json(number, use) for number, use in enumerate(hit.uses, 1)],
        "reason": found.reason,
        "screen_score": hit.screen_score,
        "near_identical": [member_json(member) for member in hit.near_identical],
        "best_of_group": hit.best_of_group,
        "warnings": list(hit.result.warnings),
        "filtration": hit.result.filtration and to_plain(hit.result.filtration),
    }
