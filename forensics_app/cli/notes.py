"""`forensics notes`."""

from typing import Annotated

import typer

from forensics_app.cli.options import CasePath
from forensics_app.cli.terminal import heading, paragraph, say


def notes(
    path: CasePath,
    work: Annotated[
        str | None, typer.Argument(metavar="[WORK]", help="The work that they are about.")
    ] = None,
    add: Annotated[str | None, typer.Option(metavar="TEXT", help="Write a note.")] = None,
    remove: Annotated[
        int | None, typer.Option(metavar="NUMBER", help="Remove a note.", min=1, max=10**9)
    ] = None,
) -> None:
    """List, write or remove private notes. No report or bundle holds them."""
    from forensics_app.jobs.details import named_work
    from forensics_app.store.case import Case

    is_edit = add is not None or remove is not None
    with Case.open(path, write=is_edit) as case:
        work_id = None if work is None else named_work(case, work).id
        if is_edit:
            said = []
            with case.transaction():
                if remove is not None:
                    case.notes.remove(remove)
                    said.append(f"Removed note {remove}.")
                if add is not None:
                    said.append(f"Wrote note {case.notes.add(add, work_id).id}.")
            say(" ".join(said))
            return
        if not (listed := case.notes.select(work_id)):
            say("There are no notes.")
        for note in listed:
            about = "the matter" if note.work_id is None else case.works.get(note.work_id).label
            heading(f"Note {note.id}, on {about} ({note.user}, {note.at:%Y-%m-%d %H:%M} UTC)")
            for line in note.text.splitlines():
                paragraph(line)
