"""What a file says of itself. Anyone can edit these fields, so they are claims and not facts."""

from collections.abc import Iterator, Mapping
from contextlib import suppress
from typing import Any, cast

from PIL import ExifTags, Image

from forensics_app.intake.faults import Refusal

_MAX_CLAIMS, _MAX_LENGTH = 200, 1000
_EXIF_FIELDS = {
    *("Artist", "Copyright", "ImageDescription", "DocumentName", "Make", "Model", "Software"),
    *("DateTime", "DateTimeOriginal", "DateTimeDigitized", "OffsetTime", "OffsetTimeOriginal"),
    *("CameraOwnerName", "BodySerialNumber", "LensMake", "LensModel", "LensSerialNumber"),
    *("ImageUniqueID", "UserComment", "HostComputer", "Orientation", "ExposureTime", "FNumber"),
    *("ISOSpeedRatings", "FocalLength", "XPTitle", "XPAuthor", "XPComment", "XPKeywords"),
    *("GPSLatitude", "GPSLatitudeRef", "GPSLongitude", "GPSLongitudeRef", "GPSDateStamp"),
}
_IPTC_FIELDS = {
    **{5: "Title", 25: "Keywords", 40: "Instructions", 55: "DateCreated", 60: "TimeCreated"},
    **{80: "Byline", 85: "BylineTitle", 90: "City", 101: "Country", 105: "Headline"},
    **{110: "Credit", 115: "Source", 116: "CopyrightNotice", 118: "Contact", 120: "Caption"},
}
_PNG_FIELDS = (
    *("Title", "Author", "Description", "Copyright", "Creation Time", "Software", "Source"),
    *("Comment", "parameters", "prompt"),  # picture generators record their prompts in these
)
_RDF = "{http://www.w3.org/1999/02/22-rdf-syntax-ns#}"
_XMP_NOISE = ("crs", "xmpGImg", "xmpG", "xmpTPg", "rdf", "xml")  # edit settings and thumbnails


def add_claim(claims: dict[str, str], key: str, value: object) -> None:
    """Keeps one bounded line of printable text; further values for a key are joined to it."""
    spaced = " ".join(_as_text(value)[: 4 * _MAX_LENGTH].split())
    text = "".join(c for c in spaced if c.isprintable()).strip()
    if not text or (key not in claims and len(claims) >= _MAX_CLAIMS):
        return
    if key in claims:
        text = claims[key] if text in claims[key].split("; ") else f"{claims[key]}; {text}"
    claims[key] = text if len(text) <= _MAX_LENGTH else text[: _MAX_LENGTH - 1] + "…"


def exif_of(image: Image.Image) -> Image.Exif:
    try:
        return image.getexif()
    except Exception:  # damaged metadata is no reason to refuse a sound picture
        return Image.Exif()


def container_exif(data: bytes) -> Image.Exif:
    """The first directory of a TIFF or camera RAW file."""
    if data[4:8] == b"ftyp":  # Canon's CR3 keeps a small TIFF in a box
        data = data[data.find(b"CMT1") + 4 :][:65536]
    elif data[:4] in (b"IIRO", b"IIRS", b"IIU\0", b"MMOR"):  # TIFF under a maker's signature
        data = (b"II*\0" if data[:2] == b"II" else b"MM\0*") + data[4:]
    exif = Image.Exif()
    try:
        exif.load(data)
        dict(exif)  # tags are parsed when first asked for
    except Exception:  # the picture's own reader will say whether the file is damaged
        return Image.Exif()
    return exif


def picture_claims(image: Image.Image) -> dict[str, str]:
    claims: dict[str, str] = {}
    add_exif(claims, exif_of(image))
    with suppress(Exception):
        from PIL.IptcImagePlugin import getiptcinfo

        for (record, number), value in (getiptcinfo(cast(Any, image)) or {}).items():
            _add_iptc(claims, record, number, value)
    add_xmp(claims, image.info.get("xmp"))
    if image.format == "PNG":
        for name in _PNG_FIELDS:
            add_claim(claims, f"PNG {name}", image.info.get(name))
    add_claim(claims, "Comment", image.info.get("comment"))
    return claims


def add_iptc_block(claims: dict[str, str], block: bytes) -> None:
    at = 0
    while block[at : at + 1] == b"\x1c" and at + 5 <= len(block):
        end = at + 5 + int.from_bytes(block[at + 3 : at + 5], "big")
        _add_iptc(claims, block[at + 1], block[at + 2], block[at + 5 : end])
        at = end


def _add_iptc(claims: dict[str, str], record: int, number: int, value: object) -> None:
    if record == 2 and number in _IPTC_FIELDS:
        add_claim(claims, f"IPTC {_IPTC_FIELDS[number]}", value)


def add_exif(claims: dict[str, str], exif: Image.Exif) -> None:
    with suppress(Exception):
        for name, value in _exif_fields(exif):
            if isinstance(value, bytes) and name.startswith("XP"):
                value = value.decode("utf-16-le", "replace")
            elif isinstance(value, bytes) and name == "UserComment":
                order = "be" if value[8:9] == b"\0" else "le"
                wide = value.startswith(b"UNICODE")
                value = value[8:].decode(f"utf-16-{order}", "replace") if wide else value[8:]
            elif isinstance(value, str):  # Pillow reads Latin-1 where most programs write UTF-8
                value = value.encode("latin-1", "replace")
            add_claim(claims, f"EXIF {name}", value)


def _exif_fields(exif: Image.Exif) -> Iterator[tuple[str, Any]]:
    def named(tags: Mapping[int, Any], names: Mapping[int, str]) -> Iterator[tuple[str, Any]]:
        return ((names[tag], tags[tag]) for tag in sorted(tags) if names.get(tag) in _EXIF_FIELDS)

    yield from named(exif, ExifTags.TAGS)
    yield from named(exif.get_ifd(ExifTags.IFD.Exif), ExifTags.TAGS)
    yield from named(exif.get_ifd(ExifTags.IFD.GPSInfo), ExifTags.GPSTAGS)


def add_xmp(claims: dict[str, str], packet: object) -> None:
    if not isinstance(packet, bytes | str) or not packet:
        return
    from forensics_app.intake.archive import parse_xml

    with suppress(Refusal):
        data = packet.encode(errors="replace") if isinstance(packet, str) else packet
        for block in parse_xml(data.strip(b"\0 \r\n"), "XMP").iter(f"{_RDF}RDF"):
            for description in block:
                _add_description(claims, description)


def _add_description(claims: dict[str, str], description: Any) -> None:
    prefixes = {f"{{{uri}": prefix for prefix, uri in description.nsmap.items()}
    for name, value in description.attrib.items():
        space, _, local = name.rpartition("}")
        if prefixes.get(space, "xml") not in _XMP_NOISE:
            add_claim(claims, f"XMP {prefixes[space]}:{local}", value)
    for field in description:
        local = field.tag.rpartition("}")[2]
        if field.prefix in _XMP_NOISE or local == "Thumbnails":
            continue
        for part in field.iter():
            stated = [v for k, v in part.attrib.items() if not k.endswith(("}lang", "}parseType"))]
            add_claim(claims, f"XMP {field.prefix}:{local}", " ".join([part.text or "", *stated]))


def _as_text(value: object) -> str:
    if isinstance(value, bytes):
        try:
            return value.decode()
        except UnicodeDecodeError:
            return value.decode("cp1252", "replace")
    if isinstance(value, list | tuple):
        return ", ".join(map(_as_text, value))
    return "" if value is None else str(value)
