"""Lays a transparent picture on a ground against which it shows."""

from PIL import Image, ImageChops, ImageFilter, ImageOps

_GROUNDS = {"white": (255, 255, 255), "black": (0, 0, 0), "mid-grey": (128, 128, 128)}
_LIGHT, _DARK = 215, 80
_SAMPLED_SIDE = 701  # a prime, so that sampling does not fall in step with a ruled pattern


def flatten(colours: Image.Image, alpha: Image.Image, notes: list[str]) -> Image.Image:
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
