import numpy as np
import pytest
from PIL import Image, ImageOps

from forensics_app.analysis.pictures.locate import locate
from forensics_app.analysis.pictures.located import SetAside
from forensics_app.analysis.pictures.matcher import Matcher
from forensics_app.analysis.pictures.patch_maps import PatchMatches, match_patches
from forensics_app.ccdae import geometry
from forensics_app.intake.read import read_work
from forensics_app.validation.containment import edits
from forensics_app.validation.containment.cases import furnished_case
from tests.analysis.pictures.disguises import pattern, tile
from tests.analysis.pictures.scenes import canvas, pasted, scene

SOURCE = scene(1)


def test_patches_match_as_a_plain_search_for_mutual_nearest_does():
    rng = np.random.default_rng(0)
    a, b = (v / np.linalg.norm(v, axis=2, keepdims=True) for v in rng.normal(size=(2, 5, 6, 8)))
    usable_a, usable_b = rng.random((2, 5, 6)) > 0.2
    places_a, places_b = ([tuple(p) for p in np.argwhere(u)] for u in (usable_a, usable_b))
    plain = []
    for p in places_a:
        q = max(places_b, key=lambda q: a[p] @ b[q])
        if p == max(places_a, key=lambda other: a[other] @ b[q]) and a[p] @ b[q] > 0.5:
            plain.append([p[1], p[0], q[1], q[0]])
    found = match_patches(a, b, usable_a, usable_b)
    assert plain
    assert (np.c_[found.a, found.b] - 0.5).tolist() == plain


def test_a_mirrored_map_is_found_among_twice_as_many_stray_matches():
    rng, truth = np.random.default_rng(0), geometry.scaling(-0.8, 0.9, 18, 1)
    a = rng.uniform(0, 20, (90, 2))
    b = np.r_[geometry.transform(truth, a[:30]), rng.uniform(0, 20, (60, 2))]
    assert PatchMatches(a, b).best_map() == pytest.approx(truth, abs=0.15)


@pytest.mark.parametrize(
    ("picture", "reason"),
    [
        (Image.new("RGB", (500, 400), "white"), "B is blank or nearly blank"),
        (ImageOps.expand(Image.new("RGB", (250, 250), "skyblue"), 2), "B is blank or nearly blank"),
        (Image.linear_gradient("L"), "B is blank or nearly blank"),
        (
            pasted(Image.new("RGB", (900, 900)), scene(1, (30, 30)), (50, 50)),
            "B is blank or nearly",
        ),
        (scene(1, (1, 1)), "B measures only 1 by 1 pixels"),
        (scene(1, (3000, 5)), "B measures only 3000 by 5 pixels"),
    ],
)
def test_a_picture_with_too_little_in_it_is_indeterminate(toolkit, picture, reason):
    location = locate(canvas(SOURCE), canvas(picture), toolkit)
    assert location.finding == "indeterminate"
    assert location.obstacle.startswith(reason)


def test_a_blank_picture_is_not_the_same_as_itself(toolkit):
    blank = canvas(Image.new("RGB", (500, 400), "white"))
    assert locate(blank, blank, toolkit).finding == "indeterminate"


def test_a_swap_mirrors_the_result(toolkit):
    a, b = (
        canvas(SOURCE),
        canvas(edits.lettered(SOURCE, np.random.default_rng(0)).crop((0, 0, 330, 240))),
    )
    forth, back = locate(a, b, toolkit), locate(b, a, toolkit)
    assert (forth.finding, back.finding) == ("b_in_a", "a_in_b")
    assert forth.shares == back.shares[::-1]
    assert forth.parts[0].warp.matrix @ back.parts[0].warp.matrix == pytest.approx(np.eye(3))


def test_a_thumbnail_is_found_in_a_large_scan(toolkit):
    scan = SOURCE.resize((6000, 4500), Image.Resampling.BILINEAR)
    location = locate(canvas(scan), canvas(SOURCE.crop((0, 0, 200, 150)).resize((80, 60))), toolkit)
    assert location.finding == "b_in_a"
    assert location.shares == pytest.approx((0.25, 1), abs=0.03)


def test_a_thumbnail_of_48_pixels_is_still_a_reproduction(toolkit):
    location = locate(
        canvas(scene(6, shapes=60)), canvas(scene(6, shapes=60).resize((48, 36))), toolkit
    )
    assert (location.finding, location.parts[0].match) == ("same", "reproduction")


def test_a_mirrored_repainting_on_a_page_has_the_same_contours(toolkit):
    source = scene(6, shapes=60)
    copy = ImageOps.mirror(edits.repainted(source, np.random.default_rng(0)))
    page = pasted(edits.printed_page((640, 480), np.random.default_rng(0)), copy, (200, 140))
    location = locate(canvas(source), canvas(page), toolkit)
    [part] = location.parts
    assert (location.finding, part.match) == ("a_in_b", "contours")
    assert location.shares == pytest.approx((1, 0.39), abs=0.1)
    assert geometry.pose_of(part.warp.matrix, np.zeros(2)).mirrored


@pytest.mark.model
@pytest.mark.parametrize("furniture", ["frame", "border"])
def test_shared_furniture_does_not_come_back_as_a_layout(toolkit, furniture):
    case = furnished_case(scene(4), scene(5), furniture, np.random.default_rng(1))
    assert locate(canvas(case.a), canvas(case.b), toolkit).finding == "none"


@pytest.mark.model
def test_to_find_nothing_in_a_tiny_picture_is_indeterminate(toolkit):
    location = locate(canvas(scene(4)), canvas(scene(5, (40, 30))), toolkit)
    assert location.finding == "indeterminate"
    assert "B is too small" in location.obstacle


@pytest.mark.model
def test_the_cover_of_la_mer_has_the_contours_of_hokusai_s_wave(toolkit, evaluation_data):
    a, b = (
        canvas(read_work(evaluation_data / "artworks" / "images" / name).picture)
        for name in ("katsushika-hokusai_great-wave.jpg", "durand-edition_la-mer.jpg")
    )
    [part] = locate(a, b, toolkit).parts
    assert part.match == "contours"


@pytest.mark.model
def test_a_similar_layout_is_a_lead_with_its_place_and_no_finding(toolkit):
    location = locate(*(canvas(pattern(tile(seed), 4)) for seed in (1, 2)), toolkit)
    assert (location.finding, location.match) == ("indeterminate", "layout")
    assert location.extent == "same"
    [part] = location.parts
    assert all(geometry.share_within([part.outline_a], area) == 1 for _, area in part.changes)


@pytest.mark.parametrize(
    ("other", "marks", "finding"),
    [
        (ImageOps.mirror(SOURCE), 3, "indeterminate"),
        (SOURCE.rotate(1), 2, "none"),
        (scene(2), 3, "none"),
    ],
)
def test_a_layout_under_many_marks_is_in_doubt(toolkit, monkeypatch, other, marks, finding):
    def all_masked(matcher):
        everywhere = (np.ones_like(one.detail) for one in (matcher.a, matcher.b))
        matcher.by_points, matcher.set_aside = [], [SetAside("mark", *everywhere)] * marks

    monkeypatch.setattr(Matcher, "search", all_masked)
    location = locate(canvas(SOURCE), canvas(other), toolkit)
    assert (location.finding, location.parts) == (finding, ())
