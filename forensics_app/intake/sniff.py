"""Tells a file's format from its first bytes."""

import re

from forensics_app.intake.faults import Refusal

_SIGNATURES = {
    "JPEG": rb"\xff\xd8\xff",
    "PNG": rb"\x89PNG",
    "GIF": rb"GIF8[79]a",
    "WebP": rb"RIFF....WEBP",
    "BMP": rb"BM.{12}[\x0c\x10\x28\x34\x38\x40\x6c\x7c]\0\0\0",
    "JPEG 2000": rb"\0\0\0\x0cjP  |\xff\x4f\xff\x51",
    "PSD": rb"8BPS\0[\x01\x02]",
    "camera RAW": rb"II\*\0....CR|IIR[OS]\x08\0|MMOR\0|IIU\0|FUJIFILMCCD-RAW|....ftypcrx ",
    "TIFF": rb"II[*+]\0|MM\0[*+]",
    "AVIF": rb"....ftyp(?:avi[fs]|m[is]f1(?:....){1,6}avi[fs])",
    "HEIC": rb"....ftyp(?:he[iv][cxms]|m[is]f1)",
    "ZIP": rb"PK\x03\x04|PK\x05\x06",
    "DOC": rb"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1",
    "RTF": rb"(?:\xef\xbb\xbf)?\s*\{\\rtf",
    "SVGZ": rb"\x1f\x8b\x08",
    "PDF": rb"(?:\xef\xbb\xbf)?\s*%PDF-",
}
_UNPACK = "unpack it and add the files inside"
_EXPORT_PICTURE = "export it as PNG, TIFF or PDF"
_UNSUPPORTED = {
    rb"%!PS|\xc5\xd0\xd3\xc6": ("a PostScript or EPS file", _EXPORT_PICTURE),
    rb"\xff\x0a|\0\0\0\x0cJXL ": ("a JPEG XL picture", _EXPORT_PICTURE),
    rb"gimp xcf ": ("a GIMP project", _EXPORT_PICTURE),
    rb"\x06\x06\xed\xf5\xd8\x1d": ("an InDesign document", "export it as PDF"),
    rb"\xffWPC": ("a WordPerfect document", "save it as DOCX or PDF"),
    rb".{60}BOOKMOBI": ("a Kindle book", "convert it to EPUB"),
    rb"Rar!\x1a|7z\xbc\xaf|\xfd7zXZ|BZh\d1AY|.{257}ustar[\0 ]": ("an archive", _UNPACK),
    rb"\0...ftyp|RIFF....(?:AVI |WAVE)|\x1aE\xdf\xa3|ID3[\x02-\x04]|OggS\0|fLaC[\0\x80]": (
        "a video or sound file",
        "supply stills or a transcript",
    ),
    rb"SQLite format 3\0": ("a database or case file", "name a picture or a text"),
}


def sniff(data: bytes) -> str:
    """A key of `_SIGNATURES`, or "text" for whatever has no signature."""
    head = data[:1024]
    for format_name, signature in _SIGNATURES.items():
        if re.match(signature, head, re.DOTALL):
            return format_name
    for signature, (what, fix) in _UNSUPPORTED.items():
        if re.match(signature, head, re.DOTALL):
            raise Refusal(f"is {what}, which is not supported; {fix}")
    # Mail and web servers leave their headers in front of a PDF, and viewers allow it.
    if re.search(rb"%PDF-\d\.\d", head) and b"startxref" in data[-2048:]:
        return "PDF"
    return "text"
