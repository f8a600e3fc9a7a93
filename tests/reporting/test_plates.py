import io
import math
from dataclasses import replace
from itertools import combinations

import numpy as np
import pytest
from PIL import Image

from forensics_app.reporting.assets import Assets
from forensics_app.reporting.plates import (
    TAG_RADIUS,
    aligned,
    change_callouts,
    overlay_plates,
    plate,
    tag_places,
)
from tests import builders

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
    changes = change_callouts(right_half, 1, "A")
    in_a, _, _ = overlay_plates(Assets(), (A, B), right_half, (240, 360), (9, 9), changes)
    sail, _ = in_a.callouts[0]
    assert sail.outline[0] == pytest.approx(((0.72 - 0.5) * 480, 0.54 * 360))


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
