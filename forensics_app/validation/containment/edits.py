"""The seeded disguises that a copier might use, and the furniture that unrelated pictures share."""

import io
from collections.abc import Sequence
from typing import TypeVar

import cv2
import numpy as np
from PIL import Image, ImageDraw, ImageEnhance, ImageFilter, ImageFont, ImageOps

Random = np.random.Generator
Choice = TypeVar("Choice")

_SLOGANS = ("SUMMER SALE", "Now showing", "NEW SEASON", "Visit us today", "LIMITED EDITION")
_FILLER = "the of and a to in is on with for from new more gallery season review open daily"


def pick(rng: Random, choices: Sequence[Choice]) -> Choice:
    return choices[int(rng.integers(len(choices)))]


def colour(rng: Random, low: int = 0, high: int = 256) -> tuple[int, ...]:
    return tuple(rng.integers(low, high, 3).tolist())


def recoloured(picture: Image.Image, rng: Random) -> tuple[Image.Image, str]:
    way = pick(rng, ("grey", "sepia", "hue", "tone"))
    if way == "grey":
        return picture.convert("L").convert("RGB"), way
    if way == "sepia":
        return ImageOps.colorize(picture.convert("L"), "#2b1a0a", "#fff0d0"), way
    if way == "hue":
        hue, *rest = picture.convert("HSV").split()
        shift = int(rng.integers(20, 236))
        turned = hue.point([(value + shift) % 256 for value in range(256)])
        return Image.merge("HSV", [turned, *rest]).convert("RGB"), way
    for enhancer in (ImageEnhance.Brightness, ImageEnhance.Contrast, ImageEnhance.Color):
        picture = enhancer(picture).enhance(rng.uniform(0.65, 1.4))
    return picture, way


def lettered(picture: Image.Image, rng: Random) -> Image.Image:
    """With a slogan across half to four fifths of the width."""
    words = pick(rng, _SLOGANS)
    length = ImageFont.load_default(100).getlength(words)
    size = max(min(100 * rng.uniform(0.5, 0.8) * picture.width / length, picture.height / 5), 6)
    place = picture.width / 2, picture.height * rng.uniform(0.15, 0.85)
    picture = picture.copy()
    ImageDraw.Draw(picture).text(
        place,
        words,
        pick(rng, ("white", "yellow", "red")),
        ImageFont.load_default(size),
        anchor="mm",
        stroke_width=max(round(size / 20), 1),
        stroke_fill="black",
    )
    return picture


def recompressed(picture: Image.Image, rng: Random) -> Image.Image:
    packed = io.BytesIO()
    picture.save(packed, "JPEG", quality=int(rng.integers(30, 91)))
    return Image.open(packed).convert("RGB")


def repainted(picture: Image.Image, rng: Random) -> Image.Image:
    """A stand-in for a copy by hand: shapes drift, and brush strokes replace the fine detail."""
    width, height = picture.size
    side = max(width, height)
    drift = cv2.resize(
        rng.normal(0, side / 70, (6, 6, 2)), picture.size, None, 0, 0, cv2.INTER_CUBIC
    )
    places = (np.dstack(np.meshgrid(np.arange(width), np.arange(height))) + drift).astype(
        np.float32
    )
    moved = cv2.remap(
        np.asarray(picture),
        places[..., 0],
        places[..., 1],
        cv2.INTER_LINEAR,
        None,
        cv2.BORDER_REFLECT,
    )
    painting = Image.fromarray(moved)
    brush = ImageDraw.Draw(painting)
    for x, y in rng.integers((width, height), size=(9000, 2)).tolist():
        dx, dy = rng.normal(0, side / 250, 2)
        paint = (moved[y, x] + rng.normal(0, 6)).clip(0, 255).astype(int)
        brush.line((x - dx, y - dy, x + dx, y + dy), tuple(paint.tolist()), max(side // 150, 1))
    return painting.filter(ImageFilter.GaussianBlur(side / 700))


def printed_page(size: tuple[int, int], rng: Random) -> Image.Image:
    page = Image.new("RGB", size, colour(rng, 215))
    draw, font = ImageDraw.Draw(page), ImageFont.load_default(size[1] / 45)
    for top in range(size[1] // 30, size[1] * 29 // 30, size[1] // 30):
        draw.text((size[0] / 25, top), " ".join(rng.choice(_FILLER.split(), 17)), "#222222", font)
    return page


def framed(picture: Image.Image, rng: Random) -> Image.Image:
    """In a carved frame. The same seed gives the same frame, as it does the same marks below."""
    rim = int(rng.integers(40, 100))
    carving = Image.fromarray(rng.integers(0, 256, (80, 80), np.uint8))
    frame = ImageOps.colorize(carving.resize((640, 640), Image.Resampling.BICUBIC), "#321", "#fd7")
    frame.paste(ImageOps.fit(picture, (640 - 2 * rim,) * 2), (rim, rim))
    return frame


def bordered(picture: Image.Image, rng: Random) -> Image.Image:
    rim = int(rng.integers(40, 160))
    paint = pick(rng, ("white", "black", "ivory"))
    return ImageOps.expand(ImageOps.fit(picture, (640 - 2 * rim,) * 2), rim, paint)


def under_sky(picture: Image.Image, rng: Random) -> Image.Image:
    horizon = int(rng.integers(260, 440))
    fade = Image.linear_gradient("L").resize((640, 640))
    scene = ImageOps.colorize(fade, "#4a86d0", "#e6f0fa")
    scene.paste(ImageOps.fit(picture, (640, 640 - horizon)), (0, horizon))
    return scene


def watermarked(picture: Image.Image, rng: Random) -> Image.Image:
    """With translucent lettering, either once across the middle or tiled all over."""
    marked, ink = ImageOps.fit(picture, (640, 480)), Image.new("L", (640, 480))
    draw, strength = ImageDraw.Draw(ink), int(rng.integers(90, 200))
    if rng.random() < 0.5:
        draw.text((320, 240), "© Photo Library", strength, ImageFont.load_default(76), anchor="mm")
    else:
        for row, column in np.ndindex(6, 3):
            place = column * 230 - row % 2 * 90, 20 + row * 80
            draw.text(place, "Photo Library", strength, ImageFont.load_default(30))
    marked.paste("white", mask=ink.rotate(pick(rng, (0, 25)), Image.Resampling.BICUBIC))
    return marked


def with_logo(picture: Image.Image, rng: Random) -> Image.Image:
    side = int(rng.integers(70, 135))
    logo = Image.new("RGB", (200, 200), colour(rng, 0, 120))
    draw = ImageDraw.Draw(logo)
    for _ in range(6):
        draw.polygon(rng.integers(10, 140, 6).tolist(), colour(rng, 100))
    draw.text((100, 170), "GALLERY", "white", ImageFont.load_default(40), anchor="mm")
    marked = ImageOps.fit(picture, (640, 480))
    marked.paste(logo.resize((side, side), Image.Resampling.LANCZOS), (625 - side, 465 - side))
    return marked


FURNITURE = {
    "frame": framed,
    "border": bordered,
    "sky": under_sky,
    "watermark": watermarked,
    "logo": with_logo,
}
