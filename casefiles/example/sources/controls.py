"""Draws the example's controls: lighthouse pictures that owe nothing to the claimant's.

Each takes its setting, tower, light and manner from its own seed. Run: python controls.py
"""

import io
import math
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from pathlib import Path
from random import Random

import resvg_py
from PIL import Image

Points = Iterable[tuple[float, float]]

NUMBERS = range(2, 20)  # the first control is morning-dunes.jpg
SIZES = ((512, 384), (384, 512), (512, 320), (460, 460), (512, 360))
MANNERS = ("flat", "ink", "cut paper", "wash", "dabs", "flat", "halftone")


@dataclass(frozen=True)
class Palette:
    sky: str
    horizon: str
    sea: str
    land: str
    rock: str
    pale: str
    accent: str
    is_dark: bool = False


PALETTES = (
    Palette("#5aa9e0", "#e4f3f8", "#1f78a8", "#6fa84a", "#857b70", "#ffffff", "#d23b2e"),
    Palette("#47306b", "#ffa552", "#6a3f6e", "#2c2140", "#1d162c", "#f7d9b5", "#b23a48", True),
    Palette("#07122b", "#1d3b66", "#0d2545", "#142c2e", "#27324a", "#e9edf2", "#c0392b", True),
    Palette("#8d99a1", "#dfe3e0", "#5d7a7c", "#737d5c", "#4b5154", "#f4f4ef", "#22272b"),
    Palette("#e8d6ae", "#f7efd8", "#a68a5b", "#7d6238", "#54401f", "#fffaf0", "#3d2c14"),
    Palette("#b8c9e8", "#fbe3e0", "#7f9fc0", "#f5f8fc", "#5e6b85", "#ffffff", "#e0662b"),
    Palette("#15b3b8", "#f6f3c2", "#0a8f9c", "#efd28a", "#b5793f", "#fffdf5", "#f05a7e"),
    Palette("#1d2b2f", "#6f8f86", "#1f4a4a", "#26352b", "#161d20", "#dfe8dc", "#d9a521", True),
    Palette("#f3c13a", "#fdf0c0", "#27566b", "#b8502d", "#5a2e22", "#fff8e6", "#1e6b52"),
)


