"""From what was located to the rows of a schedule: one for each use."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from forensics_app.analysis.medium import medium_of
from forensics_app.analysis.search.sides import Pair
from forensics_app.analysis.search.stock import Piece
from forensics_app.records.containment import Containment
from forensics_app.records.regions import Box, Outline, bounds
from forensics_app.records.request import Request
from forensics_app.records.result import Comparison
from forensics_app.records.schedule import Place, Use, address_of

_SAME_PLACE = 0.3  # of the smaller area
_FULLER = 1.15  # times the area, in both works
_ACCOUNTED_FOR = 0.7  # of a picture on a page


@dataclass(frozen=True)
class Located:
    result: Comparison  # without descriptions
    uses: tuple[Containment, ...]

    @property
    def whole(self) -> Containment:
        assert self.result.containment is not None
        return self.result.containment


class Rows:
    """A page and the picture on it show one use twice. The page's row stands, if it is as firm and
    as whole."""

    def __init__(self) -> None:
        self.located: dict[Pair, Located] = {}
        self.fresh: list[Use] = []  # for whoever shows rows as they come, and empties it
        self._by_sheets: dict[tuple[object, ...], list[tuple[Pair, Use]]] = {}

    def add(self, pair: Pair, located: Located) -> None:
        self.located[pair] = located
        made, filtration = located.result.provenance, located.result.filtration
        explained = tuple(
            p.name for p in (filtration.precedents if filtration else ()) if p.explains
        )
        places = _place(pair.a, made.a.digest), _place(pair.b, made.b.digest)
        for use in uses_at(*places, located.uses):
            kept, row = self._beside(pair), (pair, replace(use, explained_by=explained))
            twins = [other for other in kept if other[0] != pair and _coincide(row, other)]
            if all(_supersedes(row, other) for other in twins):
                kept[:] = [*(other for other in kept if other not in twins), row]
                self.fresh += [] if twins else [row[1]]

    def accounts_for(self, pair: Pair) -> bool:
        """Whether a firm row fills the picture, or the two pictures, that a page holds."""
        details = [side for side in (0, 1) if pair[side].part.options.detail]
        return any(
            details
            and not use.is_lead
            and all(
                _overlap(box := pair[side].part.box, _on_sheet(held[side], (use.a, use.b)[side]))
                >= _ACCOUNTED_FOR * _area(box)
                for side in details
            )
            for held, use in self._beside(pair)
        )

    def perhaps_cut(self) -> list[Pair]:
        """A use that a strip's edge cuts is whole in the next strip, which is then to be tried."""
        beside = []
        for (a, b), use in self.all():
            if use.finding in ("partial", "b_in_a"):
                beside += [Pair(a, other) for other in _overlapping(b)]
            if use.finding in ("partial", "a_in_b"):
                beside += [Pair(other, b) for other in _overlapping(a)]
        return [pair for pair in beside if pair not in self.located]

    def result(self, pair: Pair, request: Request) -> Comparison:
        """In the names of the pair's own files: another may have had the same content."""
        result = self.located[pair].result
        a, b = (
            replace(ref, name=piece.part.name, sha256=piece.part.sha256)
            for ref, piece in zip((result.provenance.a, result.provenance.b), pair, strict=True)
        )
        return replace(result, provenance=replace(result.provenance, a=a, b=b, request=request))

    def all(self) -> list[tuple[Pair, Use]]:
        """Without those of files that have failed since."""
        rows = (row for rows in self._by_sheets.values() for row in rows)
        return [row for row in rows if all(one.file in one.file.stock.files for one in row[0])]

    def _beside(self, pair: Pair) -> list[tuple[Pair, Use]]:
        sheets = tuple((one.file, one.part.sheet) for one in pair)
        return self._by_sheets.setdefault(sheets if pair.a.part.kind == "image" else pair, [])


def in_order(rows: Sequence[tuple[Pair, Use]]) -> tuple[Use, ...]:
    """By the claimant's file, then the accused file, then the place in each."""

    def place(row: tuple[Pair, Use]) -> tuple[object, ...]:
        (a, b), use = row
        files = ((one.file.member.name, one.file.member.path) for one in (a, b))
        return *files, b.file.parts.index(b.part), a.file.parts.index(a.part), use.number

    return tuple(use for _, use in sorted(rows, key=place))


def uses_at(a: Place, b: Place, found: Sequence[Containment]) -> list[Use]:
    """The rows of two parts, from the locator's result for each use."""
    uses = []
    for number, one in enumerate(found, start=1):
        assert one.match is not None
        on_a = tuple(each for part in one.parts for each in (part.outline_a, *part.repeats_a))
        on_b = tuple(each for part in one.parts for each in (part.outline_b, *part.repeats_b))
        uses.append(
            Use(
                replace(a, share=one.share_of_a, outlines=on_a, page=one.page_a or a.page),
                replace(b, share=one.share_of_b, outlines=on_b, page=one.page_b or b.page),
                one.finding,
                one.match,
                one.reason,
                one.parts[0].transform if one.parts else "",
                float(medium_of(a.kind).match_size(one)),
                one.alignment.pairs if one.alignment else (),
                number,
            )
        )
    return uses


def _place(piece: Piece, digest: str) -> Place:
    part = piece.part
    within = part.citation.removeprefix(part.name).lstrip(" ,›")
    if not within and (page := piece.file.stock.saved_with.get(part.sha256)):
        within = f"saved with {page}"
    return Place(piece.file.member, part.kind, address_of(part.options), digest, part.page, within)


def _supersedes(one: tuple[Pair, Use], other: tuple[Pair, Use]) -> bool:
    if one[1].is_lead != other[1].is_lead:
        return other[1].is_lead
    new, old = (
        (_area(_on_sheet(pair.a, use.a)), _area(_on_sheet(pair.b, use.b)))
        for pair, use in (one, other)
    )
    return all(more > _FULLER * less for more, less in zip(new, old, strict=True))


def _overlapping(piece: Piece) -> list[Piece]:
    """The strips of a long picture that share an edge's surroundings with this one."""
    box = piece.part.box
    return [
        other
        for other in piece.file.stock.pieces[piece.part.kind]
        if other.file is piece.file
        and other.part.sheet == piece.part.sheet
        and 0 < _overlap(box, other.part.box) < 0.9 * min(_area(box), _area(other.part.box))
    ]


def _coincide(one: tuple[Pair, Use], other: tuple[Pair, Use]) -> bool:
    first, second = (
        (_on_sheet(pair.a, use.a), _on_sheet(pair.b, use.b)) for pair, use in (one, other)
    )
    return all(
        _overlap(x, y) > _SAME_PLACE * min(_area(x), _area(y))
        for x, y in zip(first, second, strict=True)
    )


def _on_sheet(piece: Piece, place: Place) -> Box:
    corners: Outline = sum(place.outlines, ())
    inner, outer = bounds(corners), piece.part.box
    width, height = outer.right - outer.left, outer.bottom - outer.top
    left, right = (outer.left + x * width for x in (inner.left, inner.right))
    top, bottom = (outer.top + y * height for y in (inner.top, inner.bottom))
    return Box(left, top, right, bottom)


def _overlap(one: Box, other: Box) -> float:
    return _area(bounds(((one.left, one.top), (one.right, one.bottom)), other))


def _area(box: Box) -> float:
    return (box.right - box.left) * (box.bottom - box.top)
