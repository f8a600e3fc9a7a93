"""`forensics cross`, and the showing of a stored schedule."""

from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from forensics_app.cli.batch import RayAddress, exports
from forensics_app.cli.options import (
    AsJson,
    Force,
    argument,
    ask_password,
    check_outside,
    expand,
    model_settings,
    open_or_create,
    path_option,
    read_options,
    report_options,
)
from forensics_app.cli.references import TypedReferences, read_references, typed_prior_art
from forensics_app.cli.terminal import (
    paragraph,
    print_json,
    say,
    showing_progress,
    table,
    warn,
    warn_each,
)
from forensics_app.jobs.output import SCHEDULE, check_target, made_from
from forensics_app.records.references import NO_REFERENCES, References
from forensics_app.records.report import ReportOptions
from forensics_app.records.request import Settings
from forensics_app.records.review import HitMark
from forensics_app.records.schedule import Schedule, ScheduleRequest
from forensics_app.records.search import Form
from forensics_app.records.work import ReadOptions
from forensics_app.reporting.wording import percent

if TYPE_CHECKING:
    from forensics_app.store.case import Case

_Targets = dict[Form, Path]


@expand(
    references=typed_prior_art,
    settings=model_settings,
    reading=read_options,
    targets=exports,
    layout=report_options,
)
def cross(
    claimant: Annotated[str, argument("CLAIMANT", "The claimant's works.")],
    accused: Annotated[str, argument("ACCUSED", "The files to search for them.")],
    references: TypedReferences,
    settings: Settings,
    reading: ReadOptions,
    targets: _Targets,
    layout: ReportOptions,
    case_path: Annotated[
        Path | None, path_option("Keep the works and the schedule here.", "--case", metavar="CASE")
    ] = None,
    exhaustive: Annotated[
        bool, typer.Option("--exhaustive", help="Examine every pair, however long that takes.")
    ] = False,
    top: Annotated[
        int | None, typer.Option(min=1, metavar="K", help="Limits nothing: every use has its row.")
    ] = None,
    ray: RayAddress = "",
    as_json: AsJson = False,
    force: Force = False,
) -> None:
    """Look for many works on every page of many files, and make a schedule of each use.

    Each side is a folder or a file. With --case, a portfolio's name and a label serve too, and the
    case's prior art is used. A search that was stopped goes on where it left off.
    """
    from forensics_app.jobs import cross as job
    from forensics_app.jobs.add import AddOptions
    from forensics_app.jobs.cross_export import export_unstored

    def prior_art(usual: References) -> References:
        chosen = read_references(case, references, reading, (), progress)(usual)
        for file in chosen.prior_art.unread if chosen.prior_art else ():
            warn(file.reason, "Not prior art")
        return chosen

    request, sides = ScheduleRequest(settings, exhaustive, ray), (Path(claimant), Path(accused))
    inputs = [*sides, *references.paths]
    with open_or_create(case_path) as case, showing_progress() as progress:
        job.require_sides(case, claimant, accused)
        what = SCHEDULE if case else made_from("schedule", sides)
        for target in targets.values():
            check_target(target, case, inputs, what, force)
            check_outside(target, inputs)
        if case is None:
            earlier = prior_art(NO_REFERENCES)
            found = job.cross_files(*sides, request, reading, ask_password, progress, earlier)
            _show(found, "", {}, as_json)
            for form, path in targets.items():
                written = found, path, form, ask_password, layout, inputs, what, force
                warn_each(export_unstored(*written))
                warn(str(path), "Wrote")
            return
        options = AddOptions("claimant", reading=reading, ask_password=ask_password)
        a = job.select_side(case, claimant, options, progress)
        b = job.select_side(case, accused, replace(options, role="accused"), progress)
        earlier = prior_art(job.usual_prior_art(case, a, b))
        job.begin(case, a, b, request, earlier)
        found = job.cross_case(case.path, a, b, request, earlier, progress)
        entry = job.keep(case, found, ask_password, progress)
        present(case, entry.id, targets, layout, as_json, force)


def present(
    case: "Case", number: int, targets: _Targets, layout: ReportOptions, as_json: bool, force: bool
) -> None:
    """Shows a stored schedule, and exports it."""
    from forensics_app.jobs.cross_export import export_schedule

    label = case.searches.get(number).label
    for target in targets.values():
        check_target(target, case, (), SCHEDULE, force, [label])
    _show(case.searches.schedule(number), label, case.review.hit_marks(number), as_json)
    for form, path in targets.items():
        warn_each(export_schedule(case, number, path, form, options=layout, force=force))
        warn(str(path), "Wrote")


def print_rows(schedule: Schedule, marks: Mapping[int, HitMark]) -> None:
    from forensics_app.reporting import schedule_wording as words

    said = {n: ": ".join(filter(None, (one.relevance, one.reason))) for n, one in marks.items()}
    rows = (
        (
            *(str(number), words.cited(use.a), words.cited(use.b), words.finding(use)),
            *(percent(use.a.share), percent(use.b.share)),
            *([said.get(number, "")] if marks else []),
        )
        for number, use in enumerate(schedule.uses, 1)
    )
    headings = "Row", "A, the claimant’s", "B, the accused", "Finding", "Of A", "Of B"
    table((*headings, "Your mark") if marks else headings, rows)


def _show(schedule: Schedule, label: str, marks: Mapping[int, HitMark], as_json: bool) -> None:
    from forensics_app.jobs.cross_export import schedule_json
    from forensics_app.reporting import schedule_wording as words
    from forensics_app.validation.published import published_results

    for one in (*schedule.claimant.left_out, *schedule.accused.left_out):
        if one.outcome == "failed":
            named = one.work.name in one.reason
            warn(one.reason if named else f"{one.work.name}: {one.reason}", "Skipped")
    if as_json:
        print_json(schedule_json(schedule, label))
    else:
        if schedule.uses:
            print_rows(schedule, marks)
            say()
        for sentence in words.found_sentence(schedule), *words.counts_sentences(schedule):
            paragraph(sentence)
        paragraph(words.without_rows_sentence(schedule))
        paragraph(" ".join((words.BASIS, *words.rate_sentences(schedule, published_results()))))
        paragraph(label and f"Stored as search {label}.")
    warn_each(schedule.cautions)
