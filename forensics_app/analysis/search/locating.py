"""The second stage of every search: the locator, on the pairs that are proposed to it."""

from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from contextlib import closing
from dataclasses import dataclass, replace
from functools import lru_cache

from forensics_app.analysis.compare import library_versions
from forensics_app.analysis.context.admission import Admission, admit
from forensics_app.analysis.identity import method_identity
from forensics_app.analysis.medium import Uses, medium_of
from forensics_app.analysis.method import current_method
from forensics_app.analysis.search.pacing import Pace, read_ahead
from forensics_app.analysis.search.prior_art import PriorArt, as_key
from forensics_app.analysis.search.rows import Located, Rows
from forensics_app.analysis.search.sides import Pair, Sides
from forensics_app.analysis.search.stock import Piece, keep, recall
from forensics_app.analysis.search.workers import ClusterFault, Workers
from forensics_app.models.cache import cache_key
from forensics_app.models.toolkit import Toolkit
from forensics_app.records.errors import Cancelled
from forensics_app.records.progress import Progress
from forensics_app.records.references import NO_REFERENCES, References
from forensics_app.records.regions import Marks
from forensics_app.records.request import Request
from forensics_app.records.result import Comparison, Provenance
from forensics_app.records.work import Work, WorkRef

_LOADED = 8  # parts that stay decoded
_MOST_NAMED = 3


@dataclass
class _Unreadable(Exception):
    piece: Piece
    fault: Exception


class Locator:
    """Each pair is cached as it is finished, which is what lets a search resume."""

    def __init__(
        self, sides: Sides, references: References, toolkit: Toolkit, workers: Workers
    ) -> None:
        self._sides, self._toolkit, self._workers = sides, toolkit, workers
        self.prior_art = PriorArt(references, sides.screens)
        self._identities = {kind: screen.identity for kind, screen in sides.screens.items()}
        self._load = lru_cache(_LOADED)(Piece.load)
        self.rows = Rows()
        self._doubts: dict[str, list[Pair]] = {}

    def locate(self, pairs: Iterable[Pair], progress: Progress) -> None:
        self._locate(pairs, progress)
        if beside := self.rows.perhaps_cut():
            self._locate(beside, progress)

    def _locate(self, pairs: Iterable[Pair], progress: Progress) -> None:
        """Pages go before the pictures on them, which are spared if a page’s row covers them."""
        new = [pair for pair in dict.fromkeys(pairs) if pair not in self.rows.located]
        pace = Pace(progress, "Locating the uses", len(new))
        new.sort(key=lambda pair: (pair.b.file.member.sha256, pair.b.part.citation))
        for details in range(3):
            turn = [p for p in new if sum(bool(x.part.options.detail) for x in p) == details]
            waiting: dict[str, list[Pair]] = {}
            for pair in turn:
                if not self.rows.accounts_for(pair):
                    waiting.setdefault(self.key(pair), []).append(pair)
            for key, same in list(waiting.items()):
                if located := recall(self._toolkit.cache, key, Located, self.secret(same[0])):
                    self._add(waiting.pop(key), located)
            pace.skip(len(turn) - len(waiting))
            self._locate_all(waiting, pace)

    def references(self, pair: Pair) -> References:
        if pair.a.part.kind != pair.b.part.kind:
            return NO_REFERENCES
        a, b = pair.a.file.member, pair.b.file.member
        return self.prior_art.between(a, b, pair.a.part.kind, self._sides.a.portfolio.date(a))

    def key(self, pair: Pair) -> str:
        models, earlier = self._identities.get(pair.a.part.kind), as_key(self.references(pair))
        return cache_key("located", pair.identity, earlier, models, method_identity())

    def secret(self, pair: Pair) -> bytes:
        return pair.a.secret + pair.b.secret + self.prior_art.secret

    def warnings(self, except_for: Collection[Pair] = ()) -> Iterator[str]:
        """A pair that could not be decided has no row, and must not pass for unrelated."""
        for reason, every in sorted(self._doubts.items()):
            if not (pairs := [pair for pair in every if pair not in except_for]):
                continue
            names = sorted(f"{a.part.citation} with {b.part.citation}" for a, b in pairs)
            more = f" and {len(names) - _MOST_NAMED:,} more" if names[_MOST_NAMED:] else ""
            yield f"No finding could be made for {'; '.join(names[:_MOST_NAMED])}{more}. {reason}"

    def _locate_all(self, waiting: dict[str, list[Pair]], pace: Pace) -> None:
        threads = self._workers.threads
        reads = read_ahead(lambda key: self._begun(waiting[key][0]), waiting, threads, threads)
        with closing(reads):
            for key, read in reads:
                same = waiting[key]
                try:
                    located = read.result()(pace.within)
                except (Cancelled, ClusterFault):
                    raise
                except _Unreadable as error:
                    error.piece.file.stock.fail(error.piece.file, error.fault)
                    self._doubt(same[1:], str(error.fault))
                except Exception as fault:  # one bad pair never stops a search
                    self._doubt(same, f"The search met a fault ({type(fault).__name__}: {fault}).")
                else:
                    keep(self._toolkit.cache, key, located, self.secret(same[0]))
                    self._add(same, located)
                pace.advance()

    def _begun(self, pair: Pair) -> Callable[[Progress], Located]:
        works = []
        for piece in pair:
            try:
                works.append(self._load(piece))
            except Exception as fault:
                raise _Unreadable(piece, fault) from fault
        (a, b), references, toolkit = works, self.references(pair), self._toolkit
        medium, admission = medium_of(a.kind), None
        if references.prior_art and medium.sets_aside_prior_art:
            admission = admit((a, b), references, toolkit)
        earlier = [one.load() for one in admission.used.values()] if admission else []
        search = self._workers.locate(a, b, earlier)

        def finish(progress: Progress) -> Located:
            uses, admitted = search(progress), admission
            # Prior art that is not set aside is slow to read, and bears only on a match.
            if references.prior_art and uses.each and not admitted:
                admitted = admit((a, b), references, toolkit, progress)
            return Located(self._result((a, b), uses, admitted, progress), uses.each)

        return finish

    def _result(
        self, works: tuple[Work, Work], uses: Uses, admission: Admission | None, progress: Progress
    ) -> Comparison:
        a, b = map(WorkRef.of, works)
        made = Provenance(a, b, Request(), None, {}, library_versions(), method=current_method())
        if not (admission and uses.each):
            return Comparison(made, containment=uses.whole)
        precedents = medium_of(a.kind).precedents(
            works, Marks(), uses.whole, admission.used, self._toolkit, progress
        )
        ranked = sorted(precedents or (), key=lambda one: (not one.explains, -one.share))
        filtration = replace(admission.filtration, aligned=True, precedents=tuple(ranked))
        return Comparison(made, containment=uses.whole, filtration=filtration)

    def _add(self, same: Sequence[Pair], located: Located) -> None:
        for pair in same:
            self.rows.add(pair, located)
        if (found := located.whole).finding == "indeterminate" and not located.uses:
            self._doubt(same, found.reason)

    def _doubt(self, pairs: Sequence[Pair], reason: str) -> None:
        if pairs:
            self._doubts.setdefault(reason, []).extend(pairs)
