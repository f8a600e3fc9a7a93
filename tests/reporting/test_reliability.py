from dataclasses import replace
from math import comb

import pytest
from hypothesis import given
from hypothesis import strategies as st

from forensics_app.records.containment import DirectedCurves
from forensics_app.records.request import Request, Settings
from forensics_app.records.suite import Figure, SuiteResult
from forensics_app.reporting.reliability import (
    cautions,
    description_sentences,
    false_alarms,
    plain_rate,
    rate_sentences,
    upper_bound,
)
from tests import builders, findings


def suite(**conditions):
    counts = {"unrelated": (0, 150), "found": (76, 80), "same_subject:layout": (5, 12)}
    figures = tuple(Figure(key, hits / n, n) for key, (hits, n) in counts.items())
    usual = {"kind": "image", "model": builders.MODEL.name, "model_digest": builders.MODEL.digest}
    return SuiteResult("s", figures, usual | {"rates": {key: key for key in counts}} | conditions)


@given(st.integers(1, 200), st.data())
def test_at_the_bound_so_few_hits_have_a_chance_of_one_in_twenty(n, data):
    hits = data.draw(st.integers(0, n - 1))
    p = upper_bound(hits, n)
    chance = sum(comb(n, k) * p**k * (1 - p) ** (n - k) for k in range(hits + 1))
    assert chance == pytest.approx(0.05)


def test_a_match_is_set_against_unrelated_and_same_subject_works_apart():
    unrelated, same_subject = rate_sentences(builders.comparison(match="layout"), [suite()])
    assert "0 of 150" in unrelated
    assert "at most 2.0%" in unrelated
    assert "5 of 12" in same_subject
    assert "too few cases" in same_subject


def test_no_match_is_set_against_how_often_one_is_found():
    assert "76 of 80" in rate_sentences(builders.comparison(finding="none"), [suite()])[1]


def test_an_indeterminate_result_is_not_vouched_for_by_the_rate_of_finding():
    said = " ".join(rate_sentences(builders.comparison(finding="indeterminate"), [suite()]))
    assert "no evidence either way" in said
    assert "76 of 80" not in said


@pytest.mark.parametrize("other", [{"model_digest": "other"}, {"kind": "text"}])
def test_rates_of_another_model_or_kind_of_work_are_not_quoted(other):
    sentences = rate_sentences(builders.comparison(), [suite(**other)])
    assert [sentence.endswith("is not validated.") for sentence in sentences] == [True, True]


def test_the_truth_of_descriptions_is_quoted_only_for_the_kind_of_work_measured():
    measured = [suite(rates={"descriptions": "found"})]
    assert "76 of 80" in description_sentences([builders.comparison()], measured)[0]
    mixed = builders.comparison(b=builders.story())
    assert "not validated" in description_sentences([mixed], measured)[0]


def test_the_bound_of_a_rank_allows_for_pairs_that_share_their_works():
    measured, ranked = suite(rates={"controls": "unrelated"}), [findings.full().result]
    assert "at most 2.0%" in false_alarms(ranked, [measured])[-1]
    shared = replace(measured, figures=(Figure("unrelated", 0.035, 200, (0.0, 0.101)),))
    assert "at most 10.1%" in false_alarms(ranked, [shared])[-1]
    assert "controls" not in " ".join(false_alarms([builders.comparison()], [measured]))


@pytest.mark.parametrize(
    ("choices", "said"),
    [
        ({"match": "layout"}, "5 of 12 pairs of independent pictures on one subject: too few"),
        ({}, "0 of 150 pairs of unrelated pictures: a rate of at most 2.0%, with 95% confidence."),
        ({}, "independent pictures on one subject is not validated."),
        ({"finding": "none"}, "found 76 of 80 known cases of one work inside another."),
        ({"finding": "indeterminate"}, "no evidence either way"),
    ],
)
def test_the_summary_quotes_the_one_rate_that_bears_on_its_finding(choices, said):
    assert said in plain_rate(builders.comparison(**choices), [suite()])


def test_where_no_model_ran_the_rates_are_those_of_the_model_chosen():
    result = builders.comparison(finding="none")
    result = replace(result, provenance=replace(result.provenance, model=None))
    assert "0 of 150" in rate_sentences(result, [suite()])[0]
    assert "not validated" in rate_sentences(result, [suite(model="another")])[0]


def test_a_run_unlike_the_validated_ones_is_cautioned():
    def asked(**settings):
        result = builders.comparison()
        request = Request(Settings(**settings))
        return replace(result, provenance=replace(result.provenance, request=request))

    assert cautions(asked(seed=3, device="cpu")) == []
    assert "default settings" in cautions(asked(samples=4))[0]
    curveless = replace(builders.picture_containment(), curves=DirectedCurves())
    assert "search alone" in cautions(builders.comparison(containment=curveless))[0]
