"""Writes the expert report as DOCX, through pandoc."""

import io
import subprocess
import zipfile
from datetime import datetime
from functools import partial
from pathlib import Path
from typing import Any

import docx
from docx.oxml import parse_xml
from docx.oxml.ns import qn
from docx.shared import Mm, Pt
from docx.text.run import Run

from forensics_app.intake.programs import find_program
from forensics_app.records.errors import ForensicsError
from forensics_app.records.report import ReportContent, ReportOptions
from forensics_app.reporting.assets import Assets
from forensics_app.reporting.document import export
from forensics_app.reporting.word.drawings import paint
from forensics_app.reporting.word.edits import field_opening, field_part, w
from forensics_app.reporting.word.markup import OF_RECORD, Reduced

_DEFAULTS = ReportOptions()
_PAPERS = {"letter": (Pt(612), Pt(792)), "a4": (Mm(210), Mm(297))}
_LONGEST_PROPERTY = 255
_WORD_OR_NOTHING = (
    '<mc:AlternateContent xmlns:mc="http://schemas.openxmlformats.org/markup-compatibility/2006" '
    'xmlns:w15="http://schemas.microsoft.com/office/word/2012/wordml">'
    '<mc:Choice Requires="w15"/><mc:Fallback/></mc:AlternateContent>'
)
_FIX = "run `forensics doctor` for the command that installs it"


def write_docx(
    content: ReportContent, path: str | Path, options: ReportOptions = _DEFAULTS
) -> tuple[str, ...]:
    """Writes a copy for editing, with the PDF's words and numbers, and returns warnings.

    Equal content gives equal bytes on one installation. On any fault, a file already at `path`
    is left as it was.
    """
    return export(content, path, options, partial(convert, options=options))


def convert(
    html: str, assets: Assets, options: ReportOptions = _DEFAULTS
) -> tuple[bytes, tuple[str, ...]]:
    """Turns HTML into DOCX, with warnings for the user. Only what `assets` holds is fetched."""
    (width, height), margin = _PAPERS[options.paper], Pt(54 if options.form == "memo" else 72)
    reduced = Reduced(html, width.pt - 2 * margin.pt)
    document = docx.Document(io.BytesIO(_pandoc(reduced.html)))
    warnings = paint(reduced.drawings, reduced.sheet.fonts, assets)
    section = document.sections[0]
    section.page_width, section.page_height = width, height
    section.left_margin = section.right_margin = margin
    section.top_margin = section.bottom_margin = Pt(72)
    section.header_distance = section.footer_distance = Pt(30)
    section.gutter = Pt(0)
    _finish(document, reduced)
    if options.draft and "DRAFT" not in section.header.part.element.xpath("string()"):
        section.header.add_paragraph("DRAFT", "Header")
    _describe(document.core_properties, reduced.tree)
    return _archived(document), warnings


def find_pandoc() -> str | None:
    return find_program("pandoc", "Pandoc/pandoc")


def _pandoc(html: str) -> bytes:
    if (program := find_pandoc()) is None:
        raise ForensicsError(f"The report's Word copy needs pandoc, which is missing; {_FIX}.")
    # This folder is its data folder too, so that a user's own reference.docx is not read.
    command = [
        program,
        "-f",
        "html",
        "-t",
        "docx",
        "-o",
        "-",
        f"--data-dir={Path(__file__).parent}",
    ]
    hidden = getattr(subprocess, "CREATE_NO_WINDOW", 0)
    try:
        done = subprocess.run(
            command, input=html.encode(), capture_output=True, check=True, creationflags=hidden
        )
    except (OSError, subprocess.CalledProcessError) as error:
        raise ForensicsError(f"{program} failed to make the Word copy; {_FIX}.") from error
    return done.stdout


def _finish(document: Any, reduced: Reduced) -> None:
    body, numbering = document.element.body, document.part.numbering_part.element
    styles, lists = (
        parse_xml(Path(__file__).with_name(name).read_bytes())
        for name in ("styles.xml", "numbering.xml")
    )
    document.styles.element[:] = styles
    numbering[:0] = lists.findall(qn("w:abstractNum"))
    numbering.extend(lists)
    compatibility = w("compat")
    word = "http://schemas.microsoft.com/office/word"
    compatibility.append(w("compatSetting", name="compatibilityMode", uri=word, val=15))
    # Only Word knows on which of its pages a heading falls.
    document.settings.element[:] = w("updateFields"), compatibility
    for marker in reversed(body.xpath(".//w:r[w:rPr/w:rStyle/@w:val='Marker']")):
        run, edit = Run(marker, document), reduced.edits[int(marker.text)]
        run.text, marker.style = "", None
        edit(run)
    for identifier, start in enumerate(body.xpath(".//w:bookmarkStart")):
        for end in (start, next(start.itersiblings(qn("w:bookmarkEnd")))):
            end.set(qn("w:id"), str(identifier))
    if contents := body.xpath("w:p[w:pPr/w:pStyle[@w:val='TOC1' or @w:val='TOC2']]"):
        contents[0][1:1] = [_for_word_alone(run) for run in field_opening(r'TOC \o "1-2" \h')]
        contents[-1].append(_for_word_alone(field_part("end")))


def _for_word_alone(run: Any) -> Any:
    """Hides a field from LibreOffice, which would freeze the page numbers of the contents."""
    choice = parse_xml(_WORD_OR_NOTHING)
    choice[0].extend(run)
    run.append(choice)
    return run


def _describe(properties: Any, tree: Any) -> None:
    stated = {meta.get("name"): meta.get("content", "") for meta in tree.iter("meta")}
    properties.title = tree.findtext(".//title", "")[:_LONGEST_PROPERTY]
    properties.author = properties.last_modified_by = stated.get("author", "")[:_LONGEST_PROPERTY]
    properties.comments = OF_RECORD
    made = stated.get("dcterms.created", "")
    properties.created = properties.modified = datetime.fromisoformat(
        made if "T" in made else "1980-01-01"
    )


def _archived(document: Any) -> bytes:
    """Saves the document, and repacks it without the dates that python-docx gives each member."""
    dated, undated = io.BytesIO(), io.BytesIO()
    document.save(dated)
    with zipfile.ZipFile(dated) as source, zipfile.ZipFile(undated, "w") as copy:
        for name in source.namelist():
            packing = zipfile.ZIP_STORED if "/media/" in name else zipfile.ZIP_DEFLATED
            copy.writestr(zipfile.ZipInfo(name), source.read(name), packing)
    return undated.getvalue()
