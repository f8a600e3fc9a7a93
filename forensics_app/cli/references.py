"""The options that choose a comparison's prior art and controls."""

from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Any

import typer

from forensics_app.cli.options import option


@dataclass(frozen=True)
class TypedReferences:
    """Where neither a folder nor a refusal is given, a case supplies its own."""

    prior_art: str | None = None
    no_prior_art: bool = False
    controls: str | None = None
    no_controls: bool = False
    controls_note: str = ""
    admit: tuple[str, ...] = ()

    @property
    def paths(self) -> list[Path]:
        return [Path(typed) for typed in (self.prior_art, self.controls) if typed]


def _option(text: str, *names: str, **more: Any) -> Any:
    return option("Prior art and controls", text, *names, **more)


PriorArt = Annotated[
    str | None, _option("Earlier works: a folder, or a portfolio of the case.", metavar="DIR")
]
NoPriorArt = Annotated[bool, _option("Leave out the case's prior art.", "--no-prior-art")]
Admit = Annotated[
    list[str] | None,
    _option(
        "Use this work though it holds a near-copy of A or B. Prior art dated after the "
        "claimant's work is never used. May be repeated.",
        metavar="WORK",
    ),
]


def typed_prior_art(
    prior_art: PriorArt = None, no_prior_art: NoPriorArt = False, admit: Admit = None
) -> TypedReferences:
    """The options of a search, which has no controls."""
    return typed_references(prior_art, no_prior_art, no_controls=True, admit=admit)


def typed_references(
    prior_art: PriorArt = None,
    no_prior_art: NoPriorArt = False,
    controls: Annotated[
        str | None,
        _option("Independent works of B's genre to rank it among, 19 or more.", metavar="DIR"),
    ] = None,
    no_controls: Annotated[
        bool, _option("Leave out the case's controls.", "--no-controls")
    ] = False,
    controls_note: Annotated[
        str, _option("How you chose the controls. The report prints it.", metavar="TEXT")
    ] = "",
    admit: Admit = None,
) -> TypedReferences:
    if no_prior_art and prior_art is not None:
        raise typer.BadParameter("give --prior-art or --no-prior-art, not both.")
    if no_controls and (controls is not None or controls_note):
        raise typer.BadParameter("--no-controls cannot go with --controls or --controls-note.")
    note, admitted = controls_note.strip(), tuple(admit or ())
    return TypedReferences(prior_art, no_prior_art, controls, no_controls, note, admitted)
