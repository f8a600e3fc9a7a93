"""The little that the Word copy needs of the report's style sheets."""

from pathlib import Path
from typing import Any

import cssselect2
import tinycss2

Rules = dict[str, str]

_POINTS = {"pt": 1, "px": 0.75, "in": 72, "cm": 72 / 2.54, "mm": 72 / 25.4}
_INHERITED = ("--style", "--letters", "font-weight", "font-style", "white-space", "text-align")


class Sheet:
    def __init__(self, css: str) -> None:
        self.fonts = ""  # the @font-face rules
        self.margins: dict[str, str] = {}  # what the page's margin boxes hold, by their names
        self._matcher = cssselect2.Matcher()
        own = Path(__file__).with_name("word.css").read_text(encoding="utf-8")
        for rule in tinycss2.parse_stylesheet(own + css, skip_comments=True, skip_whitespace=True):
            if rule.type == "qualified-rule":
                self._add(rule)
            elif rule.type == "at-rule" and rule.lower_at_keyword == "font-face":
                self.fonts += rule.serialize()
            elif rule.type == "at-rule" and rule.serialize().replace(" ", "").startswith("@page{"):
                for box in tinycss2.parse_blocks_contents(rule.content):
                    if box.type == "at-rule" and "content" in (rules := _declared(box.content)):
                        self.margins[box.lower_at_keyword] = rules["content"]

    def rules(self, element: Any, parent: Rules, pseudo: str | None = None) -> Rules:
        found = {name: parent[name] for name in _INHERITED if name in parent}
        for _, _, part, declared in self._matcher.match(element):
            if part == pseudo:
                found |= declared
        if pseudo is None and (own := element.etree_element.get("style")):
            found |= _declared(own)
        return found

    def _add(self, rule: Any) -> None:
        try:
            for selector in cssselect2.compile_selector_list(rule.prelude):
                self._matcher.add_selector(selector, _declared(rule.content))
        except cssselect2.SelectorError:
            return  # the PDF leaves it out too, and says so


def points(length: str, whole: float) -> float | None:
    token = tinycss2.parse_one_component_value(length)
    if token.type == "percentage":
        return float(whole * token.value / 100)
    if token.type == "dimension" and token.lower_unit in _POINTS:
        return float(token.value * _POINTS[token.lower_unit])
    return None


def pieces(content: str) -> list[tuple[str, str]]:
    """A `content` as pairs, such as ("string", "Page ") and ("counter", "page")."""
    found = []
    for token in tinycss2.parse_component_value_list(content):
        if token.type == "string":
            found.append(("string", token.value))
        elif token.type == "function":
            names = (one.value for one in token.arguments if one.type == "ident")
            found.append((token.lower_name, next(names, "")))
    return found


def _declared(block: Any) -> Rules:
    parsed = tinycss2.parse_blocks_contents(block or "")
    declarations = (one for one in parsed if one.type == "declaration")
    return {one.lower_name: tinycss2.serialize(one.value).strip() for one in declarations}
