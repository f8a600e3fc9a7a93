from itertools import product

import pytest
from hypothesis import given
from hypothesis import strategies as st

from forensics_app.analysis.descriptions.citing import Identifiers
from forensics_app.analysis.descriptions.ladder import BUDGETS, best_by_budget, build_ladder
from forensics_app.records.ladder import LETTERS, Description

FIT = st.floats(-5, 20)
ROW = st.tuples(st.integers(1, 6), st.sampled_from(list(LETTERS)), st.floats(3, 60), FIT, FIT)
ROWS = st.lists(ROW, max_size=10)


def claim(number, element, column, complexity, fit_a, fit_b, facet="detail", aspect="content"):
    text, name = f"thing {column} {number}", f"{LETTERS[column]}{number}"
    rest = (text,), (aspect,), column, (f"E{element}",), facet
    return Description(name, text, complexity, fit_a, fit_b, 5, 5, *rest)


def claims_of(rows):
    numbers = [[row[1] for row in rows[: n + 1]].count(rows[n][1]) for n in range(len(rows))]
    return [claim(number, *row) for number, row in zip(numbers, rows, strict=True)]


def ladder_of(claims, focus=None):
    return build_ladder(claims, Identifiers(claims), focus)


@given(ROWS)
def test_the_best_list_is_the_best_of_all_lists(rows):
    claims = claims_of(rows)
    options = [[None, *(c for c in claims if c.elements == (f"E{n}",))] for n in range(1, 7)]
    lists = [[one for one in chosen if one] for chosen in product(*options)]
    found = best_by_budget(claims, lambda one: one.total_fit_a)
    for budget, held in zip(BUDGETS, found, strict=True):
        within = (s for s in lists if len(s) <= 4 and sum(c.complexity for c in s) <= budget)
        best = max(sum(c.total_fit_a for c in some) for some in within)
        assert sum(c.total_fit_a for c in held) == pytest.approx(best)


@given(ROWS)
def test_a_level_keeps_its_budget_and_an_identifier_means_one_thing(rows):
    claims = claims_of(rows)
    cited = list(claims)
    for level in ladder_of(claims):
        for column in LETTERS:
            if found := getattr(level, column):
                cited.append(found)
                assert found.claim == column
                assert found.complexity <= level.complexity + 1e-9
                assert len(set(found.elements)) == len(found.atoms)
    assert len({one.id for one in cited}) == len({(one.claim, one.text) for one in cited})


def test_descriptions_deepen_from_the_idea_to_the_expression():
    idea, detail = claim(1, 1, "common", 8, 6, 6, "idea"), claim(2, 1, "common", 19, 6, 5)
    other = claim(3, 2, "common", 25, 4, 4)
    ladder = ladder_of([idea, detail, other])
    assert [level.common.id for level in ladder[:2]] == ["C1", "C2"]
    assert ladder[-1].common.atoms == (detail.text, other.text)
    assert (ladder[-1].common.id, ladder[-1].common.elements) == ("C4", ("E1", "E2"))


def test_what_one_work_adds_parts_the_deltas():
    top = ladder_of([claim(1, 1, "common", 8, 6, 6), claim(1, 2, "only_b", 9, -3, 7)])[-1]
    assert (top.delta_b_to_a, top.delta_a_to_b) == (3, 7)


def test_a_focus_keeps_to_its_aspect():
    claims = [claim(1, 1, "common", 8, 9, 9), claim(2, 2, "common", 9, 1, 1, "style", "style")]
    assert {level.common.id for level in ladder_of(claims, "style")} == {"C2"}
