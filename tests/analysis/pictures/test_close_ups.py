"""A small reproduced part is looked at closely before its picture is denied anything."""

from dataclasses import replace

import numpy as np
import pytest
from PIL import Image

from forensics_app.analysis.context.filtration import filter_ladder
from forensics_app.analysis.descriptions.ladder import build_ladder
from forensics_app.analysis.medium import NO_CLOSE_UPS, close_ups_of
from forensics_app.records.containment import Containment, MatchedPart
from forensics_app.records.regions import Box, Marks, WorkMarks
from forensics_app.records.request import Settings
from forensics_app.records.work import picture_work
from tests.analysis.context.scripted import Script

WHOLE = (0, 0), (1, 0), (1, 1), (0, 1)
INSERT = (0.5, 0.2), (0.8, 0.2), (0.8, 0.4), (0.5, 0.4)
PART = MatchedPart("reproduction", WHOLE, INSERT, (), "", 50)
RED = (255, 0, 0)


def cut(marks_b=None, part=PART):
    page = Image.new("RGB", (100, 200), "white")
    page.paste(RED, (50, 40, 80, 80))
    works = picture_work(Image.new("RGB", (60, 80), RED)), picture_work(page)
    found = Containment("a_in_b", "", parts=(part,))
    return close_ups_of(works, Marks(b=marks_b or WorkMarks()), found)


def test_only_the_small_side_of_a_reproduction_is_cut_out():
    of_a, (of_b,) = cut()
    assert of_a == ()
    assert of_b.picture.getcolors() == [(30 * 40, RED)]
    assert cut(part=replace(PART, match="layout")) == NO_CLOSE_UPS


def test_a_close_up_shows_nothing_that_the_analyst_hid():
    _, (masked,) = cut(WorkMarks(masks=(Box(0.4, 0.1, 0.9, 0.5),)))
    assert not (np.asarray(masked.picture) == RED).all(axis=2).any()
    _, (within,) = cut(WorkMarks(region=Box(0.6, 0, 1, 1)))
    assert within.picture.size == (20, 40)
    assert cut(WorkMarks(region=Box(0, 0.5, 1, 1))) == NO_CLOSE_UPS
    assert cut(WorkMarks(region=Box(0.5, 0.2, 0.8, 0.4))) == NO_CLOSE_UPS


@pytest.mark.parametrize("swapped", [False, True])
def test_what_a_close_up_shows_is_not_the_other_works_alone(swapped):
    script, said = Script(), ["rocks", "a fence"]
    works = script.work("photo", said, says=said), script.work("page")
    close_ups = (), (script.work("insert", faintly=["rocks"]),)
    if swapped:
        works, close_ups = works[::-1], close_ups[::-1]

    def alone(ladder):
        return set(getattr(ladder[-1], "only_b" if swapped else "only_a").atoms)

    assert alone(build_ladder(*works, script.toolkit, Settings())) == set(said)
    plain = build_ladder(*works, script.toolkit, Settings(), close_ups=close_ups)
    earlier = {0: script.earlier("print")}
    filtered, _ = filter_ladder(
        works, plain, earlier, script.toolkit, Settings(), close_ups=close_ups
    )
    assert alone(plain) == alone(filtered) == {"a fence"}
