"""What every kind of container gives."""

from collections.abc import Callable
from dataclasses import dataclass, field


@dataclass(frozen=True)
class Member:
    key: str  # finds it again, and is stored in cases
    label: str  # cites it, such as "spring.pdf" or "slide 3, picture 2"
    name: str  # as a file, for its suffix
    size: int  # in bytes, as declared
    read: Callable[[], bytes]
    page: int | None = None
    is_picture: bool = False  # the container shows it as one, so nothing else is wanted of it
    note: str = ""


@dataclass
class Packing:
    members: list[Member] = field(default_factory=list)
    links: list[str] = field(default_factory=list)  # addresses of pictures that it does not hold
