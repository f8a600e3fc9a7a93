"""Which part of a picture a pane shows, and how two panes keep to the same detail."""

import math
from dataclasses import dataclass, replace

from forensics_app.records.regions import Point

Affine = tuple[float, ...]
"""2 by 3, row by row, from the fractions of one picture to those of another."""

Size = tuple[float, float]

MOST_ZOOM = 64.0


@dataclass(frozen=True)
class Viewport:
    """Sizes are in pixels. At a zoom of 1 the picture just fits inside the pane's margin."""

    pane: Size
    picture: Size
    zoom: float = 1.0
    centre: Point = (0.5, 0.5)
    margin: float = 0.0

    @property
    def room(self) -> Size:
        return max(self.pane[0] - 2 * self.margin, 1), max(self.pane[1] - 2 * self.margin, 1)

    @property
    def drawn(self) -> Size:
        """The size of the whole picture on screen."""
        scale = self.zoom * min(self.room[0] / self.picture[0], self.room[1] / self.picture[1])
        return self.picture[0] * scale, self.picture[1] * scale

    def on_screen(self, point: Point) -> Point:
        x, y = (self.pane[n] / 2 + (point[n] - self.centre[n]) * self.drawn[n] for n in (0, 1))
        return x, y

    def on_picture(self, pixel: Point) -> Point:
        x, y = (self.centre[n] + (pixel[n] - self.pane[n] / 2) / self.drawn[n] for n in (0, 1))
        return x, y

    def looking_at(self, centre: Point, zoom: float) -> "Viewport":
        """Moves as near to a view as it can without pushing the picture out of the pane."""
        zoomed = replace(self, zoom=min(max(zoom, 1.0), MOST_ZOOM))
        halves = [min(self.room[n] / zoomed.drawn[n] / 2, 0.5) for n in (0, 1)]
        x, y = (min(max(centre[n], halves[n]), 1 - halves[n]) for n in (0, 1))
        return replace(zoomed, centre=(x, y))

    def panned(self, right: float, down: float) -> "Viewport":
        middle = self.pane[0] / 2 - right, self.pane[1] / 2 - down
        return self.looking_at(self.on_picture(middle), self.zoom)

    def zoomed(self, factor: float, about: Point) -> "Viewport":
        """What lies under the pixel `about` stays there."""
        zoom = self.looking_at(self.centre, self.zoom * factor).zoom
        held = self.on_picture(about)
        x, y = (held[n] + (self.centre[n] - held[n]) * self.zoom / zoom for n in (0, 1))
        return self.looking_at((x, y), zoom)

    def following(self, leader: "Viewport", affine: Affine | None) -> "Viewport":
        """Shows the leader's detail at the leader's size, where `affine` says where that is."""
        if affine is None or leader.zoom == 1:
            return self.looking_at(leader.centre, leader.zoom)
        area_here = math.prod(self.drawn) * abs(_determinant(affine))
        zoom = self.zoom * math.sqrt(math.prod(leader.drawn) / area_here)
        return self.looking_at(carried(leader.centre, affine), zoom)


def carried(point: Point, affine: Affine) -> Point:
    (x, y), (a, b, c, d, e, f) = point, affine
    return a * x + b * y + c, d * x + e * y + f


def both_ways(affine: Affine) -> tuple[Affine, Affine] | tuple[None, None]:
    """The map and its inverse, or neither if it has none."""
    a, b, c, d, e, f = affine
    if abs(determinant := _determinant(affine)) < 1e-9:
        return None, None
    inverse = e, -b, b * f - c * e, -d, a, c * d - a * f
    return affine, tuple(term / determinant for term in inverse)


def _determinant(affine: Affine) -> float:
    return affine[0] * affine[4] - affine[1] * affine[3]
