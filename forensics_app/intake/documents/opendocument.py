"""ODT files, packed or flat."""

import re
from contextlib import suppress

from forensics_app.intake.archive import Archive, encrypted
from forensics_app.intake.claims import add_claim
from forensics_app.intake.documents.flow import Flow
from forensics_app.intake.faults import Refusal
from forensics_app.intake.reading import Reading
from forensics_app.intake.safe_xml import Element, attribute, local_name

_CHARACTERS = {"tab": "\t", "line-break": "\n"}
_LEFT_OUT = {
    "deletion": "tracked deletions",
    "annotation": "comments",
    "image": "pictures",
    "hidden-text": "hidden text",
}
_NOT_TEXT = ("note-citation", "change-info", "binary-data", "desc", "ruby-text", "forms")
_MANIFEST = "META-INF/manifest.xml"
_MAX_SPACES = 200


def read(archive: Archive) -> Reading:
    archive.format = "ODT"
    if _MANIFEST in archive and b"encryption-data" in archive.read(_MANIFEST):
        raise encrypted()
    reading = read_flat(archive.xml("content.xml"))
    with suppress(Refusal):
        _add_claims(archive.xml("meta.xml"), reading)
    return reading


def read_flat(root: Element) -> Reading:
    text = root.find("{*}body/{*}text")
    if text is None:
        raise Refusal("is an OpenDocument file but not a text document; export it as PDF")
    reading, walker = Reading("ODT"), _Walker(root)
    _add_claims(root, reading)
    walker.walk(text, walker.body, in_paragraph=False)
    return walker.body.finish(reading, walker.footnotes)


def _add_claims(root: Element, reading: Reading) -> None:
    for field in root.iterfind("{*}meta/*"):
        add_claim(reading.claims, f"ODT {local_name(field)}", field.text)


class _Walker:
    def __init__(self, root: Element) -> None:
        self.body, self.footnotes = Flow(), Flow()
        self._before, self._after = (
            _styles(root, "paragraph", f"break-{side}", "page") for side in ("before", "after")
        )
        self._hidden = _styles(root, "text", "display", "none")

    def walk(self, parent: Element, flow: Flow, in_paragraph: bool) -> None:
        if in_paragraph:
            flow.add(_collapsed(parent.text))
        for element in parent:
            self._element(element, flow, in_paragraph)
            if in_paragraph:
                flow.add(_collapsed(element.tail))

    def _element(self, element: Element, flow: Flow, in_paragraph: bool) -> None:
        name, style = local_name(element), attribute(element, "style-name")
        if style in self._hidden:
            flow.leave_out("hidden text")
        elif name in ("p", "h"):
            flow.end_paragraph()
            if style in self._before:
                flow.force_page()
            self.walk(element, flow, True)
            flow.end_paragraph()
            if style in self._after:
                flow.force_page()
        elif name == "s":
            count = (attribute(element, "c") or "1")[:9]
            flow.add(" " * min(int(count) if count.isdecimal() else 1, _MAX_SPACES))
        elif name == "soft-page-break":
            flow.record_page()
        elif name == "note":
            self.walk(element, self.footnotes, False)
        elif name in _CHARACTERS:
            flow.add(_CHARACTERS[name])
        elif name in _LEFT_OUT:
            flow.leave_out(_LEFT_OUT[name])
        elif name not in _NOT_TEXT:
            self.walk(element, flow, in_paragraph and name != "frame")


def _styles(root: Element, family: str, key: str, value: str) -> set[str]:
    """The names of the document's own styles that give a property that value."""
    settings = root.iterfind(f"*/{{*}}style/{{*}}{family}-properties")
    chosen = (setting.getparent() for setting in settings if attribute(setting, key) == value)
    return {attribute(style, "name") or "" for style in chosen}


def _collapsed(text: str | None) -> str:
    return re.sub(r"[ \t\r\n]+", " ", text or "")
