"""The prior art of a search. What may be used of it depends on each work, and on its date."""

from dataclasses import replace

import numpy as np

from forensics_app.analysis.context.copies import MOST_OF_A_TEXT
from forensics_app.analysis.context.dating import timing
from forensics_app.analysis.search.portfolio import Portfolio
from forensics_app.analysis.search.screen import Index
from forensics_app.analysis.texts.align import prepare
from forensics_app.analysis.texts.screen import phrases_of
from forensics_app.records.references import NO_REFERENCES, Reference, References, ReferenceSet
from forensics_app.records.search import Member, QueryRole
from forensics_app.records.work import Work


class PriorArt:
    """Only works of the query's kind count. The date and the id in `references` are the query's."""

    def __init__(
        self, query: Work, role: QueryRole, portfolio: Portfolio, references: References
    ) -> None:
        self._kind, self._role, self._portfolio = query.kind, role, portfolio
        self._references = references
        self.works: list[Reference] = []
        self.secret = b""  # a hit names and quotes these works too
        self._phrases: list[tuple[Reference, np.ndarray, bool]] = []  # and if it holds the query
        offered = references.prior_art.works if references.prior_art else ()
        own = _phrases(query) if offered else np.zeros(0, np.uint64)
        for reference in (one for one in offered if one.ref.kind == query.kind):
            work = reference.load()
            self.secret += work.secret
            if work.kind == "text":  # small, and needed for every hit
                reference = replace(reference, load=Reference.of(work).load)
                if np.isin(own, phrases := _phrases(work)).any():
                    self._phrases.append((reference, phrases, _holds(phrases, own)))
            self.works.append(reference)

    def against(self, member: Member) -> References:
        """What a comparison of the query with this work is given."""
        if not self.works or member.kind != self._kind:
            return NO_REFERENCES
        query = self._references
        date = query.claimant_date if self._role == "claimant" else self._portfolio.date(member)
        ids = (*query.pair_ids, member.work_id) if member.work_id else query.pair_ids
        return References(ReferenceSet(tuple(self.works)), None, date, ids)

    def set_aside(self, member: Member, index: Index) -> Index:
        """A text's index without the phrases of prior art, or every user of one template would
        crowd out a real copy. Admission is only estimated here, and is settled for each hit."""
        if not self._phrases:
            return index
        pair = self.against(member)
        own = left = index["phrases"]
        for reference, phrases, holds_query in self._phrases:
            when = timing(reference.date, pair.claimant_date)
            if when == "after" or reference.work_id in pair.pair_ids:
                continue
            if when == "before" or reference.admitted or not (holds_query or _holds(phrases, own)):
                left = np.setdiff1d(left, phrases, assume_unique=True)
        return {**index, "phrases": left}


def _phrases(work: Work) -> np.ndarray:
    return np.unique(phrases_of(prepare(work))) if work.kind == "text" else np.zeros(0, np.uint64)


def _holds(phrases: np.ndarray, own: np.ndarray) -> bool:
    return bool(np.isin(own, phrases).sum() >= MOST_OF_A_TEXT * len(own))
