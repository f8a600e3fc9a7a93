"""Files written by real programs, each checked against the reading that their list gives."""

import csv
from difflib import SequenceMatcher

import pytest
from PIL import Image

from forensics_app.intake.documents import old_word
from forensics_app.intake.programs import find_program
from forensics_app.intake.read import PasswordNeeded, read_work
from forensics_app.records.work import ReadOptions
from tests.intake.samples import difference, needs_tesseract, noted


@pytest.fixture
def folder(evaluation_data):
    return evaluation_data / "formats"


def read(folder, name, **options):
    (path,) = folder.glob(f"[dit]*/{name}")
    return read_work(path, ReadOptions(**options))


def expected_words(folder, name):
    return (folder / "expected" / name).read_text(encoding="utf-8-sig").split()


def test_pictures_have_their_listed_size_and_number_of_frames(folder):
    pytest.importorskip("pillow_heif")
    with (folder / "files.tsv").open(encoding="utf-8") as file:
        rows = [row for row in csv.DictReader(file, delimiter="\t") if "stored" in row["measured"]]
    assert len(rows) == 28
    for row in rows:
        work = read_work(folder / row["file"])
        size, frames = row["measured"].split("stored ")[1].replace(",", "").split()[:2]
        size = "1800x1200" if "Landscape" in work.name else size
        assert "{}x{}".format(*work.picture.size) == size, work.name
        assert noted(work, f"has {frames} ") == (frames != "1" and work.format != "PSD"), work.name


@pytest.mark.parametrize(
    ("reference", "names", "tolerance"),
    [
        ("Landscape_1.jpg", [f"Landscape_{n}.jpg" for n in (2, 3, 4, 6, 8)], 5),
        ("hopper.jpg", ["hopper.psd", "hopper.bmp", "hopper.avif"], 8),
        ("basn6a08.png", ["basi6a08.png"], 0),
        ("iss634.gif", ["iss634.webp"], 3),
    ],
)
def test_copies_in_other_forms_look_alike(folder, reference, names, tolerance):
    picture = read(folder, reference).picture
    for name in names:
        assert difference(read(folder, name).picture, picture) <= tolerance, name


def test_tones_survive(folder):
    def grey(name):
        return read(folder, name).picture.convert("L")

    assert len(grey("basn0g16.png").getcolors()) > 100
    assert grey("pil_sample_cmyk.jpg").getpixel((90, 90)) < 20
    assert grey("tbbn3p08.png").getpixel((0, 0)) == 255
    assert grey("titlepage.svg").getextrema() == (0, 255)
    with Image.open(folder / "image" / "hopper.psd") as plain:
        assert read(folder, "hopper.psd").picture.tobytes() == plain.tobytes()


def test_texts_are_decoded_rightly(folder):
    names = [path.name for path in (folder / "text").iterdir()]
    assert len(names) == 7
    for name in names:
        assert read(folder, name).text.split() == expected_words(folder, f"{name}.utf8.txt"), name


@pytest.mark.parametrize(
    "name",
    [*(f"raw_text.{end}" for end in ("docx", "odt", "rtf", "epub")), "paragraphs_and_tables.docx"],
)
def test_documents_give_the_expected_words(folder, name):
    assert read(folder, name).text.split() == expected_words(folder, f"{name}.txt")


@pytest.mark.parametrize("program", ["antiword", "soffice"])
def test_either_converter_reads_an_old_word_file(folder, program, monkeypatch):
    if not (path := find_program(program)):
        pytest.skip(f"needs {program}")
    monkeypatch.setattr(old_word, "find_program", lambda name, *_: name == program and path)
    assert read(folder, "raw_text.doc").text.split() == expected_words(folder, "raw_text.doc.txt")


def test_notes_deletions_and_escapes(folder):
    assert "My note.\n\nThis is an endnote" in read(folder, "notes.docx").text
    assert "excessively" not in read(folder, "track_changes_deletion.docx").text
    assert read(folder, "unicode.rtf").text == "“hi”‘hi’\uf0b7αä\n"


def test_pdfs_are_read_in_order(folder):
    assert len(read(folder, "pdflatex-4-pages.pdf").page_starts) == 4
    assert read(folder, "habibi.pdf").text.count("حَبيبي") == 2
    columns = read(folder, "multicolumn.pdf").text.replace("-\n", "").replace("\n", " ")
    assert "consectetuer adipiscing elit. Ut purus elit, vestibulum ut, placerat ac," in columns


def test_an_encrypted_pdf_asks_for_its_password(folder):
    name = "libreoffice-writer-password.pdf"
    for password, words in ((None, "give its password"), ("wrong", "does not open it")):
        with pytest.raises(PasswordNeeded, match=words):
            read(folder, name, password=password)
    plain = read(folder, "002-trivial-libre-office-writer.pdf")
    assert read(folder, name, password="openpassword").text == plain.text


@needs_tesseract
def test_a_scan_with_an_empty_password_is_recognised(folder):
    words = read(folder, "ocr_text.pdf").text.split()
    expected = expected_words(folder, "ocr_text.pdf.txt")
    assert SequenceMatcher(None, words, expected, autojunk=False).ratio() > 0.9
