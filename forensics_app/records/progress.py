"""How long work reports on itself."""

from collections.abc import Callable
from dataclasses import dataclass


@dataclass(frozen=True)
class Step:
    """`done` of `total` units of a stage are finished. A total of 0 means that it is unknown."""

    stage: str
    done: int = 0
    total: int = 0


Progress = Callable[[Step], None]
"""Called between units of work. It may block to pause a job, or raise `Cancelled` to end it."""


def silent(step: Step) -> None:
    """The callback for callers that show no progress."""
