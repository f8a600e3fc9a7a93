"""The first stage: every work is indexed, or found in the cache, and scored against the query.

Only a work's scores and one vector stay in memory, so a portfolio may be of any size.

The cache has two sealed entries for a work. What a file was read as is kept under its bytes and
under all that reads it, and never where that took a password. The index is kept under the content
that was read, and under the model and the code that made it.
"""

import os
from collections.abc import Callable, Mapping, Sequence
from contextlib import closing
from dataclasses import dataclass, field, replace
from pathlib import PurePath

import numpy as np

from forensics_app.analysis.identity import method_identity, readers_identity
from forensics_app.analysis.medium import medium_of
from forensics_app.analysis.search.pacing import Pace, read_ahead
from forensics_app.analysis.search.portfolio import Portfolio, failure
from forensics_app.analysis.search.prior_art import PriorArt
from forensics_app.analysis.search.screen import Index, Scores, screening_order
from forensics_app.models.cache import cache_key
from forensics_app.models.toolkit import Toolkit
from forensics_app.records.errors import Cancelled
from forensics_app.records.progress import Progress, Step, silent
from forensics_app.records.search import LeftOut, Member
from forensics_app.records.work import Kind, Work

_MOST_READERS = 6  # each may hold a whole decoded picture


@dataclass(frozen=True)
class Content:
    """What a file was read as, without its pixels or its words."""

    kind: Kind
    digest: str
    pages: str  # a hash of where its pages start, on which citations and running heads depend
    in_part: bool
    notes: tuple[str, ...]
    secret: bytes = field(repr=False)

    @classmethod
    def of(cls, work: Work) -> "Content":
        pages = cache_key(work.first_page, work.page_starts)
        return cls(work.kind, work.digest, pages, work.in_part, work.notes, work.secret)

    def packed(self) -> dict[str, np.ndarray]:
        fields = vars(self) | {"secret": self.secret.hex()}
        return {name: np.array(value) for name, value in fields.items()}

    @classmethod
    def unpacked(cls, arrays: Mapping[str, np.ndarray]) -> "Content":
        kept = cls(**{name: array.tolist() for name, array in arrays.items()})
        return replace(kept, notes=tuple(kept.notes), secret=bytes.fromhex(str(arrays["secret"])))


@dataclass(frozen=True, eq=False)
class Screened:
    """A work that is not of the query's kind has no scores and no vector."""

    member: Member
    content: Content
    scores: Scores | None = None
    whole: np.ndarray | None = None

    @property
    def identity(self) -> tuple[str, str]:
        """Equal for duplicates. Files that were read in part may differ in what was not read."""
        return self.content.digest, self.member.sha256 if self.content.in_part else ""


class Screening:
    """`ordered` holds each different work of the query's kind, the most promising first."""

    def __init__(
        self,
        query: Work,
        portfolio: Portfolio,
        toolkit: Toolkit,
        progress: Progress = silent,
        prior_art: PriorArt | None = None,
    ) -> None:
        progress(Step("Indexing the query"))
        self._kind, self._portfolio, self._cache = query.kind, portfolio, toolkit.cache
        medium = medium_of(query.kind)
        self.screen = medium.screen(query, toolkit, progress)
        self._prior_art, self._readers = prior_art, readers_identity()
        self._indexer = method_identity(), toolkit.identity(medium.encoder)
        self.left_out = list(portfolio.unread)
        # Ties go by content, so that renaming a file cannot change a ranking.
        works = sorted(self._screen_all(progress), key=lambda work: work.identity)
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
        close = [number for number in close if not self.ordered[number].content.in_part]
        if not close or leader.content.in_part or (own := self._index_again(leader)) is None:
            return []
        others = ((number, self._index_again(self.ordered[number])) for number in close)
        return [n for n, other in others if other and self.screen.are_near_identical(own, other)]

    def _index_again(self, work: Screened) -> Index | None:
        """From the cache, unless that is full or was emptied."""
        try:
            return self._recall(work.content) or self._read(work.member)[2](silent)
        except Exception:  # it stays ungrouped, and is named as failed if it is to be analysed
            return None

    def _screen_all(self, progress: Progress) -> list[Screened]:
        members = self._portfolio.members
        pace = Pace(progress, "Screening the portfolio", len(members))
        readers = min(max((os.cpu_count() or 1) - 1, 1), _MOST_READERS)
        different: dict[tuple[str, str], Screened] = {}
        with closing(read_ahead(self._read, members, readers, ahead=2 * readers)) as reads:
            for member, read in reads:
                try:
                    member, content, finish = read.result()
                    work = self._scored(member, content, finish(pace.within))
                except Cancelled:
                    raise
                except Exception as fault:  # one bad file never stops a search
                    self.left_out.append(failure(member, fault))
                else:
                    if (first := different.setdefault(work.identity, work)) is not work:
                        reason = f"It has the same content as {first.member.name}."
                        self.left_out.append(LeftOut(work.member, "duplicate", reason))
                pace.advance()
        return list(different.values())

    def _read(self, member: Member) -> tuple[Member, Content, Callable[[Progress], Index]]:
        """Runs beside the device. What it returns finishes the index, and keeps it."""
        sha256, secret, choices = self._portfolio.identify(member)
        member, work = replace(member, sha256=sha256), None
        how = PurePath(member.name).suffix.lower(), choices.kind, choices.page, choices.encoding
        key = cache_key("read as", how, self._readers)
        if secret and (kept := self._cache.get(key, secret)):
            content = Content.unpacked(kept)
        else:
            content = Content.of(work := self._portfolio.load(member))
            if secret and not self._portfolio.was_locked(member):
                self._cache.put(key, content.packed(), secret)
        known = self._recall(content) if content.kind == self._kind else {}
        if known is not None:
            return member, content, lambda _: known
        encode = self.screen.prepare(work or self._portfolio.load(member))

        def finish(progress: Progress) -> Index:
            index = encode(progress)
            self._cache.put(self._index_key(content), index, content.secret)
            return index

        return member, content, finish

    def _recall(self, content: Content) -> Index | None:
        return self._cache.get(self._index_key(content), content.secret)

    def _index_key(self, content: Content) -> str:
        return cache_key("screen index", content.pages, self._indexer)

    def _scored(self, member: Member, content: Content, index: Index) -> Screened:
        member = replace(member, kind=content.kind, notes=content.notes)
        if member.kind != self._kind:
            return Screened(member, content)
        if self._prior_art:
            index = self._prior_art.set_aside(member, index)
        return Screened(member, content, self.screen.score(index), index["whole"])
