"""This computer: `doctor`, `models`, `cache` and `shortcut`."""

from dataclasses import asdict
from pathlib import Path
from typing import Annotated

import typer

from forensics_app.cli.options import AsJson, Force, path_option
from forensics_app.cli.terminal import paragraph, print_json, say, showing_progress
from forensics_app.records.errors import ForensicsError
from forensics_app.records.request import DEFAULT_MODEL
from forensics_app.reporting.wording import series


def doctor(as_json: AsJson = False) -> None:
    """Check the device, models, libraries, fonts and disk, and give the fix for each fault."""
    from forensics_app.jobs.doctor.examine import examine

    with showing_progress() as progress:
        diagnoses = examine(progress)
    if as_json:
        print_json(
            [
                {"check": d.check, "status": d.status, "found": d.found, "mend": d.fix}
                for d in diagnoses
            ]
        )
    else:
        for diagnosis in diagnoses:  # never wrapped, so that a command can be copied
            status = "ok" if diagnosis.status == "ok" else diagnosis.status.upper()
            say(f"{status:<9}{diagnosis.check:<10}{diagnosis.found}")
            if diagnosis.fix:
                say(f"{'':<19}{diagnosis.fix}")
    if faults := [diagnosis.check for diagnosis in diagnoses if diagnosis.status == "fault"]:
        raise ForensicsError(
            f"The check found a fault in: {series(faults)}; fix each as it says, and check again."
        )


def models(
    model: Annotated[
        str, typer.Option(metavar="NAME", help="The model that writes descriptions.")
    ] = DEFAULT_MODEL,
    target: Annotated[
        Path | None, path_option("Copy them there.", "--export", metavar="DIR")
    ] = None,
    source: Annotated[
        Path | None, path_option("Install an exported copy.", "--import", metavar="DIR")
    ] = None,
    force: Force = False,
) -> None:
    """Download the models ahead of their use, or carry them to a machine with no network."""
    from forensics_app.jobs.models import fetch_models, needed_models
    from forensics_app.jobs.models_transfer import export_models, import_models
    from forensics_app.models.hub import model_folder, weights_digest

    if source is not None and (target is not None or model != DEFAULT_MODEL):
        raise typer.BadParameter("it takes no other option.", param_hint="--import")
    with showing_progress() as progress:
        if source is not None:
            names = import_models(source, progress)
        elif target is not None:
            names = export_models(target, model, progress, force)
        else:
            fetch_models(model, progress)
            names = needed_models(model)
    for name in names:
        folder = model_folder(name) if target is None else target / name
        say(f"{name} is in {folder}")
        say(f"  Weights SHA-256 {weights_digest(folder)}")
    if target is not None:
        say("Carry that folder to the other machine, and run: forensics models --import DIR")


def cache(
    clear: Annotated[
        bool, typer.Option("--clear", help="Erase the results and the list of recent cases.")
    ] = False,
    as_json: AsJson = False,
) -> None:
    """Show what is kept on this computer outside case files, or erase what tells of your works."""
    from forensics_app.jobs.kept import clear_kept, list_kept

    if clear:
        clear_kept()
    kept = list_kept()
    if as_json:
        print_json([asdict(each) for each in kept])
        return
    if clear:
        say("The results and the list of recent cases are erased. This is left:")
    for each in kept:
        say(f"{each.kind:<12}{each.bytes / 1e6:>9,.1f} MB  {each.path}")
        limit = (
            "" if each.limit is None else f". At most {each.limit / 1e9:g} GB (FORENSICS_CACHE_GB)"
        )
        paragraph(each.holds + limit)


def shortcut(
    remove: Annotated[bool, typer.Option("--remove", help="Take it out again.")] = False,
) -> None:
    """Add the window to the desktop's menu, for this user."""
    from forensics_app.jobs.desktop import add_shortcut, remove_shortcut

    if not remove:
        say(f"Added {add_shortcut()}")
    elif removed := remove_shortcut():
        say(f"Removed {removed}")
    else:
        say("It is not in the menu.")
