import itertools

from hypothesis import given
from hypothesis import strategies as st

from forensics_app.analysis.descriptions.compose import (
    BUDGETS,
    Scored,
    best_by_budget,
    compose,
    levels,
    worth,
)
from forensics_app.analysis.descriptions.phrases import topics

NAMES = ["a tree", "trees", "a moon", "a fox", "a lantern", "a bridge", "an oil painting"]
NATS = st.integers(-40, 120).map(lambda n: n / 10)


def atom(text, complexity, fit_a, fit_b):
    return Scored(text, (text,), complexity, (fit_a, fit_b))


ATOMS = st.tuples(*(st.builds(atom, st.just(n), st.integers(4, 25), NATS, NATS) for n in NAMES))


def test_a_bad_fit_is_not_hidden_by_a_good_one():
    lopsided, even = atom("a wave", 8, 30, -1), atom("a boat", 8, 2, 2)
    assert best_by_budget("common", [lopsided, even]) == [even] * len(BUDGETS)
    assert best_by_budget("common", [lopsided]) == [None] * len(BUDGETS)


def test_content_leads_a_medium_that_fits_far_better():
    medium, tree = atom("a woodblock print", 9, 15, 15), atom("a tree", 9, 1, 1)
    worths = {one.text: worth("common", one, (5, 5)) for one in (medium, tree)}
    assert best_by_budget("common", [medium, tree], worths)[0] == tree
    assert compose([medium, tree], worths) == [("a tree", "a woodblock print")]


def test_phrases_that_mean_the_same_are_not_listed_together():
    atoms = [atom(text, 8, 5, 5) for text in ("ballerinas", "dancers")]
    worths = {"ballerinas": 2, "dancers": 1}
    assert compose(atoms, worths) == [("ballerinas", "dancers")]
    assert compose(atoms, worths, {("dancers", "ballerinas"), ("ballerinas", "dancers")}) == []


@given(ATOMS)
def test_the_beam_finds_the_list_that_a_full_search_does(atoms):
    worths = {one.text: abs(one.fits[0]) + 0.1 for one in atoms}
    found = compose(atoms, worths)

    def repeats(texts):
        return any(topics(one) & topics(other) for one, other in itertools.combinations(texts, 2))

    allowed = [
        [one.text for one in some]
        for size in range(1, 5)
        for some in itertools.combinations(atoms, size)
        if sum(one.complexity + 1 for one in some) - 1 <= BUDGETS[-1] * 1.05
        and not repeats([one.text for one in some])
    ]
    best = max(sum(map(worths.get, texts)) for texts in allowed)
    assert max(sum(map(worths.get, held)) for held in [*found, *zip(NAMES)]) >= best - 1e-9
    assert not any(map(repeats, found))


@given(ATOMS)
def test_levels_keep_to_their_budgets_and_mirror_on_a_swap(atoms):
    def ladder(atoms):
        roles = ("common", "only_a", "only_b", "best_a", "best_b")
        return levels({role: best_by_budget(role, atoms) for role in roles}, {})

    one = ladder(atoms)
    other = ladder([atom(each.text, each.complexity, *each.fits[::-1]) for each in atoms])
    assert [level.delta_b_to_a for level in one] == [level.delta_a_to_b for level in other]
    cited = [(level, d) for level in one for d in (level.common, level.only_a, level.only_b) if d]
    assert all(d.complexity <= level.complexity for level, d in cited)
    assert len({d.id for _, d in cited}) == len({(d.id[0], d.text) for _, d in cited})


def test_a_levels_deltas_are_the_gaps_between_the_best_descriptions():
    atoms = [atom("a fox", 8, 5, 1), atom("a moon", 15, 2, 7)]
    ladder = levels({role: best_by_budget(role, atoms) for role in ("best_a", "best_b")}, {})
    assert [(level.delta_b_to_a, level.delta_a_to_b) for level in ladder[:2]] == [(0, 0), (3, 6)]
