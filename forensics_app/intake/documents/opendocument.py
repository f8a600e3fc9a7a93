"""ODT files, packed or flat. odfdo keeps comments and hidden text, and gives no pages."""

import re
from contextlib import suppress

from forensics_app.intake.archive import (
    Archive,
    Element,
    attribute,
    encrypted,
    inherited,
    local_name,
)
from forensics_app.intake.claims import add_claim
from forensics_app.intake.documents import flow
from forensics_app.intake.faults import Refusal
from forensics_app.intake.reading import Reading

_CHARACTERS = {"tab": "\t", "line-break": "\n", "soft-page-break": flow.RECORDED_BREAK}
_LEFT_OUT = {
    **{"deletion": "tracked deletions", "annotation": "comments", "image": "pictures"},
    **{"object": "embedded documents", "object-ole": "embedded documents"},
}
_NOT_TEXT = ("note-citation", "change-info", "binary-data", "ruby-text", "forms", "number")
_MANIFEST = "META-INF/manifest.xml"
_MAX_SPACES = 200


def read(archive: Archive) -> Reading:
    archive.format = "ODT"
    if _MANIFEST in archive and b"encryption-data" in archive.read(_MANIFEST):
        raise encrypted()
    parts = [archive.xml("styles.xml")] if "styles.xml" in archive else []
    with suppress(Refusal):
        parts.append(archive.xml("meta.xml"))
    return read_parts(*parts, archive.xml("content.xml"))


def read_parts(*parts: Element) -> Reading:
    """The last part holds the body. A flat file is that part alone."""
    body = parts[-1].find("{*}body/{*}text")
    if body is None:
        raise Refusal("is an OpenDocument file but not a text document; export it as PDF")
    reading, pages = Reading("ODT"), ""
    for field in (field for part in parts for field in part.iterfind("{*}meta/*")):
        add_claim(reading.claims, f"ODT {local_name(field)}", field.text)
        pages = attribute(field, "page-count") or pages
    document = _Document([style for part in parts for style in part.iterfind("*/{*}style")])
    text = document.inside(body) + flow.footnote("".join(document.endnotes))
    return flow.finish(reading, text, document.left_out, pages)


class _Document:
    def __init__(self, styles: list[Element]) -> None:
        self.left_out: list[str] = []
        self.endnotes: list[str] = []
        named = {attribute(style, "name"): style for style in styles}
        parents = {name: attribute(style, "parent-style-name") for name, style in named.items()}

        def giving(key: str, value: str) -> set[str]:
            own = {name: _gives(style, key, value) for name, style in named.items()}
            return inherited(own, parents)

        self._hidden, self._after = giving("display", "none"), giving("break-after", "page")
        self._before = giving("break-before", "page")
        self._before |= {name for name, s in named.items() if attribute(s, "master-page-name")}

    def inside(self, parent: Element, in_paragraph: bool = False) -> str:
        """White space outside a paragraph only lays the XML out."""
        if not in_paragraph:
            return flow.joined(self._element(child, False) for child in parent)
        rest = (self._element(child, True) + _collapsed(child.tail) for child in parent)
        return _collapsed(parent.text) + flow.joined(rest)

    def _element(self, element: Element, in_paragraph: bool) -> str:
        name, style = local_name(element), attribute(element, "style-name")
        if (style and style in self._hidden) or _is_hidden(element):
            self.left_out.append("hidden text")
            return ""
        if name in _LEFT_OUT:
            self.left_out.append(_LEFT_OUT[name])
            return ""
        match name:
            case "p" | "h" | "table":
                before = flow.BREAK_BEFORE if style in self._before else ""
                after = flow.MANUAL_BREAK if style in self._after else ""
                return before + flow.paragraph(self.inside(element, name != "table")) + after
            case "table-row":
                return flow.table_row([self._element(cell, False) for cell in element])
            case "s":
                count = attribute(element, "c")[:9]
                return " " * min(int(count) if count.isdecimal() else 1, _MAX_SPACES)
            case "note" if attribute(element, "note-class") == "endnote":
                self.endnotes.append(self.inside(element))
                return ""
            case "note":
                return flow.footnote(self.inside(element))
        if "draw" in element.tag.partition("}")[0]:
            text = self.inside(element)
            if text.strip() and attribute(element, "anchor-type") == "page":  # listed at the start
                return text + flow.PAGES_UNKNOWN
            return flow.box(text) if in_paragraph else text
        if name in _NOT_TEXT:
            return ""
        return _CHARACTERS.get(name) or self.inside(element, in_paragraph)


def _gives(style: Element, key: str, value: str) -> bool | None:
    """None where the style leaves that property to its parent."""
    stated = next(filter(None, (attribute(settings, key) for settings in style)), None)
    return None if stated is None else stated == value


def _is_hidden(element: Element) -> bool:
    if local_name(element) in ("p", "h"):
        return any(map(_is_hidden, element.iterfind("{*}hidden-paragraph")))
    if local_name(element) == "hidden-text":
        return attribute(element, "is-hidden") != "false"
    return attribute(element, "is-hidden") == "true" or attribute(element, "display") == "none"


def _collapsed(text: str | None) -> str:
    return re.sub(r"[ \t\r\n]+", " ", text or "")
