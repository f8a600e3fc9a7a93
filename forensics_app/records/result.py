"""What a comparison finds. A is the claimant's work and B the accused."""

from dataclasses import dataclass, field

from forensics_app.records.containment import Containment
from forensics_app.records.controls import ControlRank
from forensics_app.records.elements import FoundElement, MatchedPair
from forensics_app.records.filtration import Filtration
from forensics_app.records.ladder import Description, Level
from forensics_app.records.measurement import Measurement
from forensics_app.records.method import Method
from forensics_app.records.request import Request
from forensics_app.records.sensitivity import Sensitivity
from forensics_app.records.work import Work, WorkRef


@dataclass(frozen=True)
class ModelInfo:
    name: str
    digest: str  # SHA-256 over the weights files
    device: str  # in words, such as "CPU" or "CUDA (NVIDIA H100)"
    dtype: str
    revision: str = ""  # its commit on the model hub; empty for a folder of the user's own
    fallback: str = ""  # a sentence on why it ran on the CPU of a machine that has a GPU


@dataclass(frozen=True)
class ViewRef:
    """What the description model was given of a work: all of it, a marked part or a selection."""

    digest: str
    notes: tuple[str, ...] = ()  # how it differs from the work, a sentence each

    @classmethod
    def of(cls, view: Work, work: Work) -> "ViewRef":
        return cls(view.digest, tuple(note for note in view.notes if note not in work.notes))


@dataclass(frozen=True)
class Provenance:
    a: WorkRef
    b: WorkRef
    request: Request
    model: ModelInfo | None  # None where no description model had to run
    prompts: dict[str, str] = field(default_factory=dict)  # by purpose
    versions: dict[str, str] = field(default_factory=dict)  # of the product and its libraries
    prior_art: tuple[WorkRef, ...] = ()  # every work that was offered as prior art
    encoders: dict[str, str] = field(default_factory=dict)  # other models, with weights digests
    encoder_revisions: dict[str, str] = field(default_factory=dict)  # their commits on the hub
    method: Method = field(default_factory=Method)
    views: tuple[ViewRef, ...] = ()  # of A and of B; method 1 did not record them

    @property
    def has_other_weights(self) -> bool:
        """Whether a model of the run is not one that the shipped rates were measured with."""
        used = {*self.encoders.values(), *([self.model.digest] if self.model else [])}
        bars = self.method.bars  # method 1 recorded none
        return bool(self.method.calibration or (bars and not used <= bars.keys()))


@dataclass(frozen=True)
class Comparison:
    """Parts that were not asked for are None."""

    provenance: Provenance
    measurement: Measurement | None = None
    ladder: tuple[Level, ...] | None = None
    containment: Containment | None = None
    warnings: tuple[str, ...] = ()  # sentences that must reach the analyst and the report
    filtration: Filtration | None = None
    controls: ControlRank | None = None
    sensitivity: Sensitivity | None = None
    matched_distance: float | None = None  # between the parts that correspond; shown first
    matched: tuple[MatchedPair, ...] = ()  # those parts
    elements: tuple[FoundElement, ...] = ()
    # What the model was given, on its way to the case, which keeps it beside the result's JSON.
    views: tuple[Work, ...] = field(
        default=(), compare=False, repr=False, metadata={"exclude": True}
    )

    __pydantic_config__ = {"arbitrary_types_allowed": True}  # noqa: RUF012 (a view's pixels)

    def cited(self) -> list[Description]:
        """Each description that an element, the ladder or the filtration cites, once."""
        found = [d for element in self.elements for d in element.descriptions]
        found += [d for at in self.ladder or () for d in (at.common, at.only_a, at.only_b) if d]
        found += self.filtration.cited() if self.filtration else ()
        return list({description.id: description for description in found}.values())
