import psutil
import pytest
from PIL import Image

from forensics_app.intake.read import read_bytes
from forensics_app.records.errors import Cancelled
from tests.intake.samples import (
    LINES,
    flag,
    needs_tesseract,
    noted,
    pages_of,
    pdf,
    read,
    refusal,
    saved,
    scanned_page,
    typed,
)

FULL_PAGE = b"q 600 0 0 800 0 0 cm /I Do Q "
SCAN = b"q 600 0 0 360 0 440 cm /I Do Q q 600 0 0 360 0 80 cm /I Do Q "


def test_pages_and_printed_lines_keep_their_places():
    work = read(pdf(typed(["A light-", "house stood"]), b"", typed(LINES)))
    assert pages_of(work) == ["A light-\nhouse stood", "", "\n".join(LINES)]
    assert noted(work, "read as text") and work.claims == {"PDF Author": "The Keeper"}


def test_one_page_can_be_chosen():
    data = pdf(typed(LINES[:1]), typed(LINES[1:2]))
    work = read(data, page=2)
    assert (work.text, work.first_page) == (LINES[1] + "\n", 2) and noted(work, "has 2 pages")
    assert "no page 3" in refusal(data, page=3)


def test_an_advert_in_cmyk_is_read_as_a_picture():
    panel = b"0 1 1 0 k 0 0 600 150 re f 0 0 0 1 k "
    data = pdf(FULL_PAGE + panel + typed(LINES, top=120), image=flag().convert("CMYK"))
    work = read(data)
    assert work.kind == "image" and noted(work, "read as a picture")
    red, green, blue = work.picture.getpixel((work.picture.width - 20, work.picture.height - 20))
    assert red > 220 and max(green, blue) < 50
    red, green, blue = work.picture.getpixel((20, work.picture.height // 2))
    assert blue > 140 and red < 90


def test_a_ruled_table_on_tinted_paper_is_text_and_a_drawing_with_a_caption_is_not():
    paper = b"1 .95 .8 rg 0 0 600 800 re f 0 g "
    rules = b"".join(b"50 %d 500 14 re S " % (722 - 14 * row) for row in range(30))
    assert read(pdf(paper + rules + typed(LINES))).kind == "text"
    drawing = b"100 300 m 200 700 400 700 500 300 c 300 500 l 100 300 l S "
    assert read(pdf(drawing + typed(LINES[:1], top=200))).kind == "image"


def test_white_artwork_on_no_ground_stays_visible():
    work = read(pdf(b"1 g 100 100 300 20 re f"), kind="image")
    assert work.picture.convert("L").getextrema() == (0, 255)


def test_an_arabic_ligature_keeps_its_letters_in_order():
    letters = b"1 begincodespacerange <00> <ff> endcodespacerange 3 beginbfchar "
    letters += b"<41> <0645> <42> <06440627> <43> <0633> endbfchar"
    font = b"/Subtype/Type1/BaseFont/Helvetica/ToUnicode 5 0 R"
    assert read(pdf(typed(["ABC"]), font=font, extra=letters), kind="text").text == "سلام\n"


@needs_tesseract
def test_a_scan_with_a_typed_stamp_is_recognised():
    work = read(pdf(SCAN + typed(["DEF-000123"], top=40), image=scanned_page()))
    assert work.text.splitlines()[2:4] == list(LINES[2:]) and noted(work, "Tesseract")


@needs_tesseract
def test_pictures_of_pages_are_recognised_when_text_is_asked_for():
    first, second = (scanned_page(half).resize((1400, 840)) for half in (LINES[:2], LINES[2:]))
    work = read(saved(first, "TIFF", save_all=True, append_images=[second]), kind="text")
    assert pages_of(work) == ["\n".join(LINES[:2]), "\n".join(LINES[2:])]
    assert "no legible text" in refusal(saved(flag(), "PNG"), kind="text")


def test_without_tesseract_a_scan_is_called_a_scan(no_programs):
    assert "is a scan" in refusal(pdf(SCAN, image=scanned_page()))
    assert "Tesseract" in refusal(saved(Image.new("L", (9, 9)), "PNG"), kind="text")
    mixed = read(pdf(typed(LINES), SCAN, image=scanned_page()), kind="text")
    assert noted(mixed, "Not read: 1 page") and noted(mixed, "(page 2)")


def test_a_cut_short_pdf_is_not_read_in_part():
    data = pdf(typed(LINES), typed(LINES))
    assert "cut-short PDF" in refusal(data[: data.rindex(b"endstream")])


def test_cancelling_leaves_no_process():
    def cancel(step):
        raise Cancelled

    before = psutil.Process().children()
    with pytest.raises(Cancelled):
        read_bytes(pdf(typed(LINES)), "book.pdf", progress=cancel)
    assert psutil.Process().children() == before


def test_a_module_among_the_clients_files_is_not_imported(tmp_path, monkeypatch):
    (tmp_path / "pypdfium2.py").write_text("raise SystemExit")
    monkeypatch.chdir(tmp_path)
    assert read(pdf(typed(LINES)), kind="text").text.startswith(LINES[0])
