"""Whole reports for Word, against the PDF and the HTML that they are made from."""

import re
import shutil
import subprocess
import zipfile
from functools import partial

import docx
import lxml.html
import pytest
from docx.oxml.ns import qn

from forensics_app.records.case import Cover
from forensics_app.records.plan import Bates
from forensics_app.records.report import ReportContent, ReportOptions
from forensics_app.reporting.assets import Assets
from forensics_app.reporting.document import report_html
from forensics_app.reporting.pdf import typeset
from forensics_app.reporting.word.document import convert, write_docx
from forensics_app.reporting.word.markup import OF_RECORD
from tests import builders, findings
from tests.reporting.reading import Report, squeezed

LEGEND = 'CONFIDENTIAL "</w:t> $1'
NUMBERS = re.compile(r"(?:paragraph|Figure|Table|section|Appendix)\xa0([\dA-Z][\d.]*)\b")


@pytest.fixture(scope="module")
def made(tmp_path_factory):
    """The HTML of a full report, and a folder that holds it as PDF and as DOCX."""
    content = builders.content(
        findings.full_by_element(chart=findings.chart()),
        cover=Cover("Studio v. Festival", analyst="Example analyst"),
        profile=findings.profile(),
        opinions=findings.OPINIONS,
    )
    options = ReportOptions("a4", legend=LEGEND, bates=Bates("STAMP"), form="england-wales")
    folder, assets = tmp_path_factory.mktemp("word"), Assets()
    html = report_html(content, options, assets)
    for name, make in (("record.pdf", typeset), ("copy.docx", partial(convert, options=options))):
        data, warnings = make(html, assets)
        (folder / name).write_bytes(data)
        assert warnings == ()
    return html, folder


def words(element):
    return "".join(text.text for text in element.iter(qn("w:t")))


def assert_has_every_word_in_order(html, document):
    body = lxml.html.fromstring(html).body
    for apart in body.xpath(".//svg | .//*[starts-with(@id, 'running-')] | .//*[@class='number']"):
        apart.drop_tree()
    shown, position = squeezed(words(document.element.body)), 0
    for text in body.itertext():
        position = shown.index(squeezed(text), position) + len(squeezed(text))
    assert len(document.inline_shapes) == len(re.findall("<svg|<img", html))


def test_it_has_every_word_and_drawing_of_the_html(made):
    html, folder = made
    assert_has_every_word_in_order(html, docx.Document(folder / "copy.docx"))


@pytest.mark.parametrize(
    ("form", "content"),
    [
        ("memo", builders.content(builders.cited(builders.story(), builders.retelling()))),
        ("portfolio", ReportContent((), builders.WHEN, searches=(findings.search(),))),
    ],
)
def test_so_have_the_other_forms(tmp_path, form, content):
    options = ReportOptions(form=form, draft=False)
    assert write_docx(content, tmp_path / "copy.docx", options) == ()
    document = docx.Document(tmp_path / "copy.docx")
    assert_has_every_word_in_order(report_html(content, options, Assets()), document)
    (section,) = document.sections
    assert (section.page_width.pt, section.page_height.pt) == (612, 792)
    assert "DRAFT" not in words(section.header._element)


def test_every_reference_is_a_field_with_a_target_and_the_pdfs_number(made):
    _, folder = made
    body, record = docx.Document(folder / "copy.docx").element.body, Report(folder / "record.pdf")
    fields = [field.split() for field in body.xpath(".//w:instrText/text()")]
    targets = body.xpath(".//w:bookmarkStart/@w:name")
    assert len(targets) == len(set(targets))
    assert {field[1] for field in fields if field[0].endswith("REF")} <= set(targets)
    assert set(body.xpath(".//w:hyperlink/@w:anchor")) <= set(targets)
    assert [field[0] for field in fields].count("TOC") == 1
    citing = [p for p in body.xpath("w:p") if NUMBERS.search(words(p))]
    assert len(citing) > 0
    for paragraph in citing:
        live = paragraph.xpath(".//w:instrText[starts-with(., ' REF')]")
        assert len(live) == len(NUMBERS.findall(words(paragraph)))
        assert record.has_paragraph(words(paragraph))


def test_it_is_set_in_named_styles_with_a_head_and_a_foot(made):
    document = docx.Document(made[1] / "copy.docx")
    styles = {paragraph.style.name for paragraph in document.paragraphs}
    assert styles >= {"Title", "Heading 1", "Heading 2", "Numbered Paragraph", "Caption", "toc 1"}
    (section,) = document.sections
    assert (round(section.page_width.mm), round(section.page_height.mm)) == (210, 297)
    head, foot = words(section.header._element), words(section.footer._element)
    assert squeezed(head) == squeezed(f"{LEGEND} DRAFT Studio v. Festival")
    assert foot.endswith(OF_RECORD)
    assert "STAMP" not in foot
    assert document.core_properties.created == builders.WHEN


@pytest.mark.skipif(not shutil.which("soffice"), reason="LibreOffice is not installed")
def test_libreoffice_opens_it_and_counts_its_way_to_the_pdfs_numbers(made):
    _, folder = made
    own_profile = f"-env:UserInstallation={(folder / 'profile').as_uri()}"
    command = ["soffice", own_profile, "--headless", "--convert-to", "pdf", "copy.docx"]
    subprocess.run(command, cwd=folder, check=True, capture_output=True)
    copy, record = Report(folder / "copy.pdf"), Report(folder / "record.pdf")
    numbers = re.compile(r"(paragraph|Figure|Table|section|Appendix)\s([\dA-Z][\d.]*)\b")
    assert sorted(numbers.findall(copy.body)) == sorted(numbers.findall(record.body))
    for number, page in enumerate(map(squeezed, copy.pages), 1):
        assert f"Page{number}of{len(copy.pages)}" in page
    contents = re.findall(r"(?m)^(.+?)\.{4,}\s*(\S+)", copy.pages[0] + copy.pages[1])
    assert len(contents) > 10
    for title, page in contents:
        assert squeezed(title) in squeezed(copy.pages[int(page) - 1])
        assert squeezed(title) in map(squeezed, record.bookmarks)
    assert copy.bytes.count(b"/Subtype/Image") > 10


def test_equal_content_gives_equal_bytes_at_any_time(tmp_path):
    content = builders.content(builders.cited(finding="none", only="containment"))
    for name in ("one.docx", "two.docx"):
        write_docx(content, tmp_path / name, ReportOptions(form="memo"))
    assert (tmp_path / "one.docx").read_bytes() == (tmp_path / "two.docx").read_bytes()
    with zipfile.ZipFile(tmp_path / "one.docx") as archive:
        assert {member.date_time[0] for member in archive.infolist()} == {1980}
