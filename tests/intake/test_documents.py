import io

import docx
import pytest

from tests.intake.samples import (
    docx_parts,
    epub_parts,
    flat_odt,
    noted,
    odt_parts,
    pages_of,
    read,
    refusal,
    run,
    zipped,
)

OLE = b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1".ljust(512, b"\0")
MANUAL, RECORDED = '<w:r><w:br w:type="page"/></w:r>', "<w:r><w:lastRenderedPageBreak/></w:r>"


def p(*content, settings=""):
    runs = "".join(piece if piece.startswith("<") else run(piece) for piece in content)
    return f"<w:p><w:pPr>{settings}</w:pPr>{runs}</w:p>"


def row(*cells):
    return f"<w:tbl><w:tr>{''.join(f'<w:tc>{cell}</w:tc>' for cell in cells)}</w:tr></w:tbl>"


def word(body, footnotes="", styles="", pages="", parts=()):
    more = {
        "word/styles.xml": f'<w:styles xmlns:w="w">{styles}</w:styles>',
        "docProps/app.xml": f"<Properties><Pages>{pages}</Pages></Properties>",
    }
    return read(zipped(docx_parts(body, footnotes=footnotes) | more | dict(parts)))


def test_a_docx_gives_paragraphs_tables_and_claims():
    document, file = docx.Document(), io.BytesIO()
    document.core_properties.author = "The Keeper"
    document.add_paragraph("One\ttab").paragraph_format.tab_stops.add_tab_stop(9000)
    document.add_table(1, 2).cell(0, 1).text = "Cell"
    document.add_page_break()
    document.add_paragraph("Two\nlines")
    document.save(file)
    work = read(file.getvalue())
    assert work.text == "One\ttab\n\nCell\n\nTwo\nlines\n" and work.page_starts == ()
    assert work.claims["DOCX creator"] == "The Keeper"


def test_a_docx_reads_as_with_changes_accepted():
    box = f"<w:txbxContent><w:p>{run('Boxed')}</w:p></w:txbxContent>"
    body = (
        f"<w:p>{run('Kept ')}<w:del>{run('cut ')}</w:del><w:ins>{run('added')}</w:ins>"
        f"<w:moveFrom>{run('moved')}</w:moveFrom>{run('secret', '<w:vanish/>')}"
        f"<w:r><w:instrText>PAGE</w:instrText></w:r>"
        f"<mc:Choice>{box}</mc:Choice><mc:Fallback>{box}</mc:Fallback></w:p>"
    )
    work = read(zipped(docx_parts(body, footnotes=f"<w:p>{run('A note')}</w:p>")))
    assert work.text == "Kept added\n\nBoxed\n\nA note\n"
    assert noted(work, "tracked deletions, hidden text") and noted(work, "Footnotes")


def test_a_forced_break_that_word_also_recorded_counts_once():
    forced, recorded = '<w:r><w:br w:type="page"/></w:r>', "<w:r><w:lastRenderedPageBreak/></w:r>"
    body = f"<w:p>{run('1')}{forced}</w:p><w:p>{recorded}{run('2 ')}{recorded}{run('3')}</w:p>"
    assert pages_of(read(zipped(docx_parts(body)))) == ["1", "2", "3"]


def test_page_numbers_are_not_made_up_from_chapter_breaks():
    chapter = f'<w:p>{run("word " * 2000)}<w:r><w:br w:type="page"/></w:r></w:p>'
    work = read(zipped(docx_parts(chapter * 2)))
    assert work.page_starts == () and noted(work, "only lines are cited")


@pytest.mark.parametrize("pack", [flat_odt, lambda *parts: zipped(odt_parts(*parts))])
def test_an_odt_gives_spaces_notes_and_pages(pack):
    style = '<style:style style:name="P"><style:paragraph-properties fo:break-before="page"/>'
    body = (
        "<text:tracked-changes><text:deletion><text:p>cut</text:p></text:deletion>"
        '</text:tracked-changes><text:h>A<text:s text:c="2"/><text:span>light</text:span>house'
        "<text:note><text:note-citation>1</text:note-citation><text:p>A note</text:p></text:note>"
        "</text:h><text:p>runs <text:soft-page-break/>over</text:p>"
        '<text:p text:style-name="P">End</text:p>'
    )
    work = read(pack(body, style + "</style:style>"))
    assert pages_of(work) == ["A  lighthouse\n\nruns\n\nA note", "over", "End"]
    assert work.claims == {"ODT creator": "The Keeper"}


