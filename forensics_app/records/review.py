"""What the analyst decides and writes. A is the claimant's work and B the accused."""

from dataclasses import dataclass
from typing import Literal

from forensics_app.records.ladder import Claim
from forensics_app.records.regions import Place

Verdict = Literal["confirmed", "rejected"]
Flag = Literal["name", "style"]
"""A description seems to name an artist or a title, or makes a claim about style or medium."""

Standing = Literal["shared", "different", "stock"]
Relevance = Literal["relevant", "irrelevant", "unsure"]

DUTY = (
    "I understand that my duty is to help the court on matters within my expertise, and that this "
    "duty overrides any obligation to those who instruct or pay me. I have complied with it, and "
    "will continue to do so. I am aware of the requirements of Part 35 of the Civil Procedure "
    "Rules, Practice Direction 35 and the Guidance for the Instruction of Experts in Civil Claims."
)
TRUTH = (
    "I confirm that I have made clear which facts and matters referred to in this report are "
    "within my own knowledge and which are not. Those that are within my own knowledge I confirm "
    "to be true. The opinions I have expressed represent my true and complete professional "
    "opinions on the matters to which they refer. I understand that proceedings for contempt of "
    "court may be brought against anyone who makes, or causes to be made, a false statement in a "
    "document verified by a statement of truth without an honest belief in its truth."
)


@dataclass(frozen=True)
class Profile:
    """Each field is simple Markdown. The analyst's name is the matter's `Cover.analyst`."""

    firm: str = ""  # position, firm and address
    qualifications: str = ""
    publications: str = ""  # of the last ten years
    testimony: str = ""  # of the last four years
    pay: str = ""
    instructions: str = ""
    range_of_opinion: str = ""  # this and the next two are for England and Wales
    duty: str = DUTY
    truth: str = TRUTH


@dataclass(frozen=True)
class Opinions:
    """Simple Markdown."""

    summary: str = ""  # a few sentences, for the first page
    text: str = ""


@dataclass(frozen=True)
class Check:
    """A machine-written description that a report cites, and the analyst's verdict on it.

    A verdict holds for every run that makes the same claim of the same works and marks.
    """

    id: str  # unique in its run: a ladder's "C1", or "W1.C", "W1.A" and "W1.B" for passages
    text: str
    claim: Claim
    passages: str = ""  # the `PassagePair.id`, where it describes passages and not the works
    flags: tuple[Flag, ...] = ()
    verdict: Verdict | None = None  # None until it has been reviewed
    reason: str = ""  # a rejection always has one
    elements: tuple[str, ...] = ()  # the ids of those that it describes
    parts: tuple[str, ...] = ()  # for a list, the ids of the claims whose verdicts decide it
    overruled: str = ""  # why the analyst does not accept that the prior art shows it


@dataclass(frozen=True)
class Element:
    """A row of the element chart, as the analyst decided it."""

    name: str
    standing: Standing
    reason: str = ""  # a final report needs one
    a: Place | None = None  # None where no place is marked
    b: Place | None = None
    origin: str = ""  # the `key` of the proposal that it began as; see `origins.found_for`
    overruled: bool = False  # the prior art struck it, and `reason` says why it is shared even so


@dataclass(frozen=True)
class Chart:
    """One pair of works has one chart, whichever of its runs is cited."""

    elements: tuple[Element, ...] = ()  # numbered from 1, in this order
    struck: tuple[str, ...] = ()  # keys of the proposals that the analyst turned down


@dataclass(frozen=True)
class Proposal:
    """An element that the product suggests. No final report holds one."""

    key: str  # the same in every run that finds the same thing
    letter: str  # "a", "b" and so on: it stays the same while a run's chart is edited
    name: str
    standing: Standing
    basis: str  # one sentence on where it comes from
    a: Place | None = None
    b: Place | None = None

    def accepted(self, reason: str = "") -> Element:
        return Element(self.name, self.standing, reason, self.a, self.b, self.key)


@dataclass(frozen=True)
class HitMark:
    """What the analyst made of one hit of a search."""

    rank: int  # from 1
    relevance: Relevance
    reason: str = ""
