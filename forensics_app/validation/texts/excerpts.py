"""Containment of texts: seeded excerpts and insertions, and different works by one author."""

from itertools import combinations
from pathlib import Path

import numpy as np

from forensics_app.analysis.method import BARS
from forensics_app.analysis.texts.align import Aligned, align, prepare
from forensics_app.analysis.texts.containment import C_MAX, contain
from forensics_app.analysis.texts.locate import locate
from forensics_app.ccdae.containment import finding_from_curves, height
from forensics_app.records.containment import Containment
from forensics_app.records.progress import Progress, Step
from forensics_app.records.suite import Figure, SuiteResult
from forensics_app.validation.statistics import rate
from forensics_app.validation.suites import SuiteOptions, model_conditions
from forensics_app.validation.texts.library import (
    CREDIT,
    RETELLERS,
    Library,
    conditions,
    seeded_cases,
)

_SEEDED, _WITH_CURVES, _PAIRS_AN_AUTHOR = 40, 20, (45, 45, 60)
_SHARE_TOLERANCE = 0.1
_AT_ONCE = 5  # each batch goes into the cache as it ends, so a run that was stopped resumes
_NO_MATCH = ("none", "indeterminate")

_FOUND = "Excerpts and insertions found in the right direction, by both together"
_UNRELATED = "Different works by one author given any containment, by both together"


def run(data: Path, options: SuiteOptions, progress: Progress) -> SuiteResult:
    """A limit caps the seeded cases, and the pairs of each author."""
    library = Library(data)
    seeded_figures, seeded_items = _seeded(library, options, progress)
    unrelated_figures, unrelated_items = _unrelated(library, options, progress)
    notes = (
        "In each excerpt or insertion a tenth of the words were replaced, dropped or added.",
        f"The curves were measured on the first {min(len(seeded_items), _WITH_CURVES)} of them, "
        "and on those pairs of different works that the alignment did not reject.",
        CREDIT,
    )
    return SuiteResult(
        "excerpts",
        (*seeded_figures, *unrelated_figures),
        model_conditions(options, "text") | conditions(options, found=_FOUND, unrelated=_UNRELATED),
        notes,
        (*seeded_items, *unrelated_items),
    )


def _seeded(
    library: Library, options: SuiteOptions, progress: Progress
) -> tuple[list[Figure], list[dict[str, object]]]:
    count = min(options.limit or _SEEDED, _SEEDED)
    cases = list(seeded_cases(library, options.tuning, options.settings.seed, count))
    aligned = []
    for done, case in enumerate(cases):
        progress(Step("Aligning excerpts and insertions", done, count))
        aligned.append(align(prepare(case.a), prepare(case.b), options.toolkit))
    items: list[dict[str, object]] = []
    errors = []
    for case, located in zip(cases, map(locate, aligned), strict=True):
        true, found = (case.share_of_a, case.share_of_b), (located.share_of_a, located.share_of_b)
        errors.append(float(np.abs(np.subtract(true, found)).max()))
        items.append(
            {"kind": case.kind, "truth": case.finding, "true_shares": true, "shares": found}
            | {"alignment": located.finding, "match": located.match}
        )
    for item, result in zip(
        items, _contained(aligned[:_WITH_CURVES], options, progress), strict=False
    ):
        item["both"], item["curves"] = result.finding, "none"
        if capacity := result.curves.capacity:
            item["curves"] = finding_from_curves(result.curves, BARS.describer.text.curves, C_MAX)
            curves = result.curves.a_in_b, result.curves.b_in_a
            item["heights"] = [height(capacity, curve, C_MAX) for curve in curves]

    def right(name: str, judge: str) -> Figure:
        verdicts = [item[judge] == item["truth"] for item in items if judge in item]
        return rate(name, sum(verdicts), len(verdicts))

    close = sum(error <= _SHARE_TOLERANCE for error in errors)
    figures = [
        right(_FOUND.replace("both together", "the alignment alone"), "alignment"),
        right(_FOUND.replace("both together", "the curves alone"), "curves"),
        right(_FOUND, "both"),
        rate("Excerpts and insertions with both shares within 10 points", close, count),
        Figure("Largest error in a share", max(errors), count),
    ]
    return figures, items


def _unrelated(
    library: Library, options: SuiteOptions, progress: Progress
) -> tuple[list[Figure], list[dict[str, object]]]:
    rng = np.random.default_rng(options.settings.seed)
    pairs = []
    for author, most in zip(("shakespeare", *RETELLERS), _PAIRS_AN_AUTHOR, strict=True):
        every = list(combinations(library.part(author, options.tuning), 2))
        drawn = rng.permutation(len(every))[: min(most, options.limit or most)]
        pairs += [(author, *every[number]) for number in drawn]
    items: list[dict[str, object]] = []
    for done, (author, first, second) in enumerate(pairs):
        progress(Step("Aligning different works", done, len(pairs)))
        aligned = align(library.text(author, first), library.text(author, second), options.toolkit)
        result = contain([aligned], options.toolkit, options.settings)[0]
        items.append(
            {"kind": "different works", "a": f"{author}/{first}", "b": f"{author}/{second}"}
            | {"alignment": locate(aligned).finding, "match": result.match, "both": result.finding}
        )
    alone = _UNRELATED.replace("both together", "the alignment alone")
    figures = [
        rate(name, sum(item[judge] not in _NO_MATCH for item in items), len(items))
        for name, judge in ((alone, "alignment"), (_UNRELATED, "both"))
    ]
    return figures, items


def _contained(
    aligned: list[Aligned], options: SuiteOptions, progress: Progress
) -> list[Containment]:
    results: list[Containment] = []
    for start in range(0, len(aligned), _AT_ONCE):
        progress(Step("Measuring the directed curves", start, len(aligned)))
        results += contain(aligned[start : start + _AT_ONCE], options.toolkit, options.settings)
    return results
