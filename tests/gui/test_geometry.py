import pytest
from hypothesis import given
from hypothesis import strategies as st

from forensics_app.gui.widgets.text import Offsets
from forensics_app.gui.widgets.viewport import Viewport, both_ways, carried

sides, fractions, terms = st.integers(50, 4000), st.floats(0, 1), st.floats(-3, 3)
sizes, points = st.tuples(sides, sides), st.tuples(fractions, fractions)
viewports = st.builds(
    lambda pane, picture, centre, zoom: Viewport(pane, picture).looking_at(centre, zoom),
    sizes,
    sizes,
    points,
    st.floats(0, 100),
)


@given(viewports, points)
def test_a_point_goes_to_the_screen_and_back(view, point):
    assert view.on_picture(view.on_screen(point)) == pytest.approx(point, abs=1e-9)


@given(viewports, st.floats(-1e5, 1e5), st.floats(-1e5, 1e5))
def test_panning_never_shows_a_gap_that_the_picture_could_fill(view, right, down):
    view = view.panned(right, down)
    for n in 0, 1:
        near, far = view.on_screen((0, 0))[n], view.on_screen((1, 1))[n]
        assert min(far, view.pane[n]) - max(near, 0) == pytest.approx(
            min(view.drawn[n], view.pane[n])
        )


@given(points, st.floats(1, 50))
def test_zooming_in_holds_the_point_under_the_pointer(point, factor):
    view = Viewport((400, 300), (800, 600))
    pixel = view.on_screen(point)
    assert view.zoomed(factor, pixel).on_screen(point) == pytest.approx(pixel, abs=1e-6)


@given(st.tuples(*[terms] * 6).filter(lambda t: abs(t[0] * t[4] - t[1] * t[3]) > 0.01), points)
def test_a_map_and_its_inverse_return_a_point(affine, point):
    forth, back = both_ways(affine)
    assert carried(carried(point, forth), back) == pytest.approx(point, abs=1e-6)


def test_a_map_that_flattens_the_picture_is_not_followed():
    assert both_ways((1, 2, 0, 2, 4, 0)) == (None, None)


@given(st.text("a é\n𝄞😀"), st.integers(0, 50))
def test_offsets_agree_with_utf_16(text, offset):
    offset = min(offset, len(text))
    units = len(text[:offset].encode("utf-16-le")) // 2
    assert (Offsets(text).to_qt(offset), Offsets(text).from_qt(units)) == (units, offset)
