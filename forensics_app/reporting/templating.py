"""Fills templates: a firm's where its folder has one of that name, and else the built-in one."""

import traceback
from collections.abc import Iterator
from functools import cache, partial
from pathlib import Path
from types import ModuleType
from typing import Any

from jinja2 import (
    Environment,
    FunctionLoader,
    StrictUndefined,
    TemplateNotFound,
    TemplateSyntaxError,
)
from jinja2.exceptions import SecurityError
from jinja2.loaders import split_template_path
from jinja2.sandbox import SandboxedEnvironment
from PIL import Image

from forensics_app.records.errors import Cancelled, ForensicsError
from forensics_app.records.paths import shipped_folder
from forensics_app.reporting import markdown, prose

_SUFFIXES = (".html", ".css")
_FIX = "correct it, or remove the file to use the built-in one"

_OWN = ("forensics_app.reporting", "forensics_app.records", "forensics_app.ccdae")
_HARMLESS = ("builtins", "collections", "datetime", "jinja2", "markupsafe")


def render(name: str, folder: Path | None, /, **context: object) -> str:
    """Fills a template. A fault in a firm's template names its file and line.

    Modules in `context` become globals.
    """
    environment = _built_in() if folder is None else check_templates(folder)
    environment.globals.update({k: v for k, v in context.items() if isinstance(v, ModuleType)})
    try:
        return environment.get_template(name).render(context)
    except (ForensicsError, Cancelled, MemoryError):
        raise
    except Exception as error:
        if folder is None:
            raise
        raise _blamed(error, folder) from error


def copy_templates(folder: Path, force: bool = False) -> list[Path]:
    """Copies out the built-in templates to start from. Only `force` replaces a changed one."""
    copies = {folder / name: file for name, file in _templates_in(shipped_folder("templates"))}
    try:
        for copy, file in copies.items():
            if not force and copy.exists() and copy.read_bytes() != file.read_bytes():
                raise ForensicsError(
                    f"{copy} exists already, and is not the built-in template; choose an empty or "
                    "new folder, or replace it with `forensics templates DIR --force`."
                )
        for copy, file in copies.items():
            copy.parent.mkdir(parents=True, exist_ok=True)
            copy.unlink(missing_ok=True)  # a link would carry the writing to another file
            copy.write_bytes(file.read_bytes())
    except OSError as error:
        raise ForensicsError(
            f"The templates cannot be copied to {folder} ({error.strerror}); choose a folder that "
            "is writable and has room."
        ) from error
    return list(copies)


def place_of(clues: list[str], folder: Path) -> str:
    """Where a firm's templates have the first of these pieces of text that they have at all."""
    lines = [
        (f"{file}, line {number}", "".join(line.split()))
        for _, file in _templates_in(folder)
        for number, line in enumerate(_read(file).split("\n"), 1)
    ]
    wanted = filter(None, ("".join(clue.split()) for clue in clues))
    places = (place for clue in wanted for place, line in lines if clue in line)
    return next(places, f"a template in {folder}")


def _source(folders: tuple[Path, ...], name: str) -> tuple[str, str, None] | None:
    """Reads a template from the first folder that holds it, following no link out of one."""
    for folder in folders:
        file = folder.joinpath(*split_template_path(name))
        if file.is_file() and file.resolve().is_relative_to(folder.resolve()):
            return _read(file), str(file), None
    return None


def _environment(*first: Path) -> Environment:
    made = Sandbox(
        loader=FunctionLoader(partial(_source, (*first, shipped_folder("templates")))),
        autoescape=True,
        undefined=StrictUndefined,
        finalize=prose.printable,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    made.filters["markdown"] = markdown.to_html
    return made


_built_in = cache(_environment)


def check_templates(folder: Path) -> Environment:
    """Parses a firm's templates, afresh since it may be editing them, and returns them.

    Raises for a folder that overrides nothing, or holds a template that cannot be parsed.
    """
    if not folder.is_dir():
        raise ForensicsError(
            f"The templates folder {folder} does not exist; choose another, or use the built-in "
            "templates."
        )
    names = [name for name, _ in _templates_in(folder)]
    if not any((shipped_folder("templates") / name).is_file() for name in names):
        raise ForensicsError(
            f"{folder} has no file that is named as a built-in template is; copy the built-in "
            "ones out, and keep the names and subfolders of those that you change."
        )
    environment = _environment(folder)
    for name in names:
        try:
            environment.get_template(name)
        except (TemplateSyntaxError, TemplateNotFound) as error:
            raise _blamed(error, folder) from error
    return environment


def _templates_in(folder: Path) -> Iterator[tuple[str, Path]]:
    for file in sorted(folder.rglob("*")):
        if file.suffix in _SUFFIXES and not file.name.startswith(".") and file.is_file():
            yield file.relative_to(folder).as_posix(), file


def _read(file: Path) -> str:
    try:
        return file.read_bytes().decode("utf-8-sig")
    except UnicodeDecodeError as error:
        line = error.object.count(b"\n", 0, error.start) + 1
        raise ForensicsError(
            f"The template {file}, line {line}, is not in UTF-8; save it again in that encoding."
        ) from error
    except OSError as error:
        raise ForensicsError(
            f"The template {file} cannot be read ({error.strerror}); {_FIX}."
        ) from error


def _blamed(error: Exception, folder: Path) -> ForensicsError:
    cause = " ".join(str(getattr(error, "message", None) or error).split()).rstrip(".")
    if isinstance(error, TemplateNotFound):
        cause = f"neither the folder nor the built-in templates hold {error.name}"
    elif isinstance(error, SecurityError):
        cause = f"a template may read only the report's own data: {cause}"
    elif isinstance(error, RecursionError):
        cause = "it includes or calls itself without end"
    if isinstance(error, TemplateSyntaxError):
        places = [(Path(error.filename or ""), error.lineno)]
    else:  # Jinja puts the templates' own lines in the traceback
        frames = traceback.walk_tb(error.__traceback__)
        places = [(Path(frame.f_code.co_filename), line) for frame, line in frames]
    places = [(file, line) for file, line in reversed(places) if file.suffix != ".py"]
    for file, line in places:
        if file.is_relative_to(folder):
            return ForensicsError(f"The template {file}, line {line}, fails ({cause}); {_FIX}.")
    used = f" with the built-in {places[0][0].name}, line {places[0][1]}" if places else ""
    return ForensicsError(
        f"The templates in {folder} do not work{used} ({cause}); compare them with a fresh copy "
        "of the built-in ones."
    )


class Sandbox(SandboxedEnvironment):
    """Confines a template to the report's own data.

    Jinja's own sandbox would let it call `save` on a picture, or `open` on a path.
    """

    def is_safe_attribute(self, obj: Any, attr: str, value: Any) -> bool:
        if not super().is_safe_attribute(obj, attr, value):
            return False
        if isinstance(obj, ModuleType):
            return _home(obj).startswith(_OWN) and _belongs(value)
        if isinstance(obj, Image.Image):
            return attr in ("size", "width", "height")
        return _home(type(obj)).startswith(_OWN + _HARMLESS)


def _belongs(member: object) -> bool:
    """Whether a module's member is a constant or our own code, and not an imported library."""
    is_code = isinstance(member, ModuleType) or callable(member)
    return not is_code or _home(member).startswith(_OWN)


def _home(code: object) -> str:
    return str(getattr(code, "__name__" if isinstance(code, ModuleType) else "__module__", ""))
