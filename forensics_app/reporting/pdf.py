"""Writes reports and rankings as PDF/A through WeasyPrint, and turns its log into warnings."""

import contextlib
import copy
import io
import logging
import os
import re
import threading
import unicodedata
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from types import ModuleType, SimpleNamespace
from typing import Any
from urllib.request import DataHandler, Request

from fontTools.unicodedata import script, script_name

from forensics_app.records.errors import ForensicsError
from forensics_app.records.paths import reveal_pango
from forensics_app.records.report import ReportContent, ReportOptions
from forensics_app.records.search import SearchContent
from forensics_app.reporting.assets import Assets
from forensics_app.reporting.document import export, filled
from forensics_app.reporting.prose import opening
from forensics_app.reporting.templating import place_of

_DEFAULTS = ReportOptions()

_MOST_HITS = 200  # a table of thousands of rows takes gigabytes to set; the spreadsheets hold all

_CLOCK = "SOURCE_DATE_EPOCH"
_ONE_AT_A_TIME = threading.Lock()  # the log and the environment are global to the process
_NO_SMOOTHING = "html { image-rendering: crisp-edges }"  # PDF/A forbids it
_USES_NOTES = re.compile(r"footnote|note\(", re.IGNORECASE)

_MISSING_GLYPH = ".notdef glyph"
_MOST_NAMED = 8
_POSITION = re.compile(r" at (\d+):\d+")
_CJK = ("Hani", "Hira", "Kana", "Hang", "Bopo")
_NO_SCRIPT = ("Zyyy", "Zinh", "Zzzz")  # symbols, accents and unassigned characters

# Held from opening a document to closing it: PDFium is not thread-safe, even across documents.
PDFIUM = threading.Lock()


def write_pdf(
    content: ReportContent, path: str | Path, options: ReportOptions = _DEFAULTS
) -> tuple[str, ...]:
    """Writes PDF/A-2b, and returns warnings for the user.

    Equal content gives equal bytes on one installation. On any fault, a file already at `path`
    is left as it was.
    """
    return export(content, path, options, typeset)


def search_pdf(content: SearchContent, options: ReportOptions) -> tuple[bytes, tuple[str, ...]]:
    """Typesets a search's ranking with thumbnails. Returns PDF/A-2b, and warnings for the user."""
    assets = Assets(options.templates)
    shown = list(enumerate(content.search.hits[:_MOST_HITS], 1))
    return typeset(filled("search.html", options, assets, content=content, shown=shown), assets)


def typeset(html: str, assets: Assets) -> tuple[bytes, tuple[str, ...]]:
    """Turns HTML into PDF, with warnings for the user. Only what `assets` holds is fetched."""
    with _parsed(html, assets) as (source, warnings):
        options = {
            "pdf_variant": "pdf/a-2b",
            "stylesheets": [_weasyprint().CSS(string=_NO_SMOOTHING)],
        }
        document = source.render(**options)
        document.metadata.attachments.clear()  # courts' filing systems reject them
        for page in document.pages:
            page.links = [link for link in page.links if link[0] != "attachment"]
            page.paint = partial(_paint_once, page)
        pdf = document.write_pdf(**options)
    return pdf, tuple(warnings)


def _paint_once(page: Any, stream: Any, scale: float) -> None:
    """Paints a page and frees its layout, whose 2 MB make room for the growing PDF."""
    type(page).paint(page, stream, scale)
    del page._page_box


@contextlib.contextmanager
def _parsed(html: str, assets: Assets) -> Iterator[tuple[Any, list[str]]]:
    """WeasyPrint's document, confined to `assets`, and a list that holds warnings afterwards."""
    weasyprint = _weasyprint()

    class AssetsOnly(weasyprint.URLFetcher):  # type: ignore[name-defined]
        def fetch(self, url: str, headers: object = None) -> object:
            if url.startswith("data:"):
                inline = DataHandler().data_open(Request(url))
                return weasyprint.urls.URLFetcherResponse(url, inline.read(), inline.headers)
            if url not in assets.files:
                raise PermissionError("a report fetches nothing but its own assets")
            data, media_type = assets.files[url]
            return weasyprint.urls.URLFetcherResponse(url, data, {"Content-Type": media_type})

    with (
        _ONE_AT_A_TIME,
        _logged_warnings(html, assets.templates) as warnings,
        _joined_letters(weasyprint.svg),
        _stopped_clock(),
    ):
        source = weasyprint.HTML(string=html, url_fetcher=AssetsOnly())
        if not _USES_NOTES.search(html):
            defaults = source._ua_stylesheets
            source._ua_stylesheets = lambda *forms: [*map(_without_notes, defaults(*forms))]
        yield source, warnings


