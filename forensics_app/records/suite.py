"""What a validation or speed suite reports."""

from dataclasses import dataclass, field
from typing import Any


@dataclass(frozen=True)
class Figure:
    """One measured number. `n` is the sample size, and `interval` its 95% interval."""

    name: str
    value: float
    n: int | None = None
    interval: tuple[float, float] | None = None
    unit: str = ""


@dataclass(frozen=True)
class SuiteResult:
    suite: str
    figures: tuple[Figure, ...]
    conditions: dict[str, Any] = field(default_factory=dict)  # model, settings, hardware
    notes: tuple[str, ...] = ()
    items: tuple[dict[str, Any], ...] = ()  # one row for each case, for JSON output
