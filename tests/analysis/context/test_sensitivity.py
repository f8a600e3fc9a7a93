"""Reruns on a tiny model, and rechecks on a scripted one."""

from dataclasses import replace
from types import SimpleNamespace

import numpy as np
import pytest

from forensics_app.analysis.compare import compare
from forensics_app.analysis.context import sensitivity as rerunning
from forensics_app.analysis.context.sensitivity import recheck
from forensics_app.analysis.pictures.prompts import PROMPTS
from forensics_app.analysis.run import run_comparison
from forensics_app.ccdae.controls import rank_among
from forensics_app.models.prompt import no_tick
from forensics_app.models.toolkit import Toolkit
from forensics_app.records.controls import Control, ControlRank
from forensics_app.records.progress import silent
from forensics_app.records.request import Request, Settings
from forensics_app.records.work import picture_work, text_work
from tests import builders
from tests.analysis.pictures.scenes import scene

SMALL = Settings(samples=3, max_tokens=4, seed=7)
A, B = builders.lighthouse(), builders.poster()


@pytest.fixture(scope="module")
def tiny(tiny_model):
    return Toolkit(str(tiny_model))


def rerun(toolkit, settings=SMALL, only="distance", pair=(A, B)):
    return run_comparison(*pair, Request(settings, only, sensitivity=True), toolkit)


def test_a_rerun_is_the_plain_run_at_its_seed_and_the_bands_hold_them_all(tiny):
    result = rerun(tiny)
    found = result.sensitivity
    assert [(one.seed, one.wording) for one in found.reruns] == [(8, 0), (9, 0), (10, 1), (11, 2)]
    assert len({one.prompt for one in found.reruns}) == 3
    for seed, measured in (7, result.measurement), (8, found.reruns[0].measurement):
        plain = compare(A, B, Request(replace(SMALL, seed=seed), "distance"), tiny)
        assert measured == plain.measurement
    every = [result.measurement, *(one.measurement for one in found.reruns)]
    distances = sorted({one.distance for one in every})
    assert (len(distances), found.distance_range) == (5, (distances[0], distances[-1]))
    at_each_capacity = list(zip(*(one.curves.delta_a_to_b for one in every), strict=True))
    assert found.delta_a_to_b.low == tuple(map(min, at_each_capacity))
    assert found.delta_a_to_b.high == tuple(map(max, at_each_capacity))
    assert (found.finding_held, found.rank_held, found.a_in_b) == (None, None, None)


@pytest.mark.parametrize("focus", ["content", "style", "composition"])
@pytest.mark.parametrize("b", [B, text_work("A fox.")])
def test_every_focus_has_other_wordings(tiny, focus, b):
    found = rerun(tiny, replace(SMALL, focus=focus, samples=1, max_tokens=1), pair=(A, b))
    assert len({one.prompt for one in found.sensitivity.reruns}) == 3


def test_the_analysts_own_prompt_is_never_reworded(tiny):
    reruns = rerun(tiny, replace(SMALL, prompt="Which birds?")).sensitivity.reruns
    assert all(one.wording == 0 and "Which birds?" in one.prompt for one in reruns)


def test_a_findings_curves_are_drawn_again_under_each_seed(tiny):
    whole = scene(1).reduce(2)
    pair = picture_work(whole.crop((0, 0, whole.width * 2 // 3, whole.height))), picture_work(whole)
    found = rerun(tiny, only="containment", pair=pair).sensitivity
    assert found.b_in_a.low != found.b_in_a.high
    assert found.distance_range is None
    assert all(one.finding in ("a_in_b", "indeterminate") for one in found.reruns)


@pytest.mark.parametrize(("last", "held"), [("a_in_b", True), ("indeterminate", False)])
def test_one_other_finding_makes_it_unstable(monkeypatch, last, held):
    findings = map(builders.picture_containment, ["a_in_b"] * 3 + [last])
    curves = builders.picture_containment().curves
    scripted = (replace(found, curves=curves) for found in findings)
    monkeypatch.setattr(rerunning, "find_containment", lambda *_: next(scripted))
    first = builders.comparison(only="containment")
    result = rerunning.with_sensitivity(first, (A, B), (A, B), (), None, silent)
    assert (result.sensitivity.finding_held, result.containment) == (held, first.containment)
    assert any("unstable" in sentence for sentence in result.warnings) != held


@pytest.mark.parametrize("held", [True, False])
def test_a_rank_is_unstable_where_a_control_lies_between_the_seeds_distances(tiny, held):
    runs = [compare(A, B, Request(replace(SMALL, seed=n), "distance"), tiny) for n in (7, 8, 9)]
    first, (low, *_, high) = runs[0], sorted(one.matched_distance for one in runs)
    distances = [high + 1 if held else (low + high) / 2] * 19
    works = tuple(Control(first.provenance.b, matched_distance=value) for value in distances)
    controls = ControlRank("", "", "", works, rank_among(first.matched_distance, distances))
    ranked = replace(first, controls=controls)
    result = rerunning.with_sensitivity(ranked, (A, B), (A, B), (), tiny, silent)
    assert result.sensitivity.rank_held == held
    assert [one.flagged is None for one in result.sensitivity.reruns] == [False, False, True, True]
    assert any("unstable" in sentence for sentence in result.warnings) != held


def answering(says_yes):
    def score(asked, tick):
        return [np.array([1.0, 0.0] if says_yes(prompt) else [0.0, 1.0]) for prompt, _ in asked]

    return SimpleNamespace(describer=SimpleNamespace(tokens=lambda *_: (), score=score))


def test_a_description_holds_only_where_every_wording_gives_both_answers_again():
    def says_yes(prompt):
        if "a moon" in prompt.question:  # of B too, in one wording
            return prompt.work is A or prompt.question == PROMPTS.checks[2].format("a moon")
        return "a tower" in prompt.question or prompt.work is B

    claims = {"C1": "a tower", "C2": "a gull", "A1": "a moon", "B1": "a slogan"}
    cited = [builders.description(name, text, 10) for name, text in claims.items()]
    found = recheck(cited, (A, B), answering(says_yes), no_tick)
    assert [(one.agreed, one.held) for one in found] == [
        (3, True),
        (0, False),
        (2, False),
        (3, True),
    ]
    assert (found[2].margins_a, found[2].margins_b) == ((1, 1, 1), (-1, 1, -1))


def test_a_texts_own_words_vouch_for_a_description():
    texts = text_work("She lit a lantern."), text_work("The tide is out.")
    cited = [replace(builders.description(n, "a lantern", 10), atoms=()) for n in ("A1", "C1")]
    found = recheck(cited, texts, answering(lambda _: False), no_tick)
    assert [one.held for one in found] == [True, False]