def test_an_epub_follows_its_spine():
    work = read(zipped(epub_parts("<h1>Café</h1><p>First&nbsp;one</p>", "<p>Second</p>")))
    assert work.text == "Café\n\nFirst\xa0one\n\nSecond\n"
    assert work.claims == {"EPUB creator": "The Keeper"}


def test_rtf_gives_its_characters_in_each_fonts_encoding():
    work = read(
        rb"{\rtf1\ansi\ansicpg1252\deff0{\fonttbl{\f0\fcharset0 A;}{\f1\fcharset204 B;}"
        rb"{\f2\fcharset128 C;}}{\info{\author The Keeper}}caf\'e9 {\f1\'ec\'e8\'f0} {\f2\'95\\}"
        rb" \u-10179?\u-8704? \{x\}\emdash y}"
    )
    assert work.text == "café мир 表 😀 {x}—y\n" and work.claims == {"RTF author": "The Keeper"}


def test_rtf_keeps_what_a_reader_sees():
    work = read(
        rb"{\rtf1{\header Head}Kept{\deleted cut}{\v secret}{\*\footnote A note}{\*\odd x}"
        rb"{\pict\bin3 }}}}{\field{\*\fldinst HYPERLINK x}{\fldrslt  link}}\par\page Two}"
    )
    assert work.text == "Kept link\n\nTwo\n\nA note\n" and work.page_starts == ()
    assert "cut-short RTF" in refusal(rb"{\rtf1 Half a {\b fi")


def test_html_keeps_what_a_reader_sees():
    work = read(
        '<!DOCTYPE html><meta charset="windows-1251"><title>A &amp; B</title><style>p{}</style>'
        "<p>Маяк <b> light</b>house<br>\n next<script>x<y</script><p hidden>secret</p>"
        "<!-- no --><pre>a\nb</pre><table><tr><td>c<td>d</table>".encode("cp1251")
    )
    assert work.text == "Маяк lighthouse\nnext\n\na\nb\n\nc\n\nd\n"
    assert work.claims == {"HTML title": "A & B"}


def test_html_that_never_closes_its_tags_is_read_to_the_end():
    assert read("<html>" + "<font>word " * 600 + "end").text.endswith("word end\n")


@pytest.mark.parametrize("padding", [0, 60_000])
def test_markdown_loses_its_marks_and_keeps_its_lines(padding):
    work = read(
        "---\nauthor: The Keeper\n---\n# Reef\n\nA **bold** [link](x.md)\nand `code`\n\n"
        "- item\n\n|a|b|\n|-|-|\n|c|d|\n<!-- gone -->" + " " * padding
    )
    assert work.text == "\n\n\nReef\n\nA bold link\nand code\n\nitem\n\na\tb\n\nc\td\n"
    assert work.claims == {"Markdown author": "The Keeper"}


def test_fountain_loses_its_marks_and_keeps_its_lines():
    work = read(
        "Title: Reef\nAuthor:\n  The Keeper\n\n# Act one\nINT. TOWER - NIGHT #1#\n\n"
        "/* cut\nscene */\n@McLEAN ^\n_**Light**_ it.[[why?]]\n...now \\*\n> THE END <\n"
    )
    assert work.text == "\n\n\n\n\nINT. TOWER - NIGHT\n\n\n\nMcLEAN\nLight it.\n...now *\nTHE END\n"
    assert work.claims == {"Fountain Title": "Reef", "Fountain Author": "The Keeper"}


def test_final_draft_is_laid_out_as_a_script():
    def paragraph(kind, text, inner=""):
        return f'<Paragraph Type="{kind}">{inner}<Text>{text}</Text></Paragraph>'

    note = f"<ScriptNote>{paragraph('General', 'private')}</ScriptNote>"
    speech = paragraph("Character", "Ann") + paragraph("Dialogue", "Light it.", note)
    content = (
        paragraph("Scene Heading", "Int. tower", '<SceneProperties Page="1"/>')
        + f"<Paragraph><DualDialogue>{speech}</DualDialogue></Paragraph>"
        + paragraph("Scene Heading", "Ext. reef", '<SceneProperties Page="3"/>')
    )
    work = read(f'<?xml version="1.0"?>\n<FinalDraft><Content>{content}</Content></FinalDraft>')
    assert work.text == "INT. TOWER\n\nANN\nLight it.\n\nEXT. REEF\n" and work.page_starts == ()


