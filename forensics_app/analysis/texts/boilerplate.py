"""Licence and copyright notices, which many works carry and none wrote for itself."""

from collections.abc import Iterator
from itertools import pairwise

import regex

from forensics_app.records.regions import Span

_NAME_OR_FORMULA = (
    r"(?-i:[^\s\p{Ll}])\S*+|\S+[./@]\w\S*+|(?:by|of|the|and|for|de|van|von|in|all|rights|reserved"
    r"|estate|authors?|contributors|or|its|affiliates|used|with|permission|renewed)\b[.,;]?"
)
# A notice holds names, years and set words. Prose that shares its line is the work's.
_NOTICE_LINE = regex.compile(
    r"^[^\S\n]*+\K(?:©|ⓒ|copyright (?:©|\(c\)|\d{4})|\(c\) ?\d{4}|isbn[-: ]+\d)\S*+"
    rf"(?:[^\S\n]++(?>{_NAME_OR_FORMULA})){{0,25}}"
    r"(?:(?:[^\S\n]++\S++){0,2}(?=[^\S\n]*+$)|(?<=\.))",
    regex.M | regex.I,
)
_COURT_HEADER = regex.compile(
    r"\bCase:? \d[\w:-]+ +Doc(?:ument)?\b[^\n]{0,20} Filed:? [\d/]+ +Page:? \d+ of \d+"
    r"(?: +Page ?ID ?#?:? ?\d+)?"
)
_OPENINGS = (
    r"all rights reserved(?! (?:to|for|are|were)\b)",
    r"(?-i:(?:This content d|D)ownloaded from)",
    r"all use subject to http",
    r"no part of this (?:book|publication|work|script|screenplay|document)",
    r"this (?:book |novel |story )?is a work of fiction",
    r"names, characters,? (?:\w+,? ){1,6}(?:are|either)",
    r"any (?:resemblance|similarity) to (?:actual|real)",
    r"the moral rights? of the authors?",
    r"the right of [^\n]{3,60} to be identified as",
    r"a (?:cip )?catalogue record for this",
    r"this book is sold subject to the condition",
    r"this (?:work|text|article|file|book) is (?:licen[sc]ed|distributed|available) under",
    r"text is available under the creative commons",
    r"to view a copy of this licen[sc]e",
    r"this e-?book is for the use of anyone anywhere",
    r"permission is hereby granted, free of charge",
    r"the above copyright notice and this permission notice",
    r"the software is provided .as is.",
    r"in no event shall the (?:authors?|copyright)",
    r"this program is (?:free software|distributed in the hope)",
    r"licensed under the apache license",
)
# A notice opens its sentence: one that an article merely quotes is the article's own text.
_SENTENCE_START = r"(?:^(?!(?-i:(?<=[\p{Ll},]\n)\p{Ll}))[^\S\n]*+|[.!?] +)\K"
# It runs over line ends only to a stop, and never into a line that opens as a sentence does.
_NEW_SENTENCE = (
    r"\n\s*\n|(?<!,|\b(?:the|an?|of|this|or|and|to|by|in))\n[^\S\n]*+"
    r"(?-i:\p{Lu}[\p{Ll}'’]* (?:\p{Ll}|I\b))"
)
_STOP = r"[.!?](?=\s|\Z)|(?::|://\S+)(?=\s*\Z|[^\S\n]*\n\s*\n)"
_NOTICE_SENTENCE = regex.compile(
    _SENTENCE_START
    + "(?:{})".format("|".join(_OPENINGS).replace(" ", r"\s+"))
    + rf"(?:(?<=reserved)$|(?:(?!{_NEW_SENTENCE})[\s\S]){{0,700}}?(?:{_STOP})|[^\n]{{0,200}}$)",
    regex.M | regex.I,
)

