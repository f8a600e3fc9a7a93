"""RTF files.

striprtf supplies the tables. Its parser keeps deleted and hidden text, drops footnotes and page
breaks, and accepts half a file, so the walk is done here.
"""

import codecs
import re
from dataclasses import dataclass, replace

from striprtf.striprtf import charset_map, destinations, specialchars

from forensics_app.intake.claims import add_claim
from forensics_app.intake.documents.flow import Flow
from forensics_app.intake.faults import damaged, past_limit
from forensics_app.intake.limits import MAX_MARKUP_TAGS, MAX_NESTING
from forensics_app.intake.reading import Reading, Source
from forensics_app.intake.safe_xml import too_deep

_TOKEN = re.compile(
    rb"\\([a-zA-Z]{1,32})(-?\d{1,10})? ?|\\'([0-9a-fA-F]{2})|\\(.)|([{}])|([^\\{}]+)", re.DOTALL
)
_PARAGRAPH_ENDS = ("par", "sect", "cell", "nestcell", "row", "\n", "\r")
_TRANSPARENT = ("field", "fldrslt", "shp", "shpinst", "shptxt", "result", "ud")
_CLAIMED = ("title", "subject", "author", "operator", "company", "keywords", "doccomm")
_LEFT_OUT = {
    **dict.fromkeys(("header", "headerr", "footer", "footerr"), "page headers and footers"),
    **{"annotation": "comments", "pict": "pictures"},
}
_DEFAULT_PAGES = {"mac": "mac_roman", "pc": "cp437", "pca": "cp850"}
_MAX_CONTROLS = 5 * MAX_MARKUP_TAGS


@dataclass
class _Group:
    target: str = "body"  # "footnote", "fonttbl", a claim's name, or "" for none
    font: int | None = None
    fallback_length: int = 1  # characters after \u that older readers would show instead
    deleted: bool = False
    hidden: bool = False


def read(source: Source) -> Reading:
    if sum(map(source.data.count, (b"\\", b"{"))) > _MAX_CONTROLS:
        raise past_limit("holds too much markup", f"{_MAX_CONTROLS:,} control words")
    return _Parser().parse(source.data)


class _Parser:
    def __init__(self) -> None:
        self._reading = Reading("RTF")
        self._flows = {"body": Flow(), "footnote": Flow()}
        self._claims = dict.fromkeys(_CLAIMED, "")
        self._groups = [_Group()]
        self._encoding, self._default_font = "cp1252", 0
        self._font_encodings: dict[int | None, str] = {}
        self._pending = bytearray()  # a character may span several escapes
        self._to_skip = 0
        self._optional: str | None = None  # the target before \*, until the next word

    def parse(self, data: bytes) -> Reading:
        at = data.index(b"{")
        while token := _TOKEN.match(data, at):
            at = token.end()
            word, number, escape, symbol, brace, plain = token.groups()
            if escape or plain:
                self._bytes(bytes.fromhex(escape.decode()) if escape else plain)
            elif symbol and symbol in b"\\{}":
                self._bytes(symbol)
            elif word == b"bin":
                at += max(0, int(number or 0))
            elif brace:
                self._brace(brace)
                if len(self._groups) == 1:
                    return self._finish()
            else:
                self._control((word or symbol).decode("latin-1"), int(number) if number else None)
        raise damaged("RTF")

    def _finish(self) -> Reading:
        for name, value in self._claims.items():
            add_claim(self._reading.claims, f"RTF {name}", value)
        reading = self._flows["body"].finish(self._reading, self._flows["footnote"])
        # Characters beyond the basic plane come as two escapes.
        reading.text = reading.text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")
        return reading

    def _brace(self, brace: bytes) -> None:
        self._flush()
        self._to_skip = 0
        if brace == b"}":
            self._groups.pop()
        elif len(self._groups) > MAX_NESTING:
            raise too_deep()
        else:
            self._groups.append(replace(self._groups[-1]))

    def _bytes(self, raw: bytes) -> None:
        if self._groups[-1].target:
            raw = raw.translate(None, b"\r\n")
            self._pending += raw[self._to_skip :]
            self._to_skip = max(0, self._to_skip - len(raw))

    def _flush(self) -> None:
        if self._pending:
            font = self._groups[-1].font
            encoding = self._font_encodings.get(self._default_font if font is None else font)
            self._emit(self._pending.decode(encoding or self._encoding, "replace"))
            self._pending.clear()

    def _emit(self, text: str) -> None:
        group = self._groups[-1]
        if group.target in self._claims:
            self._claims[group.target] = (self._claims[group.target] + text)[:4000]
        elif flow := self._flows.get(group.target):
            if group.deleted or group.hidden:
                flow.leave_out("tracked deletions" if group.deleted else "hidden text")
            else:
                flow.add(text)

    def _control(self, word: str, number: int | None) -> None:
        self._flush()
        group, optional, self._optional = self._groups[-1], self._optional, None
        flow = self._flows.get(group.target)
        if word == "*":
            self._optional, group.target = group.target, ""
        elif word in _TRANSPARENT:
            group.target = group.target if optional is None else optional
        elif word == "footnote":
            group.target = word if optional or flow else ""
            self._flows[word].end_paragraph()
        elif word == "fonttbl" or word in _CLAIMED:
            group.target = word
        elif word in destinations:
            group.target = ""
            if word in _LEFT_OUT:
                self._flows["body"].leave_out(_LEFT_OUT[word])
        elif word == "u" and number is not None:
            self._emit(chr(number % 0x10000))
            self._to_skip = group.fallback_length
        elif word == "page" and flow:
            flow.force_page()
        elif word in _PARAGRAPH_ENDS:
            if flow and not group.deleted:
                flow.end_paragraph()
        elif word in specialchars:
            self._emit("" if word == "-" else specialchars[word])
        else:
            self._setting(group, word, number)

    def _setting(self, group: _Group, word: str, number: int | None) -> None:
        if word == "f":
            group.font = number
        elif word == "deff":
            self._default_font = number or 0
        elif word == "fcharset" and number and number > 2:
            self._font_encodings[group.font] = self._known(charset_map.get(number, ""))
        elif word == "ansicpg" or word in _DEFAULT_PAGES:
            self._encoding = self._known(_DEFAULT_PAGES.get(word, f"cp{number}"))
        elif word == "uc":
            group.fallback_length = max(0, number or 0)
        elif word == "deleted":
            group.deleted = number != 0
        elif word == "v":
            group.hidden = number != 0
        elif word == "plain":
            group.font, group.deleted, group.hidden = None, False, False

    def _known(self, encoding: str) -> str:
        try:
            return codecs.lookup(encoding).name
        except LookupError:
            return self._encoding