def test_encrypted_documents_are_named_as_such():
    locked = '<e><CipherReference URI="book/text/part%200.xhtml"/></e>'
    book = epub_parts("x") | {"META-INF/encryption.xml": locked}
    assert "rights management" in refusal(zipped(book))
    manifest = {"META-INF/manifest.xml": "<m><encryption-data/></m>"}
    assert "encrypted" in refusal(zipped(odt_parts("") | manifest))
    assert "encrypted" in refusal(OLE + "EncryptedPackage".encode("utf-16-le"))


def test_an_old_word_file_without_a_converter_says_how_to_convert_it(no_programs):
    assert "needs LibreOffice or antiword" in refusal(OLE + "WordDocument".encode("utf-16-le"))


def test_a_document_cannot_include_another_file(tmp_path):
    (other := tmp_path / "other.txt").write_text("privileged")
    prologue = f'<!DOCTYPE d [<!ENTITY e SYSTEM "{other.as_uri()}">]>'
    assert "entities" in refusal(zipped(docx_parts(f"<w:p>{run('&e;')}</w:p>", prologue)))
    assert "privileged" not in read(f"{prologue}<html><p>Text &e;</p></html>").text
    parts = epub_parts("x")
    parts["book/a.opf"] = parts["book/a.opf"].replace("text/part%200.xhtml", other.as_posix())
    assert "damaged" in refusal(zipped(parts))


def test_a_row_that_runs_over_a_page_is_read_page_by_page():
    split = row(p("A1 ", RECORDED, "A2"), p("B1"), p("C1 ", RECORDED, "C2"))
    assert pages_of(word(split + p("After"))) == ["A1\n\nB1\n\nC1", "A2\n\nC2\n\nAfter"]
    moved = row(p(RECORDED, "A"), p("B"), p(RECORDED, "C"))
    assert pages_of(word(p("Before") + moved)) == ["Before", "A\n\nB\n\nC"]


@pytest.mark.parametrize(
    ("kind", "pages"),
    [("nextPage", ["A", "B", "C"]), ("continuous", ["A\n\nB", "C"]), ("oddPage", None)],
)
def test_a_section_starts_as_its_own_type_says(kind, pages):
    last = f'<w:sectPr><w:type w:val="{kind}"/></w:sectPr>'
    work = word(p("A", settings="<w:sectPr/>") + p("B") + p(RECORDED, "C") + last)
    assert (pages_of(work) if work.page_starts else None) == pages


@pytest.mark.parametrize(
    ("page_break", "stated", "count"),
    [(MANUAL, "", 0), (MANUAL, 2, 2), (MANUAL, 3, 0), (RECORDED, 2, 2), (RECORDED, 3, 0)],
)
def test_pages_must_agree_with_the_files_own_count(page_break, stated, count):
    assert len(word(p("A") + p(page_break, "B"), pages=stated).page_starts) == count


def test_a_page_without_words_still_counts():
    deleted = f"<w:del>{RECORDED}</w:del>"
    assert pages_of(word(p("A") + p(deleted) + p(RECORDED, "B"))) == ["A", "", "B"]


def test_a_footnote_is_cited_on_its_own_page():
    body = p("A", '<w:r><w:footnoteReference w:id="2"/></w:r>', " b") + p(RECORDED, "C")
    work = word(body, footnotes=f'<w:footnote w:id="2">{p("Note")}</w:footnote>')
    assert pages_of(work) == ["A b\n\nNote", "C"]


def test_docx_styles_hide_text_and_start_pages():
    styles = (
        '<w:style w:styleId="H"><w:rPr><w:vanish/></w:rPr></w:style>'
        '<w:style w:styleId="Child"><w:basedOn w:val="H"/></w:style>'
        '<w:style w:styleId="Loop"><w:basedOn w:val="Loop"/></w:style>'
        '<w:style w:styleId="Chapter"><w:pPr><w:pageBreakBefore/></w:pPr></w:style>'
    )
    chapter = '<w:pStyle w:val="Chapter"/>'
    body = (
        p("Seen", run("secret", '<w:rStyle w:val="Child"/>'), settings=chapter)
        + p("secret", run("Shown", '<w:vanish w:val="0"/>'), settings='<w:pStyle w:val="H"/>')
        + p("Two", settings=chapter)
    )
    assert pages_of(word(body, styles=styles, pages=2)) == ["Seen\n\nShown", "Two"]


