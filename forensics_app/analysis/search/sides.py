"""The first stage of every search: both sides are indexed, and the screen scores likely pairs."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from forensics_app.analysis.search.lookup import Lookup
from forensics_app.analysis.search.pacing import Pace
from forensics_app.analysis.search.portfolio import Portfolio
from forensics_app.analysis.search.screen import Scores, Screen, screening_order
from forensics_app.analysis.search.stock import File, Piece, Stock
from forensics_app.analysis.search.workers import Workers, screen_of
from forensics_app.intake.parts import Part
from forensics_app.intake.scans import Recogniser
from forensics_app.models.toolkit import Toolkit
from forensics_app.records.progress import Progress
from forensics_app.records.work import WORK_TYPES, Kind

_QUERIES_AT_ONCE = 128  # each holds a vote for every part of the other side
_FEW = 4  # parts of a query, which are then looked at closely
_MOST_REMARKS = 20


class Pair(NamedTuple):
    a: Piece  # the claimant's
    b: Piece

    @property
    def identity(self) -> tuple[str, str]:
        """Ties go by it, so that renaming a file cannot change an order."""
        return self.a.content.key, self.b.content.key

    def of(self, side: Stock) -> Piece:
        return self.a if self.a.file.stock is side else self.b


@dataclass
class Screened:
    """The pairs of one kind that the screen scored, the most promising first."""

    screen: Screen[Any]
    scores: dict[Pair, Scores]

    @property
    def strong(self) -> list[Pair]:
        return [pair for pair, one in self.scores.items() if one.is_strong(self.screen.strong)]


class Sides:
    """`query` is the side, if any, that is one work and is worth a closer look."""

    def __init__(
        self,
        portfolios: tuple[Portfolio, Portfolio],
        toolkit: Toolkit,
        workers: Workers,
        progress: Progress,
        query: Portfolio | None = None,
    ) -> None:
        self._toolkit, self._progress, self._query = toolkit, progress, query
        self.a, self.b = (Stock(one, toolkit, workers, progress) for one in portfolios)
        self.screens: dict[Kind, Screen[Any]] = {}
        self._unrecognised = 0
        for kind in WORK_TYPES:
            self._index(kind)
        self.a.settle()
        self.b.settle()

    def pairs(self, kind: Kind) -> list[Pair]:
        every = (Pair(a, b) for a in self.a.pieces[kind] for b in self.b.pieces[kind])
        return list(filter(_is_worth_trying, every))

    def screened(self, kind: Kind, patience: int) -> Screened:
        """The side with fewer parts is looked up in the other's index."""
        screen = self.screens[kind]
        few, many = sorted((self.a, self.b), key=lambda side: len(side.pieces[kind]))
        queries, works = _alike(few.pieces[kind]), _alike(many.pieces[kind])
        keys = [same[0].index_key + same[0].content.secret for same in works]
        lookup = Lookup(screen, keys, lambda n: many.index_of(works[n][0]), self._toolkit.cache)
        scores: dict[Pair, Scores] = {}
        for at in range(0, len(queries), _QUERIES_AT_ONCE):
            indexes = (
                (same, few.index_of(same[0])) for same in queries[at : at + _QUERIES_AT_ONCE]
            )
            ready = [(same, screen.query(index)) for same, index in indexes if index]
            votes = lookup.votes([query for _, query in ready], self._progress)
            pace = Pace(self._progress, "Screening the likely pairs", len(queries))
            pace.skip(at)
            for (same, query), its_votes in zip(ready, votes, strict=True):
                for n, score in lookup.scores(query, its_votes, patience, pace).items():
                    pairs = ((one, other) for one in same for other in works[n])
                    scores |= {Pair(*(p if few is self.a else p[::-1])): score for p in pairs}
                pace.advance()
        by_content = sorted(filter(_is_worth_trying, scores), key=lambda pair: pair.identity)
        order = screening_order([scores[pair] for pair in by_content], screen.strong)
        return Screened(screen, {by_content[n]: scores[by_content[n]] for n in order})

    def warnings(self) -> list[str]:
        said = list(dict.fromkeys((*self.a.remarks(), *self.b.remarks())))
        if len(said) > _MOST_REMARKS:
            more = len(said) - _MOST_REMARKS
            said[_MOST_REMARKS:] = [f"There are {more:,} more such gaps in what was searched."]
        if self._unrecognised:
            said.append(
                f"Tesseract is not installed, so {self._unrecognised:,} of the pictures were not "
                "read for words; if any is a scan or a screenshot, install it and search again."
            )
        return said

    def _index(self, kind: Kind) -> None:
        """OCR is slow, so pictures are read for words only where the other side has a text."""
        listed = {
            side: [(file, part) for file in side.files for part in file.parts if part.kind == kind]
            for side in (self.a, self.b)
        }
        first, second = sorted(listed, key=lambda side: len(listed[side]))
        facing = listed[second]
        for side in first, second:
            if not (parts := self._readable(listed[side], facing)):
                first.pieces.pop(kind, None)
                return
            self._index_side(side, parts, wide=False)
            facing = [(piece.file, piece.part) for piece in side.pieces[kind]]
        if not facing:
            return
        if wide := any(piece.content.widens for side in listed for piece in side.pieces[kind]):
            for side in listed:
                self._index_side(side, [(one.file, one.part) for one in side.pieces[kind]], wide)
        self.screens[kind] = screen_of(kind, wide, self._toolkit)

    def _index_side(self, side: Stock, parts: Sequence[tuple[File, Part]], wide: bool) -> None:
        close = side.portfolio is self._query and len(parts) <= _FEW
        side.index(parts, wide, close, self._progress)

    def _readable(
        self, parts: list[tuple[File, Part]], facing: list[tuple[File, Part]]
    ) -> list[tuple[File, Part]]:
        own = [one for one in parts if _is_own(*one)] if facing else []
        if len(own) == len(parts) or not any(_is_own(*one) for one in facing):
            return own
        if Recogniser.find():
            return parts
        self._unrecognised += len(parts) - len(own)
        return own


def _is_own(file: File, part: Part) -> bool:
    """Whether the file is meant to be read so, as a picture is not meant to be read for words."""
    return not part.recognised or file.known.contents.parts[0].recognised


def _is_worth_trying(pair: Pair) -> bool:
    """Two pictures are compared as pictures, whatever words they bear."""
    return any(_is_own(piece.file, piece.part) for piece in pair)


def _alike(pieces: Sequence[Piece]) -> list[list[Piece]]:
    """A picture that is on many pages is looked up once."""
    groups: dict[str, list[Piece]] = {}
    for piece in pieces:
        groups.setdefault(piece.index_key, []).append(piece)
    return list(groups.values())
