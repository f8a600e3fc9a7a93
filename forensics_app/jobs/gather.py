"""Everything that a report prints, out of a case. `Scope` says what may be in it."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import replace
from datetime import UTC, datetime
from functools import cache, partial

from PIL import Image

from forensics_app.jobs.cross_export import cited_schedule
from forensics_app.jobs.elements import proposals
from forensics_app.jobs.load import analysed_work, cited_run, exhibit, load_work
from forensics_app.jobs.redaction import (
    redacted_questions,
    redacted_request,
    redacted_result,
    redacted_search,
)
from forensics_app.jobs.review import checks
from forensics_app.jobs.scope import Scope
from forensics_app.jobs.search_export import previewer, stored_preview
from forensics_app.records.case import WorkEntry
from forensics_app.records.errors import ForensicsError
from forensics_app.records.plan import Plan
from forensics_app.records.progress import Progress, Step
from forensics_app.records.report import (
    CitedComparison,
    CitedSearch,
    Exhibit,
    ReportContent,
    RunEntry,
)
from forensics_app.records.search import Member, Preview, Search, SearchContent
from forensics_app.records.work import Picture, Work
from forensics_app.reporting.deferred import deferred
from forensics_app.reporting.wording import is_named
from forensics_app.store.arrivals import THUMBNAIL_SIDE
from forensics_app.store.case import Case
from forensics_app.validation.published import published_results

_MOST_THUMBNAILS = 60
_MOST_REFERENCE_THUMBNAILS = 200  # of prior art and controls
_MOST_LARGE_HITS = 10
_LARGE_SIDE = 1000

Previewer = Callable[[Member], Preview]


def gather(case: Case, plan: Plan, progress: Progress, quick: bool = False) -> ReportContent:
    """Collects what the report of a `settled` plan prints.

    Large pictures are read when they are drawn, so keep the case open. Thumbnails are drawn from
    the checked originals; `quick` takes the stored ones, which are not evidence.
    """
    date, cover = datetime.now(UTC).replace(microsecond=0), case.matter.get()
    preview = partial(stored_preview if quick else _checked_preview, case)
    scope = Scope(case, plan)
    load, run_ids, comparisons = cache(_deferred_work), plan.runs or (), []
    for done, run_id in enumerate(run_ids):
        progress(Step("Gathering results", done, len(run_ids)))
        comparisons.append(_reviewed(case, run_id, cited_run(case, run_id, load)))
    compared = {side.label: side for cited in comparisons for side in (cited.a, cited.b)}
    searches, schedules = [], []
    for search_id in plan.searches or ():
        if case.searches.is_schedule(search_id):
            schedules.append(cited_schedule(case, search_id, date))
            continue
        search = redacted_search(case, case.searches.result(search_id))
        content = SearchContent(
            search, date, _previewer(case, search, preview), f"S{search_id}", cover
        )
        searches.append(CitedSearch(content, tuple(case.review.hit_marks(search_id).values())))
    return ReportContent(
        tuple(comparisons),
        date,
        cover=cover,
        exhibits=tuple(_exhibits(case, scope, compared, preview, progress)),
        withheld_works=scope.withheld_works,
        runs=tuple(_run_entries(case)),
        custody=tuple(scope.custody_lines()),
        validation=published_results(),
        searches=tuple(searches),
        schedules=tuple(schedules),
        search_log=tuple(case.searches.select()),
        asked=tuple(redacted_questions(case)),
        profile=case.review.profile(),
        opinions=case.review.opinions(),
        earlier_versions=tuple(case.versions.select()),
    )


def _deferred_work(case: Case, work_id: int, digest: str) -> Work:
    return deferred(partial(analysed_work, case, work_id, digest))


def _reviewed(case: Case, run_id: int, cited: CitedComparison) -> CitedComparison:
    chart = case.review.chart(run_id)
    return replace(
        cited,
        result=redacted_result(cited.result),
        checks=checks(case, run_id),
        elements=chart.elements,
        declined=chart.struck,
        proposals=proposals(case, run_id),
    )


def _run_entries(case: Case) -> Iterator[RunEntry]:
    for run in case.runs.select():
        result = None if run.status else redacted_result(case.runs.result(run.id))
        request = redacted_request(run.request)
        yield RunEntry(run.label, run.at, run.a.label, run.b.label, request, result, run.status)


def _exhibits(
    case: Case, scope: Scope, compared: dict[str, Exhibit], preview: Previewer, progress: Progress
) -> Iterator[Exhibit]:
    """A portfolio's works come last, since a report may list only the first of thousands."""
    works = sorted(scope.works.values(), key=lambda w: bool(w.portfolios) and not _is_reference(w))
    pictures = [work for work in works if work.kind == "image" and work.label not in compared]
    others = [work for work in pictures if not _is_reference(work)]
    shown = list(filter(_is_reference, pictures))[:_MOST_REFERENCE_THUMBNAILS]
    shown += others if len(others) <= _MOST_THUMBNAILS else []
    pictured = dict(compared)
    for done, work in enumerate(shown):
        progress(Step("Drawing thumbnails", done, len(shown)))
        if isinstance(small := preview(Member(work.name, work_id=work.id)), Image.Image):
            facts = case.works.facts(work.id)
            thumbnail = Picture(
                work.name,
                work.sha256,
                small,
                format=work.format,
                notes=facts.notes,
                claims=facts.claims,
            )
            pictured[work.label] = exhibit(work, thumbnail)
    return (pictured.get(work.label) or exhibit(work) for work in works)


def _is_reference(work: WorkEntry) -> bool:
    return work.role in ("prior-art", "control")


def _previewer(case: Case, search: Search, small: Previewer) -> Previewer:
    """The query and the best matches are printed large."""
    matches = [hit.work for hit in search.hits if is_named(hit.containment)]
    large = {member.work_id for member in (search.query, *matches[:_MOST_LARGE_HITS])}

    def whole(member: Member) -> Preview:
        is_large = member.work_id in large
        return _checked_preview(case, member, _LARGE_SIDE) if is_large else small(member)

    return previewer(case, search, whole, _LARGE_SIDE)


def _checked_preview(case: Case, member: Member, side: int = THUMBNAIL_SIDE) -> Preview:
    with suppress(ForensicsError):  # a supporting exhibit, or a linked file that is away
        return load_work(case, member.work_id or 0).preview(side)
    return "(No preview.)"
