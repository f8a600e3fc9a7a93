"""The first stage: every work is indexed, or found in the cache, and scored against the query.

Only a work's scores and one vector stay in memory, so a portfolio may be of any size.
"""

import os
from collections.abc import Callable, Sequence
from contextlib import closing
from dataclasses import dataclass, replace

import numpy as np

from forensics_app.analysis.search.pacing import Pace, read_ahead
from forensics_app.analysis.search.pictures import PictureScreen
from forensics_app.analysis.search.portfolio import Portfolio, failure
from forensics_app.analysis.search.screen import Index, Scores, Screen, screening_order
from forensics_app.analysis.search.texts import TextScreen
from forensics_app.models.cache import cache_key
from forensics_app.models.toolkit import Toolkit
from forensics_app.records.errors import Cancelled
from forensics_app.records.progress import Progress, Step, silent
from forensics_app.records.search import LeftOut, Member
from forensics_app.records.work import Work

_INDEX_VERSION = 1  # raise it with any change to what a screen keeps of a work
_MOST_READERS = 6  # each may hold a whole decoded picture


@dataclass(frozen=True, eq=False)
class Screened:
    """A work that is not of the query's kind has no scores and no vector."""

    member: Member
    key: str  # of its index, in the cache
    digest: str
    scores: Scores | None = None
    whole: np.ndarray | None = None


class Screening:
    """`ordered` holds each different work of the query's kind, the most promising first."""

    def __init__(
        self, query: Work, portfolio: Portfolio, toolkit: Toolkit, progress: Progress = silent
    ) -> None:
        progress(Step("Indexing the query"))
        self._kind, self._portfolio, self._cache = query.kind, portfolio, toolkit.cache
        self.screen: Screen = (
            PictureScreen(query, toolkit)
            if query.kind == "image"
            else TextScreen(query, toolkit, progress)
        )
        self.left_out = list(portfolio.unread)
        # Ties go by content, so that renaming a file cannot change a ranking.
        works = sorted(self._screen_all(progress), key=lambda work: work.digest)
        scored = [(work, work.scores) for work in works if work.scores]
        order = screening_order([scores for _, scores in scored], self.screen.strong)
        self.ordered = [scored[number][0] for number in order]
        self.other_kind = [work for work in works if not work.scores]

    def groups(self, most: int | None) -> list[list[Screened]]:
        """The first `most` groups of near-identical works, each led by its most promising."""
        wholes = np.array([work.whole for work in self.ordered], np.float32)
        free, groups = np.ones(len(wholes), bool), list[list[Screened]]()
        for number, leader in enumerate(self.ordered):
            if len(groups) == most:
                break
            if free[number]:
                free[number] = False
                close = np.flatnonzero(free & (wholes @ wholes[number] >= self.screen.twin_cosine))
                twins = self._twins(leader, close.tolist())
                free[twins] = False
                groups.append([leader, *(self.ordered[twin] for twin in twins)])
        return groups

    def _twins(self, leader: Screened, close: Sequence[int]) -> list[int]:
        if not close or (own := self._index_again(leader)) is None:
            return []
        others = ((number, self._index_again(self.ordered[number])) for number in close)
        return [n for n, other in others if other and self.screen.are_near_identical(own, other)]

    def _index_again(self, work: Screened) -> Index | None:
        """From the cache, unless that is full or was emptied."""
        try:
            return self._cache.get(work.key) or self._read(work.member)[2](silent)
        except Exception:  # it stays ungrouped, and is named as failed if it is to be analysed
            return None

    def _screen_all(self, progress: Progress) -> list[Screened]:
        members = self._portfolio.members
        pace = Pace(progress, "Screening the portfolio", len(members))
        readers = min(max((os.cpu_count() or 1) - 1, 1), _MOST_READERS)
        by_digest: dict[str, Screened] = {}
        with closing(read_ahead(self._read, members, readers, ahead=2 * readers)) as reads:
            for member, read in reads:
                try:
                    member, key, finish = read.result()
                    work = self._scored(member, key, finish(pace.within))
                except Cancelled:
                    raise
                except Exception as fault:  # one bad file never stops a search
                    self.left_out.append(failure(member, fault))
                else:
                    if (first := by_digest.setdefault(work.digest, work)) is not work:
                        reason = f"It has the same content as {first.member.name}."
                        self.left_out.append(LeftOut(work.member, "duplicate", reason))
                pace.advance()
        return list(by_digest.values())

    def _read(self, member: Member) -> tuple[Member, str, Callable[[Progress], Index]]:
        """Runs beside the device. What it returns finishes the index, and keeps it."""
        sha256, choices = self._portfolio.identify(member)
        member = replace(member, sha256=sha256)
        key = cache_key(
            "screen index", _INDEX_VERSION, sha256, choices.kind, choices.page, choices.encoding
        )
        kept = self._cache.get(key)
        if kept is not None and ("whole" in kept or str(kept["kind"]) != self._kind):
            return member, key, lambda _: kept
        work = self._portfolio.load(member)
        facts = {name: np.array(getattr(work, name), str) for name in ("kind", "digest", "notes")}
        encode = self.screen.prepare(work) if work.kind == self._kind else None

        def finish(progress: Progress) -> Index:
            index = {**facts, **(encode(progress) if encode else {})}
            self._cache.put(key, index)
            return index

        return member, key, finish

    def _scored(self, member: Member, key: str, index: Index) -> Screened:
        kind, digest, notes = (index[name].tolist() for name in ("kind", "digest", "notes"))
        member = replace(member, kind=kind, notes=tuple(notes))
        if member.kind != self._kind:
            return Screened(member, key, digest)
        return Screened(member, key, digest, self.screen.score(index), index["whole"])
