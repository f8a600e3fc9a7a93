"""The report: `plan`, `disclosure`, `report`, `finalise` and `templates`; and `bundle`."""

from collections.abc import Callable, Iterable
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from forensics_app.cli.options import (
    AsJson,
    CasePath,
    Force,
    Output,
    Runs,
    argument,
    expand,
    listed,
    numbered,
    open_case,
    option,
    path_option,
    run_id,
    run_ids,
    search_id,
    typed_bates,
)
from forensics_app.cli.terminal import (
    heading,
    paragraph,
    print_json,
    say,
    showing_progress,
    table,
    warn,
    warn_each,
)
from forensics_app.records.codec import to_plain
from forensics_app.records.errors import ForensicsError
from forensics_app.records.plan import Blocker, Paper, Plan, ReportForm
from forensics_app.reporting.wording import count

if TYPE_CHECKING:
    from forensics_app.store.case import Case

Changes = dict[str, Any]
"""Fields of `Plan`."""

_FIXES = {
    "contents": "plan",
    "descriptions": "review",
    "elements": "elements",
    "opinions": "opinion",
    "profile": "profile",
}


def plan_options(
    form: Annotated[ReportForm | None, option("Report", "The kind of report.")] = None,
    runs: Annotated[
        list[str] | None,
        option("Report", "The runs to cite: R1,R3, all or none.", "--run", metavar="RUNS"),
    ] = None,
    searches: Annotated[
        list[str] | None,
        option("Report", "The searches to cite: S1, all or none.", "--search", metavar="SEARCHES"),
    ] = None,
    paper: Annotated[Paper | None, option("Report", "The paper size.")] = None,
    legend: Annotated[str | None, option("Report", "A confidentiality legend.")] = None,
    bates: Annotated[
        str | None, option("Report", "The first page's, such as ABC000017.", metavar="NUMBER")
    ] = None,
    logo: Annotated[
        str | None, option("Report", "A picture for the cover.", metavar="FILE")
    ] = None,
    templates: Annotated[
        str | None, option("Report", "A folder of your firm's templates.", metavar="DIR")
    ] = None,
) -> Changes:
    def absolute(name: str) -> str:
        return name and str(Path(name).absolute())

    typed: dict[str, tuple[Any, Callable[[Any], object]]] = {
        "form": (form, str),
        "runs": (runs or None, lambda labels: _chosen(labels, run_id)),
        "searches": (searches or None, lambda labels: _chosen(labels, search_id)),
        "paper": (paper, str),
        "legend": (legend, str.strip),
        "bates": (bates, lambda number: typed_bates(number) if number else None),
        "logo": (logo, absolute),
        "templates": (templates, absolute),
    }
    return {name: read(value) for name, (value, read) in typed.items() if value is not None}


def _chosen(typed: list[str], number: Callable[[str], int]) -> tuple[int, ...] | None:
    labels = [label.lower() for label in listed(typed)]
    if labels == ["all"]:
        return None
    return () if labels == ["none"] else tuple(dict.fromkeys(map(number, listed(typed))))


def _chosen_works(case: "Case", typed: list[str]) -> tuple[int, ...]:
    """Finds the named works. "All" means those there now, so a later one is never given unseen."""
    from forensics_app.jobs.details import named_work

    names = listed(typed)
    if [name.lower() for name in names] == ["all"]:
        return tuple(work.id for work in case.works.select())
    if [name.lower() for name in names] == ["none"]:
        return ()
    return tuple(dict.fromkeys(named_work(case, name).id for name in names))


@expand(changes=plan_options)
def plan(
    path: CasePath,
    changes: Changes,
    disclose: Annotated[
        list[str] | None,
        option(
            "Report",
            "Unused works to give in the report and the bundle: EX-5,EX-7, all or none.",
            metavar="WORKS",
        ),
    ] = None,
    as_json: AsJson = False,
) -> None:
    """Show or change what goes into the report, and see what blocks finalising it."""
    from forensics_app.jobs.finalise import blockers
    from forensics_app.jobs.planning import cited_labels, keep_plan, settled
    from forensics_app.jobs.shapes import blocker_json, plan_json, version_json

    with open_case(path, write=bool(changes or disclose)) as case:
        if disclose:
            changes = changes | {"disclose": _chosen_works(case, disclose)}
        if changes:
            keep_plan(case, replace(case.review.plan(), **changes))
        kept, waiting, versions = case.review.plan(), blockers(case), case.versions.select()
        cited = cited_labels(settled(case))
        disclosed = [case.works.get(work_id).label for work_id in kept.disclose]
    if as_json:
        shapes = {"blockers": map(blocker_json, waiting), "versions": map(version_json, versions)}
        lists = {name: list(some) for name, some in shapes.items()}
        print_json(plan_json(kept) | {"disclose": disclosed} | lists)
        return
    _show_plan(kept, cited, disclosed)
    heading("Before it can be finalised" if waiting else "It is ready for `forensics finalise`.")
    for blocker in waiting:
        paragraph(f"- {_blocker_line(blocker)}")
    if versions:
        heading("Final reports")
        rows = ((v.label, f"{v.at:%Y-%m-%d %H:%M}", v.plan.form, v.pdf_sha256) for v in versions)
        table(("Version", "Time (UTC)", "Form", "SHA-256 of the PDF"), rows)


