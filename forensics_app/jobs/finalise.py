"""What stands between a draft and a final report, and the final report itself."""

import tempfile
from collections.abc import Callable, Iterator
from dataclasses import asdict, replace
from functools import partial
from pathlib import Path
from typing import Any

from forensics_app.jobs.gather import gather
from forensics_app.jobs.output import FINAL, exporting
from forensics_app.jobs.planning import layout, require_contents, settled
from forensics_app.jobs.report import is_docx, write_report
from forensics_app.jobs.review import checks
from forensics_app.jobs.scope import Scope
from forensics_app.jobs.shapes import elements_json
from forensics_app.jobs.verify import failed_check, require_unchanged
from forensics_app.records.codec import to_plain
from forensics_app.records.errors import ForensicsError
from forensics_app.records.plan import Blocker, Plan, ReportForm, Version
from forensics_app.records.progress import Progress, silent
from forensics_app.records.report import ReportContent
from forensics_app.reporting.wording import count, series
from forensics_app.store.case import Case

_RULE_26 = ("text", "instructions", "qualifications", "publications", "testimony", "pay")
_PART_35 = ("text", "summary", "instructions", "qualifications", "range_of_opinion")
_NEEDED: dict[ReportForm, tuple[str, ...]] = {
    "us": _RULE_26,
    "portfolio": _RULE_26,
    "england-wales": (*_PART_35, "duty", "truth"),
    "memo": ("summary",),
}
_MISSING = {
    "text": "The opinions have not been written.",
    "summary": "The summary of the opinions has not been written.",
    "instructions": "The profile lacks your instructions.",
    "qualifications": "The profile lacks your qualifications.",
    "publications": "The profile lacks your publications of the last ten years, or “None.”",
    "testimony": "The profile lacks your testimony of the last four years, or “None.”",
    "pay": "The profile lacks your pay for the study and testimony.",
    "range_of_opinion": "The profile lacks the range of opinion.",
    "duty": "The profile lacks the statement of your duty to the court.",
    "truth": "The profile lacks the statement of truth.",
}


def blockers(case: Case, plan: Plan | None = None) -> list[Blocker]:
    """Empty when the report can be finalised."""
    plan, found = settled(case, plan), list[Blocker]()
    requirements: dict[str, Callable[[], object]] = {
        "": partial(require_contents, plan),
        "logo": partial(layout, Plan(logo=plan.logo)),
        "templates": partial(layout, Plan(templates=plan.templates)),
    }
    for field, require in requirements.items():
        try:
            require()
        except ForensicsError as fault:
            found.append(Blocker("contents", str(fault), field=field))
    return [*found, *_unreviewed(case, plan), *_unwritten(case, plan.form)]


def finalise(
    case: Case, plan: Plan | None = None, progress: Progress = silent
) -> tuple[Version, tuple[str, ...]]:
    """Verifies the case, then freezes the report as PDF and DOCX. Returns warnings too."""
    with case.transaction():  # fails now, not after the work, if the case cannot be written
        head, plan = case.log.head(), settled(case, plan)
        if waiting := blockers(case, plan):
            raise ForensicsError(
                f"The report cannot be finalised, with {count(len(waiting), 'thing')} still to do. "
                f"The first: {waiting[0].sentence}"
            )
    if unreachable := require_unchanged(case, progress).unreachable:
        raise ForensicsError(f"Finalising checks every original, but {unreachable[0]}")
    draft = gather(case, plan, progress)
    content = replace(
        draft,
        hashes_verified=True,
        version=case.versions.next_id(),
        chain_head=head,
    )
    options = layout(plan, draft=False)
    warnings = [
        f"The chart of {cited.run} is empty, so the final report shows none of its elements; "
        "accept those that you rely on, and finalise again."
        for cited in content.comparisons
        if cited.result.elements and cited.proposals and not cited.elements
    ]
    # Beside the case: the system's temporary folder is no place for a confidential report.
    with tempfile.TemporaryDirectory(prefix=".final-", dir=case.path.parent) as folder:
        # Word first, so that a missing pandoc is said before the long work.
        files = Path(folder, "report.docx"), Path(folder, "report.pdf")
        for file in files:
            warnings += write_report(content, file, options, is_docx(file), progress)
        docx, pdf = (file.read_bytes() for file in files)
    review = _review_json(content) | {"works": list(Scope(case, plan).works)}
    version = case.versions.add(content.date, head, plan, review, pdf, docx)
    return version, tuple(dict.fromkeys(warnings))


def export_version(case: Case, version_id: int, path: Path | str, force: bool = False) -> None:
    """The same bytes every time. The suffix chooses PDF or DOCX."""
    version, path = case.versions.get(version_id), Path(path)
    what, is_private = f"{FINAL} {version.label}", version.plan.form == "memo"
    with exporting(case, path, what, (), draft=is_private, force=force) as unfinished:
        docx = is_docx(path)
        if not case.agrees_with_log():
            raise failed_check(case)
        unfinished.write_bytes(case.versions.document(version, docx))


def _unreviewed(case: Case, plan: Plan) -> Iterator[Blocker]:
    charted = set()
    for run in map(case.runs.get, plan.runs or ()):
        if ids := [check.id for check in checks(case, run.id) if check.verdict is None]:
            named = series(ids if len(ids) < 7 else [*ids[:5], f"{len(ids) - 5} more"])
            sentence = f"{run.label} has {count(len(ids), 'description')} to review: {named}."
            yield Blocker("descriptions", sentence, run.id, ids[0])
        if (run.a.id, run.b.id) not in charted:
            charted.add((run.a.id, run.b.id))
            elements = enumerate(case.review.chart(run.id).elements, 1)
            if bare := [str(number) for number, element in elements if not element.reason.strip()]:
                which = f"{'elements' if len(bare) > 1 else 'element'} {series(bare)}"
                sentence = f"The chart of {run.label} gives no reason for {which}."
                yield Blocker("elements", sentence, run.id)


def _unwritten(case: Case, form: ReportForm) -> Iterator[Blocker]:
    opinions = asdict(case.review.opinions())
    written = opinions | asdict(case.review.profile())
    for name in _NEEDED[form]:
        if not written[name].strip():
            yield Blocker("opinions" if name in opinions else "profile", _MISSING[name], field=name)
    if not case.matter.get().analyst.strip():
        yield Blocker("profile", "The analyst who signs the report is not named.", field="analyst")


def _review_json(content: ReportContent) -> dict[str, Any]:
    """For the bundle. The analyst's prose is in the report alone, as far as its form prints it."""
    runs = [
        {
            "run": cited.run,
            "descriptions": [to_plain(check) for check in cited.checks],
            "elements": elements_json(cited.elements),
        }
        for cited in content.comparisons
    ]
    searches = [
        {"search": cited.content.label, "marks": [to_plain(mark) for mark in cited.marks]}
        for cited in content.searches
    ]
    searches += [
        {"search": cited.label, "marks": [to_plain(mark) for mark in cited.marks.values()]}
        for cited in content.schedules
    ]
    return {"runs": runs, "searches": searches}
