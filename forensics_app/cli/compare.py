"""`forensics compare`."""

from pathlib import Path
from typing import Annotated

import typer

from forensics_app.cli.groups import expand
from forensics_app.cli.marks import TypedMarks, typed_marks
from forensics_app.cli.options import AsJson, model_settings, read_options, report_options
from forensics_app.records.report import ReportOptions
from forensics_app.records.request import Only, Request, Settings
from forensics_app.records.work import ReadOptions


def _file(text: str, metavar: str = "FILE") -> typer.models.OptionInfo:
    return typer.Option(help=text, metavar=metavar, readable=False)


@expand(settings=model_settings, reading=read_options, marks=typed_marks, layout=report_options)
def compare(
    settings: Settings,
    reading: ReadOptions,
    marks: tuple[TypedMarks, TypedMarks],
    layout: ReportOptions,
    a: Annotated[str | None, typer.Argument(metavar="A", help="The claimant's work.")] = None,
    b: Annotated[str | None, typer.Argument(metavar="B", help="The accused work.")] = None,
    pairs: Annotated[Path | None, _file("A table of pairs, headed a and b.")] = None,
    case: Annotated[Path | None, _file("Keep the works and the run here.", "CASE")] = None,
    pdf: Annotated[Path | None, _file("Write a report too.")] = None,
    only: Annotated[Only | None, typer.Option(help="Measure this alone.")] = None,
    as_json: AsJson = False,
) -> None:
    """Compare two works: distance, containment and descriptions.

    A work is a file or, with --case, the label of a work in the case.
    """
    if (b is None) if pairs is None else (a is not None):
        raise typer.BadParameter("give two works, or --pairs FILE alone.")
    if pairs is not None and marks != (TypedMarks(), TypedMarks()):
        raise typer.BadParameter("marks belong to one pair, so they cannot go with --pairs.")

    from forensics_app.cli.comparing import Comparing
    from forensics_app.intake.pairs import Pair, read_pairs

    comparing = Comparing(Request(settings, only), marks, reading, as_json, pdf, layout)
    if pairs is not None:
        comparing.run(case, read_pairs(pairs), pairs)
    elif a is not None and b is not None:
        comparing.run(case, [Pair(1, Path(a), Path(b), a, b)])
