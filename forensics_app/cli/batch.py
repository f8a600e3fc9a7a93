"""`forensics batch` and `forensics searches`."""

from pathlib import Path
from typing import Annotated

import typer

from forensics_app.cli.groups import expand
from forensics_app.cli.options import (
    AsJson,
    CasePath,
    Force,
    model_settings,
    option,
    read_options,
    report_options,
    search_id,
)
from forensics_app.cli.references import TypedReferences, typed_prior_art
from forensics_app.cli.terminal import print_json, say, table
from forensics_app.records.report import ReportOptions
from forensics_app.records.request import Settings
from forensics_app.records.search import Form, QueryRole, SearchRequest
from forensics_app.records.work import ReadOptions

_USUAL = SearchRequest()


def _target(text: str) -> object:
    return option("Export", text, metavar="FILE", readable=False)


def exports(
    pdf: Annotated[Path | None, _target("Write the ranking with thumbnails.")] = None,
    csv: Annotated[Path | None, _target("Write the ranking as CSV.")] = None,
    xlsx: Annotated[Path | None, _target("Write a workbook that lists every file.")] = None,
) -> dict[Form, Path]:
    asked: dict[Form, Path | None] = {"csv": csv, "xlsx": xlsx, "pdf": pdf}
    targets = {form: path for form, path in asked.items() if path is not None}
    if len({path.resolve() for path in targets.values()}) < len(targets):
        raise typer.BadParameter("give each export a file of its own.")
    return targets


@expand(
    references=typed_prior_art,
    settings=model_settings,
    reading=read_options,
    targets=exports,
    layout=report_options,
)
def batch(
    work: Annotated[str, typer.Argument(metavar="WORK", help="The work to look for.")],
    portfolio: Annotated[str, typer.Argument(metavar="PORTFOLIO", help="The works to search.")],
    references: TypedReferences,
    settings: Settings,
    reading: ReadOptions,
    targets: dict[Form, Path],
    layout: ReportOptions,
    case: Annotated[
        Path | None,
        typer.Option(metavar="CASE", help="Keep the works and the search here.", readable=False),
    ] = None,
    query_role: Annotated[QueryRole, typer.Option(help="Whose work WORK is.")] = _USUAL.query_role,
    top: Annotated[
        int, typer.Option(min=1, metavar="K", help="Analyse this many of the screen's best.")
    ] = _USUAL.top,
    exhaustive: Annotated[
        bool, typer.Option("--exhaustive", help="Analyse every work, however long that takes.")
    ] = False,
    baseline: Annotated[
        int,
        typer.Option(
            min=0, metavar="N", help="Measure N unmatched works, 19 or more, to judge distances by."
        ),
    ] = _USUAL.baseline,
    as_json: AsJson = False,
    force: Force = False,
) -> None:
    """Search a portfolio for one work. A search that was stopped goes on where it left off.

    WORK is a file and PORTFOLIO a folder. With --case, a label and a portfolio's name serve too,
    and the case's prior art is used unless you say otherwise.
    """
    from forensics_app.cli.searching import Searching

    request = SearchRequest(settings, query_role, top, exhaustive, baseline)
    Searching(targets, layout, as_json, force).run(
        case, work, portfolio, request, reading, references
    )


@expand(targets=exports, layout=report_options)
def searches(
    path: CasePath,
    targets: dict[Form, Path],
    layout: ReportOptions,
    search: Annotated[
        str | None, typer.Argument(metavar="[SEARCH]", help="Show this one, such as S2.")
    ] = None,
    as_json: AsJson = False,
    force: Force = False,
) -> None:
    """List the searches made in a case, or show or export one. No model is loaded."""
    if targets and search is None:
        raise typer.BadParameter("name the search to export, such as S1.")
    number = None if search is None else search_id(search)

    from forensics_app.cli.searching import Searching
    from forensics_app.jobs.search_export import entry_json
    from forensics_app.store.case import Case

    with Case.open(path, write=bool(targets)) as case:
        if number is not None:
            Searching(targets, layout, as_json, force).present_stored(case, number)
        elif as_json:
            print_json([entry_json(one) for one in case.searches.select()])
        elif listed := case.searches.select():
            rows = (
                (s.label, f"{s.at:%Y-%m-%d %H:%M}", s.query, s.portfolio, f"{s.found:,}")
                for s in listed
            )
            table(("Search", "Time (UTC)", "Query", "Portfolio", "Files"), rows)
        else:
            say("The case has no searches yet.")
