import numpy as np
import pytest
from PIL import ImageEnhance

from forensics_app.validation.containment.cases import crop_case, insert_case
from tests.analysis.pictures.scenes import reproduced, scene


@pytest.mark.parametrize("seed", range(4))
def test_a_crop_holds_the_share_that_it_claims(seed):
    case = crop_case(ImageEnhance.Color(scene(1)).enhance(0.4), np.random.default_rng(seed))
    location = reproduced(case.a, case.b)
    assert 0.15 <= case.share_of_a <= 0.6
    assert location.finding == case.finding
    assert location.shares == pytest.approx((case.share_of_a, case.share_of_b), abs=0.02)


@pytest.mark.parametrize("size", [(400, 300), (900, 100), (60, 500)])
@pytest.mark.parametrize("seed", range(3))
def test_an_insert_of_any_shape_lies_whole_on_its_page(size, seed):
    one, other = (
        insert_case(scene(1, size, 0).point(lambda _, v=value: v), [], np.random.default_rng(seed))
        for value in (20, 160)
    )
    covered = np.abs(np.asarray(one.b.convert("L"), int) - np.asarray(other.b.convert("L"))) > 30
    assert covered.mean() == pytest.approx(one.share_of_b, rel=0.15)


def test_a_swap_turns_the_truth_round():
    case = crop_case(scene(1), np.random.default_rng(0))
    swapped = case.swapped()
    assert (swapped.finding, swapped.share_of_b, swapped.b) == ("a_in_b", case.share_of_a, case.a)
    assert swapped.swapped() == case
