"""Works and results, out of a case. Nothing here loads a model."""

from collections.abc import Callable, Sequence
from dataclasses import replace

from forensics_app.intake.read import read_bytes
from forensics_app.records.case import WorkEntry
from forensics_app.records.errors import ForensicsError
from forensics_app.records.progress import Progress, silent
from forensics_app.records.regions import WorkMarks
from forensics_app.records.report import CitedComparison, Exhibit
from forensics_app.records.result import Comparison
from forensics_app.records.work import Work, WorkRef
from forensics_app.store.case import Case
from forensics_app.store.faults import damaged

_READ_DIFFERENTLY = (
    "This installation reads the file a little differently from the one that added it to the case."
)


def load_work(case: Case, work_id: int, progress: Progress = silent) -> Work:
    """Checked against its hash, so a changed file is never analysed or shown."""
    entry, digest = case.works.get(work_id), case.originals.digest(work_id)
    if entry.role == "supporting" or digest is None:
        raise ForensicsError(
            f"{entry.label} ({entry.name}) is a supporting exhibit, which is never analysed; "
            "choose a work."
        )
    if (kept := case.originals.analysed(work_id, digest)) is not None:
        return kept
    data = b"".join(case.originals.parts(work_id))
    work = read_bytes(data, entry.name, case.originals.choices(work_id), progress)
    if work.digest != digest:
        return replace(work, notes=(*work.notes, _READ_DIFFERENTLY))
    return work


def exhibit(entry: WorkEntry, work: Work | None = None) -> Exhibit:
    return Exhibit(
        name=entry.name,
        kind=entry.kind or "text",
        sha256=entry.sha256,
        label=entry.label,
        role="" if entry.role == "unassigned" else entry.role,
        title=entry.title,
        source=entry.source,
        created=entry.created,
        published=entry.published,
        obtained=entry.obtained,
        work=work,
    )


def cite(
    a: Exhibit, b: Exhibit, result: Comparison, run: str = "", earlier: Sequence[Exhibit] = ()
) -> CitedComparison:
    marks = result.provenance.request.marks
    given = _seen(a.work, marks.a), _seen(b.work, marks.b)
    return CitedComparison(a, b, result, run, *given, earlier=tuple(earlier))


def shown_beside(result: Comparison) -> list[WorkRef]:
    """The earlier works that a report shows beside the two."""
    if (found := result.filtration) is None:
        return []
    return list(dict.fromkeys(found.earlier[one.earlier].ref for one in found.precedents))


def analysed_work(case: Case, work_id: int, digest: str) -> Work:
    """A work in the very form in which a run analysed it."""
    if (work := case.originals.analysed(work_id, digest)) is None:
        raise damaged(case.path, f"lacks what was analysed of {case.works.get(work_id).label}")
    return work


def cited_run(
    case: Case, run_id: int, load: Callable[[Case, int, str], Work] = analysed_work
) -> CitedComparison:
    """Pass a cached `load` to share the works between many runs."""
    run, result = case.runs.get(run_id), case.runs.result(run_id)
    a = exhibit(run.a, load(case, run.a.id, result.provenance.a.digest))
    b = exhibit(run.b, load(case, run.b.id, result.provenance.b.digest))
    wanted, earlier = {ref.sha256 for ref in shown_beside(result)}, []
    for work_id, digest in case.runs.others(run_id).items() if wanted else ():
        if (entry := case.works.get(work_id)).sha256 in wanted:
            earlier.append(exhibit(entry, load(case, work_id, digest)))
    return cite(a, b, result, run.label, earlier)


def finished_runs(case: Case) -> list[int]:
    return [run.id for run in case.runs.select() if not run.status]


def _seen(work: Work | None, marks: WorkMarks) -> Work | None:
    from forensics_app.analysis.medium import view

    assert work is not None
    given = view(work, marks)
    return None if given.digest == work.digest else given
