"""From what was typed to the prior art and controls of each pair."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from forensics_app.cli.options import ask_password
from forensics_app.cli.references import TypedReferences
from forensics_app.intake.pairs import Pair
from forensics_app.jobs.add import AddOptions, add_works
from forensics_app.jobs.references import admit_named, named_set
from forensics_app.records.case import Role
from forensics_app.records.progress import Progress
from forensics_app.records.references import References, ReferenceSet
from forensics_app.records.work import ReadOptions
from forensics_app.store.case import Case


class Chosen:
    """The folders are read once, however many pairs there are."""

    def __init__(
        self,
        case: Case | None,
        typed: TypedReferences,
        reading: ReadOptions,
        pairs: Sequence[Pair],
        progress: Progress,
    ) -> None:
        def gathered(folder: str | None, role: Role) -> ReferenceSet | None:
            if folder is None:
                return None
            if case is not None:
                _add_own_works(case, pairs, Path(folder), reading)
            # A page number is meant for the pair, and most files have no such page.
            options = AddOptions(role, reading=replace(reading, page=None))
            return named_set(case, folder, replace(options, ask_password=ask_password), progress)

        self._case, self._typed = case, typed
        self._prior_art = gathered(typed.prior_art, "prior-art")
        self._controls = gathered(typed.controls, "control")

    def instead_of(self, usual: References) -> References:
        typed = self._typed
        prior_art = None if typed.no_prior_art else self._prior_art or usual.prior_art
        controls = None if typed.no_controls else self._controls or usual.controls
        if controls and typed.controls_note:
            controls = replace(controls, note=typed.controls_note)
        chosen = replace(usual, prior_art=prior_art, controls=controls)
        return admit_named(chosen, typed.admit, self._case)


def _add_own_works(case: Case, pairs: Sequence[Pair], folder: Path, reading: ReadOptions) -> None:
    """A compared work that lies in the folder must not enter the case with the folder's role."""
    own: dict[Role, list[Path]] = {
        "claimant": [pair.a for pair in pairs],
        "accused": [pair.b for pair in pairs],
    }
    for role, paths in own.items():
        inside = [path for path in paths if folder.absolute() in path.absolute().parents]
        list(add_works(case, inside, AddOptions(role, reading=reading, ask_password=ask_password)))
