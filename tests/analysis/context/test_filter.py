"""Filtering a ladder, with a describer whose answers are known."""

from dataclasses import replace
from types import SimpleNamespace

import pytest

from forensics_app.analysis.context import filtration, sightings
from forensics_app.analysis.context.admission import admit
from forensics_app.analysis.context.filtration import filter_comparison
from forensics_app.analysis.descriptions.citing import Identifiers, cited_elements
from forensics_app.analysis.descriptions.ladder import build_ladder
from forensics_app.analysis.parts import DraftElement, Part, PartPair, Statement
from forensics_app.analysis.replay import ladders_follow
from forensics_app.models.prompt import no_tick
from forensics_app.records.codec import from_plain, to_plain
from forensics_app.records.errors import Cancelled
from forensics_app.records.filtration import Filtration
from forensics_app.records.progress import silent
from forensics_app.records.references import Reference, References, ReferenceSet
from forensics_app.records.regions import Place
from forensics_app.records.request import Request
from forensics_app.records.result import Comparison, Provenance
from forensics_app.records.work import WorkRef, picture_work
from tests.analysis.context.scripted import YES, Script

FOX = ("a fox", "a fox with a lantern")
CORNER = Place(((0, 0), (0.5, 0), (0.5, 0.5), (0, 0.5)))
ELEMENTS = [
    ("shared", "common", {FOX[0]: "idea", FOX[1]: "detail", "a fox on the left": "place"}),
    ("shared", "common", {"a scarf": "idea", "a watercolor": "style"}),
    ("shared", "common", {"mushrooms": "idea"}),
    ("shared", "common", {"stars": "idea"}),
    ("only_a", "only_a", {"a moon": "idea"}),
    ("only_a", "only_a", {"an owl": "idea"}),
    ("only_b", "only_b", {"a boat": "idea"}),
]


@pytest.fixture
def script(monkeypatch):
    """The closest part of an earlier work shows what `close_ups` says, or else the same."""
    script = Script()
    script.close_ups = {}

    def closest(view, other, toolkit):
        return 0.5, Part(CORNER, script.close_ups.get(other.name, other))

    monkeypatch.setattr(sightings, "medium_of", lambda _: SimpleNamespace(closest=closest))
    monkeypatch.setattr(filtration, "views_of", lambda element, works, marks: works)
    return script


@pytest.fixture
def pair(script):
    return tuple(
        script.work(side, [text for _, claim, said in ELEMENTS for text in said if claim != other])
        for side, other in (("a", "only_b"), ("b", "only_a"))
    )


def described(script, pair, rows, paired="closest"):
    parts = PartPair(*(Part(CORNER, work) for work in pair), paired)
    drafts = [
        DraftElement(
            next(iter(said)),
            standing,
            parts,
            tuple(Statement(t, claim, f, (YES, YES), f == "place") for t, f in said.items()),
        )
        for standing, claim, said in rows
    ]
    elements = cited_elements(drafts, script.toolkit, no_tick)
    claims = [one for element in elements for one in element.descriptions]
    made = Provenance(*map(WorkRef.of, pair), Request(), None)
    return Comparison(made, None, build_ladder(claims, Identifiers(claims)), elements=elements)


@pytest.fixture
def filtered(script, pair):
    def run(earlier, date="2019-04-12", progress=silent):
        result = described(script, pair, ELEMENTS)
        references = References(ReferenceSet(tuple(earlier)), claimant_date=date)
        admission = admit(pair, references, script.toolkit, progress)
        found = filter_comparison(pair, result, admission, script.toolkit, progress)
        assert ladders_follow(replace(result, filtration=found))
        return result.ladder, found

    return run


@pytest.fixture
def earlier(script):
    return [
        script.earlier("first", *FOX, "a watercolor", "a moon"),
        script.earlier("second", FOX[0], faintly=["stars"]),
        script.earlier("third", "mushrooms"),
    ]


def texts(phrases):
    return {phrase.description.text for phrase in phrases}


def cited(ladder, roles=("common", "only_a", "only_b")):
    return [found for level in ladder for role in roles if (found := getattr(level, role))]


def test_one_run_sorts_all_three_aspects_and_names_the_works(filtered, earlier):
    _, found = filtered(earlier)
    assert texts(found.common("content", "struck")) == {*FOX, "mushrooms"}
    assert texts(found.common("content", "doubtful")) == {"stars"}
    assert texts(found.common("content", "survives")) == {"a scarf"}
    assert texts(found.common("style", "struck")) == {"a watercolor"}
    (placed,) = found.common("composition", "doubtful")
    assert (placed.description.text, placed.known_parts) == ("a fox on the left", ("a fox",))
    named = {p.description.text: [s.name for s in p.shown_by] for p in found.phrases}
    assert (named[FOX[0]], named[FOX[1]]) == (["first", "second"], ["first"])
    assert (found.considered, found.warnings) == (3, ())
    assert from_plain(Filtration, to_plain(found)) == found


def test_an_element_is_struck_only_by_a_work_that_has_its_expression_too(filtered, earlier):
    fates = {one.element: one for one in filtered(earlier)[1].elements}
    assert [one.status for one in fates.values()] == ["struck", "survives", "struck", "doubtful"]
    assert [(one.name, one.place) for one in fates["E1"].closest] == [
        ("first", CORNER),
        ("second", CORNER),
    ]
    fox = filtered(earlier[1:])[1].elements[0]
    assert (fox.status, fox.closest[0].name) == ("survives", "second")


