"""Fills the templates."""

import re
from functools import cache

from jinja2 import Environment, FileSystemLoader, StrictUndefined

from forensics_app import __version__
from forensics_app.records.paths import shipped_folder
from forensics_app.records.report import ReportContent, ReportOptions
from forensics_app.reporting import (
    appendices,
    callouts,
    figures,
    plates,
    prose,
    reliability,
    wording,
)
from forensics_app.reporting.assets import Assets
from forensics_app.reporting.headings import Headings
from forensics_app.reporting.sections import materials, sections_of

_TEXT_WIDTHS = {"letter": 468, "a4": 451}  # points, between margins of an inch


@cache
def environment() -> Environment:
    made = Environment(
        loader=FileSystemLoader(shipped_folder("templates")),
        autoescape=True,
        undefined=StrictUndefined,
        finalize=prose.printable,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    for module in (appendices, callouts, figures, plates, prose, reliability, wording):
        made.globals[module.__name__.rpartition(".")[2]] = module
    return made


def report_html(content: ReportContent, options: ReportOptions, assets: Assets) -> str:
    """The report as one page of HTML. What it refers to is added to `assets`."""
    compared, others = materials(content)
    html = (
        environment()
        .get_template("report.html")
        .render(
            content=content,
            options=options,
            assets=assets,
            sections=sections_of(content),
            compared=compared,
            others=others,
            headings=Headings(),
            text_width=_TEXT_WIDTHS[options.paper],
            version=__version__,
        )
    )
    return tightened(html)


def tightened(html: str) -> str:
    """Takes a template's indentation out of its paragraphs.

    It would print as a space after a paragraph's number. And WeasyPrint breaks a line after one
    word if a run of text ends in a space that only just overflows, so such a space moves into
    the element that follows.
    """

    def paragraph(found: re.Match[str]) -> str:
        words = re.sub(r"[ \n]+(<(?:a|b|i|span)\b[^>]*>)", r"\1 ", found[2].strip())
        return f"{found[1]}{words}</p>"

    return re.sub(r"(<p\b[^>]*>)(.*?)</p>", paragraph, html, flags=re.DOTALL)
