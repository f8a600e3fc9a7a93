"""The prior art of a search. What may be used of it depends on each work, and on its date."""

from dataclasses import replace

from forensics_app.analysis.context.admission import timing
from forensics_app.analysis.medium import medium_of
from forensics_app.analysis.search.portfolio import Portfolio
from forensics_app.analysis.search.screen import Index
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
        medium = medium_of(query.kind)
        offered = references.prior_art.works if references.prior_art else ()
        for reference in (one for one in offered if one.ref.kind == query.kind):
            work = reference.load()
            self.secret += work.secret
            if medium.sets_aside_prior_art:  # it is needed for every hit
                reference = replace(reference, load=Reference.of(work).load)
            self.works.append(reference)
        self._discounts = medium.discounts(query, self.works) if self.works else ()

    def against(self, member: Member) -> References:
        """What a comparison of the query with this work is given."""
        if not self.works or member.kind != self._kind:
            return NO_REFERENCES
        query = self._references
        date = query.claimant_date if self._role == "claimant" else self._portfolio.date(member)
        ids = (*query.pair_ids, member.work_id) if member.work_id else query.pair_ids
        return References(ReferenceSet(tuple(self.works)), None, date, ids)

    def set_aside(self, member: Member, index: Index) -> Index:
        """An index without what prior art has, or every user of one template would crowd out a
        real copy. Admission is only estimated here, and is settled for each hit."""
        if not self._discounts:
            return index
        pair, left = self.against(member), index
        for discount in self._discounts:
            reference = discount.reference
            when = timing(reference.date, pair.claimant_date)
            if when == "after" or reference.work_id in pair.pair_ids:
                continue
            if when == "before" or reference.admitted or not discount.may_be_copy(index):
                left = discount.subtracted(left)
        return left
