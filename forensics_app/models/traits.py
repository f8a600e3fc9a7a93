"""What is known about a description model before its weights are loaded."""

from dataclasses import dataclass

from forensics_app.models.prompt import Tokens
from forensics_app.records.result import ModelInfo


@dataclass(frozen=True)
class Traits:
    info: ModelInfo
    device: str
    identity: str  # keys the cache: weights, settings files, kind of device and number format
    stops: Tokens  # tokens that end an answer
    context: int  # the most tokens that it can read
    sees_pictures: bool

    @property
    def exact(self) -> bool:
        """Whether rounding is too small to show in any figure that is reported."""
        return self.info.dtype == "float32"
