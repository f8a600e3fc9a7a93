"""`forensics templates`."""

from pathlib import Path
from typing import Annotated

import typer

from forensics_app.cli.options import Force
from forensics_app.cli.terminal import say


def templates(
    folder: Annotated[Path, typer.Argument(metavar="DIR", help="A new or empty folder.")],
    force: Force = False,
) -> None:
    """Copy out the report's templates, for your firm to change."""
    from forensics_app.reporting.templating import copy_templates

    copies = copy_templates(folder, force)
    say(f"Copied {len(copies)} templates to {folder}")
    say("Keep those that you change, and use them with `forensics plan CASE --templates DIR`.")
