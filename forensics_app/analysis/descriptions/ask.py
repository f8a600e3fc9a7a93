"""The analyst's own description, scored and checked as the ladder's are."""

from collections.abc import Sequence
from dataclasses import replace

from forensics_app.analysis.compare import seen
from forensics_app.analysis.descriptions.checker import ABSENT, SHOWN, Checker
from forensics_app.analysis.descriptions.ladder import score_lists
from forensics_app.analysis.descriptions.phrases import occurs_in
from forensics_app.analysis.distance import Pair
from forensics_app.models.toolkit import Toolkit
from forensics_app.records.asking import Answer, Fit, Shown
from forensics_app.records.progress import Progress, Step, silent
from forensics_app.records.references import Reference
from forensics_app.records.regions import WorkMarks
from forensics_app.records.request import Request
from forensics_app.records.work import WorkRef


def answer(
    text: str,
    works: Pair,
    earlier: Sequence[Reference],
    request: Request,
    toolkit: Toolkit,
    progress: Progress = silent,
) -> Answer:
    """Each earlier work must be of the kind of A or of B. It takes that one's place, so that every
    fit is measured with one question and against one baseline."""
    describer = toolkit.prepare_describer(progress)

    def asked(pair: Pair, refs: tuple[WorkRef, WorkRef], done: int) -> tuple[float, list[Fit]]:
        def tick(*_: object) -> None:
            progress(Step("Asking about the works", done, len(earlier) + 1))

        tick()
        scored = score_lists([(text,)], pair, toolkit, tick)[text]
        checker = Checker(pair, describer, request.settings.focus == "style")
        checker.ask([(text, 0), (text, 1)], tick)
        fits = []
        for side, (fit, margin) in enumerate(
            zip(scored.fits, checker.margins()[text], strict=True)
        ):
            denied: Shown = "no" if margin < ABSENT[pair[side].kind] else "unclear"
            shown: Shown = "yes" if fit > 0 and checker.shows(text, side) else denied
            fits.append(Fit(refs[side], fit, margin, shown))
        return scored.complexity, fits

    a, b = seen(works[0], request.marks.a), seen(works[1], request.marks.b)
    ref_a, ref_b = map(WorkRef.of, works)
    complexity, (fit_a, fit_b) = asked((a, b), (ref_a, ref_b), 0)
    others = []
    for done, reference in enumerate(earlier, 1):
        whole = reference.load()
        other = seen(whole, WorkMarks())
        if other.kind == b.kind:
            _, (_, fit) = asked((a, other), (ref_a, reference.ref), done)
        else:
            _, (fit, _) = asked((other, b), (reference.ref, ref_b), done)
        # The bar of filtration: to miss what is old is the worse mistake, so fit is not required.
        is_sighted = fit.margin > SHOWN[other.kind] or occurs_in(text, whole.text or "")
        others.append(replace(fit, shown="yes") if is_sighted else fit)
    return Answer(text, complexity, fit_a, fit_b, tuple(others), request, describer.info)
