"""What the distance owes to each of its settings, on one draw of descriptions for STS-B pairs."""

from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from forensics_app.analysis.distance import Pair, measure_descriptions, measure_many
from forensics_app.analysis.prompts import distance_prompts
from forensics_app.ccdae.curves import delta_curves, distance_of
from forensics_app.models.prompt import Prompt
from forensics_app.records.measurement import Measurement, Sample
from forensics_app.records.progress import Progress
from forensics_app.records.request import Settings
from forensics_app.records.suite import SuiteResult
from forensics_app.validation.datasets import numbers
from forensics_app.validation.ratings.measures import (
    CORRELATION,
    DISTANCE,
    Measures,
    agreement,
    batches,
    lead,
    require_pairs,
    suite_result,
)
from forensics_app.validation.ratings.sentences import STSB_CREDIT, sentence_pairs, stsb_rows
from forensics_app.validation.statistics import bootstrap
from forensics_app.validation.suites import SuiteOptions

_PAIRS = 40
_COUNTS, _LENGTHS, _CAPACITIES = (1, 2, 5, 10), (5, 10), (0.1, 0.3, 1.0, 2.0, 3.0)
_DECODED = 5  # descriptions of each work: a decoder reads a prompt for every one
_DECODING = "Write one sentence that is about {}"
_DECODER = f"True decoder p(x|h), with up to {_DECODED} descriptions"


def run(data: Path, options: SuiteOptions, progress: Progress) -> SuiteResult:
    rows = stsb_rows(data, options, _PAIRS)
    require_pairs(len(rows))
    pairs, likeness = sentence_pairs(rows), numbers(rows, "score")
    measures: Measures = defaultdict(list)
    for batch, held in batches(pairs, lambda pair: pair, progress):
        whole = measure_many(batch, options.toolkit, options.settings, held)
        for pair, measurement in zip(batch, whole, strict=True):
            variants = _reweighed(measurement, options.settings)
            variants |= _shortened(pair, measurement, options, held)
            variants[_DECODER] = _decoded(pair, _first(measurement, _DECODED), options)
            for name, distance in variants.items():
                measures[name].append(distance)
    statistics = {name: agreement(values, likeness) for name, values in measures.items()}
    figures = [bootstrap(f"{name}: {CORRELATION}", s, len(rows)) for name, s in statistics.items()]
    encoder = statistics.get(_fewer(_DECODED), statistics[DISTANCE])
    gain = lead(encoder, statistics[_DECODER])
    figures.append(bootstrap("Encoder alone less true decoder", gain, len(rows)))
    return suite_result("ablations", pairs[0], figures, (STSB_CREDIT,), rows, measures, options)


def _fewer(count: int) -> str:
    return f"Descriptions a work, {count}"


def _first(measurement: Measurement, count: int) -> list[Sample]:
    """Samples are independent, so the first few of each work are a smaller draw."""
    sides = ([one for one in measurement.samples if one.source == side] for side in "ab")
    return [sample for side in sides for sample in side[:count]]


def _reweighed(measurement: Measurement, settings: Settings) -> dict[str, float]:
    """The variants that follow from the stored fits."""

    def distance(samples: Sequence[Sample], c_max: float) -> float:
        fit_a, fit_b = [one.fit_a for one in samples], [one.fit_b for one in samples]
        return distance_of(delta_curves(fit_a, fit_b, c_max, settings.protocol))

    variants = {DISTANCE: measurement.distance}
    for count in (count for count in _COUNTS if count < settings.samples):
        variants[_fewer(count)] = distance(_first(measurement, count), settings.c_max)
    for c_max in (c_max for c_max in _CAPACITIES if c_max != settings.c_max):
        variants[f"c_max, {c_max:g}"] = distance(measurement.samples, c_max)
    return variants


def _shortened(
    pair: Pair, measurement: Measurement, options: SuiteOptions, progress: Progress
) -> dict[str, float]:
    """A description cut short is what a smaller limit would have drawn."""
    settings = options.settings
    lengths = [length for length in _LENGTHS if length < settings.max_tokens]
    cut = [[one.tokens[:length] for one in measurement.samples] for length in lengths]
    measured = measure_descriptions(
        [distance_prompts(*pair, settings)] * len(lengths),
        [(lines[: settings.samples], lines[settings.samples :]) for lines in cut],
        options.toolkit,
        settings,
        progress,
    )
    return {f"Tokens, {n}": one.distance for n, one in zip(lengths, measured, strict=True)}


def _decoded(pair: Pair, samples: Sequence[Sample], options: SuiteOptions) -> float:
    """Equation 2 as it stands: a fit is log p(x|h), here in nats a token of the sentence."""
    describer = options.toolkit.describer
    lines = [describer.tokens("", work.own_words) for work in pair]
    asked = [(Prompt(None, _DECODING.format(sample.text)), lines) for sample in samples]
    fit_a, fit_b = (np.array(describer.score(asked)) / [len(line) for line in lines]).T
    return distance_of(delta_curves(fit_a, fit_b, options.settings.c_max))
