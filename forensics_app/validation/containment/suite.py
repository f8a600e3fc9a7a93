"""`forensics validate containment`."""

from collections.abc import Iterator, Sequence
from dataclasses import asdict, replace
from pathlib import Path

import numpy as np

from forensics_app.analysis.method import BARS
from forensics_app.analysis.pictures.canvas import canvas_of
from forensics_app.analysis.pictures.directed import curve_settings
from forensics_app.analysis.pictures.features import patches_of
from forensics_app.records.errors import ForensicsError
from forensics_app.records.progress import Progress, Step
from forensics_app.records.suite import SuiteResult
from forensics_app.records.work import picture_work
from forensics_app.validation.containment.collection import Picture, load_picture, read_collection
from forensics_app.validation.containment.figures import RATES, count_figures
from forensics_app.validation.containment.plan import Planned, built_cases, given_pair, pdq_cases
from forensics_app.validation.containment.trials import run_trials
from forensics_app.validation.suites import SuiteOptions, model_conditions

LEAST_SAMPLE = 19
_LOOK_ALIKES = 60
_RELATIONS = ("copy-after", "version", "same-work", "same-subject", "series")


def run(data: Path, options: SuiteOptions, progress: Progress) -> SuiteResult:
    """`data` is a folder of pictures, or one that holds `artworks`. `pdq-copies` is used if it
    lies beside the pictures' folder. `options.limit` is the most cases of each group."""
    folder = data / "artworks" if (data / "artworks").is_dir() else data
    collection = read_collection(folder, progress)
    pictures = collection.tuning if options.tuning else collection.measured
    if len({picture.family for picture in pictures}) < 2:
        raise ForensicsError(
            f"{folder} holds too few different pictures to build cases from; give it ten or more."
        )
    plan = [
        *built_cases(pictures, options.settings.seed),
        *_look_alikes(pictures, options, progress),
    ]
    if not options.tuning:
        for relation in _RELATIONS:
            pairs = [(a, b) for a, b, label in collection.labelled if label == relation]
            plan += [given_pair(relation, number, *pair) for number, pair in enumerate(pairs)]
        plan += pdq_cases(folder.resolve().parent / "pdq-copies")
    plan = [case for case in plan if options.limit is None or case.number < options.limit]

    trials = run_trials(plan, options, progress)
    figures = count_figures(trials)
    notes = [
        "The models may have met these pictures in training.",
        "Crops and inserts share their source's pixels, and each source gives one of each.",
    ]
    if small := [figure.name for figure in figures if (figure.n or 0) < LEAST_SAMPLE]:
        notes.append(f"Not validated, with fewer than {LEAST_SAMPLE} cases: {'; '.join(small)}.")
    if any(trial.group in _RELATIONS for trial in trials):
        notes.append(
            "Relations are those of pairs.tsv. In the artworks set they are model-labelled, and "
            "the layout rule was revised once after a run on them, so they are not held out."
        )
    if collection.passed_over:
        notes.append(f"Files passed over as not readable pictures: {collection.passed_over}.")
    used = replace(options, settings=curve_settings(options.settings))
    conditions = model_conditions(used, "image") | {
        "pictures": len(pictures),
        "thresholds": asdict(BARS.describer.image.curves)
        | {"patches": BARS.patches.least_patches, "strong": BARS.patches.strong},
        "rates": {key: name for key, name in RATES.items() if any(f.name == name for f in figures)},
    }
    items = tuple(asdict(trial) for trial in trials)
    return SuiteResult("containment", tuple(figures), conditions, tuple(notes), items)


def _look_alikes(
    pictures: Sequence[Picture], options: SuiteOptions, progress: Progress
) -> Iterator[Planned]:
    """The unrelated pairs that DINOv2 finds most alike: two Madonnas, two portraits, two seas.

    They stand in for independent works on one subject, of which few are labelled.
    """
    vectors = []
    for done, picture in enumerate(pictures):
        progress(Step("Finding look-alikes", done, len(pictures)))
        canvas = canvas_of(picture_work(load_picture(picture.path)))
        vectors.append(patches_of(canvas, 432, options.toolkit).whole)
    families = np.array([picture.family for picture in pictures])
    pairs = np.argwhere(np.triu(families[:, None] != families))
    likeness = (np.array(vectors) @ np.array(vectors).T)[tuple(pairs.T)]
    closest = pairs[np.argsort(-likeness, kind="stable")[: min(_LOOK_ALIKES, len(pictures) // 2)]]
    for number, (i, j) in enumerate(closest):
        yield given_pair("look-alike", number, pictures[i].path, pictures[j].path)
