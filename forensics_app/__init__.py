"""CC:DAE Forensics: how alike two pictures or texts are, with the evidence.

    import forensics_app as forensics

    a, b = forensics.read_work("original.jpg"), forensics.read_work("advert.pdf")
    result = forensics.compare(a, b)
    print(result.measurement.distance, result.containment.finding)

These names are the whole public API. Importing the package loads no library.
"""

from __future__ import annotations

from pkgutil import resolve_name
from typing import TYPE_CHECKING, Any

from forensics_app.records.paths import reveal_programs

if TYPE_CHECKING:
    from forensics_app.api import compare, read_work
    from forensics_app.records.errors import ForensicsError
    from forensics_app.records.request import Settings
    from forensics_app.records.result import Comparison

__version__ = "0.1.0"
__all__ = ["Comparison", "ForensicsError", "Settings", "compare", "read_work"]

_HOMES = {
    "Comparison": "records.result",
    "ForensicsError": "records.errors",
    "Settings": "records.request",
    "compare": "api",
    "read_work": "api",
}

reveal_programs()  # every way in passes here: the command, the menu entry, workers and the API


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return resolve_name(f"{__name__}.{_HOMES[name]}:{name}")
