"""`forensics models`."""

from pathlib import Path
from typing import Annotated

import typer

from forensics_app.cli.options import Force
from forensics_app.cli.terminal import say, showing_progress
from forensics_app.records.request import DEFAULT_MODEL


def models(
    model: Annotated[
        str, typer.Option(metavar="NAME", help="The model that writes descriptions.")
    ] = DEFAULT_MODEL,
    target: Annotated[
        Path | None,
        typer.Option("--export", metavar="DIR", help="Copy them there.", readable=False),
    ] = None,
    source: Annotated[
        Path | None,
        typer.Option("--import", metavar="DIR", help="Install an exported copy.", readable=False),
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
