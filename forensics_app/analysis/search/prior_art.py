"""The prior art of a search. What may be used of it depends on each pair, and on its date."""

from collections.abc import Collection
from dataclasses import replace

from forensics_app.analysis.medium import medium_of
from forensics_app.records.references import NO_REFERENCES, Reference, References, ReferenceSet
from forensics_app.records.search import Member
from forensics_app.records.work import Kind


class PriorArt:
    """Only works of the kinds that are searched count."""

    def __init__(self, references: References, kinds: Collection[Kind]) -> None:
        self._references = references
        self.works: list[Reference] = []
        self.secret = b""  # a result names and quotes these works too
        offered = references.prior_art.works if references.prior_art else ()
        for reference in (one for one in offered if one.ref.kind in kinds):
            work = reference.load()
            self.secret += work.secret
            if medium_of(work.kind).sets_aside_prior_art:  # it is needed for every pair
                reference = replace(reference, load=Reference.of(work).load)
            self.works.append(reference)

    def between(self, a: Member, b: Member, kind: Kind, claimant_date: str) -> References:
        """What a comparison of two parts of these files is given."""
        if not (works := tuple(one for one in self.works if one.ref.kind == kind)):
            return NO_REFERENCES
        ids = (*self._references.pair_ids, *filter(None, (a.work_id, b.work_id)))
        date = claimant_date or self._references.claimant_date
        return References(ReferenceSet(works), None, date, ids)

    def members(self) -> tuple[Member, ...]:
        return tuple(
            Member(one.ref.name, "", one.ref.sha256, one.ref.kind, work_id=one.work_id)
            for one in self.works
        )

    def warnings(self) -> list[str]:
        unread = len(self._references.prior_art.unread) if self._references.prior_art else 0
        said = f"Of the files that were offered as prior art, {unread:,} took no part."
        return [said] if unread else []


def as_key(references: References) -> tuple[object, ...]:
    """All of a pair's prior art that bears on its result."""
    works, ids = references.works(), references.pair_ids
    return references.claimant_date, *((w.ref, w.date, w.admitted, w.work_id in ids) for w in works)
