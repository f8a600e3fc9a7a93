"""`forensics compare`."""

from dataclasses import replace
from pathlib import Path
from typing import Annotated

import typer

from forensics_app.cli.groups import expand
from forensics_app.cli.marks import TypedMarks, typed_marks
from forensics_app.cli.options import (
    AsJson,
    Force,
    model_settings,
    read_options,
    report_options,
    run_id,
)
from forensics_app.cli.references import TypedReferences, typed_references
from forensics_app.records.report import ReportOptions
from forensics_app.records.request import Only, Request, Settings
from forensics_app.records.work import ReadOptions


def _file(text: str, metavar: str = "FILE") -> typer.models.OptionInfo:
    return typer.Option(help=text, metavar=metavar, readable=False)


@expand(
    references=typed_references,
    settings=model_settings,
    reading=read_options,
    marks=typed_marks,
    layout=report_options,
)
def compare(
    references: TypedReferences,
    settings: Settings,
    reading: ReadOptions,
    marks: tuple[TypedMarks, TypedMarks],
    layout: ReportOptions,
    a: Annotated[str | None, typer.Argument(metavar="A", help="The claimant's work.")] = None,
    b: Annotated[str | None, typer.Argument(metavar="B", help="The accused work.")] = None,
    pairs: Annotated[Path | None, _file("A table of pairs, headed a and b.")] = None,
    rerun: Annotated[
        str | None, _file("Make a run of the case again, with its settings and marks.", "RUN")
    ] = None,
    case: Annotated[Path | None, _file("Keep the works and the run here.", "CASE")] = None,
    pdf: Annotated[Path | None, _file("Write a report too.")] = None,
    only: Annotated[Only | None, typer.Option(help="Measure this alone.")] = None,
    sensitivity: Annotated[
        bool, typer.Option("--sensitivity", help="Rerun over seeds and prompts, and say what held.")
    ] = False,
    as_json: AsJson = False,
    force: Force = False,
) -> None:
    """Compare two works: distance, containment and descriptions.

    A work is a file or, with --case, the label of a work in the case. The case's prior art and
    controls are used unless you say otherwise.
    """
    if (a is None) != (b is None) or sum(one is not None for one in (a, pairs, rerun)) != 1:
        raise typer.BadParameter("give two works, or --pairs FILE alone, or --rerun RUN alone.")
    is_marked = marks != (TypedMarks(), TypedMarks())
    if pairs is not None and is_marked:
        raise typer.BadParameter("marks belong to one pair, so they cannot go with --pairs.")
    if only == "distance" and references.prior_art is not None:
        raise typer.BadParameter("prior art has no bearing on a distance; leave out --only.")
    if references.controls_note and references.controls is None and case is None:
        raise typer.BadParameter("give the controls that --controls-note tells of.")
    if rerun is not None and (is_marked or only or replace(settings, device="auto") != Settings()):
        raise typer.BadParameter("--rerun keeps the run's settings and marks; leave yours out.")

    from forensics_app.cli.comparing import Comparing
    from forensics_app.intake.pairs import Pair, read_pairs

    request = Request(settings, only, sensitivity=sensitivity)
    comparing = Comparing(request, marks, references, reading, as_json, pdf, layout, force)
    if pairs is not None:
        comparing.run(case, read_pairs(pairs), pairs)
    elif a is not None and b is not None:
        comparing.run(case, [Pair(1, Path(a), Path(b), a, b)])
    elif rerun is not None and case is not None:
        comparing.rerun(case, run_id(rerun))
    else:
        raise typer.BadParameter("--rerun needs the case that holds the run: give --case.")
