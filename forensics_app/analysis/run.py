"""A whole run: the comparison, with its prior art, its controls and its sensitivity."""

from dataclasses import replace

from forensics_app.analysis.compare import compare, judged_kinds, recorded
from forensics_app.analysis.context.admission import Admission, admit
from forensics_app.analysis.context.controls import with_controls
from forensics_app.analysis.context.filtration import filter_comparison
from forensics_app.analysis.context.sensitivity import with_sensitivity
from forensics_app.analysis.distance import Pair
from forensics_app.analysis.medium import pairing_of
from forensics_app.analysis.method import judging
from forensics_app.models.toolkit import Toolkit
from forensics_app.records.progress import Progress, silent
from forensics_app.records.references import NO_REFERENCES, References, ReferenceSet
from forensics_app.records.request import Request
from forensics_app.records.result import Comparison
from forensics_app.records.work import Work


def run_comparison(
    a: Work,
    b: Work,
    request: Request,
    toolkit: Toolkit,
    progress: Progress = silent,
    references: References = NO_REFERENCES,
) -> Comparison:
    """Prior art has no bearing on a distance, so a run of the distance alone leaves it out."""
    with judging(toolkit, progress, judged_kinds((a, b), request)):
        return recorded(toolkit, lambda: _run((a, b), request, toolkit, progress, references))


def _run(
    works: Pair, request: Request, toolkit: Toolkit, progress: Progress, references: References
) -> Comparison:
    a, b = works
    prior_art = None if request.only == "distance" else references.prior_art
    admission = admit(works, references, toolkit, progress) if prior_art else None
    earlier = []  # the works whose content is set aside
    if admission and pairing_of(a, b).sets_aside_prior_art:
        earlier = [reference.load() for reference in admission.used.values()]
    result = compare(a, b, request, toolkit, progress, earlier)
    views = result.views[0], result.views[1]
    if prior_art and admission:
        result = _with_filtration(result, works, prior_art, admission, toolkit, progress)
    if references.controls:
        result = with_controls(result, works, views[0], references, earlier, toolkit, progress)
    if request.sensitivity:
        result = with_sensitivity(result, works, views, earlier, toolkit, progress)
    return result


def _with_filtration(
    result: Comparison,
    works: Pair,
    prior_art: ReferenceSet,
    admission: Admission,
    toolkit: Toolkit,
    progress: Progress,
) -> Comparison:
    filtration = filter_comparison(works, result, admission, toolkit, progress)
    made = replace(result.provenance, prior_art=tuple(work.ref for work in prior_art.works))
    unread = (f"Left out of the prior art: {file.reason}" for file in prior_art.unread)
    warnings = (*result.warnings, *unread, *filtration.warnings)
    return replace(result, provenance=made, filtration=filtration, warnings=warnings)