@pytest.mark.parametrize(("matching", "status"), [(set(), "survives"), ({0}, "struck")])
def test_a_traced_part_is_not_struck_by_a_work_that_only_has_the_idea(
    script, pair, earlier, matching, status
):
    fox = described(script, pair, ELEMENTS, "aligned").elements[0]
    looks = sightings.find_sightings([fox], {}, dict(enumerate(earlier)), script.toolkit, silent)
    assert filtration.element_fate(fox, looks["E1"], matching).status == status


def test_what_is_too_small_for_the_whole_is_found_in_the_closest_part(filtered, script):
    script.close_ups["print"] = script.work("its corner", ["a scarf"])
    (struck,) = filtered([script.earlier("print")])[1].common("content", "struck")
    assert (struck.description.text, struck.shown_by[0].place) == ("a scarf", CORNER)
    assert ("print", FOX[1]) not in script.questions


def test_the_ladder_is_composed_again_from_what_survives(filtered, earlier):
    plain, found = filtered(earlier)
    roles = ("common", "only_a", "only_b", "best_a", "best_b")
    atoms = {atom for description in cited(found.ladder, roles) for atom in description.atoms}
    assert atoms == {"a scarf", "an owl", "a boat"}
    assert found.ladder[-1].delta_b_to_a > 0
    assert "a fox with a lantern" in texts(found.removed_from(plain[-1].common))
    assert texts(found.removed_from(plain[-1].only_a)) == {"a moon"}


def test_prior_art_that_shows_nothing_leaves_the_ladder_as_it_was(filtered, script):
    plain, found = filtered([script.earlier("blank")])
    assert found.ladder == plain


def test_an_identifier_means_one_text_and_a_text_has_one_identifier(filtered, earlier):
    plain, found = filtered(earlier)
    every = [*cited(plain), *cited(found.ladder), *(p.description for p in found.phrases)]
    named = {(description.id, description.text) for description in every}
    assert len(named) == len({id for id, _ in named}) == len({text for _, text in named})
    assert {"a scarf", "mushrooms"} <= {d.text for d in found.cited()}


def test_a_combination_is_new_only_if_no_work_even_may_show_both(filtered, earlier, script):
    (new,) = filtered(earlier)[1].combinations
    assert texts((new.first, new.second)) == {"a fox", "mushrooms"}
    both = script.earlier("fourth", "mushrooms", faintly=FOX)
    assert filtered([*earlier, both])[1].combinations == ()


def test_a_later_work_is_left_out_and_strikes_nothing(filtered, earlier):
    earlier[2] = replace(earlier[2], date="June 2021")
    earlier[1] = replace(earlier[1], date="")
    _, found = filtered(earlier)
    assert [work.timing for work in found.earlier] == ["before", "undated", "after"]
    assert found.earlier[2].left_out == "is dated June 2021, after the claimant’s work (2019-04-12)"
    assert "mushrooms" in texts(found.common("content", "survives"))
    later, undated = found.warnings
    assert later.endswith("dated after the claimant’s work: third.")
    assert "recorded for second;" in undated
    assert "were not checked" in filtered(earlier, date="")[1].warnings[-1]
    assert "do not show that first came" in filtered(earlier, date="1990-06")[1].warnings[-1]


def test_works_that_cannot_be_prior_art_take_no_part(filtered, pair, earlier, script):
    odd = [Reference.of(pair[0]), earlier[0], script.earlier("hymn", text="A scarf, a fox.")]
    _, found = filtered([*earlier, *odd])
    assert [work.left_out for work in found.earlier[3:]] == [
        "is the claimant’s work itself",
        "is the same as first",
        "is a text, not a picture",
    ]
    assert found.phrases == filtered(earlier)[1].phrases
    assert found.warnings[0].endswith("one of the two works: a.")
    _, empty = filtered(odd[::2])
    assert (empty.considered, empty.ladder, empty.phrases) == (0, None, ())
    assert "nothing was struck" in empty.warnings[-1]


def test_a_copy_of_the_claimants_work_strikes_only_if_earlier_or_admitted(filtered, pair, script):
    script.work("copy", ["a scarf"])
    copy = Reference.of(picture_work(pair[0].picture.resize((128, 128), resample=0), "copy"))
    for unproved in (copy, replace(copy, date="2019"), replace(copy, date="2024", admitted=True)):
        assert filtered([unproved])[1].considered == 0
    for allowed in (replace(copy, date="1990"), replace(copy, admitted=True)):
        _, found = filtered([allowed])
        assert texts(found.common("content", "struck")) == {"a scarf"}
        assert found.earlier[0].admitted == allowed.admitted
        assert ("Admitted as prior art" in " ".join(found.warnings)) == allowed.admitted


def test_files_that_share_a_first_page_are_two_earlier_works(filtered, script):
    page = replace(script.work("one"), in_part=True)
    other = replace(page, sha256="0" * 64)
    _, found = filtered([Reference.of(work, "1990") for work in (page, other, page)])
    assert [work.left_out for work in found.earlier] == ["", "", "is the same as one"]


def test_it_can_be_cancelled_among_the_earlier_works(filtered, earlier):
    def cancel(step):
        if step.stage.startswith("Asking"):
            raise Cancelled

    with pytest.raises(Cancelled):
        filtered(earlier, progress=cancel)


def test_a_text_is_searched_word_for_word_beyond_what_the_model_reads(script, pair):
    claims = ("a lantern", "a fox", "a lantern lit", "the words “lit the lantern”")
    result = described(script, pair, [("shared", "common", dict.fromkeys(claims, "detail"))])
    text = "The tide ran out over the sands. " * 200 + "He lit the lantern."
    earlier = {0: script.earlier("novel", text=text)}
    (look,) = sightings.find_sightings(result.elements, {}, earlier, script.toolkit, silent)["E1"]
    assert {name: seen.is_sure for name, seen in look.items()} == {
        "C1": True,
        "C3": False,
        "C4": True,
    }
