"""The conceptual distance: sample descriptions from both works, and score all under both."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from forensics_app.analysis.prompts import PairPrompts, distance_prompts
from forensics_app.ccdae.containment import directed_curves
from forensics_app.ccdae.curves import delta_curves, distance_of, fits
from forensics_app.models.prompt import Recipe, Tick, Tokens
from forensics_app.models.toolkit import Toolkit
from forensics_app.records.containment import DirectedCurves
from forensics_app.records.measurement import Measurement, Sample
from forensics_app.records.progress import Progress, Step, silent
from forensics_app.records.request import Settings
from forensics_app.records.work import Work

Pair = tuple[Work, Work]


def ticking(progress: Progress, stage: str) -> Tick:
    progress(Step(stage))
    return lambda done, total: progress(Step(stage, done, total))


def ticking_at(progress: Progress, step: Step) -> Tick:
    """For one unit of a longer job: the model's own ticks show as `step`."""
    progress(step)
    return lambda done, total: progress(step)


def brief_settings(settings: Settings, samples: int = 8, max_tokens: int = 14) -> Settings:
    """For parts of works, of which there are many and less is to be said."""
    return replace(
        settings,
        samples=min(settings.samples, samples),
        max_tokens=min(settings.max_tokens, max_tokens),
    )


def measure(
    a: Work, b: Work, toolkit: Toolkit, settings: Settings, progress: Progress = silent
) -> Measurement:
    return measure_many([(a, b)], toolkit, settings, progress)[0]


def measure_many(
    pairs: Sequence[Pair], toolkit: Toolkit, settings: Settings, progress: Progress = silent
) -> list[Measurement]:
    """Pairs are run together, which is faster. Only rounding lets one affect another."""
    prompts = [distance_prompts(a, b, settings) for a, b in pairs]
    recipe = Recipe(settings.samples, settings.max_tokens, settings.seed)
    sources = [(prompt,) for pair in prompts for prompt in (pair.a, pair.b)]
    drawn = toolkit.describer.describe(sources, recipe, ticking(progress, "Describing the works"))
    descriptions = list(zip(drawn[::2], drawn[1::2], strict=True))
    return measure_descriptions(prompts, descriptions, toolkit, settings, progress)


def measure_descriptions(
    prompts: Sequence[PairPrompts],
    descriptions: Sequence[tuple[Sequence[Tokens], Sequence[Tokens]]],
    toolkit: Toolkit,
    settings: Settings,
    progress: Progress = silent,
) -> list[Measurement]:
    """For each pair, from the descriptions that were drawn from A and those drawn from B."""
    describer = toolkit.describer
    withholds = settings.protocol == "standard"
    asked = [
        (prompt, [*from_a, *from_b])
        for pair, (from_a, from_b) in zip(prompts, descriptions, strict=True)
        for prompt in (pair.a, pair.b, *[pair.withheld] * withholds)
    ]
    totals = iter(describer.score(asked, ticking(progress, "Scoring the descriptions")))
    measurements = []
    for from_a, from_b in descriptions:
        lines = [*from_a, *from_b]
        lengths = np.array([len(tokens) for tokens in lines])
        under_a, under_b = next(totals) / lengths, next(totals) / lengths
        fit_a, fit_b = fits(under_a, under_b, next(totals) / lengths if withholds else None)
        samples = tuple(
            Sample(describer.text(tokens), a, b, "a" if n < len(from_a) else "b", tokens)
            for n, (tokens, a, b) in enumerate(
                zip(lines, fit_a.tolist(), fit_b.tolist(), strict=True)
            )
        )
        curves = delta_curves(fit_a, fit_b, settings.c_max, settings.protocol)
        measurements.append(Measurement(distance_of(curves), settings.c_max, curves, samples))
    return measurements


def measure_cases(
    cases: Sequence[Sequence[Pair]], toolkit: Toolkit, settings: Settings, progress: Progress
) -> list[DirectedCurves]:
    """One set of curves for each case. All run in one batch, which is cheaper than apart."""
    pairs = [pair for case in cases for pair in case]
    measured = iter(measure_many(pairs, toolkit, settings, progress))
    return [directed_curves(*(next(measured).curves for _ in case)) for case in cases]
