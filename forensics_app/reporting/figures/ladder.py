"""The ladder as a chart, after the paper's Figure 1.

Complexity runs to the right. Common descriptions lie in a middle band; A's Δ curve opens upwards
from it and B's downwards, each with its own descriptions written along it. Every level has a
column to itself, and the vertical unit is the point, so no label can meet a label or a curve.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator
from matplotlib.transforms import Bbox
from scipy.optimize import brentq

from forensics_app.records.ladder import Level
from forensics_app.reporting import wording
from forensics_app.reporting.figures.style import (
    LEADING,
    LIGHT,
    Palette,
    font_style,
    fresh_axes,
    width_of,
    wrapped,
)

_POINTS_AN_INCH = 72
_LEFT, _RIGHT, _BOTTOM, _TOP = 36, 2, 31, 1  # margins for the axes' labels
_NAME = 14  # the row above the chart, and the one below, that names a curve
_GAP = 6
_TICK_ROOM = 14
_CURVE_ROOM = 96  # what the two curves share in a chart of the height that suits it
_LEAST_CURVE_ROOM = 30
_LEAST_DELTA = 1.0  # nats: keeps rounding noise in a flat curve from filling the chart


@dataclass(frozen=True)
class _Label:
    """An identifier over the lines of its description, centred in a level's column."""

    budget: float
    identifier: str
    lines: list[str]

    @property
    def height(self) -> float:
        return LEADING * (1 + len(self.lines))

    @property
    def width(self) -> float:
        return max(map(width_of, [self.identifier, *self.lines]))


class _Layout:
    """The labels of a ladder, wrapped for a chart of one width. Side 0 is A's and side 1 B's."""

    def __init__(self, ladder: Sequence[Level], width: float, descriptions: bool) -> None:
        self.budgets = np.array([level.complexity for level in ladder])
        self.deltas = np.array([(level.delta_b_to_a, level.delta_a_to_b) for level in ladder]).T
        self.peaks = np.maximum(self.deltas.max(axis=1), _LEAST_DELTA)
        # Budgets widen as they rise. Their square roots leave the lowest room for a long word.
        self.power = 0.5 if descriptions else 1.0
        places = self.budgets**self.power
        steps = np.diff(places)
        # The room before each level and after the last. A level alone has its own budget.
        steps = np.pad(steps, 1, "edge") if len(steps) else places.repeat(2)
        ends = np.array([max(places[0] - steps[0] / 2, 0), places[-1] + steps[-1] / 2])
        self.limits = tuple(ends ** (1 / self.power))
        self._points_a_unit = (width - _LEFT - _RIGHT) / np.ptp(ends)
        widths = np.minimum(steps[:-1], steps[1:]) * self._points_a_unit - _GAP
        self.common, *self.labels = (
            _labels(ladder, place, widths, descriptions) for place in range(3)
        )
        self.edge = _GAP + max((label.height for label in self.common), default=LEADING) / 2

    def beneath(self, side: int, label: _Label) -> float:
        """The greatest Δ under any part of a label."""
        across = np.array([-0.5, 0, 0.5]) * label.width / self._points_a_unit
        places = self.budgets**self.power
        under = np.interp(label.budget**self.power + across, places, self.deltas[side])
        return max(float(under.max()), 0)

    def reach(self, side: int, scale: float) -> float:
        """The height from the band's middle to a side's end, at `scale` points a nat."""
        tops = [scale * self.beneath(side, label) + label.height for label in self.labels[side]]
        return self.edge + max([scale * self.peaks[side], *tops]) + 2 * _GAP + _NAME

    def height(self, scale: float) -> float:
        return _BOTTOM + self.reach(0, scale) + self.reach(1, scale) + _TOP

    def scale(self, curve_room: float) -> float:
        return float(curve_room / self.peaks.sum())


def _labels(
    ladder: Sequence[Level], place: int, widths: np.ndarray, descriptions: bool
) -> list[_Label]:
    labels, written = [], set()
    for level, width in zip(ladder, widths, strict=True):
        if description := wording.descriptions_at(level)[place]:
            text = description.text if descriptions and description.id not in written else ""
            identifier = wording.identifier(description)
            labels.append(_Label(level.complexity, identifier, wrapped(text, width)))
            written.add(description.id)
    return labels


def ladder_height(ladder: Sequence[Level], width: float) -> float:
    """The height that suits a chart with its descriptions. Both lengths are in points."""
    layout = _Layout(ladder, width, descriptions=True)
    return math.ceil(layout.height(layout.scale(_CURVE_ROOM)))


