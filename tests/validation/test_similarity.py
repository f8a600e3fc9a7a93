import itertools

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

from forensics_app.validation.datasets import seeded_part
from forensics_app.validation.statistics import rate, spearman
from tests.cases import forensics


@given(st.integers(2, 40), st.integers(0, 99), st.integers(0, 99))
def test_no_seed_moves_an_item_between_tuning_and_measuring(count, seed, other_seed):
    tuning = seeded_part(range(count), True, seed, None)
    held_out = seeded_part(range(count), False, other_seed, None)
    assert sorted(tuning + held_out) == list(range(count))
    assert seeded_part(range(count), True, seed, 3) == tuning[:3]


def test_the_correlation_is_spearmans_and_lies_within_its_interval():
    rng = np.random.default_rng(0)
    x = rng.integers(0, 6, 80)
    y = x + rng.normal(0, 2, 80)
    figure = spearman("", x, y)
    assert figure.value == pytest.approx(stats.spearmanr(x, y).statistic)
    assert figure.interval[0] < figure.value < figure.interval[1] < 1


def test_no_hits_still_leave_an_upper_bound():
    assert rate("", 0, 150).interval == pytest.approx((0, 1 - 0.025 ** (1 / 150)))


def test_validate_scores_a_sentence_set(tiny_model, tmp_path):
    pairs = itertools.combinations(["a fox", "a lantern", "the sea", "a tree"], 2)
    rows = [f"{a}\t{b}\t{score}" for score, (a, b) in enumerate(pairs)]
    (tmp_path / "dev.tsv").write_text("\n".join(["sentence1\tsentence2\tscore", *rows]))
    result = forensics("validate", "stsb", tmp_path, "--model", tiny_model, "--json").json
    distances, scores = ([float(i[key]) for i in result["items"]] for key in ("distance", "score"))
    assert result["figures"][0]["n"] == 3
    assert result["figures"][0]["value"] == pytest.approx(-stats.spearmanr(distances, scores)[0])


@pytest.mark.parametrize(
    ("suite", "cause"), [("stsb", "dev.tsv is missing"), ("other", "There is no suite named other")]
)
def test_validate_names_what_is_wrong(tmp_path, suite, cause):
    done = forensics("validate", suite, tmp_path)
    assert done.code == 1
    assert cause in done.err
