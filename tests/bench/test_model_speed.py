"""That the benchmarks run, and compare like with like. No time is asserted."""

import json
import subprocess
import sys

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


def test_the_device_check_runs_with_only_a_gpu_hosts_packages():
    absent = ["PySide6", "sqlalchemy", "weasyprint", "cryptography", "pydantic", "platformdirs"]
    code = (
        f"import runpy, sys; sys.modules.update(dict.fromkeys({absent}));"
        "runpy.run_module('forensics_app.bench', run_name='__main__')"
    )
    ran = subprocess.run([sys.executable, "-c", code, "device", "--quick"], capture_output=True)
    assert ran.returncode == 0, ran.stderr.decode()
    figures = {figure["name"]: figure["value"] for figure in json.loads(ran.stdout)["figures"]}
    assert 0 < figures["Error over the scores' spread, tiny-qwen3-vl"] < 0.1
    assert "Speed against the plain loop, cached" in figures


def test_the_fidelity_benchmark_finds_no_error_between_float32_and_itself(tiny_model):
    asked = ("bench", "formats", "--model", tiny_model, "--device", "cpu/float32", "--quick")
    errors = [figure["value"] for figure in forensics(*asked, "--json").json["figures"][1:]]
    assert errors == [0] * 6


def test_the_portfolio_benchmark_says_that_its_weights_are_random():
    done = forensics("bench", "portfolio", "--model", "tiny-smolvlm", "--quick")
    assert "Speed against the plain loop, cached" in done.out
    assert "(random weights)" in " ".join(done.out.split())
