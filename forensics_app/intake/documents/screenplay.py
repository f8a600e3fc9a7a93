"""Screenplays in Fountain and Final Draft."""

import re

from forensics_app.intake.archive import Element
from forensics_app.intake.claims import add_claim
from forensics_app.intake.faults import damaged
from forensics_app.intake.reading import Reading, blanked, check_length

_TITLE_PAGE = re.compile(r"\A\s*((?:title|credit|authors?):.*?)(?:\n\n|\Z)", re.I | re.DOTALL)
_TITLE_FIELD = re.compile(r"^(\w[\w ]*):(.*(?:\n[ \t].*)*)", re.MULTILINE)
_UNPRINTED = re.compile(r"/\*(?:(?!/\*).)*?\*/|\[\[(?:(?!\[\[|\n\n).)*?\]\]", re.DOTALL)
_OUTLINE = re.compile(r"^[ \t]*[#=].*", re.MULTILINE)  # sections, synopses and page breaks
_FORCING = re.compile(r"^(?:\.(?=\w)|[!@~]|> ?)| ?[<^]$| #[\w.-]+#$", re.MULTILINE)
_EMPHASIS = re.compile(r"(?<![\\*])(\*{1,3}|(?<!\w)_)(?=\S)([^\n]{1,500}?)(?<=[^\s\\])\1")
_SPOKEN = ("Dialogue", "Parenthetical")
_CAPITALS = ("Scene Heading", "Character", "Transition", "Shot")


def read_fountain(text: str) -> Reading:
    """Every line stays where the file has it."""
    reading = Reading("Fountain")
    reading.notes.append("Fountain's marks, title page, notes and outline were removed.")
    if title_page := _TITLE_PAGE.match(text):
        for key, value in _TITLE_FIELD.findall(title_page[1]):
            add_claim(reading.claims, f"Fountain {key}", value)
        text = blanked(title_page) + text[title_page.end() :]
    text = _FORCING.sub("", _OUTLINE.sub("", _UNPRINTED.sub(blanked, text)))
    for _ in range(3):  # underline, bold and italics nest
        text = _EMPHASIS.sub(r"\2", text)
    reading.text = re.sub(r"\\([*_])", r"\1", text)
    return reading


def read_final_draft(root: Element) -> Reading:
    """Laid out as a script: a speech directly under its speaker, a blank line before the rest.

    The file gives the page on which a scene starts, but not that of a line, so none is cited.
    """
    content = root.find("Content")
    if content is None:
        raise damaged("Final Draft")
    reading, pieces = Reading("Final Draft"), list[str]()
    for paragraph in content.xpath("Paragraph | Paragraph/DualDialogue/Paragraph"):
        kind, words = paragraph.get("Type"), _words(paragraph)
        if words and pieces:
            pieces.append("\n" if kind in _SPOKEN else "\n\n")
        pieces.append(words.upper() if kind in _CAPITALS else words)
    reading.text = "".join(pieces)
    check_length(len(reading.text))
    for paragraph in root.iterfind("TitlePage/Content/Paragraph"):
        add_claim(reading.claims, "Final Draft title page", _words(paragraph))
    return reading


def _words(paragraph: Element) -> str:
    return "".join(run.text or "" for run in paragraph.iterfind("Text")).strip()
