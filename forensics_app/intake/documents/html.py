"""The words that a web page shows. Nothing that it links to is fetched, and no script runs."""

import re
from collections.abc import Callable, Mapping
from functools import lru_cache
from html import escape

from lxml import etree

from forensics_app.intake.archive import check_tag_count, too_deep
from forensics_app.intake.claims import add_claim
from forensics_app.intake.documents import flow
from forensics_app.intake.limits import MAX_HTML_NESTING
from forensics_app.intake.reading import Reading

_BLOCKS = {
    *("p", "div", "h1", "h2", "h3", "h4", "h5", "h6", "blockquote", "pre", "li", "dt", "dd", "hr"),
    *("ul", "ol", "dl", "table", "caption", "tr", "td", "th", "section", "article", "aside", "nav"),
    *("header", "footer", "main", "figure", "figcaption", "address", "center", "form", "body"),
    *("details", "summary", "fieldset", "legend", "button", "hgroup", "text"),
}
_UNSEEN = {
    *("script", "style", "title", "template", "noscript", "iframe", "select", "rt", "rp"),
    *("defs", "desc", "metadata", "annotation"),  # of SVG and MathML
}
_HIDING = re.compile(r"display\s*:\s*none|visibility\s*:\s*hidden", re.IGNORECASE)
_SHOWING = re.compile(r"display\s*+:\s*+(?!none)|visibility\s*:\s*visible", re.IGNORECASE)
_CSS_TOKEN = re.compile(r"/\*.*?(?:\*/|\Z)|[{};]|[^{};/]+|/", re.DOTALL)
_CDATA = re.compile(r"<!\[CDATA\[(.*?)(?:\]\]>|\Z)", re.DOTALL)
# XHTML may close these at once; as HTML they would swallow the rest of the page.
_EMPTY_RAW_TEXT = re.compile(r"<(?:title|script|style|textarea|iframe)\b[^<>]*/>", re.IGNORECASE)
_CLAIMED = ("author", "copyright", "date", "generator", "article:published_time", "og:url")


def read(markup: str, xhtml: bool = False) -> Reading:
    reading = Reading("HTML")
    collector = Collector(reading.claims)
    collector.collect(markup, xhtml=xhtml or markup.startswith("<?xml"))
    flow.finish(reading, collector.text, collector.left_out)
    linked = [address for address in collector.pictures if not address.startswith("data:")]
    if not reading.text and linked:  # or it could not be added, and its pictures not be found
        reading.text = flow.unmarked("\n".join(linked))
        reading.notes.append("It shows no words, so the addresses of its pictures are its text.")
    return reading


