import numpy as np
import pytest
from PIL import Image, ImageDraw, ImageOps

from forensics_app.analysis.pictures.containment import matched_part
from forensics_app.analysis.pictures.features import find_keypoints
from forensics_app.analysis.pictures.points import turned_descriptors
from forensics_app.ccdae import geometry
from forensics_app.ccdae.geometry import warped
from forensics_app.records.regions import Box, WorkMarks
from forensics_app.validation.containment import edits
from forensics_app.validation.containment.cases import furnished_case
from tests.analysis.pictures.scenes import bounds, pasted, reproduced, scene

SOURCE = scene(1)
CROP = SOURCE.crop((100, 60, 340, 240))
PAGE = scene(2, (600, 500), shapes=120)


def records(location):
    return [matched_part(part, location) for part in location.parts]


@pytest.mark.parametrize(("mirrored", "negative"), [(True, False), (False, True), (True, True)])
def test_turned_descriptors_equal_those_of_the_turned_picture(mirrored, negative):
    pixels = np.asarray(scene(3, (257, 257)))  # every octave keeps its first and last column
    turned = pixels[:, ::-1] if mirrored else pixels
    plain = find_keypoints(np.ascontiguousarray(255 - turned if negative else turned))
    found = find_keypoints(pixels)
    fast = turned_descriptors(found.descriptors, mirrored, negative).astype(float)
    misses = [np.linalg.norm(plain.descriptors - row, axis=1).min() for row in fast]
    assert np.median(misses) < 0.03 * np.linalg.norm(fast, axis=1).mean()


@pytest.mark.parametrize(
    ("disguise", "words"),
    [
        (lambda p: p, "the same size"),
        (lambda p: ImageOps.mirror(p).resize((120, 90)), "mirrored, 50% of the size"),
        (ImageOps.flip, "mirrored top to bottom, the same size"),
        (lambda p: p.rotate(-90, expand=True), "turned 90° clockwise, the same size"),
        (lambda p: p.resize((720, 540)), "3.0 times the size"),
        (lambda p: p.resize((312, 180)), "114% of the size, stretched by 30%"),
        (lambda p: p.convert("L"), "the same size, colour removed"),
        (ImageOps.invert, "the same size, in negative"),
    ],
)
def test_a_disguised_crop_is_outlined_and_its_disguise_named(disguise, words):
    location = reproduced(SOURCE, disguise(CROP))
    [part] = records(location)
    assert location.finding == "b_in_a"
    assert location.shares == pytest.approx((0.36, 1), abs=0.02)
    assert bounds(part.outline_a) == pytest.approx((0.25, 0.2, 0.85, 0.8), abs=0.01)
    assert (part.transform, part.changes, part.homography) == (words, (), ())


def test_the_affine_map_carries_fractions_of_a_to_fractions_of_b():
    [part] = records(reproduced(SOURCE, pasted(PAGE, SOURCE.resize((200, 150)), (300, 100))))
    assert part.affine == pytest.approx((1 / 3, 0, 0.5, 0, 0.3, 0.2), abs=0.005)


def test_a_picture_photographed_at_an_angle_is_followed_to_its_corners():
    view = np.array([[1.2, 0.05, 40], [0.15, 1.1, 30], [0.0009, 0, 1]])
    outline = geometry.transform(view, geometry.rectangle(0, 0, 400, 300)) / PAGE.size
    photograph = PAGE.copy()
    photograph.paste(
        Image.fromarray(warped(np.asarray(SOURCE), view, PAGE.size)),
        mask=Image.fromarray(geometry.fill([outline], PAGE.size[::-1])),
    )
    location = reproduced(SOURCE, photograph)
    [part] = records(location)
    assert location.finding == "a_in_b"
    assert "in perspective" in part.transform
    corners = geometry.transform(
        np.reshape(part.homography, (3, 3)), geometry.rectangle(0, 0, 1, 1)
    )
    assert corners == pytest.approx(outline, abs=0.01)


def test_a_piece_of_one_picture_in_another_is_partial():
    location = reproduced(SOURCE, pasted(PAGE, CROP, (200, 200)))
    assert location.finding == "partial"
    assert location.shares == pytest.approx((0.36, 0.144), abs=0.04)


def test_halves_that_are_set_apart_are_two_parts_and_all_of_the_work():
    page = pasted(PAGE, SOURCE.crop((0, 0, 200, 300)), (380, 180))
    page = pasted(page, ImageOps.mirror(SOURCE.crop((200, 0, 400, 300))), (20, 20))
    location = reproduced(SOURCE, page)
    assert (location.finding, len(location.parts)) == ("a_in_b", 2)
    assert location.shares == pytest.approx((1, 0.4), abs=0.04)


