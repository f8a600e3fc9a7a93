import pytest

from forensics_app.bench.suites import BenchOptions, run_suite
from forensics_app.records.request import Settings


@pytest.mark.model
def test_the_quick_benchmark_runs_every_stage(tiny_model):
    stages = set()
    options = BenchOptions(Settings(str(tiny_model), samples=2, max_tokens=3), quick=True)
    result = run_suite("texts", options, lambda step: stages.add(step.stage))
    assert all(figure.value > 0 for figure in result.figures)
    assert {"Reading novel", "Describing the works"} <= stages
