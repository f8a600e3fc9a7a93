from dataclasses import replace

import pytest

from forensics_app.jobs import elements
from forensics_app.jobs.load import load_work
from forensics_app.jobs.proposals import proposed
from forensics_app.jobs.review import checks, judge, overrule_claim
from forensics_app.records.errors import ForensicsError
from forensics_app.records.filtration import FilteredElement, Filtration
from forensics_app.records.origins import found_for, origin_of
from forensics_app.records.regions import Place
from forensics_app.records.review import Chart
from tests import builders, findings
from tests import elements as made
from tests.cases import forensics


def add(case, change=lambda element: element):
    a, b = load_work(case, 1), load_work(case, 2)
    result = made.comparison(a, b)
    result = replace(result, filtration=findings.filtration_by_element(result))
    result = replace(result, elements=tuple(map(change, result.elements)))
    return case.runs.add(1, 2, a, b, result).id


def nudged(element):
    def moved(place):
        return place and Place(tuple((x + 0.004, y - 0.004) for x, y in place.outline))

    return replace(element, name="a thing", a=moved(element.a), b=moved(element.b))


def test_the_elements_are_proposed_named_and_placed(filled):
    found = elements.proposals(filled, add(filled))
    assert [(one.name, one.standing) for one in found] == [
        ("A lighthouse", "shared"),
        ("A cliff", "stock"),
        ("A sun", "shared"),
        ("A sail", "different"),
        ("Lettering", "different"),
        ("Rocks", "different"),
        ("An unnamed part", "shared"),
    ]
    assert [(one.a, one.b) for one in found] == [(one.a, one.b) for one in made.of_pictures()]
    assert "etching.png" in found[1].basis


def test_a_rejected_claim_neither_names_an_element_nor_makes_it_shared():
    sun = proposed(made.comparison(), {"C7", "C8"})[2]
    assert (sun.name, sun.standing) == ("An unnamed part", "different")


def test_prior_art_does_not_turn_a_difference_into_stock():
    struck = Filtration((), elements=(FilteredElement("E3", "struck"),))
    result = replace(made.comparison(), filtration=struck)
    assert [proposed(result, no)[2].standing for no in (set(), {"C8"})] == ["stock", "different"]


def test_the_closest_parts_are_not_proposed_as_a_match():
    found = proposed(made.comparison(finding="none"))
    assert "no match" in found[0].basis and found[6].standing == "different"


def test_a_passage_that_an_element_holds_is_not_proposed_again():
    result = made.comparison(builders.story(), builders.retelling())
    assert len(proposed(result)) == 3
    assert proposed(replace(result, elements=result.elements[1:]))[-1].basis.startswith("Passages")


def test_decisions_hold_for_a_rerun_whose_elements_moved_a_little(filled):
    first, second, *rest = elements.proposals(filled, run := add(filled))
    filled.review.save_chart(run, elements.struck(Chart((first.accepted(),)), second))
    rerun = add(filled, nudged)
    assert [one.letter for one in elements.proposals(filled, rerun)] == [p.letter for p in rest]
    assert found_for(first.key, filled.runs.result(rerun).elements).id == "E1"


@pytest.mark.parametrize("found", [made.of_pictures(), made.of_texts()])
def test_an_origin_finds_its_own_element_and_no_other(found):
    for one in found:
        assert found_for(origin_of(one), found) == one
        assert found_for(origin_of(one), set(found) - {one}) is None
    assert found_for("common a lighthouse", found) is found_for("", found) is None


def test_a_list_takes_its_verdict_from_its_claims(filled):
    run = add(filled)
    claims = checks(filled, run)
    assert [c.id for c in claims] == [d.id for e in made.of_pictures() for d in e.descriptions]
    for claim in claims:
        judge(filled, run, claim.id, "rejected" if claim.id == "C5" else "confirmed", "No.")
    found = {check.id: check for check in checks(filled, run)}
    lists = [one for one in filled.runs.result(run).cited() if one.facet is None]
    assert {found[one.id].verdict for one in lists} == {"confirmed", "rejected"}
    for one in lists:
        assert (found[one.id].verdict == "rejected") == ("a cliff" in one.atoms)
    with pytest.raises(ForensicsError, match="judge those"):
        judge(filled, run, lists[0].id, None)


def test_a_verdict_does_not_pass_to_the_same_words_about_another_place(filled):
    judge(filled, add(filled), "C1", "confirmed")
    assert checks(filled, add(filled))[0].verdict == "confirmed"
    assert checks(filled, add(filled, lambda e: replace(e, a=e.b, b=e.a)))[0].verdict is None


def test_a_strike_is_overruled_only_with_a_reason(filled):
    run = add(filled)
    for overrule, struck, unstruck in (elements.overrule, "E2", "E1"), (overrule_claim, "C4", "C3"):
        with pytest.raises(ForensicsError, match="give a reason"):
            overrule(filled, run, struck, " ")
        with pytest.raises(ForensicsError, match="does not strike"):
            overrule(filled, run, unstruck, "So.")
        overrule(filled, run, struck, "It is a dune.")
    (row,) = filled.review.chart(run).elements
    assert (row.standing, row.overruled, row.reason) == ("shared", True, "It is a dune.")
    judge(filled, run, "C4", "confirmed", "A remark.")
    assert checks(filled, run)[3].overruled == "It is a dune."
    elements.overrule(filled, run, "E2", None)
    assert filled.review.chart(run).elements[0] == replace(
        row, standing="stock", overruled=False, reason=""
    )


def test_strikes_are_overruled_from_the_command_line(filled):
    run = f"R{add(filled)}"
    filled.close()
    shared = "elements", filled.path, run, "--accept", "b", "--standing", "shared"
    assert "give a reason" in forensics(*shared).err
    assert forensics(*shared, "--reason", "A dune.", "--json").json["elements"][0]["overruled"]
    said = forensics("review", filled.path, run, "--overrule", "C1=A silo.", "--json")
    assert said.json[0]["overruled"] == "A silo."


def test_a_box_is_carried_to_the_other_picture_only_within_a_match():
    found, tower = builders.picture_containment(), made.of_pictures()[0]
    for side, one, other in ("a", tower.a, tower.b), ("b", tower.b, tower.a):
        moved = elements.counterpart(found, side, one.outline)
        assert sum(moved, ()) == pytest.approx(sum(other.outline, ()))
    assert not elements.counterpart(found, "b", builders.outline(0.1, 0.05, 0.5, 0.2))
    assert not elements.counterpart(replace(found, finding="indeterminate"), "a", tower.a.outline)
