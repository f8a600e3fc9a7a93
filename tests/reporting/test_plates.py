import io
import math
from dataclasses import replace
from itertools import combinations

import numpy as np
import pytest
from PIL import Image, ImageDraw

from forensics_app.reporting.assets import Assets
from forensics_app.reporting.plates import (
    TAG_RADIUS,
    aligned,
    crop,
    line_overlay,
    overlay_plates,
    plate,
    repeats,
    tag_places,
)
from tests import builders, elements

A, B = builders.lighthouse().picture, builders.poster().picture
PART = builders.picture_containment().parts[0]


def differing(one, other):
    difference = np.asarray(one.convert("RGB"), int) - np.asarray(other.convert("RGB"), int)
    return np.abs(difference).max(axis=2) > 60


def test_aligning_undoes_the_mirroring_and_leaves_only_what_was_added():
    rows, columns = np.nonzero(differing(A, aligned(A, B, PART)))
    sail = PART.changes[0].outline_a
    assert len(rows) > 1000
    assert sail[0][0] <= columns.min() / A.width < columns.max() / A.width <= sail[2][0]
    assert sail[0][1] <= rows.min() / A.height < rows.max() / A.height <= sail[2][1]


def test_aligning_does_not_depend_on_the_pictures_sizes():
    small = A.reduce(3)
    assert differing(small, aligned(small, B, PART)).mean() < 0.03


def test_a_homography_is_preferred_and_what_b_lacks_is_transparent():
    ramp = Image.linear_gradient("L").convert("RGB")
    tilted = replace(PART, homography=(2, 0, 0, 0, 1, 0, 0, 1, 1))
    moved = aligned(ramp, ramp, tilted)
    assert moved.getpixel((20, 128))[0] == pytest.approx(256 * 0.5 / 1.5, abs=1.5)
    assert moved.getpixel((250, 10))[3] == 0


def test_changes_keep_their_place_when_the_part_is_cut_out():
    right_half = replace(PART, outline_a=builders.outline(0.5, 0, 1, 1))
    in_a, _, _ = overlay_plates(Assets(), (A, B), right_half, 240, 360, PART.changes)
    sail, _ = in_a.callouts[0]
    assert sail.outline[0] == pytest.approx(((0.72 - 0.5) * 480, 0.54 * 360))


def test_an_element_of_a_mirrored_copy_is_cut_out_the_right_way_round():
    cliff = elements.of_pictures()[1]
    in_a, in_b = crop(A, cliff.a.outline), crop(B, cliff.b.outline)
    assert differing(in_a, in_b.resize(in_a.size)).mean() < 0.03
    as_it_lies = crop(B, cliff.b.outline, upright=False)
    assert differing(in_a, as_it_lies.resize(in_a.size)).mean() > 0.1


def test_tags_of_outlines_in_one_corner_stay_apart_and_inside():
    places = tag_places([builders.outline(0, 0, 3, 3)] * 6, 200, 100)
    assert all(math.dist(*pair) >= 2 * TAG_RADIUS for pair in combinations(places, 2))
    assert all(min(place) >= TAG_RADIUS for place in places)


def test_a_large_scan_is_reduced_and_carries_none_of_its_metadata():
    scan = A.resize((4000, 3000))
    scan.info["comment"] = b"private remark"
    assets = Assets()
    printed = plate(assets, scan, 144, 500)
    data, _ = assets.files[printed.url]
    assert (printed.width, printed.height) == pytest.approx((144, 108))
    assert Image.open(io.BytesIO(data)).size == (600, 450)
    assert b"private remark" not in data


def test_the_line_overlay_parts_where_one_picture_has_a_line_of_its_own():
    a, b = Image.new("RGB", (500, 500), "white"), Image.new("RGBA", (500, 500), "navy")
    for picture, ink, own in (a, "red", (50, 400, 150, 450)), (b, "yellow", (350, 400, 450, 450)):
        ImageDraw.Draw(picture).ellipse((100, 50, 400, 300), ink)
        ImageDraw.Draw(picture).rectangle(own, ink)
    drawing = np.asarray(line_overlay(a, b), int)
    areas = drawing[:700], drawing[700:, :500], drawing[700:, 500:]
    [shared], [in_a], [in_b] = (np.unique(area[area.sum(2) < 765], axis=0) for area in areas)
    assert shared.sum() == 0
    assert (in_a.argmax(), in_b.argmax()) == (2, 0)  # blue, and orange


def test_scattered_repeats_are_each_outlined_and_a_dense_pattern_once():
    def cells(step):
        corners = [(x * step, y * step) for x, y in np.ndindex(3, 3)]
        first, *rest = (
            ((x, y), (x + 0.2, y), (x + 0.2, y + 0.2), (x, y + 0.2)) for x, y in corners
        )
        return replace(PART, outline_b=first, repeats_b=tuple(rest))

    assert [len(repeats(cells(step), "B")) for step in (0.2, 0.4)] == [1, 8]
    assert repeats(cells(0.2), "A") == []
