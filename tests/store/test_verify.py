import random
import re
import shutil
import sqlite3
from contextlib import closing

import pytest

from forensics_app.jobs.load import load_work
from forensics_app.jobs.verify import verify_file
from forensics_app.records.errors import ForensicsError
from forensics_app.store.case import Case
from tests.cases import filled_case, tamper, verified


@pytest.fixture(scope="module")
def intact(tmp_path_factory):
    return filled_case(tmp_path_factory.mktemp("intact"))


@pytest.fixture
def path(intact, tmp_path):
    return tmp_path / shutil.copy(intact, tmp_path)


def test_an_intact_case_verifies_and_is_not_written_to(path):
    before = path.read_bytes()
    found = verified(path)
    assert (found.changed, found.works, found.runs, found.entries) == ((), 4, 1, 7)
    assert path.read_bytes() == before


def test_one_changed_byte_in_an_original_is_named(path, intact):
    data = bytearray(path.read_bytes())
    data[data.index((intact.parent / "files" / "advert.jpg").read_bytes()[-60:-20])] ^= 1
    path.write_bytes(data)
    (sentence,) = verified(path).changed
    assert "original of EX-2 (advert.jpg) has been altered" in sentence


SWAP = """UPDATE log SET number = -1 WHERE number = 3; UPDATE log SET number = 3 WHERE number = 4;
UPDATE log SET number = 4 WHERE number = -1"""
FORM_OF_FOX = "(SELECT digest FROM works WHERE id = 1)"


@pytest.mark.parametrize(
    ("script", "named"),
    [
        ("UPDATE runs SET result = replace(result, 'a_in_b', 'b_in_a')", "R1 differs .* result"),
        ("UPDATE runs SET distance = 0", "R1 differs .* distance"),
        ("DELETE FROM runs", "Run R1 has been removed"),
        ("UPDATE works SET role = 'accused' WHERE id = 1", r"EX-1 \(fox.png\) differs .* role"),
        ("UPDATE works SET link = 'elsewhere' WHERE id = 1", "EX-1 .* differs .* link"),
        ("UPDATE works SET reading = x'ff' WHERE id = 1", "EX-1 .* differs .* reading"),
        ("DELETE FROM works WHERE id = 4", "Work EX-4 .* has been removed"),
        ("INSERT INTO paths VALUES (9, 1, 'x.png', '/x.png')", "x.png is not accounted for"),
        ("UPDATE matter SET title = 'Other'", "The matter differs .* title"),
        ("UPDATE notes SET text = 'Other'", "Note 1 differs"),
        ("DELETE FROM blobs", "original of EX-1 .* altered"),
        (f"DELETE FROM forms WHERE digest = {FORM_OF_FOX}", "analysed form of EX-1 .* removed"),
        ("UPDATE forms SET sha256 = (SELECT sha256 FROM works WHERE id = 4)", "form .* altered"),
        ("DELETE FROM log WHERE number = 3", "Log entry 3 has been removed"),
        ("DELETE FROM log WHERE number > 5", "Log entries 6 to 7 have been removed"),
        ("DELETE FROM log WHERE number = 7; DELETE FROM notes", "Log entry 7 has been removed"),
        (SWAP, "Log entry 3 does not follow"),
        ("UPDATE log SET at = '2001-01-01T00:00:00Z' WHERE number = 2", "entry 2 does not follow"),
        ("UPDATE log SET user = 'other' WHERE number = 7", "entry 7 does not follow"),
        ("UPDATE log SET content = replace(content, 'fox', 'owl')", "log entry 2 has been edited"),
        ("UPDATE log SET content = NULL WHERE number = 7; DELETE FROM notes", "no purge records"),
        ("DELETE FROM log_head", "does not end with"),
        ("DROP TABLE paths", "could not be checked to its end"),
    ],
)
def test_tampering_is_named(path, script, named):
    tamper(path, script)
    assert re.search(named, "\n".join(verified(path).changed))


def test_later_honest_work_does_not_hide_a_cut_log(path):
    tamper(path, "DELETE FROM log WHERE number = 7; DELETE FROM notes")
    with Case.open(path) as case:
        case.notes.add("afterwards")
    assert verified(path).changed == ("Log entry 7 has been removed.",)


def test_only_a_digest_kept_outside_shows_a_log_that_was_cut_with_care(path):
    head = verified(path).head
    tamper(
        path,
        """DELETE FROM log WHERE number = 7; DELETE FROM notes;
        UPDATE log_head SET number = 6, digest = (SELECT digest FROM log WHERE number = 6)""",
    )
    assert verified(path).changed == ()
    assert "rewritten or cut short" in verify_file(path, earlier_head=head.upper()).changed[0]


@pytest.mark.parametrize(
    "statement", ["DELETE FROM log", "UPDATE log SET user = 'x'", "UPDATE log SET content = '{}'"]
)
def test_the_log_resists_a_slip_in_a_database_browser(path, statement):
    with closing(sqlite3.connect(path)) as raw, pytest.raises(sqlite3.IntegrityError):
        raw.execute(statement)


def test_a_changed_original_is_never_analysed(path):
    tamper(path, "UPDATE blobs SET data = data || x'00'")
    with Case.open(path) as case, pytest.raises(ForensicsError, match=r"changed copy|altered"):
        load_work(case, 3)


def test_a_file_that_was_cut_short_is_a_mismatch(path):
    path.write_bytes(path.read_bytes()[:20_000])
    assert "damaged" in verify_file(path).changed[0]


def evidence(path):
    with Case.open(path, write=False) as case:
        works = case.works.select()
        held = [(load_work(case, w.id).digest, *case.originals.parts(w.id)) for w in works]
        return works, held, case.runs.select(), case.runs.result(1), case.log.lines()


def test_a_flipped_bit_is_noticed_unless_it_leaves_the_evidence_as_it_was(path):
    stream, whole, before, noticed = random.Random(0), path.read_bytes(), evidence(path), 0
    used = [place for place, byte in enumerate(whole) if byte]
    for _ in range(60):
        data = bytearray(whole)
        data[stream.choice(used)] ^= 1 << stream.randrange(8)
        path.write_bytes(data)
        try:
            changed = verify_file(path).changed
        except ForensicsError as refusal:
            changed = (str(refusal),)
        assert changed or evidence(path) == before
        noticed += bool(changed)
    assert noticed > 20
