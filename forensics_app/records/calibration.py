"""What `forensics calibrate` measured of one description model."""

from dataclasses import dataclass, field

from forensics_app.records.method import METHOD_VERSION
from forensics_app.records.suite import Figure, SuiteResult
from forensics_app.records.work import Kind

PLURALS: dict[Kind, str] = {"image": "pictures", "text": "texts"}


@dataclass(frozen=True)
class Calibration:
    model: str  # its hub name, or its folder's own name
    digest: str  # SHA-256 over the weights files; the calibration belongs to this
    date: str
    bars: dict[str, float]  # named as in `Method.bars`; a kind of work that failed has none
    faults: dict[Kind, str] = field(default_factory=dict)  # a clause on why each such kind failed
    revision: str = ""
    number_format: str = "float32"
    sets: tuple[str, ...] = ()  # the labelled sets that were used
    checks: tuple[Figure, ...] = ()  # of the bars, on cases that they were not set on
    rates: tuple[SuiteResult, ...] = ()  # of the whole method, on the sets' held-out part
    method: int = METHOD_VERSION

    @property
    def sentence(self) -> str:
        """What stands beside each result that was judged by these bars."""
        made = f"The description model’s bars were set by a calibration of {self.date}"
        if self.sets:
            return f"{made}, on labelled data; only rates that were measured with them apply."
        return (
            f"{made}, on scenes and texts that the program drew itself, "
            "which leaves its error rates not validated."
        )
