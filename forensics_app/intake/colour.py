"""Any decoded picture to 8-bit sRGB on an opaque ground."""

import io
from functools import lru_cache
from itertools import product

from PIL import Image, ImageChops, ImageCms, ImageFilter, ImageOps

KEPT_LONG_SIDE = 4096
_REDUCE_ABOVE_PIXELS = 40_000_000
_BAND_ROWS = 512
_GROUNDS = {"white": (255, 255, 255), "black": (0, 0, 0), "mid-grey": (128, 128, 128)}
_LIGHT, _DARK = 215, 80
_SAMPLED_SIDE = 701  # a prime, so that sampling does not fall in step with a ruled pattern


def reduction_factor(size: tuple[int, int]) -> int:
    """A whole number, so that each analysed pixel is the plain mean of a square of originals."""
    pixels = size[0] * size[1]
    if pixels <= _REDUCE_ABOVE_PIXELS:
        return 1
    # The second bound keeps a long, narrow strip legible.
    return max(1, min(max(size) // KEPT_LONG_SIDE, round((pixels / 12e6) ** 0.5)))


def to_srgb(image: Image.Image, notes: list[str], bits: int = 16) -> Image.Image:
    """`bits` is the depth of the samples in a picture that has more than eight."""
    profile = image.info.get("icc_profile")
    if image.mode.startswith(("I", "F")):
        image = _eight_bits(image, bits, notes)
    if image.mode in ("P", "PA"):
        notes.append("The palette was expanded to RGB.")
    image = _plain_and_reduced(image, notes)
    alpha = None
    if image.mode in ("LA", "RGBA"):
        alpha, image = image.getchannel("A"), image.convert(image.mode[:-1])
    image = _apply_profile(image, profile if isinstance(profile, bytes) else None, notes)
    return image if alpha is None else _flatten(image, alpha, notes)


def depth_note(bits: int) -> str:
    return f"Samples of {bits} bits were scaled to 8 bits."


def _eight_bits(image: Image.Image, bits: int, notes: list[str]) -> Image.Image:
    import numpy as np

    samples = np.asarray(image)
    low, high = 0.0, 2.0**bits - 1
    if image.mode.startswith("I;16"):
        notes.append(depth_note(bits))
    else:
        samples = np.nan_to_num(samples, posinf=0, neginf=0)
        low, high = min(float(samples.min()), 0.0), max(float(samples.max()), 1.0)
        notes.append(f"Samples from {low:g} to {high:g} were scaled to 8 bits.")
    grey = np.empty(samples.shape, np.uint8)
    for top in range(0, len(samples), _BAND_ROWS):
        band = samples[top : top + _BAND_ROWS].astype(np.float64)
        grey[top : top + _BAND_ROWS] = np.rint((band - low) * (255 / (high - low))).clip(0, 255)
    result = Image.fromarray(grey)
    if isinstance(clear := image.info.get("transparency"), int):
        result.putalpha(Image.fromarray(samples != clear).convert("L"))
    return result


def _plain_and_reduced(image: Image.Image, notes: list[str]) -> Image.Image:
    """In mode L, RGB, CMYK or LAB, or with alpha LA or RGBA."""
    if image.mode in ("1", "L", "LA", "La"):
        mode = "LA" if image.has_transparency_data else "L"
    elif image.mode in ("CMYK", "LAB"):
        mode = image.mode
    else:
        mode = "RGBA" if image.has_transparency_data else "RGB"
    factor = reduction_factor(image.size)
    if factor == 1:
        return image if image.mode == mode else image.convert(mode)
    width, height = image.size
    reduced = Image.new(mode, (-(-width // factor), -(-height // factor)))
    rows = _BAND_ROWS * factor
    for top in range(0, height, rows):  # by bands, so that no second full copy is made
        band = image.crop((0, top, width, min(top + rows, height)))
        band = band if band.mode == mode else band.convert(mode)
        reduced.paste(band.reduce(factor), (0, top // factor))
    notes.append(
        f"Reduced from {width:,} × {height:,} to {reduced.width:,} × {reduced.height:,} pixels "
        f"for analysis, by averaging squares of {factor} × {factor}."
    )
    return reduced


def _apply_profile(image: Image.Image, profile: bytes | None, notes: list[str]) -> Image.Image:
    if image.mode == "LAB":
        notes.append("Lab colours were converted to sRGB.")
        return image.convert("RGB")
    if profile:
        try:
            transform, name = _transform(profile, image.mode)
        except (OSError, ValueError, ImageCms.PyCMSError):
            notes.append("The colour profile is damaged or does not fit, and was ignored.")
        else:
            if transform is None:
                return image
            notes.append(f"{image.mode} colours were converted to sRGB from the profile “{name}”.")
            return transform.apply(image)
    if image.mode == "CMYK":
        notes.append("CMYK was converted to RGB without a profile, so colours are approximate.")
    return image if image.mode == "RGB" else image.convert("RGB")


@lru_cache(maxsize=8)
def _transform(profile: bytes, mode: str) -> tuple[ImageCms.ImageCmsTransform | None, str]:
    """None for a profile that is sRGB under any name: its rounding would only disturb pixels."""
    source = ImageCms.ImageCmsProfile(io.BytesIO(profile))
    name = " ".join((source.profile.profile_description or "unnamed").split())[:80]
    transform = ImageCms.buildTransform(source, ImageCms.createProfile("sRGB"), mode, "RGB")
    if mode == "RGB":
        colours = bytes(v for colour in product(range(0, 256, 51), repeat=3) for v in colour)
        probe = Image.frombytes("RGB", (216, 1), colours)
        if max(ImageChops.difference(probe, transform.apply(probe)).tobytes()) <= 2:
            return None, name
    return transform, name


def _flatten(colours: Image.Image, alpha: Image.Image, notes: list[str]) -> Image.Image:
    """Lays a transparent picture on a ground against which it shows."""
    if not any(alpha.histogram()[:255]):
        return colours
    ground = _ground_for(colours, alpha)
    reason = "" if ground == "white" else ", so that its light parts stay visible"
    notes.append(f"The picture has transparency and was laid on {ground}{reason}.")
    flat = Image.new("RGB", colours.size, _GROUNDS[ground])
    flat.paste(colours, mask=alpha)
    return flat


def _ground_for(colours: Image.Image, alpha: Image.Image) -> str:
    """White, unless a fair part of what borders on the transparency would vanish into it."""
    size = (min(colours.width, _SAMPLED_SIDE), min(colours.height, _SAMPLED_SIDE))
    grey = colours.resize(size, Image.Resampling.NEAREST).convert("L")
    alpha = alpha.resize(size, Image.Resampling.NEAREST)
    ink = alpha.point(lambda value: 255 * (value > 24))
    clear = alpha.point(lambda value: 255 * (value < 128))
    if clear.histogram()[255] < 0.05 * size[0] * size[1]:  # rounded corners, say
        return "white"
    near_clear = ImageOps.expand(clear, 1).filter(ImageFilter.MaxFilter(3))
    rim = ImageChops.darker(ink, near_clear.crop((1, 1, size[0] + 1, size[1] + 1)))
    on_rim, in_all = grey.histogram(rim), grey.histogram(ink)
    # The second test passes over the pale fringe of a photograph that was cut out of white.
    if sum(on_rim[_LIGHT:]) <= 0.15 * sum(on_rim) or sum(in_all[_LIGHT:]) <= 0.1 * sum(in_all):
        return "white"
    return "black" if sum(on_rim[:_DARK]) < 0.02 * sum(on_rim) else "mid-grey"
