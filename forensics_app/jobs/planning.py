"""A report's plan, checked against the case."""

import os
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from forensics_app.intake.read import load_bytes
from forensics_app.records.case import Run
from forensics_app.records.errors import ForensicsError
from forensics_app.records.plan import Plan
from forensics_app.records.report import ReportOptions
from forensics_app.records.search import SearchEntry
from forensics_app.store.case import Case


def settled(case: Case, plan: Plan | None = None) -> Plan:
    """The plan, or else the case's own, with each run and search that it cites named once."""
    plan = plan or case.review.plan()
    for run in map(case.runs.get, plan.runs or ()):
        if run.status:
            raise ForensicsError(f"{run.label} has no result ({run.status}); choose another run.")
    runs = _standing_runs(case) if plan.runs is None else plan.runs
    chosen = plan.searches
    searches = _standing_searches(case) if chosen is None else map(case.searches.get, chosen)
    ids = (search.id for search in searches)
    return replace(plan, runs=tuple(dict.fromkeys(runs)), searches=tuple(dict.fromkeys(ids)))


def _standing_runs(case: Case) -> list[int]:
    """A rerun takes the place of the runs before it of the same works and regions, unless it
    asks for less."""
    standing: dict[object, list[Run]] = {}
    for run in case.runs.select():
        if not run.status:
            marks, only = run.request.marks, run.request.only
            earlier = standing.setdefault((run.a.id, run.b.id, marks.a.region, marks.b.region), [])
            earlier[:] = [*(one for one in earlier if only and one.request.only != only), run]
    return [run.id for runs in standing.values() for run in runs]


def _standing_searches(case: Case) -> list[SearchEntry]:
    latest = {(type(one), one.query, one.portfolio): one for one in case.searches.select()}
    return list(latest.values())


def keep_plan(case: Case, plan: Plan) -> None:
    """Saves the plan, checking only what is new in it: a lost logo blocks no other change."""
    from forensics_app.reporting.assets import read_logo
    from forensics_app.reporting.templating import check_templates

    settled(case, plan)
    before = case.review.plan()
    if plan.logo != before.logo and (logo := layout(Plan(logo=plan.logo)).logo) is not None:
        read_logo(logo, Path(plan.logo).name)
    if plan.templates not in ("", before.templates):
        layout(Plan(templates=plan.templates))
        check_templates(Path(plan.templates))
    case.review.save_plan(plan)


def cited_labels(plan: Plan) -> list[str]:
    return [*(f"R{n}" for n in plan.runs or ()), *(f"S{n}" for n in plan.searches or ())]


def require_contents(plan: Plan) -> None:
    """Refuses a `settled` plan that cites nothing of what its form needs."""
    if plan.form == "portfolio" and not plan.searches:
        raise ForensicsError("A portfolio report cites a search; make or choose one first.")
    if not cited_labels(plan):
        raise ForensicsError(
            "There is no comparison to report; compare two works, or choose a run or a search."
        )


def layout(plan: Plan, draft: bool = True) -> ReportOptions:
    """Turns a plan into the report's options, reading its logo from disk."""
    if plan.templates and not os.path.isdir(plan.templates):  # noqa: PTH112
        raise ForensicsError(
            f"The folder of templates {plan.templates} is not there; choose another, or none."
        )
    if plan.logo and not os.path.isfile(plan.logo):  # noqa: PTH113
        raise ForensicsError(f"The logo {plan.logo} is not there; choose another, or none.")
    logo = load_bytes(Path(plan.logo)) if plan.logo else None
    templates = Path(plan.templates) if plan.templates else None
    return ReportOptions(plan.paper, draft, plan.legend, plan.bates, plan.form, logo, templates)


def plan_for(options: ReportOptions, run_ids: Sequence[int]) -> Plan:
    """For a report of these runs alone, whatever the case's plan is."""
    return Plan(options.form, tuple(run_ids), (), options.paper, options.legend, options.bates)
