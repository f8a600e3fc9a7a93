"""Camera RAW files, through LibRaw. Run through `isolation`."""

import io
from contextlib import suppress

import rawpy
from PIL import Image

from forensics_app.intake import raster
from forensics_app.intake.claims import add_exif, add_xmp, container_exif, picture_claims
from forensics_app.intake.faults import check_pixels
from forensics_app.intake.reading import Reading, Source

_XMP = 700
_LEAST_PREVIEW = 1024  # pixels on the long side; a smaller one is a thumbnail


def read(source: Source) -> Reading:
    """The camera's own rendering where the file has one, or else the sensor data developed."""
    reading, exif = Reading("camera RAW"), container_exif(source.data)
    with rawpy.imread(io.BytesIO(source.data)) as raw:
        with suppress(rawpy.LibRawNoThumbnailError, rawpy.LibRawUnsupportedThumbnailError):
            if isinstance(preview := raw.extract_thumb().data, bytes):
                _read_preview(preview, exif, reading)
        if reading.picture is None:
            check_pixels(raw.sizes.width, raw.sizes.height)
            reading.picture = Image.fromarray(raw.postprocess(use_camera_wb=True, half_size=True))
            reading.notes.append("The sensor data was developed by LibRaw, at half size.")
    add_exif(reading.claims, exif)
    add_xmp(reading.claims, exif.get(_XMP))
    return reading


def _read_preview(data: bytes, exif: Image.Exif, reading: Reading) -> None:
    with raster.opened(data, "JPEG") as image:
        reading.claims = picture_claims(image)
        if max(image.size) >= _LEAST_PREVIEW:
            reading.notes.append(
                f"The camera's preview ({image.width:,} × {image.height:,} pixels) is analysed, "
                "not the sensor data."
            )
            orientation = exif.get(raster.ORIENTATION)
            reading.picture = raster.upright_srgb(image, data, reading.notes, orientation)
