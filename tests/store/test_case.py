import os
import shutil
import sqlite3
import tempfile
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager
from pathlib import Path

import pytest
from sqlalchemy import event
from sqlalchemy.pool import Pool

from forensics_app.jobs.load import load_work
from forensics_app.records.errors import ForensicsError
from forensics_app.records.regions import Box, Marks, WorkMarks
from forensics_app.records.request import Request
from forensics_app.store import blobs, database
from forensics_app.store.case import Case
from forensics_app.store.faults import CaseUnwritable
from tests.cases import add, filled_case, picture_file, result_for, verified


@pytest.fixture
def path(tmp_path):
    return filled_case(tmp_path)


def test_one_file_carries_everything_to_a_colleague(path, tmp_path):
    original = (tmp_path / "files" / "advert.jpg").read_bytes()
    shutil.rmtree(tmp_path / "files")
    assert list(tmp_path.iterdir()) == [path]
    with Case.open(path.rename(tmp_path / "100% [é] #1.case")) as case:
        assert case.matter.get().title == "Fox v. Lantern"
        assert b"".join(case.originals.parts(2)) == original
        assert case.runs.result(1) == result_for(load_work(case, 1), load_work(case, 2))
        assert [note.text for note in case.notes.select()] == ["The client is vague about dates."]
        assert case.verify().changed == ()


def test_an_original_larger_than_one_part_comes_back_whole(path, tmp_path, monkeypatch):
    monkeypatch.setattr(blobs, "PART_BYTES", 100)
    file = picture_file(tmp_path / "large.png", 5)
    with Case.open(path) as case:
        (added,) = add(case, file)
        parts = list(case.originals.parts(added.work.id))
    assert len(parts) > 2
    assert b"".join(parts) == file.read_bytes()


@pytest.mark.parametrize("content", [b"", b"a letter, not a case" * 50, "other database"])
def test_other_files_are_refused_untouched(tmp_path, content):
    path = tmp_path / "a.case"
    if isinstance(content, bytes):
        path.write_bytes(content)
    else:
        with closing(sqlite3.connect(path)) as raw:
            raw.execute("CREATE TABLE t (x)")
    before = path.read_bytes()
    with pytest.raises(ForensicsError, match="not a case file"):
        Case.open(path)
    with pytest.raises(ForensicsError, match="already exists"):
        Case.create(path)
    assert (path.read_bytes(), list(tmp_path.iterdir())) == (before, [path])


def test_a_second_writer_is_refused_and_a_reader_is_not(path):
    with Case.open(path):
        with pytest.raises(CaseUnwritable, match="in use by another"):
            Case.open(path)
        with Case.open(path, write=False) as reader:
            assert reader.works.count() == 4
            with pytest.raises(CaseUnwritable, match="reading only"):
                reader.notes.add("x")
    Case.open(path).close()


def test_another_program_that_holds_the_file_gets_a_sentence(path, monkeypatch):
    monkeypatch.setattr(database, "BUSY_SECONDS", 0.01)
    with closing(sqlite3.connect(path)) as raw, Case.open(path) as case:
        raw.execute("BEGIN IMMEDIATE")
        with pytest.raises(CaseUnwritable, match="in use by another"):
            case.notes.add("x")
        raw.rollback()
        assert case.notes.add("x").text == "x"


def test_a_full_disk_gets_a_sentence_and_loses_nothing(path, tmp_path):
    def allow_no_growth(connection, _):
        connection.execute("PRAGMA max_page_count = 1")  # SQLite raises it to the present size

    before, large = path.read_bytes(), picture_file(tmp_path / "large.bmp", size=(300, 300))
    event.listen(Pool, "connect", allow_no_growth)
    try:
        with Case.open(path) as case, pytest.raises(ForensicsError, match=r"disk .* is full"):
            add(case, large)
    finally:
        event.remove(Pool, "connect", allow_no_growth)
    assert path.read_bytes() == before


@contextmanager
def without_privileges():
    """Permissions do not bind the superuser."""
    user = os.geteuid()
    os.seteuid(user or 65534)
    try:
        yield
    finally:
        os.seteuid(user)


