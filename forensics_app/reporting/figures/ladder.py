"""The ladder as a chart, after the paper's Figure 1.

Complexity runs to the right. Common descriptions lie in a middle band; A's Δ curve opens upwards
from it and B's downwards, each with its own descriptions written along it. Every level has a
column to itself, and the vertical unit is the point, so no label can meet a label or a curve.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from forensics_app.records.result import Level
from forensics_app.reporting import wording
from forensics_app.reporting.figures.lettering import LEADING, lettering, width_of, wrapped
from forensics_app.reporting.figures.style import LIGHT, Palette, fresh_axes

_POINTS_AN_INCH = 72
_LEFT, _RIGHT, _BOTTOM, _TOP = 36, 2, 31, 1  # margins for the axes' labels
_NAME = 14  # the row above the chart, and the one below, that names a curve
_GAP = 6
_CURVE_ROOM = 130  # what the two curves share in a chart of the height that suits it
_LEAST_CURVE_ROOM = 30
_LEAST_DELTA = 1.0  # nats: keeps rounding noise in a flat curve from filling the chart


@dataclass(frozen=True)
class _Label:
    """An identifier over the lines of its description, centred in a level's column."""

    level: int
    identifier: str
    lines: list[str]

    @property
    def height(self) -> float:
        return LEADING * (1 + len(self.lines))

    @property
    def width(self) -> float:
        return max(map(width_of, [self.identifier, *self.lines]))


class _Columns:
    """The labels of a ladder, wrapped for a chart of one width."""

    def __init__(self, ladder: Sequence[Level], width: float, descriptions: bool) -> None:
        self.budgets = np.array([level.complexity for level in ladder])
        steps = np.diff(self.budgets) if len(ladder) > 1 else self.budgets
        self.spans = np.minimum(np.r_[steps[0], steps], np.r_[steps, steps[-1]])
        self.limits = (self.budgets[0] - steps[0] / 2, self.budgets[-1] + steps[-1] / 2)
        self.points_a_nat = (width - _LEFT - _RIGHT) / (self.limits[1] - self.limits[0])
        self.common, self.of_a, self.of_b = (
            self._labels(ladder, place, descriptions) for place in range(3)
        )
        self.band, self.room_a, self.room_b = (
            2 * _GAP + max((label.height for label in row), default=LEADING)
            for row in (self.common, self.of_a, self.of_b)
        )
        self.height = _BOTTOM + self.room_b + self.band + self.room_a + 2 * _NAME + _TOP

    def _labels(self, ladder: Sequence[Level], place: int, descriptions: bool) -> list[_Label]:
        labels, written = [], set()
        for index, level in enumerate(ladder):
            if description := wording.descriptions_at(level)[place]:
                text = description.text if descriptions and description.id not in written else ""
                lines = wrapped(text, self.spans[index] * self.points_a_nat - _GAP)
                labels.append(_Label(index, wording.identifier(description), lines))
                written.add(description.id)
        return labels


def ladder_height(ladder: Sequence[Level], width: float) -> float:
    """The height that suits a chart with its descriptions. Both lengths are in points."""
    return _Columns(ladder, width, descriptions=True).height + _CURVE_ROOM


def draw_ladder(
    figure: Figure, ladder: Sequence[Level], palette: Palette = LIGHT, descriptions: bool = True
) -> Axes:
    """Both Δ curves over complexity, laid out for the figure's present size.

    The x axis is in nats. A description is written where it first appears, and its identifier
    wherever it does. Without `descriptions`, or without room for them, identifiers stand alone.
    """
    x_label = "Complexity allowed to a description (nats): from brief to detailed"
    axes = fresh_axes(figure, palette, x_label, "Δ (nats)")
    if not ladder:
        return axes
    width, height = figure.get_size_inches() * _POINTS_AN_INCH
    columns = _Columns(ladder, width, descriptions)
    if height - columns.height < _LEAST_CURVE_ROOM:
        columns = _Columns(ladder, width, descriptions=False)
    figure.set_layout_engine("none")
    axes.set_position(
        (
            _LEFT / width,
            _BOTTOM / height,
            1 - (_LEFT + _RIGHT) / width,
            1 - (_BOTTOM + _TOP) / height,
        )
    )
    axes.set_xlim(*columns.limits)
    axes.set_xticks(columns.budgets, [f"{budget:.0f}" for budget in columns.budgets])
    _draw_band(axes, columns, palette)
    _draw_curves(axes, ladder, columns, palette, max(height - columns.height, _LEAST_CURVE_ROOM))
    return axes


