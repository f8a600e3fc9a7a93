"""Which method made a result (`analysis.method` holds today's), and how closely it repeats."""

from dataclasses import dataclass, field

METHOD_VERSION = 2
"""Raise it in any release that changes a result, a prompt, a bar or a stored field."""

NUMBER_FORMATS = {
    "float32": "Everything in 32 bits",
    "bfloat16": "Weights, products and attention in 16 bits",
    "int8": "The vision tower, the gate and up projections and the output layer in 8-bit integers",
}
"""What a description model can compute in. `ModelInfo.dtype` names the one that a run used."""

TOLERANCE = 0.1
"""How far a score may move when it is computed again in float32, in nats a token.

A yes/no margin is the difference of two scores, and may move twice as far."""
BFLOAT16_TOLERANCE = 0.25
INT8_TOLERANCE = 0.5


@dataclass(frozen=True)
class PinnedModel:
    """A model that the method's bars were set for."""

    revision: str  # its commit on the model hub
    digest: str  # SHA-256 over its weights files


@dataclass(frozen=True)
class Method:
    """Everything besides the works and the request that decides a result.

    Version 1 recorded nothing of itself, so its tables are empty.
    """

    version: int = METHOD_VERSION
    prompts: dict[str, str] = field(default_factory=dict)  # by purpose
    bars: dict[str, dict[str, float]] = field(default_factory=dict)  # by weights digest, then name
    models: dict[str, PinnedModel] = field(default_factory=dict)  # by name
    number_formats: dict[str, str] = field(default_factory=dict)  # what each name means
    calibration: str = ""  # a sentence on how the description model got its bars; empty if shipped

    @property
    def is_earlier(self) -> bool:
        return self.version < METHOD_VERSION

    @property
    def notice(self) -> str:
        """The sentence that must stand beside a result of an earlier method; otherwise empty."""
        if not self.is_earlier:
            return ""
        return (
            f"This result was made by an earlier method (version {self.version}; today’s is "
            f"{METHOD_VERSION}), so today’s error rates do not apply, and a new run may differ."
        )


def tolerance_for(*number_formats: str) -> float:
    """That of the coarsest."""
    wider = {"bfloat16": BFLOAT16_TOLERANCE, "int8": INT8_TOLERANCE}
    return max(wider.get(name, TOLERANCE) for name in number_formats)
