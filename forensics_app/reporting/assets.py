"""Holds the pictures, charts and fonts of one report. They are all that rendering may fetch."""

import hashlib
import io
import threading
import warnings
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import matplotlib.style
from matplotlib.figure import Figure
from PIL import Image

from forensics_app.intake.read import read_bytes
from forensics_app.records.errors import ForensicsError
from forensics_app.records.paths import shipped_folder
from forensics_app.records.work import Picture

_POINTS_AN_INCH = 72
_LOGO_PIXELS_A_POINT = 600 / 72
# Selectable text and repeatable identifiers, whatever a user's own matplotlibrc says.
_STYLE: Any = ["default", {"svg.fonttype": "none", "svg.hashsalt": "report"}]
_ONE_CHART_AT_A_TIME = threading.Lock()  # the style is global to the process


@dataclass(frozen=True)
class Logo:
    url: str
    width: float  # points
    height: float


class Assets:
    """Files in memory, by URL. Equal files share a URL, and so are embedded once."""

    def __init__(self, templates: Path | None = None) -> None:
        self.templates = templates  # a firm's folder
        self.files: dict[str, tuple[bytes, str]] = {}  # the bytes and their media type

    def font(self, name: str) -> str:
        """Adds a file of `fonts`, the firm's or else the built-in one, and returns its URL."""
        for folder in filter(None, (self.templates, shipped_folder("templates"))):
            for file in folder.glob("fonts/*"):
                if file.name == name:
                    return self._add(file.read_bytes(), "font/ttf")
        raise FileNotFoundError(f"the folder fonts has no file named {name}")

    def logo(self, data: bytes, width: float, height: float) -> Logo:
        """Adds the logo, as large as fits within that size in points."""
        picture, encoded = read_logo(data), io.BytesIO()
        scale = min(width / picture.width, height / picture.height)
        width, height = picture.width * scale, picture.height * scale
        picture.thumbnail((max(width, height) * _LOGO_PIXELS_A_POINT,) * 2)
        picture.save(encoded, "PNG")
        return Logo(self._add(encoded.getvalue(), "image/png"), width, height)

    def picture(self, picture: Image.Image) -> str:
        encoded = io.BytesIO()
        # Pillow would carry over the original's comment, and full chroma keeps lettering sharp.
        picture.save(encoded, "JPEG", quality=88, subsampling=0, comment=b"")
        return self._add(encoded.getvalue(), "image/jpeg")

    def chart(
        self, draw: Callable[[Figure, Any], object], data: object, width: float, height: float
    ) -> str:
        """Adds a chart as SVG, of that size in points, and returns its URL."""
        encoded = io.BytesIO()
        with _ONE_CHART_AT_A_TIME, matplotlib.style.context(_STYLE), warnings.catch_warnings():
            # WeasyPrint sets the text, from more fonts, and reports what is really missing.
            warnings.filterwarnings("ignore", "Glyph .* missing|Matplotlib currently does not")
            figure = Figure((width / _POINTS_AN_INCH, height / _POINTS_AN_INCH))
            draw(figure, data)
            figure.savefig(encoded, format="svg", metadata={"Date": None, "Creator": None})
        return self._add(encoded.getvalue(), "image/svg+xml")

    def _add(self, data: bytes, media_type: str) -> str:
        url = f"asset:{hashlib.sha256(data).hexdigest()}"
        self.files[url] = data, media_type
        return url


def read_logo(data: bytes, name: str = "The logo") -> Image.Image:
    """Reads a logo in any picture format. An SVG is drawn from its own content alone."""
    work = read_bytes(data, name)
    if not isinstance(work, Picture):
        raise ForensicsError(f"{name} holds text and not a picture; use a PNG, JPEG or SVG file.")
    return work.picture