def _draw_band(axes: Axes, columns: _Columns, palette: Palette) -> None:
    edge = columns.band / 2
    axes.axhspan(-edge, edge, facecolor=palette.tint, edgecolor=palette.rule, linewidth=0.6)
    for label in columns.common:
        _write(axes, label, columns.budgets[label.level], label.height / 2, palette.common)
    if not columns.common:
        words = "No description of both works qualifies"
        middle = float(np.mean(columns.limits))
        axes.text(middle, 0, words, ha="center", va="center", **lettering(palette.common))


def _draw_curves(
    axes: Axes, ladder: Sequence[Level], columns: _Columns, palette: Palette, room: float
) -> None:
    deltas = np.array([(level.delta_b_to_a, level.delta_a_to_b) for level in ladder]).T
    peaks = np.maximum(deltas.max(axis=1), max(_LEAST_DELTA, deltas.max() / 5))
    scale, edge = room / peaks.sum(), columns.band / 2
    sides = (
        (1, palette.line("a"), columns.of_a, f"{wording.DELTA_B_TO_A} (Δ B→A)"),
        (-1, palette.line("b"), columns.of_b, f"{wording.DELTA_A_TO_B} (Δ A→B)"),
    )
    steps = MaxNLocator(nbins=max(1, int(scale * peaks.max() / 22)), steps=[1, 2, 5, 10])
    values = np.asarray(steps.tick_values(0, peaks.max()))
    ticks = {0.0: "Both"}
    for (sign, line, labels, name), delta, peak in zip(sides, deltas, peaks, strict=True):
        heights = edge + scale * delta
        axes.plot(columns.budgets, sign * heights, **line)
        axes.fill_between(
            columns.budgets, sign * edge, sign * heights, color=line["color"], alpha=0.06, lw=0
        )
        ticks |= {sign * (edge + scale * value): f"{value:g}" for value in values[values <= peak]}
        for label in labels:
            _write_outside(axes, columns, label, heights, sign, line["color"])
        axes.annotate(
            name,
            (0, max(sign, 0)),
            (_GAP, -9 if sign > 0 else 5),
            "axes fraction",
            "offset points",
            **lettering(line["color"], bold=True),
        )
    axes.set_yticks(list(ticks), list(ticks.values()))
    top, bottom = edge + scale * peaks + (columns.room_a, columns.room_b) + _NAME
    axes.set_ylim(-bottom, top)


def _write_outside(
    axes: Axes, columns: _Columns, label: _Label, heights: np.ndarray, sign: int, colour: str
) -> None:
    """Clear of the curve over the label's whole width, and tied to its marker by a line."""
    budget = columns.budgets[label.level]
    reach = label.width / 2 / columns.points_a_nat
    beneath = np.interp([budget - reach, budget, budget + reach], columns.budgets, heights)
    near = max(beneath.max(), columns.band / 2) + _GAP
    tie = sign * np.array([heights[label.level], near - 1])
    axes.plot([budget, budget], tie, color=colour, linewidth=0.4)
    _write(axes, label, budget, near + label.height if sign > 0 else -near, colour)


def _write(axes: Axes, label: _Label, x: float, top: float, colour: str) -> None:
    for row, line in enumerate([label.identifier, *label.lines]):
        baseline = top - LEADING * (row + 0.78)
        axes.text(x, baseline, line, ha="center", **lettering(colour, bold=row == 0))
