"""Drawn scenes, of which it is known what they show."""

from collections.abc import Iterator
from itertools import count

import numpy as np
from PIL import Image, ImageDraw, ImageFilter

from forensics_app.analysis.distance import Pair
from forensics_app.validation.calibrating.cases import Claims, with_article, with_copy
from forensics_app.validation.containment.edits import pick

_SIDE = 1024  # twice what the model is given, for smooth edges
_PAINTS = {"red": "#d62828", "blue": "#1d4ed8", "yellow": "#f6c90e", "purple": "#7b2cbf"}
_GROUNDS = ("#f4efe2", "#dfe7ea", "#e9e4da", "#cfd8cf", "#fafafa", "#d9cfc1")

# Strokes on a square of 100: a shape, a colour (* is the thing's own paint), and coordinates.
_THINGS = {
    "house": "box * 15 45 85 95; polygon saddlebrown 5 45 50 8 95 45; "
    "box saddlebrown 43 65 58 95; box white 22 55 36 70; box white 65 55 79 70",
    "sailboat": "polygon * 5 72 95 72 78 92 22 92; box black 49 4 51 72; "
    "polygon white 53 6 90 66 53 66; polygon white 47 16 14 66 47 66",
    "car": "polygon * 22 50 33 28 68 28 80 50; box * 3 48 97 72; "
    "polygon white 29 48 36 32 49 32 49 48; polygon white 53 48 53 32 66 32 74 48; "
    "oval black 14 60 36 82; oval black 64 60 86 82; oval silver 20 66 30 76; "
    "oval silver 70 66 80 76",
    "fish": "polygon * 68 50 98 26 98 74; polygon * 32 32 50 14 58 34; oval * 2 28 78 72; "
    "oval white 13 40 24 51; oval black 16 43 21 48",
    "flower": "box green 48 45 52 99; oval green 52 72 80 83; oval * 37 2 63 28; "
    "oval * 57 16 83 42; oval * 50 38 76 64; oval * 24 38 50 64; oval * 17 16 43 42; "
    "oval orange 39 25 61 47",
    "umbrella": "box black 48 8 52 90; box black 36 87 52 91; box black 36 80 40 91; "
    "dome * 3 12 97 92",
    "star": "polygon * 50 3 61 37 97 37 68 59 79 94 50 72 21 94 32 59 3 37 39 37",
    "balloon": "box black 50 66 50 99; polygon * 50 62 45 71 55 71; oval * 24 2 76 66; "
    "oval white 34 13 42 25",
    "mug": "oval * 56 34 96 76; oval white 66 44 87 66; box * 12 22 70 88; "
    "oval saddlebrown 12 15 70 29",
    "bird": "box black 44 70 45 92; box black 54 70 55 92; polygon * 66 48 99 36 76 66; "
    "oval * 22 36 80 76; polygon orange 16 28 1 35 16 39; oval * 13 18 43 48; "
    "oval black 21 28 26 33; oval gray 42 46 72 62",
    "key": "box * 34 45 96 55; box * 74 55 81 70; box * 88 55 96 74; oval * 2 30 42 70; "
    "oval white 13 41 31 59",
    "mushroom": "box ivory 38 48 62 94; dome * 5 10 95 96; oval white 24 30 36 42; "
    "oval white 46 18 58 30; oval white 64 34 76 46",
    "shirt": "polygon * 36 10 44 18 56 18 64 10 97 28 87 46 74 40 74 92 26 92 26 40 13 46 3 28",
    "rocket": "polygon orange 42 78 50 99 58 78; polygon gray 38 54 20 84 38 78; "
    "polygon gray 62 54 80 84 62 78; box * 38 26 62 78; polygon gray 38 26 50 1 62 26; "
    "oval white 43 34 57 48",
    "candle": "box * 38 36 62 90; box black 50 28 50 36; oval orange 44 6 56 30; "
    "box gray 22 90 78 96",
}


def scene_claims(tuning: bool) -> Iterator[Claims]:
    """False claims name a thing that is not there, or give one that is the wrong colour."""
    for picture, shown, rng in _scenes(tuning):
        (thing, paint), paints = next(iter(shown.items())), set(shown.values())
        absent = rng.permutation([name for name in _THINGS if name not in shown]).tolist()
        wrong = pick(rng, [name for name in _PAINTS if name not in paints])
        true = (*shown, f"{paint} {thing}")
        false = (absent[0], f"{paint} {absent[1]}", f"{wrong} {thing}")
        view = with_copy(picture, rng)[0]
        yield Claims(view, tuple(map(with_article, true)), tuple(map(with_article, false)))


def scene_copies(tuning: bool) -> Iterator[Pair]:
    return (with_copy(picture, rng) for picture, _, rng in _scenes(tuning))


def _scenes(tuning: bool) -> Iterator[tuple[Image.Image, dict[str, str], np.random.Generator]]:
    """Each with its things and their paints. One has no thing in common with the next."""
    order = np.random.default_rng(int(tuning)).permutation(list(_THINGS)).tolist()
    for number in count():
        rng = np.random.default_rng([tuning, number])
        names = [order[(number + step) % len(order)] for step in (0, 5)][: 1 + number % 3 // 2]
        shown = {name: pick(rng, list(_PAINTS)) for name in names}
        picture = Image.new("RGB", (_SIDE, _SIDE), pick(rng, _GROUNDS))
        pen = ImageDraw.Draw(picture)
        pen.rectangle((0, rng.uniform(0.6, 0.9) * _SIDE, _SIDE, _SIDE), pick(rng, _GROUNDS))
        room = np.array([_SIDE / len(shown), _SIDE])
        for place, (name, paint) in enumerate(shown.items()):
            size = rng.uniform(0.55 if len(shown) == 1 else 0.8, 0.9) * room[0]
            corner = rng.uniform(0.2, 0.8, 2) * (room - size) + (place * room[0], 0)
            _draw(pen, _THINGS[name], _PAINTS[paint], corner, size)
        soft = picture.filter(ImageFilter.GaussianBlur(rng.uniform(0, 3))).reduce(2)
        grain = rng.normal(0, rng.uniform(0, 8), (*soft.size, 1))
        yield Image.fromarray((np.asarray(soft) + grain).clip(0, 255).astype(np.uint8)), shown, rng


def _draw(
    pen: ImageDraw.ImageDraw, strokes: str, paint: str, corner: np.ndarray, size: float
) -> None:
    for shape, colour, *places in map(str.split, strokes.split(";")):
        points = (np.array(places, float).reshape(-1, 2) * size / 100 + corner).ravel().tolist()
        fill = paint if colour == "*" else colour
        if shape == "dome":
            pen.pieslice(points, 180, 360, fill, "black", 4)
        else:
            {"box": pen.rectangle, "oval": pen.ellipse, "polygon": pen.polygon}[shape](
                points, fill, "black", 4
            )
