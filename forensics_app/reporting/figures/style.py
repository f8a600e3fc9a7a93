"""Colours, lines and axes that all charts share."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Literal

from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from forensics_app.reporting.figures.lettering import FAMILIES, SIZE, lettering


@dataclass(frozen=True)
class Palette:
    a: str
    b: str
    common: str
    ink: str
    paper: str
    rule: str
    tint: str

    def line(self, side: Literal["a", "b"]) -> dict[str, Any]:
        """A is solid with round markers, and B is dashed with square ones."""
        shared = {"linewidth": 1.6, "markersize": 4.5}
        if side == "a":
            return {"color": self.a, "marker": "o", **shared}
        return {"color": self.b, "marker": "s", "linestyle": (0, (3.2, 1.6)), **shared}


LIGHT = Palette("#17558f", "#b4500a", "#444c56", "#1b2129", "#ffffff", "#c5cbd3", "#eef1f4")
DARK = Palette("#74b4f2", "#f5a35c", "#c3cad3", "#e8ebef", "#1e2227", "#4a525c", "#2b3037")


def fresh_axes(figure: Figure, palette: Palette, x_label: str, y_label: str) -> Axes:
    figure.clear()
    figure.set_facecolor(palette.paper)
    figure.set_layout_engine("constrained")
    axes = figure.add_subplot(facecolor=palette.paper)
    axes.spines[["top", "right"]].set_visible(False)
    axes.spines[:].set_color(palette.common)
    axes.spines[:].set_linewidth(0.6)
    axes.tick_params(
        colors=palette.common, labelsize=SIZE, labelfontfamily=FAMILIES[0], length=2.5, width=0.6
    )
    axes.set_xlabel(x_label, **lettering(palette.ink))
    axes.set_ylabel(y_label, **lettering(palette.ink))
    return axes


def add_legend(
    axes: Axes, palette: Palette, columns: int = 1, keys: Sequence[Artist] | None = None
) -> None:
    """Above the axes, where it can cover nothing."""
    axes.legend(
        handles=keys,
        loc="lower left",
        bbox_to_anchor=(0, 1),
        borderaxespad=0.2,
        borderpad=0,
        frameon=False,
        handlelength=3,
        labelcolor=palette.ink,
        labelspacing=0.25,
        ncols=columns,
        prop={"family": FAMILIES, "size": SIZE},
    )