def test_a_work_that_appears_twice_is_found_twice():
    small = SOURCE.resize((240, 180))
    location = reproduced(SOURCE, pasted(pasted(PAGE, small, (10, 10)), small, (330, 300)))
    assert len(location.parts) == 2
    assert location.shares == pytest.approx((1, 0.288), abs=0.02)


def test_plain_margins_do_not_make_a_whole_copy_partial():
    location = reproduced(ImageOps.expand(SOURCE, 60, "white"), pasted(PAGE, SOURCE, (100, 100)))
    assert location.finding == "a_in_b"
    assert location.shares[0] < 0.7


def test_a_rim_that_a_frame_covers_is_neither_taken_nor_a_change():
    framed = ImageOps.expand(SOURCE.crop((0, 0, 384, 300)), 30, "white")
    location = reproduced(SOURCE, framed)
    assert location.shares[0] == pytest.approx(0.96, abs=0.03)
    assert not location.parts[0].changes


def test_omitted_added_and_altered_areas_are_told_apart():
    a, b = SOURCE.copy(), pasted(SOURCE, scene(9).crop((0, 0, 70, 70)), (280, 190))
    ImageDraw.Draw(b).rectangle((40, 40, 110, 110), "grey")
    ImageDraw.Draw(a).rectangle((250, 40, 320, 110), "grey")
    [part] = records(reproduced(a, b))
    found = {
        change.kind: bounds(np.array(change.outline_b) * (400, 300)) for change in part.changes
    }
    assert len(part.changes) == 3
    assert found["omitted"] == pytest.approx((40, 40, 110, 110), abs=12)
    assert found["added"] == pytest.approx((250, 40, 320, 110), abs=12)
    assert found["altered"] == pytest.approx((280, 190, 350, 260), abs=12)


def test_a_masked_caption_is_no_change():
    captioned = pasted(SOURCE, scene(9, (200, 45)), (100, 210))
    assert reproduced(SOURCE, captioned).parts[0].changes
    marks = WorkMarks(masks=(Box(0.25, 0.7, 0.75, 0.85),))
    assert not reproduced(SOURCE, captioned, None, marks).parts[0].changes


def test_a_mask_over_all_that_is_shared_leaves_no_match():
    marks = WorkMarks(masks=(Box(0.3, 0.38, 0.75, 0.78),))
    assert not reproduced(SOURCE, pasted(PAGE, CROP, (200, 200)), None, marks).parts


@pytest.mark.parametrize(
    ("furniture", "set_aside"),
    [
        ("frame", "frame"),
        ("logo", "mark"),
        ("watermark", "mark"),
        ("border", None),
        ("sky", None),
    ],
)
def test_shared_furniture_is_no_reproduction(furniture, set_aside):
    a, b = scene(4, shapes=40), scene(5, shapes=40)
    case = furnished_case(a, b, furniture, np.random.default_rng(1))
    location = reproduced(case.a, case.b)
    assert (location.finding, location.set_aside) == ("none", set_aside)


def test_a_copy_is_still_found_in_a_shared_frame_and_under_a_shared_watermark():
    for furniture in ("frame", "watermark"):
        case = furnished_case(SOURCE, SOURCE, furniture, np.random.default_rng(1))
        assert reproduced(case.a, case.b).finding == "same"


@pytest.mark.parametrize(("style", "set_aside"), [(0, "mark"), (3, "watermark")])
def test_a_watermark_over_two_plain_skies_is_no_reproduction(style, set_aside):
    a, b = (edits.under_sky(scene(seed), np.random.default_rng(1)) for seed in (4, 5))
    case = furnished_case(a, b, "watermark", np.random.default_rng(style))
    location = reproduced(case.a, case.b)
    assert (location.finding, location.set_aside) == ("none", set_aside)


def test_a_line_drawing_is_not_taken_for_a_watermark():
    drawing = Image.new("RGB", (400, 300), "white")
    for path in np.random.default_rng(0).normal(0, 14, (30, 8, 2)).cumsum(axis=1):
        ImageDraw.Draw(drawing).line((path * 2 + (200, 150)).ravel().tolist(), "black", 2)
    assert reproduced(drawing, pasted(PAGE, drawing, (100, 100))).finding == "a_in_b"
    piece = drawing.crop((100, 60, 300, 240))
    assert reproduced(drawing, pasted(PAGE, piece, (100, 100))).finding == "partial"


def test_a_design_in_new_colours_is_a_reproduction():
    recoloured = Image.merge("RGB", [CROP.getchannel(name) for name in "GBR"])
    location = reproduced(SOURCE, recoloured)
    assert (location.finding, location.parts[0].colouring) == ("b_in_a", "recoloured")


def test_a_repainting_is_no_reproduction():
    assert reproduced(SOURCE, edits.repainted(SOURCE, np.random.default_rng(0))).match == "contours"
