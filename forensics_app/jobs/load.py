"""Works and results, out of a case. Nothing here loads a model."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial
from pathlib import Path

from forensics_app.intake.read import read_bytes
from forensics_app.records.case import WorkEntry
from forensics_app.records.errors import ForensicsError
from forensics_app.records.progress import Progress, silent
from forensics_app.records.regions import WorkMarks
from forensics_app.records.report import CitedComparison, Exhibit
from forensics_app.records.result import Comparison
from forensics_app.records.work import Origin, Work, WorkRef
from forensics_app.reporting.deferred import deferred
from forensics_app.store.case import Case
from forensics_app.store.faults import damaged
from forensics_app.store.originals import Unreachable, sha256_of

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
        if entry.link is not None:  # the kept form stands in for a file that is away, not altered
            with suppress(Unreachable):
                case.originals.check(work_id)
        return kept
    data = b"".join(case.originals.parts(work_id))
    work = read_bytes(data, entry.name, case.originals.choices(work_id), progress)
    if work.digest != digest:
        return replace(work, notes=(*work.notes, _READ_DIFFERENTLY))
    return work


def origin_of(case: Case, work_id: int) -> Origin:
    """What a browser saved beside a web page is looked for while the page is where it was."""
    entry, choices = case.works.get(work_id), case.originals.choices(work_id)
    try:
        data = b"".join(case.originals.parts(work_id))
    except Unreachable as fault:
        return Origin(b"", choices, fault=str(fault))
    paths = map(Path, case.works.facts(work_id).paths if entry.format == "HTML" else ())
    folder = next((path.parent for path in paths if sha256_of(path) == entry.sha256), None)
    return Origin(data, choices, folder)


def exhibit(entry: WorkEntry, work: Work | None = None) -> Exhibit:
    return Exhibit(
        name=entry.name,
        kind=entry.kind or "text",
        sha256=entry.sha256,
        label=entry.label,
        role="" if entry.role == "unassigned" else entry.role,
        title=entry.title,
        author=entry.author,
        source=entry.source,
        created=entry.created,
        published=entry.published,
        obtained=entry.obtained,
        work=work,
    )


def cite(
    a: Exhibit, b: Exhibit, result: Comparison, run: str = "", earlier: Sequence[Exhibit] = ()
) -> CitedComparison:
    """Sets a result beside its works, and beside what the model was given of them."""
    assert a.work is not None and b.work is not None
    if result.provenance.views:
        kept = {view.digest: view for view in result.views}
        sides = zip(result.provenance.views, (a.work, b.work), strict=True)
        given = [None if ref.digest == work.digest else kept[ref.digest] for ref, work in sides]
    else:
        marks = result.provenance.request.marks
        given = [_remade_view(a.work, marks.a), _remade_view(b.work, marks.b)]
    return CitedComparison(a, b, result, run, given[0], given[1], earlier=tuple(earlier))


def shown_beside(result: Comparison) -> list[WorkRef]:
    """The earlier works that a report shows beside the two."""
    if (found := result.filtration) is None:
        return []
    places = [one.earlier for one in found.precedents]
    places += [seen.earlier for fate in found.elements for seen in fate.closest[:1]]
    return list(dict.fromkeys(found.earlier[place].ref for place in places))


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
    made, views = result.provenance, []
    for entry, whole, ref in zip((run.a, run.b), (made.a, made.b), made.views, strict=False):
        if ref.digest != whole.digest:
            view = load(case, entry.id, ref.digest)
            views.append(replace(view, notes=(*view.notes, *ref.notes)) if ref.notes else view)
    return cite(a, b, replace(result, views=tuple(views)), run.label, earlier)


def finished_runs(case: Case) -> list[int]:
    return [run.id for run in case.runs.select() if not run.status]


def _remade_view(work: Work, marks: WorkMarks) -> Work | None:
    """Stands in for the view that method 1 did not store. None where it is the whole work."""
    from forensics_app.analysis.medium import view

    given = deferred(partial(view, work, marks))
    return None if given.digest == work.digest else given
