"""Contour fields, warps and their dense alignment."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from forensics_app.ccdae import geometry
from forensics_app.ccdae.contours import (
    contour_field,
    distinct_agreement,
    mirrored_field,
    shifted_agreement,
)
from forensics_app.ccdae.dense import Freedom, align
from forensics_app.ccdae.warp import NODES, Warp, grid_nodes
from tests.analysis.pictures.scenes import scene

PIXELS = np.asarray(scene(1, (256, 192), 120))
BOX = np.array([[0.0, 0.0], [256, 192]])
quick = settings(max_examples=10, derandomize=True, deadline=None)


def wavy(seed, size=4):
    rng, nodes = np.random.default_rng(seed), grid_nodes(BOX)
    drift = size * np.sin(nodes @ rng.uniform(-0.025, 0.025, (2, 2)) + rng.uniform(0, 6, 2))
    matrix = np.eye(3) + np.r_[rng.normal(0, 0.005, (2, 3)), [[*rng.normal(0, 2e-5, 2), 0]]]
    return Warp(matrix, drift.reshape(NODES, NODES, 2), BOX)


def test_a_negative_has_the_same_contours_and_a_mirror_their_mirror():
    field = contour_field(PIXELS)
    assert np.allclose(contour_field(255 - PIXELS), field, atol=1e-2)
    assert np.allclose(contour_field(PIXELS[:, ::-1]), mirrored_field(field), atol=1e-2)


def test_shifted_agreement_equals_a_plain_loop():
    a, b = np.random.default_rng(0).normal(size=(2, 17, 25, 2)).astype(np.float32)
    shifts = np.array([[0, 0], [2, -1], [-3, 3]])
    plain = np.zeros((2, 3, 3))
    for (n, (dx, dy)), (y, x) in ((s, p) for s in enumerate(shifts) for p in np.ndindex(16, 24)):
        if 0 <= y + dy < 17 and 0 <= x + dx < 25:
            plain[y // 8, x // 8, n] += a[y, x] @ b[y + dy, x + dx] / 64
    assert shifted_agreement(a, b, shifts, 8) == pytest.approx(plain, abs=1e-5)


def test_a_shared_horizon_is_no_evidence():
    horizon = np.zeros((128, 128, 3), np.uint8)
    horizon[60:] = 200
    flat, rich = (contour_field(pixels) for pixels in (horizon, PIXELS))
    assert distinct_agreement(flat, flat, 6).mean() < 0.05 * (flat * flat).sum(2).mean()
    assert distinct_agreement(rich, rich, 6).mean() > 0.6 * (rich * rich).sum(2).mean()


@quick
@given(st.integers(0, 1000))
def test_a_warp_is_undone_by_its_inverse_and_kept_by_refitting(seed):
    warp, points = wavy(seed), grid_nodes(np.array([[20, 20], [236, 172]]), 6)
    moved = warp.transform(points)
    assert warp.inverse().transform(moved) == pytest.approx(points, abs=0.1)
    assert warp.refitted(points, 0.1).transform(points) == pytest.approx(moved, abs=0.1)
    source, target = geometry.scaling(0.5, 2, 3, 4), geometry.scaling(3, 0.25, -1, 9)
    rescaled = warp.between(source, target).transform(geometry.transform(source, points))
    assert rescaled == pytest.approx(geometry.transform(target, moved))


def test_pulling_with_no_drift_equals_a_plain_perspective_warp():
    bent = wavy(0, size=0)
    pulled, plain = (w.pull(PIXELS, np.eye(3), (256, 192)) for w in (bent, Warp(bent.matrix)))
    assert np.abs(pulled.astype(int) - plain).mean() < 0.5


@quick
@given(st.integers(0, 1000))
def test_alignment_recovers_a_drift_through_new_colours(seed):
    truth = wavy(seed)
    copy = 255 - truth.pull(PIXELS, np.eye(3), (256, 192))[..., ::-1]
    frame, levels = geometry.rectangle(*BOX.ravel()), ((64, 4), (128, 3), (224, 2))
    found = align(copy, PIXELS, Warp(np.eye(3)), frame, Freedom(5, 0.015), levels)
    points = grid_nodes(np.array([[20, 20], [236, 172]]), 8)
    assert np.abs(found.transform(points) - truth.transform(points)).mean() < 0.4