_GUTENBERG_MARK = regex.compile(
    r"^[^\S\n]*+\K\*{3} ?(START|END) OF TH(?:E|IS) PROJECT GUTENBERG"
    r"(?:[^*]{0,300}\*{3}|[^\n]{0,160})",
    regex.M | regex.I,
)
_GUTENBERG_LINE = regex.compile(
    r"^\W{0,8}(?:End of )?(?:the )?Project Gutenberg(?:['’]s| E-?(?:book|text))[^\n]{0,160}$",
    regex.M | regex.I,
)
_GUTENBERG_FIELD = regex.compile(
    r"^(?:Title|Authors?|Editor|Translator|Illustrator|Contributor|(?:Release|Posting) date"
    r"|Language|Credits|Edition|Original publication|Character set encoding"
    r"|\W{0,8}(?:Last|Most recently) updated):[^\n]{0,200}(?:\n[^\S\n]++\S[^\n]{0,100}){0,3}",
    regex.M | regex.I,
)
_HEADER_CHARACTERS = 2000  # before the start mark, in which its fields lie
_SENTENCE = regex.compile(
    r"\S[\s\S]{0,1200}?(?:[.!?]\S?(?=\s)|(?=\n\s*\n|\n[\w ]{1,24}:|\s*\Z))|\S[\s\S]{1200}"
)
_NAMES_GUTENBERG = regex.compile(
    r"project\s+gutenberg|gutenberg\.(?:org|net)|this\s+e-?book|updated\s+editions\s+will"
    r"|full\s+license|small\s+print!|new\s+ebooks|this\s+file\s+should\s+be\s+named",
    regex.I,
)
_LICENCE_TERM = regex.compile(
    r"gutenberg|e-?book|e-?text|licen[sc]e|copyright|trademark|royalt|agreement|refund|warrant"
    r"|donat|foundation|electronic|distribut|defect|damages|compliance|solicit|united\s+states"
    r"|editions|disclaim|\btax",
    regex.I,
)
_LICENCE_CLOSE = regex.compile(r"about\s+new\s+ebooks", regex.I)
_LICENCE_GAP = 400  # characters; the licence never goes longer without one of its terms
_LEAST_TERMS = 3


def _gutenberg_matter(text: str) -> Iterator[tuple[int, int]]:
    """Finds the marks, and the header and licence outside them. Other text there is a work's."""
    marks = list(_GUTENBERG_MARK.finditer(text))
    for before, after in pairwise([None, *marks, None]):
        opens = after is not None and after[1].upper() == "START"
        start, end = before.end() if before else 0, after.start() if after else len(text)
        if after:
            yield after.span()
            near = max(start, end - _HEADER_CHARACTERS)
            for pattern in (_GUTENBERG_LINE, _GUTENBERG_FIELD) if opens else (_GUTENBERG_LINE,):
                yield from (line.span() for line in pattern.finditer(text, near, end))
        if opens or (before and before[1].upper() == "END"):
            yield from _licence_passages(text, start, end)


def _licence_passages(text: str, start: int, end: int) -> Iterator[tuple[int, int]]:
    """Finds rows of sentences in the licence's terms, from and to one that names Gutenberg."""
    rows: list[list[regex.Match[str]]] = []
    for sentence in _SENTENCE.finditer(text, start, end):
        if _LICENCE_TERM.search(sentence[0]) or _NAMES_GUTENBERG.search(sentence[0]):
            last = rows[-1][-1] if rows else None
            if (
                not last
                or sentence.start() - last.end() > _LICENCE_GAP
                or _LICENCE_CLOSE.search(last[0])
            ):
                rows.append([])
            rows[-1].append(sentence)
    for row in rows:
        if named := [sentence for sentence in row if _NAMES_GUTENBERG.search(sentence[0])]:
            first, stop = named[0].start(), named[-1].end()
            terms = set(_LICENCE_TERM.findall(text[first:stop].lower()))
            if len(terms) >= _LEAST_TERMS or not text[start:first].strip():
                yield first, stop


def find_boilerplate(text: str) -> list[Span]:
    """In order, and apart: notices that follow each other come as one span."""
    found = [
        m.span()
        for notice in (_NOTICE_LINE, _COURT_HEADER, _NOTICE_SENTENCE)
        for m in notice.finditer(text, overlapped=notice is _NOTICE_SENTENCE)
    ]
    found += _gutenberg_matter(text)
    spans: list[Span] = []
    for first, last in sorted(found):
        if spans and not text[spans[-1].end : first].strip():
            spans[-1] = Span(spans[-1].start, max(last, spans[-1].end))
        else:
            spans.append(Span(first, last))
    return spans