def _without_notes(sheet: Any) -> Any:
    """Copies a default style sheet without its rules for footnotes.

    They give every element five more styles, which take a third of a long report's memory.
    """

    def match(element: Any) -> list[Any]:
        found = sheet.matcher.match(element)  # the third item names the pseudo-element
        return [rule for rule in found if "note-" not in (rule[2] or "")]

    lean = copy.copy(sheet)
    lean.matcher = SimpleNamespace(match=match)
    return lean


def _weasyprint() -> ModuleType:
    reveal_pango()
    try:
        # Without Pango it prints advice to standard output, where a command's JSON goes.
        with contextlib.redirect_stdout(io.StringIO()):
            import weasyprint
    except OSError as error:
        raise ForensicsError(
            "The report cannot be written because the Pango library is missing; run "
            "`forensics doctor` for the command that installs it."
        ) from error
    module: ModuleType = weasyprint
    return module


@contextlib.contextmanager
def _stopped_clock() -> Iterator[None]:
    """Fixes the time that fontTools stamps into each font that it subsets."""
    earlier = os.environ.get(_CLOCK)
    os.environ[_CLOCK] = "0"
    try:
        yield
    finally:
        if earlier is None:
            del os.environ[_CLOCK]
        else:
            os.environ[_CLOCK] = earlier


class _Unbroken(str):
    def __iter__(self) -> Iterator[str]:
        yield str(self)


@contextlib.contextmanager
def _joined_letters(svg: ModuleType) -> Iterator[None]:
    """Hands WeasyPrint each label that needs shaping as if it were one letter.

    It sets a drawing's text letter by letter, which reverses and unjoins Arabic.
    """
    plain = svg.Node.text

    def text(node: Any) -> str | None:
        words: str | None = plain.fget(node)
        return _Unbroken(words) if words and any(map(_needs_shaping, words)) else words

    svg.Node.text = property(text)
    try:
        yield
    finally:
        svg.Node.text = plain


def _needs_shaping(character: str) -> bool:
    is_mark = unicodedata.category(character).startswith("M")
    return is_mark or unicodedata.bidirectional(character) in ("R", "AL")


@contextlib.contextmanager
def _logged_warnings(html: str, templates: Path | None) -> Iterator[list[str]]:
    """Collects WeasyPrint's log as warnings: missing fonts, and faults in a firm's templates."""
    missing: set[str] = set()
    faults: list[logging.LogRecord] = []
    warnings: list[str] = []

    def collect(record: logging.LogRecord) -> bool:
        if str(record.msg).startswith(_MISSING_GLYPH) and isinstance(record.args, tuple):
            missing.add(str(record.args[0]))
        elif templates and record.levelno >= logging.WARNING:
            faults.append(record)
        else:
            return True
        return False

    logger = logging.getLogger("weasyprint")
    logger.addFilter(collect)
    try:
        yield warnings
    finally:
        logger.removeFilter(collect)
    if missing:
        warnings.append(font_warning(sorted(missing)))
    if templates:
        sentences = dict.fromkeys(_template_warning(fault, html, templates) for fault in faults)
        warnings.extend(list(sentences)[:_MOST_NAMED])


def font_warning(characters: list[str]) -> str:
    named = ", ".join(f"U+{ord(character):04X}" for character in characters[:_MOST_NAMED])
    more = f" and {len(characters) - _MOST_NAMED} more" if len(characters) > _MOST_NAMED else ""
    fonts = " and ".join(dict.fromkeys(map(_font_for, characters)))
    return (
        f"No installed font has {named}{more}, so the report shows boxes there and its PDF is not "
        f"valid PDF/A; install {fonts}, and export again."
    )


def _font_for(character: str) -> str:
    code = script(character)
    if code in _NO_SCRIPT:
        return "a font that has these symbols"
    if code in _CJK:
        return "Noto Sans CJK"
    return "Noto Sans" if code in ("Latn", "Grek", "Cyrl") else f"Noto Sans {script_name(code)}"


def _template_warning(fault: logging.LogRecord, html: str, templates: Path) -> str:
    message = " ".join(fault.getMessage().split())
    clues = [word for word in fault.args or () if isinstance(word, str)][:2]
    clues = [":".join(clues), *re.findall(r"""["']([^"']+)["']""", message), *clues[:1]]
    if position := _POSITION.search(message):  # a line of the style sheet, as it was filled in
        line = int(position[1])
        clues[:0] = html.partition("<style>")[2].split("\n")[line - 1 : line]
    cause = opening(_POSITION.sub("", message).replace("PermissionError: ", ""), 200).rstrip(".")
    return f"Part of {place_of(clues, templates)}, was left out ({cause}); correct or remove it."
