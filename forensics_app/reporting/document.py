"""Makes the report's HTML from its content, and writes the converted file."""

import contextlib
import os
import re
import secrets
from collections.abc import Callable
from pathlib import Path

from forensics_app import __version__
from forensics_app.records.errors import ForensicsError
from forensics_app.records.report import ReportContent, ReportOptions
from forensics_app.reporting import (
    appendices,
    chart,
    controls_wording,
    figures,
    filtration_wording,
    masking,
    plates,
    prose,
    reliability,
    schedule_rows,
    schedule_wording,
    search_wording,
    sensitivity_wording,
    suites,
    templating,
    wording,
)
from forensics_app.reporting.assets import Assets
from forensics_app.reporting.deferred import forget_pictures
from forensics_app.reporting.materials import Materials
from forensics_app.reporting.sections import Headings, search_sections, sections_of

_TEXT_WIDTHS = {"letter": 468, "a4": 451}  # points, between margins of an inch
_HELPERS = {  # by the names that templates use, a firm's copies among them
    "appendices": appendices,
    "chart_rows": chart,
    "controls_wording": controls_wording,
    "figures": figures,
    "filtration_wording": filtration_wording,
    "masking": masking,
    "plates": plates,
    "prose": prose,
    "reliability": reliability,
    "schedule_rows": schedule_rows,
    "schedule_wording": schedule_wording,
    "search_wording": search_wording,
    "sensitivity_wording": sensitivity_wording,
    "suites": suites,
    "wording": wording,
}

Converter = Callable[[str, Assets], tuple[bytes, tuple[str, ...]]]


def report_html(content: ReportContent, options: ReportOptions, assets: Assets) -> str:
    """The report as one page of HTML. What it refers to is added to `assets`."""
    if not (content.comparisons or content.searches or content.schedules):
        raise ForensicsError("There is nothing to report yet; compare two works first.")
    if options.form == "portfolio" and not (content.searches or content.schedules):
        raise ForensicsError(
            "A portfolio report needs a search; search a portfolio, or choose another form."
        )
    materials = Materials(content)
    sections = sections_of(content, materials, options.draft)
    searches = search_sections(content.searches, materials)
    results = [section.result for section in sections]
    return filled(
        "memo.html" if options.form == "memo" else "report.html",
        options,
        assets,
        content=content,
        sections=sections,
        searches=searches,
        results=[*results, *(result for search in searches for result in search.results)],
        materials=materials,
        headings=Headings(),
        once=prose.Once(),
    )


def filled(template: str, options: ReportOptions, assets: Assets, **context: object) -> str:
    html = templating.render(
        template,
        options.templates,
        options=options,
        assets=assets,
        text_width=_TEXT_WIDTHS[options.paper],
        version=__version__,
        **(_HELPERS | context),
    )
    return _tightened(html)


def _tightened(html: str) -> str:
    """Takes a template's indentation out of its paragraphs.

    It would print as a space after a paragraph's number. And WeasyPrint breaks a line after one
    word if a run of text ends in a space that only just overflows, so such a space moves into
    the element that follows.
    """

    def paragraph(found: re.Match[str]) -> str:
        words = re.sub(r"[ \n]+(<(?:a|b|i|span)\b[^>]*>)", r"\1 ", found[2].strip())
        return f"{found[1]}{words}</p>"

    return re.sub(r"(<p\b[^>]*>)(.*?)</p>", paragraph, html, flags=re.DOTALL)


def export(
    content: ReportContent, path: str | Path, options: ReportOptions, convert: Converter
) -> tuple[str, ...]:
    """Writes the report, and returns warnings. A fault leaves a file at `path` as it was."""
    if (bates := options.bates) and not (0 <= bates.start < 10**12 and 1 <= bates.width <= 12):
        raise ForensicsError(
            "Bates numbers have 1 to 12 digits and cannot be negative; change the start or width."
        )
    assets = Assets(options.templates)
    try:
        html = report_html(content, options, assets)
    finally:
        forget_pictures()
    if options.draft and "DRAFT" not in html:
        raise ForensicsError(
            f"The templates in {options.templates} leave out the word DRAFT, which a report must "
            "bear until it is final; restore it from the built-in parts/running.html."
        )
    data, warnings = convert(html, assets)
    _replace(Path(path), data)
    return warnings


def _replace(path: Path, data: bytes) -> None:
    draft = path.parent / f".report-{secrets.token_hex(4)}.part"
    try:
        with draft.open("xb") as file:
            file.write(data)
            file.flush()
            os.fsync(file.fileno())
        draft.replace(path)
    except OSError as error:
        raise ForensicsError(
            f"The report cannot be written to {path} ({error.strerror}); close it if it is open "
            "elsewhere, or choose a file in a folder that exists and has room."
        ) from error
    finally:
        with contextlib.suppress(OSError):
            draft.unlink()
