from dataclasses import replace

import numpy as np
import pytest
from PIL import Image, ImageOps

from forensics_app.analysis.compare import find_containment
from forensics_app.analysis.method import BARS
from forensics_app.analysis.pictures import containment
from forensics_app.analysis.pictures.corrections import locate_marked
from forensics_app.analysis.pictures.directed import curve_settings, matched_views
from forensics_app.analysis.pictures.medium import Pictures
from forensics_app.ccdae.containment import CurveLimits
from forensics_app.models.toolkit import Toolkit
from forensics_app.records.codec import from_plain, to_plain
from forensics_app.records.containment import Containment, DirectedCurves
from forensics_app.records.errors import ForensicsError
from forensics_app.records.progress import silent
from forensics_app.records.regions import Box, Marks, WorkMarks
from forensics_app.records.request import Request, Settings
from forensics_app.records.work import picture_work
from forensics_app.validation.containment import edits
from tests.analysis.pictures.scenes import bounds, pasted, reproduced, scene

SOURCE = scene(1)
PAGE = pasted(scene(2, (600, 500), 120), ImageOps.mirror(SOURCE).resize((300, 225)), (240, 50))
LEFT_HALF = ((0, 0), (0.5, 0), (0.5, 1), (0, 1))


@pytest.fixture(scope="module")
def contain(tiny_model):
    toolkit = Toolkit(model=str(tiny_model))
    settings = Settings(model=str(tiny_model), samples=3, max_tokens=4)

    def run(a, b, marks_a=None, marks_b=None):
        marks = Marks(marks_a or WorkMarks(), marks_b or WorkMarks())
        works, request = (picture_work(a), picture_work(b)), Request(settings, "containment", marks)
        return Pictures().containment(works, request, (), toolkit, silent)

    return run


def difference(one, other):
    a, b = (
        np.asarray(picture.resize((40, 30), Image.Resampling.BOX), float)
        for picture in (one, other)
    )
    return np.abs(a - b).mean()


def test_an_insert_gets_a_finding_with_its_shares_curves_and_words(contain):
    result = contain(SOURCE, PAGE)
    assert (result.finding, result.match) == ("a_in_b", "reproduction")
    assert (result.share_of_a, result.share_of_b) == pytest.approx((1, 0.225), abs=0.01)
    assert result.parts[0].transform == "mirrored, 75% of the size"
    assert len(result.curves.capacity) == len(result.curves.a_in_b) == len(result.curves.b_in_a) > 1
    assert "all or nearly all of A with a part of B" in result.reason
    assert from_plain(Containment, to_plain(result)) == result


def test_a_work_is_the_same_as_itself_at_no_distance(contain):
    result = contain(SOURCE, SOURCE)
    assert (result.finding, result.share_of_a, result.share_of_b) == ("same", 1, 1)
    assert max(result.curves.a_in_b) == pytest.approx(0, abs=1e-6)


def test_curves_that_do_not_agree_leave_the_parts_but_no_finding(contain, monkeypatch):
    strict = replace(BARS.describer.image, curves=CurveLimits(close=-1, margin=0))
    monkeypatch.setattr(BARS, "describer", replace(BARS.describer, image=strict))
    result = contain(SOURCE, PAGE)
    assert (result.finding, len(result.parts)) == ("indeterminate", 1)
    assert "as much as those of unrelated works" in result.reason


def test_a_pair_that_the_locator_rejects_loads_no_description_model():
    toolkit, blank = Toolkit(model="no/such-model"), picture_work(Image.new("RGB", (99, 99)))
    works, request = (blank, picture_work(SOURCE)), Request(only="containment")
    result = find_containment(Pictures(), works, request, toolkit, silent, ())
    assert result == Containment(
        "indeterminate", "A is blank or nearly blank, so there is too little to match."
    )


