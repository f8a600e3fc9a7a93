"""Small pages of HTML, and what Word is given for each."""

import io
import re
from html import escape
from unittest.mock import ANY

import docx
import pytest
from docx.oxml.ns import qn
from PIL import Image

from forensics_app.records.errors import ForensicsError
from forensics_app.reporting.assets import Assets
from forensics_app.reporting.markdown import to_html
from forensics_app.reporting.word.document import convert

NUMBERED = """<style>body { counter-reset: paragraph }
p { counter-increment: paragraph } p::before { content: counter(paragraph) "." }
a::after { content: "see " target-counter(attr(href), paragraph) " above" }</style>"""


def document_of(html):
    return docx.Document(io.BytesIO(convert(html, Assets())[0]))


def numbering_of(paragraph):
    """The format, start and text of its level of a list."""
    sources = paragraph._p, paragraph.style.element
    used = next(filter(None, (one.xpath("./w:pPr/w:numPr") for one in sources)), None)
    if used is None or not used[0].numId.val:
        return None
    identifier, depth = used[0].numId.val, used[0].ilvl.val
    part = paragraph.part.numbering_part.element
    listed = part.num_having_numId(identifier)
    levels = [
        *listed.xpath(f"w:lvlOverride[@w:ilvl={depth}]/w:lvl"),
        *part.xpath(f"w:abstractNum[@w:abstractNumId={listed.abstractNumId.val}]/w:lvl")[depth:],
    ]
    values = (levels[0].find(qn(f"w:{name}")) for name in ("numFmt", "start", "lvlText"))
    return tuple(None if value is None else value.get(qn("w:val")) for value in values)


def test_headings_are_numbered_by_word_unless_it_would_count_otherwise():
    numbers = [(1, "1"), (2, "1.1"), (2, "1.5"), (1, "2"), (1, "A"), (1, "B"), (1, "Annex")]
    html = "".join(f'<h{n}><span class="number">{label}</span>Title</h{n}>' for n, label in numbers)
    found = [(one.style.name, one.text, numbering_of(one)) for one in document_of(html).paragraphs]
    assert found == [
        ("Heading 1", "Title", ("decimal", "1", "%1")),
        ("Heading 2", "Title", ("decimal", "1", "%1.%2")),
        ("Heading 2", "1.5 Title", None),
        ("Heading 1", "Title", ("decimal", "1", "%1")),
        ("Heading 1", "Title", ("upperLetter", "1", "%1")),
        ("Heading 1", "Title", ("upperLetter", "1", "%1")),
        ("Heading 1", "Annex Title", None),
    ]


def test_a_reference_to_a_paragraph_is_a_field_among_its_words():
    document = document_of(f'{NUMBERED}<p>One</p><p id="two">Two</p><p>So, <a href="#two"></a>.')
    _, target, citing = document.paragraphs
    (bookmark,) = target._p.xpath("w:bookmarkStart/@w:name")
    assert citing.text == "So, see 2 above."
    assert citing._p.xpath("string(.//w:instrText)").split() == ["REF", bookmark, r"\r", r"\h"]
    assert {numbering_of(one) for one in document.paragraphs} == {("decimal", "1", "%1")}


def test_an_empty_paragraph_and_one_with_a_picture_take_one_number_each():
    html = f'{NUMBERED}<p></p><p>A <svg style="display: block"></svg> B</p><p>C</p>'
    assert [one.text.split() for one in document_of(html).paragraphs] == [[], ["A", "B"], ["C"]]


def test_the_analysts_lists_are_words_lists():
    text = "1. one\n   - inner\n2. two\n\nBetween, *stressed*.\n\n"
    text += "7. seven\n9. nine\n\n3) three\n\n> said"
    found = [(p.style.name, p.text, numbering_of(p)) for p in document_of(to_html(text)).paragraphs]
    assert found == [
        ("List Number", "one", ("decimal", "1", "%1.")),
        ("List Bullet", "inner", ("bullet", ANY, ANY)),
        ("List Number", "two", ("decimal", "1", "%1.")),
        ("Body Text", "Between, stressed.", None),
        ("List Number", "seven", ("decimal", "7", "%1.")),
        ("List Number", "nine", ("decimal", "9", "%1.")),
        ("List Number", "three", ("decimal", "3", "%1)")),
        ("Quote", "said", None),
    ]


def test_tables_keep_their_heads_widths_and_merged_cells_and_stay_apart():
    table = """<table><thead><tr><th style="width: 90pt; padding: 0">A<th>B<th>C</thead>
    <tr><td rowspan="2">tall<td colspan="2">wide<tr><td>short</table>"""
    document = document_of(f"<body style=margin:0>{table * 2}")
    assert [re.sub(".*}", "", part.tag) for part in document.element.body][:3] == [
        "tbl",
        "p",
        "tbl",
    ]
    first = document.tables[0]
    cells = [[cell.text for cell in row.cells] for row in first.rows]
    assert cells == [["A", "B", "C"], ["tall", "wide", "wide"], ["tall", "short", ""]]
    assert [bool(row._tr.xpath("w:trPr/w:tblHeader")) for row in first.rows] == [True, False, False]
    assert first.columns[0].width.pt == pytest.approx(90)


