"""Records to plain JSON values, and back."""

from collections.abc import Callable
from functools import cache
from typing import Any, TypeVar

import pydantic.fields  # noqa: F401 (its lazy import fails once PySide6 has hooked `import`)
from pydantic import TypeAdapter

Record = TypeVar("Record")


_adapter: Callable[[Any], TypeAdapter[Any]] = cache(TypeAdapter)


def to_plain(record: object) -> Any:
    return _adapter(type(record)).dump_python(record, mode="json")


def from_plain(record_type: type[Record], plain: Any) -> Record:
    """Fields that `plain` lacks take their defaults, so older stored results keep loading."""
    return _adapter(record_type).validate_python(plain)
