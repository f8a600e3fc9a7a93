"""What a comparison finds. A is the claimant's work and B the accused."""

from dataclasses import dataclass, field
from typing import Literal

from forensics_app.records.containment import Containment
from forensics_app.records.request import Request
from forensics_app.records.work import Kind

Aspect = Literal["content", "style", "composition"]


@dataclass(frozen=True)
class Sample:
    """One sampled description. Fits are nats a token; the curves follow from them alone."""

    text: str
    fit_a: float
    fit_b: float
    source: Literal["a", "b"] = "a"  # the work that it was drawn from
    tokens: tuple[int, ...] = ()  # what was scored: a text does not always tokenise back to them


@dataclass(frozen=True)
class Curves:
    """Both Δ curves on one grid of capacity (nats)."""

    capacity: tuple[float, ...]
    delta_b_to_a: tuple[float, ...]  # what A has that B's descriptions miss
    delta_a_to_b: tuple[float, ...]


@dataclass(frozen=True)
class Measurement:
    """The conceptual distance, with everything that it is computed from."""

    distance: float
    c_max: float
    curves: Curves
    samples: tuple[Sample, ...]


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


@dataclass(frozen=True)
class WorkRef:
    name: str
    kind: Kind
    sha256: str  # of the original file
    digest: str  # of what was analysed, before any marks


@dataclass(frozen=True)
class ModelInfo:
    name: str
    digest: str  # SHA-256 over the weights files
    device: str  # in words, such as "CPU" or "CUDA (NVIDIA H100)"
    dtype: str


@dataclass(frozen=True)
class Provenance:
    a: WorkRef
    b: WorkRef
    request: Request
    model: ModelInfo | None  # None where no description model had to run
    prompts: dict[str, str] = field(default_factory=dict)  # by purpose
    versions: dict[str, str] = field(default_factory=dict)  # of the product and its libraries
    prior_art: tuple[WorkRef, ...] = ()  # earlier texts whose wording was set aside


@dataclass(frozen=True)
class Comparison:
    """Parts that were not asked for are None."""

    provenance: Provenance
    measurement: Measurement | None = None
    ladder: tuple[Level, ...] | None = None
    containment: Containment | None = None
    warnings: tuple[str, ...] = ()  # sentences that must reach the analyst and the report
