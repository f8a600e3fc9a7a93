"""`forensics new` and `forensics matter`."""

from dataclasses import asdict
from typing import Annotated

from forensics_app.cli.groups import expand
from forensics_app.cli.options import AsJson, CasePath, option
from forensics_app.cli.terminal import print_json, say, table
from forensics_app.records.case import Cover


def _matter_fields(
    title: Annotated[str | None, option("Matter", "The matter's title.")] = None,
    claimant: Annotated[str | None, option("Matter", "The claimant's name.")] = None,
    defendant: Annotated[str | None, option("Matter", "The defendant's name.")] = None,
    court: Annotated[str | None, option("Matter", "The court.")] = None,
    reference: Annotated[str | None, option("Matter", "A docket or file number.")] = None,
    analyst: Annotated[str | None, option("Matter", "Who signs the report.")] = None,
    notice: Annotated[str | None, option("Matter", "A notice for the report's cover.")] = None,
) -> dict[str, str]:
    return {name: value for name, value in locals().items() if value is not None}


@expand(fields=_matter_fields)
def new(path: CasePath, fields: dict[str, str]) -> None:
    """Create an empty case file."""
    from forensics_app.store.case import Case

    Case.create(path, Cover(**fields)).close()
    say(f"Created {path}.")


@expand(fields=_matter_fields)
def matter(path: CasePath, fields: dict[str, str], as_json: AsJson = False) -> None:
    """Show or change what the report's cover says of the matter."""
    from forensics_app.store.case import Case

    with Case.open(path, write=bool(fields)) as case:
        cover = asdict(case.matter.edit(**fields) if fields else case.matter.get())
    if as_json:
        print_json(cover)
    else:
        table((), [(name.capitalize(), value) for name, value in cover.items()])
