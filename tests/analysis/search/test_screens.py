import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image, ImageOps

from forensics_app.analysis.pictures.points import turned_descriptors
from forensics_app.analysis.pictures.screen import PictureScreen
from forensics_app.analysis.pictures.screen_points import (
    Points,
    agreeing_points,
    find_points,
    likeness_of,
)
from forensics_app.analysis.search.funnel import best_of_many, nearest_of
from forensics_app.analysis.search.pacing import Pace, read_ahead
from forensics_app.analysis.search.screen import Scores, screening_order
from forensics_app.analysis.texts.align import prepare
from forensics_app.analysis.texts.screen import phrases_of, shared_phrases
from forensics_app.records.progress import Step, silent
from forensics_app.records.work import picture_work, text_work
from tests.analysis.pictures.disguises import halftone
from tests.analysis.pictures.scenes import pasted, scene
from tests.portfolios import tale


def found(picture, most=600):
    return find_points(np.asarray(picture), most)


def test_one_product_matches_as_a_plain_and_a_mirrored_product_do():
    a, b = found(scene(1)), found(ImageOps.mirror(scene(1)).rotate(10))

    def root(points):
        roots = np.c_[points["roots"] >> 4, points["roots"] & 15].astype(float)
        return roots / np.linalg.norm(roots, axis=1, keepdims=True)

    plain, turned = root(a) @ root(b).T, turned_descriptors(root(a), True, False) @ root(b).T
    assert likeness_of(Points(a), Points(b)) == pytest.approx(np.maximum(plain, turned), abs=1e-5)


def test_points_see_a_picture_that_is_on_a_page_twice():
    source, page = scene(1), scene(2, (900, 600))
    page = pasted(pasted(page, source, (10, 10)), source, (490, 290))
    own, both = Points(found(source)), Points(found(page, 2000))
    assert agreeing_points(own, both) == agreeing_points(both, own) >= 100


def test_points_see_a_turned_crop_and_a_small_mirrored_insert_and_no_stranger():
    source, page = scene(1), scene(2, (800, 600))
    insert = ImageOps.mirror(source).resize((196, 147))  # 6% of the page
    crop = source.crop((100, 80, 280, 210)).rotate(90, expand=True).resize((260, 360))
    copies = [Points(found(one, 2000)) for one in (crop, pasted(page, insert, (90, 300)))]
    assert min(agreeing_points(Points(found(source)), copy) for copy in copies) >= 15
    assert max(agreeing_points(Points(found(scene(3))), copy) for copy in copies) < 8


def test_a_blank_picture_has_no_points_and_matches_nothing():
    blank, other = Points(found(Image.new("RGB", (320, 2)))), Points(found(scene(1)))
    assert agreeing_points(blank, other) == agreeing_points(other, blank) == 0


def test_phrases_see_through_case_and_look_alike_letters():
    def phrases(text):
        return phrases_of(prepare(text_work(text)))

    disguised = f"{tale(2)} {tale(1, 2).upper().replace('O', 'О')} {tale(3)}"
    assert shared_phrases(phrases(disguised), phrases(tale(1))) >= 20
    assert shared_phrases(phrases(disguised), phrases(tale(4))) == 0
    assert shared_phrases(phrases("Too short."), phrases(tale(1))) == 0


@given(st.lists(st.integers(0, 60), max_size=120), st.sets(st.integers(0, 60), max_size=15))
def test_shared_phrases_are_counted_as_a_plain_loop_counts_them(row, others):
    close = {
        phrase
        for at, phrase in enumerate(row)
        if phrase in others
        and sum(near in others for near in row[max(at - 20, 0) : at + 21]) >= min(6, len(row))
    }
    assert shared_phrases(np.array(row, "u8"), np.array(list(others), "u8")) == len(close)


def test_shared_pixels_lead_even_if_few_and_then_parts_and_wholes_take_turns():
    scores = [Scores(4, 0.2, 0.2), Scores(0, 0.1, 0.9), Scores(0, 0.9, 0.1), Scores(30, 0.0, 0.0)]
    assert screening_order(scores, strong=8) == [3, 2, 1, 0]
    scores[3] = Scores(5, 0.0, 0.0)
    assert screening_order(scores, strong=8) == [3, 2, 1, 0]


def test_the_nearest_of_many_is_estimated_as_simulation_finds_it():
    rng = np.random.default_rng(0)
    least = rng.normal(1, 0.1, (4000, 300)).min(axis=1)
    for chance in (0.05, 0.5):
        estimate = nearest_of(300, rng.normal(1, 0.1, 20_000), chance)
        assert estimate == pytest.approx(np.quantile(least, chance), abs=0.01)


def test_too_few_works_give_no_baseline():
    baseline = best_of_many(20, [3] * 18, [1.0] * 18)
    assert (baseline.screen_score, baseline.usual_distance, baseline.rare_distance) == (None,) * 3
    assert best_of_many(20, [3] * 18 + [5], ()).screen_score == 5


def test_reading_keeps_its_order_and_stays_only_a_few_ahead():
    taken = []
    reads = read_ahead(str, (taken.append(n) or n for n in range(50)), threads=3, ahead=4)
    for expected, (item, read) in enumerate(reads):
        assert (item, read.result()) == (expected, str(expected))
        assert len(taken) <= expected + 5


def test_the_rate_leaves_out_pauses_and_what_was_already_known(monkeypatch):
    clock, steps = [0.0], []
    monkeypatch.setattr("forensics_app.analysis.search.pacing.time.monotonic", lambda: clock[0])

    def pausing(step):
        steps.append(step)
        clock[0] += 100

    pace = Pace(pausing, "Working", 50)
    pace.skip(40)
    clock[0] += 20
    pace.advance(2)
    assert steps[-1] == Step("Working", 42, 50, 0.1)
    assert steps[-1].speed == "6.0 a minute"


@pytest.mark.model
def test_the_screen_sees_the_lines_of_a_trimmed_and_mirrored_redrawing(toolkit):
    source = scene(1, shapes=120)
    redrawn = ImageOps.mirror(halftone(source)).crop((60, 45, 800, 600))
    screen = PictureScreen(toolkit)
    pictures = redrawn, scene(2, shapes=120), source
    query, *works = (screen.prepare(picture_work(one))(silent) for one in pictures)
    scores = [screen.query(query).score(index) for index in works]
    assert scores[0].lines == 0 < scores[1].lines
    assert screening_order([Scores(0, 0.9, 0.9), Scores(0, 0.1, 0.1, 0.4)], strong=8) == [1, 0]
