"""The words of a subtitle file, without its numbers, times and styling."""

import html
import re
from collections.abc import Iterator
from itertools import groupby

from forensics_app.intake.faults import decoding
from forensics_app.intake.reading import Reading, Source

_TIME = r"(?:\d{1,4}:)?\d\d?:\d\d?(?:[.,:]\d{1,3})?"
TIMING = rf"[ \t]*(?:{_TIME} *--?> *{_TIME}.*|\d+:\d\d:\d\d\.\d+,\d+:\d\d:\d\d\.\d+ *)"
_STYLING = re.compile(
    r"<rt>[^<>]*</rt>|</?(?:[biuscv]|font|lang|ruby|span)\b[^<>]*>|<[\d:.]+>|\{\\[^{}]*\}", re.I
)
_TIMED_WORD = re.compile(r"<[\d:.]+><c[.>]")


def read(source: Source) -> Reading:
    """The source's data is UTF-8 with line feeds."""
    text = source.data.decode()
    if re.search(f"^{TIMING}$", text, re.MULTILINE):
        lines = [html.unescape(_STYLING.sub("", line)) for line in _cue_lines(text)]
    else:
        from pysubs2 import SSAFile

        with decoding("subtitle"):
            events = sorted(SSAFile.from_string(text, fps=25), key=lambda event: event.start)
            lines = [event.plaintext for event in events if event.is_text]
    lines = [line.strip() for line in lines if line.strip()]
    if _TIMED_WORD.search(text):  # automatic captions scroll, so each line is in several cues
        lines = [line for line, _ in groupby(lines)]
    note = "The subtitles' numbers, times and styling were removed."
    return Reading("subtitles", text="\n".join(lines), notes=[note])


def _cue_lines(text: str) -> Iterator[str]:
    """SRT, WebVTT and SBV. pysubs2 takes WebVTT's comments and cue names for words."""
    *cues, last = re.split(f"^{TIMING}$", text, flags=re.MULTILINE)[1:]
    if text.lstrip().startswith("WEBVTT"):  # a cue ends at an empty line
        cues = [cue.partition("\n\n")[0] for cue in (*cues, last)]
    elif "->" in text:  # or at the next one's number
        cues = [*(re.sub(r"\n *\d+ *\n\n?\Z", "", cue) for cue in cues), last]
    else:
        cues.append(last)
    return (line for cue in cues for line in cue.split("\n"))
