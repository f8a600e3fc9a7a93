"""A file's bytes to a work, or to the works that are its parts."""

import hashlib
from collections import deque
from collections.abc import Callable, Generator, Iterable, Iterator, Sequence
from contextlib import closing
from dataclasses import replace
from functools import partial
from importlib import import_module
from itertools import groupby
from pathlib import Path

from forensics_app.intake.containers.unpacking import Packed, Unpacker
from forensics_app.intake.faults import (
    NothingToRead,
    PasswordNeeded,
    Refusal,
    load_bytes,
    naming,
)
from forensics_app.intake.isolation import isolated, isolated_each
from forensics_app.intake.parts import Part, list_parts
from forensics_app.intake.reading import Reading, Source, finish_text
from forensics_app.records.errors import ForensicsError
from forensics_app.records.progress import Progress, silent
from forensics_app.records.work import Picture, ReadOptions, Text, Work, citation

__all__ = ["PasswordNeeded", "load_bytes", "load_part", "load_parts", "read_bytes", "read_work"]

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
    "ZIP": ("documents.kinds", ".docx .docm .dotx .pptx .ppsx .odt .ott .epub .zip"),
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

    A container with no words of its own is read as its first part. `progress` hears of each page
    of a long PDF or a scan.
    """
    sha256 = hashlib.sha256(data).hexdigest()
    with naming(name):
        packed = Unpacker(data, name, options.password).reach(options.member)
    try:
        with naming(citation(name, packed.inside, "")):
            (reading,) = _readings(packed, [options], progress)
            return _work(reading, name, sha256, packed, options)
    except ForensicsError as fault:
        if not isinstance(fault.__cause__, NothingToRead) or options.member or options.detail:
            raise
        contents = list_parts(data, name, options, progress)
        faults = list(contents.unread)
        packed_parts = [part for part in contents.parts if part.options.member]
        if options.kind is None:
            packed_parts = [part for part in packed_parts if not part.recognised]
        loaded = load_parts(data, packed_parts, progress, lambda _, why: faults.append(why))
        with closing(loaded):
            for _, work in loaded:
                return replace(work, in_part=True)
        raise ForensicsError(faults[0]) if faults else fault from fault.__cause__


def load_part(file: bytes | Path, part: Part, progress: Progress = silent) -> Work:
    """`file` is the one that was listed. Raises `ForensicsError`."""
    return read_bytes(_bytes_of(file, part), part.name, part.options, progress)


def load_parts(
    file: bytes | Path,
    parts: Iterable[Part],
    progress: Progress = silent,
    failed: Callable[[Part, str], None] = lambda part, why: None,
    side: int | None = None,
) -> Generator[tuple[Part, Work]]:
    """As `load_part` for each, but a file is opened once for parts that follow one another.

    A text that turns out to have no words is passed over, and `failed` is told of any other part
    that cannot be read. With `side`, a PDF is drawn only so large, which is enough for a screen.
    """
    for _, of_file in groupby(parts, lambda part: part.sha256):
        unpacker = None
        for _, group in groupby(of_file, lambda part: part.options.member):
            pending = deque(group)
            while pending:  # a part that fails ends its reader, and the rest get another
                try:
                    first = pending[0]
                    unpacker = unpacker or Unpacker(
                        _bytes_of(file, first), first.name, first.options.password
                    )
                    yield from _taken(pending, unpacker, progress, side)
                except ForensicsError as fault:
                    part = pending.popleft()
                    if not isinstance(fault.__cause__, NothingToRead):
                        failed(part, str(fault))


def _taken(
    pending: deque[Part], unpacker: Unpacker, progress: Progress, side: int | None
) -> Iterator[tuple[Part, Work]]:
    """Takes each part of one packed file from the queue, once it has been read."""
    with naming(pending[0].citation):
        packed = unpacker.reach(pending[0].options.member)
    with closing(_readings(packed, [part.options for part in pending], progress, side)) as readings:
        while pending:
            with naming((part := pending[0]).citation):
                work = _work(next(readings), part.name, part.sha256, packed, part.options)
            yield pending.popleft(), work


def _bytes_of(file: bytes | Path, part: Part) -> bytes:
    source = part.beside or file
    if isinstance(source, bytes):
        return source
    data = load_bytes(source)
    if hashlib.sha256(data).hexdigest() != part.sha256:
        raise ForensicsError(f"{part.name} changed while it was being read; start again.")
    return data


def _work(reading: Reading, name: str, sha256: str, packed: Packed, options: ReadOptions) -> Work:
    make: Callable[..., Work]
    page = options.page
    if reading.picture is None:
        text, page_starts = finish_text(reading, page)
        make = partial(Text, text=text, page_starts=page_starts)
    else:
        reading.picture.info = {}  # or a saved copy would be turned or tinted a second time
        make = partial(Picture, picture=reading.picture)
    if page not in (None, 1) and not reading.page_chosen:
        reading.notes.append(f"Page {page} was asked for, but the file has no pages.")
    if packed.inside:
        held = f"The packed file has SHA-256 {packed.sha256}."
        reading.notes[:0] = filter(None, (held, packed.note))
    return make(
        name=name,
        sha256=sha256,
        first_page=reading.first_page,
        in_part=reading.in_part,
        inside=packed.inside,
        place=reading.place,
        page=packed.page or reading.page,
        format=reading.format,
        notes=tuple(dict.fromkeys(reading.notes)),
        claims=reading.claims,
    )


def _readings(
    packed: Packed, wanted: Sequence[ReadOptions], progress: Progress, side: int | None = None
) -> Generator[Reading]:
    source = replace(packed.source(wanted[0], progress), wanted=tuple(wanted), side=side)
    with closing(_raw_readings(source)) as readings:
        for options, reading in zip(wanted, readings, strict=False):
            yield _as_asked(reading, source, options)


def _raw_readings(source: Source) -> Generator[Reading]:
    module = _READERS[source.format][0]
    if source.format == "PDF":
        yield from isolated_each(module, source, "read_each")
    elif module == "raster":
        yield from import_module("forensics_app.intake.raster").read_each(source)
    else:
        for one in (replace(source, options=options) for options in source.wanted):
            if source.format == "camera RAW":
                yield isolated(module, one)
            else:
                yield import_module(f"forensics_app.intake.{module}").read(one)


def _as_asked(reading: Reading, source: Source, options: ReadOptions) -> Reading:
    suffix, format_name = source.suffix, source.format
    named_format = _FORMAT_OF_SUFFIX.get(suffix, format_name)
    if named_format != format_name and (named_format, format_name) != ("TIFF", "camera RAW"):
        if format_name == "text" and named_format not in ("DOC", "RTF", "SVGZ"):
            _refuse_impostor(reading, suffix, options)
        reading.notes.insert(0, f"The name ends in {suffix}, but the content is {reading.format}.")
    if options.kind == "image" and reading.picture is None:
        raise NothingToRead(
            f"holds text ({reading.format}) and cannot be read as a picture; "
            "read it as text, or print it to PDF first"
        )
    if options.kind == "text" and reading.picture is not None:
        from forensics_app.intake.scans import read_as_scan

        read_as_scan(reading)
    return reading


def _refuse_impostor(reading: Reading, suffix: str, options: ReadOptions) -> None:
    """A few words under a picture's or document's name are a failed download, not a work."""
    is_wanted = options.kind == "text" and not options.member
    if reading.picture is None and not is_wanted and len(reading.text.split()) < 25:
        raise Refusal(
            f"is named {suffix} but holds only a few words of {reading.format}, as a failed "
            "download does; obtain a complete copy, or ask for it to be read as text"
        )
