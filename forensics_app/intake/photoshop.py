"""The composite picture of a PSD or PSB file."""

import io
import logging
import struct
import warnings
from contextlib import suppress

from PIL import Image
from psd_tools import PSDImage
from psd_tools.compression import PSDDecompressionWarning
from psd_tools.constants import ColorMode, Compression, Resource

from forensics_app.intake.claims import add_exif, add_iptc_block, add_xmp
from forensics_app.intake.colour import depth_note, to_srgb
from forensics_app.intake.faults import Refusal, check_pixels, damaged, decoding
from forensics_app.intake.raster import strict_pillow
from forensics_app.intake.reading import Reading, Source

logging.getLogger("psd_tools").setLevel(logging.CRITICAL)  # it logs each block that is new to it


def read(source: Source) -> Reading:
    reading = Reading("PSD", notes=["The saved composite is analysed, not the separate layers."])
    with strict_pillow(), decoding("PSD"):
        warnings.simplefilter("error", PSDDecompressionWarning)  # or damage is painted black
        height, width, depth, mode = struct.unpack_from(">IIHH", source.data, 14)
        check_pixels(width, height)
        if depth == 32 or mode == ColorMode.MULTICHANNEL:
            raise Refusal(
                "is a PSD file in a 32-bit or multichannel mode; export it as TIFF or PNG"
            )
        document = PSDImage.open(io.BytesIO(source.data))
        _check_rows(document)
        if (image := document.topil(apply_icc=False)) is None:
            raise Refusal("holds no composite picture; save it with Maximize Compatibility on")
        if depth == 16:
            reading.notes.append(depth_note(depth))
        resource = document.image_resources.get_data
        image.info["icc_profile"] = resource(Resource.ICC_PROFILE)
        reading.picture = to_srgb(image, reading.notes)
        with suppress(Exception):  # damaged metadata must not cost the picture
            exif = Image.Exif()
            exif.load(resource(Resource.EXIF_DATA_1, b""))
            add_exif(reading.claims, exif)
    add_iptc_block(reading.claims, resource(Resource.IPTC_NAA, b""))
    add_xmp(reading.claims, resource(Resource.XMP_METADATA))
    return reading


def _check_rows(document: PSDImage) -> None:
    """psd-tools fills in the compressed rows that a cut-short file lacks."""
    composite = document._record.image_data
    if composite.compression == Compression.RLE:
        table = f">{document.height * document.channels}{'H' if document.version == 1 else 'I'}"
        size = struct.calcsize(table) + sum(struct.unpack_from(table, composite.data))
        if size > len(composite.data):
            raise damaged("PSD")