@pytest.mark.skipif(os.name == "nt", reason="Windows has no read-only bit for folders")
@pytest.mark.parametrize(("folder_mode", "file_mode"), [(0o555, 0o666), (0o777, 0o444)])
def test_a_read_only_case_can_be_read_and_says_why_it_cannot_be_changed(
    path, folder_mode, file_mode
):
    with tempfile.TemporaryDirectory() as folder:  # pytest's own folders admit their owner alone
        copy = Path(shutil.copy(path, folder))
        copy.chmod(file_mode)
        copy.parent.chmod(folder_mode)
        with without_privileges():
            with pytest.raises(CaseUnwritable, match="read-only"), Case.open(copy) as case:
                case.notes.add("x")
            assert verified(copy).works == 4
        assert copy.read_bytes() == path.read_bytes()


def test_a_transaction_that_fails_keeps_nothing(path):
    before = path.read_bytes()
    with Case.open(path) as case, pytest.raises(ForensicsError), case.transaction():
        case.works.edit(1, title="Fox")
        case.works.edit(2, label="ex-1")
    assert path.read_bytes() == before


def test_threads_share_a_case_and_the_chain_holds(path):
    def write_and_read(number):
        case.notes.add(f"note {number}")
        return len(case.works.select())

    with Case.open(path) as case, ThreadPoolExecutor(4) as threads:
        assert set(threads.map(write_and_read, range(16))) == {4}
        assert len(case.notes.select()) == 17
    assert verified(path).changed == ()


def test_every_edit_is_logged_once_with_user_and_utc_time(path, monkeypatch):
    monkeypatch.setenv("LOGNAME", "analyst")
    with Case.open(path) as case:
        start = case.log.count()
        for _ in range(2):
            case.works.edit(1, label="P-1", role="claimant")
            case.matter.edit(court="High Court")
            case.notes.edit(1, "Dates are settled.")
        case.notes.remove(1)
        case.runs.add_unfinished(1, 3, Request(), "cancelled")
        lines = case.log.lines(start)
        assert case.verify().changed == ()
    assert [line.detail for line in lines] == [
        "EX-1: set label to “P-1”.",
        "The matter: set court to “High Court”.",
        "Changed a note.",
        "Removed a note.",
        "R2: compared P-1 with EX-3 (cancelled).",
    ]
    assert {(line.user, line.at.tzname()) for line in lines} == {("analyst", "UTC")}


@pytest.mark.parametrize(
    ("details", "cause"),
    [
        ({"label": "ex-2"}, "Another work is labelled"),
        ({"label": "  "}, "cannot be blank"),
        ({"role": "witness"}, "not a role"),
        ({"role": "supporting"}, "has been analysed"),
    ],
)
def test_details_that_would_confuse_the_record_are_refused(path, details, cause):
    with Case.open(path) as case, pytest.raises(ForensicsError, match=cause):
        case.works.edit(1, **details)


def test_search_takes_words_as_text_in_any_letter_case(path):
    with Case.open(path) as case:
        case.works.edit(3, title="ÉTÉ 100%", portfolios=["a'b"])

        def labels(**filters):
            return [work.label for work in case.works.select(**filters)]

        assert labels(search="été story") == labels(search="%") == ["EX-3"]
        assert labels(portfolio="a'b") == ["EX-3"]
        assert labels(role="unassigned", offset=1, limit=5) == ["EX-4"]
        assert case.works.count(search="_") == case.works.count(portfolio="a") == 0


def test_draft_marks_are_kept_by_pair_outside_the_log(path):
    marks = Marks(b=WorkMarks(masks=(Box(0, 0, 0.5, 0.5, "logo"),)))
    with Case.open(path) as case:
        head = case.log.head()
        case.drafts.save_marks(1, 2, Marks())
        case.drafts.save_marks(1, 2, marks)
        assert (case.drafts.marks(1, 2), case.drafts.marks(2, 1)) == (marks, Marks())
        assert case.log.head() == head
