import itertools
from collections import Counter

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image
from scipy import stats

from forensics_app.analysis.distance import measure
from forensics_app.models.toolkit import Toolkit
from forensics_app.records.request import Settings
from forensics_app.records.work import picture_work, text_work
from forensics_app.validation.datasets import balanced, seeded_part
from forensics_app.validation.ratings import measures
from forensics_app.validation.ratings.measures import agreement, lead
from forensics_app.validation.ratings.pictures import mean_accuracy
from forensics_app.validation.statistics import bootstrap, rate
from tests.cases import forensics

PAIRS = list(itertools.combinations(["a fox", "a lantern", "the sea", "a tree"], 2))
SENTENCES = [("sentence1", "sentence2", "score"), *((*two, n) for n, two in enumerate(PAIRS))]


def write(path, rows):
    path.write_text("\n".join("\t".join(map(str, row)) for row in rows))


def noise(seed):
    return Image.fromarray(np.random.default_rng(seed).integers(0, 256, (48, 48, 3), np.uint8))


@pytest.fixture
def validate(tiny_model, tmp_path):
    def run(suite, *more):
        options = ("--model", tiny_model, "--samples", 3, "--max-tokens", 6, "--json", *more)
        return forensics("validate", suite, tmp_path, *options).json

    return run


@pytest.fixture
def photographs(tmp_path, monkeypatch):
    """SigLIP is a further download, and nothing here depends on its numbers."""
    monkeypatch.setattr(measures, "_cosines", lambda pairs, toolkit: {})
    for number in range(3):
        noise(number).save(tmp_path / f"{number}.png")
    return itertools.cycle(f"{number}.png" for number in range(3))


@given(st.integers(2, 40), st.integers(0, 99), st.integers(0, 99))
def test_no_seed_moves_an_item_between_tuning_and_measuring(count, seed, other_seed):
    tuning = seeded_part(range(count), True, seed, None)
    held_out = seeded_part(range(count), False, other_seed, None)
    assert sorted(tuning + held_out) == list(range(count))
    assert seeded_part(range(count), True, seed, 3) == tuning[:3]


@given(st.lists(st.integers(0, 4)), st.integers(0, 30))
def test_a_group_falls_behind_only_when_it_has_run_out(groups, limit):
    ordered = balanced(groups, lambda group: group)
    taken, held = Counter(ordered[:limit]), Counter(groups)
    assert Counter(ordered) == held
    most = max(taken.values(), default=0)
    assert all(taken[group] >= min(held[group], most - 1) for group in held)


def test_the_correlation_is_spearmans_and_lies_within_its_interval():
    rng = np.random.default_rng(0)
    x = rng.integers(0, 6, 80)
    y = x + rng.normal(0, 2, 80)
    figure = bootstrap("", agreement(-x, y), 80)
    assert figure.value == pytest.approx(stats.spearmanr(x, y).statistic)
    assert figure.interval[0] < figure.value < figure.interval[1] < 1


def test_a_measure_has_no_lead_over_itself_in_any_resample():
    same = agreement([3, 1, 4, 1, 5], [9, 2, 6, 5, 3])
    assert bootstrap("", lead(same, same), 5).interval == (0, 0)


def test_no_hits_still_leave_an_upper_bound():
    assert rate("", 0, 150).interval == pytest.approx((0, 1 - 0.025 ** (1 / 150)))


def test_categories_weigh_the_same_and_a_tie_is_wrong():
    accuracy = mean_accuracy([1, 1, 0, -1, 1], ["add", "add", "add", "add", "swap"])
    assert accuracy(np.arange(5)) == pytest.approx((2 / 4 + 1) / 2)


@pytest.mark.parametrize(
    "works",
    [
        [picture_work(noise(seed)) for seed in (0, 1)],
        [text_work("The keeper lit the lamp at dusk."), text_work("Bond yields fell by a third.")],
    ],
)
def test_a_work_compresses_better_with_itself_than_with_another(works):
    a, b = works
    assert measures.compression_distance(a, a) < 0.2 < 0.5 < measures.compression_distance(a, b)


