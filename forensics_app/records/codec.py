"""Records to plain JSON values, and back."""

from collections.abc import Callable
from dataclasses import asdict, fields, is_dataclass
from functools import cache
from types import UnionType
from typing import Any, TypeVar, Union, get_args, get_origin, get_type_hints

import pydantic.fields  # noqa: F401 (its lazy import fails once PySide6 has hooked `import`)
from pydantic import TypeAdapter

from forensics_app.records.asking import Answer
from forensics_app.records.containment import Containment, MatchedPart
from forensics_app.records.controls import Control, ControlRank
from forensics_app.records.errors import ForensicsError
from forensics_app.records.filtration import EarlierWork, Filtration, Sighting
from forensics_app.records.ladder import Description
from forensics_app.records.method import METHOD_VERSION, Method
from forensics_app.records.references import Excluded
from forensics_app.records.regions import WorkMarks
from forensics_app.records.result import Comparison, ModelInfo, Provenance
from forensics_app.records.schedule import Schedule
from forensics_app.records.search import Baseline, Hit, Search, SearchRequest

Record = TypeVar("Record")
Result = TypeVar("Result", Comparison, Search, Schedule, Answer)

_FIRST_METHOD = asdict(Method(version=1))

ADDED: dict[int, dict[type, dict[str, Any]]] = {
    2: {
        Answer: {"left_out": [], "method": _FIRST_METHOD},
        Baseline: {"unsettled": 0},
        Comparison: {"matched_distance": None, "matched": [], "elements": []},
        Containment: {"page_a": None, "page_b": None, "survey": None},
        Control: {"admitted": False, "matched_distance": None, "matched": []},
        ControlRank: {"ranked_by": "distance"},
        Description: {"claim": None, "elements": [], "facet": None, "measured": False},
        EarlierWork: {"near_copy": False, "admitted": False},
        Excluded: {"near_copy": False},
        Filtration: {"elements": []},
        Hit: {"uses": [], "part": "", "query_part": ""},
        MatchedPart: {"drift": None, "repeats_a": [], "repeats_b": []},
        ModelInfo: {"revision": "", "fallback": ""},
        Provenance: {"encoder_revisions": {}, "method": _FIRST_METHOD, "views": []},
        Search: {"prior_art": [], "method": _FIRST_METHOD},
        SearchRequest: {"cluster": ""},
        Sighting: {"place": None},
        WorkMarks: {"elements": [], "passages": []},
    },
}
"""The stored fields that each version of the method added, with the JSON that stands for each in
a result of an earlier version."""

_adapter: Callable[[Any], TypeAdapter[Any]] = cache(TypeAdapter)


def to_plain(record: object) -> Any:
    return _adapter(type(record)).dump_python(record, mode="json")


def from_plain(record_type: type[Record], plain: Any) -> Record:
    """Fields that `plain` lacks take their defaults. For a stored result, use `read_result`."""
    return _adapter(record_type).validate_python(plain)


def read_result(result_type: type[Result], plain: Any) -> Result:
    """Reads a result as the version that wrote it, and upgrades it in memory.

    Raises `ValueError` for a field that is missing or unknown in that version.
    """
    match plain:
        case {"provenance": {"method": {"version": int(version)}}} | {
            "method": {"version": int(version)}
        }:
            version = max(version, 2)  # no earlier version wrote a `method`
        case _:
            version = 1
    if version > METHOD_VERSION:
        raise ForensicsError(
            f"The case holds a result of a later method (version {version}); upgrade to read it."
        )
    return from_plain(result_type, _upgraded(result_type, plain, version))


@cache
def stored_fields(record_type: type) -> dict[str, Any]:
    """The type of each field that is written today, by name."""
    hints = get_type_hints(record_type)
    return {f.name: hints[f.name] for f in fields(record_type) if not f.metadata.get("exclude")}


@cache
def added_since(record_type: type, version: int) -> dict[str, Any]:
    later = (added.get(record_type, {}) for since, added in ADDED.items() if since > version)
    return {name: value for added in later for name, value in added.items()}


@cache
def record_in(hint: Any) -> type | None:
    """The record that a field holds: alone, optionally, or as the items of a tuple."""
    if get_origin(hint) in (tuple, Union, UnionType):
        return next(filter(None, map(record_in, get_args(hint))), None)
    return hint if isinstance(hint, type) and is_dataclass(hint) else None


def _upgraded(record_type: type | None, plain: Any, version: int) -> Any:
    if record_type is None or not isinstance(plain, dict | list):
        return plain
    if isinstance(plain, list):
        return [_upgraded(record_type, item, version) for item in plain]
    hints, added = stored_fields(record_type), added_since(record_type, version)
    if wrong := plain.keys() ^ (hints.keys() - added.keys()):
        raise ValueError(f"{record_type.__name__} of method {version} differs in {sorted(wrong)}")
    held = {name: _upgraded(record_in(hints[name]), one, version) for name, one in plain.items()}
    return held | added
