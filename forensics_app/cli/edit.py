"""`forensics edit` and `forensics sheet`."""

from pathlib import Path
from typing import Annotated, Any, Literal

import typer

from forensics_app.cli.groups import expand
from forensics_app.cli.options import CasePath, Encoding, WorkName
from forensics_app.cli.terminal import say, warn
from forensics_app.cli.works import show_work
from forensics_app.records.case import Role
from forensics_app.reporting.wording import count

Date = Annotated[
    str | None, typer.Option(metavar="DATE", help="Such as 1857, 1857-11 or 1857-11-03.")
]


def _details(
    label: Annotated[str | None, typer.Option(help="Its exhibit label.")] = None,
    role: Annotated[Role | None, typer.Option(help="Its part in the matter.")] = None,
    title: Annotated[str | None, typer.Option(help="The work's title.")] = None,
    author: Annotated[str | None, typer.Option(help="Who made it.")] = None,
    source: Annotated[str | None, typer.Option(help="Where the file came from.")] = None,
    created: Date = None,
    published: Date = None,
    obtained: Date = None,
    tags: Annotated[
        list[str] | None, typer.Option("--tag", help="Replaces its tags. May be repeated.")
    ] = None,
    portfolios: Annotated[
        list[str] | None,
        typer.Option("--portfolio", help="Replaces its portfolios. May be repeated."),
    ] = None,
) -> dict[str, Any]:
    return {name: value for name, value in locals().items() if value is not None}


@expand(details=_details)
def edit(path: CasePath, work: WorkName, details: dict[str, Any]) -> None:
    """Change a work's details. An empty value clears one."""
    if not details:
        raise typer.BadParameter("name a detail to change, such as --label or --role.")

    from forensics_app.jobs.details import edit_work, named_work
    from forensics_app.store.case import Case

    with Case.open(path) as case:
        entry = edit_work(case, named_work(case, work).id, **details)
        show_work(entry, case.works.facts(entry.id))


def sheet(
    path: CasePath,
    file: Annotated[
        Path, typer.Argument(metavar="FILE", help="A CSV, TSV or XLSX file.", readable=False)
    ],
    date_order: Annotated[
        Literal["dmy", "mdy"] | None, typer.Option(help="How to read a date such as 01/02/2024.")
    ] = None,
    encoding: Encoding = None,
) -> None:
    """Take the details of many works from a spreadsheet."""
    from forensics_app.jobs.sheet import import_sheet
    from forensics_app.store.case import Case

    day_first = None if date_order is None else date_order == "dmy"
    with Case.open(path) as case:
        edited, remarks = import_sheet(case, file, day_first, encoding)
    for remark in remarks:
        warn(remark, "Note")
    say(f"Applied the sheet to {count(len(edited), 'work')}.")
