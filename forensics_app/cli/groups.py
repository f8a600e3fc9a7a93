"""Options that several commands share, declared once."""

import functools
import inspect
from collections.abc import Callable
from typing import Any

Command = Callable[..., None]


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
