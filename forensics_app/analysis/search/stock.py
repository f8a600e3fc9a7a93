"""One side of a search: its files are listed, and each of their parts is indexed once.

Only a few words about each part stay in memory, so a side may be of any size.

What a file was read as is sealed under its bytes, and is never kept where that took a password. A
part's index is sealed under the content that was read, and named by the models and the code.
"""

import json
import threading
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing
from dataclasses import dataclass, field, replace
from functools import cached_property, partial

import numpy as np

from forensics_app.analysis.identity import method_identity, readers_identity
from forensics_app.analysis.search.pacing import Pace, read_ahead
from forensics_app.analysis.search.portfolio import Failed, Portfolio, failure
from forensics_app.analysis.search.screen import Index
from forensics_app.analysis.search.workers import ClusterFault, Workers, screen_of
from forensics_app.intake.parts import Contents, Part
from forensics_app.models.cache import ResultCache, cache_key
from forensics_app.models.toolkit import Toolkit
from forensics_app.records.codec import Record, from_plain, to_plain
from forensics_app.records.errors import Cancelled, ForensicsError
from forensics_app.records.progress import Progress, silent
from forensics_app.records.schedule import address_of
from forensics_app.records.search import LeftOut, Member
from forensics_app.records.work import Kind, Text, Work

_STRETCH = 16  # parts that one thread reads with one opening of their file
_DRAWN_SIDE = 1024  # of a PDF's page, for the screen
_LEAST_RECOGNISED = 50  # characters; fewer are a caption, or a picture's grain taken for letters


@dataclass(frozen=True)
class Content:
    """What a part was read as, without its pixels or its words."""

    key: str  # equal for parts that the screen and the locator cannot tell apart
    secret: str = field(repr=False)
    notes: tuple[str, ...] = ()
    caution: str = ""  # what the screen cannot do for it, worded to follow its name
    widens: bool = False  # it calls for the widened screen

    @classmethod
    def of(cls, work: Work, part: Part) -> "Content":
        # Citations and running heads depend on the pages; a PDF is drawn larger for the locator.
        pages = (work.first_page, work.page_starts) if work.kind == "text" else ()
        drawn = part.sha256, address_of(part.options)
        key = cache_key(work.digest, pages, work.format == "PDF" and not pages and drawn)
        return cls(key, work.secret.hex(), work.notes)


@dataclass
class _Known:
    contents: Contents
    read: dict[str, Content | None] = field(default_factory=dict)  # None: it has no words


@dataclass(eq=False)
class File:
    stock: "Stock" = field(repr=False)
    member: Member
    known: _Known
    key: str
    secret: bytes = field(repr=False)  # empty where nothing may be kept
    faults: list[str] = field(default_factory=list)  # of parts that could not be read

    @property
    def parts(self) -> list[Part]:
        """Without pages that are only print, and pictures that are files of their own."""
        return [part for part in self.known.contents.parts if not (part.is_print or part.beside)]


@dataclass(frozen=True, eq=False)
class Piece:
    file: File
    part: Part
    content: Content
    index_key: str = ""
    indexing: tuple[bool, bool] = (False, False)  # wide and close

    @property
    def secret(self) -> bytes:
        return bytes.fromhex(self.content.secret)

    def load(self) -> Work:
        """The search has seen the file's other parts, so a finding need not doubt them."""
        work = self.file.stock.load(self.file, self.part)
        return work if self.file.known.contents.unseen else replace(work, in_part=False)


_Begun = list[tuple[Part, Content, Callable[[Progress], Index]]]


