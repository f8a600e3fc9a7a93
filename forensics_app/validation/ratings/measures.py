"""The distance and the paper's baselines, and how well each orders pairs as people did.

In every measure, higher means less alike.
"""

import lzma
import zlib
from collections.abc import Callable, Iterator, Sequence
from typing import Any, TypeVar

import numpy as np

from forensics_app.analysis.distance import Pair, measure_many
from forensics_app.ccdae.curves import delta_curves, distance_of, fits
from forensics_app.models.prompt import Prompt
from forensics_app.models.toolkit import Toolkit
from forensics_app.records.errors import ForensicsError
from forensics_app.records.measurement import Measurement, Sample
from forensics_app.records.progress import Progress, Step, holding
from forensics_app.records.suite import Figure, SuiteResult
from forensics_app.records.work import Picture, Text, Work
from forensics_app.validation.statistics import Statistic, bootstrap, rank_correlation
from forensics_app.validation.suites import SuiteOptions, model_conditions

Item = TypeVar("Item")
Measures = dict[str, list[float]]  # by name, a value for each pair

DISTANCE = "Distance"
TRAJECTORIES = "Meaning as Trajectories"
LIKELIHOOD = "Conditional likelihood"

_SAYING = {"image": "Describe this image briefly.", "text": "Say the same in other words."}
_COMPRESSED_SIZE = (128, 128)
_WORKS_AT_ONCE = 14
CORRELATION = "rank correlation with people's ratings"


def all_measures(pairs: Sequence[Pair], options: SuiteOptions, progress: Progress) -> Measures:
    """The pairs are all of one sort, and of a picture and a text the picture comes first."""
    measurements, likelihoods = list[Measurement](), list[float]()
    has_text = pairs[0][1].kind == "text"
    for batch, held in batches(pairs, lambda pair: pair, progress):
        measurements += measure_many(batch, options.toolkit, options.settings, held)
        likelihoods += _surprises(batch, options.toolkit) if has_text else []
    measures = {DISTANCE: [measurement.distance for measurement in measurements]}
    if options.settings.protocol == "standard":
        measures["Distance by the paper's protocol"] = [_by_paper(m) for m in measurements]
    measures[TRAJECTORIES] = [trajectory_distance(m.samples) for m in measurements]
    if has_text:
        measures[LIKELIHOOD] = likelihoods
    progress(Step("Measuring the baselines"))
    measures |= _cosines(pairs, options.toolkit)
    if pairs[0][0].kind == pairs[0][1].kind:
        measures["Compression distance"] = [compression_distance(*pair) for pair in pairs]
    return measures


def batches(
    items: Sequence[Item], works: Callable[[Item], Pair], progress: Progress
) -> Iterator[tuple[Sequence[Item], Progress]]:
    """Each batch goes into the cache as it ends, so a run that was stopped resumes."""
    start, held = 0, set[str]()
    for end, item in enumerate(items, 1):
        held |= {work.digest for work in works(item)}
        if len(held) >= _WORKS_AT_ONCE or end == len(items):
            yield items[start:end], holding(progress, Step("Measuring pairs", start, len(items)))
            start, held = end, set()


def trajectory_distance(samples: Sequence[Sample]) -> float:
    """Liu et al., as the paper's Appendix D gives it. The marginal cancels between two fits."""
    return float(np.mean([abs(sample.fit_a - sample.fit_b) for sample in samples]))


def compression_distance(a: Work, b: Work) -> float:
    """Normalised compression distance (Appendix A)."""
    # LZMA's header would outweigh a sentence, and deflate's window is shorter than a picture.
    compress: Callable[[bytes], bytes] = zlib.compress if a.kind == "text" else lzma.compress
    x, y = _raw(a), _raw(b)
    shorter, longer = sorted(len(compress(data)) for data in (x, y))
    return (len(compress(x + y)) - shorter) / longer


def _raw(work: Work) -> bytes:
    if isinstance(work, Text):
        return work.analysed_bytes()
    return work.picture.resize(_COMPRESSED_SIZE).tobytes()


def _by_paper(measurement: Measurement) -> float:
    """The pair marginal gives the same fits whatever marginal was subtracted before."""
    under_a, under_b = np.array([(one.fit_a, one.fit_b) for one in measurement.samples]).T
    return distance_of(delta_curves(*fits(under_a, under_b, None), measurement.c_max, "paper"))


