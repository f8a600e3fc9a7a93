"""Measures a stored comparison again, with the model that made it.

`given` holds what the model was given of each work. Stored descriptions are scored, not drawn
again, since rounding can change a sample between devices.
"""

from collections.abc import Iterator, Sequence

from scipy.spatial.distance import cdist

from forensics_app.analysis.descriptions.checker import Checker
from forensics_app.analysis.descriptions.ladder import score_lists
from forensics_app.analysis.distance import Pair, measure_descriptions, ticking
from forensics_app.analysis.prompts import distance_prompts
from forensics_app.models.toolkit import Toolkit
from forensics_app.records.containment import Containment
from forensics_app.records.measurement import Measurement, Sample
from forensics_app.records.progress import Progress, silent
from forensics_app.records.regions import Outline
from forensics_app.records.request import Settings
from forensics_app.records.result import Comparison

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


def ladder_drift(
    given: Pair, comparison: Comparison, toolkit: Toolkit, progress: Progress = silent
) -> float:
    """The largest change in a complexity or a fit of either ladder, in nats a token."""
    filtered = comparison.filtration.ladder if comparison.filtration else None
    levels = (*(comparison.ladder or ()), *(filtered or ()))
    stored = [*comparison.cited(), *(d for at in levels for d in (at.best_a, at.best_b) if d)]
    tick = ticking(progress, "Scoring the ladder")
    with toolkit.cache.ignored():
        fresh = score_lists([(old.text,) for old in stored], given, toolkit, tick)
    return max(
        (
            abs(now - then) / len(toolkit.describer.tokens("", old.text))
            for old in stored
            for now, then in zip(
                (fresh[old.text].complexity, *fresh[old.text].fits),
                (old.complexity, old.total_fit_a, old.total_fit_b),
                strict=True,
            )
        ),
        default=0.0,
    )


def check_drifts(
    given: Pair, comparison: Comparison, toolkit: Toolkit, progress: Progress = silent
) -> dict[str, float]:
    """How far the check of each cited description has moved, by its identifier, in nats a token.

    A margin is the difference of two tokens' scores, so half of its change counts.
    """
    cited = comparison.cited()
    checker = Checker(given, toolkit.describer)
    with toolkit.cache.ignored():
        asked = [(old.text, side) for old in cited for side in (0, 1)]
        checker.ask(asked, ticking(progress, "Checking the descriptions"))
    now = checker.margins()
    return {
        old.id: max(abs(now[old.text][0] - old.margin_a), abs(now[old.text][1] - old.margin_b)) / 2
        for old in cited
    }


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
