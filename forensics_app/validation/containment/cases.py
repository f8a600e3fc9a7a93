"""Seeded pairs of pictures whose containment is known by construction."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from PIL import Image, ImageOps

from forensics_app.ccdae import geometry
from forensics_app.ccdae.geometry import scaled_size, warped
from forensics_app.records.containment import Finding
from forensics_app.validation.containment import edits
from forensics_app.validation.containment.edits import Random

PAGE_SIDE = 1000


@dataclass(frozen=True)
class Case:
    a: Image.Image
    b: Image.Image
    finding: Finding | None = None  # None where the direction is not known
    share_of_a: float = 0.0
    share_of_b: float = 0.0
    edits: tuple[str, ...] = ()

    def swapped(self) -> "Case":
        opposite: dict[Finding | None, Finding] = {"a_in_b": "b_in_a", "b_in_a": "a_in_b"}
        finding = opposite.get(self.finding, self.finding)
        return Case(self.b, self.a, finding, self.share_of_b, self.share_of_a, self.edits)


def crop_case(
    source: Image.Image,
    rng: Random,
    shares: tuple[float, float] = (0.15, 0.6),
    repaint: bool = False,
) -> Case:
    """B is a disguised crop of A."""
    share, (quarters, tilt) = rng.uniform(*shares), _turn(rng)
    proportions = source.width / source.height * rng.uniform(0.8, 1.25)
    area = share * source.width * source.height
    size = math.sqrt(area * proportions), math.sqrt(area / proportions)
    to_source, tilt = _placed(size, tilt, source.size, rng)
    pixels = scaled_size(size, rng.uniform(0.6, 1.6))
    to_crop = geometry.scaling(*(np.array(pixels) / size)) @ np.linalg.inv(to_source)
    crop = Image.fromarray(warped(np.asarray(source), to_crop, pixels))
    crop, done = _disguised(crop, quarters, tilt, repaint, rng)
    return Case(source, edits.recompressed(crop, rng), "b_in_a", share, 1.0, done)


def insert_case(
    source: Image.Image,
    others: Sequence[Image.Image],
    rng: Random,
    shares: tuple[float, float] = (0.06, 0.4),
    repaint: bool = False,
) -> Case:
    """B is a page of print and of the `others`, on which all of A appears in disguise."""
    page = _page(others, rng)
    share, (quarters, tilt) = rng.uniform(*shares), _turn(rng)
    zoom = min(
        math.sqrt(share * PAGE_SIDE**2 / (source.width * source.height)),
        PAGE_SIDE / max(source.size),
    )
    size = scaled_size(source.size[::-1] if quarters % 2 else source.size, zoom)
    to_page, tilt = _placed(size, tilt, page.size, rng)
    insert, done = _disguised(source, quarters, tilt, repaint, rng)
    to_page = to_page @ geometry.scaling(*(np.array(size) / insert.size))
    outline = geometry.transform(to_page, geometry.rectangle(0, 0, *insert.size))
    page.paste(
        Image.fromarray(warped(np.asarray(insert), to_page, page.size)),
        mask=Image.fromarray(geometry.fill([outline / PAGE_SIDE], page.size)),
    )
    occupied = size[0] * size[1] / PAGE_SIDE**2
    return Case(source, edits.recompressed(page, rng), "a_in_b", 1.0, occupied, done)


def furnished_case(a: Image.Image, b: Image.Image, furniture: str, rng: Random) -> Case:
    """Unrelated pictures with the very same frame, border, sky, watermark or logo."""
    seed = rng.integers(2**32)
    a, b = (edits.FURNITURE[furniture](picture, np.random.default_rng(seed)) for picture in (a, b))
    return Case(edits.recompressed(a, rng), edits.recompressed(b, rng), "none", edits=(furniture,))


def _turn(rng: Random) -> tuple[int, float]:
    """Half stay upright, a quarter are tilted, and a quarter turn by right angles."""
    way = rng.random()
    if way < 0.25:
        return 0, rng.uniform(3, 20) * edits.pick(rng, (-1, 1))
    return (int(rng.integers(1, 4)) if way < 0.5 else 0), 0.0


def _placed(
    size: tuple[float, float], tilt: float, within: tuple[int, int], rng: Random
) -> tuple[np.ndarray, float]:
    """A map that puts a rectangle somewhere within a picture, as far tilted as will fit."""
    for degrees in np.linspace(tilt, 0, 11):
        cos, sin = math.cos(math.radians(degrees)), math.sin(math.radians(degrees))
        turn = np.array([[cos, -sin, 0], [sin, cos, 0], [0, 0, 1]])
        corners = geometry.transform(turn, geometry.rectangle(0, 0, *size))
        room = within - np.ptp(corners, axis=0)
        if room.min() >= 0:
            break
    return geometry.scaling(1, 1, *(room * rng.random(2) - corners.min(axis=0))) @ turn, degrees


def _disguised(
    picture: Image.Image, quarters: int, tilt: float, repaint: bool, rng: Random
) -> tuple[Image.Image, tuple[str, ...]]:
    done = ["tilted"] if tilt else []
    if repaint:
        picture = edits.repainted(picture, rng)
        done.append("repainted")
    if rng.random() < 0.5:
        picture = ImageOps.mirror(picture)
        done.append("mirrored")
    if quarters:
        picture = picture.rotate(90 * quarters, expand=True)
        done.append("turned")
    if rng.random() < 0.5:
        picture, way = edits.recoloured(picture, rng)
        done.append(way)
    if rng.random() < 0.35:
        picture = edits.lettered(picture, rng)
        done.append("lettered")
    return picture, tuple(done)


def _page(others: Sequence[Image.Image], rng: Random) -> Image.Image:
    page, half = edits.printed_page((PAGE_SIDE, PAGE_SIDE), rng), PAGE_SIDE // 2
    for other, quarter in zip(others, rng.permutation(4).tolist(), strict=False):
        corner = quarter % 2 * half + 20, quarter // 2 * half + 20
        page.paste(ImageOps.fit(other, (half - 40, half - 40)), corner)
    return page
