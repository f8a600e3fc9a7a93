"""Editing works' details, as a user types them or as a spreadsheet gives them."""

import unicodedata
from collections import defaultdict
from pathlib import Path
from typing import Any

from forensics_app.intake.dates import parse_date
from forensics_app.intake.metadata import MetadataRow, read_metadata
from forensics_app.records.case import WorkEntry
from forensics_app.records.errors import ForensicsError
from forensics_app.reporting.wording import series
from forensics_app.store.case import Case

DATES = ("created", "published", "obtained")
_Index = dict[str, list[tuple[str, WorkEntry]]]


def edit_work(case: Case, work_id: int, **details: Any) -> WorkEntry:
    """Dates are stored as ISO, to the year, month or day. An empty text clears a field."""
    dates = {name: parse_date(details[name]) for name in DATES if details.get(name, "").strip()}
    return case.works.edit(work_id, **details | dates)


def named_work(case: Case, label_or_name: str) -> WorkEntry:
    if (work := case.works.find(label_or_name)) is None:
        raise ForensicsError(
            f"{case.path} has no work labelled or named {label_or_name}; "
            "`forensics works` lists them."
        )
    return work


def import_sheet(
    case: Case, path: Path | str, day_first: bool | None = None, encoding: str | None = None
) -> tuple[list[WorkEntry], list[str]]:
    """Returns the works that rows were applied to, and remarks on guesses and skipped rows.

    A blank cell changes nothing. Tags, portfolios and notes are added to what a work has.
    """
    sheet = read_metadata(path, day_first, encoding)
    index, remarks = _index(case), list(sheet.notes)
    rows: dict[int, MetadataRow] = {}
    for row in sheet.rows:
        match _works_for(row.file, index):
            case []:
                remarks.append(f"Line {row.line} was skipped: no work is named {row.file}.")
            case [work] if work.id in rows:
                remarks.append(
                    f"Line {row.line} was skipped: {row.file} is a duplicate of the file on "
                    f"line {rows[work.id].line}."
                )
            case [work]:
                rows[work.id] = row
            case several:
                remarks.append(
                    f"Line {row.line} was skipped: {row.file} could be "
                    f"{series(work.label for work in several[:5])}; give its folder or label."
                )
    if not rows:
        raise ForensicsError(
            f"No row of {Path(path).name} names one work of {case.path}; "
            "add the files first, and check the sheet’s file column."
        )
    with case.transaction():
        _free_labels(case, rows)
        for work_id, row in rows.items():
            try:
                _apply(case, case.works.get(work_id), row)
            except ForensicsError as fault:
                raise ForensicsError(f"{Path(path).name}, line {row.line}: {fault}") from fault
        return [case.works.get(work_id) for work_id in rows], remarks


def _folded(path: str) -> str:
    return unicodedata.normalize("NFC", path.replace("\\", "/")).casefold()


def _index(case: Case) -> _Index:
    """From a file name or a label to the works that bear it, each with its whole path."""
    index: _Index = defaultdict(list)
    for work in case.works.select():
        for path in (f"/{work.label}", *case.works.facts(work.id).paths):
            index[_folded(path).rpartition("/")[2]].append((path, work))
    return index


def _works_for(typed: str, index: _Index) -> list[WorkEntry]:
    """The works whose paths end as typed: in that very spelling, or else in any letter case."""
    ending = "/" + typed.removeprefix("./").lstrip("/")
    named = index.get(_folded(ending).rpartition("/")[2], [])
    alike = [(path, work) for path, work in named if _folded(f"/{path}").endswith(_folded(ending))]
    exact = [(path, work) for path, work in alike if path.replace("\\", "/").endswith(ending)]
    return list({work.id: work for _, work in exact or alike}.values())


def _free_labels(case: Case, rows: dict[int, MetadataRow]) -> None:
    """A sheet may renumber exhibits, so a work that is to be relabelled first gives way."""
    for work_id, row in rows.items():
        holder = case.works.labelled(row.label) if row.label else None
        if holder and holder.id != work_id and holder.id in rows and rows[holder.id].label:
            case.works.edit(holder.id, label=f"{holder.label} (being relabelled)")


def _apply(case: Case, work: WorkEntry, row: MetadataRow) -> None:
    named = ("label", "title", "author", "source", *DATES)
    details: dict[str, Any] = {name: getattr(row, name) for name in named if getattr(row, name)}
    if row.role:
        details["role"] = "supporting" if row.role == "exhibit" else row.role
    details["tags"] = (*work.tags, *row.tags)
    details["portfolios"] = (*work.portfolios, row.portfolio or "")
    case.works.edit(work.id, **details)
    if row.note and all(note.text != row.note for note in case.notes.select(work.id)):
        case.notes.add(row.note, work.id)
