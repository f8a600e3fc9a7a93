"""`forensics compare`."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from forensics_app.cli.marks import TypedMarks, typed_marks
from forensics_app.cli.options import (
    AsJson,
    Force,
    argument,
    ask_password,
    check_outside,
    expand,
    model_settings,
    open_case,
    open_or_create,
    path_option,
    read_options,
    report_options,
    run_id,
)
from forensics_app.cli.references import TypedReferences, read_references, typed_references
from forensics_app.cli.runs import show_run
from forensics_app.cli.terminal import print_json, say, showing_progress, warn, warn_each
from forensics_app.intake.pairs import Pair, read_pairs
from forensics_app.jobs.shapes import SCHEMA_VERSION
from forensics_app.records.case import Role
from forensics_app.records.errors import ForensicsError
from forensics_app.records.references import References
from forensics_app.records.regions import Marks
from forensics_app.records.report import CitedComparison, ReportOptions
from forensics_app.records.request import Only, Request, Settings
from forensics_app.records.survey import Survey
from forensics_app.records.work import ReadOptions

if TYPE_CHECKING:
    from forensics_app.jobs.compare import Side
    from forensics_app.store.case import Case

_Task = tuple["Side", "Side", Request, References, Survey | None]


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
    a: Annotated[str | None, argument("A", "The claimant's work.")] = None,
    b: Annotated[str | None, argument("B", "The accused work.")] = None,
    pairs: Annotated[Path | None, path_option("A table of pairs, headed a and b.")] = None,
    rerun: Annotated[
        str | None,
        path_option("Make a run of the case again, with its settings and marks.", metavar="RUN"),
    ] = None,
    case_path: Annotated[
        Path | None, path_option("Keep the works and the run here.", "--case", metavar="CASE")
    ] = None,
    pdf: Annotated[Path | None, path_option("Write a report too.")] = None,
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
    if references.controls_note and references.controls is None and case_path is None:
        raise typer.BadParameter("give the controls that --controls-note tells of.")
    if rerun is not None and (is_marked or only or replace(settings, device="auto") != Settings()):
        raise typer.BadParameter("--rerun keeps the run's settings and marks; leave yours out.")
    if rerun is not None and case_path is None:
        raise typer.BadParameter("--rerun needs the case that holds the run: give --case.")
    number = None if rerun is None else run_id(rerun)

    from forensics_app.jobs.add import AddOptions
    from forensics_app.jobs.analyse import analyse
    from forensics_app.jobs.compare import (
        Side,
        best_parts,
        choose_side,
        keep,
        stored_survey,
        usual_references,
    )
    from forensics_app.jobs.output import DRAFT, check_target, made_from
    from forensics_app.jobs.planning import plan_for
    from forensics_app.jobs.references import rerun_of
    from forensics_app.jobs.report import export_report, export_without_case

    def side(typed: str, path: Path, role: Role) -> Side:
        options = AddOptions(role, reading=reading, ask_password=ask_password)
        return choose_side(case, typed, path, options, progress)

    def typed_tasks() -> Iterator[_Task]:
        """A table's pair that cannot be read is skipped. A fault of the model ends them all."""
        choose = None
        for pair in typed_pairs:
            try:
                a, b = side(pair.a_text, pair.a, "claimant"), side(pair.b_text, pair.b, "accused")
            except ForensicsError as fault:
                if pairs is None:
                    raise
                warn(f"line {pair.line}: {fault}", "Skipped")
                if as_json:  # so that the lines still answer to the pairs
                    print_json({"schema_version": SCHEMA_VERSION, "error": str(fault)})
                continue
            marked = Marks(marks[0].on(a.work), marks[1].on(b.work))
            # After the first pair is read, so that a mistyped name adds no folder to the case.
            choose = choose or read_references(case, references, reading, typed_pairs, progress)
            request = Request(settings, only, marks=marked, sensitivity=sensitivity)
            a, b, survey = best_parts(a, b, request, progress)
            yield a, b, request, choose(usual_references(case, a, b)), survey
        if choose is None:
            raise ForensicsError(f"No pair of {pairs} could be read; fix those named above.")

    def rerun_task(case: "Case", number: int) -> _Task:
        """The run's own prior art and controls serve, where no others were asked for."""
        run, (a, b, request, usual) = case.runs.get(number), rerun_of(case, number)
        moved = replace(request.settings, device=settings.device)
        request = replace(request, settings=moved, sensitivity=sensitivity)
        chosen = read_references(case, references, reading, (), progress)(usual)
        return Side(a, run.a), Side(b, run.b), request, chosen, stored_survey(case, number)

    typed_pairs = [] if a is None or b is None else [Pair(1, Path(a), Path(b), a, b)]
    if pairs is not None:
        typed_pairs = list(read_pairs(pairs))
    works = [path for pair in typed_pairs for path in (pair.a, pair.b)]
    inputs = [*works, *references.paths, *([pairs] if pairs else [])]
    opening = open_case(case_path) if case_path and rerun else open_or_create(case_path)
    with opening as case, showing_progress() as progress:
        what = DRAFT if case else made_from("report", works)
        if pdf is not None:
            check_target(pdf, case, inputs, what, force)
            check_outside(pdf, references.paths)
        tasks = [rerun_task(case, number)] if case and number is not None else typed_tasks()
        stored, unstored = [], []
        for done, (side_a, side_b, request, chosen, survey) in enumerate(tasks):
            result = analyse(side_a.work, side_b.work, request, progress, chosen, survey)
            cited = keep(case, side_a, side_b, result, chosen)
            _show_notes(cited, (side_a, side_b), references)
            if done and not as_json:
                say()
            show_run(result, (cited.a.label, cited.b.label), cited.run, as_json)
            if case is not None:
                stored.append(run_id(cited.run))
            elif pdf is not None:
                unstored.append(cited)
        if pdf is None:
            return
        if case is not None:
            warn_each(export_report(case, pdf, plan_for(layout, stored), progress, force))
        else:
            warn_each(export_without_case(unstored, pdf, layout, progress, inputs, what, force))
        warn(str(pdf), "Report")


def _show_notes(cited: CitedComparison, sides: Iterable["Side"], typed: TypedReferences) -> None:
    if typed.controls is not None and cited.result.controls is None:
        warn("There is no distance, layout or order of events to rank among controls.", "Note")
    if typed.prior_art is not None and cited.result.filtration is None:
        warn("Prior art has no bearing on a distance, and was not used.", "Note")
    for side in sides:
        warn_each((*side.work.notes, *side.notes), "Note", side.work.citation)
    if cited.a.role == "accused" and cited.b.role == "claimant":
        warn("A is the accused work here and B the claimant’s; the usual order is the reverse.")
