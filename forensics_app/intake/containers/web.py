"""The pictures of a web page. No address is ever fetched."""

import hashlib
import re
from base64 import b64decode
from collections.abc import Mapping
from functools import partial
from urllib.parse import unquote_to_bytes

from lxml import etree

from forensics_app.intake.archive import check_tag_count
from forensics_app.intake.containers.members import Member, Packing
from forensics_app.intake.faults import decoding
from forensics_app.intake.reading import Source

_DATA = re.compile(r"data:(?:image/|application/octet-stream)[^,]{0,200},", re.IGNORECASE)
_IN_STYLE = re.compile(r"""url\(\s*+(?:"([^"]*+)"|'([^']*+)'|([^()"']*+))""", re.IGNORECASE)
_IN_SRCSET = re.compile(r"[\s,]*+(\S++)(?:(?<=,)|[^,]*+)")
_PICTURE_NAME = re.compile(r"\.(jpe?g|png|gif|webp|avif|svg|bmp)($|[?#])", re.IGNORECASE)
_SOURCES = ("src", "href", "xlink:href", "poster", "background", "data", "data-src")


def unpack(source: Source) -> Packing:
    """The source's data is UTF-8."""
    pictures = Pictures()
    pictures.add_page(source.data)
    return Packing(pictures.embedded(), pictures.links)


class Pictures:
    """A parser target that gathers the pictures which pages hold, and those that they link to."""

    def __init__(self) -> None:
        self.links: list[str] = []
        self._held: dict[str, None] = {}
        self._style: list[str] | None = None

    def add_page(self, utf8: bytes) -> None:
        check_tag_count(utf8.count(b"<") - utf8.count(b"</"))
        if utf8.strip():
            options = {"encoding": "utf-8", "no_network": True, "huge_tree": True}
            with decoding("HTML"):
                etree.fromstring(utf8, etree.HTMLParser(target=self, **options))

    def add_style(self, css: str, with_links: bool = False) -> None:
        """A style sheet names many pictures that the page never shows."""
        for found in _IN_STYLE.finditer(css):
            address = found[1] or found[2] or found[3] or ""
            self._add(address, with_links and bool(_PICTURE_NAME.search(address)))

    def embedded(self) -> list[Member]:
        members = []
        for number, address in enumerate(self._held, 1):
            key = hashlib.sha256(address.encode(errors="replace")).hexdigest()[:16]
            read = partial(_decoded, address)
            members.append(Member(key, f"picture {number}", "", len(address), read, None, True))
        return members

    def start(self, tag: str, attributes: Mapping[str, str]) -> None:
        self._style = [] if tag == "style" else None
        if {attributes.get("width"), attributes.get("height")} & {"0", "1"}:  # it counts visits
            return
        self.add_style(attributes.get("style", ""), with_links=True)
        choices = _IN_SRCSET.findall(attributes.get("srcset", ""))
        for address in choices:  # a browser saves only the size that it showed
            self._add(address.rstrip(","), tag == "img" and "src" not in attributes)
        for name in _SOURCES if tag != "link" else ():
            is_shown = name in ("poster", "background") or (tag, name) == ("img", "src")
            self._add(attributes.get(name, ""), is_shown or tag == "image")

    def data(self, text: str) -> None:
        if self._style is not None:
            self._style.append(text)

    def end(self, _: str) -> None:
        self.add_style("".join(self._style or ()))
        self._style = None

    def close(self) -> None:
        self.links = list(dict.fromkeys(self.links))

    def _add(self, address: str, is_shown: bool) -> None:
        address = address.strip()
        if _DATA.match(address):
            self._held[address] = None
        elif is_shown and address and not address.lower().startswith(("data:", "#")):
            self.links.append(address)


def _decoded(address: str) -> bytes:
    kind, _, content = address.partition(",")
    data = unquote_to_bytes(content)
    with decoding("picture"):
        return b64decode(data + b"==") if kind.lower().endswith("base64") else data
