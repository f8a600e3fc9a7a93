from dataclasses import asdict, replace

import pytest

from forensics_app.analysis.method import current_method
from forensics_app.records.method import METHOD_VERSION, Method
from forensics_app.records.request import DEFAULT_MODEL, Settings
from forensics_app.records.suite import Figure, SuiteResult
from forensics_app.reporting import reliability, suites
from forensics_app.validation.published import published_results
from tests import builders, findings


def suite(name="containment", value=0.1, settings=None, **conditions):
    usual = {
        "kind": "image",
        "model_digest": builders.MODEL.digest,
        "settings": asdict(Settings(**settings or {})),
        "rates": {"unrelated": "ours"},
    }
    figures = Figure("ours", value, 100), Figure("theirs", 0.5, 100)
    return SuiteResult(name, figures, usual | conditions)


def titles(validation, result):
    return [quoted.title for quoted in suites.quoted(validation, [result])]


@pytest.mark.parametrize(
    "settings", [{"protocol": "paper"}, {"focus": "style"}, {"prompt": "Why?"}, {"c_max": 2.0}]
)
def test_figures_under_other_settings_are_not_quoted(settings):
    other, result = [suite(settings=settings)], builders.comparison()
    assert titles(other, result) == []
    assert suites.unvalidated_models(other, [result]) == [builders.MODEL.name]
    assert reliability.rate_sentences(result, other)[0].endswith("is not validated.")


def test_another_number_format_is_stated():
    result = builders.comparison()
    assert suites.quoted([suite(dtype="float32")], [result])[0].notes == ()
    assert suites.quoted([suite(dtype="bfloat16")], [result])[0].notes == (
        "The test ran in the number format bfloat16; a run of this report, in float32.",
    )


def test_other_sampling_is_stated_and_the_runs_own_is_preferred():
    more, result = suite(settings={"samples": 30, "seed": 5}), builders.comparison()
    said = "The test drew 30 descriptions a work, of up to 20 tokens; this run drew 20 of up to 20."
    assert reliability.rate_sentences(result, [more])[-1] == said
    assert suites.quoted([more], [result])[0].notes == (said,)
    for both in ([more, suite(value=0.2)], [suite(value=0.2), more]):
        sentences = reliability.rate_sentences(result, both)
        assert "20 of 100" in sentences[0]
        assert said not in sentences


def test_only_the_suites_and_figures_that_bear_on_a_run_are_quoted():
    validation = [
        suite("mur92", rates={}, measured_here=True),
        suite("stsb", kind="text"),
        suite("cxc-sits", kind="mixed"),
        suite("ablations"),
        suite("screen", portfolio=300),
        suite("calibration"),
    ]
    result = builders.comparison()
    (ratings,) = suites.quoted(validation, [result, result])
    assert [figure.name for figure in ratings.figures] == ["ours"]
    assert "analyst’s own computer" in ratings.notes[-1]
    assert (
        titles(validation, replace(result, controls=findings.controls()))[0]
        == "Rank among controls"
    )
    assert titles(validation, builders.comparison(only="containment")) == []
    mixed = builders.comparison(b=builders.story())
    assert titles(validation, mixed) == ["The distance: CxC photographs and captions"]


@pytest.mark.parametrize("name", ["containment", "excerpts", "citations"])
def test_sampling_that_the_runs_settings_do_not_raise_is_no_difference(name):
    measured = replace(suite(settings={"samples": 8}), suite=name)
    assert suites.sampling_sentence([measured], builders.comparison()) == ""


def made_by(method, **changes):
    result = builders.comparison()
    return replace(result, provenance=replace(result.provenance, method=method, **changes))


def test_a_figure_is_quoted_only_for_the_version_of_the_method_that_it_measured():
    today, earlier = made_by(Method()), made_by(Method(1))
    assert {one.conditions["method"] for one in published_results()} == {METHOD_VERSION}
    assert suites.matching(published_results(), today) != []
    assert suites.matching(published_results(), earlier) == []


def test_another_model_gets_no_published_figures():
    method = current_method()
    default = replace(builders.MODEL, digest=method.models[DEFAULT_MODEL].digest)
    assert suites.matching(published_results(), made_by(method, model=default)) != []
    other = made_by(method, model=replace(default, digest="other"))
    assert suites.matching(published_results(), other) == []
