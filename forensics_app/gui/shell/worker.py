"""The process in which models run.

Ending it is how a run is cancelled at once, and its running out of memory cannot take the case
down. It is never given the case, and imports no Qt.
"""

import multiprocessing
import signal
import traceback
from collections.abc import Callable
from contextlib import suppress
from multiprocessing.connection import Connection
from multiprocessing.process import BaseProcess
from typing import Any, TypeVar

from forensics_app.jobs.models import fetch_models
from forensics_app.models.toolkit import Toolkit
from forensics_app.records.errors import Cancelled, ForensicsError
from forensics_app.records.progress import Progress, Step

Result = TypeVar("Result")

_POLL_SECONDS = 0.1
_DIED = (
    "The model process ended unexpectedly, most often for want of memory, and the case is "
    "unharmed; close other programs or choose a smaller model, then try again."
)


class ModelWorker:
    """Runs one call at a time. The process starts on demand, and keeps its models loaded."""

    def __init__(self) -> None:
        self._running: tuple[BaseProcess, Connection] | None = None

    def call(
        self, function: Callable[..., Result], *arguments: Any, progress: Progress, **options: Any
    ) -> Result:
        """`function(*arguments, progress=..., **options)`, all of which must pickle.

        The process waits at each step until `progress` returns, so blocking there pauses it.
        """
        step = Step("Starting the model process")
        progress(step)
        pipe = self._pipe()
        try:
            pipe.send((function, arguments, options))
            while True:
                if not pipe.poll(_POLL_SECONDS):
                    progress(step)
                    continue
                kind, value = pipe.recv()
                if kind == "result":
                    return value
                if kind == "fault":
                    raise ForensicsError(value)
                progress(step := value)
                pipe.send(None)
        except Cancelled:
            self.stop()
            raise
        except (EOFError, OSError) as fault:
            self.stop()
            raise ForensicsError(_DIED) from fault

    def fetch_models(self, model: str, progress: Progress) -> None:
        """Downloads every missing model under one count, and not one by one within a job."""
        self.call(fetch_models, model, progress=progress)

    def stop(self) -> None:
        if self._running is not None:
            (process, pipe), self._running = self._running, None
            process.kill()
            process.join()
            pipe.close()

    def _pipe(self) -> Connection:
        if self._running is None or not self._running[0].is_alive():
            self.stop()
            context = multiprocessing.get_context("spawn")
            ours, theirs = context.Pipe()
            process = context.Process(target=_serve, args=(theirs,), name="models", daemon=True)
            process.start()
            theirs.close()  # or its death would never read as the end of the pipe
            self._running = process, ours
        return self._running[1]


def explained(fault: Exception) -> str:
    """One sentence for the user. The traceback of an unexpected fault goes to standard error."""
    if isinstance(fault, ForensicsError):
        return str(fault)
    if isinstance(fault, MemoryError):
        return "There is not enough memory for this; close other programs, then try again."
    traceback.print_exception(fault)
    return (
        f"The program met a fault of its own ({type(fault).__name__}: {fault}); "
        "please report it, with the steps that led to it."
    )


def device_name(asked: str, progress: Progress) -> str:
    """Names the device. The worker runs this, since only torch knows the answer."""
    return Toolkit(device=asked).device_name


def _serve(pipe: Connection) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # the window decides when this process ends

    def report(step: Step) -> None:
        try:
            pipe.send(("step", step))
            pipe.recv()
        except (EOFError, OSError):
            raise SystemExit from None  # the window is gone

    with suppress(EOFError, OSError):
        while True:
            function, arguments, options = pipe.recv()
            try:
                pipe.send(("result", function(*arguments, progress=report, **options)))
            except Exception as fault:
                pipe.send(("fault", explained(fault)))
