"""Many works against many: what is asked, and the schedule of every use that is found."""

import hashlib
import json
from collections import Counter
from dataclasses import dataclass, field

from forensics_app.records.alignment import PassagePair
from forensics_app.records.containment import LEADS, Finding, Match
from forensics_app.records.members import LeftOut, Member
from forensics_app.records.method import Method
from forensics_app.records.progress import Step
from forensics_app.records.regions import Outline
from forensics_app.records.request import Settings
from forensics_app.records.work import Kind, ReadOptions


@dataclass(frozen=True)
class ScheduleRequest:
    settings: Settings = field(default_factory=Settings)
    exhaustive: bool = False  # locate every pair, and not only those that the screen proposes
    cluster: str = ""  # the address of the Ray cluster that is sent the works; empty for none


@dataclass(frozen=True)
class Place:
    """Where one side of a use lies. Shares, outlines and spans are of the part, not the file."""

    work: Member  # the file
    kind: Kind
    part: str = ""  # the address by which intake reads the page, frame or picture again
    digest: str = ""  # of that part, as it was analysed
    page: int | None = None  # or frame; None for a file without pages
    citation: str = ""  # such as "page 4, picture 2"; empty for the whole of a plain file
    share: float = 0.0  # of its area or words
    outlines: tuple[Outline, ...] = ()  # of a picture; several for a repeating pattern

    @property
    def options(self) -> ReadOptions:
        """Which read the part from its file."""
        return options_at(self.part)


def address_of(options: ReadOptions) -> str:
    """Names a part within its file. It never holds a password."""
    chosen = {name: one for name, one in vars(options).items() if one and name != "password"}
    return json.dumps(chosen, sort_keys=True)


def options_at(address: str) -> ReadOptions:
    chosen = json.loads(address or "{}")
    return ReadOptions(**chosen | {"member": tuple(chosen.get("member", ()))})


@dataclass(frozen=True)
class Use:
    """A row. It rests on the locator alone: no description model has checked it."""

    a: Place  # the claimant's
    b: Place  # the accused
    finding: Finding  # never "none"; a lead is "indeterminate"
    match: Match
    reason: str  # one plain sentence
    transform: str = ""  # of a picture, in words, such as "mirrored, 31% of the size"
    strength: float = 0.0  # ranks uses of one match: agreeing points or area, or words
    passages: tuple[PassagePair, ...] = ()  # of texts
    number: int = 1  # among the uses of the same two parts, in reading order on B
    explained_by: tuple[str, ...] = ()  # the names of the prior art that has its match too

    @property
    def is_lead(self) -> bool:
        return self.match in LEADS

    @property
    def key(self) -> str:
        """Names the row for the analyst's marks. Renaming or adding files does not change it."""
        named = self.a.work.sha256, self.a.part, self.b.work.sha256, self.b.part, self.number
        return hashlib.sha256(repr(named).encode()).hexdigest()[:16]


@dataclass(frozen=True)
class Side:
    """Every file that was found is analysed or is left out, so the counts always add up.

    A file is analysed if the locator was run on any part of it, and screened out if the screen
    proposed none.
    """

    name: str  # its folder, file or portfolio
    analysed: tuple[Member, ...] = ()
    left_out: tuple[LeftOut, ...] = ()
    parts: int = 0  # pages, frames, pictures and texts that were indexed

    @property
    def counts(self) -> dict[str, int]:
        tally = Counter[str](one.outcome for one in self.left_out)
        return {
            "found": len(self.analysed) + len(self.left_out),
            **{outcome: tally[outcome] for outcome in ("duplicate", "failed", "screened_out")},
            "analysed": len(self.analysed),
        }


@dataclass(frozen=True)
class Schedule:
    claimant: Side
    accused: Side
    request: ScheduleRequest
    uses: tuple[Use, ...]  # by the claimant's file, then the accused file, then the place in it
    pairs: int = 0  # of parts of one kind: all that the screen chose from
    located: int = 0  # of those, the pairs that the locator was run on
    warnings: tuple[str, ...] = ()  # sentences that must reach the analyst and every export
    prior_art: tuple[Member, ...] = ()  # all that was offered
    encoders: dict[str, str] = field(default_factory=dict)  # the weights' digest, by model
    method: Method = field(default_factory=Method)

    @property
    def cautions(self) -> tuple[str, ...]:
        """Its warnings, after the notice that an earlier method made it."""
        return tuple(filter(None, (self.method.notice, *self.warnings)))

    @property
    def counts(self) -> dict[str, dict[str, int]]:
        return {"claimant": self.claimant.counts, "accused": self.accused.counts}


@dataclass(frozen=True, eq=False)
class UsesSoFar(Step):
    """A step that also brings the rows that were found since the last such step."""

    uses: tuple[Use, ...] = ()
