"""Everything that a user's program may rely on, a line for each name.

`python -m tests.promises.surface` adds what is new to `promised.txt`, and removes nothing.
"""

import dataclasses
import inspect
import tempfile
import typing
from pathlib import Path
from shutil import copy

import typer

import forensics_app
from forensics_app.bench import suites as speed
from forensics_app.cli.main import app
from forensics_app.records.case import Replayed
from forensics_app.records.codec import stored_fields
from forensics_app.records.suite import SuiteResult
from forensics_app.records.work import Picture, Text
from forensics_app.validation import suites as accuracy
from tests.cases import forensics

FOLDER = Path(__file__).parent
PROMISED = FOLDER / "promised.txt"
SAVED_CASES = sorted(FOLDER.glob("*.case"))

# `runs CASE RUN` prints what `compare` does, and `searches CASE SEARCH` what `batch` does.
_LISTINGS = (
    *("works", "runs", "runs R1", "runs R2", "searches", "searches S1", "ask", "matter", "log"),
    *("review", "review R1", "review S1", "elements R1", "elements R2", "opinion", "profile"),
    *("plan", "disclosure", "verify"),
)
_KEYED_BY_DATA = ("prompts", "versions", "encoders", "revisions", "claims", "bars", "models")


def commands():
    root = typer.main.get_command(app)
    for name, command in {"forensics": root, **root.commands}.items():
        yield f"command {name}"
        hints = typing.get_type_hints(command.callback)
        arguments = [one for one in command.params if one.param_type_name == "argument"]
        yield from (f"command {name} takes argument {n + 1}" for n in range(len(arguments)))
        for option in (one for one in command.params if one not in arguments):
            for flag in (*option.opts, *option.secondary_opts):
                yield f"command {name} {flag}" + ("" if option.is_flag else " VALUE")
                choices = _literals(hints.get(option.name))
                yield from (f"command {name} {flag} {choice}" for choice in choices)
    yield from (f"command validate {suite}" for suite in accuracy.SUITES)
    yield from (f"command bench {suite}" for suite in speed.SUITES)


def python():
    records = {SuiteResult, Replayed}  # printed as they are by `validate`, `bench` and `replay`
    for name in forensics_app.__all__:
        exported = getattr(forensics_app, name)
        yield f"python {name}"
        if inspect.isfunction(exported) or exported is forensics_app.Settings:
            for place, one in enumerate(inspect.signature(exported).parameters.values(), 1):
                how = "keyword" if one.kind is one.KEYWORD_ONLY else f"argument {place}"
                yield f"python {name} {how} {one.name}" + " optional" * (one.default != one.empty)
        records |= {exported, *typing.get_type_hints(exported).values()}
    # Of a work, a program may rely on what a picture and a text both have.
    shared = set(typing.get_type_hints(Picture)) & set(typing.get_type_hints(Text))
    yield from (f"python Work.{name}" for name in shared - {"_", "noun", "suffix"})
    seen = {Picture, Text}
    for record in records:
        yield from _fields(record, seen)


def _fields(hint, seen):
    for inner in typing.get_args(hint):
        yield from _fields(inner, seen)
    if dataclasses.is_dataclass(hint) and hint not in seen:
        seen.add(hint)
        for name, held in stored_fields(hint).items():
            yield f"python {hint.__name__}.{name}"
            yield from (f"python {hint.__name__}.{name} {word}" for word in _literals(held))
            yield from _fields(held, seen)


def _literals(hint):
    for inner in typing.get_args(hint):
        yield from [inner] if isinstance(inner, str) else _literals(inner)


def json_keys(case):
    for verb, *words in map(str.split, _LISTINGS):
        name = " ".join([verb, *(word[0] for word in words)])
        yield from _keys(f"json {name} ", forensics(verb, case, *words, "--json").json)


def _keys(path, value):
    if isinstance(value, list):
        for item in value:
            yield from _keys(f"{path}[]", item)
    elif isinstance(value, dict) and not path.endswith(_KEYED_BY_DATA):
        for key, item in value.items():
            yield f"{path}.{key}"
            yield from _keys(f"{path}.{key}", item)


def current():
    with tempfile.TemporaryDirectory() as folder:
        keys = [key for saved in SAVED_CASES for key in json_keys(copy(saved, folder))]
    return {*commands(), *python(), *keys}


def promised():
    return set(PROMISED.read_text(encoding="utf-8").splitlines())


if __name__ == "__main__":
    lines = sorted(promised() | current())
    PROMISED.write_text("".join(f"{line}\n" for line in lines), encoding="utf-8", newline="\n")
