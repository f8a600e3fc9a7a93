"""Which found element a row of the chart began as.

A rerun may number or name its elements differently, so they are known by where they lie.
"""

import math
from collections.abc import Iterable

from forensics_app.records.elements import FoundElement
from forensics_app.records.regions import Place, bounds

_OPENING = "element"
_LEAST_OVERLAP = 0.7  # intersection over union, in each work


def origin_of(element: FoundElement) -> str:
    """Such as "element 0.120,0.100,0.360,0.620 -": a box or a span for A, then for B."""
    return " ".join((_OPENING, _extent(element.a), _extent(element.b)))


def found_for(origin: str, elements: Iterable[FoundElement]) -> FoundElement | None:
    """The element of a run that lies where `origin` does, if one does."""
    opening, *extents = origin.split(" ")
    if opening != _OPENING:
        return None

    def overlap(element: FoundElement) -> float:
        return min(map(_overlap, extents, (_extent(element.a), _extent(element.b))))

    best = max(elements, key=overlap, default=None)
    return best if best and overlap(best) >= _LEAST_OVERLAP else None


def _extent(place: Place | None) -> str:
    if place and place.span:
        return f"{place.span.start},{place.span.end}"
    if place and place.outline:
        box = bounds(place.outline)
        return f"{box.left:.3f},{box.top:.3f},{box.right:.3f},{box.bottom:.3f}"
    return "-"


def _overlap(one: str, other: str) -> float:
    if one == other or one.count(",") != other.count(","):
        return float(one == other)
    first, second = _ranges(one), _ranges(other)
    common = math.prod(
        max(min(p[1], q[1]) - max(p[0], q[0]), 0) for p, q in zip(first, second, strict=True)
    )
    sizes = sum(math.prod(end - start for start, end in ranges) for ranges in (first, second))
    return common and common / (sizes - common)


def _ranges(extent: str) -> list[tuple[float, float]]:
    edges = [float(edge) for edge in extent.split(",")]
    return list(zip(edges[: len(edges) // 2], edges[len(edges) // 2 :], strict=True))
