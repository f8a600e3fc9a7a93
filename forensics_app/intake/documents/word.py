"""DOCX files, as they read with all tracked changes accepted.

python-docx, docx2python and mammoth keep hidden text, split drop capitals and give no pages.
"""

import posixpath
from contextlib import suppress
from itertools import pairwise
from string import ascii_letters

from forensics_app.intake.archive import Archive, Element, attribute, inherited, local_name
from forensics_app.intake.claims import add_claim
from forensics_app.intake.documents import flow
from forensics_app.intake.faults import Refusal, damaged
from forensics_app.intake.reading import Reading, Source

_CHARACTERS = {
    **{"tab": "\t", "ptab": "\t", "cr": "\n", "br": "\n", "noBreakHyphen": "-"},
    "lastRenderedPageBreak": flow.RECORDED_BREAK,
}
_LEFT_OUT = {
    **{"del": "tracked deletions", "moveFrom": "tracked deletions", "chart": "charts"},
    **{"commentReference": "comments", "OLEObject": "embedded documents", "blip": "pictures"},
    "imagedata": "pictures",
}
_NOT_TEXT = ("pPr", "rPr", "sectPr", "rt")  # properties hold tab stops; `rt` is a pronunciation
_GREEK = dict(
    zip(ascii_letters, "αβχδεφγηιϕκλμνοπθρστυϖωξψζΑΒΧΔΕΦΓΗΙϑΚΛΜΝΟΠΘΡΣΤΥςΩΞΨΖ", strict=True)
)
_PROPERTIES = (
    *("title", "subject", "creator", "description", "keywords", "lastModifiedBy", "revision"),
    *("created", "modified", "lastPrinted", "Application", "Company", "TotalTime", "Pages"),
)


def read(archive: Archive) -> Reading:
    archive.format = "DOCX"
    reading = Reading("DOCX")
    add_properties(archive, reading)
    document = Body(archive)
    text = document.text()
    if any(name.startswith(("word/header", "word/footer")) for name in archive.names):
        document.left_out.append("page headers and footers")
    return flow.finish(reading, text, document.left_out, reading.claims.get("DOCX Pages", ""))


def add_properties(archive: Archive, reading: Reading) -> None:
    for part in ("docProps/core.xml", "docProps/app.xml"):
        with suppress(Refusal):
            for field in archive.xml(part):
                if local_name(field) in _PROPERTIES:
                    add_claim(reading.claims, f"{reading.format} {local_name(field)}", field.text)


