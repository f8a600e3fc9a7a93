"""How often the rank among controls flags independent works at a nominal 5%."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from forensics_app.analysis.matched import measure_matched
from forensics_app.analysis.medium import pairing_of
from forensics_app.ccdae.controls import exact_interval, rank_among
from forensics_app.intake.read import read_work
from forensics_app.records.controls import LEAST_CONTROLS
from forensics_app.records.elements import matched_distance
from forensics_app.records.errors import ForensicsError
from forensics_app.records.progress import Progress, Step, holding
from forensics_app.records.regions import Marks
from forensics_app.records.suite import Figure, SuiteResult
from forensics_app.validation.containment.collection import Collection, Picture, read_collection
from forensics_app.validation.suites import SuiteOptions, model_conditions

_PAIRS_A_CLAIMANT = 20
_CONTROL_POOL = 2 * LEAST_CONTROLS
_BY_THE_SAME_ARTIST = 2
_RESAMPLES = 4000
_FIGURES = {
    "independent": "Independent pairs flagged at a nominal 5%",
    "same artist": "Other works by the claimant's artist flagged against the same controls",
    "related": "Related pairs flagged against the same controls",
}


@dataclass(frozen=True)
class Trial:
    """One claimant's work, with its controls and the works that are ranked among them."""

    claimant: Path
    controls: list[Path]
    tested: dict[str, list[Path]]  # by the keys of `_FIGURES`


def run(data: Path, options: SuiteOptions, progress: Progress) -> SuiteResult:
    """200 independent pairs unless a limit is given."""
    collection = read_collection(data, progress)
    trials = plan(collection, options.limit or 200, options.settings.seed, options.tuning)
    distances = _distances(trials, options, progress)
    items = []
    for trial in trials:
        controls = [distances[trial.claimant, path] for path in trial.controls]
        for group, paths in trial.tested.items():
            for path in paths:
                distance = distances[trial.claimant, path]
                rank = rank_among(distance, controls)
                pair = {"group": group, "a": trial.claimant.name, "b": path.name}
                found = {"distance": distance, "beaten": rank.beaten, "flagged": rank.flagged}
                items.append(pair | found)
    figures = [
        shared_work_rate(name, [(item["a"], item["b"], bool(item["flagged"])) for item in some])
        for group, name in _FIGURES.items()
        if (some := [item for item in items if item["group"] == group])
    ]
    pool = {path for trial in trials for path in trial.controls}
    accused = {path for trial in trials for path in trial.tested["independent"]}
    notes = (
        f"{len(trials)} claimants' works, each with {LEAST_CONTROLS} controls drawn from "
        f"{len(pool)} works, against {len(accused)} works that were never controls.",
        "Independent works and controls are by other artists than the claimant's, and are drawn "
        "alike. The rate holds only for controls that are chosen as the accused work came about.",
        "Intervals resample the claimants' works and the tested works. Relations are "
        "model-labelled: copies, versions, series, influences and shared subjects.",
    )
    rates = {"controls": _FIGURES["independent"], "controls:same_artist": _FIGURES["same artist"]}
    named = {key: name for key, name in rates.items() if name in {one.name for one in figures}}
    conditions = model_conditions(options, "image") | {"rates": named}
    return SuiteResult("calibration", tuple(figures), conditions, notes, tuple(items))


def plan(collection: Collection, pairs: int, seed: int, tuning: bool = False) -> list[Trial]:
    """No family of works gives two pictures, and no control is an independent tested work."""
    rng = np.random.default_rng(seed)

    def shuffled(pictures: Sequence[Picture]) -> list[Picture]:
        return [pictures[number] for number in rng.permutation(len(pictures))]

    related = {a: b for a, b, relation in collection.labelled if "same-work" not in relation}
    drawn = shuffled(collection.tuning if tuning else collection.measured)
    firsts = {picture.family: picture for picture in drawn if picture.path in related}
    claimants = [*firsts.values(), *(p for p in _one_a_family(drawn) if p.family not in firsts)]
    claimants = claimants[: math.ceil(pairs / _PAIRS_A_CLAIMANT)]
    taken = {claimant.family for claimant in claimants}
    rest = shuffled([picture for picture in _one_a_family(drawn) if picture.family not in taken])
    each = math.ceil(pairs / max(len(claimants), 1))
    control_pool, accused_pool = rest[:_CONTROL_POOL], rest[_CONTROL_POOL:][: math.ceil(1.5 * each)]
    trials = []
    for claimant in claimants:
        own = [p for p in rest if p.artist and p.artist == claimant.artist]
        controls, accused = (
            [p.path for p in shuffled(pool) if p not in own]
            for pool in (control_pool, accused_pool)
        )
        if len(controls) < LEAST_CONTROLS or not accused:
            break
        tested = {
            "independent": accused[:each],
            "same artist": [picture.path for picture in own[:_BY_THE_SAME_ARTIST]],
            "related": [related[claimant.path]] if claimant.path in related else [],
        }
        trials.append(Trial(claimant.path, controls[:LEAST_CONTROLS], tested))
    if not trials or len(trials) < len(claimants):
        raise ForensicsError(
            "There are too few unrelated pictures to draw controls and tested works apart; "
            "give a folder of 100 or more, by many artists."
        )
    return trials


def shared_work_rate(name: str, outcomes: Sequence[tuple[object, object, bool]]) -> Figure:
    """The share of pairs (A, B, hit) that are hits. Pairs that share a work are not independent,
    so the As and the Bs are each resampled. The interval is never narrower than the exact one."""
    rng, hits = np.random.default_rng(0), np.array([hit for *_, hit in outcomes])
    weights = np.ones((_RESAMPLES, len(outcomes)))
    for side in 0, 1:
        works, numbers = np.unique([str(pair[side]) for pair in outcomes], return_inverse=True)
        weights *= rng.multinomial(len(works), [1 / len(works)] * len(works), _RESAMPLES)[
            :, numbers
        ]
    weights = weights[weights.any(axis=1)]
    resampled = np.percentile(weights @ hits / weights.sum(axis=1), [2.5, 97.5])
    ends = [*resampled.tolist(), *exact_interval(int(hits.sum()), len(hits))]
    return Figure(name, float(hits.mean()), len(hits), (min(ends), max(ends)))


def _one_a_family(pictures: Sequence[Picture]) -> list[Picture]:
    return list({picture.family: picture for picture in pictures}.values())


def _distances(
    trials: Sequence[Trial], options: SuiteOptions, progress: Progress
) -> dict[tuple[Path, Path], float]:
    """Matched distances, as the controls of a run are ranked by."""
    toolkit, distances = options.toolkit, dict[tuple[Path, Path], float]()
    for done, trial in enumerate(trials):
        step = holding(progress, Step("Measuring each claimant’s pairs", done, len(trials)))
        claimant = read_work(trial.claimant)
        for path in [*trial.controls, *(p for paths in trial.tested.values() for p in paths)]:
            works = claimant, read_work(path)
            parts = pairing_of(*works).matched_parts(works, Marks(), (), toolkit, step)
            (matched,) = measure_matched([parts], toolkit, options.settings, step)
            distances[trial.claimant, path] = matched_distance(matched)
    return distances
