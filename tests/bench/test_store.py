from forensics_app.bench.suites import BenchOptions, run_suite


def test_the_store_benchmark_gives_each_ratio_from_its_own_figures():
    figures = [figure.value for figure in run_suite("store", BenchOptions(quick=True)).figures]
    assert len(figures) == 9
    for small, large, ratio in zip(figures[::3], figures[1::3], figures[2::3], strict=True):
        assert abs(ratio - large / small) < 1e-9