class Body:
    def __init__(self, archive: Archive) -> None:
        self.left_out: list[str] = []
        self._archive = archive
        relations = archive.xml("_rels/.rels")
        main = [r.get("Target", "") for r in relations if r.get("Type", "").endswith("eDocument")]
        if not main:
            raise damaged("DOCX")
        self.name, self._root = main[0].lstrip("/"), archive.xml(main[0])
        links = self._children(f"word/_rels/{posixpath.basename(main[0])}.rels")
        self._parts = {r.get("Id"): posixpath.join("word", r.get("Target", "")) for r in links}
        self._footnotes = {attribute(n, "id"): n for n in self._children("word/footnotes.xml")}
        # A section's type says how it starts, and stands at its end.
        sections = self._root.xpath("//*[local-name()='sectPr'][local-name(..)!='sectPrChange']")
        self._next_section = {this: _value(then, "type") for this, then in pairwise(sections)}
        styles = {attribute(s, "styleId") or "": s for s in self._children("word/styles.xml")}
        parents = {name: _value(style, "basedOn") for name, style in styles.items()}
        self._hidden, self._page_starting = (
            inherited({name: _switch(style, path) for name, style in styles.items()}, parents)
            for path in ("{*}rPr/{*}vanish", "{*}pPr/{*}pageBreakBefore")
        )

    def text(self) -> str:
        body = self._inside(self._root)
        rest = [*self._footnotes.values(), *self._children("word/endnotes.xml")]
        return body + flow.footnote(flow.joined(map(self._inside, rest)))

    def _children(self, part: str) -> list[Element]:
        return list(self._archive.xml(part)) if part in self._archive else []

    def _inside(self, parent: Element) -> str:
        return flow.joined(map(self._element, parent))

    def _element(self, element: Element) -> str:
        match name := local_name(element):
            case "t":
                return element.text or ""
            case "p":
                return self._paragraph(element)
            case "r" if self._is_hidden(element):
                return self._leave_out("hidden text", element)
            case "tr" if element.find("{*}trPr/{*}del") is not None:
                return self._leave_out("tracked deletions", element)
            case "tr":
                return flow.table_row([t for t in map(self._element, element) if t])
            case "br" if attribute(element, "type") == "page":
                return flow.MANUAL_BREAK
            case "footnoteReference":
                return flow.footnote(
                    self._inside(self._footnotes.pop(attribute(element, "id"), ()))
                )
            case "txbxContent":
                return flow.box(self._inside(element))
            case "Fallback" if element.getparent().find("{*}Choice//{*}t") is not None:
                return ""
            case "sym":
                return _greek(element) or self._leave_out("symbols", element)
            case "relIds":
                return self._smart_art(element)
            case "altChunk":
                return self._embedded(element)
        if name in _LEFT_OUT:
            return self._leave_out(_LEFT_OUT[name], element)
        return "" if name in _NOT_TEXT else _CHARACTERS.get(name) or self._inside(element)

    def _leave_out(self, what: str, element: Element) -> str:
        """The pages that began inside it still count."""
        self.left_out.append(what)
        return flow.RECORDED_BREAK * len(element.findall(".//{*}lastRenderedPageBreak"))

    def _paragraph(self, paragraph: Element) -> str:
        text, settings = self._inside(paragraph), paragraph.find("{*}pPr")
        if settings is None:
            return flow.paragraph(text)
        starts_page = _switch(settings, "{*}pageBreakBefore")
        if starts_page or (
            starts_page is None and _value(settings, "pStyle") in self._page_starting
        ):
            text = flow.BREAK_BEFORE + text
        drop_capital = _value(settings, "framePr", "dropCap") in ("drop", "margin")
        if drop_capital or settings.find("{*}rPr/{*}del") is not None:
            return text  # it runs on into the next
        following = self._next_section.get(settings.find("{*}sectPr"), "continuous")
        if following in ("", "nextPage"):
            return flow.paragraph(text) + flow.MANUAL_BREAK
        # A section that starts on an odd or even page may leave a blank one, which is not recorded.
        return flow.paragraph(text) + ("" if following == "continuous" else flow.PAGES_UNKNOWN)

    def _is_hidden(self, run: Element) -> bool:
        direct = _switch(run, "{*}rPr/{*}vanish")
        if direct is not None or not self._hidden:
            return bool(direct)
        paragraph = next(run.iterancestors("{*}p"), run)
        by_paragraph = _value(paragraph, "pPr/{*}pStyle") in self._hidden
        return by_paragraph != (_value(run, "rPr/{*}rStyle") in self._hidden)  # each style toggles

    def _smart_art(self, element: Element) -> str:
        part = self._parts.get(attribute(element, "dm"), "")
        if part not in self._archive:
            return self._leave_out("the words of SmartArt", element)
        lines = self._archive.xml(part).iter("{*}p")
        return flow.box(flow.joined(flow.paragraph("".join(line.itertext())) for line in lines))

    def _embedded(self, element: Element) -> str:
        """Programs that export to Word often wrap a web page so."""
        from forensics_app.intake.documents import kinds

        part = self._parts.get(attribute(element, "id"), "")
        suffix = posixpath.splitext(part)[1].lower()
        if part not in self._archive or not suffix.startswith((".htm", ".xhtml", ".mht", ".txt")):
            return self._leave_out("embedded documents", element) + flow.PAGES_UNKNOWN
        text = kinds.read(Source(self._archive.read(part), "text", suffix=suffix)).text
        return flow.paragraph(flow.unmarked(text)) + flow.PAGES_UNKNOWN


def _value(parent: Element, child: str, name: str = "val") -> str:
    element = parent.find(f"{{*}}{child}")
    return "" if element is None else attribute(element, name)


def _switch(parent: Element, path: str) -> bool | None:
    element = parent.find(path)
    return None if element is None else attribute(element, "val") not in ("0", "false", "off")


def _greek(symbol: Element) -> str:
    """The Symbol font keeps Greek letters in the places of Latin ones."""
    with suppress(ValueError):
        if attribute(symbol, "font") == "Symbol":
            return _GREEK.get(chr(int(attribute(symbol, "char")[-2:], 16)), "")
    return ""
