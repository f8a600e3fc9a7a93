from dataclasses import replace

import numpy as np
import pytest
from matplotlib.figure import Figure

from forensics_app.records.alignment import Alignment
from forensics_app.records.containment import DirectedCurves
from forensics_app.reporting import figures
from tests import builders


def read_off(axes, heights):
    """The values at these heights, by the ticks on their side of the band."""
    labels = (float(label.get_text()) for label in axes.get_yticklabels())
    ticks = [
        tick for tick in zip(axes.get_yticks(), labels, strict=True) if tick[0] * heights[0] > 0
    ]
    return np.polyval(np.polyfit(*zip(*ticks, strict=True), 1), heights)


def test_the_curves_stand_at_the_stored_deltas_with_each_identifier():
    ladder = builders.ladder()
    axes = figures.draw_ladder(Figure(), ladder)
    for curve, name in zip(axes.lines, ("delta_b_to_a", "delta_a_to_b"), strict=True):
        stored = [getattr(level, name) for level in ladder]
        assert read_off(axes, curve.get_ydata()) == pytest.approx(stored, abs=1e-6)
    written = [text.get_text() for text in axes.texts]
    assert written[:6] == [level.common.id for level in ladder]
    assert written[-4:] == ["A1", "A2†", "B1", "B2"]


def test_each_elements_bars_end_at_its_two_deltas():
    axes = figures.draw_places(Figure(), [("1", 0.5, 0.1), ("E4", 0.2, 0.9)])
    for bars, stored in zip(axes.containers, ([0.5, 0.2], [0.1, 0.9]), strict=True):
        ends = [bar.get_y() + bar.get_height() for bar in bars]
        assert read_off(axes, ends) == pytest.approx(stored)


@pytest.mark.parametrize(
    ("draw", "data"),
    [(figures.draw_ladder, builders.ladder()), (figures.draw_match_map, builders.alignment())],
)
def test_dollar_signs_in_a_label_are_not_read_as_mathematics(draw, data):
    axes = draw(Figure(), data, names=(r"$\nonsense{ $5", "B"))
    axes.figure.draw_without_rendering()
    assert any(
        r"$\nonsense{ $5" in one.get_text() for one in (*axes.texts, *axes.get_yticklabels())
    )


def test_curves_over_capacity_are_drawn_as_stored_and_differ_without_colour():
    measurement = builders.measurement()
    of_a, of_b = figures.draw_capacity(Figure(), measurement).lines
    assert tuple(of_a.get_ydata()) == measurement.curves.delta_b_to_a
    assert tuple(of_b.get_ydata()) == measurement.curves.delta_a_to_b
    assert of_a.get_linestyle() != of_b.get_linestyle()
    directed = replace(builders.picture_containment().curves, parts=(2.0,) * 21)
    axes = figures.draw_directed(Figure(), directed)
    drawn = [tuple(line.get_ydata()) for line in axes.lines]
    assert drawn == [directed.a_in_b, directed.b_in_a, directed.parts]
    assert axes.get_ylim()[1] > 2


def test_the_map_joins_each_passage_to_its_match():
    alignment = builders.alignment()
    pair = alignment.pairs[0]
    axes = figures.draw_match_map(Figure(), replace(alignment, pairs=(pair,)))
    corners = axes.collections[1].get_paths()[0].vertices
    assert corners[0] == pytest.approx((100 * pair.a.span.start / alignment.length_a, 1))
    assert corners[2] == pytest.approx((100 * pair.b.span.end / alignment.length_b, 0))


@pytest.mark.parametrize(
    ("draw", "nothing"),
    [
        (figures.draw_ladder, ()),
        (figures.draw_places, ()),
        (figures.draw_directed, DirectedCurves()),
        (figures.draw_match_map, Alignment()),
    ],
)
def test_nothing_to_draw_gives_bare_axes(draw, nothing):
    figure = Figure()
    figures.draw_capacity(figure, builders.measurement())
    axes = draw(figure, nothing, figures.DARK)
    assert figure.axes == [axes]
    assert not axes.lines
