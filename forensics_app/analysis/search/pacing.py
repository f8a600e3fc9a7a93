"""Keeping the device fed, and telling how fast the work goes."""

import threading
import time
from collections import deque
from collections.abc import Callable, Generator, Iterable
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import replace
from typing import TypeVar

from forensics_app.records.progress import Progress, Step

Item = TypeVar("Item")
Result = TypeVar("Result")

_RECENT_STEPS = 30  # cached works pass in an instant, and must soon drop out of the rate


def read_ahead(
    read: Callable[[Item], Result],
    items: Iterable[Item],
    threads: int,
    ahead: int,
    stop: threading.Event | None = None,
) -> Generator[tuple[Item, Future[Result]], None, None]:
    """Each item in order with its result, while other threads read the next few.

    Close it. That sets `stop`, by which a long read may end early.
    """
    pool = ThreadPoolExecutor(threads, "reader")
    waiting: deque[tuple[Item, Future[Result]]] = deque()
    try:
        for item in items:
            waiting.append((item, pool.submit(read, item)))
            if len(waiting) > ahead:
                yield waiting.popleft()
        while waiting:
            yield waiting.popleft()
    finally:
        if stop:
            stop.set()
        pool.shutdown(cancel_futures=True)


class Pace:
    """One stage's progress, with its recent rate. Time spent paused does not count."""

    def __init__(self, progress: Progress, stage: str, total: int) -> None:
        self._progress = progress
        self._step = Step(stage, 0, total)
        self._paused = 0.0
        self._marks = deque([(time.monotonic(), 0)], _RECENT_STEPS)
        self.within(self._step)

    def advance(self, units: int = 1) -> None:
        now, done = time.monotonic() - self._paused, self._step.done + units
        then, done_then = self._marks[0]
        self._marks.append((now, done))
        rate = (done - done_then) / max(now - then, 1e-6)
        self._step = Step(self._step.stage, done, self._step.total, rate)
        self.within(self._step)

    def skip(self, units: int) -> None:
        """Counts units that took no work, and so say nothing of the rate."""
        self._marks = deque(((at, done + units) for at, done in self._marks), _RECENT_STEPS)
        self._step = replace(self._step, done=self._step.done + units)

    def within(self, inner: Step | None = None) -> None:
        """The `Progress` for work inside a unit: it can be paused, and the stage stays in view."""
        started = time.monotonic()
        self._progress(self._step)
        self._paused += time.monotonic() - started
