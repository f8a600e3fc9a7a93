"""The pictures, charts and fonts of one report. They are all that rendering may fetch."""

import hashlib
import io
import threading
import warnings
from collections.abc import Callable
from typing import Any

import matplotlib.style
from matplotlib.figure import Figure
from PIL import Image

from forensics_app.records.paths import shipped_folder

_POINTS_AN_INCH = 72
# Selectable text and repeatable identifiers, whatever a user's own matplotlibrc says.
_STYLE: Any = ["default", {"svg.fonttype": "none", "svg.hashsalt": "report"}]
_ONE_CHART_AT_A_TIME = threading.Lock()  # the style is global to the process


class Assets:
    """Files in memory, by URL. Equal files share a URL, and so are embedded once."""

    def __init__(self) -> None:
        self.files: dict[str, tuple[bytes, str]] = {}  # the bytes and their media type

    def font(self, name: str) -> str:
        return self._add((shipped_folder("templates") / "fonts" / name).read_bytes(), "font/ttf")

    def picture(self, picture: Image.Image) -> str:
        encoded = io.BytesIO()
        # Pillow would carry over the original's comment, and full chroma keeps lettering sharp.
        picture.save(encoded, "JPEG", quality=88, subsampling=0, comment=b"")
        return self._add(encoded.getvalue(), "image/jpeg")

    def chart(
        self, draw: Callable[[Figure, Any], object], data: object, width: float, height: float
    ) -> str:
        """A vector drawing of that size in points."""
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
