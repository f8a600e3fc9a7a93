"""The visible sheets of an XLSX file as rows of text. Run through `isolation`."""

import io
import re
from datetime import date
from typing import Any

import openpyxl
from openpyxl.utils import range_boundaries

from forensics_app.intake.archive import Archive
from forensics_app.intake.faults import Refusal
from forensics_app.intake.reading import Source
from forensics_app.intake.tables import Row, check_table_size


def read(source: Source) -> dict[str, list[Row]]:
    _check_size(Archive(source.data, "XLSX"))
    values, formulas = (
        openpyxl.load_workbook(io.BytesIO(source.data), data_only=stored, keep_links=False)
        for stored in (True, False)
    )
    return {
        sheet.title: _rows(sheet, formulas[sheet.title])
        for sheet in values.worksheets
        if sheet.sheet_state == "visible"
    }


def _check_size(archive: Archive) -> None:
    if "xl/workbook.xml" not in archive:
        raise Refusal("is no XLSX workbook; save it as XLSX or CSV")
    cells = 0
    for name in archive.names:
        if name.endswith(".xml"):
            part = archive.read(name)
            cells += part.count(b"<c ")
            for merged in re.findall(rb'<mergeCell ref="([A-Z]+\d+:[A-Z]+\d+)"', part):
                left, top, right, bottom = range_boundaries(merged.decode())
                cells += (right - left + 1) * (bottom - top + 1)
            check_table_size(0, cells)


def _rows(sheet: Any, formulas: Any) -> list[Row]:
    # The stored cells alone: `iter_rows` would make up a million for one formatted far away.
    texts = {place: _text(cell) for place, cell in sheet._cells.items() if cell.value is not None}
    for place, cell in formulas._cells.items():
        if cell.data_type == "f" and place not in texts and sheet.cell(*place).data_type == "n":
            texts[place] = "#UNCALCULATED"
    for merged in sheet.merged_cells.ranges:  # a value merged downwards holds for each row
        if text := texts.get((merged.min_row, merged.min_col)):
            texts.update(dict.fromkeys(merged.left, text))
    rows, columns = (sorted({place[axis] for place in texts}) for axis in (0, 1))
    check_table_size(len(rows), len(rows) * len(columns))
    return [(row, [texts.get((row, column), "") for column in columns]) for row in rows]


def _text(cell: Any) -> str:
    """What the cell shows, with dates in ISO form."""
    value, shown = cell.value, re.sub(r'\[.*?\]|".*?"', "", cell.number_format).lower()
    if isinstance(value, date):
        return value.isoformat()[: 10 if "d" in shown else 7 if "m" in shown else 4]
    if isinstance(value, float) and value.is_integer():
        value = int(value)
    if type(value) is int and re.fullmatch("0+", shown):
        return str(value).zfill(len(shown))
    return str(value)
