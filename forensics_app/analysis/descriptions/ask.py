"""The analyst's own description, scored and checked as the ladder's are."""

from collections.abc import Sequence
from dataclasses import replace

from forensics_app.analysis.descriptions.checker import Checker
from forensics_app.analysis.descriptions.citing import score_texts
from forensics_app.analysis.descriptions.words import occurs_in
from forensics_app.analysis.distance import Pair
from forensics_app.analysis.medium import view
from forensics_app.analysis.method import judging, method_for
from forensics_app.models.toolkit import Toolkit
from forensics_app.records.asking import Answer, Fit, Shown
from forensics_app.records.ladder import Description
from forensics_app.records.progress import Progress, Step, silent
from forensics_app.records.references import Reference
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
    """How well a description fits A, B and each earlier work.

    An earlier work takes the place of the one of its kind, so that every fit is measured with one
    question and against one baseline.
    """
    with judging(toolkit, progress, [work.kind for work in works]):
        return _answer(text, works, earlier, request, toolkit, progress)


def _answer(
    text: str,
    works: Pair,
    earlier: Sequence[Reference],
    request: Request,
    toolkit: Toolkit,
    progress: Progress,
) -> Answer:
    describer = toolkit.describer

    def asked(pair: Pair, done: int) -> tuple[Description, Checker]:
        def tick(*_: object) -> None:
            progress(Step("Asking about the works", done, len(earlier) + 1))

        tick()
        [[scored]] = score_texts([(pair, [text])], toolkit, tick)
        checker = Checker(pair, describer)
        checker.ask([(text, 0), (text, 1)], tick)
        return scored, checker

    def fit(scored: Description, checker: Checker, side: int, ref: WorkRef) -> Fit:
        shown: Shown = "no" if checker.denies(text, side) else "unclear"
        total = (scored.total_fit_a, scored.total_fit_b)[side]
        if total > 0 and checker.shows(text, side):
            shown = "yes"
        return Fit(ref, total, checker.margin(text, side), shown)

    a, b = view(works[0], request.marks.a), view(works[1], request.marks.b)
    own, checker = asked((a, b), 0)
    fit_a, fit_b = (fit(own, checker, side, WorkRef.of(works[side])) for side in (0, 1))
    others = []
    for done, reference in enumerate(earlier, 1):
        work = reference.load()
        side, pair = (1, (a, view(work))) if work.kind == b.kind else (0, (view(work), b))
        scored, checker = asked(pair, done)
        found = fit(scored, checker, side, reference.ref)
        # The bar of filtration: to miss what is old is the worse mistake, so fit is not required.
        is_sighted = checker.is_sighting(text, side) or occurs_in(text, work.own_words)
        others.append(replace(found, shown="yes") if is_sighted else found)
    fits = fit_a, fit_b, tuple(others)
    return Answer(text, own.complexity, *fits, request, describer.info, method=method_for(toolkit))