@pytest.mark.parametrize(
    ("suite", "files", "count"),
    [
        ("stsb", ["dev"], 3),
        ("sick", ["test"], 6),
        ("sts12", ["sts12"], 3),
        ("sts13-16", ["sts13", "sts14", "sts15", "sts16"], 12),
    ],
)
def test_each_measure_is_ranked_against_the_ratings(validate, tmp_path, suite, files, count):
    for name in files:
        write(tmp_path / f"{name}.tsv", SENTENCES)
    result = validate(suite)
    scores = [float(item["score"]) for item in result["items"]]
    names = list(result["items"][0]["measures"])
    assert {"Meaning as Trajectories", "Conditional likelihood", "MiniLM cosine"} < set(names)
    for name, figure in zip(names, result["figures"], strict=False):
        values = [item["measures"][name] for item in result["items"]]
        assert (figure["name"].split(":")[0], figure["n"]) == (name, count)
        if len(set(values)) > 1:
            assert figure["value"] == pytest.approx(-stats.spearmanr(values, scores)[0])


def test_shortcuts_agree_with_runs_made_under_their_settings(validate, tiny_model, tmp_path):
    write(tmp_path / "dev.tsv", SENTENCES)
    item, ablated = (validate(suite)["items"][0] for suite in ("stsb", "ablations"))
    works, toolkit = [text_work(item[f"sentence{n}"]) for n in (1, 2)], Toolkit(str(tiny_model))

    def distance(**changed):
        settings = Settings(samples=3, max_tokens=6, **changed)
        return pytest.approx(measure(*works, toolkit, settings).distance, abs=1e-5)

    assert item["measures"]["Distance by the paper's protocol"] == distance(protocol="paper")
    assert ablated["measures"]["c_max, 0.3"] == distance(c_max=0.3)
    assert ablated["measures"]["Distance"] == distance()
    assert len(set(ablated["measures"].values())) == len(ablated["measures"]) == 9


def test_captions_are_drawn_evenly_from_the_ratings(validate, tmp_path, photographs):
    rows = [(next(photographs), f"caption {n}", 5 if n % 4 else 0.5) for n in range(40)]
    write(tmp_path / "sits.tsv", [("image", "caption", "score"), *rows])
    items = validate("cxc-sits", "--limit", 4)["items"]
    assert sorted(item["score"] for item in items) == ["0.5", "0.5", "5", "5"]


def test_pairs_of_photographs_have_no_likelihood(validate, tmp_path, photographs):
    rows = [(next(photographs), next(photographs), n) for n in range(3)]
    write(tmp_path / "sis.tsv", [("image1", "image2", "score"), *rows])
    names = set(validate("cxc-sis")["items"][0]["measures"])
    assert "Compression distance" in names and "Conditional likelihood" not in names


def test_exchanging_the_captions_turns_each_margin_round(validate, tmp_path, photographs):
    rows = [("swap", next(photographs), *two) for two in PAIRS]
    margins = []
    for columns in itertools.permutations(("caption", "negative_caption")):
        write(tmp_path / "items.tsv", [("category", "image", *columns), *rows])
        result = validate("sugarcrepe")
        margins.append(np.array([item["measures"]["Distance"] for item in result["items"]]))
        assert result["figures"][0]["value"] == pytest.approx(np.mean(margins[-1] > 0))
    assert margins[0] == pytest.approx(-margins[1])


@pytest.mark.parametrize(
    ("suite", "cause"), [("stsb", "dev.tsv is missing"), ("other", "There is no suite named other")]
)
def test_validate_names_what_is_wrong(tmp_path, suite, cause):
    done = forensics("validate", suite, tmp_path)
    assert done.code == 1
    assert cause in done.err
