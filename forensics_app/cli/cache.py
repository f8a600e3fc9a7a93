"""`forensics cache`."""

from dataclasses import asdict
from typing import Annotated

import typer

from forensics_app.cli.options import AsJson
from forensics_app.cli.terminal import paragraph, print_json, say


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
