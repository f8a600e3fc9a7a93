"""Measures a comparison again under other seeds and wordings, and says what held."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import product

import numpy as np

from forensics_app.analysis.compare import find_containment
from forensics_app.analysis.descriptions.checker import Checker
from forensics_app.analysis.distance import Pair, measure_descriptions, ticking
from forensics_app.analysis.matched import measure_matched
from forensics_app.analysis.medium import medium_of, pairing_of, views_of
from forensics_app.analysis.parts import HERE
from forensics_app.analysis.prompts import distance_prompts
from forensics_app.ccdae.controls import rank_among
from forensics_app.models.prompt import Recipe, Tick
from forensics_app.models.toolkit import Toolkit
from forensics_app.records.containment import Containment
from forensics_app.records.elements import matched_distance
from forensics_app.records.ladder import Description
from forensics_app.records.progress import Progress, Step, holding
from forensics_app.records.result import Comparison
from forensics_app.records.sensitivity import Band, Recheck, Rerun, Sensitivity
from forensics_app.records.work import Work

_WORDINGS = (0, 0, 1, 2)  # of each rerun; every one has a seed of its own too
_OTHER_CHECKS = (1, 2, 3)
_SHOWN_BY = {"C": (True, True), "A": (True, False), "B": (False, True)}  # by the id's letter


def with_sensitivity(
    result: Comparison,
    works: Pair,
    views: Pair,
    earlier: Sequence[Work],
    toolkit: Toolkit,
    progress: Progress,
) -> Comparison:
    """Adds the reruns, and a warning for each conclusion that does not hold in all."""
    request, reruns, containments = result.provenance.request, [], []
    pairing = pairing_of(*works)
    for done, wording in enumerate(_WORDINGS):
        within = holding(progress, Step("Rerunning over seeds and prompts", done, len(_WORDINGS)))
        rerun = Rerun(request.settings.seed + done + 1)
        reseeded = replace(request.settings, seed=rerun.seed)
        if result.measurement is not None:
            # No one can say the analyst's own prompt in other words but the analyst.
            rerun = replace(rerun, wording=0 if request.settings.prompt else wording)
            rerun = _measured(rerun, result, views, toolkit, within)
        if result.controls and result.matched and not rerun.wording:  # a prompt sets the scale
            parts = pairing.matched_parts(works, request.marks, earlier, toolkit, within)
            (again,) = measure_matched([parts], toolkit, reseeded, within)
            others = [one.matched_distance or 0 for one in result.controls.works]
            rerun = replace(rerun, flagged=rank_among(matched_distance(again), others).flagged)
        found = result.containment
        if found is not None and found.finding != "not_applicable":
            if found.curves.capacity:  # else it is the locator's alone, which has no seed
                asked = replace(request, settings=reseeded)
                found = find_containment(pairing, works, asked, toolkit, within, earlier)
            containments.append(found)
            rerun = replace(rerun, finding=found.finding)
        reruns.append(rerun)

    summary = summarised(result, reruns, containments)
    if result.cited():
        tick = ticking(progress, "Checking in other words")
        rechecks = tuple(
            one
            for element in result.elements
            for one in recheck(
                element.descriptions, views_of(element, works, request.marks), toolkit, tick
            )
        )
        summary = replace(summary, checks=checks_in_words(views), descriptions=rechecks)
    return replace(result, sensitivity=summary, warnings=(*result.warnings, *_warnings(summary)))


def summarised(
    result: Comparison, reruns: Sequence[Rerun], containments: Sequence[Containment]
) -> Sensitivity:
    summary = Sensitivity(tuple(reruns))
    if result.measurement is not None:
        measured = [result.measurement, *(one.measurement for one in reruns if one.measurement)]
        distances = [one.distance for one in measured]
        summary = replace(
            summary,
            distance_range=(min(distances), max(distances)),
            delta_b_to_a=_band([one.curves.delta_b_to_a for one in measured]),
            delta_a_to_b=_band([one.curves.delta_a_to_b for one in measured]),
        )
    if result.containment is not None and containments:
        found = [result.containment, *containments]
        summary = replace(
            summary,
            a_in_b=_band([one.curves.a_in_b for one in found]),
            b_in_a=_band([one.curves.b_in_a for one in found]),
            finding_held=len({one.finding for one in found}) == 1,
        )
    rank = result.controls.distance if result.controls else None
    if rank is not None and rank.flagged is not None:
        flags = {one.flagged for one in reruns} - {None}
        summary = replace(summary, rank_held=flags == {rank.flagged})
    return summary


def _measured(
    rerun: Rerun, result: Comparison, views: Pair, toolkit: Toolkit, progress: Progress
) -> Rerun:
    settings = result.provenance.request.settings
    prompts = distance_prompts(*views, settings, rerun.wording)
    recipe = Recipe(settings.samples, settings.max_tokens, rerun.seed)
    tick = ticking(progress, "Describing the works")
    from_a, from_b = toolkit.describer.describe([(prompts.a,), (prompts.b,)], recipe, tick)
    (measured,) = measure_descriptions([prompts], [(from_a, from_b)], toolkit, settings, progress)
    return replace(rerun, prompt=prompts.in_words()["A"], measurement=measured)


def _band(curves: Sequence[Sequence[float]]) -> Band | None:
    if not all(curves):
        return None
    return Band(tuple(np.min(curves, axis=0).tolist()), tuple(np.max(curves, axis=0).tolist()))


def _warnings(summary: Sensitivity) -> Iterator[str]:
    if summary.finding_held is False:
        yield "The finding is unstable: another seed gave another finding. Do not rely on it."
    if summary.rank_held is False:
        yield (
            "The rank among controls is unstable: whether the pair is among the closest 5% "
            "depends on the seed."
        )


def recheck(
    cited: Sequence[Description], views: Pair, toolkit: Toolkit, tick: Tick
) -> tuple[Recheck, ...]:
    """Asks about each of an element's claims again, in the check's other wordings.

    A seed decides only which phrases are proposed, so the wording is what can test a citation.
    The bars were set for the check's own wording, and here an answer counts by its sign. What was
    measured is not the model's to judge.
    """
    cited = [one for one in cited if not one.measured]
    checker = Checker(views, toolkit.describer)
    asked = list(product([one.text.removesuffix(HERE) for one in cited], (0, 1), _OTHER_CHECKS))
    margins = np.reshape(checker.put(asked, tick), (len(cited), 2, len(_OTHER_CHECKS)))
    return tuple(_judged(*one, checker) for one in zip(cited, margins, strict=True))


def checks_in_words(views: Pair) -> tuple[str, ...]:
    checks = [medium_of(kind).prompts.checks for kind in dict.fromkeys(v.kind for v in views)]
    return tuple(" / ".join(some[n].format("…") for some in checks) for n in _OTHER_CHECKS)


def _judged(description: Description, margins: np.ndarray, checker: Checker) -> Recheck:
    """`margins` has a row for each work, and a column for each wording."""
    shown_by = _SHOWN_BY[description.id[0]]
    as_cited = [
        (row > 0) | checker.quotes(description.text, side) if shown_by[side] else row < 0
        for side, row in enumerate(margins)
    ]
    agreeing = np.all(as_cited, axis=0)
    of_a, of_b = map(tuple, margins.tolist())
    return Recheck(
        description.id, description.text, of_a, of_b, int(agreeing.sum()), bool(agreeing.all())
    )
