import csv
import io
from dataclasses import replace
from datetime import date

import openpyxl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from forensics_app.intake.dates import parse_date
from forensics_app.intake.metadata import MetadataRow, read_metadata
from forensics_app.intake.pairs import read_pairs
from forensics_app.records.errors import ForensicsError

ROWS = [
    ["file", "label", "role", "tags", "created"],
    ["café, 1.jpg", "007", "prior-art", "sea; light", "1857-11-03"],
    ["sub/b.png", "", "accused", "", "2019"],
]
EXPECTED = [
    MetadataRow(0, "café, 1.jpg", "007", "prior-art", tags=("sea", "light"), created="1857-11-03"),
    MetadataRow(0, "sub/b.png", role="accused", created="2019"),
]


@pytest.fixture
def written(tmp_path):
    def write(content):
        path = tmp_path / "list.csv"
        if isinstance(content, openpyxl.Workbook):
            content.save(path)
        else:
            path.write_bytes(content.encode() if isinstance(content, str) else content)
        return path

    return write


def as_csv(rows, **dialect):
    file = io.StringIO()
    csv.writer(file, **dialect).writerows(rows)
    return file.getvalue()


def workbook(rows):
    book = openpyxl.Workbook()
    for row in rows:
        book.active.append(row)
    return book


def rows_of(path, **options):
    return [replace(row, line=0) for row in read_metadata(path, **options).rows]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("separator", ",;\t|")
@pytest.mark.parametrize("line_end", ["\r\n", "\r"])
def test_a_sheet_reads_the_same_however_it_was_saved(written, encoding, separator, line_end):
    rows = [["Works, by file"], [], ROWS[0], [""] * 5, *ROWS[1:], []]
    text = as_csv(rows, delimiter=separator, lineterminator=line_end)
    assert rows_of(written(text.encode(encoding))) == EXPECTED


def test_a_sheet_reads_the_same_however_it_was_typed(written):
    path = written(
        "sep=;\nDate Created ; FILE NAME ; Exhibit No. ; Role ; Keywords ; Price\n"
        '3rd Nov. 1857 ; "café, 1.jpg" ; ="007" ; Prior Art ; sea,light ; 4\n'
        "2019;sub\\b.png;;DEFENDANT\n"
    )
    assert rows_of(path) == EXPECTED
    assert read_metadata(path).notes == ("Columns that were not used: 'Price'.",)


def test_a_workbook_reads_as_it_shows(written):
    rows = [["Works"], ROWS[0], ["a", 7, "control", None, date(2019, 5, 1)], ["b", 8.0]]
    book = workbook(rows)
    book.active["B3"].number_format, book.active["E3"].number_format = "000", "mmm-yy"
    book.active["XFD1000000"].number_format = "0"
    book.active.merge_cells("C3:C4")
    book.create_sheet("Cover", 0).append(["Privileged"])
    assert read_metadata(written(book)).rows == (
        MetadataRow(3, "a", "007", "control", created="2019-05"),
        MetadataRow(4, "b", "8", "control"),
    )


def test_a_workbook_that_leaves_doubt_is_refused(written):
    book = workbook([["file", "label"], ["a", "=1+1"]])
    with pytest.raises(ForensicsError, match=r"formula without a result .* on line 2"):
        read_metadata(written(book))
    book.copy_worksheet(book.active)
    with pytest.raises(ForensicsError, match="several sheets"):
        read_metadata(written(book))


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "is empty"),
        ("name,role\na,control", "no header row that names “file”"),
        ("file,role\n", "no rows"),
        ("file,path\na,b", "several columns for “file”"),
        ("file,role\na,b,c", "more cells on line 2"),
        ('file,role\n"a,control\nb,control', "quotation mark on line 2"),
        ("file,role\na,judge", "unknown role 'judge' on line 2"),
        ("file,role\n,control", "no file on line 2"),
        ("file,role\na,control\na,accused", "differently on lines 2 and 3"),
        ("file,created\na,01/02/2024", "line 2, which could be 2024-02-01 or 2024-01-02"),
        ("file,created\na,13/02/2024\nb,02/13/2024", "day first in '13/02/2024' on line 2"),
        ("file,created\na,1/2/24", "four-digit year"),
    ],
)
def test_an_ambiguity_is_named(written, text, cause):
    with pytest.raises(ForensicsError, match=cause):
        read_metadata(written(text))


def test_the_order_of_day_and_month_comes_from_the_user_or_another_row(written):
    path = written("file,created\na,01/02/2024\nb,02/13/2024")
    assert (
        rows_of(path)[0].created == "2024-01-02" and "month first" in read_metadata(path).notes[0]
    )
    assert rows_of(written("file,created\na,1.2.2024"), day_first=True)[0].created == "2024-02-01"


@given(
    st.dates(date(1000, 1, 1)),
    st.sampled_from(
        ["%Y-%m-%d", "%Y/%m/%d 10:30", "%Y:%m:%d 07:08:09", "%Y-%m-%dT23:00:00+02:00", "%Y%m%d"]
        + ["%d.%m.%Y", "%d-%b-%Y", "%A, %B %d, %Y", "%d %B %Y"] * 2
    ),
)
def test_a_date_is_read_in_any_common_form(day, form):
    assert parse_date(day.strftime(form), day_first=True) == day.isoformat()


@pytest.mark.parametrize(
    "text", ["2023-02-30", "45321", "c. 1857", "1857?", "1857-1858", "2020-00"]
)
def test_what_is_no_date_is_not_made_into_one(text):
    with pytest.raises(ForensicsError, match="is no date"):
        parse_date(text)


@pytest.mark.parametrize(
    "text",
    [
        "a\tb\nx, 1.png\tsub/y.png\n",
        'My pairs\r\n\r\nScore,B,A\r\n1,sub\\y.png,"x, 1.png"\r\n,,\r\n',
        " A ; B \n x, 1.png ; sub/y.png ",
    ],
)
def test_pairs_are_found_beside_their_file(written, text, tmp_path):
    (pair,) = read_pairs(written(text))
    assert (pair.a, pair.b) == (tmp_path / "x, 1.png", tmp_path / "sub" / "y.png")
    assert pair.a_text == "x, 1.png"


def test_half_a_pair_is_named_by_its_line(written):
    with pytest.raises(ForensicsError, match="only one work on line 4"):
        read_pairs(written("a\tb\nx\ty\n\nz\n"))
