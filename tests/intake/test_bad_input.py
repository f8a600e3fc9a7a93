import gzip
import os
import subprocess
import sys

import pytest

from forensics_app.intake import limits
from forensics_app.intake.read import read_work
from forensics_app.records.errors import ForensicsError
from tests.intake import samples
from tests.intake.large_files import PAST_A_LIMIT, expanding_pdf, large_scan, long_book
from tests.intake.samples import LINES, docx_parts, read, refusal, zipped


def test_a_missing_file_and_a_folder_are_named(tmp_path):
    with pytest.raises(ForensicsError, match=r"gone \[1\]\.jpg does not exist"):
        read_work(tmp_path / "gone [1].jpg")
    with pytest.raises(ForensicsError, match="is a folder"):
        read_work(tmp_path)


@pytest.mark.skipif(not hasattr(os, "mkfifo"), reason="needs named pipes")
def test_a_pipe_is_not_waited_for(tmp_path):
    os.mkfifo(tmp_path / "pipe")
    with pytest.raises(ForensicsError, match="not an ordinary file"):
        read_work(tmp_path / "pipe")


@pytest.mark.parametrize(
    ("data", "name", "cause"),
    [
        (b"", "a.png", "is empty"),
        (b" \r\n", "a.txt", "holds no text"),
        (bytes(5000), "a.jpg", "not a picture or text"),
        (bytes(range(256)) * 9, "a.bin", "not a picture or text"),
        (b"<html><p>404 Not Found</html>", "a.jpg", "failed download"),
        (b"%!PS-Adobe-3.0", "a.eps", "EPS"),
        (b"\0\0\0\x18ftypmp42", "a.mp4", "video"),
        (zipped({"empty/": ""}), "a.zip", "holds no picture or text"),
        (gzip.compress(b"text", mtime=0), "a.gz", "archive"),
        (zipped({"xl/workbook.xml": ""}), "a.xlsx", "spreadsheet"),
        (zipped(docx_parts(""))[:-30], "a.docx", "cut-short"),
        ("text".encode("utf-16")[:-1], "a.txt", "cut short"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_each_fault_is_named_with_its_cause(data, name, cause):
    assert cause in refusal(data, name)


def test_a_text_cannot_be_read_as_a_picture():
    assert "cannot be read as a picture" in refusal("words", kind="image")


def test_a_name_cannot_steer_the_terminal(tmp_path):
    with pytest.raises(ForensicsError) as caught:
        read_work(tmp_path / "a\x1b[2J\n.png")
    assert str(caught.value).isprintable()


def test_a_scan_of_150_megapixels_passes():
    picture = read(large_scan("1", "PNG", compress_level=1)).picture
    assert picture.size == (5_000, 3_334)
    assert (picture.getpixel((2_499, 9)), picture.getpixel((2_500, 9))) == ((0,) * 3, (255,) * 3)


def test_a_book_of_1000_pages_passes():
    work = read(long_book(LINES))
    assert len(work.page_starts) == 1000
    assert work.text[work.page_starts[-1] :].startswith("Page 1000\n")


@pytest.mark.parametrize("case", PAST_A_LIMIT)
def test_a_file_past_a_limit_is_refused(case):
    assert "past the limit" in refusal(PAST_A_LIMIT[case]())


def test_a_file_too_large_is_refused_unread(tmp_path):
    with (tmp_path / "huge.tif").open("wb") as file:
        file.truncate(limits.MAX_FILE_BYTES + 1)
    with pytest.raises(ForensicsError, match="past the limit of 2,048 MB"):
        read_work(tmp_path / "huge.tif")


def test_a_renderer_is_stopped_at_the_memory_limit(monkeypatch):
    monkeypatch.setattr(limits, "MAX_RENDER_BYTES", 100 * 1024**2)
    assert "too much memory" in refusal(expanding_pdf(3))


def test_a_renderer_is_stopped_at_the_time_limit(monkeypatch):
    monkeypatch.setattr(limits, "MAX_SECONDS_PER_PAGE", 0.3)
    noise = '<filter id="f"><feTurbulence baseFrequency=".1" numOctaves="999"/></filter>'
    assert "too long" in refusal(
        samples.svg(noise + '<rect width="40" height="30" filter="url(#f)"/>')
    )


def test_importing_the_reader_loads_no_format_library():
    heavy = {"numpy", "lxml", "pypdfium2", "resvg_py", "openpyxl", "chardet", "rawpy", "psutil"}
    code = f"import sys, forensics_app.intake.read; print(sorted({heavy} & set(sys.modules)))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "[]"
