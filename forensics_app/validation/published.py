"""The validation results that ship with the product, for reports to quote."""

import json
from pathlib import Path

from forensics_app.records.codec import from_plain
from forensics_app.records.suite import SuiteResult

_FOLDER = Path(__file__).parent / "results"


def published_results() -> tuple[SuiteResult, ...]:
    return tuple(
        from_plain(SuiteResult, json.loads(path.read_text(encoding="utf-8")))
        for path in sorted(_FOLDER.glob("*.json"))
    )
