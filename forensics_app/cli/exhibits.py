"""`forensics exhibits`."""

from pathlib import Path
from typing import Annotated

from forensics_app.cli.options import (
    AsJson,
    CasePath,
    Force,
    argument,
    open_case,
    path_option,
    run_id,
    search_id,
)
from forensics_app.cli.terminal import print_json, say, showing_progress, warn_each
from forensics_app.reporting.wording import count


def exhibits(
    path: CasePath,
    run: Annotated[str, argument("RUN", "A run, such as R2, or a schedule of uses, such as S1.")],
    out: Annotated[
        Path,
        path_option("A folder for PNG files, or a .pptx file.", "--out", "-o", metavar="DIR|FILE"),
    ],
    force: Force = False,
    as_json: AsJson = False,
) -> None:
    """Make plates for a hearing: side by side, overlays, elements and passages."""
    label = f"S{search_id(run)}" if run.strip().upper().startswith("S") else f"R{run_id(run)}"

    from forensics_app.jobs.exhibits import export_exhibits

    with open_case(path) as case, showing_progress() as progress:
        made = export_exhibits(case, label, out, progress, force)
    warn_each(made.warnings)
    if as_json:
        print_json({"run": label, "plates": made.plates, "files": [*map(str, made.files)]})
    else:
        say(f"Wrote {count(made.plates, 'plate')} to {out}.")
