"""RTF files.

striprtf supplies the tables. Its parser keeps deleted and hidden text, drops footnotes and Unicode
alternatives, and accepts half a file, so the walk is done here. RTF does not record its pages.
"""

import codecs
import re
from dataclasses import dataclass, replace

from striprtf.striprtf import charset_map, destinations, specialchars

from forensics_app.intake.archive import too_deep
from forensics_app.intake.claims import add_claim
from forensics_app.intake.documents import flow
from forensics_app.intake.faults import damaged, past_limit
from forensics_app.intake.limits import MAX_MARKUP_TAGS, MAX_NESTING
from forensics_app.intake.reading import Reading, Source

_TOKEN = re.compile(
    rb"\\([a-zA-Z]{1,32})(-?\d{1,10})? ?|\\'([0-9a-fA-F]{2})|\\(.)|([{}])|([^\\{}]+)", re.DOTALL
)
_PARAGRAPH_ENDS = ("par", "sect", "page", "column", "cell", "nestcell", "row", "\n", "\r")
_TRANSPARENT = ("field", "fldrslt", "shp", "shpgrp", "shpinst", "do", "result")
_SET_APART = {"footnote": "footnote", "shptxt": "box", "dptxbxtext": "box"}
_CLAIMED = ("title", "subject", "author", "operator", "company", "keywords", "doccomm")
_LEFT_OUT = {
    **dict.fromkeys(("header", "headerr", "footer", "footerr"), "page headers and footers"),
    **{"annotation": "comments", "pict": "pictures", "mmath": "equations"},
}
_DEFAULT_PAGES = {"mac": "mac_roman", "pc": "cp437", "pca": "cp850"}
_MAX_CONTROLS = 5 * MAX_MARKUP_TAGS


@dataclass
class _Group:
    target: str = "body"  # "footnote", "box", "fonttbl", a claim's name, or "" for none
    unicode_target: str = ""  # the target outside \upr, whose second half alone is read
    font: int | None = None
    fallback_length: int = 1  # characters after \u that older readers would show instead
    deleted: bool = False
    hidden: bool = False
    drop_capital: bool = False


def read(source: Source) -> Reading:
    if sum(map(source.data.count, (b"\\", b"{"))) > _MAX_CONTROLS:
        raise past_limit("holds too much markup", f"{_MAX_CONTROLS:,} control words")
    return _Parser().parse(source.data)


class _Parser:
    def __init__(self) -> None:
        self._texts: dict[str, list[str]] = {t: [] for t in ("body", "footnote", "box", *_CLAIMED)}
        self._left_out: list[str] = []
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
        self._end_paragraph("body")
        # Characters beyond the basic plane come as two escapes.
        texts = {
            target: "".join(pieces).encode("utf-16", "surrogatepass").decode("utf-16", "replace")
            for target, pieces in self._texts.items()
        }
        reading = Reading("RTF")
        for name in _CLAIMED:
            add_claim(reading.claims, f"RTF {name}", texts[name])
        text = flow.unmarked(texts["body"]) + flow.footnote(texts["footnote"])
        return flow.finish(reading, text, self._left_out)

    def _end_paragraph(self, target: str) -> None:
        self._texts[target].append(flow.PARAGRAPH_END)
        if target == "body":  # its text boxes follow it, so that they split no sentence
            self._texts[target] += (*self._texts["box"], flow.PARAGRAPH_END)
            self._texts["box"].clear()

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
        if group.target in self._texts:
            if group.deleted or group.hidden:
                self._left_out.append("tracked deletions" if group.deleted else "hidden text")
            else:
                self._texts[group.target].append(text)

    def _control(self, word: str, number: int | None) -> None:
        self._flush()
        group, optional, self._optional = self._groups[-1], self._optional, None
        outer = group.target if optional is None else optional
        if word == "*":
            self._optional, group.target = group.target, ""
        elif word in _TRANSPARENT:
            group.target = outer
        elif word == "upr":
            group.unicode_target, group.target = outer, ""
        elif word == "ud":
            group.target = group.unicode_target or outer
        elif word in _SET_APART:
            group.target = _SET_APART[word] if outer else ""
            self._end_paragraph(_SET_APART[word])
        elif word == "fonttbl" or word in _CLAIMED:
            group.target = word
        elif word in destinations or word in _LEFT_OUT:
            group.target = ""
            if word in _LEFT_OUT:
                self._left_out.append(_LEFT_OUT[word])
        elif word == "u" and number is not None:
            self._emit(chr(number % 0x10000))
            self._to_skip = group.fallback_length
        elif word in _PARAGRAPH_ENDS:
            if group.target in self._texts and not (group.deleted or group.drop_capital):
                self._end_paragraph(group.target)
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
        elif word in ("dropcapt", "pard"):
            group.drop_capital = bool(number)

    def _known(self, encoding: str) -> str:
        try:
            return codecs.lookup(encoding).name
        except LookupError:
            return self._encoding
