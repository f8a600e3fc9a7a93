"""Pillow's settings are global, and WeasyPrint tells it to accept cut-short files."""

import warnings
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from threading import Lock

from PIL import Image, ImageFile

from forensics_app.intake.limits import MAX_PIXELS

_lock, _undo = Lock(), ExitStack()
_readers = 0


@contextmanager
def strict_pillow() -> Iterator[None]:
    """Holds until the last reader leaves, so that threads decode side by side."""
    global _readers
    with _lock:
        if not _readers:
            _undo.enter_context(warnings.catch_warnings())
            warnings.filterwarnings("ignore", module=r"PIL\.")
            _undo.callback(_apply, ImageFile.LOAD_TRUNCATED_IMAGES, Image.MAX_IMAGE_PIXELS)
        _apply(False, MAX_PIXELS)
        _readers += 1
    try:
        yield
    finally:
        with _lock:
            _readers -= 1
            if not _readers:
                _undo.close()


def _apply(accept_truncated: bool, max_pixels: int | None) -> None:
    ImageFile.LOAD_TRUNCATED_IMAGES, Image.MAX_IMAGE_PIXELS = accept_truncated, max_pixels