def _surprises(pairs: Sequence[Pair], toolkit: Toolkit) -> list[float]:
    """−log p(text | the other work), in nats a token. Two texts are taken both ways."""
    describer = toolkit.describer
    ways = [[(a, b), (b, a)] if a.kind == "text" else [(a, b)] for a, b in pairs]
    asked = [
        (Prompt(given, _SAYING[given.kind]), [describer.tokens("", said.own_words)])
        for both in ways
        for given, said in both
    ]
    totals = zip(describer.score(asked), asked, strict=True)
    surprises = (-total[0] / len(lines[0]) for total, (_, lines) in totals)
    return [float(np.mean([next(surprises) for _ in both])) for both in ways]


def _cosines(pairs: Sequence[Pair], toolkit: Toolkit) -> Measures:
    from forensics_app.models.baselines import BASELINES, embed_captions, embed_pictures

    pictures = {w.digest: w.picture for pair in pairs for w in pair if isinstance(w, Picture)}
    texts = {w.digest: w.text for pair in pairs for w in pair if isinstance(w, Text)}
    shown, said = list(pictures.values()), list(texts.values())
    if not pictures:
        spaces = {"MiniLM": toolkit.sentences.encode(said)}
    elif not texts:
        spaces = {name: embed_pictures(name, shown, toolkit.device) for name in BASELINES}
    else:
        both = embed_pictures("SigLIP", shown, toolkit.device), embed_captions(said, toolkit.device)
        spaces = {"SigLIP": np.concatenate(both)}
    row = {digest: number for number, digest in enumerate([*pictures, *texts])}
    return {
        f"{name} cosine": [-float(space[row[a.digest]] @ space[row[b.digest]]) for a, b in pairs]
        for name, space in spaces.items()
    }


def rated_suite(
    name: str,
    pairs: Sequence[Pair],
    likeness: Sequence[float],
    rows: Sequence[dict[str, Any]],
    notes: Sequence[str],
    options: SuiteOptions,
    progress: Progress,
) -> SuiteResult:
    """`likeness` is people's rating of each pair, and `rows` say which pair it is."""
    require_pairs(len(pairs))
    measures = all_measures(pairs, options, progress)
    statistics = {one: agreement(values, likeness) for one, values in measures.items()}
    figures = compared_figures(statistics, CORRELATION, len(pairs))
    return suite_result(name, pairs[0], figures, notes, rows, measures, options)


def require_pairs(count: int) -> None:
    if count < 3:
        raise ForensicsError("A correlation needs three pairs or more; raise --limit or add data.")


def agreement(distances: Sequence[float], likeness: Sequence[float]) -> Statistic:
    apart, alike = np.asarray(distances), np.asarray(likeness)
    return lambda drawn: rank_correlation(-apart[drawn], alike[drawn])


def compared_figures(statistics: dict[str, Statistic], what: str, n: int) -> list[Figure]:
    """Each measure's figure, the distance's first, and then its lead over the paper's rivals."""
    figures = [bootstrap(f"{name}: {what}", statistic, n) for name, statistic in statistics.items()]
    return figures + [
        bootstrap(f"Distance less {rival}", lead(statistics[DISTANCE], statistics[rival]), n)
        for rival in (TRAJECTORIES, LIKELIHOOD)
        if rival in statistics
    ]


def lead(ours: Statistic, theirs: Statistic) -> Statistic:
    """Both are taken on the same resample, so the interval is that of a paired difference."""
    return lambda drawn: ours(drawn) - theirs(drawn)


def suite_result(
    name: str,
    pair: Pair,
    figures: Sequence[Figure],
    notes: Sequence[str],
    rows: Sequence[dict[str, Any]],
    measures: Measures,
    options: SuiteOptions,
) -> SuiteResult:
    settings, (a, b) = options.settings, pair
    return SuiteResult(
        name,
        tuple(figures),
        model_conditions(options, a.kind if a.kind == b.kind else "mixed"),
        (
            *notes,
            f"Each work had {settings.samples} descriptions of up to {settings.max_tokens} tokens.",
            "The models may have met some of this data in training.",
        ),
        tuple(
            row | {"measures": {one: values[number] for one, values in measures.items()}}
            for number, row in enumerate(rows)
        ),
    )
