"""For one query, the best pair of parts of each file, and which files get descriptions."""

from collections import Counter
from collections.abc import Iterator
from itertools import islice

import numpy as np

from forensics_app.analysis.search.locating import Locator
from forensics_app.analysis.search.portfolio import Portfolio
from forensics_app.analysis.search.screen import Index, Scores
from forensics_app.analysis.search.sides import Pair, Sides
from forensics_app.analysis.search.stock import File, Piece
from forensics_app.records.errors import ForensicsError
from forensics_app.records.progress import Progress
from forensics_app.records.schedule import Use
from forensics_app.records.search import SearchRequest
from forensics_app.records.work import Kind

PATIENCE = 64


class Shortlist:
    """`pairs` runs from the files with a match, by way of the screen's best, to the rest.

    `kind` is that of the best match, where the query's file has both pictures and words.
    """

    def __init__(
        self,
        sides: Sides,
        locator: Locator,
        source: Portfolio,
        kind: Kind,
        request: SearchRequest,
        progress: Progress,
    ) -> None:
        self.own, self.searched = sorted(
            (sides.a, sides.b), key=lambda s: s.portfolio is not source
        )
        self._sides, self._request, self.rows = sides, request, locator.rows
        self._scores: dict[Pair, Scores] = {}
        kinds = sorted(sides.screens, key=lambda one: one != kind)
        proposed = []
        for one in kinds:
            screened = sides.screened(one, max(PATIENCE, 4 * request.top))
            self._scores |= screened.scores
            proposed += screened.strong
        if request.exhaustive:  # a file's only pair is located when it is described
            every = [pair for one in kinds for pair in sides.pairs(one)]
            counts = Counter(map(self._file, every))
            proposed += [pair for pair in every if counts[self._file(pair)] > 1]
        locator.locate(proposed, progress)
        if not self.own.files:
            raise ForensicsError(self.own.left_out[0].reason)

        matched = [pair for pair, _ in sorted(self.rows.all(), key=_by_firmness)]
        untried = [pair for pair in self._scores if pair not in self.rows.located]
        self.kind = matched[0].a.part.kind if matched else next(iter(kinds), kind)
        self.pairs: dict[File, Pair] = {}
        for pair in (*matched, *untried, *self._scores, *self._unscored(kinds)):
            if self._file(pair) in self.searched.files:
                self.pairs.setdefault(self._file(pair), pair)
        self._matched = dict.fromkeys(map(self._file, matched))
        self.group_of: dict[File, list[File]] = {}

    @property
    def alike(self) -> list[File]:
        return [file for file, pair in self.pairs.items() if pair.a.part.kind == self.kind]

    def exact(self, pair: Pair) -> int | None:
        """A work that the index did not bring up has nothing in common with the query."""
        if not pair.a.part.kind == pair.b.part.kind == self.kind:
            return None
        return self._scores[pair].exact if pair in self._scores else 0

    def rows_by_file(self) -> dict[File, list[tuple[Pair, Use]]]:
        rows: dict[File, list[tuple[Pair, Use]]] = {}
        for row in self.rows.all():
            rows.setdefault(self._file(row[0]), []).append(row)
        return rows

    def chosen(self) -> dict[File, Pair]:
        """Matches first. Of near-identical files without one, the best stands for all."""
        most = None if self._request.exhaustive else self._request.top
        leaders: list[File] = []
        parts = Counter(p.file for ps in self.searched.pieces.values() for p in ps)
        scored = {self._file(pair) for pair in self._scores}
        # Files that share one page of several are not alike as files.
        wholes = {
            file: index["whole"].astype(np.float32)
            for file in self.pairs
            if file in scored and parts[file] == 1 and (index := self._index(file))
        }
        for file in self.pairs:
            if most and len(leaders) >= most and file not in self._matched:
                break
            if file not in self.group_of:
                leaders.append(file)
                group = [file, *self._twins(file, wholes)]
                self.group_of |= dict.fromkeys(group, group)
        order = dict.fromkeys(
            [*(f for f in leaders if f in self._matched), *self._matched, *leaders]
        )
        files = [*(order if most else self.pairs)][:most]
        chosen = {file: self.pairs[file] for file in files}
        return chosen | dict(islice(self._of_other_kind(), most and most - len(chosen)))

    def _twins(self, leader: File, wholes: dict[File, np.ndarray]) -> Iterator[File]:
        if (own := wholes.pop(leader, None)) is None:
            return
        screen = self._sides.screens[kind := self.pairs[leader].a.part.kind]
        for file, other in list(wholes.items()):
            if self.pairs[file].a.part.kind == kind and own @ other >= screen.twin_cosine:
                a, b = self._index(leader), self._index(file)
                if a and b and screen.are_near_identical(a, b):
                    del wholes[file]
                    yield file

    def _index(self, file: File) -> Index | None:
        return self.searched.index_of(self.pairs[file].of(self.searched))

    def _unscored(self, kinds: list[Kind]) -> Iterator[Pair]:
        for kind in kinds:
            for own in self.own.pieces[kind][:1]:
                pieces = sorted(self.searched.pieces[kind], key=lambda piece: piece.content.key)
                yield from (self._paired(own, piece) for piece in pieces)

    def _of_other_kind(self) -> Iterator[tuple[File, Pair]]:
        own = None
        for file in sorted(self.searched.files.keys() - self.pairs, key=lambda f: f.member.sha256):
            own = own or self.own.first_piece(next(iter(self.own.files)))
            try:
                yield file, self._paired(own, self.searched.first_piece(file))
            except Exception as fault:
                self.searched.fail(file, fault)

    def _paired(self, own: Piece, other: Piece) -> Pair:
        return Pair(own, other) if self.own is self._sides.a else Pair(other, own)

    def _file(self, pair: Pair) -> File:
        return pair.of(self.searched).file


def _by_firmness(row: tuple[Pair, Use]) -> tuple[object, ...]:
    pair, use = row
    return (
        bool(use.explained_by),
        use.is_lead,
        use.match == "contours",
        -use.strength,
        pair.identity,
    )
