"""The description model that is recommended for each size of graphics card."""

from dataclasses import dataclass

from forensics_app.records.request import DEFAULT_MODEL

ROOM_FOR_WEIGHTS = 1.15  # times their own size
_WORKING_BYTES = 1.5e9  # the encoders, a batch and the driver


@dataclass(frozen=True)
class Tier:
    model: str
    parameters: float

    def needs(self, number_format: str) -> float:
        """Bytes of the card's memory, as estimated from the size of the weights."""
        each = 2 if number_format == "bfloat16" else 4
        return ROOM_FOR_WEIGHTS * self.parameters * each + _WORKING_BYTES


TIERS = (
    Tier(DEFAULT_MODEL, 0.51e9),
    Tier("Qwen/Qwen3-VL-2B-Instruct", 2.2e9),
    Tier("Qwen/Qwen3-VL-4B-Instruct", 4.5e9),
    Tier("Qwen/Qwen3-VL-8B-Instruct", 8.8e9),
)


def fitting_tiers(free_bytes: float, number_format: str) -> list[Tier]:
    """The smallest first."""
    return [tier for tier in TIERS if tier.needs(number_format) <= free_bytes]
