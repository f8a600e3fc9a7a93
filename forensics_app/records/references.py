"""The works that a pair is set against: prior art and controls."""

from collections.abc import Callable, Collection
from dataclasses import dataclass, field, replace
from typing import TypeVar

from forensics_app.records.work import Work, WorkRef

W = TypeVar("W", bound=Work)


@dataclass(frozen=True)
class Reference:
    """A work that is read when it is needed. There may be hundreds, so keep few loaded at once."""

    ref: WorkRef
    load: Callable[[], Work] = field(repr=False, compare=False)  # it pickles
    date: str = ""  # as typed: of publication, or else of creation
    work_id: int | None = None  # for a work of a case
    admitted: bool = False  # the analyst lets it in, even if it holds a copy of A or B

    @classmethod
    def of(cls, work: Work, date: str = "") -> "Reference":
        """For a work that is in memory already."""
        return cls(WorkRef.of(work), _Held(work), date)

    def load_as(self, expected: type[W]) -> W:
        """For a medium's own code, which is given no other medium's works."""
        work = self.load()
        assert isinstance(work, expected)
        return work


@dataclass(frozen=True)
class Excluded:
    """A file that was offered, and took no part."""

    name: str
    reason: str  # one sentence, which names the file
    sha256: str = ""  # empty where it could not be read
    near_copy: bool = False  # it holds a copy of A or B, and would count if it were admitted


@dataclass(frozen=True)
class ReferenceSet:
    works: tuple[Reference, ...] = ()
    source: str = ""  # what the product knows of the choice, such as "the folder “prints”"
    note: str = ""  # the analyst's own account of it
    unread: tuple[Excluded, ...] = ()


@dataclass(frozen=True)
class References:
    prior_art: ReferenceSet | None = None
    controls: ReferenceSet | None = None
    claimant_date: str = ""  # as typed: when A was created, or else published
    pair_ids: tuple[int, ...] = ()  # of A and B themselves, where they are works of a case

    def works(self) -> list[Reference]:
        return [work for some in (self.prior_art, self.controls) if some for work in some.works]

    def admitting(self, hashes: Collection[str]) -> "References":
        """The same works, with those of these SHA-256s admitted too."""

        def marked(some: ReferenceSet) -> ReferenceSet:
            works = (replace(w, admitted=w.admitted or w.ref.sha256 in hashes) for w in some.works)
            return replace(some, works=tuple(works))

        prior_art, controls = (some and marked(some) for some in (self.prior_art, self.controls))
        return replace(self, prior_art=prior_art, controls=controls)


NO_REFERENCES = References()


@dataclass(frozen=True)
class _Held:
    work: Work

    def __call__(self) -> Work:
        return self.work
