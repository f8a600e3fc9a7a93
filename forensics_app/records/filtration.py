"""What is left of a likeness once earlier works are taken into account.

"Survives" means only that the model did not find it in these earlier works.
"""

from dataclasses import dataclass
from typing import Literal

from forensics_app.records.alignment import EventOrder, Passage
from forensics_app.records.containment import Match
from forensics_app.records.ladder import Aspect, Description, Level
from forensics_app.records.regions import Outline, Place
from forensics_app.records.work import WorkRef

Timing = Literal["before", "after", "unclear", "undated"]
"""Against the claimant's date. "unclear" where the two overlap, or the claimant's is unknown."""

Status = Literal["struck", "doubtful", "survives"]
Column = Literal["common", "only_a", "only_b"]


@dataclass(frozen=True)
class EarlierWork:
    ref: WorkRef
    date: str = ""  # as typed: of publication, or else of creation
    timing: Timing = "undated"
    left_out: str = ""  # why it took no part, as a clause to follow its name; empty if it did
    near_copy: bool = False  # it holds a copy of A or B, and is not shown to be earlier
    admitted: bool = False  # such a work, which the analyst let in


@dataclass(frozen=True)
class Sighting:
    """An earlier work that shows a phrase, or may."""

    earlier: int  # its place in `Filtration.earlier`, from 0
    name: str
    margin: float  # log-odds of yes over no: the least, of the phrase and of its parts
    verbatim: bool = False  # a text has the phrase word for word, whatever the margin
    place: Place | None = None  # where in the earlier work; None if it was asked about as a whole


@dataclass(frozen=True)
class FilteredPhrase:
    """One atom that was put to every earlier work. Only one that survives is composed again."""

    description: Description  # an identifier means one text throughout a run
    column: Column
    aspect: Aspect
    status: Status
    shown_by: tuple[Sighting, ...] = ()  # the clearest first; any at all strikes the phrase
    maybe_shown_by: tuple[Sighting, ...] = ()  # these alone leave it doubtful
    known_parts: tuple[str, ...] = ()  # its own parts that are struck, such as "a fox"


@dataclass(frozen=True)
class FilteredElement:
    """An element that both works have. It is struck where one part of an earlier work shows all
    that they share of it, which for aligned pictures includes its lines, and doubtful where one
    may. Each claim's own fate is in `phrases`."""

    element: str  # its id
    status: Status
    closest: tuple[Sighting, ...] = ()  # the parts that show most of it, the best first


@dataclass(frozen=True)
class Combination:
    """Two common phrases that are each struck, though no one earlier work shows both, or may."""

    first: FilteredPhrase
    second: FilteredPhrase


@dataclass(frozen=True)
class TracedPassage:
    """The passage of an earlier text that both passages of a pair match."""

    pair: str  # the `PassagePair.id`, such as "P3"
    passage: Passage


@dataclass(frozen=True)
class Precedent:
    """An earlier work that both works match where they match each other.

    It `explains` the match if it covers most of it, about as closely as the works match each
    other. Otherwise it has a part of the arrangement, or a looser likeness of it.
    """

    earlier: int  # its place in `Filtration.earlier`
    name: str
    explains: bool
    reason: str  # one plain sentence
    match: Match  # the looser of its two matches
    share: float  # of the pair's matched area, or of its pairs of paraphrase and events
    # Pictures: one area on each of the three, in fractions of the whole works.
    outline_a: Outline = ()
    outline_b: Outline = ()
    outline_earlier: Outline = ()
    # Texts. Wording that it has too is set aside already, in `Alignment.set_aside`.
    passages: tuple[TracedPassage, ...] = ()
    order_a: EventOrder | None = None  # of A against the earlier text
    order_b: EventOrder | None = None


@dataclass(frozen=True)
class Filtration:
    earlier: tuple[EarlierWork, ...]  # every work that was offered
    claimant_date: str = ""  # as typed: of creation, or else of publication
    ladder: tuple[Level, ...] | None = None  # None where the run has no ladder
    phrases: tuple[FilteredPhrase, ...] = ()  # by column, the most telling first
    combinations: tuple[Combination, ...] = ()  # the most telling few
    aligned: bool = False  # the pair had a match, and the earlier works were searched for it
    precedents: tuple[Precedent, ...] = ()  # the closest first
    warnings: tuple[str, ...] = ()  # sentences that must reach the analyst and the report
    elements: tuple[FilteredElement, ...] = ()

    @property
    def considered(self) -> int:
        """The N of "not found in these N works"."""
        return sum(not work.left_out for work in self.earlier)

    def common(self, aspect: Aspect, status: Status) -> list[FilteredPhrase]:
        """What both works show, of one aspect and with one outcome."""
        wanted = ("common", aspect, status)
        return [p for p in self.phrases if (p.column, p.aspect, p.status) == wanted]

    def removed_from(self, description: Description) -> list[FilteredPhrase]:
        """The struck and doubtful atoms of one of the unfiltered ladder's descriptions."""
        gone = (phrase for phrase in self.phrases if phrase.status != "survives")
        return [phrase for phrase in gone if phrase.description.text in description.atoms]

    def cited(self) -> list[Description]:
        """What is claimed to be left, once each: the analyst must confirm or reject these."""
        levels = self.ladder or ()
        held = [d for level in levels for d in (level.common, level.only_a, level.only_b) if d]
        held += [
            p.description for p in self.phrases if (p.column, p.status) == ("common", "survives")
        ]
        held += [p.description for pair in self.combinations for p in (pair.first, pair.second)]
        return list({description.id: description for description in held}.values())
