"""The chapters, scenes and verses that a text marks for itself."""

from dataclasses import dataclass

import regex

_NUMBER = (
    r"(?:\d+|[IVXLC]+|(?i:(?:the\ )?(?:one|two|three|four|five|six|seven|eight|nine|ten|eleven"
    r"|twelve|\w+teen|(?:twen|thir|for|fif)ty[\w-]*|first|second|third|fourth|fifth|last)))\b"
)
_TITLE = r"(?:[.:\ \t—–-]+[\p{Lu}\"“‘'][^\n]{0,80}|[.:]?)"
_HEADING = regex.compile(
    rf"""^[^\S\n]*+(?:
        (?P<major>(?=\p{{Lu}})(?i:book|part|act|volume|livre|buch|libro)\s{_NUMBER}{_TITLE})
      | (?=\p{{Lu}})(?i:chapter|scene|canto|section|article|sonnet|chapitre|kapitel|cap[ií]tulo
                       |capitolo|глава)\s{_NUMBER}{_TITLE}
      | (?:\d+[A-Z]?\.?[^\S\n]+)?(?:INT|EXT|INT\.?/EXT|I/E)[.\ ][^\n]{{2,90}}
      | \[?(?=\p{{Lu}})(?i:prologue|epilogue|induction|preface|afterword|verse(?:\ \d+)?|chorus
                       |bridge|refrain)[\]:.]?
      | \#{{1,6}}\ [^\n]{{1,90}}
      | 第[\d〇一二三四五六七八九十百千]+[章回幕場场節节][^\n]{{0,40}}
    )[^\S\n]*$""",
    regex.MULTILINE | regex.VERBOSE,
)


@dataclass(frozen=True)
class Heading:
    start: int
    end: int
    title: str  # with the book or act above it, such as "ACT II, SCENE I. A street."


def find_headings(text: str) -> list[Heading]:
    headings = []
    major = ""
    for line in _HEADING.finditer(text):
        title = " ".join(line[0].split()).lstrip("# ")
        if line["major"]:
            major = title
        elif major:
            title = f"{major.rstrip('.')}, {title}"
        headings.append(Heading(line.start(), line.end(), title))
    return headings
