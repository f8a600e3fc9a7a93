"""The analyst's simple Markdown, as HTML that can hold nothing but text.

A sign is taken as markup only where it can hardly be anything else. Otherwise it prints as typed.
"""

import re
from collections.abc import Iterator, Sequence

from markdown_it import MarkdownIt
from markdown_it.token import Token
from markupsafe import Markup, escape

from forensics_app.reporting.prose import printable

_PLAIN = "\x01"  # hides a sign from the parser; `printable` leaves none in the analyst's text
_DEEPEST = 12  # levels of tags: about five lists, one inside another

_QUOTATION = re.compile(r"""[ \t]*(?:> ?)+(?=[^\W\d]|["'“‘„«\[…*`]|\.\.\.|- |\d+[.)] )""")
_ITEM = re.compile(r"[ \t]*(?:(?P<bullet>[-*])|[1-9]\d{0,8}[.)])[ \t]+(?=\S)")
_HEADING = re.compile(r"(?!# +(?:of\b|\d+(?:\s|$)))#{1,6} +\S")  # not "# of copies" or "# 3 is"
_SIGN = re.compile(r"^([ \t]*)(?=[-+*>#_]|\d+[.)])")
_SIGNED_LINE = re.compile(r"\n[ \t]*\x01(?=[-+*#]|&gt;)")  # it stays a line of its own
_NUMBER = re.compile(r"[$€£¥~≈]?\.?\d")

_INLINE = re.compile(
    # Tags, template syntax and formulas, in which a star is never emphasis.
    r"</?[A-Za-z][^<>]*>|\{\{[^{}]*\}\}|\{%[^{}]*%\}|\{#[^{}]*#\}|\$(?=[^\s\d])[^$\n]*(?<=\S)\$"
    r"""|(?<![^\s\x01(\["'“‘«—–])(?:`(?P<code>[^\s`](?:[^`]*[^\s`])?)`"""
    r"|(?!\*\d+\W[^*]*\d\*)"  # a star page and a rating, as in "at *3, it got 5*"
    r"""(?P<stars>\*{1,3})(?=[^\W_]|["'“‘«$€£])(?P<words>(?:[^*]|\s\*+\w[^*]*\*+(?!\w))+?)"""
    r"""(?:(?<=[^\W_])|(?<=[.,:!?…%)"'”’»])|(?<=\w\*))(?P=stars))"""
    r"""(?=['’]s\b|[.,;:!?…)\]"'”’»]*(?:[\s\x01—–]|$))"""
)
_EMPHASES = {
    "*": Markup("<em>{}</em>"),
    "**": Markup("<strong>{}</strong>"),
    "***": Markup("<strong><em>{}</em></strong>"),
}
# Tables, fences and link definitions are left out, since each can swallow words.
_BLOCKS = MarkdownIt("zero").enable(["heading", "hr", "list", "blockquote"])
_PARAGRAPHS = MarkdownIt("zero")


def to_html(text: str, heading_level: int = 3) -> Markup:
    """Paragraphs, emphasis, code, lists, quotations, rules and headings; all else as typed.

    Headings start at `heading_level`, skip no level, and make no bookmarks.
    """
    source = "\n".join(_guarded(str(printable(text)).splitlines()))
    tokens = _BLOCKS.parse(source)
    if any(token.level > _DEEPEST for token in tokens):  # the parser would drop what lies deeper
        tokens = _PARAGRAPHS.parse(source)
    _lower_headings(tokens, heading_level)
    for index, token in enumerate(tokens):
        if token.type == "inline":
            html = _SIGNED_LINE.sub("<br>", _inline(token.content)).replace(_PLAIN, "")
            token.children = [Token("html_inline", "", 0, content=html)]
        elif token.type == "ordered_list_open":
            token.attrs.clear()
        elif token.type == "list_item_open" and token.info:  # each keeps its own number
            token.attrSet("style", f"list-style-type: '{token.info}{token.markup} '")
            for edge in tokens[index + 1 : index + 4 : 2]:  # its words share the number's line
                edge.hidden = edge.tag == "p"
    return Markup(_BLOCKS.renderer.render(tokens, _BLOCKS.options, {}))


def _guarded(lines: Sequence[str]) -> Iterator[str]:
    """The lines, with each opening sign hidden that is not plainly markup, as in "> 50%"."""
    is_quoting = False
    for index, line in enumerate(lines):
        if line.strip() == "---" or (is_quoting and line.strip() == ">"):
            yield line
        elif _HEADING.match(line):
            yield line + _PLAIN  # it may end in a sign too
        else:
            quotation = _QUOTATION.match(line)
            is_quoting, start = quotation is not None, quotation.end() if quotation else 0
            if (item := _ITEM.match(line, start)) and _is_an_item(item, lines, index):
                start = item.end()
            yield line[:start] + _SIGN.sub(rf"\1{_PLAIN}", line[start:])


def _is_an_item(item: re.Match[str], lines: Sequence[str], index: int) -> bool:
    """Alone, a star may be a footnote's and a dash before a number may be a minus."""
    words = lines[index][item.end() :]
    if item["bullet"] is None or (item["bullet"] == "-" and not _NUMBER.match(words)):
        return True
    opening = lines[index][: item.end("bullet") + 1]
    deeper = " " * len(opening)
    for side in (range(index - 1, -1, -1), range(index + 1, len(lines))):
        others = (lines[n] for n in side if lines[n].strip() and not lines[n].startswith(deeper))
        if next(others, "").startswith(opening):
            return words[0] != "*" or words[1:2] not in ("", " ")
    return False


def _inline(text: str) -> str:
    pieces, end = [], 0
    for found in _INLINE.finditer(text):
        if found["code"]:
            shown = Markup("<code>{}</code>").format(found["code"])
        elif found["stars"]:
            shown = _EMPHASES[found["stars"]].format(Markup(_inline(found["words"])))
        else:
            continue
        pieces += [escape(text[end : found.start()]), shown]
        end = found.end()
    return "".join([*pieces, escape(text[end:])])


def _lower_headings(tokens: list[Token], level: int) -> None:
    above: list[str] = []
    for token in tokens:
        if token.type == "heading_open":
            above = [*(tag for tag in above if tag < token.tag), token.tag]
            token.attrSet("style", "bookmark-level: none")
        if token.type in ("heading_open", "heading_close"):
            token.tag = f"h{min(level + len(above) - 1, 6)}"