def _blocker_line(blocker: Blocker) -> str:
    """Words a blocker, with the command that fixes it."""
    return f"{blocker.sentence} See `forensics {_FIXES[blocker.topic]}`."


def _show_plan(kept: Plan, cited: list[str], disclosed: list[str]) -> None:
    bates = kept.bates and f"{kept.bates.prefix}{kept.bates.start:0{kept.bates.width}}"
    facts = {"Form": kept.form, "Cites": ", ".join(cited) or "nothing", "Paper": kept.paper}
    more = {"Legend": kept.legend, "Bates": bates, "Logo": kept.logo, "Templates": kept.templates}
    more["Also discloses"] = ", ".join(disclosed)
    table((), [(name, value) for name, value in (facts | more).items() if value])


@expand(changes=plan_options)
def disclosure(path: CasePath, changes: Changes, as_json: AsJson = False) -> None:
    """Preview what the report and the bundle will hold, and what they withhold."""
    from forensics_app.jobs.disclosure import disclosure as disclosed

    with open_case(path, write=False) as case:
        found = disclosed(case, replace(case.review.plan(), **changes))
    if as_json:
        print_json([to_plain(one) for one in found])
        return
    rows = ((o.what, f"{o.count:,}", o.report or "WITHHELD", o.bundle or "WITHHELD") for o in found)
    table(("The case holds", "Count", "In the report", "In the bundle"), rows, wrap=True)


@expand(changes=plan_options)
def report(
    path: CasePath,
    out: Output,
    changes: Changes,
    version: Annotated[
        str | None, typer.Option(metavar="VERSION", help="A final report, such as V1.")
    ] = None,
    force: Force = False,
) -> None:
    """Write a draft of the report, or a final version, as PDF or DOCX. No model is loaded.

    A draft follows the case's plan. The options change it for this file alone.
    """
    if version is not None and changes:
        raise typer.BadParameter("a final version cannot be changed; give --version alone.")
    number = None if version is None else numbered(version, "V", "version")

    from forensics_app.jobs.finalise import export_version
    from forensics_app.jobs.report import export_report

    with open_case(path) as case, showing_progress() as progress:
        if number is not None:
            export_version(case, number, out, force=force)
            announce(out, ())
            return
        plan = replace(case.review.plan(), **changes)
        announce(out, export_report(case, out, plan, progress, force))
        if final := case.versions.select():
            warn(f"That is a draft. For the final report, add --version {final[-1].label}.", "Note")


@expand(changes=plan_options)
def finalise(
    path: CasePath,
    changes: Changes,
    out: Annotated[Path | None, path_option("Export it too.", "--out", "-o")] = None,
    force: Force = False,
) -> None:
    """Verify the case, and freeze the report as a numbered final version."""
    from forensics_app.jobs import finalise as job
    from forensics_app.jobs.output import FINAL, check_target
    from forensics_app.jobs.report import is_docx

    with open_case(path) as case, showing_progress() as progress:
        if out is not None:
            check_target(out, case, what=f"{FINAL} V{case.versions.next_id()}", force=force)
            is_docx(out)
        plan = replace(case.review.plan(), **changes)
        if waiting := job.blockers(case, plan):
            for blocker in waiting:
                warn(_blocker_line(blocker), "To do")
            raise ForensicsError(
                f"Nothing was finalised; see to the {count(len(waiting), 'thing')} above first."
            )
        version, warnings = job.finalise(case, plan, progress)
        warn_each(warnings)
        say(f"Finalised {version.label}. Its PDF has the SHA-256 {version.pdf_sha256}.")
        if out is not None:
            job.export_version(case, version.id, out, force=force)
            announce(out, ())


def bundle(path: CasePath, out: Output, runs: Runs = None, force: Force = False) -> None:
    """Write a ZIP file from which an opposing expert can recompute a report."""
    from forensics_app.jobs.bundle import export_bundle

    with open_case(path) as case, showing_progress() as progress:
        announce(out, export_bundle(case, out, run_ids(runs), progress, force=force))


def announce(written: Path, warnings: Iterable[str]) -> None:
    warn_each(warnings)
    say(f"Wrote {written}.")


def templates(
    folder: Annotated[Path, argument("DIR", "A new or empty folder.")],
    force: Force = False,
) -> None:
    """Copy out the report's templates, for your firm to change."""
    from forensics_app.reporting.templating import copy_templates

    copies = copy_templates(folder, force)
    say(f"Copied {len(copies)} templates to {folder}")
    say("Keep those that you change, and use them with `forensics plan CASE --templates DIR`.")
