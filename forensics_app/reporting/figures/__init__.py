"""Charts for the report and the window.

Each `draw_` function clears and fills a matplotlib figure, and returns its axes. A and B differ
in line and marker as well as in colour, so that every chart reads in black and white.
"""

from collections.abc import Callable
from functools import partial, update_wrapper
from typing import Any

from matplotlib.axes import Axes

from forensics_app.reporting.figures.charts import (
    draw_capacity,
    draw_controls,
    draw_directed,
    draw_match_map,
    without_words,
)
from forensics_app.reporting.figures.ladder import draw_ladder, draw_places
from forensics_app.reporting.figures.style import DARK, LIGHT, Palette

__all__ = [
    "DARK",
    "LIGHT",
    "Palette",
    "draw_capacity",
    "draw_controls",
    "draw_directed",
    "draw_ladder",
    "draw_match_map",
    "draw_places",
    "given",
    "without_words",
]


def given(draw: Callable[..., Axes], **options: Any) -> Callable[..., Axes]:
    """A `draw_` function with further arguments, for a caller that passes only the data."""
    return update_wrapper(partial(draw, **options), draw)
