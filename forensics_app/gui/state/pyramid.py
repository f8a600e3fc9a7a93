"""A picture at several sizes, so that it paints quickly and without jagged edges at any zoom."""

from PIL import Image
from PySide6.QtGui import QImage

_SMALLEST_SIDE = 256


def to_qimage(picture: Image.Image) -> QImage:
    pixels = picture.convert("RGBA").tobytes()
    view = QImage(pixels, *picture.size, 4 * picture.width, QImage.Format.Format_RGBA8888)
    return view.convertToFormat(QImage.Format.Format_ARGB32_Premultiplied)


class Pyramid:
    """May be built on any thread."""

    def __init__(self, picture: Image.Image) -> None:
        self.width, self.height = picture.size
        self._levels = [to_qimage(picture)]
        while max(picture.size) > 2 * _SMALLEST_SIDE:
            picture = picture.reduce(2)
            self._levels.append(to_qimage(picture))

    def at_width(self, pixels: float) -> QImage:
        """The smallest level that need not be enlarged, or else the largest."""
        enough = [level for level in self._levels if level.width() >= pixels]
        return enough[-1] if enough else self._levels[0]
