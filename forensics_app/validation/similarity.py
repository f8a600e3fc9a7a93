"""How well the distance agrees with people's ratings of likeness."""

import itertools
import math
from collections.abc import Sequence
from dataclasses import asdict
from pathlib import Path
from typing import Any

from forensics_app.analysis.distance import Pair, measure_many
from forensics_app.intake.read import read_work
from forensics_app.records.errors import ForensicsError
from forensics_app.records.progress import Progress, Step, holding
from forensics_app.records.suite import SuiteResult
from forensics_app.records.work import text_work
from forensics_app.validation.datasets import numbers, read_table, seeded_part
from forensics_app.validation.statistics import spearman
from forensics_app.validation.suites import SuiteOptions

_TRAINING_NOTE = "The models may have met some of this data in training."
_OURS = "Rank correlation of the distance with people's ratings"


def run_stsb(data: Path, options: SuiteOptions, progress: Progress) -> SuiteResult:
    """Sentence pairs rated 0 to 5. 200 pairs unless a limit is given."""
    table = read_table(data / "dev.tsv", ("sentence1", "sentence2", "score"))
    rows = seeded_part(table, options.tuning, options.settings.seed, options.limit or 200)
    ratings = numbers(rows, "score")
    pairs = [(text_work(row["sentence1"]), text_work(row["sentence2"])) for row in rows]
    distances = _distances(pairs, 7, options, progress)
    return SuiteResult(
        "stsb",
        (spearman(_OURS, [-distance for distance in distances], ratings),),
        model_conditions(options, "text"),
        (
            "STS-B development pairs, rated by crowd workers (Cer et al. 2017), "
            f"with {options.settings.samples} descriptions of each sentence.",
            _TRAINING_NOTE,
        ),
        tuple({**row, "distance": d} for row, d in zip(rows, distances, strict=True)),
    )


def run_mur92(data: Path, options: SuiteOptions, progress: Progress) -> SuiteResult:
    """All pairs of a seeded set of photographs, as many as keep within the limit (190: 20)."""
    from forensics_app.models.baselines import BASELINES, embed_pictures

    table = read_table(data / "pairs.tsv", ("image1", "image2", "dissimilarity"))
    rated = dict(
        zip(
            (frozenset((row["image1"], row["image2"])) for row in table),
            numbers(table, "dissimilarity"),
            strict=True,
        )
    )
    count = (1 + math.isqrt(1 + 8 * (options.limit or 190))) // 2
    names = seeded_part(sorted(set().union(*rated)), options.tuning, options.settings.seed, count)
    works = [read_work(data / name) for name in names]
    places = [
        (i, j)
        for i, j in itertools.combinations(range(len(names)), 2)
        if frozenset((names[i], names[j])) in rated
    ]
    ratings = [rated[frozenset((names[i], names[j]))] for i, j in places]
    distances = _distances([(works[i], works[j]) for i, j in places], 40, options, progress)
    figures = [spearman(_OURS, distances, ratings)]
    for baseline in BASELINES:
        pictures = [work.picture for work in works if work.picture]
        vectors = embed_pictures(baseline, pictures, options.toolkit.device)
        apart = [-float(vectors[i] @ vectors[j]) for i, j in places]
        figures.append(spearman(f"The same for {baseline}'s cosine", apart, ratings))
    return SuiteResult(
        "mur92",
        tuple(figures),
        model_conditions(options, "image"),
        (
            f"All pairs of {len(names)} object photographs, rated by 16 people (Mur et al. 2013).",
            "Pairs share photographs, so the intervals are narrower than they should be.",
            _TRAINING_NOTE,
        ),
        tuple(
            {"a": names[i], "b": names[j], "rating": rating, "distance": distance}
            for (i, j), rating, distance in zip(places, ratings, distances, strict=True)
        ),
    )


def model_conditions(options: SuiteOptions, kind: str) -> dict[str, Any]:
    info = options.toolkit.describer.info
    return {
        "kind": kind,
        "part": "tuning" if options.tuning else "held out",
        "model": info.name,
        "model_digest": info.digest,
        "device": info.device,
        "dtype": info.dtype,
        "settings": asdict(options.settings),
    }


def _distances(
    pairs: Sequence[Pair], at_once: int, options: SuiteOptions, progress: Progress
) -> list[float]:
    """Each batch goes into the cache as it ends, so a run that was stopped resumes."""
    if len(pairs) < 3:
        raise ForensicsError("A correlation needs three pairs or more; raise --limit or add data.")
    distances: list[float] = []
    for start in range(0, len(pairs), at_once):
        step = Step("Measuring pairs", start, len(pairs))
        batch = measure_many(
            pairs[start : start + at_once],
            options.toolkit,
            options.settings,
            holding(progress, step),
        )
        distances += [measurement.distance for measurement in batch]
    return distances
