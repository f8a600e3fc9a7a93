"""A search's ranking as PDF, with thumbnails."""

from collections.abc import Iterable
from itertools import chain

from forensics_app import __version__
from forensics_app.records.report import ReportOptions
from forensics_app.records.search import SearchContent
from forensics_app.reporting import search_wording
from forensics_app.reporting.assets import Assets
from forensics_app.reporting.document import environment, tightened
from forensics_app.reporting.reliability import cautions, rate_sentences
from forensics_app.reporting.typesetting import typeset
from forensics_app.reporting.wording import match_sentence

# A table of thousands of rows takes gigabytes to set. The spreadsheets hold every one.
_MOST_HITS = 200
_MOST_FAILURES = 100


def search_pdf(content: SearchContent, options: ReportOptions) -> tuple[bytes, tuple[str, ...]]:
    """PDF/A-2b, and warnings for the user."""
    search, assets = content.search, Assets()
    shown = search.hits[:_MOST_HITS]
    failures = [one for one in search.left_out if one.outcome == "failed"]
    html = (
        environment()
        .get_template("search.html")
        .render(
            content=content,
            search=search,
            options=options,
            assets=assets,
            words=search_wording,
            hits=shown,
            failures=failures[:_MOST_FAILURES],
            meanings=_each_once([match_sentence(hit.containment)] for hit in shown),
            rates=_each_once(rate_sentences(hit.result, content.validation) for hit in shown),
            cautions=_each_once(cautions(hit.result) for hit in shown),
            document_name="Portfolio search",
            version=__version__,
        )
    )
    return typeset(tightened(html), assets)


def _each_once(sentences: Iterable[list[str]]) -> list[str]:
    return list(dict.fromkeys(filter(None, chain.from_iterable(sentences))))
