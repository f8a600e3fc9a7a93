"""PPTX files: the words on each slide, which is cited as a page."""

import posixpath
from collections.abc import Iterator
from urllib.parse import unquote

from forensics_app.intake.archive import Archive, Element, local_name
from forensics_app.intake.documents import flow
from forensics_app.intake.documents.word import add_properties
from forensics_app.intake.faults import damaged
from forensics_app.intake.reading import PAGE_BREAK, Reading, check_page_count

Relations = dict[str, tuple[str, str]]
"""By identifier, the type of each relationship and the part that it names: none for a link out."""


def read(archive: Archive) -> Reading:
    archive.format = "PPTX"
    reading = Reading("PPTX", paged=True)
    add_properties(archive, reading)
    reading.text = flow.joined(
        PAGE_BREAK * bool(index) + flow.joined(_words(archive, name))
        for index, name in enumerate(slides_of(archive))
    )
    if any(name.startswith("ppt/notesslides/") for name in archive.names):
        reading.notes.append("Left out: the speaker’s notes.")
    return reading


def slides_of(archive: Archive) -> list[str]:
    """In the order in which they are shown, which their names do not follow."""
    main = "ppt/presentation.xml"
    relations = relations_of(archive, main)
    keys = archive.xml(main).xpath("//*[local-name()='sldId']/@*[namespace-uri()]")
    if not all(key in relations for key in keys):
        raise damaged("PPTX")
    check_page_count(len(keys), "slide")
    return [relations[key][1] for key in keys]


def relations_of(archive: Archive, part: str) -> Relations:
    folder, name = posixpath.split(part)
    if (listed := f"{folder}/_rels/{name}.rels") not in archive:
        return {}
    found = {}
    for link in archive.xml(listed):
        target = posixpath.normpath(posixpath.join(folder, unquote(link.get("Target", ""))))
        inside = link.get("TargetMode") != "External"
        found[link.get("Id")] = link.get("Type", "").rpartition("/")[2], target * inside
    return found


def _words(archive: Archive, slide: str) -> Iterator[str]:
    related = relations_of(archive, slide).values()
    for part in (slide, *(name for kind, name in related if kind == "diagramData")):
        for paragraph in archive.xml(part).iter("{*}p"):
            if not _is_unseen(paragraph) and (text := _text_of(paragraph)).strip():
                yield text + flow.PARAGRAPH_END


def _text_of(paragraph: Element) -> str:
    pieces = paragraph.iter("{*}t", "{*}br")
    return "".join("\n" if local_name(piece) == "br" else piece.text or "" for piece in pieces)


def _is_unseen(paragraph: Element) -> bool:
    """Hidden shapes, and the copy of a shape that is kept for older programs."""
    return any(
        local_name(holder) == "Fallback" or holder.find("*/{*}cNvPr[@hidden='1']") is not None
        for holder in paragraph.iterancestors()
    )
