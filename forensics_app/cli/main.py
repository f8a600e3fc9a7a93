"""The `forensics` command. Each verb imports its jobs only when it runs, so help is quick."""

import io
import os
import sys
from collections.abc import Sequence
from typing import Annotated, NoReturn

import typer

from forensics_app import __version__
from forensics_app.cli import (
    ask,
    batch,
    calibrate,
    compare,
    cross,
    custody,
    elements,
    exhibits,
    installation,
    matter,
    measure,
    report,
    review,
    runs,
    window,
    works,
)
from forensics_app.cli.options import Command
from forensics_app.cli.terminal import say, warn
from forensics_app.records.errors import ForensicsError

_PANELS: dict[str, tuple[Command, ...]] = {
    "Analyse": (
        *(window.demo, compare.compare, batch.batch, cross.cross),
        *(runs.runs, batch.searches, ask.ask, works.extract),
    ),
    "Review and report": (
        *(review.review, elements.elements, matter.opinion, matter.profile),
        *(report.plan, report.report, report.disclosure, report.finalise, exhibits.exhibits),
    ),
    "Keep a case": (
        *(matter.new, matter.matter, works.add, works.works),
        *(works.edit, works.sheet, matter.notes, custody.relink),
    ),
    "Custody": (custody.log, custody.verify, custody.replay, report.bundle, custody.purge),
    "Set up": (
        *(installation.doctor, installation.models, calibrate.calibrate, installation.cache),
        *(installation.shortcut, report.templates),
    ),
    "Measure the product": (measure.validate, measure.bench),
}

app = typer.Typer(
    add_completion=False,
    pretty_exceptions_enable=False,
    context_settings={"help_option_names": ["-h", "--help"]},
)
app.command(hidden=True)(window.window)
app.command("finalize", hidden=True)(report.finalise)
for panel, commands in _PANELS.items():
    for command in commands:
        app.command(rich_help_panel=panel)(command)


@app.callback(invoke_without_command=True)
def forensics(
    context: typer.Context,
    version: Annotated[bool, typer.Option("--version", help="Show the version.")] = False,
    debug: Annotated[bool, typer.Option("--debug", help="Show a fault's traceback.")] = False,
) -> None:
    """Measure how alike two pictures or texts are, and report the evidence.

    With a case file or nothing in place of a command, it opens the window.
    """
    if version:
        say(f"CC:DAE Forensics {__version__}")
        raise typer.Exit
    if context.invoked_subcommand is None:
        window.window()


def main(arguments: Sequence[str] | None = None) -> NoReturn:
    """The one place where a fault becomes a sentence and an exit code."""
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):  # a name may hold what the locale cannot
            stream.reconfigure(errors="backslashreplace")
    words = list(sys.argv[1:] if arguments is None else arguments)
    if debug := "--debug" in words:  # it may stand anywhere
        words.remove("--debug")
    if words and _names_a_case(words[0]):
        words.insert(0, "window")
    try:
        app(words, prog_name="forensics")
    except Exception as fault:
        if debug:
            raise
        warn(_sentence(fault), "Error")
    sys.exit(1)


def _names_a_case(word: str) -> bool:
    verbs = {command.__name__ for commands in _PANELS.values() for command in commands}
    return word not in verbs and (word.lower().endswith(".case") or os.path.isfile(word))  # noqa: PTH113


def _sentence(fault: Exception) -> str:
    if isinstance(fault, ForensicsError):
        return str(fault)
    if isinstance(fault, MemoryError):
        return "There is too little free memory; close other programs and try again."
    if isinstance(fault, OSError) and fault.strerror:
        what = fault.filename or "A file"
        return f"{what} could not be used ({fault.strerror}); check the name and the drive."
    return (
        f"Something unexpected went wrong ({type(fault).__name__}: {fault}); "
        "run the command again with --debug, and report what it prints."
    )
