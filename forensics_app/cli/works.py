"""`forensics works`."""

from typing import Annotated

import typer

from forensics_app.cli.options import AsJson, CasePath
from forensics_app.cli.terminal import heading, paragraph, print_json, say, table
from forensics_app.records.case import Role, WorkEntry, WorkFacts

_KINDS = {"image": "picture", "text": "text", None: "not read"}


def works(
    path: CasePath,
    work: Annotated[
        str | None, typer.Argument(metavar="[WORK]", help="Show all that is known of this one.")
    ] = None,
    role: Annotated[Role | None, typer.Option(help="List this role alone.")] = None,
    portfolio: Annotated[
        str | None, typer.Option(metavar="NAME", help="List this portfolio alone.")
    ] = None,
    search: Annotated[
        str, typer.Option(metavar="WORDS", help="List works whose names or details hold these.")
    ] = "",
    as_json: AsJson = False,
) -> None:
    """List a case's works, or show one."""
    from forensics_app.jobs.details import named_work
    from forensics_app.jobs.shapes import work_json
    from forensics_app.store.case import Case

    with Case.open(path, write=False) as case:
        listed = [named_work(case, work)] if work else case.works.select(role, portfolio, search)
        if as_json:
            print_json([work_json(entry, case.works.facts(entry.id)) for entry in listed])
        elif work:
            show_work(listed[0], case.works.facts(listed[0].id))
        elif listed:
            table(("Label", "Name", "Role", "Kind", "SHA-256"), map(_row, listed))
        else:
            say("No work matches." if case.works.count() else "The case has no works yet.")


def _row(entry: WorkEntry) -> tuple[str, ...]:
    kind = _KINDS[entry.kind] + (", linked" if entry.link else "")
    return entry.label, entry.name, entry.role, kind, entry.sha256[:12]


def show_work(entry: WorkEntry, facts: WorkFacts) -> None:
    read_as = ", ".join(filter(None, (_KINDS[entry.kind], entry.format, facts.extent)))
    typed = ("label", "name", "role", "title", "author", "source", "created", "published")
    rows = [
        *((name.capitalize(), getattr(entry, name)) for name in (*typed, "obtained")),
        ("Tags", ", ".join(entry.tags)),
        ("Portfolios", ", ".join(entry.portfolios)),
        ("Kind", read_as),
        ("Size", f"{entry.size:,} bytes"),
        ("SHA-256", entry.sha256),
        ("Added", f"{entry.added:%Y-%m-%d %H:%M:%S} UTC"),
        *(("From", path) for path in facts.paths),
        ("Linked to", entry.link or ""),
    ]
    table((), [row for row in rows if row[1]])
    if facts.notes:
        heading("How it was read")
        for note in facts.notes:
            paragraph(note)
    if facts.claims:
        heading("What the file claims (anyone can edit this)")
        table((), facts.claims.items())
