"""The options that choose prior art and controls, and the works that they name."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from forensics_app.cli.options import ask_password, option
from forensics_app.intake.pairs import Pair
from forensics_app.records.case import Role
from forensics_app.records.progress import Progress
from forensics_app.records.references import References, ReferenceSet
from forensics_app.records.work import ReadOptions

if TYPE_CHECKING:
    from forensics_app.store.case import Case


@dataclass(frozen=True)
class TypedReferences:
    """The prior art and controls as typed. Where nothing is said, a case supplies its own."""

    prior_art: str | None = None
    no_prior_art: bool = False
    controls: str | None = None
    no_controls: bool = False
    controls_note: str = ""
    admit: tuple[str, ...] = ()

    @property
    def paths(self) -> list[Path]:
        return [Path(typed) for typed in (self.prior_art, self.controls) if typed]


_option = partial(option, "Prior art and controls")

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


def read_references(
    case: "Case | None",
    typed: TypedReferences,
    reading: ReadOptions,
    pairs: Sequence[Pair],
    progress: Progress,
) -> Callable[[References], References]:
    """Reads the typed folders once. The function returned puts them in place of a pair's own."""
    from forensics_app.jobs.add import AddOptions, add_works
    from forensics_app.jobs.references import admit_named, named_set

    def read(folder: str | None, role: Role) -> ReferenceSet | None:
        if folder is None:
            return None
        options = AddOptions(reading=reading, ask_password=ask_password)
        # A compared work that lies in the folder must not enter the case with the folder's role.
        own: dict[Role, list[Path]] = {
            "claimant": [pair.a for pair in pairs],
            "accused": [pair.b for pair in pairs],
        }
        for own_role, paths in own.items():
            inside = [path for path in paths if Path(folder).absolute() in path.absolute().parents]
            if case is not None:
                list(add_works(case, inside, replace(options, role=own_role)))
        # A page number is meant for the pair, and most files have no such page.
        options = replace(options, role=role, reading=replace(reading, page=None))
        return named_set(case, folder, options, progress)

    earlier, others = read(typed.prior_art, "prior-art"), read(typed.controls, "control")

    def choose(usual: References) -> References:
        prior_art = None if typed.no_prior_art else earlier or usual.prior_art
        controls = None if typed.no_controls else others or usual.controls
        if controls and typed.controls_note:
            controls = replace(controls, note=typed.controls_note)
        chosen = replace(usual, prior_art=prior_art, controls=controls)
        return admit_named(chosen, typed.admit, case)

    return choose
