"""Draws the curves over capacity, a pair among its controls, and the map of matched passages."""

from collections import Counter
from collections.abc import Callable, Sequence
from functools import wraps
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import PolyCollection
from matplotlib.figure import Figure
from matplotlib.patches import Patch

from forensics_app.records.alignment import Alignment
from forensics_app.records.containment import DirectedCurves, Match
from forensics_app.records.measurement import Measurement
from forensics_app.records.regions import Span
from forensics_app.records.result import Comparison
from forensics_app.records.sensitivity import Band, Sensitivity
from forensics_app.reporting import controls_wording, wording
from forensics_app.reporting.chart import Row
from forensics_app.reporting.figures.style import (
    LETTERS,
    LIGHT,
    Palette,
    add_legend,
    font_style,
    fresh_axes,
)

_CAPACITY = "Capacity (nats): from all descriptions to the best few"
_HEADROOM = 1.06
_LEAST_HEIGHT = 0.1  # keeps rounding noise in a flat curve from filling the chart

_COLUMNS = 70  # dots within one of these pile up
_LEAST_PILE = 5
_STRENGTH = "{} against {}: further right is closer"
_DISTANCE = "Distance from {}: further left is closer"

_BAR = 0.16  # the thickness of a work's bar, where the gap between the bars is 1
_TAG_OFFSET = 0.3  # from a bar to the middle of an element's number
_TAG_WIDTH = 3.4  # of the hundred that a work is long
_ROWS = {"a": (1, 1 + _BAR), "b": (-_BAR, 0)}

_Polygon = list[tuple[float, float]]


def draw_capacity(
    figure: Figure,
    measurement: Measurement,
    palette: Palette = LIGHT,
    sensitivity: Sensitivity | None = None,
) -> Axes:
    """Draws both Δ curves with their reruns' bands. The shaded mean's height is the distance."""
    curves = measurement.curves
    axes = fresh_axes(figure, palette, _CAPACITY, "Δ (nats a token)")
    _plot_pair(
        axes,
        palette,
        curves.capacity,
        (curves.delta_b_to_a, f"{wording.delta_names()[0]} (Δ B→A)"),
        (curves.delta_a_to_b, f"{wording.delta_names()[1]} (Δ A→B)"),
    )
    averaged = np.linspace(0, measurement.c_max, 101)
    mean = np.add(curves.delta_b_to_a, curves.delta_a_to_b) / 2
    axes.fill_between(
        averaged,
        np.interp(averaged, curves.capacity, mean),
        facecolor=palette.tint,
        edgecolor=palette.rule,
        linewidth=0.6,
        label=f"Their mean: the distance is its average, {measurement.distance:.2f}",
    )
    if sensitivity:
        bands = sensitivity.delta_b_to_a, sensitivity.delta_a_to_b
        _plot_bands(axes, palette, curves.capacity, *bands)
    add_legend(axes, palette)
    return axes


def draw_directed(
    figure: Figure,
    curves: DirectedCurves,
    palette: Palette = LIGHT,
    sensitivity: Sensitivity | None = None,
) -> Axes:
    """Draws the directed distances. A low curve's work is accounted for by a part of the other."""
    axes = fresh_axes(figure, palette, _CAPACITY, "Distance (nats a token)")
    _plot_pair(
        axes,
        palette,
        curves.capacity,
        (curves.a_in_b, "A in B: what A has that B’s parts miss"),
        (curves.b_in_a, "B in A: what B has that A’s parts miss"),
    )
    if curves.parts:
        label = "From the part in A to the part in B"
        axes.plot(curves.capacity, curves.parts, ":", color=palette.ink, label=label)
        axes.set_ylim(top=max(axes.get_ylim()[1], _HEADROOM * max(curves.parts)))
    if axes.lines:
        if sensitivity:
            _plot_bands(axes, palette, curves.capacity, sensitivity.a_in_b, sensitivity.b_in_a)
        add_legend(axes, palette)
    return axes


def without_words(draw: Callable[..., Axes], title: str, **options: Any) -> Callable[..., Axes]:
    """A small chart over capacity, for a page whose own words are its key."""

    @wraps(draw)
    def small(figure: Figure, data: object) -> Axes:
        axes = draw(figure, data, **options)
        axes.legend([]).set_visible(False)
        axes.set(xlabel="", ylabel="")
        axes.set_title(title, loc="left", pad=3, **font_style(LIGHT.ink, bold=True))
        axes.locator_params(nbins=2)
        return axes

    return small


