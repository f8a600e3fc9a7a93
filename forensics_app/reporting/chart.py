"""The rows of a comparison's element chart: the analyst's, and in a draft the open proposals."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from forensics_app.records.alignment import Alignment, Passage, PassagePair
from forensics_app.records.elements import FoundElement
from forensics_app.records.origins import found_for
from forensics_app.records.regions import Place, Span
from forensics_app.records.report import CitedComparison
from forensics_app.reporting import element_names

_MOST_PROPOSALS = 8  # of a result without elements, which proposes every phrase
_MOST_PASSAGES = 8  # in the chart and after it together


@dataclass(frozen=True)
class Row:
    tag: str  # the analyst's "1", the software's "E1", or a proposal's letter
    name: str
    standing: str
    a: Place | None
    b: Place | None
    found: FoundElement | None = None  # what the software measured there
    reason: str | None = None  # the analyst's; None for a proposal
    overruled: bool = False  # the analyst holds it shared, though the prior art struck it

    @property
    def is_proposal(self) -> bool:
        return self.reason is None

    @property
    def is_placed(self) -> bool:
        return bool(self.a or self.b)

    @property
    def is_closest(self) -> bool:
        """Whether its two places were paired only as the most similar parts."""
        return bool(self.found and element_names.is_unmatched(self.found))

    @property
    def status(self) -> str:
        """The standing in words, of works A and B."""
        if self.is_proposal and self.found:
            return element_names.presence_of(self.found) + (", no match" if self.is_closest else "")
        return self.standing.capitalize()

    def place(self, letter: Literal["A", "B"]) -> Place | None:
        return self.a if letter == "A" else self.b

    def looked_at(self, letter: Literal["A", "B"]) -> Place | None:
        """Its place or, in the work that lacks it, where the software looked."""
        return self.place(letter) or (self.found.compared_with if self.found else None)

    def is_as_found(self, letter: Literal["A", "B"]) -> bool:
        """Whether the outline is the software's, whose corners say which way up the part is."""
        return bool(self.found and self.looked_at(letter) in self.found.places)


def rows_of(cited: CitedComparison, draft: bool) -> list[Row]:
    found = cited.result.elements
    rows = [
        Row(
            str(number),
            one.name,
            one.standing,
            one.a,
            one.b,
            found_for(one.origin, found),
            one.reason,
            one.overruled,
        )
        for number, one in enumerate(cited.elements, 1)
    ]
    if not draft:
        return rows
    if not found:
        proposals = cited.proposals[:_MOST_PROPOSALS]
        return rows + [Row(one.letter, one.name, one.standing, one.a, one.b) for one in proposals]
    decided = [*(row.found for row in rows), *(found_for(key, found) for key in cited.declined)]
    rejected = {check.id for check in cited.checks if check.verdict == "rejected"}
    return rows + [
        Row(one.id, element_names.title_of(one, rejected), one.standing, one.a, one.b, one)
        for one in found
        if one not in decided
    ]


def passage_at(place: Place, alignment: Alignment | None, letter: str) -> Passage:
    """The place as a passage, with the words in it that the other text shares."""
    span = place.span or Span(0, len(place.text))
    passages = (
        pair.a if letter == "A" else pair.b for pair in (alignment.pairs if alignment else ())
    )
    marks = sorted(
        (max(mark.start, span.start), min(mark.end, span.end))
        for passage in passages
        for mark in passage.shared
        if mark.start < span.end and span.start < mark.end
    )
    shared: list[Span] = []
    for start, end in marks:  # two pairs may mark the same words
        if shared and start <= shared[-1].end:
            shared[-1] = Span(shared[-1].start, max(end, shared[-1].end))
        else:
            shared.append(Span(start, end))
    return Passage(span, place.citation, tuple(shared), place.text)


def further_pairs(alignment: Alignment, rows: Sequence[Row]) -> list[PassagePair]:
    """The strongest pairs that the chart does not quote, as far as it leaves room, in A's order."""
    spans = [(row.a.span, row.b.span) for row in rows if row.a and row.b]

    def meets(one: Span | None, other: Span) -> bool:
        return one is not None and one.start < other.end and other.start < one.end

    kinds = dict.fromkeys(pair.likeness for pair in alignment.pairs)
    ranked = sorted(
        (
            (place, pair)
            for likeness in kinds
            for place, pair in enumerate(alignment.best(likeness, _MOST_PASSAGES))
            if not any(meets(a, pair.a.span) and meets(b, pair.b.span) for a, b in spans)
        ),
        key=lambda placed: placed[0],
    )
    quoted = sum(row.is_placed for row in rows)
    chosen = [pair for _, pair in ranked[: max(_MOST_PASSAGES - quoted, 0)]]
    return sorted(chosen, key=lambda pair: pair.a.span.start)
