"""DOCX files, as they read with all tracked changes accepted."""

from contextlib import suppress

from forensics_app.intake.archive import Archive
from forensics_app.intake.claims import add_claim
from forensics_app.intake.documents.flow import Flow
from forensics_app.intake.faults import Refusal, damaged
from forensics_app.intake.reading import Reading
from forensics_app.intake.safe_xml import Element, attribute, local_name

_CHARACTERS = {"tab": "\t", "ptab": "\t", "cr": "\n", "br": "\n", "noBreakHyphen": "-"}
_LEFT_OUT = {
    "del": "tracked deletions",
    "moveFrom": "tracked deletions",
    "commentReference": "comments",
    "altChunk": "embedded documents",
    "blip": "pictures",
}
# Properties hold tab stops; a fallback repeats its text box; `rt` is a pronunciation guide.
_NOT_TEXT = ("pPr", "rPr", "sectPr", "Fallback", "rt")
_OFF = ("0", "false", "off")
_PROPERTIES = (
    *("title", "subject", "creator", "description", "keywords", "lastModifiedBy", "revision"),
    *("created", "modified", "lastPrinted", "Application", "Company", "TotalTime", "Pages"),
)


def read(archive: Archive) -> Reading:
    archive.format = "DOCX"
    reading, body, footnotes = Reading("DOCX"), Flow(), Flow()
    _walk(archive.xml(_main_part(archive)), body)
    for part in ("word/footnotes.xml", "word/endnotes.xml"):
        if part in archive:
            _walk(archive.xml(part), footnotes)
    if any(name.startswith(("word/header", "word/footer")) for name in archive.names):
        body.leave_out("page headers and footers")
    for part in ("docProps/core.xml", "docProps/app.xml"):
        with suppress(Refusal):
            for field in archive.xml(part):
                if local_name(field) in _PROPERTIES:
                    add_claim(reading.claims, f"DOCX {local_name(field)}", field.text)
    return body.finish(reading, footnotes)


def _main_part(archive: Archive) -> str:
    for relation in archive.xml("_rels/.rels"):
        if relation.get("Type", "").endswith("/officeDocument"):
            return str(relation.get("Target", ""))
    raise damaged("DOCX")


def _walk(parent: Element, flow: Flow) -> None:
    for element in parent:
        name = local_name(element)
        if name == "t":
            flow.add(element.text)
        elif name == "p":
            _paragraph(element, flow)
        elif name == "r" and _is_on(element.find("{*}rPr/{*}vanish")):
            flow.leave_out("hidden text")
        elif name == "br" and attribute(element, "type") == "page":
            flow.force_page()
        elif name == "lastRenderedPageBreak":
            flow.record_page()
        elif name in _CHARACTERS:
            flow.add(_CHARACTERS[name])
        elif name in _LEFT_OUT:
            flow.leave_out(_LEFT_OUT[name])
        elif name == "tr" and element.find("{*}trPr/{*}del") is not None:
            flow.leave_out(_LEFT_OUT["del"])
        elif name == "txbxContent":
            flow.end_paragraph()
            _walk(element, flow)
        elif name not in _NOT_TEXT:
            _walk(element, flow)


def _paragraph(paragraph: Element, flow: Flow) -> None:
    if _is_on(paragraph.find("{*}pPr/{*}pageBreakBefore")):
        flow.force_page()
    _walk(paragraph, flow)
    if paragraph.find("{*}pPr/{*}rPr/{*}del") is None:  # else it was joined to the next
        flow.end_paragraph()


def _is_on(switch: Element | None) -> bool:
    return switch is not None and attribute(switch, "val") not in _OFF