def test_a_region_is_the_work_for_shares_but_not_for_outlines(contain):
    result = contain(SOURCE, PAGE, WorkMarks(region=Box(0, 0, 0.5, 1)))
    [part] = result.parts
    assert (result.finding, "A’s region" in result.reason) == ("a_in_b", True)
    assert result.share_of_a == pytest.approx(1, abs=0.01)
    assert bounds(part.outline_a) == pytest.approx((0, 0, 0.5, 1), abs=0.01)
    assert bounds(part.outline_b) == pytest.approx((0.65, 0.1, 0.9, 0.55), abs=0.01)
    assert part.transform == "mirrored, 75% of the size"


def test_a_corrected_outline_is_carried_to_the_other_work(contain):
    result = contain(PAGE, SOURCE, None, WorkMarks(outline=LEFT_HALF))
    [part] = result.parts
    assert (result.finding, part.corrected) == ("partial", True)
    assert result.share_of_b == pytest.approx(0.5, abs=0.01)
    assert bounds(part.outline_a) == pytest.approx((0.65, 0.1, 0.9, 0.55), abs=0.01)
    assert len(result.curves.parts) == len(result.curves.capacity)
    assert "analyst’s outline" in result.reason


def test_an_outline_leads_the_search_to_a_detail_that_it_set_aside(toolkit):
    detail = scene(7, (90, 75), 40)
    a, b = (picture_work(pasted(scene(seed), detail, (40, 150))) for seed in (4, 5))
    outline = ((0.1, 0.5), (0.325, 0.5), (0.325, 0.75), (0.1, 0.75))
    assert not reproduced(a.picture, b.picture).parts
    [part] = locate_marked(a, b, Marks(WorkMarks(outline=outline)), toolkit).parts
    assert bounds(part.outline_b) == pytest.approx((40, 150, 130, 225), abs=2)


@pytest.mark.model
def test_an_outline_alone_makes_no_match(contain):
    result = contain(
        SOURCE, PAGE, None, WorkMarks(outline=((0, 0.6), (0.5, 0.6), (0.5, 1), (0, 1)))
    )
    assert (result.finding, result.parts, result.share_of_b) == ("indeterminate", (), 0)


@pytest.mark.parametrize(
    "outline", [(), ((0, 0), (1, 1)), ((0, 0), (9, 0), (9, 9)), ((0, 0), (0.5, 0.5), (1, 1))]
)
def test_an_outline_that_is_no_shape_is_refused(contain, outline):
    with pytest.raises(ForensicsError, match="The outline on picture"):
        contain(SOURCE, PAGE, WorkMarks(outline=outline))


def test_the_model_sees_the_matched_part_turned_back():
    a, part_of_b = matched_views(reproduced(SOURCE, PAGE))
    assert a.picture == SOURCE
    assert difference(part_of_b.picture, SOURCE) < 4


def test_parts_that_were_set_apart_are_put_together_again():
    page = pasted(scene(2, (600, 500), 120), SOURCE.crop((0, 0, 200, 300)), (380, 180))
    page = pasted(page, SOURCE.crop((200, 0, 400, 300)), (20, 20))
    assert difference(matched_views(reproduced(SOURCE, page))[1].picture, SOURCE) < 6


def test_a_focus_or_a_protocol_does_not_move_the_curves_from_their_thresholds():
    asked = Settings(seed=3, focus="style", prompt="Why?", protocol="paper", samples=50, c_max=2)
    assert curve_settings(asked) == curve_settings(Settings(seed=3))
    assert curve_settings(asked).seed == 3


def test_descriptions_that_differ_withhold_a_reproduction_and_not_contours(contain, monkeypatch):
    far = DirectedCurves((0, 1), (2, 2), (2, 2))
    monkeypatch.setattr(containment, "part_curves", lambda *_: [far])
    redrawn = edits.repainted(SOURCE, np.random.default_rng(0))
    found = [contain(SOURCE, other) for other in (PAGE, redrawn)]
    assert [(one.finding, one.match) for one in found] == [
        ("indeterminate", "reproduction"),
        ("same", "contours"),
    ]
