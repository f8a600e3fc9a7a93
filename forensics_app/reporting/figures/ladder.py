"""The two Δs as charts, after the paper's Figure 1: level by level, and place by place.

A middle band names each level's common description, or each place. A's Δ opens upwards from it,
and B's downwards, on one scale.
"""

import textwrap
from collections.abc import Sequence

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from forensics_app.records.ladder import Level
from forensics_app.reporting import wording
from forensics_app.reporting.figures.style import LETTERS, LIGHT, Palette, font_style, fresh_axes

_BAND = 0.09  # half its height, where the two peaks together are 1
_MARGIN = 0.52  # beyond a peak, for an identifier and the curve's name
_LINE, _LINE_LENGTH = 0.5, 46  # for each further line of that name; and in characters
# These keep rounding noise in a flat curve from filling the chart.
_LEAST_LEVEL_DELTA, _LEAST_PLACE_DELTA = 1.0, 0.2


def draw_ladder(
    figure: Figure,
    ladder: Sequence[Level],
    palette: Palette = LIGHT,
    names: tuple[str, str] = LETTERS,
) -> Axes:
    """Draws both Δ curves, with the identifier of each description where it is first cited."""
    axes = fresh_axes(figure, palette, "Level, from brief descriptions to detailed", "Δ")
    if not ladder:
        return axes
    deltas = [(level.delta_b_to_a, level.delta_a_to_b) for level in ladder]
    common = [wording.identifier(level.common) if level.common else "" for level in ladder]
    heights = _mirror(axes, palette, common, deltas, _LEAST_LEVEL_DELTA, names)
    levels = range(len(ladder))
    axes.set_xticks(levels, [str(level + 1) for level in levels])
    for column, line, curve in zip((1, 2), map(palette.line, "ab"), heights, strict=True):
        side, colour, written = np.sign(curve[0]), line["color"], set()
        axes.plot(levels, curve, **line)
        axes.fill_between(levels, side * _BAND, curve, color=colour, alpha=0.08, linewidth=0)
        for place, level in enumerate(ladder):
            cited = wording.descriptions_at(level)[column]
            if cited and cited.id not in written:
                written.add(cited.id)
                axes.annotate(
                    wording.identifier(cited),
                    (place, curve[place]),
                    (-3, 8 * side),
                    textcoords="offset points",
                    ha="center",
                    va="center_baseline",
                    **font_style(colour),
                )
    return axes


def draw_places(
    figure: Figure,
    places: Sequence[tuple[str, float, float]],
    palette: Palette = LIGHT,
    names: tuple[str, str] = LETTERS,
) -> Axes:
    """Draws a pair of bars for each element, from its tag, its Δ B→A and its Δ A→B."""
    axes = fresh_axes(figure, palette, "Element", "")
    if not places:
        return axes
    tags, deltas = [place[0] for place in places], [place[1:] for place in places]
    heights = _mirror(axes, palette, tags, deltas, _LEAST_PLACE_DELTA, names)
    axes.set_xticks([])
    for side, colour, tops in zip((1, -1), (palette.a, palette.b), heights, strict=True):
        axes.bar(range(len(tags)), tops - side * _BAND, 0.5, side * _BAND, color=colour)
    return axes


def _mirror(
    axes: Axes,
    palette: Palette,
    tags: Sequence[str],
    deltas: Sequence[tuple[float, float]],
    least: float,
    names: tuple[str, str],
) -> np.ndarray:
    """Draws the band, the scale and the names, and returns the heights of A's Δs and of B's."""
    values = np.maximum(np.array(deltas).T, 0)
    peaks = np.maximum(values.max(axis=1), least)
    unit, sides = 1 / peaks.sum(), np.array([1, -1])
    titles = [textwrap.fill(title, _LINE_LENGTH) for title in wording.delta_names(*names)]
    further = np.array([title.count("\n") for title in titles])
    top, bottom = sides * (_BAND + unit * peaks + _MARGIN + _LINE * further)
    axes.set(xlim=(-0.5, len(tags) - 0.5), ylim=(bottom, top))
    axes.axhspan(-_BAND, _BAND, facecolor=palette.tint, edgecolor=palette.rule, linewidth=0.6)
    for place, tag in enumerate(tags):
        axes.text(place, 0, tag, ha="center", va="center_baseline", **font_style(palette.ink))
    steps = MaxNLocator(5, steps=[1, 2, 5, 10]).tick_values(0, peaks.sum())
    ticks = {
        side * (_BAND + unit * step): f"{step:g}"
        for side, peak in zip(sides, peaks, strict=True)
        for step in steps
        if step <= peak + _MARGIN / unit / 3
    }
    axes.set_yticks(list(ticks), list(ticks.values()))
    for name, colour, height, edge in zip(
        titles, (palette.a, palette.b), (1, 0.02), ("top", "bottom"), strict=True
    ):
        style = font_style(colour, bold=True)
        axes.text(0.02, height, name, va=edge, transform=axes.transAxes, in_layout=False, **style)
    return np.asarray(sides[:, None] * (_BAND + unit * values))
