"""The few operations that sampling and scoring need from a language model.

A batch has one row for each prefix. Its attention cache holds the prefixes, padded to one width,
and after them `room` slots that `step` fills. A mask says which slots each new token sees, so
that many descriptions can share one row.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Protocol

import torch

from forensics_app.models.chat import Prefix


@dataclass(frozen=True)
class CachedPrefix:
    """The attention cache of a work that the model has read."""

    cache: torch.Tensor  # layers × (keys, values) × attention heads × tokens × size
    next_position: int

    @property
    def length(self) -> int:
        return int(self.cache.shape[3])


class Decoder(Protocol):
    device: torch.device
    dtype: torch.dtype
    vocabulary: int
    bytes_per_slot: int

    def read(self, prefixes: Sequence[Prefix]) -> list[CachedPrefix]:
        """Run the model over the shared tokens of each prefix."""

    def begin(self, prefixes: Sequence[CachedPrefix], room: int, steady: bool = False) -> None:
        """Start a batch. With `steady`, rows whose `aligned` lengths are equal should not sway
        each other's rounding: the least change can make a sample take another turn."""

    def step(
        self,
        tokens: torch.Tensor,
        depths: torch.Tensor,
        sees: torch.Tensor,
        start: int,
        live: torch.Tensor,
        repeated: bool = False,
    ) -> torch.Tensor:
        """Put `tokens` (rows × n) into the slots from `start` on, and return their hidden states.

        `depths` counts positions from the end of the prefix. Every token sees its prefix, and the
        slots that `sees` (rows × n × room) marks. Tokens that are not `live` may be skipped.
        `repeated` says that steps of this shape will come again.
        """

    def logits(self, hidden: torch.Tensor) -> torch.Tensor:
        """In float32."""


class PrefixLayout:
    """Where the prefixes of a batch lie in its cache."""

    def __init__(self, prefixes: Sequence[CachedPrefix], width: int, device: torch.device) -> None:
        self.width = width
        lengths = torch.tensor([prefix.length for prefix in prefixes], device=device)
        self._filled = torch.arange(width, device=device) < lengths[:, None]
        self._next = torch.tensor([prefix.next_position for prefix in prefixes], device=device)

    def positions(self, depths: torch.Tensor) -> torch.Tensor:
        return self._next[:, None] + depths

    def mask(self, sees: torch.Tensor) -> torch.Tensor:
        return torch.cat([self._filled[:, None].expand(-1, sees.shape[1], -1), sees], dim=2)


def additive(mask: torch.Tensor, dtype: torch.dtype) -> torch.Tensor:
    """A mask of rows × tokens × slots, as the bias that attention adds."""
    bias = torch.zeros(mask.shape, dtype=dtype, device=mask.device)
    return bias.masked_fill_(~mask, torch.finfo(dtype).min)[:, None]


def aligned(length: int) -> int:
    return length + -length % 32


def padded(rows: Sequence[Sequence[int]], device: torch.device, fill: int = 0) -> torch.Tensor:
    longest = max(map(len, rows))
    return torch.tensor([[*row, *[fill] * (longest - len(row))] for row in rows], device=device)
