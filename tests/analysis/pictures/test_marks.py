import numpy as np
import pytest

from forensics_app.analysis.pictures.marks import marked_picture
from forensics_app.ccdae import geometry
from forensics_app.records.errors import ForensicsError
from forensics_app.records.regions import Box, WorkMarks
from forensics_app.records.work import picture_work
from tests.analysis.pictures.scenes import bounds, canvas, pasted, scene


def test_an_unmarked_picture_is_the_work_itself():
    work = picture_work(scene(1))
    assert marked_picture(work, WorkMarks(outline=((0, 0), (1, 0), (1, 1)))) is work


def test_a_region_is_cut_out_and_keeps_the_hash_of_its_file():
    work = picture_work(scene(1))
    seen = marked_picture(work, WorkMarks(region=Box(0.1, 0.3, 0.6, 0.7)))
    assert seen.picture.tobytes() == work.picture.crop((40, 90, 240, 210)).tobytes()
    assert seen.sha256 == work.sha256
    assert seen.digest != work.digest


@pytest.mark.parametrize("region", [None, Box(0.3, 0.25, 1, 1)])
def test_nothing_under_touching_masks_reaches_the_model(region):
    marks = WorkMarks(region, (Box(0.25, 0.2, 0.5, 0.6), Box(0.5, 0.2, 0.75, 0.6)))
    one, other = (pasted(scene(1), scene(seed, (200, 120)), (100, 60)) for seed in (2, 3))
    work = picture_work(one)
    assert marked_picture(work, marks).digest == marked_picture(picture_work(other), marks).digest
    assert work.picture.tobytes() == one.tobytes()


def test_a_region_thinner_than_a_pixel_keeps_one():
    marks = WorkMarks(region=Box(0.99999, 0.5, 1, 0.50001))
    assert marked_picture(picture_work(scene(1)), marks).picture.size == (1, 1)


@pytest.mark.parametrize("box", [Box(0.5, 0, 0.2, 1), Box(0, 0, 40, 30), Box(0, np.nan, 1, 1)])
def test_a_box_that_is_not_in_the_picture_is_refused(box):
    with pytest.raises(ForensicsError, match="fractions from 0 to 1"):
        marked_picture(picture_work(scene(1)), WorkMarks(masks=(box,)))


def test_a_canvas_leads_back_to_its_place_in_the_whole_work():
    cut = canvas(scene(1), WorkMarks(Box(0.1, 0.3, 0.6, 0.7), (Box(0, 0, 0.35, 1),)))
    assert bounds(geometry.transform(cut.to_work, cut.frame)) == pytest.approx((0.1, 0.3, 0.6, 0.7))
    assert cut.hidden.mean() == pytest.approx(0.5, abs=0.01)
