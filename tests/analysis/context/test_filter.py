"""Filtering a ladder, with a describer whose answers are known."""

from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from forensics_app.analysis.context.admission import admit
from forensics_app.analysis.context.filtration import (
    choose_candidates,
    filter_comparison,
    filter_ladder,
    worth_reporting,
)
from forensics_app.analysis.context.sightings import find_sightings
from forensics_app.analysis.descriptions.ladder import build_ladder, checked_pool
from forensics_app.records.codec import from_plain, to_plain
from forensics_app.records.errors import Cancelled
from forensics_app.records.filtration import Filtration
from forensics_app.records.progress import silent
from forensics_app.records.references import Reference, References, ReferenceSet
from forensics_app.records.request import Request, Settings
from forensics_app.records.result import Comparison, Provenance
from forensics_app.records.work import WorkRef, picture_work
from tests.analysis.context.scripted import FAINT, NO, YES, Script

FOX = ("a fox", "a lantern", "a fox with a lantern")
SHARED = (*FOX, "a scarf", "mushrooms", "stars", "a watercolor", "a fox in the center")
SAYS = ("a fox with a lantern", "a scarf", "mushrooms", "stars", "a watercolor")


@pytest.fixture
def script():
    return Script()


@pytest.fixture
def pair(script):
    a = script.work("a", (*SHARED, "a moon", "an owl"), says=(*SAYS, "a moon", "an owl"))
    return a, script.work("b", (*SHARED, "a boat"), says=(*SAYS, "a boat"))


@pytest.fixture
def filtered(script, pair):
    def run(earlier, date="2019-04-12", focus=None, progress=silent):
        settings = Settings(focus=focus)
        ladder = build_ladder(*pair, script.toolkit, settings)
        result = Comparison(
            Provenance(*map(WorkRef.of, pair), Request(settings), None), None, ladder
        )
        references = References(ReferenceSet(tuple(earlier)), claimant_date=date)
        admission = admit(pair, references, script.toolkit, progress)
        return ladder, filter_comparison(pair, pair, result, admission, script.toolkit, progress)

    return run


@pytest.fixture
def earlier(script):
    return [
        script.earlier("first", *FOX, "a watercolor", "a moon"),
        script.earlier("second", *FOX, faintly=["stars"]),
        script.earlier("third", "mushrooms", "a lantern"),
    ]


def texts(phrases):
    return {phrase.description.text for phrase in phrases}


def cited(ladder, roles=("common", "only_a", "only_b")):
    return [found for level in ladder for role in roles if (found := getattr(level, role))]


@pytest.mark.parametrize("focus", [None, "style"])
def test_one_run_sorts_all_three_aspects_and_names_the_works(filtered, earlier, focus):
    _, found = filtered(earlier, focus=focus)
    assert texts(found.common("content", "struck")) == {*FOX, "mushrooms"}
    assert texts(found.common("content", "doubtful")) == {"stars"}
    assert texts(found.common("content", "survives")) == {"a scarf"}
    assert texts(found.common("style", "struck")) == {"a watercolor"}
    (placed,) = found.common("composition", "survives")
    assert (placed.description.text, placed.known_parts) == ("a fox in the center", ("a fox",))
    named = {p.description.text: [s.name for s in p.shown_by] for p in found.phrases}
    assert named["a fox with a lantern"] == ["first", "second"]
    assert named["a lantern"] == ["first", "second", "third"]
    assert (found.considered, found.warnings) == (3, ())
    assert from_plain(Filtration, to_plain(found)) == found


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
    assert {"a scarf", "a fox in the center", "mushrooms"} <= {d.text for d in found.cited()}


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


def test_a_text_is_searched_word_for_word_beyond_what_the_model_reads(script):
    text = "The tide ran out over the sands. " * 200 + "He lit the lantern."
    found = find_sightings(
        {"a lantern": (), "a fox": (), "a lantern lit": ()},
        {0: script.earlier("novel", text=text)},
        script,
        silent,
    )
    assert [sighting.verbatim for sighting in found["a lantern"][0]] == [True]
    assert [len(some) for some in found["a lantern lit"]] == [0, 1]
    assert found["a fox"] == ((), ())


def test_a_survivor_is_not_counted_again_in_more_words(script):
    shows = ("a scarf", "a red scarf", "a fox")
    pair = script.work("a", shows, says=shows), script.work("b", shows, says=shows)
    earlier = {0: script.earlier("print", "a fox")}
    ladder, phrases = filter_ladder(pair, (), earlier, script.toolkit, Settings())
    composed = {atom for description in cited(ladder) for atom in description.atoms}
    candidates = choose_candidates(
        checked_pool(pair, script.toolkit, Settings()), set(), script.toolkit, Settings(), silent
    )
    reported = worth_reporting(candidates, {"a scarf", "a red scarf"}, set())
    assert {candidate.text for candidate in reported} == {"a scarf", "a fox"}
    assert texts(phrases) == {"a scarf", "a fox"} | composed


@pytest.mark.parametrize(("earlier_shows", "listed"), [(["a watercolor"], ["struck"]), ([], [])])
def test_a_style_that_is_only_likely_may_be_struck_but_never_survives(
    script, earlier_shows, listed
):
    style = ["a watercolor"]
    pair = script.work("a", style, says=style), script.work("b", faintly=style, says=style)
    earlier = {0: script.earlier("print", *earlier_shows)}
    _, phrases = filter_ladder(pair, (), earlier, script.toolkit, Settings())
    assert [phrase.status for phrase in phrases] == listed


def test_nothing_is_one_texts_alone_that_the_other_has_beyond_its_selection(script):
    a = script.work("a", ["a ghost"], says=["a ghost"], text="He saw a ghost.")
    b = script.work("b", says=["a ghost"], text="The tide is out.")
    whole = a, replace(b, text="The tide is out. Ghosts walk.")
    assert build_ladder(a, b, script.toolkit, Settings())[-1].only_a.text == "a ghost"
    assert build_ladder(a, b, script.toolkit, Settings(), whole=whole)[-1].only_a is None


@pytest.mark.parametrize("shown", [{"shows": ["white flowers"]}, {"faintly": ["a flower"]}])
def test_a_longer_phrase_or_a_singular_casts_doubt(script, shown):
    works = {0: Reference.of(script.work("print", **shown))}
    parts = dict.fromkeys(("flowers", "white flowers", "a flower"), ())
    found = find_sightings(parts, works, script, silent)
    assert [len(sightings) for sightings in found["flowers"]] == [0, 1]


@given(st.lists(st.tuples(*[st.sampled_from([YES, FAINT, NO])] * 3), min_size=1, max_size=9))
def test_sparing_questions_gives_what_asking_them_all_would(answers):
    script = Script()
    works = {n: script.earlier(str(n)) for n in range(len(answers))}
    script.margins = {str(n): dict(zip(FOX, row, strict=True)) for n, row in enumerate(answers)}
    parts = {FOX[2]: FOX[:2]}
    shown, maybe = find_sightings(parts, works, script, silent)[FOX[2]]
    for sightings, least in ((shown, YES), (maybe, FAINT)):
        assert [s.earlier for s in sightings] == [n for n in works if min(answers[n]) == least]
    asked = {int(name) for name, phrase in script.questions if phrase == FOX[2]}
    assert asked == {n for n in works if min(answers[n][:2]) > NO}
    once = find_sightings(parts, works, script, silent, once=parts)[FOX[2]]
    assert any(once) == bool(shown or maybe)
