"""Standings and measured claims, with scripted models."""

import pytest
from PIL import ImageDraw, ImageOps

from forensics_app.analysis.pictures.elements import picture_elements
from forensics_app.analysis.pictures.locate import Location
from forensics_app.analysis.pictures.spots import find_spots, scenes_of
from forensics_app.records.progress import silent
from forensics_app.records.regions import Box, Marks, WorkMarks
from forensics_app.records.request import Settings
from tests.analysis.pictures.scenes import canvas, reproduced, scene
from tests.analysis.pictures.scripted import scripted

pytestmark = pytest.mark.model  # the patches are the real encoder's
GROUND, OTHER_GROUND = (scene(seed).convert("L").convert("RGB") for seed in (1, 2))


def with_ball(x, radius=25, colour="red", ground=GROUND):
    picture = ground.copy()
    ImageDraw.Draw(picture).circle((x, 150), radius, fill=colour)
    return picture


def elements(location, models, marks=None):
    scenes = scenes_of(location, models)
    spots = find_spots(location, marks or Marks(), scenes)
    return picture_elements(spots, [None] * len(spots), scenes, Settings(), silent)


def unmatched(a, b, models):
    return elements(Location(canvas(a), canvas(b)), models)


def said(*drafts):
    return {f"{one.claim}: {one.text}" for draft in drafts for one in draft.statements}


@pytest.mark.parametrize(
    ("a", "b", "standing", "claims"),
    [
        (GROUND, with_ball(70), "only_b", {"only_b: a red ball", "only_b: a ball on the left"}),
        (with_ball(70), GROUND, "only_a", {"only_a: a ball"}),
        (
            with_ball(70),
            with_ball(330),
            "altered",
            {"common: a red ball", "only_a: a ball further left", "only_b: a ball further right"},
        ),
        (with_ball(70, 40), with_ball(70, 20), "altered", {"only_b: a ball of a smaller size"}),
    ],
    ids=["added", "removed", "moved", "shrunk"],
)
def test_a_change_is_one_element_that_says_what_became_of_it(toolkit, a, b, standing, claims):
    drafts = elements(reproduced(a, b), scripted(toolkit))
    (found,) = (draft for draft in drafts if draft.standing != "shared")
    if standing != "altered":  # no other crop that takes in the ball is named after it
        assert [draft.name for draft in drafts if draft.name] == ["a ball"]
    assert (found.name, found.standing) == ("a ball", standing)
    assert claims <= said(found)


def test_a_move_in_a_mirrored_copy_is_given_no_direction(toolkit):
    location = reproduced(with_ball(70), ImageOps.mirror(with_ball(330)))
    claims = said(*elements(location, scripted(toolkit)))
    assert "only_b: a ball at another place" in claims
    assert not any("further" in claim for claim in claims)


def test_without_a_match_a_thing_is_paired_with_its_like_and_a_swap_mirrors_it(toolkit):
    a, b = with_ball(70), with_ball(330, ground=OTHER_GROUND)
    claims = said(*unmatched(a, b, scripted(toolkit)))
    assert {"common: a ball", "only_a: a ball on the left", "only_b: a ball on the right"} <= claims
    swapped = said(*unmatched(b, a, scripted(toolkit)))
    assert {claim.replace("_a", "_c").replace("_b", "_a") for claim in swapped} == {
        claim.replace("_b", "_c") for claim in claims
    }


def test_a_place_is_no_difference_if_the_other_has_one_there_too(toolkit):
    both = with_ball(70, 15, ground=with_ball(330, ground=OTHER_GROUND))
    assert "only_a: a ball on the left" not in said(
        *unmatched(with_ball(70), both, scripted(toolkit))
    )


def test_a_colour_that_the_pixels_lack_is_not_cited(toolkit):
    claims = said(*unmatched(with_ball(70, colour="lime"), OTHER_GROUND, scripted(toolkit)))
    assert "only_a: a ball" in claims
    assert not any("blue" in claim or "red" in claim for claim in claims)


def test_what_the_detector_alone_sees_is_not_named(toolkit):
    models = scripted(toolkit, {"ball": -8}, nouns=("a camel",))
    assert said(*unmatched(with_ball(70), OTHER_GROUND, models)) == set()


@pytest.mark.parametrize(("of_a_man", "name"), [(-3, "a woman"), (5, "a person")])
def test_a_person_is_called_a_woman_only_if_that_beats_its_rivals(toolkit, of_a_man, name):
    margins = {"ball": -8, "show a person?": 8, "show a woman?": 8, "show a man?": of_a_man}
    models = scripted(toolkit, margins, nouns=("a person", "a woman"))
    drafts = unmatched(with_ball(70), with_ball(90, ground=OTHER_GROUND), models)
    assert drafts[0].name == name


@pytest.mark.parametrize(("label", "idea"), [("a {toy} ball", "a {toy} ball"), ("a cat", "a ball")])
def test_the_analysts_name_is_cited_only_if_it_passes_the_check(toolkit, label, idea):
    marks = Marks(WorkMarks(elements=(Box(0.1, 0.4, 0.25, 0.6, label),)))
    drafts = elements(reproduced(with_ball(70), with_ball(70)), scripted(toolkit), marks)
    (drawn,) = (draft for draft in drafts if draft.by_analyst)
    assert (drawn.name, drawn.statements[0].text) == (label, idea)
