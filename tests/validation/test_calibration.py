from pathlib import Path

import pytest

from forensics_app.ccdae.controls import exact_interval
from forensics_app.models.toolkit import Toolkit
from forensics_app.records.errors import ForensicsError
from forensics_app.records.request import Settings
from forensics_app.validation.calibration import plan, shared_work_rate
from forensics_app.validation.containment.collection import Collection, Picture
from forensics_app.validation.suites import SuiteOptions, run_suite
from tests.cases import picture_file


def collection(count):
    """Pictures 2n and 2n + 1 are one family, and there are twelve artists."""
    pictures = [Picture(Path(str(n)), f"artist {n // 2 % 12}", n // 2) for n in range(count)]
    return Collection([], pictures, [(Path("0"), Path("1"), "copy-after")], 0)


def test_no_tested_work_is_a_control_or_related_to_its_claimant():
    works = collection(220)
    trials, about = plan(works, 200, seed=0), {p.path: p for p in works.measured}
    controls = {about[path].family for trial in trials for path in trial.controls}
    tested = [about[path].family for trial in trials for path in trial.tested["independent"]]
    assert len(tested) == 200 and controls.isdisjoint(tested)
    for trial in trials:
        claimant = about[trial.claimant]
        others = [about[path] for path in (*trial.controls, *trial.tested["independent"])]
        assert len({picture.family for picture in (claimant, *others)}) == 40
        assert claimant.artist not in {picture.artist for picture in others}
        assert {about[path].artist for path in trial.tested["same artist"]} == {claimant.artist}
    assert trials[0].tested["related"] == [Path("1")]
    assert trials == plan(works, 200, seed=0) != plan(works, 200, seed=1)


def test_too_small_a_collection_is_refused():
    with pytest.raises(ForensicsError, match="too few"):
        plan(collection(60), 200, seed=0)


def test_hits_that_come_from_one_work_widen_the_interval():
    pairs = [(a, b) for a in range(10) for b in range(20)]
    bunched = shared_work_rate("", [(a, b, a == 0) for a, b in pairs])
    assert (bunched.value, bunched.n) == (0.1, 200)
    assert bunched.interval[1] > 1.5 * exact_interval(20, 200)[1]
    assert shared_work_rate("", [(*pair, False) for pair in pairs]).interval == exact_interval(
        0, 200
    )


def test_the_suite_flags_a_pair_only_where_it_beats_every_control(tiny_model, tmp_path, unsearched):
    for seed in range(80):
        picture_file(tmp_path / f"{seed}.png", seed)
    options = SuiteOptions(Settings(samples=2, max_tokens=2), 2, Toolkit(str(tiny_model)))
    result = run_suite("calibration", tmp_path, options)
    (figure,) = result.figures
    assert (figure.n, result.conditions["rates"]) == (2, {"controls": figure.name})
    assert all(item["flagged"] == (item["beaten"] == 19) for item in result.items)
    assert figure.value == sum(item["flagged"] for item in result.items) / 2
