"""The parts of a file: its pages, frames, slides, pictures and texts, and those of all it packs.

Listing decodes no pixels. `read.load_part` and `read.load_parts` turn parts into works.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path

from forensics_app.intake import limits, raster
from forensics_app.intake.containers.beside import relative_path, saved_beside
from forensics_app.intake.containers.unpacking import Packed, Unpacker, too_much
from forensics_app.intake.faults import Refusal, TooMuch, load_bytes, naming, printable
from forensics_app.intake.isolation import isolated
from forensics_app.intake.reading import Source, Spot, counted
from forensics_app.records.errors import ForensicsError
from forensics_app.records.progress import Progress, Step, silent
from forensics_app.records.regions import WHOLE, Box
from forensics_app.records.work import Kind, ReadOptions, citation

_RASTERS = ("JPEG", "PNG", "GIF", "WebP", "BMP", "JPEG 2000", "AVIF", "HEIC", "TIFF")
_SINGLE_PICTURES = ("camera RAW", "PSD", "SVG", "SVGZ")
_SHUT_PICTURES = {"RTF": rb"\\pict\b", "DOC": rb"\xff\xd8\xff[\xe0\xe1]|\x89PNG"}
_LEAST_SHOWN_SIDE = 16  # pixels; a smaller picture in a document is a spacer or a bullet
_NO_CHOICES = ReadOptions()


@dataclass(frozen=True)
class Part:
    name: str  # of the file on disk that it came from
    sha256: str  # of that file
    kind: Kind
    page: int | None  # its page, frame or slide; None also for a text, which runs over its pages
    citation: str  # such as "catalogue.zip › spring.pdf, page 4"
    options: ReadOptions  # which read this part from that file
    recognised: bool = False  # a picture that is read for its words, which is slow
    beside: Path | None = None  # the file, where a browser saved it beside the one that was listed
    is_print: bool = False  # a page whose text and details are all that is on it
    box: Box = WHOLE  # where a placed picture or a strip lies on its sheet

    @property
    def sheet(self) -> tuple[object, ...]:
        """The same for a page and the pictures on it, and for a long picture and its strips."""
        return self.sha256, self.options.member, self.options.page


@dataclass(frozen=True)
class Contents:
    parts: tuple[Part, ...]
    unread: tuple[str, ...] = ()  # a sentence for each thing in the file that cannot be read
    unseen: tuple[str, ...] = ()  # and for each picture that it shows, but that is not to be had

    def of_kind(self, kind: Kind) -> list[Part]:
        return [part for part in self.parts if part.kind == kind]


def list_parts(
    data: bytes,
    name: str,
    options: ReadOptions = _NO_CHOICES,
    progress: Progress = silent,
    folder: Path | None = None,
) -> Contents:
    """In reading order, a page before its details. Raises `ForensicsError` for the whole file.

    The options narrow the list to a kind or a page. `folder` is where the file lies, if it does.
    """
    with naming(name):
        listing = _Listing(data, name, options, progress)
        listing.add(listing.unpacker.reach(options.member))
        listing.add_saved_pictures(folder)
    parts = list(_on_page(listing.parts, options.page)) if options.page else listing.parts
    if options.detail:
        parts = [part for part in parts if part.options.detail == options.detail]
    chosen = tuple(part for part in parts if options.kind in (None, part.kind))
    return Contents(chosen, tuple(listing.unread), tuple(listing.unseen))


def _on_page(parts: list[Part], page: int) -> Iterator[Part]:
    """A file without pages is left whole."""
    has_pages = any(part.page for part in parts)
    for part in parts:
        if part.kind == "text" and not (part.page or part.options.member or part.beside):
            yield replace(part, options=replace(part.options, page=page))
        elif part.page == page or not has_pages:
            yield part


class _Listing:
    def __init__(self, data: bytes, name: str, options: ReadOptions, progress: Progress) -> None:
        self.unpacker = Unpacker(data, name, options.password)
        self._options, self._progress = options, progress
        self.parts: list[Part] = []
        self.unread: list[str] = []
        self.unseen: list[str] = []
        self._saved: list[str] = []  # what the file links to, if it is a web page

    def add(self, packed: Packed, is_picture: bool = False) -> None:
        from forensics_app.intake.documents.kinds import opened_as

        source = opened_as(packed.source(self._options, self._progress))
        if source.format in _RASTERS:
            spots = raster.spots(source, _LEAST_SHOWN_SIDE if is_picture else 1)
            self._add_pictures(packed, spots, has_pages=source.format == "TIFF")
        elif source.format in _SINGLE_PICTURES:
            self._add_pictures(packed, [Spot()])
        elif source.format == "PDF":
            self._add_part(packed, "text", Spot())
            spots, has_attachments = isolated("pdf.document", source, "spots")
            self._add_pictures(packed, spots, has_text=True)
            if has_attachments:
                self._add_members(packed, source)
        elif is_picture:
            raise Refusal("is not a picture in any supported format; print the document to PDF")
        else:
            if source.format != "ZIP":
                self._add_part(packed, "text", Spot())
            if source.format in _SHUT_PICTURES and re.search(
                _SHUT_PICTURES[source.format], packed.data
            ):
                self.unseen.append(
                    f"The pictures in {self._cited(packed.inside)} cannot be read; "
                    "save it as DOCX or PDF."
                )
            self._add_members(packed, source)

    def add_saved_pictures(self, folder: Path | None) -> None:
        """Each is a file of its own, with its own hash."""
        paths = [saved_beside(link, folder) if folder else None for link in self._saved]
        self._add_unseen((), paths.count(None))
        for path in dict.fromkeys(filter(None, paths)):
            assert folder is not None
            way = self._cited((path.relative_to(folder.absolute()).as_posix(),))
            try:
                saved = _Listing(load_bytes(path), path.name, _NO_CHOICES, self._progress)
                with naming(way):
                    saved.add(saved.unpacker.top, is_picture=True)
            except ForensicsError as fault:
                self.unread.append(str(fault))
                continue
            for part in saved.parts:
                cited = way + part.citation.removeprefix(path.name)
                self.parts.append(replace(part, citation=cited, beside=path))

    def _cited(self, inside: tuple[str, ...]) -> str:
        return printable(citation(self.unpacker.top.name, inside, ""))

    def _add_unseen(self, inside: tuple[str, ...], count: int) -> None:
        if count:
            self.unseen.append(
                f"{self._cited(inside)} links to {counted(count, 'picture')} that it does not "
                "hold, and no link is followed; obtain a complete copy."
            )

    def _add_pictures(
        self, packed: Packed, spots: list[Spot], has_pages: bool = False, has_text: bool = False
    ) -> None:
        for spot in spots:
            self._add_part(packed, "image", spot)
        if has_text:  # its own text takes in the pages that are scans
            worded = [spot for spot in spots if spot.detail]
        elif has_pages:
            worded = [Spot()] if spots else []
        else:
            worded = [spot for spot in spots if not spot.detail]
        for spot in worded:
            self._add_part(packed, "text", spot, recognised=True)

    def _add_part(self, packed: Packed, kind: Kind, spot: Spot, recognised: bool = False) -> None:
        if len(self.parts) >= limits.MAX_PARTS:
            raise too_much("has too many pages and pictures", f"{limits.MAX_PARTS:,} parts")
        top, page = self.unpacker.top, packed.page or spot.page
        options = replace(
            self._options, kind=kind, page=spot.page, member=packed.member, detail=spot.detail
        )
        cited = citation(top.name, packed.inside, spot.place)
        part = Part(top.name, top.sha256, kind, page, cited, options, recognised)
        self.parts.append(replace(part, is_print=spot.is_print, box=spot.box))

    def _add_members(self, holder: Packed, source: Source) -> None:
        packing = self.unpacker.packing(holder, source)
        links = list(dict.fromkeys(packing.links))
        if source.format != "HTML":
            self._add_unseen(holder.inside, len(links))
        elif holder.member:  # what was saved with it is among the archive's own files
            self._add_unseen(holder.inside, sum(not relative_path(link) for link in links))
        else:
            self._saved = links
        for done, member in enumerate(packing.members):
            self._progress(Step("Listing packed files", done, len(packing.members)))
            try:
                self.add(holder.open(member), member.is_picture)
            except TooMuch:
                raise
            except Refusal as refusal:
                faults = self.unseen if member.is_picture else self.unread
                faults.append(f"{self._cited(holder.way_to(member))} {refusal}.")
