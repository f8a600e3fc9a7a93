"""Each number format against float32."""

import os
import subprocess
import sys

import pytest
import torch

from forensics_app.models import trial
from forensics_app.models.device import native_formats
from forensics_app.models.products import linear

FORMATS = native_formats("cpu")
pytestmark = pytest.mark.usefixtures("no_gradients")


@pytest.fixture
def no_gradients():
    torch.manual_seed(0)
    with torch.inference_mode():
        yield


@pytest.mark.parametrize("number_format", FORMATS)
@pytest.mark.parametrize("width", [960, 50])
def test_a_product_is_close_for_every_token_whatever_its_size(number_format, width):
    parts = torch.nn.Linear(width, 70), torch.nn.Linear(width, 130)
    x = torch.randn(9, width) * torch.logspace(-3, 3, 9)[:, None]
    x[0] = 0
    x[4:, 7] *= 30  # real models have such columns
    expected = torch.cat([part(x) for part in parts], dim=1)
    errors = (linear(number_format, *parts, tolerant=True)(x) - expected).norm(dim=1)
    assert (errors < 0.04 * expected.norm(dim=1)).all()


@pytest.mark.parametrize("number_format", [name for name in FORMATS if name != "float32"])
def test_a_steady_product_gives_a_row_the_same_bits_in_any_batch(number_format):
    product = linear(number_format, torch.nn.Linear(2560, 960), tolerant=True)
    x = torch.randn(300, 2560)
    whole = product(x, steady=True)
    for rows in (slice(1), slice(5, 25), slice(33, 170)):
        assert product(x[rows], steady=True).equal(whole[rows])


@pytest.mark.skipif("int8" not in FORMATS, reason="int8 is for x86 processors")
def test_the_largest_integers_do_not_overflow_on_avx2():
    code = (
        "import torch; from forensics_app.models.products import IntegerLinear;"
        "spikes = torch.eye(64)[:1].repeat(16, 2);"  # rotated, every value is the largest
        "print(IntegerLinear(spikes, None, False)(spikes)[0, 0].item())"
    )
    limited = os.environ | {"ONEDNN_MAX_CPU_ISA": "AVX2"}
    printed = subprocess.check_output([sys.executable, "-c", code], env=limited)
    assert float(printed) == pytest.approx(2, rel=1e-3)


@pytest.mark.parametrize("number_format", FORMATS)
def test_a_whole_model_agrees_with_plain_passes(number_format):
    found = trial.disagreement(*trial._small_model(), "cpu", number_format)
    assert found < trial.LIMITS[number_format] / 2
