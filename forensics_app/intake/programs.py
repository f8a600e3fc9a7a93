"""Other processes, held to limits on memory and time."""

import math
import os
import shutil
import subprocess
import threading
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path

import psutil

from forensics_app.intake import limits
from forensics_app.intake.faults import Refusal, past_limit

_TICK = 0.02
# Finding a process's children reads the system's whole table, which is too dear for every tick.
_STARTING_TICKS, _TICKS_A_CENSUS = 5, 25
_SIMPLIFY = "export a simpler or smaller copy"


class Watch:
    """Ends a process, and those that it started, once they pass a limit."""

    def __init__(self, process: subprocess.Popen[bytes], seconds: float, memory: int) -> None:
        self.process = process
        self.refusal: Refusal | None = None
        self._memory = memory
        self._finished = threading.Event()
        self.allow(seconds)

    def allow(self, seconds: float = math.inf) -> None:
        """Starts the clock again."""
        self._clock = [0.0, seconds]

    def run(self) -> None:
        # Ticks are counted, and not the time of day, so that a laptop may sleep meanwhile.
        ticks, family = 0, list[psutil.Process]()
        while self.refusal is None and not self._finished.wait(_TICK):
            if ticks < _STARTING_TICKS or ticks % _TICKS_A_CENSUS == 0:
                family = self._family()
            ticks += 1
            clock = self._clock
            clock[0] += _TICK
            if clock[0] > clock[1]:
                limit = f"{clock[1]:g} seconds a page"
                self.refusal = past_limit("takes too long to read", limit, _SIMPLIFY)
            elif _resident_bytes(family) > self._memory:
                limit = f"{self._memory // 1024**2:,} MB"
                self.refusal = past_limit("needs too much memory to read", limit, _SIMPLIFY)
        for member in reversed(self._family()):
            with suppress(psutil.Error):
                member.kill()

    def finish(self) -> None:
        self._finished.set()

    def _family(self) -> list[psutil.Process]:
        """On Windows, Python in a virtual environment is itself the child of a launcher."""
        with suppress(psutil.Error):
            if self.process.returncode is None:
                head = psutil.Process(self.process.pid)
                return [head, *head.children(recursive=True)]
        return []


def _resident_bytes(processes: list[psutil.Process]) -> int:
    total = 0
    for process in processes:
        with suppress(psutil.Error):
            total += process.memory_info().rss
    return total


@contextmanager
def watched(
    command: Sequence[str], seconds: float, environment: Mapping[str, str], input_bytes: int = 0
) -> Iterator[Watch]:
    """The process has pipes for input and output, and does not outlive the block."""
    try:
        process = subprocess.Popen(
            command,
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            env={**os.environ, **environment},
            creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0),
        )
    except OSError as error:
        raise Refusal(
            f"needs {command[0]}, which did not start ({error.strerror}); install it again"
        ) from error
    watch = Watch(process, seconds, limits.MAX_RENDER_BYTES + 2 * input_bytes)
    thread = threading.Thread(target=watch.run, daemon=True)
    thread.start()
    try:
        yield watch
    finally:
        watch.finish()
        thread.join()
        for pipe in filter(None, (process.stdin, process.stdout)):
            with suppress(OSError):
                pipe.close()
        process.wait()
    if watch.refusal:
        raise watch.refusal


def run_program(command: Sequence[str], data: bytes = b"") -> bytes | None:
    """What the program prints when given `data`, or None if it fails."""
    one_thread = {"OMP_THREAD_LIMIT": "1"}  # Tesseract's threads slow it down on a busy machine
    with watched(command, limits.MAX_OCR_SECONDS_PER_PAGE, one_thread, len(data)) as watch:
        output, _ = watch.process.communicate(data)
    return output if watch.process.returncode == 0 else None


def find_program(name: str, *installed: str) -> str | None:
    """`installed` are the places, under the system's folder of programs, that no PATH covers."""
    roots = [os.environ.get(key) for key in ("PROGRAMFILES", "PROGRAMFILES(X86)", "LOCALAPPDATA")]
    places = [
        Path(root, place) for root in (*roots, "/Applications") if root for place in installed
    ]
    # Given a bare name, Windows would look first in the current folder, among a client's files.
    searched = [Path(folder, name) for folder in os.get_exec_path() if Path(folder).is_absolute()]
    endings = (".exe",) if os.name == "nt" else ("",)
    candidates = (f"{place}{ending}" for place in (*searched, *places) for ending in endings)
    return next(filter(None, map(shutil.which, candidates)), None)
