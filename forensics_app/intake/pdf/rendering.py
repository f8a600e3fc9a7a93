"""A PDF page as pixels."""

import pypdfium2 as pdfium
from PIL import Image

from forensics_app.intake.colour import KEPT_LONG_SIDE, to_srgb

_DPI, _POINTS_PER_INCH = 300, 72
_LEAST_LONG_SIDE = 1024


def rendered(page: pdfium.PdfPage, long_side: float, alpha: int = 255) -> Image.Image:
    scale = long_side / max(page.get_size())
    bitmap = page.render(scale=scale, fill_color=(255, 255, 255, alpha), may_draw_forms=False)
    picture: Image.Image = bitmap.to_pil().copy()
    return picture


def page_scan(page: pdfium.PdfPage) -> Image.Image:
    return rendered(page, _long_side(page))


def page_picture(page: pdfium.PdfPage, notes: list[str]) -> Image.Image:
    picture = page_scan(page).convert("RGB")
    notes.append(
        f"The page was drawn in sRGB at {picture.width:,} × {picture.height:,} pixels, "
        "with any CMYK or profiled colours converted."
    )
    if not any(picture.convert("L").histogram()[:255]):  # perhaps white artwork on no ground
        clear = rendered(page, _long_side(page), alpha=0)
        return to_srgb(clear, notes)
    return picture


def _long_side(page: pdfium.PdfPage) -> float:
    at_full_dpi: float = max(page.get_size()) * _DPI / _POINTS_PER_INCH
    return min(max(at_full_dpi, _LEAST_LONG_SIDE), KEPT_LONG_SIDE)
