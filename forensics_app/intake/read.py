"""A file's bytes to a work."""

import hashlib
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from importlib import import_module
from pathlib import Path, PurePath

from forensics_app.intake.faults import (
    PasswordNeeded,
    Refusal,
    check_file_size,
    empty,
    load_bytes,
    naming,
)
from forensics_app.intake.isolation import isolated
from forensics_app.intake.raster import holds_sensor_data
from forensics_app.intake.reading import Reading, Source, finish_text
from forensics_app.intake.sniff import sniff
from forensics_app.records.progress import Progress, silent
from forensics_app.records.work import Picture, ReadOptions, Text, Work

__all__ = ["PasswordNeeded", "load_bytes", "read_bytes", "read_work"]

_NO_CHOICES = ReadOptions()

# Each format's module, imported on first use, and the suffixes that such files usually bear.
_READERS = {
    "JPEG": ("raster", ".jpg .jpeg .jpe .jfif .mpo"),
    "PNG": ("raster", ".png .apng"),
    "GIF": ("raster", ".gif"),
    "WebP": ("raster", ".webp"),
    "BMP": ("raster", ".bmp"),
    "JPEG 2000": ("raster", ".jp2 .j2k .jpf .jpx"),
    "AVIF": ("raster", ".avif"),
    "HEIC": ("raster", ".heic .heif .hif"),
    "TIFF": ("raster", ".tif .tiff .dng .nef .nrw .arw .sr2 .pef .srw"),
    "camera RAW": ("camera", ".cr2 .cr3 .raf .orf .rw2"),
    "PSD": ("photoshop", ".psd .psb"),
    "SVGZ": ("documents.kinds", ".svgz"),
    "PDF": ("pdf.document", ".pdf .ai"),
    "ZIP": ("documents.kinds", ".docx .docm .dotx .odt .ott .epub"),
    "DOC": ("documents.old_word", ".doc .dot"),
    "RTF": ("documents.rtf", ".rtf"),
    "text": (
        "documents.kinds",
        ".txt .text .md .markdown .html .htm .xhtml .svg .fountain .fdx .fodt .eml .mht .mhtml "
        ".srt .vtt",
    ),
}
_FORMAT_OF_SUFFIX = {s: name for name, (_, suffixes) in _READERS.items() for s in suffixes.split()}


def read_work(
    path: Path | str, options: ReadOptions = _NO_CHOICES, progress: Progress = silent
) -> Work:
    path = Path(path)
    return read_bytes(load_bytes(path), path.name, options, progress)


def read_bytes(
    data: bytes, name: str, options: ReadOptions = _NO_CHOICES, progress: Progress = silent
) -> Work:
    """Raises `ForensicsError`, naming the file, for anything that cannot be read.

    `progress` hears of each page of a long PDF or a scan.
    """
    with naming(name):
        reading = _read(data, PurePath(name).suffix.lower(), options, progress)
        make: Callable[..., Work]
        if reading.picture is None:
            text, page_starts = finish_text(reading, options.page)
            make = partial(Text, text=text, page_starts=page_starts)
        else:
            reading.picture.info = {}  # or a saved copy would be turned or tinted a second time
            make = partial(Picture, picture=reading.picture)
    if options.page not in (None, 1) and not reading.page_chosen:
        reading.notes.append(f"Page {options.page} was asked for, but the file has no pages.")
    return make(
        name=name,
        sha256=hashlib.sha256(data).hexdigest(),
        first_page=reading.first_page,
        in_part=reading.in_part,
        format=reading.format,
        notes=tuple(dict.fromkeys(reading.notes)),
        claims=reading.claims,
    )


def _read(data: bytes, suffix: str, options: ReadOptions, progress: Progress) -> Reading:
    if not data:
        raise empty()
    check_file_size(len(data))
    format_name = sniff(data)
    module, source = _READERS[format_name][0], Source(data, format_name, options, suffix, progress)
    if format_name == "TIFF" and holds_sensor_data(data):
        module, source = "camera", replace(source, format="camera RAW")
    if source.format in ("PDF", "camera RAW"):
        reading: Reading = isolated(module, source)
    else:
        reading = import_module(f"forensics_app.intake.{module}").read(source)
    named_format = _FORMAT_OF_SUFFIX.get(suffix, format_name)
    if named_format != format_name:
        if format_name == "text" and named_format not in ("DOC", "RTF", "SVGZ"):
            _refuse_impostor(reading, suffix, options)
        reading.notes.insert(0, f"The name ends in {suffix}, but the content is {reading.format}.")
    if options.kind == "image" and reading.picture is None:
        raise Refusal(
            f"holds text ({reading.format}) and cannot be read as a picture; "
            "read it as text, or print it to PDF first"
        )
    if options.kind == "text" and reading.picture is not None:
        from forensics_app.intake.scans import read_as_scan

        read_as_scan(reading)
    return reading


def _refuse_impostor(reading: Reading, suffix: str, options: ReadOptions) -> None:
    """A few words under a picture's or document's name are a failed download, not a work."""
    if reading.picture is None and options.kind != "text" and len(reading.text.split()) < 25:
        raise Refusal(
            f"is named {suffix} but holds only a few words of {reading.format}, as a failed "
            "download does; obtain a complete copy, or ask for it to be read as text"
        )
