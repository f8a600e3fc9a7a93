"""Scores a stored comparison's descriptions again, without the cache.

Nothing is sampled, since rounding can change a sample between devices. `given` holds what the
model was given of each work, and the model must be the one that made the run.
"""

from collections.abc import Sequence

from forensics_app.analysis.descriptions.ladder import score_lists
from forensics_app.analysis.distance import Pair, measure_descriptions, ticking
from forensics_app.analysis.prompts import distance_prompts
from forensics_app.models.toolkit import Toolkit
from forensics_app.records.measurement import Measurement, Sample
from forensics_app.records.progress import Progress, silent
from forensics_app.records.request import Settings
from forensics_app.records.result import Comparison


def rescore(
    given: Pair,
    samples: Sequence[Sample],
    settings: Settings,
    toolkit: Toolkit,
    progress: Progress = silent,
) -> Measurement:
    prompts = distance_prompts(*given, settings)
    from_a, from_b = ([one.tokens for one in samples if one.source == side] for side in "ab")
    return measure_descriptions([prompts], [(from_a, from_b)], toolkit, settings, progress, True)[0]


def ladder_drift(
    given: Pair, comparison: Comparison, toolkit: Toolkit, progress: Progress = silent
) -> float:
    """The largest change in the complexity or fit of a description of either ladder, in nats a
    token."""
    filtered = comparison.filtration.ladder if comparison.filtration else None
    levels = (*(comparison.ladder or ()), *(filtered or ()))
    stored = [*comparison.cited(), *(d for at in levels for d in (at.best_a, at.best_b) if d)]
    tick = ticking(progress, "Scoring the ladder")
    fresh = score_lists([(old.text,) for old in stored], given, toolkit, tick, True)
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
