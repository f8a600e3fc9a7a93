from dataclasses import replace
from itertools import islice, pairwise

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from forensics_app.analysis.method import DescriberBars, is_current, named_bars
from forensics_app.records.calibration import Calibration
from forensics_app.validation.calibrating import cases, scenes, tales
from forensics_app.validation.calibrating.bars import bars_from, checked
from forensics_app.validation.calibrating.measuring import Measured
from forensics_app.validation.containment.derived import is_tuned_on
from forensics_app.validation.texts.library import Library


def measured(seed=0, apart=10.0, middle=0.0):
    rng = np.random.default_rng(seed)
    true, false = (rng.normal(middle + side * apart / 2, 1.5, 80) for side in (1, -1))
    return Measured(true, false, rng.uniform(0, 0.2, (12, 2)), rng.uniform(0.4, 1.2, (12, 2)))


@given(st.integers(0, 99), st.floats(1, 20), st.floats(-10, 10))
def test_few_tuning_cases_lie_on_the_wrong_side_of_a_bar(seed, apart, middle):
    tuning = measured(seed, apart, middle)
    bars = bars_from({"image": tuning})
    assert np.mean(tuning.false > bars["image.shown"] + 1e-3) <= 0.05
    assert np.mean(tuning.true < bars["image.absent"] - 1e-3) <= 0.05
    assert bars["image.absent"] < bars["doubtful"] < bars["image.shown"] < bars["crop_shown"]


def test_every_bar_follows_the_models_own_scale():
    one = measured()
    other = Measured(one.true / 2 + 7, one.false / 2 + 7, one.copies * 3, one.unrelated * 3)
    bars, moved = (bars_from({"image": half, "text": half}) for half in (one, other))
    assert bars.keys() == named_bars(DescriberBars()).keys()
    gaps = {"image.gap", "text.gap", "changed_gap"}
    levels = {f"{kind}.{n}" for kind in ("image", "text") for n in ("shown", "absent", "distinct")}
    levels |= {"crop_shown", "second_view", "misread", "style_shown", "doubtful"}
    distances = {f"{kind}.curves.{n}" for kind in ("image", "text") for n in ("close", "margin")}
    expected = {name: bars[name] / 2 for name in gaps}
    expected |= {name: bars[name] / 2 + 7 for name in levels}
    expected |= {name: bars[name] * 3 for name in (*distances, "elements_close")}
    assert moved == pytest.approx(expected, abs=0.003), "a new bar needs its rule in `bars_from`"


@pytest.mark.parametrize(("passed", "failed"), [("image", "text"), ("text", "image")])
def test_a_kind_that_failed_gets_no_bars(passed, failed):
    bars = bars_from({passed: measured()})
    assert [name for name in bars if name.startswith(failed)] == []
    assert is_current(Calibration("m", "0" * 64, "", bars, {failed: "it guesses"}))
    assert not is_current(Calibration("m", "0" * 64, "", bars))


@pytest.mark.parametrize(
    ("held_out", "fault"),
    [
        (measured(1), ""),
        (measured(1, apart=0), "true claims ranked above false ones"),
        (measured(1, middle=9), "false claims cited"),
        (measured(1, middle=-9), "true claims denied"),
        (measured(1, middle=-4), "true claims cited"),
        (replace(measured(1), copies=measured(2).unrelated), "copies ranked closer"),
        (
            replace(measured(1), copies=np.ones((12, 2)), unrelated=np.full((12, 2), 2)),
            "copies con",
        ),
    ],
)
def test_bars_are_judged_on_the_held_out_half(held_out, fault):
    _, said = checked("image", measured(), held_out)
    assert said.startswith(fault) and bool(said) == bool(fault)


def test_drawn_cases_repeat_and_contradict_nothing():
    for make in (scenes.scene_claims, tales.tale_claims):
        tuning, again, held_out = (list(islice(make(half), 4)) for half in (True, True, False))
        digests = [[case.view.digest for case in half] for half in (tuning, again, held_out)]
        assert digests[0] == digests[1] and len({*digests[0], *digests[2]}) == 8
        assert not any(set(case.true) & set(case.false) for case in tuning + held_out)


def test_no_sentence_is_in_both_halves_or_in_two_unrelated_texts():
    halves = [
        [set(case.view.text[:-1].split(". ")) for case in islice(tales.tale_claims(half), 48)]
        for half in (True, False)
    ]
    assert not set().union(*halves[0]) & set().union(*halves[1])
    assert not any(one & other for half in halves for one, other in pairwise(half))


def test_the_public_sets_give_cases_from_their_own_part(evaluation_data, monkeypatch):
    opened, load = [], cases.load_picture
    monkeypatch.setattr(cases, "load_picture", lambda path: opened.append(path) or load(path))
    for case in islice(cases.object_claims(evaluation_data / "coco-objects", True), 5):
        assert (len(case.true), len(set(case.false) - set(case.true))) == (1, 3)
    assert [is_tuned_on(path.name) for path in opened] == [True] * 5
    own, copy = next(cases.passage_copies(Library(evaluation_data / "pd-texts"), True))
    assert (
        0.7 < len(set(own.text.split()) & set(copy.text.split())) / len(set(own.text.split())) < 1
    )
