"""Editing the element chart. An edit returns a new chart, for `case.review.save_chart`."""

from dataclasses import replace
from typing import Literal

from forensics_app.jobs.proposals import place_of, proposed
from forensics_app.jobs.review import checks
from forensics_app.records.alignment import Passage
from forensics_app.records.containment import Containment
from forensics_app.records.errors import ForensicsError
from forensics_app.records.origins import found_for, origin_of
from forensics_app.records.regions import Outline, Place, Span
from forensics_app.records.result import Comparison
from forensics_app.records.review import Chart, Element, Proposal, Standing
from forensics_app.records.work import Text
from forensics_app.reporting.wording import is_named
from forensics_app.store.case import Case


def proposals(case: Case, run_id: int) -> tuple[Proposal, ...]:
    """Those that the analyst has neither accepted nor struck."""
    chart = case.review.chart(run_id)
    settled = {*chart.struck, *(element.origin for element in chart.elements)}
    rejected = {check.id for check in checks(case, run_id) if check.verdict == "rejected"}
    result = case.runs.result(run_id)
    settled |= {origin_of(found) for key in settled if (found := found_for(key, result.elements))}
    known = {digest: case.works.get(id).label for id, digest in case.runs.others(run_id).items()}
    earlier = result.filtration.earlier if result.filtration else ()
    labels = [known.get(one.ref.digest, one.ref.name) for one in earlier]
    return tuple(p for p in proposed(result, rejected, labels) if p.key not in settled)


def is_struck(result: Comparison, origin: str) -> bool:
    """Whether the run's prior art has the element that a row or a proposal comes from."""
    found = found_for(origin, result.elements)
    filtered = result.filtration.elements if result.filtration else ()
    return any(found and (one.element, one.status) == (found.id, "struck") for one in filtered)


def decided(result: Comparison, element: Element) -> Element:
    """A row as it is to be kept. To call a struck element shared is to overrule the strike."""
    overruled = element.standing == "shared" and (
        element.overruled or is_struck(result, element.origin)
    )
    if overruled and not element.reason.strip():
        raise ForensicsError(
            f"The prior art strikes “{element.name}”, and the report prints why you overrule "
            "that; give a reason."
        )
    return replace(element, overruled=overruled)


def row_of(chart: Chart, result: Comparison, element_id: str) -> int | None:
    """The number of the row that began as one of a run's elements."""
    found = (found_for(row.origin, result.elements) for row in chart.elements)
    return next((n for n, one in enumerate(found, 1) if one and one.id == element_id), None)


def overrule(case: Case, run_id: int, element_id: str, reason: str | None) -> None:
    """Charts a struck element as shared. None takes that back, and leaves it as stock."""
    result, chart = case.runs.result(run_id), case.review.chart(run_id)
    origins = (origin_of(one) for one in result.elements if one.id == element_id)
    if not is_struck(result, origin := next(origins, "")):
        raise ForensicsError(f"The prior art of R{run_id} does not strike {element_id}.")
    if (number := row_of(chart, result, element_id)) is None:
        rejected = {check.id for check in checks(case, run_id) if check.verdict == "rejected"}
        proposal = next(one for one in proposed(result, rejected) if one.key == origin)
        chart = added(chart, proposal.accepted())
        number = len(chart.elements)
    standing: Standing = "stock" if reason is None else "shared"
    row = replace(numbered(chart, number), standing=standing, reason=(reason or "").strip())
    case.review.save_chart(run_id, changed(chart, number, decided(result, row)))


def counterpart(found: Containment | None, side: Literal["a", "b"], outline: Outline) -> Outline:
    """Where an outline on one picture lies on the other. Empty unless a match holds its middle."""
    import numpy as np
    from matplotlib.path import Path

    from forensics_app.ccdae.warp import warp_of

    corners = np.array(outline, float)
    for part in found.parts if found and is_named(found) else ():
        if Path(part.outline_a if side == "a" else part.outline_b).contains_point(corners.mean(0)):
            warp = warp_of(part) if side == "a" else warp_of(part).inverse()
            moved = warp.transform(corners).clip(0, 1).round(5)
            return tuple((x, y) for x, y in moved.tolist()) if np.ptp(moved, axis=0).all() else ()
    return ()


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
