"""A firm's own templates and logo."""

import io
import re

import pytest
from PIL import Image

from forensics_app.records.errors import ForensicsError
from forensics_app.records.paths import shipped_folder
from forensics_app.records.report import ReportOptions
from forensics_app.reporting import plates
from forensics_app.reporting.assets import Assets, read_logo
from forensics_app.reporting.document import report_html
from forensics_app.reporting.pdf import typeset, write_pdf
from forensics_app.reporting.templating import check_templates, copy_templates, render
from tests import builders
from tests.cases import forensics

CONTENT = builders.content(builders.cited(finding="none", only="containment"))


def firm(folder, files):
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(text if isinstance(text, bytes) else text.encode())
    return folder


def html(**options):
    return report_html(CONTENT, ReportOptions(**options), Assets(options.get("templates")))


def fault_of(call, *arguments, **options):
    with pytest.raises(ForensicsError) as raised:
        call(*arguments, **options)
    assert re.fullmatch(r"[^\n]+\.", str(raised.value))
    return str(raised.value)


def test_copied_templates_give_the_same_report_until_one_is_changed(tmp_path):
    assert forensics("templates", tmp_path / "firm").code == 0
    copies = list((tmp_path / "firm").rglob("*.*"))
    assert html(templates=tmp_path / "firm") == html()
    changed = tmp_path / "firm" / "parts" / "running.html"
    changed.write_bytes(b"\xef\xbb\xbf" + changed.read_bytes() + "Société {{ 6 * 7 }}".encode())
    for copy in set(copies) - {changed}:
        copy.unlink()
    assert html(templates=tmp_path / "firm").replace("Société 42", "") == html()
    assert "exists already" in fault_of(copy_templates, tmp_path / "firm")
    assert [copy for copy in copies if copy.exists()] == [changed]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("{% if %}", "Expected an expression"),
        ("{{ content.no_such }}", "no_such"),
        ("{{ 1 | no_such }}", "No filter named"),
        ("{{ 1 // 0 }}", "by zero"),
        ("{% include 'absent.html' %}", "hold absent.html"),
        ("{% include 'parts/running.html' %}", "without end"),
        ("{{ assets.font('Absent.ttf') }}", "no file named Absent.ttf"),
        ("café".encode("cp1252"), "not in UTF-8"),
    ],
)
def test_a_broken_template_names_its_file_and_line(tmp_path, text, cause):
    firm(tmp_path, {"parts/running.html": (b"\n\n" if isinstance(text, bytes) else "\n\n") + text})
    fault = fault_of(html, templates=tmp_path)
    assert f"{tmp_path / 'parts' / 'running.html'}, line 3," in fault
    assert cause in fault


def test_a_fault_that_shows_only_in_a_built_in_template_names_the_folder(tmp_path):
    fault = fault_of(html, templates=firm(tmp_path, {"parts/macros.html": ""}))
    assert re.search(r"do not work with the built-in \w+\.html, line \d+", fault)


def test_a_folder_that_overrides_nothing_is_refused(tmp_path):
    assert "does not exist" in fault_of(check_templates, tmp_path / "absent")
    assert "keep the names" in fault_of(check_templates, firm(tmp_path, {"running.html": ""}))


def test_a_draft_cannot_lose_its_mark(tmp_path):
    options = ReportOptions(templates=firm(tmp_path, {"report.html": "<p>Words</p>"}))
    assert "the word DRAFT" in fault_of(write_pdf, CONTENT, tmp_path / "report.pdf", options)


def test_what_is_ignored_or_not_fetched_is_named_with_its_line(tmp_path):
    page = '<style>\n{% include "styles/text.css" %}\n</style>\n<img src="letterhead.png">'
    rules = "p { color: red }\nh1 { colour: {{ 'blue' }} }\nh2 { margin: 1 inch }"
    firm(tmp_path, {"report.html": page, "styles/text.css": rules})
    _, warnings = typeset(render("report.html", tmp_path), Assets(tmp_path))
    places = [re.search(r"(\w+\.\w+, line \d+)", warning)[1] for warning in warnings]
    assert places == ["text.css, line 2", "text.css, line 3", "report.html, line 4"]


@pytest.mark.parametrize(
    "text",
    [
        "{% include '../private.txt' %}",
        "{% include private | string %}",
        "{{ assets.font('../../private.txt') }}",
        "{{ private.read_text() }}",
        "{{ plates.Image.open(private) }}",
        "{{ picture.save(private) }}",
        "{{ picture.__class__.__name__ }}",
    ],
)
def test_a_template_reaches_no_file(tmp_path, text):
    private = firm(tmp_path, {"private.txt": "privileged"}) / "private.txt"
    folder = firm(tmp_path / "firm", {"report.html": text, "fonts/Own.ttf": ""})
    given = {"assets": Assets(folder), "plates": plates, "picture": builders.poster().picture}
    fault = fault_of(render, "report.html", folder, private=private, **given)
    assert "report.html, line 1" in fault
    assert "privileged" not in fault


def test_a_firms_fonts_come_before_the_built_in_ones(tmp_path):
    own, other = (file.name for file in sorted(shipped_folder("templates").glob("*/*.ttf"))[:2])
    assets = Assets(firm(tmp_path, {f"fonts/{own}": "the firm's"}))
    assert assets.files[assets.font(own)][0] == b"the firm's"
    assert assets.font(other) == Assets().font(other)


def test_a_logo_keeps_its_shape_and_is_on_the_cover():
    encoded = io.BytesIO()
    Image.new("CMYK", (400, 100), (255, 0, 0, 0)).save(encoded, "JPEG")
    logo = Assets().logo(encoded.getvalue(), 160, 48)
    assert (logo.width, logo.height) == (160, 40)
    assert html(logo=encoded.getvalue()).count("<img") > html().count("<img")


@pytest.mark.parametrize(
    "data", [b"", b"\x89PNG\r\n\x1a\n cut short", b"<svg", b"some words " * 30]
)
def test_an_unreadable_logo_is_named(data):
    assert fault_of(read_logo, data, "crest.png").startswith("crest.png ")
