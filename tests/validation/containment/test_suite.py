from dataclasses import replace

import pytest

from forensics_app.analysis.method import BARS
from forensics_app.analysis.pictures.directed import curve_settings
from forensics_app.models.toolkit import Toolkit
from forensics_app.records.errors import ForensicsError
from forensics_app.records.request import Settings
from forensics_app.validation.containment.collection import read_collection
from forensics_app.validation.containment.derived import derived_cases
from forensics_app.validation.containment.figures import RATES, count_figures
from forensics_app.validation.containment.plan import built_cases
from forensics_app.validation.containment.trials import Trial
from forensics_app.validation.published import published_results
from forensics_app.validation.suites import SuiteOptions, run_suite
from tests.analysis.pictures.scenes import scene


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("pictures")
    for seed in range(12):
        scene(seed, shapes=80).save(folder / f"{seed}.png")
    scene(0, shapes=80).resize((200, 150)).save(folder / "again.jpg")
    (folder / "notes.txt").write_text("Not a picture.")
    rows = [f"{seed}.png\tArtist {seed % 2}\tWork {seed}" for seed in range(12)]
    (folder / "works.tsv").write_text("\n".join(["image\tartist\ttitle", *rows]))
    (folder / "pairs.tsv").write_text("first\tsecond\trelation\n1.png\t2.png\tinfluence\n")
    return folder


def test_related_pictures_stay_together_and_labelled_ones_are_never_tuned_on(folder):
    collection = read_collection(folder)
    family = {p.path.name: p.family for p in collection.tuning + collection.measured}
    assert (family["0.png"], family["1.png"]) == (family["again.jpg"], family["2.png"])
    assert (len(set(family.values())), collection.passed_over) == (11, 1)
    assert collection.tuning
    assert not {p.family for p in collection.tuning} & {p.family for p in collection.measured}
    assert {"1.png", "2.png"} <= {p.path.name for p in collection.measured}


def test_cases_follow_from_the_seed_and_never_pair_relatives(folder):
    pictures = read_collection(folder).measured
    first, again, other = (list(built_cases(pictures, seed)) for seed in (0, 0, 1))
    assert first[0].build() == again[0].build() != other[0].build()
    pairs = [{path.name for path in case.sources} for case in first]
    assert {"1.png", "2.png"} not in pairs
    assert {"0.png", "again.jpg"} not in pairs


def test_no_group_of_the_public_sets_is_both_tuned_on_and_measured(tmp_path):
    for name in ("regenerated", "same-subject"):
        part = "landmark" if name == "same-subject" else "pnp"
        rows = [f"{part}\tgroup {n // 2}\t{n // 2}.png\t{n}-b.png" for n in range(20)]
        (tmp_path / name).mkdir()
        (tmp_path / name / "pairs.tsv").write_text("\n".join(["part\tgroup\ta\tb", *rows]))
    tuned, measured = (list(derived_cases(tmp_path, tuning, 0)) for tuning in (True, False))
    assert {case.group for case in tuned} == {"regenerated"}
    assert len(tuned) + len(measured) == 40
    assert not {case.sources[0] for case in tuned} & {case.sources[0] for case in measured}


def test_each_method_is_counted_apart():
    crop = Trial("crop", 0, (), (), "b_in_a", (0.3, 1), "b_in_a", "reproduction", (0.35, 1), 90, 1)
    stranger = Trial("unrelated", 0, (), (), None, (0, 0), "none", None, (0, 0), 0, 0, "none")
    trials = [
        replace(crop, both="b_in_a"),
        replace(crop, both="indeterminate", shares=(0.45, 1)),
        stranger,
        replace(stranger, number=99, locator="partial", both="indeterminate"),
        replace(stranger, group="nights", match="layout", both="indeterminate"),
        replace(stranger, group="lookalike", match="contours", both="same"),
    ]
    figures = {figure.name: (figure.value, figure.n) for figure in count_figures(trials)}
    assert figures["Crops: right direction"] == (0.5, 2)
    assert figures["Crops and inserts: right direction, locator alone"] == (1, 2)
    assert figures["Crops and inserts: reversed"] == (0, 2)
    assert figures["Crops and inserts: both shares within 10 points"] == (0.5, 2)
    assert figures["Unrelated pairs: any containment"] == (0, 2)
    assert figures["Look-alikes: any containment"] == (0.5, 2)
    assert figures["Look-alikes: a similar layout"] == (0.5, 2)
    assert "Inserts: right direction" not in figures


@pytest.mark.model
def test_the_suite_runs_on_a_folder_of_pictures(folder, tiny_model):
    settings = Settings(model=str(tiny_model), samples=2, max_tokens=3)
    options = SuiteOptions(settings, 1, Toolkit(model=str(tiny_model)), tuning=True)
    result = run_suite("containment", folder, options)
    figures = {figure.name: (figure.value, figure.n) for figure in result.figures}
    assert figures["Crops and inserts: right direction, locator alone"] == (1, 2)
    assert set(result.conditions["rates"]) == {"found", "unrelated"}
    assert any(note.startswith("Not validated") for note in result.notes)


def test_a_folder_without_enough_pictures_is_refused(tmp_path):
    options = SuiteOptions(Settings(), None, Toolkit())
    with pytest.raises(ForensicsError, match="no readable pictures"):
        run_suite("containment", tmp_path, options)
    scene(1).save(tmp_path / "only.png")
    with pytest.raises(ForensicsError, match="too few different pictures"):
        run_suite("containment", tmp_path, options)


def test_the_shipped_rates_were_measured_with_the_present_thresholds():
    [result] = [result for result in published_results() if result.suite == "containment"]
    conditions = result.conditions
    patches = {"patches": BARS.patches.least_patches, "strong": BARS.patches.strong}
    assert conditions["thresholds"] == vars(BARS.describer.image.curves) | patches
    assert (conditions["settings"]["samples"], conditions["settings"]["max_tokens"]) == (
        curve_settings(Settings()).samples,
        curve_settings(Settings()).max_tokens,
    )
    assert (conditions["part"], conditions["rates"]) == ("held out", RATES)
