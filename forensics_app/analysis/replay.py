"""Measures a stored comparison again, with the model that made it.

`given` holds what the model was given of each work. Stored descriptions are scored, not drawn
again, since rounding can change a sample between devices.
"""

from collections.abc import Iterator, Sequence

import numpy as np
from scipy.spatial.distance import cdist

from forensics_app.analysis.descriptions.checker import Checker
from forensics_app.analysis.descriptions.citing import Identifiers, score_texts
from forensics_app.analysis.descriptions.ladder import build_ladder
from forensics_app.analysis.distance import Pair, measure_descriptions, ticking
from forensics_app.analysis.medium import pairing_of, views_of
from forensics_app.analysis.parts import HERE
from forensics_app.analysis.prompts import distance_prompts
from forensics_app.models.toolkit import Toolkit
from forensics_app.records.containment import Containment
from forensics_app.records.elements import MatchedPair
from forensics_app.records.measurement import Measurement, Sample
from forensics_app.records.progress import Progress, silent
from forensics_app.records.regions import Marks, Outline
from forensics_app.records.request import Settings
from forensics_app.records.result import Comparison
from forensics_app.records.work import Work

_SHARE_TOLERANCE = 0.01
_OUTLINE_TOLERANCE = 0.01  # of a picture's side


def rescore(
    given: Pair,
    samples: Sequence[Sample],
    settings: Settings,
    toolkit: Toolkit,
    progress: Progress = silent,
) -> Measurement:
    prompts = distance_prompts(*given, settings)
    from_a, from_b = ([one.tokens for one in samples if one.source == side] for side in "ab")
    with toolkit.cache.ignored():
        return measure_descriptions([prompts], [(from_a, from_b)], toolkit, settings, progress)[0]


def rescore_matched(
    works: Pair,
    marks: Marks,
    stored: Sequence[MatchedPair],
    earlier: Sequence[Work],
    settings: Settings,
    toolkit: Toolkit,
    progress: Progress = silent,
) -> list[Measurement] | None:
    """Finds the corresponding parts again. None if they are not the stored ones."""
    parts = pairing_of(*works).matched_parts(works, marks, earlier, toolkit, progress)
    if len(parts) != len(stored) or not all(
        new.span == old.span and _coincide(new.outline, old.outline)
        for now, then in zip(parts, stored, strict=True)
        for new, old in ((now.a.place, then.a), (now.b.place, then.b))
    ):
        return None
    return [
        rescore(now.views, then.measurement.samples, settings, toolkit, progress)
        for now, then in zip(parts, stored, strict=True)
    ]


def claim_drifts(
    works: Pair, comparison: Comparison, toolkit: Toolkit, progress: Progress = silent
) -> dict[str, float]:
    """How far each claim's scores and check have moved, by its identifier, in nats a token.

    A margin is the difference of two tokens' scores, so half of its change counts.
    """
    drifts, tick = {}, ticking(progress, "Checking the descriptions")
    for element in (one for one in comparison.elements if one.descriptions):
        views = views_of(element, works, comparison.provenance.request.marks)
        checker, stored = Checker(views, toolkit.describer), element.descriptions
        checked = {one.id: one.text.removesuffix(HERE) for one in stored if not one.measured}
        with toolkit.cache.ignored():
            (fresh,) = score_texts([(views, [one.text for one in stored])], toolkit, tick)
            checker.ask([(text, side) for text in checked.values() for side in (0, 1)], tick)
        for then, now in zip(stored, fresh, strict=True):
            scores = [(one.complexity, one.total_fit_a, one.total_fit_b) for one in (then, now)]
            gaps = list(
                np.abs(np.diff(scores, axis=0)[0]) / len(toolkit.describer.tokens("", then.text))
            )
            if text := checked.get(then.id):
                margins = enumerate((then.margin_a, then.margin_b))
                gaps += [abs(checker.margin(text, side) - old) / 2 for side, old in margins]
            drifts[then.id] = float(max(gaps))
    return drifts


def ladders_follow(comparison: Comparison) -> bool:
    """Whether both ladders are what the stored claims give. This loads no model."""
    claims = [one for element in comparison.elements for one in element.descriptions]
    names, focus = Identifiers(claims), comparison.provenance.request.settings.focus
    if comparison.ladder is not None and comparison.ladder != build_ladder(claims, names, focus):
        return False
    if not (filtration := comparison.filtration) or filtration.ladder is None:
        return True
    left = [one.description for one in filtration.phrases if one.status == "survives"]
    return set(left) <= set(claims) and filtration.ladder == build_ladder(left, names, focus)


def containment_changes(then: Containment, now: Containment) -> Iterator[str]:
    """A sentence for each way in which a new search differs from the stored one."""
    if now.finding != then.finding:
        yield f"The finding was {then.finding} and is {now.finding}."
    if now.match != then.match:
        yield f"The kind of match was {then.match or 'none'} and is {now.match or 'none'}."
    shares = ("A", then.share_of_a, now.share_of_a), ("B", then.share_of_b, now.share_of_b)
    for side, old, new in shares:
        if not abs(new - old) <= _SHARE_TOLERANCE:
            yield f"The share of {side} was {old:.1%} and is {new:.1%}."
    if len(now.parts) != len(then.parts):
        yield f"The number of matched parts was {len(then.parts)} and is {len(now.parts)}."
    elif not all(
        _coincide(old.outline_a, new.outline_a) and _coincide(old.outline_b, new.outline_b)
        for old, new in zip(then.parts, now.parts, strict=True)
    ):
        yield "The outlines of the matched parts have moved."
    if _passages(now) != _passages(then):
        yield "The matched passages are not the stored ones."


def _coincide(one: Outline, other: Outline) -> bool:
    """Whether every corner of each lies at a corner of the other."""
    if not (one and other):
        return one == other
    apart = cdist(one, other)
    return bool(max(apart.min(axis=0).max(), apart.min(axis=1).max()) <= _OUTLINE_TOLERANCE)


def _passages(found: Containment) -> list[tuple[object, ...]]:
    pairs = found.alignment.pairs if found.alignment else ()
    return [(pair.likeness, pair.a, pair.b) for pair in pairs]
