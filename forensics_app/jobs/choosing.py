"""Which parts of two files to compare. It knows no case, so it can run in a worker process.

The screen ranks all pairs of parts, and the locator or the alignment examines the closest.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import product
from typing import NamedTuple

from forensics_app.analysis.medium import medium_of, view
from forensics_app.analysis.search.screen import screening_order
from forensics_app.intake.parts import Part
from forensics_app.jobs.analyse import toolkit_for
from forensics_app.jobs.candidates import Candidate, Candidates
from forensics_app.jobs.findings import matched_pages
from forensics_app.records.containment import LEADS, Containment
from forensics_app.records.progress import Progress, Step, holding, silent
from forensics_app.records.request import Request
from forensics_app.records.survey import OtherMatch, Survey
from forensics_app.records.work import Kind, Origin, Work

_UNSCREENED = 3  # so few pairs are all examined
_CLOSEST = 5  # pairs that are examined though the screen finds nothing telling in them
_MOST_EXAMINED = 16
_EXACT, _LOOSER = ("reproduction", "wording"), 0.8  # a looser match counts for this much
_LEAST_WORDS = 25  # a picture that shows fewer is not a text
_LARGE_PICTURE = 500_000  # pixels; more of them do not make a match a larger one
_AS_GOOD = 0.9  # of the best match's size; of such matches the first is compared


@dataclass(frozen=True)
class Choice:
    """A part is None where it is the work as it was read."""

    works: tuple[Work, Work]
    parts: tuple[Part | None, Part | None] = None, None
    survey: Survey | None = None


class _Examined(NamedTuple):
    place: tuple[int, int]  # in the order of the files
    a: Candidate
    b: Candidate
    found: Containment
    size: float
    row: OtherMatch
    is_telling: bool  # to the screen

    @property
    def is_firm(self) -> bool:
        return self.found.match is not None and self.found.match not in LEADS


def choose_parts(
    works: tuple[Work, Work],
    origins: tuple[Origin | None, Origin | None],
    request: Request,
    progress: Progress = silent,
) -> Choice:
    a = Candidates(works[0], origins[0], request.marks.a, progress)
    b = Candidates(works[1], origins[1], request.marks.b, progress)
    return _Chooser(a, b, request, progress).choose()


class _Chooser:
    def __init__(self, a: Candidates, b: Candidates, request: Request, progress: Progress) -> None:
        self._a, self._b, self._request, self._progress = a, b, request, progress
        self._toolkit = toolkit_for(request.settings)
        self._passed_over = 0

    def choose(self) -> Choice:
        """The medium of A comes first. In the other, only a firm match outweighs it."""
        own = self._a.work.kind
        other: Kind = "text" if own == "image" else "image"
        first = self._candidates(own, recognising=True)
        if first == ([None], [None]) and not all(self._candidates(other, recognising=True)):
            return self._choice(None, None, [], {own})
        leading = self._examine(own, *first)
        is_found = any(one.is_firm for one in leading)
        further = self._examine(other, *self._candidates(other, recognising=not is_found))
        firm = [one for one in (*leading, *further) if one.is_firm]
        if not (examined := leading if is_found else firm or leading or further):
            return self._choice(None, None, [], {own, other})
        best = _best(examined)
        places = [best]
        for one in firm:
            if not any(self._overlap(other, one.a, one.b) for other in places):
                places.append(one)
        others = places[1:]
        kinds = {kind for kind, some in ((own, leading), (other, further)) if some} | {own}
        return self._choice(*self._in_context(best), others, kinds)

    def _candidates(self, kind: Kind, recognising: bool) -> tuple[list[Candidate], list[Candidate]]:
        """Pictures are read for their words only where the other side has a text."""
        sides = self._a, self._b
        has_text = [bool(side.of_kind("text")) for side in sides]
        of_a = self._a.of_kind(kind, recognising and has_text[1])
        if self._b.work.kind == "text":  # as pictures, any two pages of print are much alike
            of_a = [one for one in of_a if not self._a.is_worded_page(one)]
        return of_a, self._b.of_kind(kind, recognising and has_text[0])

    def _examine(self, kind: Kind, of_a: list[Candidate], of_b: list[Candidate]) -> list[_Examined]:
        if not (of_a and of_b):
            return []
        if len(of_a) * len(of_b) <= _UNSCREENED:
            pairs = [(i, j, False) for i, j in product(range(len(of_a)), range(len(of_b)))]
        else:
            pairs = self._ranked(kind, of_a, of_b)
        # A page that matches spares its details.
        pairs.sort(key=lambda pair: not pair[2] or _is_detail(of_a[pair[0]], of_b[pair[1]]))
        examined: list[_Examined] = []
        for done, (i, j, is_telling) in enumerate(pairs):
            matched = [one for one in examined if one.is_firm]
            is_close = len(pairs) <= _UNSCREENED or (not matched and len(examined) < _CLOSEST)
            exact = (one for one in matched if one.found.match in _EXACT)
            if not (is_telling or is_close) or any(
                self._overlap(one, of_a[i], of_b[j]) for one in exact
            ):
                continue
            if len(examined) >= _MOST_EXAMINED:
                self._passed_over += 1
                continue
            self._progress(Step("Examining the closest parts", done))
            examined += self._located((i, j), of_a[i], of_b[j], is_telling)
        return examined

    def _ranked(
        self, kind: Kind, of_a: list[Candidate], of_b: list[Candidate], wide: bool = False
    ) -> list[tuple[int, int, bool]]:
        """Each pair's places, the closest first, and whether the screen finds it telling.

        A text in another language starts it again, with the screen that sees translations.
        """
        screen, swapped = medium_of(kind).screen(self._toolkit), len(of_a) > len(of_b)
        screen = screen.widened() if wide else screen
        few, many = (self._a, of_a), (self._b, of_b)
        if swapped:
            few, many = many, few
        queries, pairs, scores = {}, [], []
        for place, work, waiting in self._screened(*few):
            if "widens" in (index := screen.prepare(work, close=True)(waiting)) and not wide:
                return self._ranked(kind, of_a, of_b, wide=True)
            queries[place] = screen.query(index)
        for place, work, waiting in self._screened(*many) if queries else ():
            if "widens" in (index := screen.prepare(work)(waiting)) and not wide:
                return self._ranked(kind, of_a, of_b, wide=True)
            for own, query in queries.items():
                pairs.append((place, own) if swapped else (own, place))
                scores.append(query.score(index))
        return [
            (*pairs[n], scores[n].is_strong(screen.strong))
            for n in screening_order(scores, screen.strong)
        ]

    def _screened(
        self, side: Candidates, some: list[Candidate]
    ) -> Iterator[tuple[int, Work, Progress]]:
        places = {one: place for place, one in enumerate(some)}
        for one, work in side.screened(some):
            self._progress(step := Step(f"Screening {side.work.name}", places[one], len(some)))
            shown = view(work, side.marks) if work.kind == "image" else work
            yield places[one], shown, holding(self._progress, step)

    def _located(
        self, place: tuple[int, int], of_a: Candidate, of_b: Candidate, is_telling: bool = False
    ) -> list[_Examined]:
        """Nothing where a part cannot be read, or is a picture with only a few stray words."""
        if (a := self._a.load(of_a)) is None or (b := self._b.load(of_b)) is None:
            return []
        marks, medium = self._request.marks, medium_of(a.kind)
        found = medium.locate((a, b), marks, (), self._toolkit, self._progress).whole
        words = [len(work.own_words.split()) for work in (a, b)]
        is_stray = any(one and n < _LEAST_WORDS for one, n in zip((of_a, of_b), words, strict=True))
        if a.kind == "text" and is_stray and not found.match:
            return []
        size = found.share_of_a * (words[0] or min(a.pixel_count, _LARGE_PICTURE))
        size *= 1 + max((part.agreement for part in found.parts), default=0)
        size *= 1 if found.match in _EXACT else _LOOSER
        row = OtherMatch(a.citation, b.citation, *matched_pages(found, (a, b)), found.match or "")
        return [_Examined(place, of_a, of_b, found, size, row, is_telling)]

    def _overlap(self, one: _Examined, of_a: Candidate, of_b: Candidate) -> bool:
        return self._a.is_one_place(one.a, of_a) and self._b.is_one_place(one.b, of_b)

    def _in_context(self, best: _Examined) -> tuple[Candidate, Candidate]:
        """A picture is shown on its page, if it can be matched there as well."""
        sheets = self._a.sheet_of(best.a), self._b.sheet_of(best.b)
        if best.is_firm and sheets != (best.a, best.b):
            for wider in self._located(best.place, *sheets):
                shares = (
                    (wider.found.share_of_a, best.found.share_of_a, sheets[0] == best.a),
                    (wider.found.share_of_b, best.found.share_of_b, sheets[1] == best.b),
                )
                is_all_there = all(new >= _AS_GOOD * old for new, old, same in shares if same)
                if wider.found.match == best.found.match and is_all_there:
                    return sheets
        return best.a, best.b

    def _choice(
        self, of_a: Candidate, of_b: Candidate, others: list[_Examined], kinds: set[Kind]
    ) -> Choice:
        a, b = self._a.load(of_a), self._b.load(of_b)
        assert a is not None and b is not None
        sides = self._a, self._b
        faults = [fault for side in sides for kind in sorted(kinds) for fault in side.faults(kind)]
        if self._passed_over:
            faults.append(
                f"The screen finds a likeness in {self._passed_over:,} more pairs of parts, which "
                "were not examined; `forensics cross` gives every use."
            )
        rows = tuple(one.row for one in sorted(others, key=lambda one: one.place))
        parts_a, parts_b = self._a.count(a.kind), self._b.count(b.kind)
        survey = Survey(parts_a, parts_b, rows, tuple(dict.fromkeys(faults)))
        is_plain = survey == Survey() and not (a.in_part or b.in_part or a.inside or b.inside)
        return Choice((a, b), (of_a, of_b), None if is_plain else survey)


def _is_detail(*parts: Candidate) -> bool:
    return any(part and part.options.detail for part in parts)


def _best(examined: list[_Examined]) -> _Examined:
    """The largest match, else the closest lead, else the closest pair that is not merely blank."""
    if firm := [one for one in examined if one.is_firm]:
        least = _AS_GOOD * max(one.size for one in firm)
        return min((one for one in firm if one.size >= least), key=lambda one: one.place)
    return min(
        examined,
        key=lambda one: (not one.found.match, one.found.finding != "none" and not one.is_telling),
    )