class Drawing:
    def __init__(self, number: int) -> None:
        self.random = Random(number)
        self.between = self.random.uniform
        self.width, self.height = SIZES[number % len(SIZES)]
        self.colours = PALETTES[number % len(PALETTES)]
        self.manner = MANNERS[number % len(MANNERS)]
        self.horizon = self.height * self.between(0.45, 0.78)
        self.marks: list[str] = []

    def shape(self, points: Points, fill: str, opacity: float = 1) -> None:
        corners = " ".join(f"{x:.1f},{y:.1f}" for x, y in points)
        edge = {"ink": 'stroke="#1b1b1b" stroke-width="1.6"', "cut paper": 'filter="url(#lift)"'}
        extra = edge.get(self.manner, "") if opacity == 1 else f'opacity="{opacity}"'
        self.marks.append(f'<polygon points="{corners}" fill="{fill}" {extra}/>')

    def box(self, x: float, y: float, wide: float, high: float, fill: str) -> None:
        self.shape([(x, y), (x + wide, y), (x + wide, y + high), (x, y + high)], fill)

    def oval(self, x: float, y: float, rx: float, ry: float, fill: str, opacity: float = 1) -> None:
        turns = (step * math.tau / 28 for step in range(28))
        self.shape(((x + rx * math.cos(t), y + ry * math.sin(t)) for t in turns), fill, opacity)

    def stroke(self, path: str, colour: str, width: float = 1.5, opacity: float = 1) -> None:
        self.marks.append(
            f'<path d="{path}" fill="none" stroke="{colour}" stroke-width="{width}" '
            f'opacity="{opacity}" stroke-linecap="round"/>'
        )

    def mound(self, x: float, base: float, reach: float, rise: float, fill: str) -> None:
        steps = [step / 7 - 1 for step in range(15)]
        tops = [base - rise * (1 - abs(t) ** 2.6) * self.between(0.9, 1.08) for t in steps]
        self.shape([(x + reach * t, top) for t, top in zip(steps, tops, strict=True)], fill)

    def sky_and_sea(self) -> None:
        c, w, between = self.colours, self.width, self.between
        self.marks.append(f'<rect width="{w}" height="{self.height}" fill="url(#sky)"/>')
        for _ in range(50 * c.is_dark):
            self.oval(between(0, w), between(0, self.horizon * 0.7), 1, 1, c.pale, 0.7)
        if self.random.random() < 0.6:
            radius = between(14, 50)
            self.oval(between(40, w - 40), between(40, self.horizon), radius, radius, "#fff0b8")
        for _ in range(self.random.randrange(5)):
            x, y, size = between(0, w), between(20, self.horizon * 0.7), between(14, 34)
            for puff in (-1.2, 0, 1.1):
                self.oval(x + puff * size, y + abs(puff) * 5, size, size * 0.45, c.pale, 0.55)
        for _ in range(self.random.choice((0, 0, 3, 6))):
            x, y = between(0, w), between(20, self.horizon * 0.8)
            self.stroke(f"M{x},{y} q6,-7 11,0 q5,-7 11,0", c.pale if c.is_dark else c.rock)
        self.box(-5, self.horizon, w + 10, self.height, c.sea)
        for _ in range(70):
            x, y = between(-20, w), between(self.horizon + 4, self.height)
            self.stroke(f"M{x},{y} h{between(8, 40)}", c.horizon, 1.3, 0.5)

    def tower(self, x: float, foot: float, tallest: float = 0.75) -> None:
        c, tall = self.colours, (foot - 20) * self.between(0.65, 1) * tallest
        low = tall * self.between(0.1, 0.19)
        high, top = low * self.between(0.55, 0.95), foot - tall

        def edge(side: int, up: float) -> tuple[float, float]:
            return x + side * (low + (high - low) * up), foot - tall * up

        def band(start: float, end: float, fill: str, slant: float = 0) -> None:
            corners = (-1, start), (1, start + slant), (1, end + slant), (-1, end)
            self.shape([edge(*corner) for corner in corners], fill)

        paint = self.random.choice(("plain", "solid", "belt", "bands", "spiral", "stone"))
        band(0, 1, {"solid": c.accent, "stone": "#a59c8c"}.get(paint, c.pale))
        starts = {"belt": (0.42,), "bands": (0.2, 0.6), "spiral": (0.02, 0.35, 0.68)}
        for start in starts.get(paint, ()):
            band(start, start + 0.18, c.accent, 0.13 * (paint == "spiral"))
        self.shape([(x + low / 3, foot), edge(1, 0), edge(1, 1), (x + high / 3, top)], "#000", 0.15)
        for up in self.random.sample((0.1, 0.3, 0.55, 0.8), 2):
            self.box(x - high / 6, foot - tall * up, high / 3, high / 2, "#2a2d34")
        lamp = top - high * 0.7
        if c.is_dark:
            far, fall = x + self.random.choice((-600, 600)), self.between(-90, 60)
            self.shape([(x, lamp), (far, lamp + fall - 55), (far, lamp + fall + 55)], "#ffd", 0.3)
        self.box(x - high * 0.6, top - high * 1.2, high * 1.2, high * 1.2, "#ffe38a")
        self.stroke(f"M{x},{top} v{-high * 2.3}", "#2a2d34")
        self.box(x - high * 1.3, top - high * 0.2, high * 2.6, high * 0.25, "#2a2d34")
        eaves = top - high * 1.2
        self.shape([(x - high, eaves), (x, eaves - high * 0.8), (x + high, eaves)], c.accent)

    def house(self, x: float, foot: float, size: float) -> None:
        self.box(x, foot - size, size * 1.5, size, self.colours.pale)
        roof = [(x - 3, foot - size), (x + size * 0.75, foot - size * 1.6)]
        self.shape([*roof, (x + size * 1.5 + 3, foot - size)], self.colours.accent)
        self.box(x + size * 0.55, foot - size * 0.65, size * 0.35, size * 0.35, "#2a2d34")

    def boat(self, x: float, y: float, size: float) -> None:
        c = self.colours
        if self.random.random() < 0.5:
            self.shape([(x, y - size * 2), (x + size, y - 3), (x - size * 0.6, y - 3)], c.pale)
        else:
            self.box(x - size * 0.4, y - size * 0.5, size * 0.8, size * 0.5, c.pale)
            self.box(x - size * 0.1, y - size * 0.9, size * 0.2, size * 0.4, c.rock)
        keel = y + size * 0.35
        hull = [(x - size, y), (x + size * 1.2, y), (x + size * 0.8, keel), (x - size * 0.8, keel)]
        self.shape(hull, c.accent)

    def svg(self) -> str:
        c, size = self.colours, f'width="{self.width}" height="{self.height}"'
        rough = {"wash": (0.04, 2.6), "dabs": (0.2, 2.2)}
        frequency, scale = rough.get(self.manner, (0.1, 0))
        screen = f'<rect {size} fill="url(#dots)"/>' if self.manner == "halftone" else ""
        return f"""<svg xmlns="http://www.w3.org/2000/svg" {size}>
<linearGradient id="sky" x2="0" y2="{self.horizon / self.height}">
<stop stop-color="{c.sky}"/><stop offset="1" stop-color="{c.horizon}"/></linearGradient>
<filter id="lift" x="-.3" y="-.3" width="1.6" height="1.6">
<feDropShadow dx="2" dy="2" stdDeviation="1.5" flood-opacity=".45"/></filter>
<filter id="hand"><feTurbulence type="fractalNoise" baseFrequency="{frequency}" numOctaves="2"/>
<feDisplacementMap in="SourceGraphic" scale="{scale}" xChannelSelector="R" yChannelSelector="G"/>
</filter>
<pattern id="dots" width="8" height="8" patternUnits="userSpaceOnUse">
<circle cx="4" cy="4" r="1.5" opacity=".14"/></pattern>
<rect {size} fill="{c.pale}"/><g filter="url(#hand)">{"".join(self.marks)}</g>{screen}</svg>"""