def _plot_bands(
    axes: Axes, palette: Palette, capacity: Sequence[float], of_a: Band | None, of_b: Band | None
) -> None:
    """Draws the reruns' bands, with edges that show over the shading and in black and white."""
    bands = [(band, colour) for band, colour in ((of_a, palette.a), (of_b, palette.b)) if band]
    for index, (band, colour) in enumerate(bands):
        axes.fill_between(
            capacity,
            band.low,
            band.high,
            facecolor=(colour, 0.2),
            edgecolor=colour,
            linewidth=0.35,
            label="" if index else "Bands: the lowest and highest over the reruns",
        )
        axes.set_ylim(top=max(axes.get_ylim()[1], _HEADROOM * max(band.high, default=0)))


def _plot_pair(
    axes: Axes,
    palette: Palette,
    capacity: Sequence[float],
    of_a: tuple[Sequence[float], str],
    of_b: tuple[Sequence[float], str],
) -> None:
    for line, (values, label), offset in (
        (palette.line("a"), of_a, 0.05),
        (palette.line("b"), of_b, 0.15),
    ):
        if values:
            axes.plot(capacity, values, label=label, markevery=(offset, 0.2), clip_on=False, **line)
    heights = [*of_a[0], *of_b[0]]
    axes.set_xlim(0, max(capacity, default=0) or 1)
    axes.set_ylim(min([0, *heights]), _HEADROOM * max([_LEAST_HEIGHT, *heights]))
    axes.locator_params(nbins=5)
    axes.grid(axis="y", color=palette.rule, linewidth=0.3)


def draw_controls(
    figure: Figure,
    result: Comparison,
    palette: Palette = LIGHT,
    by_match: bool = False,
    names: tuple[str, str] = LETTERS,
) -> Axes:
    """Draws a dot for each control, and a line where B stands.

    The scale is the distance, or the match's strength if `by_match` or the run has no distance.
    """
    controls = result.controls
    ranked = controls.match if controls and (by_match or not controls.distance) else None
    if controls and ranked and (words := wording.MATCHES[ranked.match].resemblance):
        axes = fresh_axes(figure, palette, _STRENGTH.format(words.strength, names[0]), "")
        own, values = ranked.strength, [work.strength for work in controls.works]
        written = format(own, words.strength_format)
    else:
        axes = fresh_axes(figure, palette, _DISTANCE.format(names[0]), "")
        distance = controls_wording.ranked_distance(result)
        if controls is None or distance is None:
            return axes
        own, values = distance, controls_wording.distances(controls)
        written = f"{own:.2f}"
    others = sorted(value for value in values if value is not None)
    least, most = min([0, own, *others]), max([own, *others])
    span = (most - least) or 1
    piles, heights = Counter[int](), []
    for value in others:
        column = int(_COLUMNS * (value - least) / span)
        piles[column] += 1
        heights.append(piles[column])
    top = max([_LEAST_PILE, *heights]) * 1.25
    dots: dict[str, Any] = {
        "markerfacecolor": palette.paper,
        "markeredgewidth": 0.8,
        "markersize": 5,
    }
    axes.plot(others, heights, "o", color=palette.common, clip_on=False, **dots)
    line: dict[str, Any] = palette.line("b") | {"markevery": [1], "markersize": 6}
    axes.plot([own, own], [0, top], clip_on=False, **line)
    # B's name stands above every pile, on the side that has more room.
    side, align = (1, "left") if own - least < span / 2 else (-1, "right")
    name, style = f"{names[1]}, at {written}", font_style(palette.b, bold=True)
    axes.annotate(name, (own, top), (7 * side, -2.5), textcoords="offset points", ha=align, **style)
    axes.set(xlim=(least, most + span / 25), ylim=(0, top), yticks=[])
    axes.spines["left"].set_visible(False)
    return axes