def draw_ladder(
    figure: Figure, ladder: Sequence[Level], palette: Palette = LIGHT, descriptions: bool = True
) -> Axes:
    """Draws both Δ curves over complexity, laid out for the figure's present size.

    The x axis is in nats, on a square-root scale. A description is written where it first
    appears, and its identifier wherever it does. Without `descriptions`, or without room for
    them, identifiers stand alone and the scale is linear.
    """
    x_label = "Complexity allowed to a description (nats): from brief to detailed"
    axes = fresh_axes(figure, palette, x_label, "Δ (nats)")
    if not ladder:
        return axes
    width, height = figure.get_size_inches() * _POINTS_AN_INCH
    layout = _Layout(ladder, width, descriptions)
    least = layout.scale(_LEAST_CURVE_ROOM)
    if layout.height(least) > height:
        layout = _Layout(ladder, width, descriptions=False)
    scale = least
    if layout.height(least) < height:
        scale = brentq(lambda tried: layout.height(tried) - height, least, layout.scale(height))
    figure.set_layout_engine("none")
    axes.set_position(
        Bbox([(_LEFT / width, _BOTTOM / height), (1 - _RIGHT / width, 1 - _TOP / height)])
    )
    if (power := layout.power) != 1:
        axes.set_xscale(
            "function", functions=(lambda x: abs(x) ** power, lambda x: x ** (1 / power))
        )
    axes.set(xlim=layout.limits, ylim=(-layout.reach(1, scale), layout.reach(0, scale)))
    axes.set_xticks(layout.budgets, [f"{budget:.0f}" for budget in layout.budgets])
    _tick_outwards(axes, layout, scale)
    _draw_band(axes, layout, palette)
    _draw_side(axes, layout, scale, 0, palette.line("a"), f"{wording.DELTA_B_TO_A} (Δ B→A)")
    _draw_side(axes, layout, scale, 1, palette.line("b"), f"{wording.DELTA_A_TO_B} (Δ A→B)")
    return axes


def _tick_outwards(axes: Axes, layout: _Layout, scale: float) -> None:
    """Sets the y ticks, with steps for each side so that the lower curve has more than a 0."""
    ticks = {}
    for sign, peak in zip((1, -1), layout.peaks, strict=True):
        steps = MaxNLocator(nbins=max(2, int(scale * peak / _TICK_ROOM)), steps=[1, 2, 5, 10])
        written = -math.inf
        for value in steps.tick_values(0, peak):
            if value <= peak and scale * (value - written) >= LEADING:
                ticks[sign * (layout.edge + scale * value)], written = f"{value:g}", value
    axes.set_yticks([0, *ticks], ["Both", *ticks.values()])


def _draw_band(axes: Axes, layout: _Layout, palette: Palette) -> None:
    axes.axhspan(-layout.edge, layout.edge, facecolor=palette.tint, edgecolor=palette.rule, lw=0.6)
    for label in layout.common:
        _write(axes, label, label.height / 2, palette.common)
    if not layout.common:
        words = "No description of both works is cited"
        across, style = axes.get_yaxis_transform(), font_style(palette.common)
        axes.text(0.5, 0, words, ha="center", va="center", transform=across, **style)


def _draw_side(
    axes: Axes, layout: _Layout, scale: float, side: int, line: dict[str, Any], name: str
) -> None:
    """Draws a curve, with each label clear of it and tied to its marker."""
    sign, colour = (1, -1)[side], line["color"]
    curve = sign * (layout.edge + scale * layout.deltas[side])
    axes.plot(layout.budgets, curve, **line)
    axes.fill_between(layout.budgets, sign * layout.edge, curve, color=colour, alpha=0.06, lw=0)
    for label in layout.labels[side]:
        near = layout.edge + scale * layout.beneath(side, label) + _GAP
        tie = [np.interp(label.budget, layout.budgets, curve), sign * (near - 1)]
        axes.plot([label.budget] * 2, tie, color=colour, linewidth=0.4)
        _write(axes, label, near + label.height if sign > 0 else -near, colour)
    corner, offset = ((0, 1), (_GAP, -9)) if sign > 0 else ((0, 0), (_GAP, 5))
    bold = font_style(colour, bold=True)
    axes.annotate(name, corner, offset, "axes fraction", "offset points", **bold)


def _write(axes: Axes, label: _Label, top: float, colour: str) -> None:
    for row, line in enumerate([label.identifier, *label.lines]):
        baseline = top - LEADING * (row + 0.78)
        axes.text(label.budget, baseline, line, ha="center", **font_style(colour, bold=row == 0))