def test_drop_capitals_symbols_and_boxes_split_no_docx_sentence():
    box = f"<w:txbxContent>{p('Boxed')}</w:txbxContent>"
    alpha = '<w:r><w:sym w:font="Symbol" w:char="F061"/></w:r>'
    body = p("T", settings='<w:framePr w:dropCap="drop"/>') + p("he ", alpha, box, " rays")
    assert word(body).text == "The α rays\n\nBoxed\n"


def test_smart_art_and_wrapped_web_pages_give_their_words():
    links = '<r><r Id="a" Target="diagrams/data1.xml"/><r Id="b" Target="/word/page.html"/></r>'
    parts = {
        "word/_rels/document.xml.rels": links,
        "word/diagrams/data1.xml": "<model><t><p><r><t>Step</t></r></p></t></model>",
        "word/page.html": "<html><p>Wrapped</p></html>",
    }
    body = p("Plan", '<w:relIds w:dm="a"/>') + '<w:altChunk w:id="b"/>'
    assert word(body, parts=parts).text == "Plan\n\nStep\n\nWrapped\n"
    assert noted(word(body), "SmartArt, embedded documents")


def test_an_odt_follows_shared_styles_and_split_rows():
    shared = flat_odt(
        "", '<style:style style:name="H"><style:text-properties text:display="none"/></style:style>'
    )
    cell = "<table:table-cell><text:p>{0}1<text:soft-page-break/>{0}2</text:p></table:table-cell>"
    body = (
        "<text:p>Se<draw:frame><text:p>Boxed</text:p></draw:frame>en"
        '<text:span text:style-name="T">secret</text:span></text:p>'
        '<text:section text:display="none"><text:p>secret</text:p></text:section>'
        f"<table:table-row>{cell.format('A')}{cell.format('B')}</table:table-row>"
    )
    child = '<style:style style:name="T" style:parent-style-name="H"/>'
    work = read(zipped(odt_parts(body, child) | {"styles.xml": shared}))
    assert pages_of(work) == ["Seen\n\nBoxed\n\nA1\n\nB1", "A2\n\nB2"]


@pytest.mark.parametrize(
    ("markup", "text"),
    [
        (r"A {\upr{?}{\*\ud{\u945?}}} ray", "A α ray"),
        (r"{\*\odd{\upr{a}{\*\ud{b}}}}Seen", "Seen"),
        (r"\dropcapli3\dropcapt1 T\par\pard he end\par Next", "The end\n\nNext"),
        (r"One {\shp{\*\shpinst{\sp{\sn x}}{\shptxt Box}}}line", "One line\n\nBox"),
        (r"One {\*\do\dptxbx{\dptxbxtext Box}}line", "One line\n\nBox"),
        (r"A\sect B\page C", "A\n\nB\n\nC"),
    ],
)
def test_rtf_loses_no_words_and_cites_no_pages(markup, text):
    work = read(rf"{{\rtf1 {markup}}}")
    assert (work.text, work.page_starts) == (text + "\n", ())


def test_an_epub_is_read_as_xhtml_with_its_style_sheet():
    chapter = (
        '<link rel="stylesheet" href="../a.css"/><p>A<span hidden=""/> <![CDATA[b < c]]>'
        '<span epub:type="pagebreak">12</span><i class="x">secret</i></p>'
        "<svg><text>Drawn</text></svg>"
    )
    work = read(zipped(epub_parts(chapter) | {"book/a.css": "/* } */ i.x { display: none }"}))
    assert work.text == "A b < c\n\nDrawn\n"


def test_a_style_sheet_hides_only_what_nothing_shows():
    css = (
        ".gone, .tab, .wide {color: red; display: none} .open {display: block}"
        "@media (min-width: 9px) {.wide {display: flex}} @media print {.menu {display: none}}"
    )
    body = "".join(f'<p class="{name}">{name}' for name in ("gone", "tab open", "wide", "menu"))
    assert read(f"<html><style>{css}</style>{body}").text == "tab open\n\nwide\n\nmenu\n"
