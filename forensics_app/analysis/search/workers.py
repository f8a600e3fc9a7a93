"""The two costly steps of a search, indexing and locating, as this process does them."""

import os
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any, Protocol

from forensics_app.analysis.medium import Uses, medium_of
from forensics_app.analysis.search.screen import Index, Screen
from forensics_app.models.toolkit import Toolkit
from forensics_app.records.errors import ForensicsError
from forensics_app.records.progress import Progress
from forensics_app.records.regions import Marks
from forensics_app.records.work import Kind, Work

_MOST_READERS = 6  # each may hold a whole decoded picture


class ClusterFault(ForensicsError):
    """No file is at fault, so it ends the search."""


class Workers(Protocol):
    """A reader thread begins each step. The search's own thread finishes it, with the models."""

    threads: int

    def index(self, work: Work, wide: bool, close: bool) -> Callable[[Progress], Index]: ...

    def locate(self, a: Work, b: Work, earlier: Sequence[Work]) -> Callable[[Progress], Uses]: ...


class ThisProcess:
    def __init__(self, toolkit: Toolkit) -> None:
        self._toolkit = toolkit
        self.threads = min(max((os.cpu_count() or 1) - 1, 1), _MOST_READERS)

    def index(self, work: Work, wide: bool, close: bool) -> Callable[[Progress], Index]:
        return screen_of(work.kind, wide, self._toolkit).prepare(work, close)

    def locate(self, a: Work, b: Work, earlier: Sequence[Work]) -> Callable[[Progress], Uses]:
        medium = medium_of(a.kind)
        return lambda progress: medium.locate((a, b), Marks(), earlier, self._toolkit, progress)


def screen_of(kind: Kind, wide: bool, toolkit: Toolkit) -> Screen[Any]:
    screen = medium_of(kind).screen(toolkit)
    return screen.widened() if wide else screen


@contextmanager
def workers_at(cluster: str, toolkit: Toolkit) -> Iterator[Workers]:
    """With no address, nothing leaves this process."""
    if not cluster:
        yield ThisProcess(toolkit)
        return
    from forensics_app.analysis.search.cluster import connected

    with connected(cluster, toolkit) as workers:
        yield workers
