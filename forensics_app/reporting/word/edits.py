"""What HTML cannot tell pandoc. Each edit is given the run that marks its place, last."""

from collections import Counter
from collections.abc import Mapping, Sequence
from copy import deepcopy
from string import ascii_uppercase
from typing import Any

from docx.enum.text import WD_ALIGN_PARAGRAPH
from docx.opc.constants import RELATIONSHIP_TYPE
from docx.opc.packuri import PackURI
from docx.opc.part import Part
from docx.oxml import OxmlElement
from docx.oxml.ns import qn
from docx.oxml.shape import CT_Inline
from docx.shared import Pt
from docx.table import Table
from docx.text.run import Run

from forensics_app.reporting.word.drawings import Drawing

PARAGRAPHS, _SECTIONS, _APPENDICES = 901, 902, 903  # in numbering.xml


class Headings:
    """Counts as Word will, so that a heading with any other number keeps it as plain text."""

    def __init__(self) -> None:
        self._part = self._subpart = self._appendices = 0

    def level_of(self, number: str) -> tuple[int, int] | None:
        if number == str(self._part + 1):
            self._part, self._subpart = self._part + 1, 0
            return _SECTIONS, 0
        if number == f"{self._part}.{self._subpart + 1}":
            self._subpart += 1
            return _SECTIONS, 1
        if number == ascii_uppercase[self._appendices % 26]:
            self._appendices += 1
            return _APPENDICES, 0
        return None


def w(tag: str, **attributes: object) -> Any:
    return OxmlElement(f"w:{tag}", {qn(f"w:{k}"): str(v) for k, v in attributes.items()})


def bookmark_name(counter: str, counts: Counter[str]) -> str:
    return f"_Ref_{counter}_{counts[counter]}"


def bookmark(name: str, run: Run) -> None:
    run.element.addprevious(w("bookmarkStart", id=0, name=name))
    run.element.addnext(w("bookmarkEnd", id=0))


def field_part(kind: str) -> Any:
    (run := w("r")).append(w("fldChar", fldCharType=kind))
    return run


def field_opening(code: str) -> list[Any]:
    (run := w("r")).append(instruction := w("instrText"))
    instruction.set(qn("xml:space"), "preserve")
    instruction.text = f" {code} "
    return [field_part("begin"), run, field_part("separate")]


def field(code: str, shown: str, name: str, run: Run) -> None:
    if name:
        bookmark(name, run)
    for part in field_opening(code):
        run.element.addprevious(part)
    run.element.addnext(field_part("end"))
    run.text = shown


def refer(known: Mapping[str, tuple[Counter[str], Any]], target: str, what: str, run: Run) -> None:
    """Writes a cross-reference. `what` is a counter's name, or empty for the target's words."""
    if target not in known:
        return
    counts, node = known[target]
    if what == "page":
        counter = "paragraph" if node.tag == "p" else "heading"
        field(rf"PAGEREF {bookmark_name(counter, counts)} \h", "", "", run)
    elif what:
        switches = r"\r \h" if what == "paragraph" else r"\h"
        field(f"REF {bookmark_name(what, counts)} {switches}", str(counts[what]), "", run)
    elif "data-counted" in node.attrib:
        field(rf"REF {bookmark_name('heading', counts)} \r \h", node.text, "", run)
    else:
        run.text = "".join(node.itertext())


def text(words: str, run: Run) -> None:
    run.text = words


def show(drawing: Drawing, identifier: int, run: Run) -> None:
    """Inserts a drawing. Pandoc is given none, since it takes seconds for each megabyte."""
    if drawing.file:
        name = f"picture{identifier}.{drawing.kind}"
        part = Part(PackURI(f"/word/media/{name}"), f"image/{drawing.kind}", drawing.file)
        relation = run.part.relate_to(part, RELATIONSHIP_TYPE.IMAGE)
        size = Pt(drawing.width), Pt(drawing.height)
        inline = CT_Inline.new_pic_inline(identifier, relation, name, *size)
        inline.attrib.update({f"dist{side}": "0" for side in "TBLR"})  # or LibreOffice pads it
        run.element.add_drawing(inline)


def _format(run: Run) -> Any:
    return next(run.element.iterancestors(qn("w:p"))).get_or_add_pPr()


def start_page(run: Run) -> None:
    _format(run).pageBreakBefore_val = True


def align(side: str, run: Run) -> None:
    _format(run).jc_val = getattr(WD_ALIGN_PARAGRAPH, side.upper())


def number(identifier: int, level: int, run: Run) -> None:
    numbering = _format(run).get_or_add_numPr()
    numbering.get_or_add_ilvl().val, numbering.get_or_add_numId().val = level, identifier


def close_number(sign: str, run: Run) -> None:
    """Sets "7)" in place of the "7." that pandoc makes of every list."""
    used, part = _format(run).numPr, run.part.numbering_part.element  # type: ignore[attr-defined]
    depth, listed = used.ilvl.val, part.num_having_numId(used.numId.val)
    level = f"w:abstractNum[@w:abstractNumId={listed.abstractNumId.val}]/w:lvl[@w:ilvl={depth}]"
    for override in listed.xpath(f"w:lvlOverride[@w:ilvl={depth}][not(w:lvl)]"):
        override.append(own := deepcopy(part.xpath(level)[0]))
        own.find(qn("w:lvlText")).set(qn("w:val"), f"%{depth + 1}{sign}")


def lay_out(style: str | None, widths: Sequence[float], run: Run) -> None:
    element: Any = next(run.element.iterancestors(qn("w:tbl")))
    table, grid = Table(element, run.part), element.tblGrid
    element.tblStyle_val, table.autofit = style or "Table", False
    element.tblPr.find(qn("w:tblW")).attrib.update(w("tblW", w=0, type="auto").attrib)
    grid.clear()
    for width in widths:
        grid.add_gridCol().w = Pt(width)
    if style:
        for row in element.tr_lst:
            row.get_or_add_trPr().insert(0, w("cantSplit"))
    if (gap := element.getnext()) is None or gap.tag != qn("w:p") or gap.r_lst:
        element.addnext(gap := w("p"))  # Word joins tables that touch
    gap.style = "TableGap"


def begin_margin(kind: str, run: Run) -> None:
    """Moves all that follows to the header or the footer, so the footer goes first."""
    paragraph: Any = run.element.getparent()
    part = getattr(run.part.document.sections[0], kind.lower()).part  # type: ignore[attr-defined]
    part.element[:] = paragraph.xpath("following-sibling::*[not(self::w:sectPr)]") or [w("p")]
    paragraph.getparent().remove(paragraph)
    for blip in part.element.xpath(".//a:blip"):
        blip.embed = part.relate_to(run.part.related_parts[blip.embed], RELATIONSHIP_TYPE.IMAGE)
