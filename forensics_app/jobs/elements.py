"""Editing the element chart. An edit returns a new chart, for `case.review.save_chart`."""

from dataclasses import replace

from forensics_app.jobs.proposals import place_of, proposed
from forensics_app.jobs.review import checks
from forensics_app.records.alignment import Passage
from forensics_app.records.errors import ForensicsError
from forensics_app.records.regions import Place, Span
from forensics_app.records.review import Chart, Element, Proposal
from forensics_app.records.work import Text
from forensics_app.store.case import Case


def proposals(case: Case, run_id: int) -> tuple[Proposal, ...]:
    """Those that the analyst has neither accepted nor struck."""
    chart = case.review.chart(run_id)
    settled = {*chart.struck, *(element.origin for element in chart.elements)}
    rejected = {check.id for check in checks(case, run_id) if check.verdict == "rejected"}
    return tuple(p for p in proposed(case.runs.result(run_id), rejected) if p.key not in settled)


def passage(work: Text, span: Span) -> Place:
    """Cites a span of a text, less the blank space at its ends, which would add a line."""
    from forensics_app.analysis.texts.citations import Citations
    from forensics_app.analysis.texts.headings import find_headings

    chosen = work.text[span.start : span.end]
    if not (text := chosen.strip()):
        raise ForensicsError(f"That passage of {work.name} is blank; choose some of its words.")
    start = span.start + len(chosen) - len(chosen.lstrip())
    end = start + len(text)
    above = ["", *(one.title for one in find_headings(work.text) if one.start <= start)]
    citation = Citations(work).of(start, end)
    return place_of(Passage(Span(start, end), citation, text=text, section=above[-1]))


def numbered(chart: Chart, number: int) -> Element:
    if not 1 <= number <= len(chart.elements):
        raise ForensicsError(f"The chart has no element {number}; `forensics elements` lists them.")
    return chart.elements[number - 1]


def added(chart: Chart, element: Element) -> Chart:
    return replace(chart, elements=(*chart.elements, element))


def changed(chart: Chart, number: int, element: Element) -> Chart:
    numbered(chart, number)
    elements = chart.elements
    return replace(chart, elements=(*elements[: number - 1], element, *elements[number:]))


def removed(chart: Chart, number: int) -> Chart:
    """The later elements move up. One that began as a proposal is not proposed again."""
    origin = numbered(chart, number).origin
    kept = (*chart.elements[: number - 1], *chart.elements[number:])
    return Chart(kept, (*chart.struck, origin) if origin else chart.struck)


def moved(chart: Chart, number: int, to: int) -> Chart:
    numbered(chart, number)
    numbered(chart, to)
    elements = list(chart.elements)
    elements.insert(to - 1, elements.pop(number - 1))
    return replace(chart, elements=tuple(elements))


def struck(chart: Chart, proposal: Proposal) -> Chart:
    return replace(chart, struck=(*chart.struck, proposal.key))
