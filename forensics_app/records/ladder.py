"""The descriptions that a report cites, by level of complexity."""

from dataclasses import dataclass
from typing import Literal

Aspect = Literal["content", "style", "composition"]
Claim = Literal["common", "only_a", "only_b"]
Facet = Literal["idea", "colour", "detail", "count", "size", "place", "style"]
"""What a claim says of its element. All but the idea are expression."""

LETTERS: dict[Claim, str] = {"common": "C", "only_a": "A", "only_b": "B"}


@dataclass(frozen=True)
class Description:
    """A machine-written phrase that was checked against both works."""

    id: str  # "C1" if common, "A1" or "B1" if of one work alone; the same on every level
    text: str
    complexity: float  # code length in nats, under the model given no work
    total_fit_a: float  # nats, summed over tokens
    total_fit_b: float
    margin_a: float = 0.0  # log-odds of yes over no, when the model is asked whether A shows it
    margin_b: float = 0.0
    atoms: tuple[str, ...] = ()  # the short phrases that it is composed of
    aspects: tuple[Aspect, ...] = ()  # claims about "style" are the least reliable
    claim: Claim | None = None  # None for one that is not cited
    elements: tuple[str, ...] = ()  # the ids of those that it describes; its fits are to them
    facet: Facet | None = None  # None for a list of several claims
    measured: bool = False  # taken from pixels or words: the margins are those of its idea alone

    @property
    def is_geometric(self) -> bool:
        """Whether it states a place, a size or a count, which the model cannot check."""
        return self.measured and self.facet in ("place", "size", "count")

    def __post_init__(self) -> None:
        # Method 1 stored the claim in the identifier alone.
        for claim, letter in LETTERS.items():
            if self.claim is None and self.id.startswith(letter):
                object.__setattr__(self, "claim", claim)


@dataclass(frozen=True)
class Level:
    """The best descriptions within one budget of complexity. None where none qualifies."""

    complexity: float
    delta_b_to_a: float  # nats of total fit
    delta_a_to_b: float
    common: Description | None = None
    only_a: Description | None = None
    only_b: Description | None = None
    # Each work's best description, whether or not the other shows it too. The Δs are the gaps
    # between their fits. They have no identifier, since only their atoms were checked.
    best_a: Description | None = None
    best_b: Description | None = None
