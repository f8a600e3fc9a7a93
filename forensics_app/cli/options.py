"""The arguments and options that commands share, and the opening of what they name."""

import functools
import getpass
import inspect
import math
import os
import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, Literal

import typer

from forensics_app.cli.terminal import printable, warn
from forensics_app.records.errors import ForensicsError
from forensics_app.records.plan import Bates, Paper
from forensics_app.records.report import ReportOptions
from forensics_app.records.request import Focus, Protocol, Settings
from forensics_app.records.work import Kind, ReadOptions

if TYPE_CHECKING:
    from forensics_app.store.case import Case


_USUAL = Settings()
_KINDS: dict[str | None, Kind] = {"picture": "image", "text": "text"}
Command = Callable[..., None]


def option(panel: str | None, text: str, *names: str, **more: Any) -> Any:
    return typer.Option(*names, help=text, rich_help_panel=panel, **more)


def path_option(text: str, *names: str, metavar: str = "FILE", panel: str | None = None) -> Any:
    return option(panel, text, *names, metavar=metavar, readable=False)


def argument(metavar: str, text: str) -> Any:
    return typer.Argument(metavar=metavar, help=text, readable=False)


# Paths are checked by the jobs, whose sentences say how to fix them.
CasePath = Annotated[Path, argument("CASE", "The case file.")]
WorkName = Annotated[str, argument("WORK", "A work's label or file name.")]
Output = Annotated[Path, path_option("The file to write.", "--out", "-o")]
Force = Annotated[
    bool, typer.Option("--force", help="Replace a file that exists, unless it is evidence.")
]
AsJson = Annotated[bool, typer.Option("--json", help="Print JSON alone on standard output.")]
Runs = Annotated[
    list[str] | None,
    typer.Option("--run", metavar="RUN", help="This run alone, such as R2. May be repeated."),
]
Device = Annotated[
    str,
    option(
        "Model",
        "auto, cpu, cuda, cuda:N or mps. "
        "Add /float32, /bfloat16 or /int8 to choose the number format.",
    ),
]
RunsModel = Annotated[
    str | None, option("Model", "Where the runs' model is, if not under its stored name.")
]
Encoding = Annotated[str | None, option("Reading", "A text's encoding, such as cp1252.")]


def listed(typed: Sequence[str] | None) -> list[str]:
    """The values of an option that may be repeated, and may part several with commas."""
    return [item.strip() for value in typed or () for item in value.split(",") if item.strip()]


def is_number(typed: str) -> bool:
    return typed.isascii() and typed.isdigit() and len(typed) < 10


def numbered(label: str, letter: str, noun: str) -> int:
    """The number of a label such as R2."""
    number = label.strip().upper().removeprefix(letter)
    if not is_number(number):
        raise typer.BadParameter(f"{printable(label)} is not a {noun}; give one such as {letter}2.")
    return int(number)


def run_id(label: str) -> int:
    return numbered(label, "R", "run")


def search_id(label: str) -> int:
    return numbered(label, "S", "search")


def run_ids(labels: list[str] | None) -> list[int] | None:
    return [run_id(label) for label in listed(labels) or labels] if labels else None


def model_settings(
    model: Annotated[
        str, option("Model", "A hub name or a folder.", metavar="NAME")
    ] = _USUAL.model,
    device: Device = _USUAL.device,
    seed: Annotated[int, option("Model", "Seeds the sampling.", min=0, metavar="N")] = _USUAL.seed,
    protocol: Annotated[Protocol, option("Model", "How fits are measured.")] = _USUAL.protocol,
    focus: Annotated[Focus | None, option("Model", "Describe one aspect alone.")] = None,
    prompt: Annotated[str | None, option("Model", "Your own question to the model.")] = None,
    samples: Annotated[
        int, option("Model", "Descriptions drawn from each work.", min=1, max=1000, metavar="N")
    ] = _USUAL.samples,
    max_tokens: Annotated[
        int, option("Model", "The longest description.", min=1, max=500, metavar="N")
    ] = _USUAL.max_tokens,
    c_max: Annotated[
        float, option("Model", "Nats of capacity that the distance averages over.")
    ] = _USUAL.c_max,
) -> Settings:
    if not 0 < c_max < math.inf:
        raise typer.BadParameter("give a number above 0.", param_hint="--c-max")
    if prompt is not None and not prompt.strip():
        raise typer.BadParameter("give a question, or leave it out.", param_hint="--prompt")
    return Settings(model, device, seed, protocol, focus, prompt, samples, max_tokens, c_max)


