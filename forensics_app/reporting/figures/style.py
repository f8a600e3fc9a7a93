"""The colours, fonts, lines and axes that all charts share. Lengths are in points."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.font_manager import fontManager

from forensics_app.records.paths import shipped_folder

FAMILIES = ["Source Sans 3", "DejaVu Sans"]
SIZE = 8.0
LETTERS = ("A", "B")  # what the works are called, where they have no labels

_REGULAR = shipped_folder("templates") / "fonts" / "SourceSans3-Regular.ttf"

for _file in (_REGULAR, _REGULAR.with_stem("SourceSans3-Semibold")):
    fontManager.addfont(_file)


@dataclass(frozen=True)
class Palette:
    a: str
    b: str
    common: str
    ink: str
    paper: str
    rule: str
    tint: str

    def line(self, side: str) -> dict[str, Any]:
        """The style of a work's curve: solid with circles for A, dashed with squares for B."""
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
    axes.set_xlabel(x_label, **font_style(palette.ink))
    axes.set_ylabel(y_label, **font_style(palette.ink))
    return axes


def add_legend(
    axes: Axes, palette: Palette, columns: int = 1, keys: Sequence[Artist] | None = None
) -> None:
    """Adds a legend above the axes, where it can cover nothing."""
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


def font_style(colour: str, bold: bool = False) -> dict[str, Any]:
    """Matplotlib's properties for a label. Math text is off, so that `$` prints as typed."""
    return {
        "color": colour,
        "fontfamily": FAMILIES[:1] if bold else FAMILIES,  # the second has no such weight
        "fontsize": SIZE,
        "fontweight": 600 if bold else 400,
        "parse_math": False,
    }
