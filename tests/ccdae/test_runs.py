import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from forensics_app.ccdae.runs import Row, seeds, shared_runs

few_words = st.lists(st.integers(0, 3), min_size=3, max_size=60).map(np.array)


def row(ids, names=()):
    ids = np.asarray(ids, int)
    return Row(ids, np.full(len(ids), 10.0), np.isin(ids, names))


def plain_seeds(a, b):
    return {
        (i, j)
        for i in range(len(a) - 2)
        for j in range(len(b) - 2)
        if list(a[i : i + 3]) == list(b[j : j + 3])
    }


@given(few_words, few_words)
def test_seeds_are_shared_trigrams_and_leave_no_place_without_its_partner(a, b):
    found, every = set(zip(*seeds(a, b), strict=True)), plain_seeds(a, b)
    assert found <= every
    for side in (0, 1):
        assert {pair[side] for pair in found} == {pair[side] for pair in every}
    if len(every) <= 8:
        assert found == every


@given(few_words, few_words)
def test_runs_rise_and_pair_only_equal_words_or_two_names(a, b):
    for run in shared_runs(row(a, names=[0, 1]), row(b, names=[0, 1]), 40):
        assert run.bits >= 40
        assert (np.diff(run.a) > 0).all() and (np.diff(run.b) > 0).all()
        assert ((a[run.a] == b[run.b]) | ((a[run.a] < 2) & (b[run.b] < 2))).all()


@given(few_words)
def test_a_text_matches_itself_throughout(a):
    best = shared_runs(row(a), row(a), 30)[0]
    assert best.a.tolist() == best.b.tolist() == list(range(len(a)))


def test_one_run_survives_changed_dropped_and_added_words():
    a = list(range(100, 130))
    b = [*a[:1], 1, *a[2:8], *a[9:15], 2, 3, *a[15:20], 4, a[21], 5, *a[23:]]
    (run,) = shared_runs(row(a), row(b), 50)
    assert set(range(30)) - set(run.a.tolist()) == {1, 8, 20, 22}


def test_a_changed_name_costs_nothing_and_earns_nothing():
    a, b = [10, 11, 1, 12, 13, 2, 14, 15], [10, 11, 3, 12, 13, 4, 14, 15]
    assert shared_runs(row(a), row(b), 30) == []
    (run,) = shared_runs(row(a, names=[1, 2]), row(b, names=[3, 4]), 30)
    assert run.bits == 60


def test_two_lists_of_other_names_do_not_match():
    a, b = range(40), range(40, 80)
    assert shared_runs(row(a, names=a), row(b, names=b), 30) == []


def test_a_refrain_is_found_every_time_it_recurs():
    refrain = list(range(8))
    song = [word for n in range(30) for word in [*refrain, *range(100 + 30 * n, 130 + 30 * n)]]
    assert len(shared_runs(row(refrain), row(song), 60)) == 30


def test_one_word_repeated_gives_seeds_in_proportion_to_the_length():
    same = np.zeros(5000, int)
    assert len(seeds(same, same)[0]) <= 16 * len(same)
