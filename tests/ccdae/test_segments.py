import numpy as np
from hypothesis import given
from hypothesis import strategies as st
from scipy import ndimage

from forensics_app.ccdae.segments import merge_tree, salient_segments, unit


@given(st.integers(0, 999), st.integers(2, 6), st.integers(2, 6))
def test_every_region_is_connected_and_the_last_is_the_whole(seed, rows, columns):
    regions = merge_tree(unit(np.random.default_rng(seed).normal(size=(rows, columns, 4))))
    assert len(regions) == rows * columns - 1
    assert sorted(regions[-1]) == list(range(rows * columns))
    for members in regions:
        cells = np.isin(np.arange(rows * columns), members).reshape(rows, columns)
        assert ndimage.label(cells)[1] == 1


def test_two_things_on_a_ground_come_first():
    kinds = np.zeros((20, 20), int)
    kinds[3:8, 2:7], kinds[11:17, 10:16] = 1, 2
    grid = unit(np.eye(8)[kinds] + np.random.default_rng(0).normal(0, 0.05, (20, 20, 8)))
    found = salient_segments(grid, np.eye(3)[kinds], np.ones((20, 20)), 2)
    assert sorted(tuple(20 * one.box) for one in found) == [(2, 3, 7, 8), (10, 11, 16, 17)]
