import pytest

from forensics_app.bench.suites import BenchOptions, run_suite
from forensics_app.records.request import Settings


@pytest.mark.usefixtures("qapp")
def test_every_activity_is_timed_on_both_clocks(tiny_model):
    settings = Settings(model=str(tiny_model), samples=2, max_tokens=3)
    figures = run_suite("window", BenchOptions(settings, quick=True)).figures
    activities = [figure.name.split(":")[0] for figure in figures]
    assert activities[::2] == activities[1::2]
    assert {"Importing", "Scrolling", "Analysing"} <= set(activities)
    assert all(figure.value > 0 for figure in figures)
