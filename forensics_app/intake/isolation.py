"""Runs a reader in a process of its own.

Nothing in the header of a PDF, an SVG or a workbook says what reading it will cost, and native
code can be neither interrupted nor survived when it crashes. A process can be.
"""

import os
import pickle
import sys
from collections.abc import Callable, Generator
from contextlib import suppress
from dataclasses import replace
from importlib import import_module
from pathlib import Path
from typing import Any, cast

from forensics_app.intake import limits
from forensics_app.intake.faults import Refusal, damaged, decoding
from forensics_app.intake.reading import RECOGNISING, Reading, Source
from forensics_app.records.progress import Step, silent

_SHORT_BYTES = 50_000


def isolated(module: str, source: Source, function: str = "read") -> Any:
    """The result of `function(source)` in that module of this package."""
    (answer,) = isolated_each(module, source, function)
    return answer


def isolated_each(module: str, source: Source, function: str) -> Generator[Any]:
    """What the function yields, or the one thing that it returns. Each step renews its time."""
    from forensics_app.intake.programs import watched

    # -P keeps the current folder, which may hold a client's files, off the import path.
    command = [sys.executable, "-P", "-m", __name__, module, function]
    paths = [str(Path(__file__).parents[2]), os.environ.get("PYTHONPATH", "")]
    environment = {"PYTHONPATH": os.pathsep.join(filter(None, paths)), "OPENBLAS_NUM_THREADS": "1"}
    with watched(command, limits.MAX_SECONDS_PER_PAGE, environment, len(source.data)) as watch:
        requests, answers = watch.process.stdin, watch.process.stdout
        assert requests and answers
        with suppress(OSError):  # a process that died is noticed by its silence
            pickle.dump(replace(source, progress=silent), requests)
            requests.flush()
        while not isinstance(answer := _receive(answers, source.format), Exception):
            watch.allow()  # the caller may pause the job
            if isinstance(answer, Step):
                source.progress(answer)
            else:
                yield answer
            slow = isinstance(answer, Step) and answer.stage == RECOGNISING
            watch.allow(limits.MAX_OCR_SECONDS_PER_PAGE if slow else limits.MAX_SECONDS_PER_PAGE)
    if not isinstance(answer, StopIteration):
        raise answer


def isolated_if_long(module: str, source: Source) -> Reading:
    """For parsers that can take a thousand times the room of a long file."""
    if len(source.data) > _SHORT_BYTES:
        return cast(Reading, isolated(module, source))
    return cast(Reading, import_module(f"forensics_app.intake.{module}").read(source))


def _receive(answers: Any, format_name: str) -> object:
    try:
        return pickle.load(answers)
    except (EOFError, OSError, pickle.UnpicklingError):
        return damaged(format_name)


def _serve(module: str, function: str, send: Callable[[object], None]) -> None:
    source = replace(pickle.load(sys.stdin.buffer), progress=send)
    try:
        with decoding(source.format):
            result = getattr(import_module(f"forensics_app.intake.{module}"), function)(source)
            for answer in result if isinstance(result, Generator) else [result]:
                send(answer)
        send(StopIteration())
    except (Refusal, MemoryError, ImportError) as error:
        send(error)


def _main() -> None:
    with os.fdopen(os.dup(1), "wb") as answers:
        os.dup2(2, 1)  # what a library prints must not mix with the answers

        def send(message: object) -> None:
            pickle.dump(message, answers)
            answers.flush()

        _serve(sys.argv[1], sys.argv[2], send)


if __name__ == "__main__":
    _main()
