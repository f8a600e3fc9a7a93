import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.optimize import brentq
from scipy.special import rel_entr, softmax

from forensics_app.ccdae.curves import delta_curves, distance_of, fits

FIT = st.integers(-600, 600).map(lambda n: n / 100)
PROTOCOLS = st.sampled_from(["standard", "paper"])


def pairs(least=1, most=40, **options):
    return st.lists(st.tuples(FIT, FIT), min_size=least, max_size=most, **options).map(
        lambda rows: np.array(rows).T
    )


@given(pairs(), PROTOCOLS)
def test_a_work_is_at_no_distance_from_itself(fit, protocol):
    assert distance_of(delta_curves(fit[0], fit[0], 1.0, protocol)) == 0


@given(pairs(), PROTOCOLS, st.randoms())
def test_a_swap_mirrors_the_curves(fit, protocol, random):
    order = random.sample(range(fit.shape[1]), fit.shape[1])
    one = delta_curves(fit[0], fit[1], 1.0, protocol)
    other = delta_curves(fit[1, order], fit[0, order], 1.0, protocol)
    np.testing.assert_allclose(one.delta_b_to_a, other.delta_a_to_b, atol=1e-9)
    np.testing.assert_allclose(one.delta_a_to_b, other.delta_b_to_a, atol=1e-9)


@given(pairs(), PROTOCOLS)
def test_curves_start_at_zero_and_stay_within_the_range_of_the_fits(fit, protocol):
    curves = delta_curves(*fit, 2.0, protocol)
    assert curves.delta_b_to_a[0] == pytest.approx(0, abs=1e-6)
    assert 0 <= min(curves.delta_b_to_a) <= max(curves.delta_b_to_a) <= np.ptp(fit[0]) + 1e-9


_STEPS = np.mgrid[0:1:501j, 0:1:501j].reshape(2, -1).T
SIMPLEX = np.column_stack([_STEPS, 1 - _STEPS.sum(1)])[_STEPS.sum(1) <= 1 + 1e-9].clip(0)
DIVERGENCE = rel_entr(SIMPLEX, 1 / 3).sum(1)


@given(
    pairs(3, 3, unique_by=(lambda row: row[0] // 1, lambda row: row[1] // 1)), st.integers(5, 50)
)
def test_curves_agree_with_a_search_over_every_weighting(fit, point):
    """Equation 2 by brute force: the best expected fit of all weights within the capacity."""
    curves = delta_curves(*fit, 1.0)
    allowed = SIMPLEX[curves.capacity[point] >= DIVERGENCE]
    best_a, best_b = (allowed[np.argmax(allowed @ side)] for side in fit)
    tolerance = 0.02 * np.ptp(fit, axis=1).max()
    assert curves.delta_b_to_a[point] == pytest.approx((best_a - best_b) @ fit[0], abs=tolerance)
    assert curves.delta_a_to_b[point] == pytest.approx((best_b - best_a) @ fit[1], abs=tolerance)


@given(pairs(2), st.integers(1, 50))
def test_the_quick_solver_agrees_with_a_plain_root_finder(fit, point):
    curves = delta_curves(*fit, 3.0)

    def weights(side):
        def excess(sharpness):
            return rel_entr(softmax(sharpness * side), 1 / len(side)).sum() - curves.capacity[point]

        return softmax(side * (brentq(excess, 0, 1e5) if excess(1e5) > 0 else 1e5))

    expected = (weights(fit[0]) - weights(fit[1])) @ fit[0]
    assert curves.delta_b_to_a[point] == pytest.approx(expected, abs=1e-5)


def test_a_curve_is_flat_past_the_largest_capacity_it_reaches():
    curves = delta_curves([1.0, 0.0], [0.0, 3.0], c_max=2.0)
    past = np.array(curves.capacity) > np.log(2)
    np.testing.assert_allclose(np.array(curves.delta_b_to_a)[past], 1.0)
    np.testing.assert_allclose(np.array(curves.delta_a_to_b)[past], 3.0)


def test_the_papers_grid_comes_close_to_the_solved_curves():
    fit = np.random.default_rng(0).normal(0, 0.3, (2, 40))
    paper, standard = (distance_of(delta_curves(*fit, 1.0, p)) for p in ("paper", "standard"))
    assert paper == pytest.approx(standard, rel=0.01)
    assert paper != standard


@given(pairs())
def test_the_pair_marginal_caps_fit_at_ln_2(scores):
    fit_a, fit_b = fits(*scores, None)
    np.testing.assert_allclose(np.exp(fit_a) + np.exp(fit_b), 2)
