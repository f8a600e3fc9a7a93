"""What real disputes do to a picture, drawn from seeds."""

import cv2
import numpy as np
from PIL import Image, ImageDraw, ImageFilter, ImageOps

from tests.analysis.pictures.scenes import pasted, scene


def remapped(picture, size, source):
    """`source` takes fractions of the result to fractions of the picture. Outside it is clear."""
    x, y = np.meshgrid(*((np.arange(side) + 0.5) / side for side in size))
    small = picture.convert("RGBA").resize(size, Image.Resampling.LANCZOS)
    u, v = (np.float32(f * side - 0.5) for f, side in zip(source(x, y), size, strict=True))
    return Image.fromarray(cv2.remap(np.asarray(small), u, v, cv2.INTER_LINEAR))


def laid_on(ground, design, corner):
    ground = ground.copy()
    ground.paste(design, corner, design)
    return ground


def mock_up():
    """A plain mug on a mottled table."""
    mottle = np.random.default_rng(0).integers(120, 170, (40, 48), np.uint8)
    shot = Image.fromarray(mottle).resize((480, 400), Image.Resampling.BICUBIC).convert("RGB")
    draw = ImageDraw.Draw(shot)
    draw.ellipse((330, 130, 440, 280), outline="#eeeeee", width=18)
    draw.rounded_rectangle((90, 50, 360, 360), 24, "#f2f2f2")
    draw.ellipse((90, 35, 360, 80), "#cccccc", "#fafafa", 5)
    return shot


def on_mug(design):
    def source(x, y):
        angle = np.arcsin((2 * x - 1) * 0.9)
        return 0.5 + angle / 2.24, 1.06 * y - 0.06 * np.cos(angle)

    return laid_on(mock_up(), remapped(design, (230, 220), source), (110, 105))


def on_cloth(design):
    def source(x, y):
        return x + 0.012 * np.sin(14 * y + 5 * x), y + 0.015 * np.sin(17 * x - 4 * y)

    return laid_on(mock_up(), remapped(design, (240, 200), source), (105, 115))


def on_wall(design):
    """Seen so nearly edge on that it keeps a quarter of its width."""
    wall = remapped(
        design, (110, 330), lambda x, y: (x * 0.8 / (1 - 0.2 * x), (y - 0.1 * x) / (1 - 0.2 * x))
    )
    return laid_on(scene(9, (520, 400), 60), wall, (200, 30))


def second_viewpoint(picture):
    """The camera steps aside: the nearer a thing is, the further it moves."""

    def source(x, y):
        nearness = y + 0.6 * (np.hypot(x - 0.35, y - 0.55) < 0.22) + 0.8 * np.abs(x - 0.6)
        return 0.04 + 0.88 * x + 0.04 * nearness, 0.05 + 0.9 * y

    return remapped(picture, picture.size, source).convert("RGB")


def posterised(picture):
    tones = ImageOps.equalize(picture.convert("L").filter(ImageFilter.GaussianBlur(2)))
    inks = np.uint8([[0, 49, 77], [215, 26, 33], [113, 150, 159], [252, 228, 168]])
    return Image.fromarray(inks[np.asarray(tones) // 64])


def halftone(picture):
    grey = np.asarray(ImageOps.scale(picture.convert("L"), 2), float)
    y, x = np.indices(grey.shape)
    screen = 128 + 63 * (np.cos((x + y) * 0.45) + np.cos((x - y) * 0.45))
    return Image.fromarray(grey > screen).convert("RGB")


def overpainted(picture, seed=0):
    rng, picture = np.random.default_rng(seed), picture.copy()
    for _ in range(14):
        path = rng.random(2) * picture.size + rng.normal(0, picture.width / 16, (4, 2)).cumsum(0)
        paint = tuple(rng.integers(0, 256, 3).tolist())
        ImageDraw.Draw(picture).line(path.ravel().tolist(), paint, picture.width // 30, "curve")
    return picture


def doodle(seed, width=6, side=300, ink="black"):
    """Line art on a clear ground."""
    rng, art = np.random.default_rng(seed), Image.new("RGBA", (3 * side, 3 * side))
    for _ in range(3):
        knots = rng.uniform(0.2, 0.8, (4, 2)) * art.size
        path = cv2.resize(knots, (2, 40), interpolation=cv2.INTER_CUBIC)
        ImageDraw.Draw(art).line(path.ravel().tolist(), ink, 3 * width, "curve")
    return art.resize((side, side), Image.Resampling.LANCZOS)


def on_white(art):
    return laid_on(Image.new("RGB", art.size, "white"), art, (0, 0))


def tile(seed):
    """Four round motifs on a grid that every seed shares."""
    swatch, disc = Image.new("RGB", (200, 200), "ivory"), Image.new("L", (70, 70))
    ImageDraw.Draw(disc).ellipse((0, 0, 69, 69), 255)
    for n in range(4):
        motif = scene(10 * seed + n, (160, 160), 90).crop((45, 45, 115, 115))
        swatch.paste(motif, (15 + n % 2 * 100, 15 + n // 2 * 100), disc)
    return swatch


def pattern(swatch, across, side=480):
    cloth = Image.fromarray(np.tile(np.asarray(swatch), (across, across, 1)))
    return cloth.resize((side, side), Image.Resampling.LANCZOS)


def captioned(picture, words):
    picture = picture.copy()
    for line, height in zip(words, (0.1, 0.9), strict=True):
        place = picture.width / 2, picture.height * height
        ImageDraw.Draw(picture).text(
            place, line, "white", anchor="mm", font_size=34, stroke_width=3, stroke_fill="black"
        )
    return picture


def listing(picture, page):
    """A shop's page, with the picture in a white panel."""
    return pasted(page, ImageOps.expand(picture.resize((240, 180)), 14, "white"), (60, 110))
