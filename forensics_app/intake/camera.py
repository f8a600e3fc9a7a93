"""TIFF files, and camera RAW files by the JPEG preview that the camera put in them."""

import io
import re
import struct
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from itertools import islice

from PIL import Image
from PIL.TiffImagePlugin import ImageFileDirectory_v2

from forensics_app.intake import raster
from forensics_app.intake.claims import add_exif, add_xmp, picture_claims
from forensics_app.intake.faults import Refusal, decoding
from forensics_app.intake.reading import Reading, Source
from forensics_app.intake.strictness import strict_pillow

_COMPRESSION, _PHOTOMETRIC, _SUB_DIRECTORIES, _XMP, _DNG_VERSION = 259, 262, 330, 700, 50706
_SENSOR_DATA = (32803, 34892)
_MAKERS_COMPRESSIONS = (32767, 32770, 32772, 34713, 65535)
_JPEG_START = re.compile(rb"\xff\xd8\xff[\xc4\xdb\xe0-\xef\xfe]")
_VIEWABLE_FRAMES = (0xC0, 0xC1, 0xC2)  # the sensor's own data is lossless JPEG, 0xC3
_MAX_CANDIDATES, _MAX_SEGMENTS = 5000, 200


def read(source: Source) -> Reading:
    with strict_pillow():
        exif = _container_exif(source.data)
        if source.format == "TIFF" and not _holds_sensor_data(source.data, exif):
            return raster.read(source)
        reading = Reading("camera RAW")
        data, format_name = _preview(source.data, exif)
        with raster.opened(data, format_name) as image, decoding(reading.format):
            reading.notes.append(
                f"The camera's preview ({image.width:,} × {image.height:,} pixels) is analysed, "
                "not the sensor data."
            )
            orientation = exif.get(raster.ORIENTATION) if format_name == "JPEG" else None
            reading.picture = raster.upright_srgb(image, data, reading.notes, orientation)
            reading.claims = picture_claims(image)
        add_exif(reading.claims, exif)
        add_xmp(reading.claims, exif.get(_XMP))
    return reading


def _container_exif(data: bytes) -> Image.Exif:
    if data[4:8] == b"ftyp":  # Canon's CR3 keeps a small TIFF in a box
        data = data[data.find(b"CMT1") + 4 :][:65536]
    elif data[:4] in (b"IIRO", b"IIRS", b"IIU\0", b"MMOR"):  # TIFF under a maker's signature
        data = (b"II*\0" if data[:2] == b"II" else b"MM\0*") + data[4:]
    exif = Image.Exif()
    try:
        exif.load(data)
        dict(exif)  # tags are parsed when first asked for
    except Exception:  # Pillow's own reader will say whether a TIFF is damaged
        return Image.Exif()
    return exif


def _holds_sensor_data(data: bytes, exif: Image.Exif) -> bool:
    if _DNG_VERSION in exif:
        return True
    directories: list[Image.Exif | ImageFileDirectory_v2] = [exif]
    with suppress(Exception):
        offsets, file = exif.get(_SUB_DIRECTORIES, ()), io.BytesIO(data)
        for offset in offsets[:8] if isinstance(offsets, tuple) else (offsets,):
            file.seek(offset)
            directory = ImageFileDirectory_v2(data[:8])
            directory.load(file)
            directories.append(directory)
    with decoding("TIFF"):
        return any(
            tags.get(_PHOTOMETRIC) in _SENSOR_DATA or tags.get(_COMPRESSION) in _MAKERS_COMPRESSIONS
            for tags in directories
        )


def _preview(data: bytes, exif: Image.Exif) -> tuple[bytes, str]:
    found = list(_jpegs(data))
    repeats = Counter(pixels for pixels, _ in found)
    whole = [(pixels, -start) for pixels, start in found if repeats[pixels] <= 3]  # not tiles
    if whole:
        return data[-max(whole)[1] :], "JPEG"
    if exif.get(_PHOTOMETRIC) in (2, 6):  # an ordinary TIFF picture comes first
        return data, "TIFF"
    raise Refusal(
        "is a camera RAW file that is cut short or has no preview; export it as TIFF or JPEG"
    )


def _jpegs(data: bytes) -> Iterator[tuple[int, int]]:
    """The pixel count and offset of each. Every maker lists its previews in another way."""
    for start in islice(_JPEG_START.finditer(data), _MAX_CANDIDATES):
        at = start.start() + 2
        for _ in range(_MAX_SEGMENTS):
            if at + 9 > len(data) or data[at] != 0xFF or data[at + 1] in (0xC3, 0xDA):
                break
            marker, length, depth, height, width = struct.unpack_from(">xBHBHH", data, at)
            if marker in _VIEWABLE_FRAMES:
                if depth == 8:
                    yield width * height, start.start()
                break
            at += 2 + length