@pytest.mark.parametrize(
    ("text", "leftward"),
    [
        ("By منارة الميناء, of 灯台 and Маяк", ["منارة الميناء"]),
        ("See (منارة) and منارة (نسخة 2).", ["منارة", "منارة (نسخة 2)"]),
        ("<w:br/> &amp; {0}", []),
    ],
)
def test_text_is_as_typed_with_its_right_to_left_words_marked(text, leftward):
    (paragraph,) = document_of(f"<p>{escape(text)}").paragraphs
    assert paragraph.text == text
    assert [run.text for run in paragraph.runs if run.font.rtl] == leftward


def test_a_line_along_the_edge_of_a_drawing_is_not_cut_off():
    edge = '<path d="M0 -2H60" stroke="red" stroke-width="2"/>'
    html = f'<svg style="overflow: visible" width="60" height="60" viewBox="0 0 60 60">{edge}</svg>'
    (part,) = document_of(html).part.package.image_parts
    assert (255, 0, 0) in {colour for _, colour in Image.open(io.BytesIO(part.blob)).getcolors()}


def test_a_firms_style_sheet_hides_adds_and_names_words_as_in_the_pdf():
    rules = '.own { display: none } .said::before { content: "Said: " } .said { --style: Quote }'
    html = f'<style>{rules}</style><div class="own">Ours</div><div class="said">so</div>'
    (paragraph,) = document_of(html).paragraphs
    assert (paragraph.style.name, paragraph.text) == ("Quote", "Said: so")


def test_a_firms_head_and_foot_are_kept_with_their_logo_and_a_draft_always_says_so():
    rules = """@page { @top-left { content: element(own) } @top-right { content: "Head" }
    @bottom-left { content: "Foot " counter(page) } } header { position: running(own) }"""
    logo = '<svg width="9" height="9"><rect width="9" height="9"/></svg>'
    document = document_of(f"<style>{rules}</style><header>Firm{logo}</header><p>Words")
    head, foot = document.sections[0].header, document.sections[0].footer
    assert [one.text for one in head.paragraphs] == ["Firm", "Head", "DRAFT"]
    (relation,) = head.part.element.xpath(".//a:blip/@r:embed")
    assert head.part.related_parts[relation].content_type == "image/png"
    assert foot.paragraphs[0].text == "Foot 1"
    assert foot.part.element.xpath("normalize-space(.//w:instrText)") == "PAGE"
    assert [one.text for one in document.paragraphs] == ["Words"]


def test_the_analysts_signs_are_as_typed():
    text = r"2*6*8 in, at D:\_old\*.tif, is > 50% -- “so” $x^2$ @cite <b> [^1]"
    assert [one.text for one in document_of(to_html(text)).paragraphs] == [text]


def test_without_pandoc_the_cause_is_named(monkeypatch, tmp_path):
    monkeypatch.setenv("PATH", str(tmp_path))
    monkeypatch.setenv("LOCALAPPDATA", str(tmp_path))
    monkeypatch.setenv("PROGRAMFILES", str(tmp_path))
    with pytest.raises(ForensicsError, match="needs pandoc"):
        document_of("<p>Words")


@pytest.mark.parametrize(
    "html",
    [
        '<div style="display: flex"><b>one</b><div style="display: grid">two</div></div>',
        '<div style="position: fixed; top: 0">one</div><i style="float: left">two</i>',
        '<p style="width: calc(50% - 1em); color: lab(50 40 59 / 0.5); line-height: 1.2">one two',
        '<table></table><table style="border-collapse: collapse"><caption>one<tr><tr><td>two',
        '<table><colgroup><col width="9"><col></colgroup><tfoot><tr><td>two<tbody><tr><td>one',
        '<span>one<table style="display: inline-table"><tr><td>two</table></span>',
        '<ol style="list-style: lower-roman"><li>one<li><table><tr><td>two</table><li></ol>',
        '<h2>one</h2><a href="#absent">two</a><img src="absent.png"><svg></svg><hr>',
        '<p style="columns: 2; break-before: page">one<span style="float: footnote">two</span>',
    ],
)
def test_no_word_is_lost_from_a_layout_that_word_lacks(html):
    texts = document_of(html).element.body.xpath(".//w:t/text()")
    assert re.findall("one|two", "".join(texts)) == ["one", "two"]


def test_a_table_of_empty_cells_is_kept_as_lines_to_write_on():
    (table,) = document_of('<table><tr><td style="border-bottom: 1pt solid"></table>').tables
    style = table.cell(0, 0).paragraphs[0].style
    assert style.element.xpath(".//w:pBdr/w:bottom/@w:val") == ["single"]
