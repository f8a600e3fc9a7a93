"""That the benchmarks run, and compare like with like. No time is asserted."""

import pytest

from tests.cases import forensics


@pytest.mark.parametrize("model", ["tiny-smolvlm", "tiny-llava"])
def test_the_product_and_the_plain_loop_find_the_same_fits(model):
    result = forensics("bench", "--model", model, "--quick", "--json").json
    figures = {figure["name"]: figure["value"] for figure in result["figures"]}
    assert figures["Largest gap from the plain loop's fits"] < 0.1
    assert figures["Speed against the plain loop"] == pytest.approx(
        figures["Plain loop, one pair"] / figures["Product, one pair"]
    )


def test_the_portfolio_benchmark_says_that_its_weights_are_random():
    done = forensics("bench", "portfolio", "--model", "tiny-smolvlm", "--quick")
    assert "Speed against the plain loop, cached" in done.out
    assert "(random weights)" in " ".join(done.out.split())
