"""HTML to PDF/A, through WeasyPrint."""

import contextlib
import io
import logging
import os
import threading
from collections.abc import Iterator
from types import ModuleType

from forensics_app.records.errors import ForensicsError
from forensics_app.reporting.assets import Assets

_MISSING_GLYPH = ".notdef glyph"
_MOST_NAMED = 8
_CLOCK = "SOURCE_DATE_EPOCH"
_ONE_AT_A_TIME = threading.Lock()  # the log and the environment are global to the process


def typeset(html: str, assets: Assets) -> tuple[bytes, tuple[str, ...]]:
    """The PDF, and warnings for the user. Nothing is fetched that `assets` does not hold."""
    weasyprint = _weasyprint()

    class AssetsOnly(weasyprint.URLFetcher):  # type: ignore[name-defined]
        def fetch(self, url: str, headers: object = None) -> object:
            data, media_type = assets.files[url]
            return weasyprint.urls.URLFetcherResponse(url, data, {"Content-Type": media_type})

    with _ONE_AT_A_TIME, _missing_characters() as missing, _stopped_clock():
        page = weasyprint.HTML(string=html, url_fetcher=AssetsOnly())
        pdf = page.write_pdf(pdf_variant="pdf/a-2b")
    return pdf, (_font_warning(sorted(missing)),) if missing else ()


def _weasyprint() -> ModuleType:
    try:
        # Without Pango it prints advice to standard output, where a command's JSON goes.
        with contextlib.redirect_stdout(io.StringIO()):
            import weasyprint
    except OSError as error:
        raise ForensicsError(
            "The PDF cannot be written because the Pango library is missing; install it as the "
            "README describes."
        ) from error
    module: ModuleType = weasyprint
    return module


@contextlib.contextmanager
def _missing_characters() -> Iterator[set[str]]:
    """WeasyPrint names a character that no font has in its log, and nowhere else."""
    missing: set[str] = set()

    def collect(record: logging.LogRecord) -> bool:
        if str(record.msg).startswith(_MISSING_GLYPH) and isinstance(record.args, tuple):
            missing.add(str(record.args[0]))
            return False
        return True

    logger = logging.getLogger("weasyprint")
    logger.addFilter(collect)
    try:
        yield missing
    finally:
        logger.removeFilter(collect)


@contextlib.contextmanager
def _stopped_clock() -> Iterator[None]:
    """fontTools stamps the time into each font that it cuts down, unless this is set."""
    earlier = os.environ.get(_CLOCK)
    os.environ[_CLOCK] = "0"
    try:
        yield
    finally:
        if earlier is None:
            del os.environ[_CLOCK]
        else:
            os.environ[_CLOCK] = earlier


def _font_warning(characters: list[str]) -> str:
    named = ", ".join(f"U+{ord(character):04X}" for character in characters[:_MOST_NAMED])
    more = f" and {len(characters) - _MOST_NAMED} more" if len(characters) > _MOST_NAMED else ""
    return (
        f"No installed font has {named}{more}, so the PDF shows boxes there; install a font for "
        "that script, such as Noto Sans CJK or Noto Sans Arabic, and export again."
    )
