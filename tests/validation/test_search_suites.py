import pytest

from forensics_app.bench.suites import BenchOptions
from forensics_app.bench.suites import run_suite as run_benchmark
from forensics_app.jobs.analyse import toolkit_for
from forensics_app.records.request import Settings
from forensics_app.validation.suites import SuiteOptions, run_suite
from tests.analysis.pictures.scenes import scene
from tests.portfolios import quick_settings

pytestmark = pytest.mark.model


def test_the_search_suite_ranks_its_sources_and_owns_to_a_small_portfolio(
    tmp_path, tiny_model, monkeypatch
):
    monkeypatch.setattr("forensics_app.validation.search.TOP", 1)  # a stranger is slow to reject
    for seed in range(4):
        scene(seed).save(tmp_path / f"{seed}.png")
    settings = quick_settings(tiny_model)
    result = run_suite("search", tmp_path, SuiteOptions(settings, 1, toolkit_for(settings)))
    assert [(figure.value, figure.n) for figure in result.figures] == [(1.0, 2)] * 2
    assert result.notes[-1].startswith("Not validated")


def test_the_index_benchmark_runs(monkeypatch):
    monkeypatch.setattr("forensics_app.bench.index._QUICK_SIZES", (1, 2))
    figures = run_benchmark("index", BenchOptions(quick=True)).figures
    assert all(figure.value > 0 for figure in figures)


def test_the_suites_of_the_schedule_and_of_scale_find_what_they_plant(
    tmp_path, toolkit, monkeypatch
):
    monkeypatch.setattr("forensics_app.analysis.search.cross._LEAST_SPARE", 0)
    monkeypatch.setattr("forensics_app.validation.containment.cases.PAGE_SIDE", 400)
    monkeypatch.setattr("forensics_app.validation.production._SHARES", (0.4, 0.4))
    for seed in range(8):
        scene(seed, (320, 240)).save(tmp_path / f"{seed}.png")
    options = SuiteOptions(Settings(), 2, toolkit)
    found, false, *_, cost = run_suite("schedule", tmp_path, options).figures
    assert (found.value, found.n, false.value) == (1, 1, 0) and cost.value >= 1
    *_, stored, missed, by_scan = run_suite("scale", tmp_path, options).figures
    assert stored.value > 0 and missed.value == by_scan.value