def draw_match_map(
    figure: Figure,
    alignment: Alignment,
    palette: Palette = LIGHT,
    rows: Sequence[Row] = (),
    names: tuple[str, str] = LETTERS,
) -> Axes:
    """Draws each text as a bar, and each match as a ribbon between them.

    The x axis is the percentage of a work's characters. The chart's tags stand by their passages.
    """
    axes = fresh_axes(figure, palette, "Position in each text, from its start to its end", "")
    lengths = {"a": alignment.length_a, "b": alignment.length_b}

    def ends(side: str, span: Span) -> tuple[float, float]:
        length = max(lengths[side], 1)
        return 100 * span.start / length, 100 * span.end / length

    def block(side: str, span: Span) -> _Polygon:
        (start, end), (bottom, top) = ends(side, span), _ROWS[side]
        return [(start, bottom), (end, bottom), (end, top), (start, top)]

    def fill(polygons: list[_Polygon], **style: Any) -> None:
        axes.add_collection(PolyCollection(polygons, clip_on=False, **style))

    wholes = [block(side, Span(0, max(length, 1))) for side, length in lengths.items()]
    fill(wholes, facecolor=palette.paper, edgecolor=palette.common, linewidth=0.6)
    # Weakest first, so that the stronger kinds lie on top. They differ in darkness.
    shades: dict[Match, tuple[str, float]] = {
        "events": (palette.a, 0.3),
        "paraphrase": (palette.b, 0.65),
        "translation": (palette.common, 0.8),
        "wording": (palette.ink, 1.0),
    }
    keys: list[Patch] = []
    for likeness, (colour, alpha) in shades.items():
        pairs = [pair for pair in alignment.pairs if pair.likeness == likeness]
        if not pairs:
            continue
        blocks: list[_Polygon] = []
        ribbons: list[_Polygon] = []
        for pair in pairs:
            blocks += [block("a", pair.a.span), block("b", pair.b.span)]
            (start_a, end_a), (start_b, end_b) = ends("a", pair.a.span), ends("b", pair.b.span)
            ribbons.append([(start_a, 1), (end_a, 1), (end_b, 0), (start_b, 0)])
        # The edge keeps a single line of a long book visible.
        fill(ribbons, color=colour, alpha=alpha * 0.45, linewidth=0.4)
        fill(blocks, color=colour, alpha=alpha, linewidth=0.5)
        name = f"{wording.MATCH_NAMES[likeness].capitalize()} ({len(pairs):,})"
        keys.insert(0, Patch(color=colour, alpha=alpha, linewidth=0, label=name))
    for side in lengths:
        places = [(row.tag, getattr(row, side)) for row in rows]
        middles = {n: sum(ends(side, at.span)) / 2 for n, at in places if at and at.span}
        _number(axes, palette, middles, side)
    room = _BAR + (2 * _TAG_OFFSET if axes.texts else 0.05)
    axes.set(xlim=(0, 100), ylim=(-room, 1 + room))
    axes.set_xticks(range(0, 101, 25), [f"{tick}%" for tick in range(0, 101, 25)])
    axes.set_yticks([1 + _BAR / 2, -_BAR / 2], names, parse_math=False)
    axes.tick_params(axis="y", length=0, labelcolor=palette.ink)
    axes.spines[:].set_visible(False)
    if keys:
        add_legend(axes, palette, columns=3, keys=keys)
    return axes


def _number(axes: Axes, palette: Palette, middles: dict[str, float], side: str) -> None:
    """Draws the elements' numbers, moved apart where they would meet, and tied to the bar."""
    edge = 1 + _BAR if side == "a" else -_BAR
    height = edge + (_TAG_OFFSET if side == "a" else -_TAG_OFFSET)
    ordered = sorted(middles, key=middles.__getitem__)
    step, place = min(_TAG_WIDTH, 100 / max(len(ordered), 1)), 0.0
    for index, number in enumerate(ordered):
        least = place + step if index else step / 2
        place = min(max(middles[number], least), 100 - step * (len(ordered) - index - 0.5))
        axes.plot([middles[number], place], [edge, height], color=palette.ink, linewidth=0.5)
        # As on a picture, the analyst's number is dark and a proposal's tag light.
        paper, ink = (
            (palette.ink, palette.paper) if number.isdigit() else (palette.paper, palette.ink)
        )
        axes.plot(place, height, "o", color=palette.ink, mfc=paper, ms=12.5, mew=0.6, clip_on=False)
        style = font_style(ink, bold=True)
        axes.text(place, height, number, ha="center", va="center_baseline", **style)
