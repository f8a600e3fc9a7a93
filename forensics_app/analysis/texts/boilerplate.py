"""Licence and copyright notices, which many works carry and none wrote for itself."""

import regex

from forensics_app.records.regions import Span

_GUTENBERG = r"^\*{3} ?%s OF TH(?:E|IS) PROJECT GUTENBERG"
_GUTENBERG_START = regex.compile(_GUTENBERG % "START" + r"[^*]{0,300}\*{3}", regex.M | regex.I)
_GUTENBERG_END = regex.compile(_GUTENBERG % "END", regex.M | regex.I)

_NOTICE_LINE = regex.compile(
    r"^[^\S\n]*+\K(?:©|ⓒ|copyright (?:©|\(c\)|\d{4})|\(c\) ?\d{4}|isbn[-: ]+\d)[^\n]{0,160}$",
    regex.M | regex.I,
)
_OPENINGS = (
    "all rights reserved",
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
_NOTICE_SENTENCE = regex.compile(
    r"(?:^[^\S\n]*+|[.!?] +)\K(?:%s)" % "|".join(_OPENINGS).replace(" ", r"\s+")  # noqa: UP031
    + r"(?:(?!\n\s*\n)[\s\S]){0,700}?(?:[.!?](?=\s|\Z)|(?=\n\s*\n|\s*\Z)|(?<=reserved)$)",
    regex.M | regex.I,
)


def find_boilerplate(text: str) -> list[Span]:
    """In order, and apart: notices that follow each other come as one span."""
    found = [
        m.span()
        for notice in (_NOTICE_LINE, _NOTICE_SENTENCE)
        for m in notice.finditer(text, overlapped=notice is _NOTICE_SENTENCE)
    ]
    if start := _GUTENBERG_START.search(text):
        found.append((0, start.end()))
    if end := _GUTENBERG_END.search(text):
        found.append((end.start(), len(text)))
    spans: list[Span] = []
    for first, last in sorted(found):
        if spans and not text[spans[-1].end : first].strip():
            spans[-1] = Span(spans[-1].start, max(last, spans[-1].end))
        else:
            spans.append(Span(first, last))
    return spans
