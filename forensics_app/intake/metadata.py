"""A spreadsheet that describes works: one row for each file."""

import re
from dataclasses import dataclass, replace
from pathlib import Path

from forensics_app.intake.dates import iso_date, shown_order
from forensics_app.intake.faults import Refusal, load_bytes, naming
from forensics_app.intake.limits import MAX_MARKUP_BYTES
from forensics_app.intake.tables import Columns, Table, read_table

_DATES = ("created", "published", "obtained")
_COLUMNS = Columns(
    {
        "file": ("file name", "path", "file path"),
        "label": ("exhibit", "exhibit label", "exhibit no", "exhibit number"),
        "role": (),
        "source": (),
        "title": (),
        "author": ("creator", "artist"),
        "portfolio": (),
        "note": ("notes", "comment", "comments"),
        "tags": ("tag", "keywords"),
        "created": ("date created", "created on", "creation date", "created date"),
        "published": ("date published", "published on", "publication date", "first published"),
        "obtained": ("date obtained", "obtained on", "obtained date", "date received"),
    },
    ("file",),
)
_ROLES = {
    **{"claimant": "claimant", "plaintiff": "claimant", "accused": "accused"},
    **{"defendant": "accused", "priorart": "prior-art", "control": "control"},
    **{"exhibit": "exhibit", "supportingexhibit": "exhibit"},
}
_NO_DATE = {"n/a", "na", "n.d.", "none", "null", "unknown", "undated", "-", "–", "—", "?"}


@dataclass(frozen=True)
class MetadataRow:
    """None, or no tags, stands for a blank cell. Dates are ISO, to the year, month or day."""

    line: int
    file: str  # with forward slashes
    label: str | None = None
    role: str | None = None  # claimant, accused, prior-art, control or exhibit
    source: str | None = None
    title: str | None = None
    author: str | None = None
    portfolio: str | None = None
    note: str | None = None
    tags: tuple[str, ...] = ()
    created: str | None = None
    published: str | None = None
    obtained: str | None = None


@dataclass(frozen=True)
class MetadataSheet:
    rows: tuple[MetadataRow, ...]
    notes: tuple[str, ...]  # each guess and each column passed over, as a sentence


def read_metadata(
    path: Path | str, day_first: bool | None = None, encoding: str | None = None
) -> MetadataSheet:
    """`day_first` says how to read 01/02/2024; without it, another row must settle that."""
    path = Path(path)
    data = load_bytes(path, MAX_MARKUP_BYTES)
    rows: dict[str, MetadataRow] = {}
    with naming(path.name):
        table = read_table(data, _COLUMNS, encoding)
        day_first = _settled_order(table) if day_first is None else day_first
        for line, record in table.records:
            row = _row(line, record, day_first)
            earlier = rows.setdefault(row.file, row)
            if replace(earlier, line=line) != row:
                raise Refusal(
                    f"describes {row.file!r} differently on lines {earlier.line} and {line}; "
                    "keep one, or give each file's folder"
                )
    return MetadataSheet(tuple(rows.values()), tuple(table.notes))


def _settled_order(table: Table) -> bool | None:
    proofs: dict[bool, str] = {}
    for line, record in table.records:
        for typed in (record[name] for name in _DATES if name in record):
            if (order := shown_order(typed)) is not None:
                proofs.setdefault(order, f"{typed!r} on line {line}")
    if len(proofs) == 2:
        raise Refusal(
            f"puts the day first in {proofs[True]} but the month first in {proofs[False]}; "
            "write its dates in the form 1857-11-03"
        )
    for order, proof in proofs.items():
        table.notes.append(f"Dates were read {'day' if order else 'month'} first, like {proof}.")
    return next(iter(proofs), None)


def _row(line: int, record: dict[str, str], day_first: bool | None) -> MetadataRow:
    fields = dict(record)
    if "file" not in fields:
        raise Refusal(f"names no file on line {line}; fill it in or delete the row")
    fields["file"] = fields["file"].replace("\\", "/")
    if typed := fields.get("role"):
        if (key := re.sub(r"[\W_]", "", typed.casefold())) not in _ROLES:
            known = ", ".join(dict.fromkeys(_ROLES.values()))
            raise Refusal(f"has the unknown role {typed!r} on line {line}; use one of {known}")
        fields["role"] = _ROLES[key]
    for name in _DATES:
        if (typed := fields.pop(name, "")) and typed.casefold() not in _NO_DATE:
            try:
                fields[name] = iso_date(typed, day_first)
            except Refusal as refusal:
                raise Refusal(f"has {typed!r} on line {line}, which {refusal}") from refusal
    tags = (tag.strip() for tag in re.split("[,;|\n]", fields.pop("tags", "")))
    return MetadataRow(line, tags=tuple(dict.fromkeys(filter(None, tags))), **fields)
