import pytest

from forensics_app.jobs.details import import_sheet
from forensics_app.records.errors import ForensicsError
from tests.cases import add, picture_file, text_file


def sheet(case, text):
    return import_sheet(case, text_file(case.path.with_name("sheet.csv"), text))


def test_a_sheet_sets_details_and_a_second_import_changes_nothing(filled):
    text = """File,Exhibit,Role,Created,Tags,Notes,Portfolio
FOX.PNG,P-1,,3 March 2019,"fox, lantern",Ask for the layers,Prints
files\\story.txt,,Prior art,1857,,,
gone.png,P-9,,,,,
"""
    edited, remarks = sheet(filled, text)
    fox, story = edited
    assert (fox.label, fox.role, fox.created) == ("P-1", "claimant", "2019-03-03")
    assert (fox.tags, fox.portfolios) == (("fox", "lantern"), ("Prints",))
    assert (story.label, story.role) == ("EX-3", "prior-art")
    assert filled.notes.select(1)[-1].text == "Ask for the layers"
    assert remarks[-1] == "Line 4 was skipped: no work is named gone.png."
    head = filled.log.head()
    sheet(filled, text)
    assert (filled.log.head(), filled.verify().changed) == (head, ())


def test_a_sheet_may_swap_labels(filled):
    edited, _ = sheet(filled, "file,label\nfox.png,EX-2\nadvert.jpg,EX-1\n")
    assert [work.label for work in edited] == ["EX-2", "EX-1"]


def test_a_name_that_two_works_bear_needs_its_folder(filled, tmp_path):
    add(filled, picture_file(tmp_path / "later" / "fox.png", 9))
    edited, remarks = sheet(filled, "file,title\nfox.png,Which\nlater/fox.png,This\n")
    assert [(work.label, work.title) for work in edited] == [("EX-5", "This")]
    assert "could be EX-1 and EX-5" in remarks[-1]


@pytest.mark.parametrize(
    ("rows", "cause"),
    [("fox.png,P\nadvert.jpg,P\n", "line 3: Another work"), ("owl.png,P\n", "No row")],
)
def test_a_sheet_that_cannot_be_applied_changes_nothing(filled, rows, cause):
    before = filled.path.read_bytes()
    with pytest.raises(ForensicsError, match=cause):
        sheet(filled, f"file,label\n{rows}")
    assert filled.path.read_bytes() == before
