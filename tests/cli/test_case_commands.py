import hashlib

import pytest
from PIL import Image

from tests.cases import filled_case, forensics, picture_file, tamper, text_file


@pytest.fixture
def path(tmp_path):
    return filled_case(tmp_path)


def test_from_a_new_case_to_a_listed_work(tmp_path):
    path, file = tmp_path / "a.case", picture_file(tmp_path / "photo.jpg")
    assert forensics("new", path, "--title", "Fox v. Owl").code == 0
    assert forensics("works", path, "--json").json == []
    assert forensics("add", path, file, "--role", "claimant", "--portfolio", "P").code == 0
    forensics("edit", path, "photo.jpg", "--label", "C-1", "--created", "Nov 1857", "--tag", "t")

    (work,) = forensics("works", path, "--json", "--portfolio", "P").json
    sha256 = hashlib.sha256(file.read_bytes()).hexdigest()
    promised = {"label": "C-1", "name": "photo.jpg", "role": "claimant", "kind": "image"}
    assert work.items() >= (promised | {"sha256": sha256, "created": "1857-11"}).items()
    assert sha256 in forensics("works", path, "c-1").out
    matter = forensics("matter", path, "--court", "High Court", "--json").json
    assert (matter["title"], matter["court"]) == ("Fox v. Owl", "High Court")
    actions = [entry["action"] for entry in forensics("log", path, "--json").json]
    assert actions == ["create", "import", "tag", "edit", "edit"]


def test_add_fails_only_if_no_file_could_be_read(path, tmp_path):
    bad = [text_file(tmp_path / "in" / name, "") for name in ("one.png", "two.txt")]
    none = forensics("add", path, *bad)
    picture_file(tmp_path / "in" / "good.png", 9)
    some = forensics("add", path, tmp_path / "in")
    assert (none.code, some.code) == (1, 0)
    assert some.out.splitlines() == ["Added good.png as EX-5.", "3 files: 1 added, 2 skipped."]
    assert all(f"Skipped: {file.name} is empty" in some.err for file in bad)


def test_add_expands_a_pattern_as_windows_shells_do_not(path, tmp_path):
    for number in (7, 8):
        picture_file(tmp_path / "[new]" / f"{number}.png", number)
    assert forensics("add", path, tmp_path / "[new]" / "*.png").out.endswith("2 files: 2 added.\n")


def test_what_a_file_claims_is_shown_as_a_claim(path, tmp_path):
    exif = Image.Exif()
    exif[0x013B] = "A. Painter"
    Image.new("RGB", (9, 9)).save(tmp_path / "signed.jpg", exif=exif)
    forensics("add", path, tmp_path / "signed.jpg")
    assert "A. Painter" in forensics("works", path, "EX-5").out.split("What the file claims")[1]


def test_verify_tells_intact_unreachable_and_changed_apart(path, tmp_path):
    forensics("add", path, file := picture_file(tmp_path / "in" / "linked.png", 9), "--link")
    assert forensics("verify", path).out.startswith("Intact: 5 originals, 1 run")

    moved = file.parent.rename(tmp_path / "moved")
    away = forensics("verify", path)
    assert (away.code, "unreachable" in away.out, "altered" in away.out) == (1, True, False)
    assert forensics("relink", path, tmp_path / "files").code == 1
    assert forensics("relink", path, moved).out == "Relinked 1 work.\n"
    assert forensics("verify", path).code == 0

    tamper(path, "UPDATE runs SET finding = 'none'")
    changed = forensics("verify", path, "--json")
    assert changed.code == 3
    assert changed.json["changed"] == ["Run R1 differs from the log in its finding."]


def test_a_stored_result_reads_as_words_or_as_json(path):
    (listed,) = forensics("runs", path, "--json").json
    assert (listed["run"], listed["a"], listed["b"]) == ("R1", "EX-1", "EX-2")
    assert forensics("runs", path, "r1", "--json").json["distance"] == listed["distance"]
    assert "A is contained in B" in forensics("runs", path).out
    shown = forensics("runs", path, "R1").out
    for words in ("fox.png (EX-1)", "CPU", "Finding: A is contained in B", "Both works", "C1"):
        assert words in shown


def test_notes_sheets_bundles_and_purges(path, tmp_path, monkeypatch):
    monkeypatch.setenv("FORENSICS_CACHE", str(tmp_path / "cache"))
    assert forensics("notes", path, "EX-2", "--add", "Two\nlines").out == "Wrote note 2.\n"
    assert forensics("notes", path, "EX-2").out.splitlines()[-2:] == ["  Two", "  lines"]
    sheet = text_file(tmp_path / "s.csv", "file,created\nfox.png,01/02/2024\n")
    assert forensics("sheet", path, sheet).code == 1
    assert forensics("sheet", path, sheet, "--date-order", "dmy").code == 0
    assert forensics("works", path, "EX-1", "--json").json[0]["created"] == "2024-02-01"
    assert forensics("bundle", path, "-o", tmp_path / "b.zip").code == 0
    assert forensics("purge", path, "EX-2", "--reason", "In error", "--yes").code == 0
    assert "no comparison to report" in forensics("report", path, "-o", tmp_path / "r.pdf").err
    assert forensics("verify", path).code == 0


def test_extract_writes_what_is_analysed(tmp_path):
    exif = Image.Exif()
    exif[0x0112] = 6
    Image.new("RGB", (30, 10)).save(tmp_path / "turned.jpg", exif=exif)
    (tmp_path / "old.txt").write_bytes("café\r\nau lait\r\n".encode("cp1252"))
    forensics("extract", tmp_path / "turned.jpg", "-o", tmp_path / "out.PNG")
    forensics("extract", tmp_path / "old.txt", "-o", tmp_path / "out.txt", "--encoding", "cp1252")
    with Image.open(tmp_path / "out.PNG") as upright:
        assert (upright.format, upright.size) == ("PNG", (10, 30))
    assert (tmp_path / "out.txt").read_bytes() == "café\nau lait\n".encode()
