"""Drafts of the report, from stored results alone."""

from collections.abc import Sequence
from dataclasses import replace
from datetime import UTC, datetime
from pathlib import Path

from forensics_app.jobs.gather import gather
from forensics_app.jobs.output import DRAFT, exporting, replacing
from forensics_app.jobs.planning import cited_labels, layout, require_contents, settled
from forensics_app.jobs.redaction import redacted_result
from forensics_app.jobs.review import cited_descriptions
from forensics_app.jobs.verify import require_unchanged
from forensics_app.records.errors import ForensicsError
from forensics_app.records.plan import Plan
from forensics_app.records.progress import Progress, Step, silent
from forensics_app.records.report import CitedComparison, ReportContent, ReportOptions
from forensics_app.store.case import Case
from forensics_app.validation.published import published_results

_DEFAULTS = ReportOptions()


def export_report(
    case: Case,
    path: Path | str,
    plan: Plan | None = None,
    progress: Progress = silent,
    force: bool = False,
) -> tuple[str, ...]:
    """A draft, by the plan or else by the case's own. Returns warnings for the user."""
    plan, path = settled(case, plan), Path(path)
    require_contents(plan)
    with exporting(case, path, DRAFT, cited_labels(plan), draft=True, force=force) as partial:
        docx, options = is_docx(path), layout(plan)
        unreachable = require_unchanged(case, progress).unreachable
        content = replace(gather(case, plan, progress), hashes_verified=not unreachable)
        return (*unreachable, *write_report(content, partial, options, docx, progress))


def preview_report(case_path: Path, path: Path, progress: Progress = silent) -> tuple[str, ...]:
    """A draft PDF to look at. It only reads the case, and so is neither verified nor logged."""
    with Case.open(case_path, write=False) as case:
        plan = settled(case)
        require_contents(plan)
        content = gather(case, plan, progress, quick=True)
        return write_report(content, path, layout(plan), False, progress)


def export_without_case(
    comparisons: Sequence[CitedComparison],
    path: Path,
    options: ReportOptions = _DEFAULTS,
    progress: Progress = silent,
    inputs: Sequence[Path] = (),
    what: str = "",
    force: bool = False,
) -> tuple[str, ...]:
    flagged = (
        replace(
            c, result=redacted_result(c.result), checks=(*cited_descriptions(c.result).values(),)
        )
        for c in comparisons
    )
    content = ReportContent(tuple(flagged), datetime.now(UTC), validation=published_results())
    with replacing(path, inputs, what, force) as partial:
        return write_report(content, partial, options, False, progress)


def is_docx(path: Path) -> bool:
    """Any name but a PDF's or a DOCX's is refused."""
    if path.suffix.lower() not in (".pdf", ".docx"):
        raise ForensicsError(f"A report cannot be written as {path.name}; end it in .pdf or .docx.")
    return path.suffix.lower() == ".docx"


def write_report(
    content: ReportContent, path: Path, options: ReportOptions, docx: bool, progress: Progress
) -> tuple[str, ...]:
    """The writers are imported here, since WeasyPrint takes seconds to load."""
    progress(Step("Writing the report for Word" if docx else "Writing the report"))
    if docx:
        from forensics_app.reporting.word.document import write_docx

        return write_docx(content, path, options)
    from forensics_app.reporting.pdf import write_pdf

    return write_pdf(content, path, options)
