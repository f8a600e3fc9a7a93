"""Markdown without its marks, each line where the file has it."""

import html
import re
from collections.abc import Sequence

from markdown_it import MarkdownIt
from markdown_it.token import Token

from forensics_app.intake.archive import too_deep
from forensics_app.intake.claims import add_claim
from forensics_app.intake.limits import MAX_NESTING
from forensics_app.intake.reading import Reading, Source, blanked

_FRONT_MATTER = re.compile(r"\A---\n(?=\w+:)(.{0,5000}?\n)(?:---|\.\.\.)\n", re.DOTALL)
_MARKUP = re.compile(r"<!--.*?(?:-->|\Z)|<(script|style)\b.*?(?:</\1>|\Z)|<[^<>]*>", re.DOTALL)
_FIELD = re.compile(r"^(\w+): *(.+)$", re.MULTILINE)


def read(source: Source) -> Reading:
    """The source's data is UTF-8 with line feeds."""
    reading = Reading("Markdown", notes=["Markdown's marks and link addresses were removed."])
    text = source.data.decode()
    if front := _FRONT_MATTER.match(text):
        for key, value in _FIELD.findall(front[1]):
            add_claim(reading.claims, f"Markdown {key}", value)
        text = blanked(front) + text[front.end() :]
    parser = MarkdownIt("commonmark", {"maxNesting": MAX_NESTING})
    lines = [""] * (text.count("\n") + 1)
    for token in parser.enable(["table", "strikethrough"]).parse(text):
        if token.level >= MAX_NESTING - 1:  # the parser drops what lies deeper
            raise too_deep()
        if token.map and (words := _words(token)):
            start = token.map[0] + (token.type == "fence")
            for number, line in enumerate(words.rstrip("\n").split("\n"), start):
                at = min(number, len(lines) - 1)
                lines[at] = f"{lines[at]}\t{line}" if lines[at] else line  # cells of one row
    reading.text = "\n".join(lines)
    return reading


def _words(token: Token) -> str:
    if token.type == "html_block":
        return html.unescape(_MARKUP.sub(blanked, token.content))
    return _inline(token.children or ()) if token.type == "inline" else token.content


def _inline(tokens: Sequence[Token]) -> str:
    pieces = []
    for token in tokens:
        if token.type in ("softbreak", "hardbreak"):
            pieces.append("\n")
        elif token.type in ("text", "code_inline"):
            pieces.append(token.content)
        elif token.type == "html_inline":
            pieces.append("\n" * token.content.count("\n") or " " * token.content.startswith("<br"))
    return "".join(pieces)