def skerry(d: Drawing) -> None:
    x, base = d.width * d.between(0.25, 0.75), (d.horizon + d.height) / 2
    d.tower(x, base - 18)
    d.mound(x, base, d.between(60, 110), 30, d.colours.rock)
    for _ in range(45):
        d.oval(x + d.between(-120, 120), base + d.between(-6, 10), 7, 3, d.colours.pale, 0.7)


def pier(d: Drawing) -> None:
    x, deck = d.width * d.between(0.3, 0.7), d.horizon + 22
    shore = d.random.choice((0, d.width))
    d.boat(abs(shore - d.width * 0.86), deck + 30, 24)
    d.shape([(x - 34, deck), (x + 34, deck), (shore + 130, 520), (shore - 130, 520)], "#8b8378")
    d.oval(x, deck + 3, 48, 10, d.colours.rock)
    d.tower(x, deck, 0.6)


def meadow(d: Drawing) -> None:
    x, rise = d.width * d.between(0.15, 0.85), d.height - d.horizon + 10
    d.tower(x, d.height - rise * 0.85, 0.7)
    d.mound(x, d.height + 4, d.width * 0.8, rise, d.colours.land)
    d.stroke(f"M{x},{d.height - rise * 0.85} q-70,40 0,70 t-30,190", d.colours.horizon, 9)
    for _ in range(60):
        y = d.height - d.between(0, rise * 0.5)
        d.oval(x + d.between(-250, 250), y, 2.5, 2.5, d.colours.accent, 0.9)


def village(d: Drawing) -> None:
    quay = d.horizon + 16
    d.mound(d.width * d.between(0, 1), quay, d.width * 0.6, d.between(60, 110), d.colours.land)
    d.tower(d.width * d.between(0.15, 0.85), quay)
    for x in range(0, d.width, 52):
        d.house(x + d.between(-8, 8), quay, d.between(16, 32))
    d.box(-5, quay, d.width + 10, 10, d.colours.rock)
    for third in (0.2, 0.5, 0.8):
        d.boat(d.width * third, d.between(quay + 35, d.height - 12), d.between(14, 26))


def storm(d: Drawing) -> None:
    d.tower(d.width * d.between(0.25, 0.75), d.horizon + 30, 0.8)
    for y in range(int(d.horizon) + 25, d.height + 40, 34):
        length, phase = d.between(32, 60), d.between(0, 6)
        crest = [(x, y - 34 * abs(math.sin(x / length + phase)) ** 3) for x in range(-9, 530, 5)]
        d.shape([*crest, (530, 530), (-9, 530)], d.colours.sea)
        d.stroke("M" + " ".join(f"{x},{top:.1f}" for x, top in crest), d.colours.pale, 4, 0.85)
    for _ in range(90):
        start = f"M{d.between(0, d.width)},{d.between(0, d.height)}"
        d.stroke(f"{start} l-9,22", d.colours.pale, 1, 0.4)


def sandbank(d: Drawing) -> None:
    x, deck, bed = d.width * d.between(0.25, 0.75), d.horizon - 20, d.horizon + 45
    d.oval(x, bed, d.width * 0.45, 16, d.colours.land)
    for leg in (-40, -14, 14, 40):
        pile = f"M{x + leg},{deck} L{x + leg * 1.4},{bed} L{x + leg / 3},{deck}"
        d.stroke(pile, d.colours.rock, 3)
    d.tower(x, deck - 30, 0.62)
    d.house(x - 27, deck, 36)
    d.box(x - 52, deck, 104, 6, d.colours.rock)


def island(d: Drawing) -> None:
    x = d.width * d.between(0.3, 0.7)
    d.tower(x, d.horizon - 14, 0.45)
    d.mound(x, d.horizon + 6, 120, 28, d.colours.land)
    d.house(x + 26, d.horizon - 12, 14)
    d.boat(d.width - x, d.height - 45, 52)


def foreshore(d: Drawing) -> None:
    d.mound(d.width / 2, d.height + 6, d.width, (d.height - d.horizon) * 0.6, d.colours.land)
    d.tower(d.width * d.between(0.2, 0.8), d.height - 24, 0.82)
    for _ in range(14):
        x, y = d.between(0, d.width), d.height - d.between(-6, 26)
        d.mound(x, y, d.between(14, 38), d.between(10, 24), d.colours.rock)


SETTINGS: tuple[Callable[[Drawing], None], ...]
SETTINGS = (skerry, pier, meadow, village, storm, sandbank, island, foreshore)

if __name__ == "__main__":
    folder = Path(__file__).parent.parent / "controls"
    folder.mkdir(exist_ok=True)
    for number in NUMBERS:
        drawing = Drawing(number)
        drawing.sky_and_sea()
        SETTINGS[number % len(SETTINGS)](drawing)
        png = bytes(resvg_py.svg_to_bytes(svg_string=drawing.svg()))
        with Image.open(io.BytesIO(png)) as picture:
            picture.convert("RGB").save(folder / f"postcard-{number:02}.jpg", quality=82)
