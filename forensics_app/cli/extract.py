"""`forensics extract`."""

from dataclasses import replace
from pathlib import Path
from typing import Annotated

import typer

from forensics_app.cli.groups import expand
from forensics_app.cli.options import Force, Output, ask_password, read_options
from forensics_app.cli.terminal import say, showing_progress, warn
from forensics_app.records.errors import ForensicsError
from forensics_app.records.work import WORK_TYPES, ReadOptions


@expand(reading=read_options)
def extract(
    file: Annotated[Path, typer.Argument(metavar="FILE", help="The work.", readable=False)],
    out: Output,
    reading: ReadOptions,
    force: Force = False,
) -> None:
    """Write exactly what is analysed: an upright sRGB .png, or a UTF-8 .txt."""
    from forensics_app.intake.read import load_bytes
    from forensics_app.jobs.output import made_from, replacing
    from forensics_app.jobs.read import read_unlocking

    kind = {type_.suffix: kind for kind, type_ in WORK_TYPES.items()}.get(out.suffix.lower())
    if kind is None or reading.kind not in (None, kind):
        raise ForensicsError(
            f"{out} has the wrong ending; end it in .png for a picture, or .txt for a text."
        )
    what = made_from(f"extract of page {reading.page or 1}", [file])
    with replacing(out, [file], what, force) as partial, showing_progress() as progress:
        reading = replace(reading, kind=kind)
        work, _ = read_unlocking(load_bytes(file), file, reading, ask_password, progress)
        partial.write_bytes(work.analysed_bytes())
    for note in work.notes:
        warn(note, "Note")
    say(f"Wrote {out}, from {work.format}.")
