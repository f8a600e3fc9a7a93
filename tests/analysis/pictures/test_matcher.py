"""The kinds of match: what is derived, what is only alike, and what is only the setting."""

import numpy as np
import pytest
from PIL import Image, ImageDraw, ImageOps

from forensics_app.analysis.pictures.containment import matched_part
from forensics_app.analysis.pictures.locate import locate
from forensics_app.ccdae.warp import warp_of
from forensics_app.validation.containment import edits
from tests.analysis.pictures import disguises as d
from tests.analysis.pictures.scenes import bounds, canvas, pasted, reproduced, scene

SOURCE = scene(1, shapes=120)


@pytest.mark.parametrize("shown", [d.on_mug, d.on_cloth, d.on_wall])
def test_a_design_on_a_thing_is_reproduced_whole(shown):
    location = reproduced(SOURCE, shown(SOURCE))
    assert (location.finding, location.match) == ("a_in_b", "reproduction")
    assert location.shares[0] > 0.85


def test_the_stored_warp_follows_the_cylinder_from_either_side():
    location = reproduced(SOURCE, d.on_mug(SOURCE))
    across = np.linspace(0.05, 0.95, 7)
    angle = (across - 0.5) * 2.24
    on_a = np.c_[across, np.full(7, 0.5)]
    on_b = np.c_[
        110 + 115 * (1 + np.sin(angle) / 0.9), 105 + 220 * (0.5 + 0.06 * np.cos(angle)) / 1.06
    ]
    forth, back = (matched_part(one.parts[0], one) for one in (location, location.swapped()))
    assert "bent" in forth.transform
    assert warp_of(forth).transform(on_a) * (480, 400) == pytest.approx(on_b, abs=2)
    assert warp_of(back).transform(on_b / (480, 400)) == pytest.approx(on_a, abs=0.015)


@pytest.mark.parametrize(
    "disguise",
    [d.posterised, d.halftone, d.overpainted, lambda p: d.overpainted(d.posterised(p))],
)
def test_a_picture_that_has_lost_its_surface_is_still_found_firmly(disguise):
    assert reproduced(SOURCE, disguise(SOURCE)).finding == "same"


def test_a_freehand_copy_on_a_page_is_found_by_its_contours():
    rng = np.random.default_rng(0)
    copy = ImageOps.mirror(d.posterised(edits.repainted(SOURCE, rng))).resize((280, 210))
    location = reproduced(SOURCE, pasted(edits.printed_page((640, 480), rng), copy, (300, 200)))
    assert (location.finding, location.match) == ("a_in_b", "contours")
    assert bounds(location.parts[0].outline_b) == pytest.approx((300, 200, 580, 410), abs=20)


def test_each_piece_of_an_overpainted_collage_is_found():
    collage = scene(7, (560, 420), 50)
    collage = pasted(collage, SOURCE.crop((0, 0, 190, 300)), (340, 90))
    collage = pasted(collage, SOURCE.crop((210, 60, 400, 260)).rotate(90, expand=True), (40, 40))
    location = reproduced(SOURCE, d.overpainted(collage))
    assert (location.finding, location.match, len(location.parts)) == ("partial", "reproduction", 2)


def test_line_art_is_matched_whatever_the_pen_and_only_to_itself():
    bold = d.on_white(d.doodle(1, width=18))
    location = reproduced(bold, d.on_white(d.doodle(1, width=4, ink="navy")))
    assert (location.finding, location.match) == ("same", "contours")
    assert not reproduced(bold, d.on_white(d.doodle(2, width=4))).parts


def test_a_design_with_a_clear_ground_is_found_over_a_busy_picture():
    art = d.doodle(3, width=10)
    location = reproduced(d.on_white(art), d.laid_on(scene(5, (520, 420)), art, (150, 60)))
    assert (location.finding, location.match) == ("a_in_b", "reproduction")


def test_a_second_viewpoint_is_a_scene_and_gives_no_finding():
    location = reproduced(scene(1), d.second_viewpoint(scene(1)))
    assert (location.finding, location.match) == ("indeterminate", "scene")


PAGE = edits.printed_page((520, 400), np.random.default_rng(0))


@pytest.mark.parametrize("shown", [d.on_mug, d.on_cloth, lambda p: d.listing(p, PAGE)])
def test_two_designs_in_one_setting_share_only_the_setting(shown):
    location = reproduced(shown(SOURCE), shown(scene(2, shapes=120)))
    assert (location.finding, location.set_aside in ("mock-up", "frame")) == ("none", True)


def test_a_redrawn_design_is_found_within_a_shared_setting():
    redrawn = d.posterised(edits.repainted(SOURCE, np.random.default_rng(0)))
    location = reproduced(d.listing(SOURCE, PAGE), d.listing(redrawn, PAGE))
    assert (location.finding, location.match) == ("partial", "contours")
    assert bounds(location.parts[0].outline_a) == pytest.approx((74, 124, 314, 304), abs=30)


def test_one_design_in_one_setting_is_still_the_same():
    assert reproduced(d.on_mug(SOURCE), d.on_mug(SOURCE).resize((360, 300))).finding == "same"


def test_the_picture_of_two_memes_is_their_match():
    memes = (
        d.captioned(SOURCE, words) for words in (("ONE DOES", "NOT"), ("WHEN THE", "BUS IS LATE"))
    )
    assert reproduced(*memes).finding == "same"


def test_the_repeats_of_a_motif_are_counted():
    location = reproduced(d.tile(1), d.pattern(d.tile(1), 4))
    [part] = (matched_part(part, location) for part in location.parts)
    assert (location.match, location.shares[1] > 0.85) == ("reproduction", True)
    assert "repeated about 16 times in B" in part.transform
    assert len(part.repeats_b) == 15


def disc(ink, margin):
    picture = Image.new("RGB", (300, 300), "white")
    ImageDraw.Draw(picture).ellipse((margin, margin, 300 - margin, 300 - margin), ink)
    return picture


@pytest.mark.parametrize(
    "pair",
    [(d.pattern(d.tile(1), 4), d.pattern(d.tile(2), 4)), (disc("red", 40), disc("black", 70))],
)
def test_an_ill_determined_map_is_indeterminate(toolkit, monkeypatch, pair):
    for stage in ("first_look", "find_layouts"):  # a layout would be indeterminate too
        monkeypatch.setattr(f"forensics_app.analysis.pictures.locate.{stage}", lambda *_: [])
    location = locate(canvas(pair[0]), canvas(pair[1]), toolkit)
    assert location.finding == "indeterminate"
    assert "shifted or turned" in location.obstacle


def test_a_small_picture_is_found_in_a_long_screenshot(toolkit):
    screens = [edits.printed_page((420, 700), np.random.default_rng(n)) for n in range(2)]
    long = Image.fromarray(np.concatenate([np.asarray(screens[n % 2]) for n in range(14)]))
    location = locate(
        canvas(SOURCE), canvas(pasted(long, SOURCE.resize((120, 90)), (150, 7000))), toolkit
    )
    assert (location.finding, location.match) == ("a_in_b", "reproduction")
    found = np.array(matched_part(location.parts[0], location).outline_b) * long.size
    assert bounds(found) == pytest.approx((150, 7000, 270, 7090), abs=6)