def read_options(
    read_as: Annotated[
        Literal["picture", "text"] | None, option("Reading", "How to read a PDF or a scan.", "--as")
    ] = None,
    page: Annotated[
        int | None, option("Reading", "Look at this page or frame alone.", min=1, metavar="N")
    ] = None,
    encoding: Encoding = None,
) -> ReadOptions:
    return ReadOptions(_KINDS.get(read_as), page, encoding)


def report_options(
    paper: Annotated[Paper, option("Report", "The paper size.")] = "letter",
    legend: Annotated[str, option("Report", "A confidentiality legend for every page.")] = "",
    bates: Annotated[
        str | None,
        option("Report", "The first page's Bates number, such as ABC000017.", metavar="NUMBER"),
    ] = None,
) -> ReportOptions:
    return ReportOptions(paper, legend=legend, bates=None if bates is None else typed_bates(bates))


def typed_bates(first: str) -> Bates:
    prefix = first.rstrip("0123456789")
    if not 0 < len(digits := first[len(prefix) :]) <= 12:
        raise typer.BadParameter(
            "end it with 1 to 12 digits, as in ABC000017.", param_hint="--bates"
        )
    return Bates(prefix, int(digits), len(digits))


def given_fields(options: dict[str, Any]) -> dict[str, Any]:
    return {name: value for name, value in options.items() if value is not None}


def open_case(path: Path, write: bool = True) -> "Case":
    from forensics_app.store.case import Case

    return Case.open(path, write=write)


@contextmanager
def open_or_create(path: Path | None) -> Iterator["Case | None"]:
    """Opens the case, if any is named. One that is made here and stays empty is removed again."""
    from forensics_app.store.case import Case

    if path is None:
        yield None
    elif path.exists():
        with Case.open(path) as case:
            yield case
    else:
        with Case.create(path) as case:
            try:
                yield case
            finally:
                is_empty = not case.works.count()
                case.close()
                if is_empty:
                    path.unlink()
                else:
                    warn(f"{path} did not exist, and was created.", "Note")


def check_outside(target: Path, folders: Sequence[Path]) -> None:
    """Refuses an export into a folder of works, where it would next be read as one of them."""
    for folder in filter(os.path.isdir, folders):
        if target.resolve().is_relative_to(folder.resolve()):
            raise ForensicsError(
                f"{target} is inside {folder}, so it would later be taken for one of the works; "
                "write it elsewhere."
            )


def ask_password(path: Path) -> str | None:
    """Reads `FORENSICS_PASSWORD`, or prompts. An option would show in the list of processes."""
    if (given := os.environ.get("FORENSICS_PASSWORD")) is not None:
        return given
    if sys.stdin is None or not sys.stdin.isatty():
        return None
    warn(f"{path.name} needs a password. Press Enter alone to skip it.", "Note")
    return getpass.getpass()


def expand(**builders: Callable[..., Any]) -> Callable[[Command], Command]:
    """Replaces each named parameter of a command by the options of the function that builds it.

    @expand(settings=model_settings)
    def demo(settings: Settings, out: Path = ...) -> None: ...
    """
    groups = {name: inspect.signature(build).parameters for name, build in builders.items()}

    def decorate(command: Command) -> Command:
        @functools.wraps(command)
        def expanded(**given: Any) -> None:
            for name, options in groups.items():
                given[name] = builders[name](**{option: given.pop(option) for option in options})
            command(**given)

        own = [p for p in inspect.signature(command).parameters.values() if p.name not in groups]
        shared = [option for options in groups.values() for option in options.values()]
        parameters = [p.replace(kind=p.KEYWORD_ONLY) for p in own + shared]
        expanded.__dict__["__signature__"] = inspect.Signature(parameters)
        expanded.__annotations__ = {p.name: p.annotation for p in parameters}
        return expanded

    return decorate
