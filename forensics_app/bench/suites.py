"""The speed suites by name. Each is imported only when it runs."""

from dataclasses import dataclass, field
from pkgutil import resolve_name

from forensics_app.records.errors import ForensicsError
from forensics_app.records.progress import Progress, silent
from forensics_app.records.request import Settings
from forensics_app.records.suite import SuiteResult

SUITES = {
    "pair": "model_speed:run_pair",
    "portfolio": "model_speed:run_portfolio",
    "comparison": "comparison:run",
    "formats": "formats:run",
    "device": "device_check:run",
    "index": "index:run",
    "report": "report:run",
    "store": "store:run",
    "texts": "texts:run",
    "window": "window:run",
}


@dataclass(frozen=True)
class BenchOptions:
    settings: Settings = field(default_factory=Settings)
    quick: bool = False  # small sizes, which show that a suite runs and little more


def run_suite(name: str, options: BenchOptions, progress: Progress = silent) -> SuiteResult:
    if name not in SUITES:
        raise ForensicsError(f"There is no benchmark named {name}; choose {', '.join(SUITES)}.")
    result: SuiteResult = resolve_name(f"{__package__}.{SUITES[name]}")(options, progress)
    return result
