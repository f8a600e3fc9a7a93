"""How long work reports on itself."""

from collections.abc import Callable
from dataclasses import dataclass


@dataclass(frozen=True)
class Step:
    """`done` of `total` units of a stage are finished. A total of 0 means that it is unknown."""

    stage: str
    done: int = 0
    total: int = 0
    rate: float = 0.0  # units a second of late, where the stage measures that
    finding: str = ""  # the containment finding in a sentence, sent once, as soon as it is known

    @property
    def speed(self) -> str:
        """The rate in words. Empty where it is unknown."""
        for seconds, period in (1, "a second"), (60, "a minute"), (3600, "an hour"):
            if self.rate * seconds >= 1:
                return f"{self.rate * seconds:,.1f} {period}"
        return ""


Progress = Callable[[Step], None]
"""Called between units of work. It may block to pause a job, or raise `Cancelled` to end it."""


def silent(step: Step) -> None:
    """The callback for callers that show no progress."""


def holding(progress: Progress, step: Step) -> Progress:
    """For one unit of a longer job: its own steps show as `step`, and can still be cancelled."""
    return lambda _: progress(step)
