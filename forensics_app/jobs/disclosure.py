"""What a report and a bundle give away of a case, and what they withhold."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import replace

from forensics_app.jobs.elements import proposals
from forensics_app.jobs.planning import settled
from forensics_app.jobs.review import checks
from forensics_app.jobs.scope import LogEntry, Scope
from forensics_app.records.plan import Disclosed, Plan, Version
from forensics_app.records.review import Opinions, Profile
from forensics_app.records.uses import ScheduleEntry
from forensics_app.store.case import Case
from forensics_app.store.log import PRIVATE_ACTIONS


def disclosure(
    case: Case, plan: Plan | None = None, run_ids: Sequence[int] | None = None
) -> list[Disclosed]:
    """Previews the plan's report, and a bundle of the case or of the chosen runs.

    A kind of thing that the case has none of is left out.
    """
    plan = settled(case, plan)
    report = Scope(case, plan)
    bundle = report if run_ids is None else Scope(case, plan, run_ids)
    rows = [
        *_works(report, bundle),
        *_results(case, plan, bundle),
        *_review(case, plan, bundle.final_report[0]),
        *_private(case),
        *_custody(report, bundle),
    ]
    if plan.form == "memo":
        rows = [replace(row, report=row.report and "In brief, or not at all") for row in rows]
    return [row for row in rows if row.count]


def _tallied(fates: Iterable[tuple[str, str, str]]) -> list[Disclosed]:
    """One row for all that are of one kind and fare alike in both exports."""
    return [Disclosed(what, n, *fate) for (what, *fate), n in Counter(fates).items()]


def _works(report: Scope, bundle: Scope) -> list[Disclosed]:
    shown, listed = "Pictures, thumbnails and passages", "Listed, or counted if many"
    final, chosen = bundle.final_report[0], report.works.keys() - report.used
    given = len(bundle.works)
    others, as_final = len(report.works) - given, f"Only as {final.label} has them" if final else ""
    return [
        Disclosed("Original files", given, shown, "Byte for byte"),
        Disclosed("Works’ names, details and hashes", given, listed, "Listed"),
        Disclosed("Of those, unused works that you chose", len(chosen), listed, "Byte for byte"),
        Disclosed("Works that only other runs and searches used", others, listed, as_final),
        Disclosed("Works that nothing has used", report.withheld_works, "", ""),
    ]


def _results(case: Case, plan: Plan, bundle: Scope) -> list[Disclosed]:
    whole = "In full"
    bundled = {run.label for run in bundle.runs} | {search.label for search in bundle.searches}
    fates = []
    views = Counter(case.runs.with_views())
    for run in case.runs.select():
        is_cited = run.id in (plan.runs or ())
        given = "Described" if is_cited else "", whole if run.label in bundled else ""
        fates += [("Parts and selections that the model was given", *given)] * views[run.id]
        fate = ("Cited runs", whole) if is_cited else ("Other runs", "Listed, with results")
        fates.append((*fate, whole if run.label in bundled else "Listed"))
    for search in case.searches.select():
        is_cited = search.id in (plan.searches or ())
        fate = "Cited searches", "Counts and top hits"
        if isinstance(search, ScheduleEntry):
            fate = "Cited schedules", "Every row, with its pictures"
        fate = fate if is_cited else ("Other searches", "Listed")
        fates.append((*fate, whole if search.label in bundled else "Listed"))
    asked = Disclosed(
        "Descriptions that you asked about", len(case.questions.select()), "Listed", whole
    )
    return [*_tallied(sorted(fates)), asked]


def _review(case: Case, plan: Plan, final: Version | None) -> list[Disclosed]:
    pairs = {(run.a.id, run.b.id): run.id for run in case.runs.select()}
    cited = {(run.a.id, run.b.id): run.id for run in map(case.runs.get, plan.runs or ())}
    printed = {
        (run.a.id, run.b.id, check.claim, check.text, check.passages)
        for run in map(case.runs.get, plan.runs or ())
        for check in checks(case, run.id)
        if check.verdict
    }
    verdicts = sum(len(case.review.verdicts(run_id)) for run_id in pairs.values())
    charts = {pair: case.review.chart(run_id) for pair, run_id in pairs.items()}
    elements = sum(len(charts[pair].elements) for pair in cited)
    marks = sum(case.review.marks_made(search.id) for search in case.searches.select())
    cited_marks = sum(len(case.review.hit_marks(search_id)) for search_id in plan.searches or ())
    uncited = (
        max(verdicts - len(printed), 0)
        + (sum(len(chart.elements) for chart in charts.values()) - elements)
        + max(marks - cited_marks, 0)
    )
    open_proposals = sum(len(proposals(case, run_id)) for run_id in cited.values())
    versions = case.versions.select()
    as_earlier = f"Only as {final.label} has them" if final else ""
    as_final = as_earlier or ("" if plan.form == "memo" else "Once a final report has them")
    return [
        Disclosed("Verdicts, with the rejections’ reasons", len(printed), "Printed", as_final),
        Disclosed("Elements of the chart", elements, "Printed", as_final),
        Disclosed("Marks on hits and rows", cited_marks, "Printed", as_final),
        Disclosed("Opinions", int(case.review.opinions() != Opinions()), "Printed", as_final),
        Disclosed("Profile", int(case.review.profile() != Profile()), "Printed", as_final),
        Disclosed("Review of what is not cited", uncited, "", as_earlier),
        Disclosed("Open proposals", open_proposals, "In a draft alone", ""),
        Disclosed("Struck proposals", sum(len(one.struck) for one in charts.values()), "", ""),
        Disclosed(
            "Final reports",
            len(versions),
            "Listed",
            f"Listed; {final.label} in full" if final else "Listed",
        ),
    ]


def _private(case: Case) -> list[Disclosed]:
    works = case.works.select()
    return [
        Disclosed("Notes", len(case.notes.select()), "", ""),
        Disclosed("Tags", sum(len(work.tags) for work in works), "", ""),
        Disclosed("The folders that works came from", len(works), "", ""),
        Disclosed("Names of files that could not be read", len(case.unread_files()), "", ""),
    ]


def _custody(report: Scope, bundle: Scope) -> list[Disclosed]:
    def fate(printed: LogEntry, bundled: LogEntry) -> tuple[str, str, str]:
        given = "In words" if bundled.detail else "Time, user and kind"
        if printed.detail:
            return (
                "Custody entries on the evidence",
                "Listed",
                "In full" if bundled.is_whole else given,
            )
        return (
            "Custody entries on your own work, unused files and earlier details",
            "Their number",
            given,
        )

    is_edited = any(
        e.stored["action"] in (*PRIVATE_ACTIONS, "edit") and not e.detail for e in report.log
    )
    earlier = Disclosed("Earlier wordings and drafts", int(is_edited), "", "")
    return [earlier, *_tallied(sorted(map(fate, report.log, bundle.log)))]
