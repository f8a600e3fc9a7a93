import pytest
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure

from forensics_app.reporting.figures.ladder import draw_places


@pytest.mark.parametrize("names", [("A", "B"), ("katsushika-hok […]", "durand-edition […]")])
def test_the_curves_names_stay_within_half_a_page(names):
    figure = Figure(figsize=(3.3, 2))
    renderer = FigureCanvasAgg(figure).get_renderer()
    axes = draw_places(figure, [("E1", 0.4, 0.1)], names=names)
    titles = [text for text in axes.texts if text.get_text().startswith("What")]
    assert len(titles) == 2
    assert all(title.get_window_extent(renderer).x1 < figure.bbox.x1 for title in titles)
