from itertools import pairwise, product

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from forensics_app.ccdae.order import best_chain, standing_out, step_price, weigh_order


def plain_best_worth(evidence):
    worth = {}
    for i, j in product(*map(range, evidence.shape)):
        ways = [
            w - step_price(i - p - 1, j - q - 1) for (p, q), w in worth.items() if p < i and q < j
        ]
        worth[i, j] = evidence[i, j] + max([0.0, *ways])
    return max(worth.values())


@given(st.integers(1, 6), st.integers(1, 14), st.booleans(), st.integers(0, 1000))
def test_the_best_chain_is_the_one_that_trying_every_step_finds(rows, columns, turned, seed):
    evidence = np.random.default_rng(seed).normal(-2, 5, (rows, columns))
    evidence = evidence.T if turned else evidence
    chain = best_chain(evidence)
    steps = [(i - p - 1, j - q - 1) for (p, q), (i, j) in pairwise(chain.pairs)]
    assert all(min(step) >= 0 for step in steps)
    own = sum(evidence[pair] for pair in chain.pairs) - sum(step_price(*step) for step in steps)
    assert chain.worth == pytest.approx(own) == pytest.approx(plain_best_worth(evidence))


def in_order(similarity):
    _, lead, threshold = weigh_order(standing_out(similarity))
    return lead >= threshold


def test_alike_passages_count_only_when_they_come_in_order():
    rng = np.random.default_rng(0)
    similarity = rng.normal(0, 0.1, (30, 120))
    similarity[np.arange(30), 4 * np.arange(30)] += 0.5
    assert in_order(similarity)
    assert not in_order(similarity[::-1])
    assert sum(in_order(rng.permutation(similarity)) for _ in range(50)) <= 1


def test_a_shared_topic_and_a_passage_like_everything_change_nothing():
    similarity = np.random.default_rng(1).normal(0, 0.1, (20, 30))
    topical = similarity + 0.6
    topical[3] += 0.3
    topical[:, 7] += 0.2
    assert np.allclose(standing_out(topical), standing_out(similarity))


def test_passages_that_are_all_the_same_have_no_order():
    assert not in_order(np.ones((12, 12)))
