"""Standings and measured claims, with a describer that calls any vivid patch a ball."""

from types import SimpleNamespace

import numpy as np
import pytest
from PIL import ImageDraw

from forensics_app.analysis.pictures.elements import picture_elements
from forensics_app.analysis.pictures.spots import find_spots, scenes_of
from forensics_app.records.progress import silent
from forensics_app.records.regions import Marks
from forensics_app.records.request import Settings
from tests.analysis.pictures.scenes import reproduced, scene

pytestmark = pytest.mark.model  # the patches are the real encoder's
GROUND = scene(1).convert("L").convert("RGB")


def has_ball(work):
    return work is not None and (np.ptp(np.asarray(work.picture), axis=2) > 100).mean() > 0.002


class Describer:
    def describe(self, sources, recipe, tick):
        def answer(prompt):
            names = prompt.opening in ("It depicts", "In the middle there is")
            return ("a", "ball.") if names and has_ball(prompt.work) else ("nothing.",)

        return [[answer(prompt)] for (prompt,) in sources]

    def score(self, asked, tick):
        return [np.array([8.0 if has_ball(prompt.work) else -8.0, 0.0]) for prompt, _ in asked]

    def text(self, tokens):
        return " ".join(tokens)

    def tokens(self, opening, words):
        return tuple(words.split())


def with_ball(x, radius=25, colour="red"):
    picture = GROUND.copy()
    ImageDraw.Draw(picture).circle((x, 150), radius, fill=colour)
    return picture


@pytest.mark.parametrize(
    ("a", "b", "standing", "claims"),
    [
        (GROUND, with_ball(70), "only_b", {"only_b: a ball in red", "only_b: a ball on the left"}),
        (with_ball(70), GROUND, "only_a", {"only_a: a ball"}),
        (
            with_ball(70),
            with_ball(330),
            "altered",
            {"common: a ball", "only_a: a ball on the left", "only_b: a ball on the right"},
        ),
        (with_ball(70, 40), with_ball(70, 20), "altered", {"only_b: a ball of a smaller size"}),
    ],
    ids=["added", "removed", "moved", "shrunk"],
)
def test_a_change_is_one_element_that_says_what_became_of_it(toolkit, a, b, standing, claims):
    location = reproduced(a, b)
    scripted = SimpleNamespace(
        describer=Describer(),
        cache=toolkit.cache,
        identity=toolkit.identity,
        patches=toolkit.patches,
    )
    scenes = scenes_of(location, scripted)
    spots = find_spots(location, Marks(), scenes)
    drafts = picture_elements(spots, [None] * len(spots), scenes, Settings(), silent)
    (found,) = (draft for draft in drafts if draft.standing != "shared")
    if standing != "altered":  # no other crop that takes in the ball is named after it
        assert [draft.name for draft in drafts if draft.name] == ["a ball"]
    assert (found.name, found.standing) == ("a ball", standing)
    assert claims <= {f"{one.claim}: {one.text}" for one in found.statements}