class Stock:
    """`files` holds those that can be read. Every other file is in `left_out`."""

    def __init__(
        self, portfolio: Portfolio, toolkit: Toolkit, workers: Workers, progress: Progress
    ) -> None:
        self.portfolio, self._toolkit, self._workers = portfolio, toolkit, workers
        self._cache, self._readers = toolkit.cache, readers_identity()
        self.files: dict[File, None] = {}
        self.left_out = list(portfolio.unread)
        self.pieces: dict[Kind, list[Piece]] = {}
        pace = Pace(progress, "Listing the files", len(portfolio.members))
        threads = workers.threads
        with closing(read_ahead(self._listed, portfolio.members, threads, 8 * threads)) as reads:
            for member, read in reads:
                try:
                    self.files[read.result()] = None
                except Exception as fault:  # one bad file never stops a search
                    self.left_out.append(failure(member, fault))
                pace.advance()

    def index(
        self, parts: Sequence[tuple[File, Part]], wide: bool, close: bool, progress: Progress
    ) -> None:
        """They are of one kind, and become its `pieces`."""
        kind = parts[0][1].kind
        indexer = cache_key(method_identity(), screen_of(kind, wide, self._toolkit).identity, close)
        names = {(file, part): f"{indexer} {address_of(part.options)}" for file, part in parts}
        new: dict[File, list[Part]] = {}
        for (file, part), name in names.items():
            if name not in file.known.read:
                new.setdefault(file, []).append(part)
        pace = Pace(
            progress, f"Indexing the {'texts' if kind == 'text' else 'pictures'}", len(parts)
        )
        pace.skip(len(parts) - sum(map(len, new.values())))
        stretches = (
            (file, some[at : at + _STRETCH])
            for file, some in new.items()
            for at in range(0, len(some), _STRETCH)
        )
        stop, threads = threading.Event(), self._workers.threads
        begin = partial(self._begun, indexer, (wide, close), stop)
        with closing(read_ahead(begin, stretches, threads, 2 * threads, stop)) as reads:
            for (file, some), read in reads:
                try:
                    done = self._finished(indexer, read.result(), pace)
                except (Cancelled, ClusterFault):
                    raise
                except Exception as fault:
                    self.fail(file, fault)
                    continue
                pace.skip(len(some) - len(done))
                if not file.faults:  # or what is absent may be a fault that passes
                    done = dict.fromkeys(some) | done
                file.known.read |= {names[file, part]: one for part, one in done.items()}
                if file.secret:
                    keep(self._cache, file.key, file.known, file.secret)
        self.pieces[kind] = [
            Piece(file, part, content, cache_key(indexer, content.key), (wide, close))
            for (file, part), name in names.items()
            if file in self.files and (content := file.known.read.get(name))
        ]

    def settle(self) -> None:
        """Once all is indexed: leaves out duplicates, and files that gave nothing but faults."""
        held: dict[File, list[Piece]] = {}
        for piece in (piece for pieces in self.pieces.values() for piece in pieces):
            held.setdefault(piece.file, []).append(piece)
        first_with: dict[str, File] = {}
        for file in list(self.files):
            pieces, own = held.get(file, []), [one for one in file.parts if not one.recognised]
            if file.faults and not pieces:
                self.fail(file, ForensicsError(file.faults[0]))
                continue
            is_plain = pieces and own == [pieces[0].part] and not own[0].options.member
            notes = pieces[0].content.notes if pieces and not pieces[0].part.page else ()
            kind = (pieces[0].part if pieces else file.known.contents.parts[0]).kind
            file.member = replace(file.member, kind=kind, notes=notes)
            identity = pieces[0].content.key if is_plain else file.member.sha256
            if (first := first_with.setdefault(identity, file)) is not file:
                reason = f"It has the same content as {first.member.name}."
                self._leave_out(file, LeftOut(file.member, "duplicate", reason))
        self.pieces = {
            kind: [piece for piece in pieces if piece.file in self.files]
            for kind, pieces in self.pieces.items()
        }

    def first_piece(self, file: File) -> Piece:
        """For a file that has no part of the other side's kind, and so was not indexed."""
        part = file.known.contents.parts[0]
        return Piece(file, part, Content.of(self.load(file, part), part))

    @cached_property
    def saved_with(self) -> dict[str, str]:
        """By a picture's SHA-256, the web page that a browser saved it with."""
        parts = ((file, part) for file in self.files for part in file.known.contents.parts)
        return {part.sha256: file.member.name for file, part in parts if part.beside}

    def fail(self, file: File, fault: Exception) -> None:
        self._leave_out(file, failure(file.member, fault))

    def index_of(self, piece: Piece) -> Index | None:
        """From the cache, unless that is full or was emptied. None where its file has failed."""
        if (index := self._cache.get(piece.index_key, piece.secret)) is not None:
            return index
        try:
            work = self.load(piece.file, piece.part, _DRAWN_SIDE)
            made = self._workers.index(work, *piece.indexing)(silent)
        except ClusterFault:
            raise
        except Exception as fault:
            self.fail(piece.file, fault)
            return None
        self._cache.put(piece.index_key, made, piece.secret)
        return made

    def load(self, file: File, part: Part, side: int | None = None) -> Work:
        faults: list[str] = []
        for _, work in self._works(file, [part], lambda _, why: faults.append(why), side):
            return work
        raise ForensicsError(faults[0] if faults else f"{part.citation} has no words to read.")

    def remarks(self) -> Iterator[str]:
        """What could not be searched in the files that were."""
        hashes = {file.member.sha256 for file in self.files}
        for file in self.files:
            contents = file.known.contents
            yield from (*file.faults, *contents.unread, *contents.unseen)
            for part in (one for one in contents.parts if one.beside and one.sha256 not in hashes):
                yield f"{part.citation} was not searched; add that picture to the works."
        for piece in (piece for pieces in self.pieces.values() for piece in pieces):
            if piece.content.caution:
                yield f"{piece.part.citation} {piece.content.caution}."

    def _leave_out(self, file: File, why: LeftOut) -> None:
        if file in self.files:
            del self.files[file]
            self.left_out.append(why)

    def _listed(self, member: Member) -> File:
        sha256, secret, choices = self.portfolio.identify(member)
        member = replace(member, sha256=sha256)
        key = cache_key("read as", member.name, address_of(choices), self._readers)
        if secret and (known := recall(self._cache, key, _Known, secret)):
            return File(self, member, known, key, secret)
        contents, may_keep = self.portfolio.contents(member)
        if not contents.parts:
            nothing = f"{member.name} holds no picture or text to search, as it is to be read."
            raise ForensicsError(next(iter((*contents.unread, *contents.unseen)), nothing))
        # What lies beside a web page may change while the page does not.
        if not may_keep or contents.unseen or any(part.beside for part in contents.parts):
            secret = b""
        if secret:
            keep(self._cache, key, _Known(contents), secret)
        return File(self, member, _Known(contents), key, secret)

    def _begun(
        self,
        indexer: str,
        indexing: tuple[bool, bool],
        stop: threading.Event,
        stretch: tuple[File, list[Part]],
    ) -> _Begun:
        (file, parts), begun = stretch, _Begun()
        for part, work in self._works(
            file, parts, lambda _, why: file.faults.append(why), _DRAWN_SIDE
        ):
            if stop.is_set():
                break
            if part.recognised and len(work.own_words) < _LEAST_RECOGNISED:
                continue
            content = Content.of(work, part)
            index = self._cache.get(cache_key(indexer, content.key), work.secret)
            finish = partial(_given, index) if index else self._workers.index(work, *indexing)
            begun.append((part, content, finish))
        return begun

    def _finished(self, indexer: str, begun: _Begun, pace: Pace) -> dict[Part, Content | None]:
        done: dict[Part, Content | None] = {}
        for part, content, finish in begun:
            index = finish(pace.within)
            self._cache.put(cache_key(indexer, content.key), index, bytes.fromhex(content.secret))
            caution, widens = str(index.get("caution", "")), "widens" in index
            done[part] = replace(content, caution=caution, widens=widens)
            pace.advance()
        return done

    def _works(
        self, file: File, parts: Sequence[Part], failed: Failed, side: int | None
    ) -> Iterator[tuple[Part, Work]]:
        """A text is kept, since reading it again may take OCR."""
        keys = {part: cache_key(file.key, address_of(part.options)) for part in parts}
        may_keep, unread = bool(file.secret) and parts[0].kind == "text", []
        for part in parts:
            if may_keep and (text := recall(self._cache, keys[part], Text, file.secret)):
                yield part, text
            else:
                unread.append(part)
        for part, work in self.portfolio.load(file.member, unread, failed, side) if unread else ():
            if may_keep:
                keep(self._cache, keys[part], work, file.secret)
            yield part, work


def _given(index: Index, progress: Progress) -> Index:
    return index


def recall(cache: ResultCache, key: str, kind: type[Record], secret: bytes) -> Record | None:
    kept = cache.get(key, secret)
    return from_plain(kind, json.loads(kept["json"].tobytes())) if kept else None


def keep(cache: ResultCache, key: str, record: object, secret: bytes) -> None:
    """A record may quote and name works, so only someone who has them may read it."""
    cache.put(key, {"json": np.frombuffer(json.dumps(to_plain(record)).encode(), "u1")}, secret)
