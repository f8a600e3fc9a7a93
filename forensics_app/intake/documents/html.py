"""The words that a web page shows. Nothing that it links to is fetched, and no script runs."""

import re
from collections.abc import Mapping

from lxml import etree

from forensics_app.intake.claims import add_claim
from forensics_app.intake.documents.flow import Flow
from forensics_app.intake.limits import MAX_HTML_NESTING
from forensics_app.intake.reading import Reading
from forensics_app.intake.safe_xml import check_tag_count, too_deep

_BLOCKS = {
    *("p", "div", "h1", "h2", "h3", "h4", "h5", "h6", "blockquote", "pre", "li", "dt", "dd", "hr"),
    *("ul", "ol", "dl", "table", "caption", "tr", "td", "th", "section", "article", "aside", "nav"),
    *("header", "footer", "main", "figure", "figcaption", "address", "center", "form", "body"),
    *("details", "summary", "fieldset", "legend", "button", "hgroup"),
}
_UNSEEN = {
    *("script", "style", "title", "template", "noscript", "svg", "iframe", "select", "rt", "rp"),
}
_HIDING_STYLE = re.compile(r"display\s*:\s*none|visibility\s*:\s*hidden", re.IGNORECASE)
# XHTML may close these at once; as HTML they would swallow the rest of the page.
_EMPTY_RAW_TEXT = re.compile(r"<(?:title|script|style|textarea|iframe)\b[^<>]*/>", re.IGNORECASE)
_CLAIMED = ("author", "copyright", "date", "generator", "article:published_time", "og:url")


def read(markup: str) -> Reading:
    collector = Collector()
    collector.collect(markup)
    return collector.flow.finish(Reading("HTML", claims=collector.claims))


class Collector:
    """A parser target, so that no tree is built."""

    def __init__(self) -> None:
        self.flow = Flow()
        self.claims: dict[str, str] = {}
        self._open: list[tuple[str, bool, bool]] = []  # tag, whether unseen, whether preformatted
        self._after_space = True

    def collect(self, markup: str) -> None:
        check_tag_count(markup.count("<") - markup.count("</"))
        self._open = [("", False, False)]
        data = _EMPTY_RAW_TEXT.sub("", markup).encode(errors="replace")
        if data.strip():
            options = {"encoding": "utf-8", "no_network": True, "huge_tree": True}
            etree.fromstring(data, etree.HTMLParser(target=self, **options))

    def start(self, tag: str, attributes: Mapping[str, str]) -> None:
        if len(self._open) > MAX_HTML_NESTING:
            raise too_deep(MAX_HTML_NESTING)
        _, unseen, preformatted = self._open[-1]
        if "hidden" in attributes or _HIDING_STYLE.search(attributes.get("style", "")):
            self.flow.leave_out("hidden text")
            unseen = True
        self._open.append((tag, unseen or tag in _UNSEEN, preformatted or tag == "pre"))
        name = (attributes.get("name") or attributes.get("property") or "").lower()
        if tag == "meta" and name in _CLAIMED:
            add_claim(self.claims, f"HTML {name}", attributes.get("content"))
        elif tag == "br" and not unseen:
            self.flow.add("\n")
        elif tag in _BLOCKS and not unseen:
            self.flow.end_paragraph()

    def end(self, tag: str) -> None:
        if len(self._open) > 1 and not self._open.pop()[1] and tag in _BLOCKS:
            self.flow.end_paragraph()

    def data(self, text: str) -> None:
        tag, unseen, preformatted = self._open[-1]
        if tag == "title" and len(self._open) <= 4:
            self.claims["HTML title"] = (self.claims.get("HTML title", "") + text)[:1000]
        if unseen:
            return
        if not preformatted:
            text = re.sub(r"[ \t\r\n\f]+", " ", text)
            text = text.removeprefix(" ") if self._after_space else text
        if text:
            self.flow.add(text)
            self._after_space = text.endswith(" ")

    def close(self) -> None:
        self.flow.end_paragraph()
        add_claim(self.claims, "HTML title", self.claims.pop("HTML title", None))