class Collector:
    """A parser target, so that no tree is built."""

    def __init__(self, claims: dict[str, str]) -> None:
        self.left_out: list[str] = []
        self.pictures: list[str] = []
        self._claims, self._pieces = claims, list[str]()

    @property
    def text(self) -> str:
        return flow.unmarked("".join(self._pieces))

    def add_plain(self, text: str) -> None:
        self._pieces += (text, flow.PARAGRAPH_END)

    def collect(
        self,
        markup: str,
        sheet: Callable[[str], bytes | None] = lambda _: None,
        xhtml: bool = False,
    ) -> None:
        """`sheet` gives the style sheet at an address, if it is packed in the same file."""
        check_tag_count(markup.count("<") - markup.count("</"))
        self._open = [("", False, False)]  # tag, whether unseen, whether preformatted
        self._sheet, self._hiding, self._showing = sheet, set[str](), set[str]()
        self._raw, self._linked, self._after_space = list[str](), set[str](), True
        if xhtml:
            markup = _CDATA.sub(lambda found: escape(found[1]), markup)
        data = _EMPTY_RAW_TEXT.sub("", markup).encode(errors="replace")
        if data.strip():
            options = {"encoding": "utf-8", "no_network": True, "huge_tree": True}
            etree.fromstring(data, etree.HTMLParser(target=self, **options))

    def start(self, tag: str, attributes: Mapping[str, str]) -> None:
        if len(self._open) > MAX_HTML_NESTING:
            raise too_deep(MAX_HTML_NESTING)
        _, unseen, preformatted = self._open[-1]
        role = attributes.get("epub:type", "") + attributes.get("role", "")
        if "pagebreak" in role or "noteref" in role:  # a number in the midst of the words
            unseen = unseen or tag in ("a", "span", "sup")
        if tag not in ("html", "body") and self._is_hidden(tag, attributes):  # a script shows those
            self.left_out.append("hidden text")
            unseen = True
        for_screen = attributes.get("media", "all") in ("all", "screen")
        if tag == "style" and (not for_screen or self._open[-1][0] == "noscript"):
            tag = "template"
        self._open.append((tag, unseen or tag in _UNSEEN, preformatted or tag == "pre"))
        name = (attributes.get("name") or attributes.get("property") or "").lower()
        if tag == "meta" and name in _CLAIMED:
            add_claim(self._claims, f"HTML {name}", attributes.get("content"))
        elif tag == "img" and attributes.get("src"):
            self.pictures.append(attributes["src"])
        elif tag == "link" and for_screen and attributes.get("rel", "").lower() == "stylesheet":
            if (address := attributes.get("href", "")) not in self._linked:
                self._linked.add(address)
                self._add_rules((self._sheet(address) or b"").decode(errors="replace"))
        elif (tag == "br" or tag in _BLOCKS) and not unseen:
            self._pieces.append("\n" if tag == "br" else flow.PARAGRAPH_END)

    def end(self, _: str) -> None:
        tag, unseen, _preformatted = self._open.pop() if len(self._open) > 1 else self._open[0]
        if tag == "style":
            self._add_rules("".join(self._raw))
        elif tag == "title" and len(self._open) <= 3:
            add_claim(self._claims, "HTML title", "".join(self._raw))
        elif tag in _BLOCKS and not unseen:
            self._pieces.append(flow.PARAGRAPH_END)
        self._raw.clear()

    def data(self, text: str) -> None:
        tag, unseen, preformatted = self._open[-1]
        if tag in ("style", "title"):
            self._raw.append(text)
        if not preformatted:
            text = re.sub(r"[ \t\r\n\f]+", " ", text)
            text = text.removeprefix(" ") if self._after_space else text
        if text and not unseen:
            self._pieces.append(text)
            self._after_space = text.endswith(" ")

    def close(self) -> None:
        self._pieces.append(flow.PARAGRAPH_END)

    def _is_hidden(self, tag: str, attributes: Mapping[str, str]) -> bool:
        style = attributes.get("style", "")
        if "hidden" in attributes or _HIDING.search(style):
            return True
        names = {f".{name}" for name in attributes.get("class", "").split()}
        names.add(f"#{attributes.get('id')}")
        hidden = any(name in self._hiding or tag + name in self._hiding for name in names)
        return hidden and names.isdisjoint(self._showing) and not _SHOWING.search(style)

    def _add_rules(self, css: str) -> None:
        hiding, showing = _visibility(css)
        self._hiding |= hiding
        self._showing |= showing


@lru_cache(maxsize=4)  # every chapter of a book links the same sheets
def _visibility(css: str) -> tuple[set[str], set[str]]:
    """The selectors that always hide, and the classes and ids that any rule at all shows."""
    check_tag_count(sum(map(css.count, "{};/")))
    hiding, showing, blocks, pending = set[str](), set[str](), list[str](), list[str]()
    for token in _CSS_TOKEN.findall(css):
        if token not in "{};":
            pending.append("" if token.startswith("/*") else token)
            continue
        text, pending = "".join(pending), []
        if token == "{":
            blocks.append(text[:2000])
        elif len(blocks) == 1 and _HIDING.search(text):
            hiding.update(map(str.strip, blocks[0].split(",")))
        elif blocks and _SHOWING.search(text):
            showing.update(re.findall(r"[.#][\w-]+", blocks[-1]))
        if token == "}":
            del blocks[-1:]
    return hiding, showing
