"""Rendering reads nothing but its own assets, and a failure loses nothing."""

import base64
import io
import threading
import zipfile
from http.server import BaseHTTPRequestHandler, HTTPServer
from urllib.request import ProxyHandler, build_opener

import pypdfium2
import pytest
from PIL import Image

from forensics_app.records.errors import ForensicsError
from forensics_app.records.report import ReportOptions
from forensics_app.reporting.assets import Assets, read_logo
from forensics_app.reporting.document import export
from forensics_app.reporting.pdf import typeset
from forensics_app.reporting.word.document import convert
from tests import builders


def red_square():
    encoded = io.BytesIO()
    Image.new("RGB", (8, 8), "red").save(encoded, "PNG")
    return encoded.getvalue()


@pytest.fixture
def outside(tmp_path):
    """The addresses of a folder and a server that hold a red square, and the server's log."""
    (tmp_path / "red.png").write_bytes(red_square())
    (tmp_path / "more.css").write_text("body::after { content: 'fetched' }")
    asked = []

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            asked.append(self.path)
            self.send_response(200)
            self.end_headers()
            self.wfile.write(red_square())

        def log_message(self, *arguments):
            pass

    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,)).start()
        try:
            address = f"http://127.0.0.1:{server.server_port}"
            with build_opener(ProxyHandler({})).open(f"{address}/working"):
                assert asked.pop() == "/working"
            yield (tmp_path.as_uri(), tmp_path.as_posix(), address), asked
        finally:
            server.shutdown()


def references_to(places):
    return "".join(
        f"""<link rel="stylesheet" href="{at}/more.css"><link rel="attachment" href="{at}/red.png">
        <style>@import "{at}/more.css"; @font-face {{ font-family: Far; src: url({at}/far.ttf) }}
        p {{ background: url({at}/red.png); font-family: Far }}</style>
        <p><a rel="attachment" href="{at}/red.png">words</a> <img src="{at}/red.png">
        <object data="{at}/red.png"></object><embed src="{at}/red.png">
        <svg width="9" height="9"><image href="{at}/red.png" width="9" height="9"/>
        <use href="{at}/shapes.svg#a"/><rect width="2" height="2"/></svg></p>"""
        for at in places
    )


def is_red_anywhere(picture):
    return any(r > 200 > g for _, (r, g, _) in picture.convert("RGB").getcolors(2**24))


def test_a_pdf_holds_nothing_from_disk_or_network(outside):
    places, asked = outside
    pdf = pypdfium2.PdfDocument(typeset(references_to(places), Assets())[0])
    assert "fetched" not in pdf[0].get_textpage().get_text_range()
    assert not is_red_anywhere(pdf[0].render().to_pil())
    assert (pdf.count_attachments(), asked) == (0, [])


def test_a_word_document_holds_nothing_from_disk_or_network(outside):
    places, asked = outside
    with zipfile.ZipFile(io.BytesIO(convert(references_to(places), Assets())[0])) as archive:
        parts = {name: archive.read(name) for name in archive.namelist()}
    drawn = [Image.open(io.BytesIO(data)) for name, data in parts.items() if "media" in name]
    assert drawn
    assert not any(map(is_red_anywhere, drawn))
    assert not any(b"fetched" in data or b"External" in data for data in parts.values())
    assert asked == []


def test_a_logo_is_drawn_from_its_own_content_alone(outside):
    places, asked = outside
    linked = "".join(f'<image href="{at}/red.png" width="9" height="9"/>' for at in places)
    shapes = f'<rect width="9" height="4" fill="blue"/>{linked}'
    drawing = f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 9 9">{shapes}</svg>'
    logo = read_logo(drawing.encode())
    assert {colour for _, colour in logo.getcolors()} >= {(0, 0, 255)}
    assert all(red <= green for _, (red, green, _) in logo.getcolors())
    assert asked == []


def test_a_picture_that_the_page_itself_holds_is_shown_unsmoothed_and_never_attached():
    held = f"data:image/png;base64,{base64.b64encode(red_square()).decode()}"
    html = f'<link rel="attachment" href="{held}"><a rel="attachment" href="{held}">a</a>'
    data, _ = typeset(f'{html}<img src="{held}">', Assets())
    pdf = pypdfium2.PdfDocument(data)
    assert is_red_anywhere(pdf[0].render().to_pil())
    assert b"/Interpolate true" not in data
    assert b"/EmbeddedFile" not in data


def test_a_failed_export_leaves_the_earlier_file_whole(tmp_path, monkeypatch):
    def full_disk(descriptor):
        raise OSError(28, "No space left on device")

    def write(path):
        content = builders.content(builders.cited(finding="none", only="containment"))
        export(content, path, ReportOptions(), lambda html, assets: (b"later", ()))

    (tmp_path / "report.pdf").write_bytes(b"earlier")
    monkeypatch.setattr("os.fsync", full_disk)
    with pytest.raises(ForensicsError, match="No space left"):
        write(tmp_path / "report.pdf")
    with pytest.raises(ForensicsError, match="a folder that exists"):
        write(tmp_path / "absent" / "report.pdf")
    assert [file.read_bytes() for file in tmp_path.iterdir()] == [b"earlier"]


def test_leaving_out_the_styles_of_footnotes_changes_nothing():
    page = "<title>T</title><ol><li>One<li>Two</ol><p>Words<q>quoted</q></p>"
    assert typeset(page, Assets()) == typeset(f"{page}<!-- footnote -->", Assets())


def test_a_firms_footnotes_keep_their_numbers():
    pdf, _ = typeset('<p>Words<span style="float: footnote">Below</span>', Assets())
    printed = pypdfium2.PdfDocument(pdf)[0].get_textpage().get_text_range()
    assert "1. Below" in printed
