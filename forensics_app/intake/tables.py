"""The rows of a CSV file or workbook under its header, however it was saved."""

import csv
import io
import re
import unicodedata
from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass, field
from functools import cached_property

from forensics_app.intake.faults import Refusal, empty, past_limit
from forensics_app.intake.isolation import isolated
from forensics_app.intake.limits import MAX_SHEET_CELLS, MAX_SHEET_ROWS
from forensics_app.intake.reading import Source, decode, unify_line_ends
from forensics_app.intake.sniff import sniff

Row = tuple[int, list[str]]
"""The line or row number that the user sees, and the cells."""

_SEPARATORS = "\t,;|"
_HEADER_WITHIN_ROWS = 50
_ERROR_VALUE = re.compile(r"#(N/A|REF!|VALUE!|NAME\?|DIV/0!|NUM!|NULL!|SPILL!|UNCALCULATED)")


@dataclass(frozen=True)
class Columns:
    """`headings` gives, for each column's name, the other headings that mean the same."""

    headings: Mapping[str, Collection[str]]
    required: tuple[str, ...]

    def name_of(self, heading: str) -> str | None:
        return self._names.get(_heading_key(heading))

    @cached_property
    def _names(self) -> dict[str, str]:
        return {_heading_key(h): n for n, more in self.headings.items() for h in (n, *more)}


@dataclass
class Table:
    records: list[tuple[int, dict[str, str]]] = field(default_factory=list)  # no blank cells
    notes: list[str] = field(default_factory=list)


def read_table(data: bytes, columns: Columns, encoding: str | None) -> Table:
    if not data:
        raise empty()
    table, format_name = Table(), sniff(data)
    if format_name == "ZIP":
        rows = _workbook_rows(data, columns)
    elif format_name == "text":
        rows = _text_rows(decode(data, encoding, table.notes), columns)
    else:
        raise Refusal("is no CSV or XLSX file, or is encrypted; save it as plain XLSX or CSV")
    start = _header_index(rows, columns)
    if start is None:
        raise _no_header(columns)
    header = rows[start][1]
    names = _column_names(header, columns, table.notes)
    for line, cells in rows[start + 1 :]:
        if any(cells[len(header) :]):
            raise Refusal(
                f"has more cells on line {line} than its header has; "
                "put quotation marks round a value that holds the separator"
            )
        record = {name: cell for name, cell in zip(names, cells, strict=False) if name and cell}
        if broken := next(filter(_ERROR_VALUE.fullmatch, record.values()), None):
            raise Refusal(
                f"has a formula without a result ({broken}) on line {line}; "
                "recalculate or retype the cell and save again"
            )
        if record and cells != header:
            table.records.append((line, record))
    if not table.records:
        raise Refusal("has no rows under its header; add some")
    return table


def check_table_size(rows: int, cells: int) -> None:
    if rows > MAX_SHEET_ROWS or cells > MAX_SHEET_CELLS:
        limit = f"{MAX_SHEET_ROWS:,} rows and {MAX_SHEET_CELLS:,} cells"
        raise past_limit("holds too large a table", limit)


def _heading_key(heading: str) -> str:
    return re.sub(r"\(.*\)|[\W_]", "", heading[:80].casefold())


def _tidy(cell: str) -> str:
    cell = unicodedata.normalize("NFC", cell).strip().strip("\0\u200b\ufeff\x1a").strip()
    return cell[2:-1] if re.fullmatch(r'="[^"]*"', cell) else cell  # how Excel is told "text"


def _no_header(columns: Columns) -> Refusal:
    wanted = " and ".join(f"“{name}”" for name in columns.required)
    return Refusal(f"has no header row that names {wanted}; add one above the rows")


def _header_fit(cells: list[str], columns: Columns) -> int:
    names = {columns.name_of(cell) for cell in cells[:256] if cell} - {None}
    return len(names) if names.issuperset(columns.required) else 0


def _header_index(rows: list[Row], columns: Columns) -> int | None:
    """The row that names most columns, since a title above it may name one by chance."""
    fits = [_header_fit(cells, columns) for _, cells in rows[:_HEADER_WITHIN_ROWS]]
    return fits.index(max(fits)) if any(fits) else None


def _column_names(header: list[str], columns: Columns, notes: list[str]) -> list[str | None]:
    names = [columns.name_of(heading) for heading in header]
    for name in columns.headings:
        if names.count(name) > 1:
            rivals = " and ".join(repr(h) for h, n in zip(header, names, strict=True) if n == name)
            raise Refusal(f"has several columns for “{name}” ({rivals}); rename all but one")
    if unused := [h for h, name in zip(header, names, strict=True) if h and not name]:
        notes.append(f"Columns that were not used: {', '.join(map(repr, unused[:20]))}.")
    return names


def _workbook_rows(data: bytes, columns: Columns) -> list[Row]:
    sheets: dict[str, list[Row]] = isolated("workbook", Source(data, "XLSX"))
    tidied = {
        title: [(line, list(map(_tidy, cells))) for line, cells in rows]
        for title, rows in sheets.items()
    }
    fitting = [title for title, rows in tidied.items() if _header_index(rows, columns) is not None]
    if len(fitting) > 1:
        raise Refusal(
            f"has such a table on several sheets ({', '.join(map(repr, fitting))}); "
            "save the one that you mean as a file of its own"
        )
    return tidied[fitting[0]] if fitting else []


def _text_rows(text: str, columns: Columns) -> list[Row]:
    """The separator is the one that makes a header, and what stands above that is not parsed."""
    text = unify_line_ends(text)
    check_table_size(text.count("\n") // 2, max(map(text.count, _SEPARATORS)))
    lines = re.sub(r"(?m)^```\w*$", "", text).split("\n")  # as copied from a chat or a wiki
    filled = [index for index, line in enumerate(lines) if line.strip()][:_HEADER_WITHIN_ROWS]
    best_fit, start, separator = 0, 0, ""
    for index in filled:
        for candidate in sorted(_SEPARATORS, key=lines[index].count, reverse=True):
            head = next(csv.reader([lines[index][:10_000]], delimiter=candidate), [])
            if (fit := _header_fit(head, columns)) > best_fit:
                best_fit, start, separator = fit, index, candidate
    if not best_fit:
        return []
    rows = list(_parse(lines, start, separator))
    check_table_size(len(rows), 0)
    return rows


def _parse(lines: list[str], start: int, separator: str) -> Iterator[Row]:
    # Spaces typed after a closing quotation mark would fail the strict parser.
    padding = re.compile(f'(?<=[^"{separator}]") +(?=[{separator}]|$)')
    body = io.StringIO("\n".join(padding.sub("", line) for line in lines[start:]))
    reader = csv.reader(body, delimiter=separator, skipinitialspace=True, strict=True)
    line = start + 1
    try:
        for cells in reader:
            if any(cells := list(map(_tidy, cells))):
                yield line, cells
            line = start + reader.line_num + 1
    except csv.Error as error:
        raise Refusal(
            f"has a stray or unclosed quotation mark on line {line}; "
            "close it, and double any quotation mark inside a quoted value"
        ) from error
