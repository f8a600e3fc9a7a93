"""What the directed curves show alone, when they are given no map."""

from pathlib import Path
from typing import Any

import numpy as np

from forensics_app.analysis.method import BARS
from forensics_app.analysis.pictures.canvas import canvas_of
from forensics_app.analysis.pictures.directed import C_MAX, directed_by_spots, spot_curves
from forensics_app.analysis.pictures.locate import Location
from forensics_app.analysis.pictures.spots import find_spots, scenes_of
from forensics_app.ccdae.containment import height
from forensics_app.records.progress import Progress, Step, holding
from forensics_app.records.regions import Marks
from forensics_app.records.suite import SuiteResult
from forensics_app.records.work import picture_work
from forensics_app.validation.containment.cases import Case, crop_case
from forensics_app.validation.containment.collection import load_picture, read_collection
from forensics_app.validation.datasets import seeded_order
from forensics_app.validation.statistics import rates
from forensics_app.validation.suites import SuiteOptions, model_conditions


def run(data: Path, options: SuiteOptions, progress: Progress) -> SuiteResult:
    """Forty pictures unless a limit is given: each against a crop of it, and against the next."""
    collection, seed = read_collection(data, progress), options.settings.seed
    pictures = collection.tuning if options.tuning else collection.measured
    sources = seeded_order(list({one.family: one for one in pictures}.values()), seed)
    sources = sources[: options.limit or 40]
    crops, unrelated = list[dict[str, Any]](), list[dict[str, Any]]()
    for done, source in enumerate(sources):
        step = holding(progress, Step("Measuring the curves", done, len(sources)))
        picture, other = load_picture(source.path), load_picture(sources[done - 1].path)
        case = crop_case(picture, np.random.default_rng([seed, done]))
        crops.append(_heights(case, options, step) | {"edits": case.edits})
        unrelated.append(_heights(Case(picture, other), options, step))
    close = BARS.describer.elements_close
    outcomes = {
        "Crops: right direction": [one["b_in_a"] < one["a_in_b"] for one in crops],
        "Crops: the lower curve passes": [
            min(one["a_in_b"], one["b_in_a"]) <= close for one in crops
        ],
        "Unrelated pairs: the lower curve passes": [
            min(one.values()) <= close for one in unrelated
        ],
    }
    notes = (
        "The curves never make a finding. The crops are by lot mirrored, turned, recoloured and "
        "lettered.",
    )
    conditions = model_conditions(options, "image")
    return SuiteResult("curves", tuple(rates(outcomes)), conditions, notes, (*crops, *unrelated))


def _heights(case: Case, options: SuiteOptions, progress: Progress) -> dict[str, Any]:
    unlocated = Location(canvas_of(picture_work(case.a)), canvas_of(picture_work(case.b)))
    spots = find_spots(unlocated, Marks(), scenes_of(unlocated, options.toolkit))
    found = directed_by_spots(
        spots, spot_curves(spots, options.toolkit, options.settings, progress)
    )
    if not found.capacity:  # a blank picture
        return {"a_in_b": C_MAX, "b_in_a": C_MAX}
    return {
        name: height(found.capacity, getattr(found, name), C_MAX) for name in ("a_in_b", "b_in_a")
    }
