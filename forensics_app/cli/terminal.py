"""Results to standard output; progress and warnings to standard error. Nothing is markup."""

import json
import re
import sys
import time
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager

from rich import box
from rich.console import Console
from rich.padding import Padding
from rich.progress import BarColumn, Progress, TaskID, TextColumn, TimeRemainingColumn
from rich.table import Table
from rich.text import Text

from forensics_app.records.progress import Progress as Callback
from forensics_app.records.progress import Step

# A file's name or metadata must not be able to move the cursor, or reverse what follows it.
_CONTROLS = re.compile("[\x00-\x1f\x7f-\x9f\u2028\u2029\u202a-\u202e\u2066-\u2069\ud800-\udfff]")
_PROSE_WIDTH = 100
_QUIET_SECONDS = 2.0
_SAME_STAGE_SECONDS = 20.0


def printable(text: str) -> str:
    return _CONTROLS.sub(lambda control: ascii(control.group())[1:-1], text)


def say(line: str = "") -> None:
    """Prints one line, never wrapped, so that scripts can read it."""
    _BAR.hide()
    print(printable(line), flush=True)


def warn(sentence: str, kind: str = "Warning") -> None:
    _BAR.hide()
    print(f"{kind}: {printable(sentence)}", file=sys.stderr, flush=True)


def warn_each(sentences: Iterable[str], kind: str = "Warning", about: str = "") -> None:
    for sentence in sentences:
        warn(f"{about}: {sentence}" if about else sentence, kind)


def print_json(value: object) -> None:
    """Prints one line of ASCII, which reads the same under any locale."""
    _BAR.hide()
    print(json.dumps(value), flush=True)


def heading(text: str) -> None:
    say()
    Console().print(Text(printable(text), style="bold"), soft_wrap=True)


def paragraph(text: str) -> None:
    """Prints indented, wrapped prose. An empty text prints nothing."""
    if text:
        _print_block(Padding(Text(printable(text)), (0, 0, 0, 2), expand=False), _PROSE_WIDTH)


def table(headers: Sequence[str], rows: Iterable[Sequence[str]], wrap: bool = False) -> None:
    """Prints whole cells. Off a terminal, a row stays on one line unless `wrap` is set."""
    grid = Table(box=box.SIMPLE_HEAD if headers else None, show_header=bool(headers))
    grid.show_edge = grid.pad_edge = False
    for header in headers:
        grid.add_column(header, overflow="fold")
    for row in rows:
        grid.add_row(*(Text(printable(cell), overflow="fold") for cell in row))
    _print_block(grid, _PROSE_WIDTH if wrap else None)


def _print_block(block: Padding | Table, width: int | None) -> None:
    _BAR.hide()
    console = Console()
    if console.is_terminal:
        console.width = min(console.width, width or console.width)
    else:
        console.width = width or 10_000
    with console.capture() as captured:
        console.print(block)
    print("\n".join(line.rstrip() for line in captured.get().splitlines()), flush=True)


class _Bar:
    """The one progress bar. It steps aside for any output, and returns with the next step."""

    def __init__(self) -> None:
        self._shown: tuple[Progress, TaskID, str] | None = None

    def show(self, step: Step) -> None:
        if self._shown is None or self._shown[2] != step.stage:
            self.hide()
            bar = Progress(
                TextColumn("{task.description}", markup=False),
                BarColumn(),
                TimeRemainingColumn(compact=True),
                console=Console(stderr=True),
                transient=True,
                redirect_stdout=False,
            )
            self._shown = bar, bar.add_task("", total=None), step.stage
            bar.start()
        bar, task, _ = self._shown
        bar.update(task, description=_worded(step), completed=step.done, total=step.total or None)

    def hide(self) -> None:
        if self._shown is not None:
            self._shown[0].stop()
            self._shown = None


_BAR = _Bar()


class _Lines:
    """Progress for a log file: a line now and then, and none for a job that is soon over."""

    def __init__(self) -> None:
        self._stage = ""
        self._last = time.monotonic()

    def show(self, step: Step) -> None:
        pause = _SAME_STAGE_SECONDS if step.stage == self._stage else _QUIET_SECONDS
        if time.monotonic() - self._last >= pause:
            print(f"{_worded(step)}{_time_left(step)} ...", file=sys.stderr, flush=True)
            self._stage, self._last = step.stage, time.monotonic()


def _worded(step: Step) -> str:
    speed = step.speed and f", {step.speed}"
    count = f" ({step.done:,} of {step.total:,}{speed})" if step.total else ""
    return printable(step.stage) + count


def _time_left(step: Step) -> str:
    if not step.rate:
        return ""
    seconds = (step.total - step.done) / step.rate
    return f", about {f'{seconds / 60:,.0f} min' if seconds >= 90 else f'{seconds:.0f} s'} left"


@contextmanager
def showing_progress() -> Iterator[Callback]:
    show = _BAR.show if sys.stderr.isatty() else _Lines().show

    def progress(step: Step) -> None:
        if step.finding:
            warn(step.finding, "Found")
        show(step)

    try:
        yield progress
    finally:
        _BAR.hide()
