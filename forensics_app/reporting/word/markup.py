"""The report's HTML, reduced to the plain HTML that pandoc reads, with no address left in it."""

import re
from collections import Counter
from collections.abc import Callable, Iterator
from functools import partial
from html import escape
from itertools import groupby
from typing import Any
from xml.etree.ElementTree import tostring

import cssselect2
import regex
import tinyhtml5

from forensics_app.reporting.word import edits
from forensics_app.reporting.word.css import Rules, Sheet, pieces, points
from forensics_app.reporting.word.drawings import Drawing

OF_RECORD = "This is a copy for editing. The PDF is the version of record."

_INLINE_TAGS = ("s", "del", "u", "sub", "sup")
_PAGE_FIELDS = {"page": "PAGE", "pages": "NUMPAGES"}
_CELL_PADDING = 4  # points, as in styles.xml
_RIGHT_TO_LEFT = regex.compile(
    r"(?P<letter>[\p{bc=R}\p{bc=AL}])"
    r"(?:[^\p{bc=L}()]*?(?:(?&letter)|\((?&letter)[^\p{bc=L}()]*\)))*\p{M}*"
)


class Reduced:
    """The report as plain HTML for pandoc.

    `html` holds a numbered marker for each of `edits`. The `drawings` are yet to be painted.
    """

    def __init__(self, html: str, width: float) -> None:
        self.tree = tinyhtml5.parse(html, namespace_html_elements=False)
        self.sheet = Sheet("".join(style.text or "" for style in self.tree.iter("style")))
        self.edits: list[Callable[[Any], None]] = []
        self.drawings: list[Drawing] = []
        self._counters, self._numbering = Counter[str](), edits.Headings()
        self._counted_at: dict[str, tuple[Counter[str], Any]] = {}
        self._running: dict[str, Any] = {}
        self._opening = ""  # markers for the next paragraph
        root = cssselect2.ElementWrapper.from_html_root(self.tree)
        self.html = self._flow(root, self.sheet.rules(root, {}), width)
        self.html += self._margin("top", "Header", width) + self._margin("bottom", "Footer", width)

    def _later(self, edit: Callable[..., None], *arguments: object) -> str:
        self.edits.append(partial(edit, *arguments))
        return f'<span custom-style="Marker">{len(self.edits) - 1}</span>'

    def _margin(self, side: str, style: str, width: float) -> str:
        html = f"<p>{self._later(edits.begin_margin, style)}</p>"
        rules, words = {"--style": style}, []
        self._opening = ""
        for box in (f"{side}-left", f"{side}-center", f"{side}-right"):
            content = self.sheet.margins.get(box, "")
            words.append(self._generated(content, None, rules))
            for kind, name in pieces(content):
                if kind == "element" and name != "bates" and name in self._running:
                    html += self._flow(self._running[name], rules, width)
        html += self._paragraph(" · ".join(filter(None, words)), rules)
        return html + (self._paragraph(OF_RECORD, rules) if side == "bottom" else "")

    def _flow(self, element: Any, rules: Rules, width: float) -> str:
        """An element's content as blocks, each stretch of words being a styled paragraph."""
        html, line = "", ""
        for is_block, part in self._parts(element, rules, width):
            if is_block:
                html, line = html + self._paragraph(line, rules) + part(), ""
            else:
                line += part()
        return html + self._paragraph(line, rules)

    def _parts(self, element: Any, rules: Rules, width: float) -> Iterator[tuple[bool, Any]]:
        before, after = (self.sheet.rules(element, rules, side) for side in ("before", "after"))
        if is_numbered := ("counter", "paragraph") in pieces(before.get("content", "")):
            del before["content"]
            is_opinion = rules.get("--style") == "Opinion"
            rules["--style"] = "NumberedOpinion" if is_opinion else "NumberedParagraph"
            self._opening += self._later(edits.bookmark, self._bookmark("paragraph"))
            self._opening += self._later(edits.number, edits.PARAGRAPHS, 0)
        yield False, partial(self._generated, before.get("content", ""), element, before)
        yield False, partial(self._words, element.etree_element.text, rules)
        children = iter(element.iter_children())
        for node in element.etree_element:
            if isinstance(node.tag, str):  # not a comment
                own = self.sheet.rules(child := next(children), rules)
                if running := re.fullmatch(r"running\((.+)\)", own.get("position", "")):
                    self._running[running[1]] = child
                elif own.get("display") != "none":
                    is_block = own.get("display") in ("block", "flex", "grid") and not is_numbered
                    yield is_block, partial(self._element, child, own, width, is_block)
            yield False, partial(self._words, node.tail, rules)
        yield False, partial(self._generated, after.get("content", ""), element, after)

    def _element(self, element: Any, rules: Rules, width: float, is_block: bool) -> str:
        tag = element.local_name
        self._enter(element, rules)
        if tag in ("img", "svg"):
            html = self._drawing(element.etree_element, rules, width)
            return self._paragraph(html, rules) if is_block else html
        if tag == "br":
            return "<br>"
        if not is_block:
            html = "".join(part() for _, part in self._parts(element, rules, width))
            is_apart = "float" in rules or rules.get("display") == "inline-block"
            return (
                f"<{tag}>{html}</{tag}>"
                if tag in _INLINE_TAGS
                else html + (" " if is_apart else "")
            )
        write = {"table": self._table, "ol": self._list, "ul": self._list}.get(tag, self._flow)
        html = write(element, rules, width)
        if rules.get("break-after") == "page":
            self._opening += self._later(edits.start_page)
        return html

    def _enter(self, element: Any, rules: Rules) -> None:
        """Counts it, numbers it if it is a heading, and notes the counts for references to it."""
        node = element.etree_element
        self._counters.update(rules.get("counter-increment", "").split())
        if rules.get("break-before") == "page":
            self._opening += self._later(edits.start_page)
        if element.local_name in ("h1", "h2", "h3"):
            self._counters["heading"] += 1
            self._opening += self._later(edits.bookmark, self._bookmark("heading"))
            number = node.find("span[@class='number']")
            if number is not None and (level := self._numbering.level_of(number.text or "")):
                self._opening += self._later(edits.number, *level)
                self._counted_at[number.get("id")] = self._counters.copy(), number
                number.attrib |= {"style": "display: none", "data-counted": ""}
        if element.id:
            self._counted_at[element.id] = self._counters.copy(), node

    def _bookmark(self, counter: str) -> str:
        return edits.bookmark_name(counter, self._counters)

    def _paragraph(self, line: str, rules: Rules) -> str:
        style = escape(rules.get("--style", "BodyText"))
        if not (re.sub(r"<[^>]*>|[ \t\n]", "", line) or style.startswith("Numbered")):
            return ""
        opening, self._opening = self._opening, ""
        if rules.get("text-align") in ("right", "center"):
            opening += self._later(edits.align, rules["text-align"])
        line = re.sub(r"^(?:<br>|[ \n])+|(?:<br>|[ \n])+$", "", line)
        return f'<div custom-style="{style}"><p>{opening}{line}</p></div>'

    def _words(self, text: str | None, rules: Rules) -> str:
        if not text or not text.strip(" \n\t"):
            return " " if text else ""
        html = _RIGHT_TO_LEFT.sub(r'<span dir="rtl">\g<0></span>', escape(text, quote=False))
        if (spacing := rules.get("white-space", "")).startswith("pre"):
            html = html.replace("\n", "<br>")
            if spacing != "pre-line":
                html = re.sub("  +", lambda gap: self._later(edits.text, gap[0]), html)
        is_heading = rules.get("--style", "").startswith(("Heading", "Title", "TOCHeading"))
        if rules.get("font-weight") in ("600", "700", "bold") and not is_heading:
            html = f"<b>{html}</b>"
        if rules.get("font-style") == "italic":
            html = f"<i>{html}</i>"
        if "--letters" in rules:
            html = f'<span custom-style="{escape(rules["--letters"])}">{html}</span>'
        return html

    def _generated(self, content: str, element: Any, rules: Rules) -> str:
        """What a style sheet's `content` prints, with Word's fields for its counters."""
        html = ""
        for kind, name in pieces(content):
            if kind == "string":
                html += self._words(name, rules)
            elif kind == "leader":
                html += self._later(edits.text, "\t")
            elif kind == "counter" and name in _PAGE_FIELDS:
                html += self._later(edits.field, _PAGE_FIELDS[name], "1", "")
            elif kind == "counter":
                code, count = f"SEQ {name.capitalize()}", str(self._counters[name])
                html += self._later(edits.field, code, count, self._bookmark(name))
            elif kind.startswith("target-") and element is not None:
                target = element.etree_element.get("href", "").removeprefix("#")
                html += self._later(edits.refer, self._counted_at, target, name)
        return html

    def _drawing(self, node: Any, rules: Rules, width: float) -> str:
        kept = ("width", "height", "outline", "overflow")
        node.set("style", ";".join(f"{name}: {rules[name]}" for name in kept if name in rules))
        for part in (one for one in node.iter() if isinstance(one.tag, str)):
            part.tag = part.tag.rpartition("}")[2]
            part.attrib = {name.rpartition("}")[2]: value for name, value in part.items()}
        html = tostring(node, "unicode")
        self.drawings.append(Drawing(html[: html.rindex(">") + 1], width))
        return self._later(edits.show, self.drawings[-1], len(self.drawings))

    def _list(self, element: Any, rules: Rules, width: float) -> str:
        """Writes a list, and starts a new one at any item whose number does not follow."""
        items: list[tuple[int, int, str]] = []
        number = 0
        for index, item in enumerate(element.iter_children()):
            own = self.sheet.rules(item, rules)
            typed = re.fullmatch(r'"(\d+)(.) "', own.get("list-style-type", ""))
            number = int(typed[1]) if typed else number + 1
            if typed and typed[2] != ".":
                self._opening += self._later(edits.close_number, typed[2])
            items.append((number - index, number, self._element(item, own, width, True)))
        html, tag = "", element.local_name
        for _, stretch in groupby(items, lambda item: item[0]):
            _, numbers, blocks = zip(*stretch, strict=True)
            html += f'<{tag} start="{numbers[0]}"><li>{"</li><li>".join(blocks)}</li></{tag}>'
        return html

    def _table(self, table: Any, rules: Rules, width: float) -> str:
        parts = dict.fromkeys(("caption", "thead", "tbody", "tfoot"), "")
        widths: list[float] = []
        for group in table.iter_children():
            in_group = self.sheet.rules(group, rules)
            if group.local_name == "caption":
                parts["caption"] = self._flow(group, in_group, width)
            for row in (one for one in group.iter_children() if one.local_name == "tr"):
                in_row = self.sheet.rules(row, in_group)
                self._enter(row, in_row)
                cells = [(one, self.sheet.rules(one, in_row)) for one in row.iter_children()]
                if cells and not widths:
                    widths = _column_widths(cells, width)
                    self._opening += self._later(edits.lay_out, rules.get("--table"), widths)
                if cells:
                    parts[group.local_name] += self._row(cells, widths)
        head, body = parts["thead"], parts["tbody"] + parts["tfoot"]
        html = f"<table><thead>{head}</thead><tbody>{body}</tbody></table>" if widths else ""
        return parts["caption"] + html

    def _row(self, cells: list[tuple[Any, Rules]], widths: list[float]) -> str:
        html, column = "", 0
        for cell, rules in cells:
            across, down = _span(cell, "colspan"), _span(cell, "rowspan")
            room = (sum(widths[column : column + across]) or widths[-1]) - _CELL_PADDING
            content = self._element(cell, rules, room, True) or self._paragraph("\xa0", rules)
            html += f'<td colspan="{across}" rowspan="{down}">{content}</td>'
            column += across
        return f"<tr>{html}</tr>"


def _span(cell: Any, name: str) -> int:
    typed = cell.etree_element.get(name, "")
    return max(int(typed), 1) if typed.isdecimal() else 1


def _column_widths(cells: list[tuple[Any, Rules]], whole: float) -> list[float]:
    """The widths that the first row gives, in points. Columns that give none share the rest."""
    given: list[float | None] = []
    for cell, rules in cells:
        width, span = points(rules.get("width", ""), whole), _span(cell, "colspan")
        padding = 2 * _CELL_PADDING if "padding" in rules and rules["padding"] != "0" else 0
        given += [None if width is None else (width + padding) / span] * span
    rest = max(whole - sum(filter(None, given)), whole / 8) / max(given.count(None), 1)
    return [width or rest for width in given]
