"""A search's ranking as CSV and XLSX, fit to serve as a schedule."""

import csv
import io
from collections.abc import Iterable, Mapping, Sequence

from openpyxl import Workbook
from openpyxl.cell import WriteOnlyCell
from openpyxl.styles import Font
from openpyxl.utils import get_column_letter

from forensics_app.records.search import Hit, Search, SearchContent
from forensics_app.reporting import search_wording as words
from forensics_app.reporting.prose import printable

Cell = str | int | float | None
Rows = Iterable[Sequence[Cell]]

_COLUMNS = {  # with their widths, in characters
    "rank": 6,
    "name": 28,
    "label": 9,
    "distance": 9,
    "finding": 14,
    "match": 13,
    "in_words": 38,
    "share_of_a": 11,
    "share_of_b": 11,
    "screen_score": 13,
    "against_unrelated": 60,
    "near_identical": 28,
    "path": 40,
    "sha256": 66,
    "query": 28,
    "query_role": 11,
    "query_sha256": 66,
    # The same in every row, so that no extract of the ranking passes for the whole portfolio.
    "files_found": 11,
    "files_duplicate": 14,
    "files_failed": 11,
    "files_screened_out": 17,
    "files_analysed": 14,
    "cautions": 80,
    "places": 30,
}
_LEFT_OUT_COLUMNS = {"name": 28, "label": 9, "outcome": 13, "reason": 70, "path": 40, "sha256": 66}
_FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r")
_LONGEST_CELL = 32_000  # characters; Excel refuses a file with more than 32,767


def search_csv(search: Search) -> bytes:
    return as_csv(_COLUMNS, _ranking(search))


def search_xlsx(content: SearchContent) -> bytes:
    search = content.search
    left_out = (
        (one.work.name, one.work.label, one.outcome, one.reason, one.work.path, one.work.sha256)
        for one in search.left_out
    )
    sentences = (
        f"Portfolio: {search.portfolio}",
        words.sides_sentence(search),
        _joined(words.counts_sentence(search), words.prior_art_sentence(search)),
        words.cluster_sentence(search.request.cluster),
        words.ORDER,
        *search.cautions,
        *words.baseline_sentences(search),
        *words.miss_sentences(search, content.validation),
    )
    sheets = {
        "Ranking": (_COLUMNS, _ranking(search)),
        "Not analysed": (_LEFT_OUT_COLUMNS, left_out),
    }
    return as_xlsx(sheets, sentences)


def as_csv(columns: Iterable[str], rows: Rows) -> bytes:
    """With the byte-order mark, without which Excel guesses the encoding."""
    file = io.StringIO()
    csv.writer(file).writerows([list(columns), *(map(_defused, row) for row in rows)])
    return file.getvalue().encode("utf-8-sig")


def as_xlsx(sheets: Mapping[str, tuple[dict[str, int], Rows]], about: Iterable[str]) -> bytes:
    """Each sheet has its columns' widths and its rows. The sentences `about` them come last."""
    book, file = Workbook(write_only=True), io.BytesIO()
    for title, (columns, rows) in sheets.items():
        _add_sheet(book, title, columns, rows)
    _add_sheet(book, "About", {"How to read this": 160}, ([one] for one in about if one))
    book.save(file)
    return file.getvalue()


def _ranking(search: Search) -> list[tuple[Cell, ...]]:
    query = words.title(search.query), search.request.query_role, search.query.sha256
    counts = search.counts.values()
    shared = words.counts_sentence(search), *search.cautions, words.prior_art_sentence(search)
    return [
        (
            rank,
            *_row(hit, search),
            *query,
            *counts,
            _joined(*shared, *hit.result.warnings),
            words.places(hit, search),
        )
        for rank, hit in enumerate(search.hits, 1)
    ]


def _joined(*sentences: str) -> str:
    return " ".join(filter(None, dict.fromkeys(sentences)))


def _row(hit: Hit, search: Search) -> tuple[Cell, ...]:
    found = hit.containment
    return (
        *(hit.work.name, hit.work.label, hit.distance and round(hit.distance, 4)),
        *(found.finding, found.match, words.finding(hit)),
        *(round(found.share_of_a, 3), round(found.share_of_b, 3)),
        *(hit.screen_score, words.against_baseline(hit, search.baseline)),
        "; ".join(member.name for member in hit.near_identical),
        *(hit.work.path, hit.work.sha256),
    )


def _defused(cell: Cell) -> Cell:
    """Puts an apostrophe before text that a spreadsheet would run, since CSV has no types."""
    if not isinstance(cell, str):
        return cell
    text = str(printable(cell))
    is_formula = text.startswith(_FORMULA_STARTS) or text.lstrip().startswith(_FORMULA_STARTS)
    return f"'{text}" if is_formula else text


def _add_sheet(book: Workbook, title: str, columns: dict[str, int], rows: Rows) -> None:
    sheet = book.create_sheet(title)
    sheet.freeze_panes = "A2"
    for number, width in enumerate(columns.values(), 1):
        sheet.column_dimensions[get_column_letter(number)].width = width

    def cell(value: Cell, bold: bool = False) -> object:
        if not isinstance(value, str):
            return value
        made = WriteOnlyCell(sheet, str(printable(value))[:_LONGEST_CELL])
        made.data_type = "s"  # openpyxl takes any text that begins with = for a formula
        if bold:
            made.font = Font(bold=True)
        return made

    sheet.append([cell(name, bold=True) for name in columns])
    for row in rows:
        sheet.append([cell(value) for value in row])
