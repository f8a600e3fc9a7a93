import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from forensics_app.ccdae import geometry

SQUARE = geometry.rectangle(0, 0, 1, 1)
corners = st.lists(st.tuples(st.integers(-5, 15), st.integers(-5, 15)), min_size=3, max_size=8)


@given(st.booleans(), st.floats(-179, 179), st.floats(0.05, 20), st.floats(1, 3))
def test_a_map_comes_apart_into_what_it_was_made_of(mirrored, turn, scale, stretch):
    cos, sin = np.cos(np.radians(turn)), np.sin(np.radians(turn))
    rotation = np.array([[cos, -sin, 7], [sin, cos, -3], [0, 0, 1]])
    across, down = scale * stretch**0.5, scale / stretch**0.5
    mapping = rotation @ geometry.scaling(-across if mirrored else across, down)
    pose = geometry.pose_of(mapping, np.array([2.0, 5.0]))
    assert pose.mirrored == mirrored
    assert (pose.turn, pose.scale, pose.stretch) == pytest.approx((turn, scale, stretch), abs=1e-6)


@given(corners)
def test_clipping_leaves_the_area_that_counting_finds(points):
    outline = geometry.hull(np.array(points) / 10)
    clipped = geometry.area(geometry.clip(outline, SQUARE))
    assert clipped == pytest.approx(geometry.covered_share([outline]), abs=0.005)


def test_overlapping_outlines_are_counted_once():
    outlines = [geometry.rectangle(0, 0, 0.6, 0.5), geometry.rectangle(0.4, 0, 1, 0.5)]
    assert geometry.covered_share(outlines) == pytest.approx(0.5, abs=0.003)


def test_clipping_through_a_map_holds_where_the_other_frame_passes_the_horizon():
    mapping = np.array([[1, 0, 0], [0, 1, 0], [0.5, 0, 1]])  # no x is carried beyond 2
    clipped = geometry.clip(SQUARE, geometry.rectangle(0.4, -9, 9, 9), mapping)
    assert geometry.area(clipped) == pytest.approx(0.5)


def test_the_linear_part_of_a_homography_is_its_derivative():
    mapping, point = np.array([[1.2, 0.1, 4], [0.2, 0.9, 3], [0.01, 0.02, 1]]), np.array([3.0, 8.0])
    steps = geometry.transform(mapping, point + 1e-6 * np.eye(2)) - geometry.transform(
        mapping, point[None]
    )
    assert geometry.linear_part(mapping, point) == pytest.approx(steps.T / 1e-6, abs=1e-5)


BOXES = st.tuples(*[st.integers(0, 10)] * 2, *[st.integers(1, 10)] * 2).map(
    lambda b: np.array([b[0], b[1], b[0] + b[2], b[1] + b[3]])
)


@given(BOXES, BOXES)
def test_the_overlap_of_boxes_is_that_of_their_cells(one, other):
    cells = np.zeros((2, 20, 20), bool)
    for grid, (left, top, right, bottom) in zip(cells, (one, other), strict=True):
        grid[top:bottom, left:right] = True
    shared, areas = cells.all(axis=0).sum(), cells.sum(axis=(1, 2))
    assert geometry.box_overlap(one, other) == pytest.approx(shared / areas.max())
    assert geometry.box_overlap(one, other, np.minimum) == pytest.approx(shared / areas.min())
    assert geometry.share_of_box(cells[0], other / 20) == pytest.approx(shared / areas[1])
