from dataclasses import replace
from itertools import combinations

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure

from forensics_app.records.alignment import Alignment
from forensics_app.records.containment import DirectedCurves
from forensics_app.records.ladder import Level
from forensics_app.reporting import figures
from forensics_app.reporting.figures.style import width_of, wrapped
from tests import builders

WIDTH = 451
WORDS = builders.ladder()[-1].common.text.split()


def drawn_ladder(ladder, height=None):
    height = height or figures.ladder_height(ladder, WIDTH)
    figure = Figure((WIDTH / 72, height / 72), dpi=288)
    FigureCanvasAgg(figure)
    return figures.draw_ladder(figure, ladder)


@st.composite
def ladders(draw):
    def description(letter, level):
        text = " ".join(WORDS[: draw(st.integers(0, 25))])
        return builders.description(f"{letter}{level}", text, 1.0) if text else None

    deltas = st.floats(0, 60)
    return [
        Level(budget, draw(deltas), draw(deltas), *(description(letter, n) for letter in "CAB"))
        for n, budget in enumerate(builders.BUDGETS)
    ]


@settings(max_examples=8)
@given(ladders())
def test_no_label_meets_another_or_a_curve_or_leaves_the_axes(ladder):
    axes = drawn_ladder(ladder)
    # A line's box has room for accents above and below, which the leading may take back.
    boxes = [text.get_window_extent().padded(0, -4) for text in axes.texts]
    curves = [line for line in axes.lines if len(line.get_xdata()) == len(ladder)]
    paths = [curve.get_path().transformed(axes.transData) for curve in curves]
    assert len(paths) == 2
    assert not any(one.overlaps(other) for one, other in combinations(boxes, 2))
    for box in boxes:
        assert axes.bbox.contains(*box.min)
        assert axes.bbox.contains(*box.max)
        assert not any(path.intersects_bbox(box, filled=False) for path in paths)


def test_the_curves_stand_at_the_stored_deltas_on_the_axis():
    ladder = builders.ladder()
    axes = drawn_ladder(ladder)
    ticks = [
        (place, float(label.get_text()))
        for place, label in zip(axes.get_yticks(), axes.get_yticklabels(), strict=True)
        if place
    ]
    above, below = (line for line in axes.lines if len(line.get_xdata()) == len(ladder))
    for curve, sign, name in ((above, 1, "delta_b_to_a"), (below, -1, "delta_a_to_b")):
        scale = np.polyfit(*zip(*(tick for tick in ticks if tick[0] * sign > 0), strict=True), 1)
        read_off = np.polyval(scale, curve.get_ydata())
        assert read_off == pytest.approx([getattr(level, name) for level in ladder], abs=1e-6)
        assert list(curve.get_xdata()) == list(builders.BUDGETS)


def test_a_low_chart_keeps_the_identifiers_and_drops_the_words():
    written = [text.get_text() for text in drawn_ladder(builders.ladder(), height=170).texts]
    assert written.count("C2") == 3
    assert not any("lighthouse" in text for text in written)


def test_the_lowest_level_has_room_for_a_long_word():
    word = builders.description("B1", "an advertisement", 9.0)
    ladder = [Level(budget, 1.0, 2.0, only_b=word) for budget in (10, 16, 24, 34, 46, 60)]
    assert any("advertisement" in text.get_text() for text in drawn_ladder(ladder).texts)


def test_dollar_signs_are_not_read_as_mathematics():
    level = Level(70.0, 1.0, 2.0, builders.description("C1", r"a $\nonsense{ $5 note", 9.0))
    axes = drawn_ladder([level])
    axes.figure.draw_without_rendering()
    assert r"a $\nonsense{ $5 note" in [text.get_text() for text in axes.texts]


@given(st.text("am 灯W-", max_size=60), st.floats(10, 120))
def test_wrapping_loses_no_character_and_keeps_to_the_width(text, width):
    lines = wrapped(text, width)
    assert "".join(lines).replace(" ", "") == text.replace(" ", "")
    assert all(width_of(line) <= width for line in lines)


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
