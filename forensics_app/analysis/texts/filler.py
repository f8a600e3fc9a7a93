"""Stock filler in lyrics, such as "na na na" and "oh baby, yeah", which is nobody's wording."""

import regex

from forensics_app.records.regions import Span

_VOCABLE = (
    r"o+h+|o{2,}|a+h+|u+h+|huh|h?m{2,}|y+e+a*h+|yea|ya+y?|yo+|he+y+|ho+|ha+|who+a+h?|wo+a*h*|ay+e?"
    r"|eh+|(?:na|la|da|ba|pa|fa|ra|ta)+h?|sha|tra|d(?:oo|ee|um|i)|(?:sh|b)oo(?:by|p)?|dooby|[bw]op"
)
_STOCK = (
    r"baby|babe|darlin['’g]?|honey|girl|boy|come on|c['’]mon|al+ ?right|ok(?:ay)?|tonight"
    r"|let['’]s go|one more time|no|yes|now|o|[x×]\d+|\d+[x×]"
)
_GAP = r"[^\p{L}\p{N}\n]++"
_WORD = rf"(?:{_VOCABLE}|{_STOCK})(?![\p{{L}}\p{{N}}'’])"
_ROW = regex.compile(rf"(?<![\p{{L}}\p{{N}}'’]){_WORD}(?:{_GAP}{_WORD})++", regex.I)
_IS_VOCABLE = regex.compile(rf"\b(?:{_VOCABLE})\b", regex.I)
_LETTER = regex.compile(r"\p{L}")
_LEAST_ROWS = 2  # one cry of "oh no, no" in a story is the writer's own
_LEAST_WORDS, _LEAST_WITHIN_A_LINE = 3, 5


def find_filler(text: str) -> list[list[Span]]:
    """Each distinct row of filler, with all its places."""
    places: dict[str, list[Span]] = {}
    for row in _ROW.finditer(text):
        words = regex.findall(r"\w+", row[0].lower())
        least = _LEAST_WORDS if _fills_line(text, *row.span()) else _LEAST_WITHIN_A_LINE
        is_sung = _IS_VOCABLE.search(row[0]) or len(set(words)) <= len(words) / 2
        if is_sung and len(words) >= least:
            places.setdefault(" ".join(words), []).append(Span(*row.span()))
    return list(places.values()) if sum(map(len, places.values())) >= _LEAST_ROWS else []


def _fills_line(text: str, start: int, end: int) -> bool:
    before = text[max(start - 20, 0) : start].rpartition("\n")[2]
    return not _LETTER.search(before + text[end : end + 20].partition("\n")[0])
