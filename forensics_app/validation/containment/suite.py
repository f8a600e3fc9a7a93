"""`forensics validate containment`."""

from dataclasses import asdict, replace
from pathlib import Path

from forensics_app.analysis.method import BARS
from forensics_app.analysis.pictures.directed import curve_settings
from forensics_app.records.errors import ForensicsError
from forensics_app.records.progress import Progress
from forensics_app.records.suite import SuiteResult
from forensics_app.validation.containment.collection import read_collection
from forensics_app.validation.containment.derived import derived_cases
from forensics_app.validation.containment.figures import RATES, count_figures
from forensics_app.validation.containment.plan import built_cases, given_pair, pdq_cases
from forensics_app.validation.containment.trials import run_trials
from forensics_app.validation.suites import SuiteOptions, model_conditions

LEAST_SAMPLE = 19
_RELATIONS = ("copy-after", "version", "same-work", "same-subject", "series")


def run(data: Path, options: SuiteOptions, progress: Progress) -> SuiteResult:
    """`data` is a folder of pictures, or one that holds `artworks`. The other public sets are used
    if they lie beside the pictures' folder. `options.limit` is the most cases of each group."""
    folder = data / "artworks" if (data / "artworks").is_dir() else data
    collection = read_collection(folder, progress)
    pictures = collection.tuning if options.tuning else collection.measured
    if len({picture.family for picture in pictures}) < 2:
        raise ForensicsError(
            f"{folder} holds too few different pictures to build cases from; give it ten or more."
        )
    plan = [
        *built_cases(pictures, options.settings.seed),
        *derived_cases(folder.resolve().parent, options.tuning, options.settings.seed),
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
            "they were in view when the bars for contours were set, so they are not held out."
        )
    if any(trial.group == "regenerated" for trial in trials):
        notes.append(
            "The regenerations are their authors' showcases, and keep their source's frame. "
            "Pictures recur among the pairs, so the bounds are somewhat too narrow. The rules for "
            "one scene and for a doubted reproduction were revised after a first run, so the rates "
            "for regenerations, objects and landmarks are not blind."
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
