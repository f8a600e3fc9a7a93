"""Runs jobs off the window's thread, and hands their results back on it."""

import threading
import time
from collections.abc import Callable, Hashable
from concurrent.futures import Future, ThreadPoolExecutor, wait
from typing import Any, Literal, TypeVar, get_args

from PySide6.QtCore import QObject, Qt, Signal

from forensics_app.gui.shell.worker import explained
from forensics_app.records.errors import Cancelled
from forensics_app.records.progress import Progress, Step

Status = Literal["waiting", "running", "done", "cancelled", "failed"]

_SECONDS_BEFORE_ESTIMATE = 2.0

Result = TypeVar("Result")

Lane = Literal["model", "files", "view", "report"]
"""Jobs of one lane run in turn. An import need not wait for a model, nor a view for anything."""


class Job:
    def __init__(
        self, title: str, of_case: bool = True, found: Callable[[], object] = lambda: None
    ) -> None:
        self.title = title
        self.of_case = of_case  # it ends when the case is closed
        self.status: Status = "waiting"
        self.step = Step("Starting")
        self.fault = ""
        self.finding = ""  # a comparison's, from the moment that it is known
        self._found = found
        self.cancelled = False
        self._may_run = threading.Event()
        self._may_run.set()
        self._pace_from = time.monotonic(), 0  # when this stage was first seen, and its count then

    @property
    def active(self) -> bool:
        return self.status in ("waiting", "running")

    @property
    def paused(self) -> bool:
        return not self._may_run.is_set()

    def pause(self, paused: bool) -> None:
        if paused and not self.cancelled:
            self._may_run.clear()
        else:
            self._may_run.set()

    def cancel(self) -> None:
        self.cancelled = True
        self._may_run.set()

    def report(self, step: Step) -> None:
        """The job's `Progress`. It blocks while paused, and raises once cancelled."""
        restarted = self.paused or step.stage != self.step.stage or step.done < self.step.done
        self.step = step
        if step.finding and step.finding != self.finding:
            self.finding = step.finding
            self._found()
        self._may_run.wait()
        if self.cancelled:
            raise Cancelled
        if restarted:
            self._pace_from = time.monotonic(), step.done

    def seconds_left(self) -> float | None:
        """The time left in the present stage, at its pace so far."""
        step, (since, done_then) = self.step, self._pace_from
        if step.rate:
            return (step.total - step.done) / step.rate
        elapsed = time.monotonic() - since
        if not done_then < step.done < step.total or elapsed < _SECONDS_BEFORE_ESTIMATE:
            return None
        return elapsed * (step.total - step.done) / (step.done - done_then)

    def in_words(self) -> str:
        if not self.active:
            return self.fault or self.status.capitalize()
        if self.cancelled or self.paused:
            return "Cancelling" if self.cancelled else "Paused"
        if self.status == "waiting":
            return "Waiting"
        step, seconds = self.step, self.seconds_left()
        words = f"{step.stage}, {step.done:,} of {step.total:,}" if step.total else step.stage
        words += step.speed and f", {step.speed}"
        if seconds is None:
            return words
        return f"{words}, about {_roughly(seconds)} left in this step"


def _roughly(seconds: float) -> str:
    if seconds >= 90 * 60:
        return f"{seconds / 3600:.1f} h"
    return f"{seconds / 60:.0f} min" if seconds >= 90 else f"{max(seconds, 1):.0f} s"


class JobQueue(QObject):
    changed = Signal()  # a listed job was added, came to its finding, or ended
    failed = Signal(str)
    _ended, _found = Signal(object), Signal()

    def __init__(self, parent: QObject | None = None) -> None:
        super().__init__(parent)
        self.listed: list[Job] = []
        self._lanes = {lane: ThreadPoolExecutor(1, f"{lane} lane") for lane in get_args(Lane)}
        self._open: dict[Job, tuple[Future[Any], Callable[[Any], object]]] = {}
        self._latest: dict[Hashable, Job] = {}
        self._ended.connect(self._deliver, Qt.ConnectionType.QueuedConnection)
        self._found.connect(self.changed, Qt.ConnectionType.QueuedConnection)

    @property
    def active(self) -> list[Job]:
        return [job for job in self.listed if job.active]

    @property
    def idle(self) -> bool:
        return not self._open

    def submit(
        self,
        title: str,
        work: Callable[[Progress], Result],
        then: Callable[[Result], object],
        lane: Lane = "files",
        of_case: bool = True,
    ) -> Job:
        """`then` runs on the window's thread if `work` succeeds. No title keeps a job unlisted."""
        job = Job(title, of_case, self._found.emit)
        future = self._lanes[lane].submit(_perform, job, work)
        self._open[job] = future, then
        future.add_done_callback(lambda _: self._ended.emit(job))
        if title:
            self.listed.append(job)
            self.changed.emit()
        return job

    def fetch(
        self, key: Hashable, work: Callable[[], Result], then: Callable[[Result], object]
    ) -> None:
        """Loads something to show. A later fetch with the same key makes this one void."""
        self.void(key)
        self._latest[key] = self.submit("", lambda _: work(), then, "view")

    def void(self, key: Hashable) -> None:
        if (job := self._latest.pop(key, None)) is not None:
            self.cancel(job)

    def cancel(self, job: Job) -> None:
        job.cancel()
        if job in self._open:
            self._open[job][0].cancel()

    def drain(self, everything: bool = False) -> None:
        """Cancels the case's jobs, and waits for them. Their results are never delivered."""
        doomed = {job: held[0] for job, held in self._open.items() if everything or job.of_case}
        for job in reversed(doomed):  # last first, so that none starts as another ends
            self.cancel(job)
            del self._open[job]
        wait([future for future in doomed.values() if not future.cancelled()])
        self.listed = [job for job in self.listed if job in self._open]
        self.changed.emit()

    def shut_down(self) -> None:
        self.drain(everything=True)
        for lane in self._lanes.values():
            lane.shutdown()

    def _deliver(self, job: Job) -> None:
        if job not in self._open:
            return
        future, then = self._open.pop(job)
        if job.cancelled and not job.title:  # void; a listed job that got to its end still counts
            return
        if future.cancelled() or isinstance(fault := future.exception(), Cancelled):
            job.status = "cancelled"
        elif isinstance(fault, Exception):
            job.status, job.fault = "failed", explained(fault)
            self.failed.emit(job.fault)
        else:
            job.status = "done"
            then(future.result())
        if job.title:
            self.changed.emit()


def _perform(job: Job, work: Callable[[Progress], Result]) -> Result:
    job.report(job.step)
    job.status = "running"
    return work(job.report)
