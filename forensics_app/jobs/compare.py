"""Comparing two works, each a file or a work of a case, and keeping the result."""

import os
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import Any

from forensics_app.intake.parts import Part
from forensics_app.intake.read import PasswordNeeded, load_bytes
from forensics_app.jobs.add import AddOptions, new_arrival, read_arrival
from forensics_app.jobs.load import cite, exhibit, load_work, origin_of, shown_beside
from forensics_app.jobs.read import read_with_origin
from forensics_app.jobs.references import references_for
from forensics_app.records.case import Run, WorkEntry
from forensics_app.records.errors import ForensicsError
from forensics_app.records.progress import Progress, silent
from forensics_app.records.references import NO_REFERENCES, References
from forensics_app.records.report import CitedComparison, Exhibit
from forensics_app.records.request import Request
from forensics_app.records.result import Comparison
from forensics_app.records.survey import Survey
from forensics_app.records.work import OPENED_BY_PASSWORD, Origin, ReadOptions, Work
from forensics_app.reporting.deferred import deferred
from forensics_app.store.arrivals import Arrival, Reading
from forensics_app.store.case import Case


@dataclass(frozen=True)
class Side:
    """One work of a pair. A file enters the case only along with a finished run."""

    work: Work
    entry: WorkEntry | None = None
    arrival: Arrival | None = None
    notes: tuple[str, ...] = ()  # for the user, beyond the work's own
    origin: Origin | None = None
    part: Part | None = None  # where `work` is another part of the file than it was read as


def choose_side(
    case: Case | None, typed: str, path: Path, options: AddOptions, progress: Progress = silent
) -> Side:
    """The file at `path`, or where there is none, the work of the case that `typed` names."""
    if case is None:
        data, ask = load_bytes(path), options.ask_password
        work, origin = read_with_origin(data, path, options.reading, ask, progress)
        return Side(work, origin=origin)
    if case.owns(path):
        raise ForensicsError(f"{path} is the case itself; name a picture or a text.")
    if os.path.isfile(path):  # noqa: PTH113 (a label need not be a valid file name)
        arrival = new_arrival(path, load_bytes(path), options)
        arrival, work, origin = read_arrival(arrival, options.ask_password, progress)
        return Side(work, arrival=arrival, origin=origin)
    if (entry := case.works.find(typed)) is None:
        raise ForensicsError(
            f"{typed} is neither a file nor a work of {case.path}; "
            "check the name, or list the labels with `forensics works`."
        )
    side = case_side(case, entry.id, progress)
    if side.origin and side.origin.data and OPENED_BY_PASSWORD in side.work.notes:
        data, choices = side.origin.data, side.origin.options
        with suppress(PasswordNeeded):  # the finding then says that the rest was not searched
            _, origin = read_with_origin(
                data, Path(entry.name), choices, options.ask_password, silent
            )
            side = replace(side, origin=origin)
    if options.reading != ReadOptions():
        kept = "It keeps the reading that it was added with; name its file to read it another way."
        return replace(side, notes=(kept,))
    return side


def case_side(case: Case, work_id: int, progress: Progress = silent) -> Side:
    work = load_work(case, work_id, progress)
    return Side(work, case.works.get(work_id), origin=origin_of(case, work_id))


def best_parts(
    a: Side,
    b: Side,
    request: Request,
    progress: Progress = silent,
    call: Callable[..., Any] | None = None,
) -> tuple[Side, Side, Survey | None]:
    """Each side as the part of its file that matches best. `call` runs the models elsewhere."""
    from forensics_app.jobs.choosing import choose_parts

    choose = partial(call, choose_parts) if call else choose_parts
    choice = choose((a.work, b.work), (a.origin, b.origin), request, progress=progress)
    (work_a, work_b), (part_a, part_b) = choice.works, choice.parts
    return replace(a, work=work_a, part=part_a), replace(b, work=work_b, part=part_b), choice.survey


def stored_survey(case: Case, run_id: int) -> Survey | None:
    """For making a run again with the very parts that it had."""
    found = case.runs.result(run_id).containment
    return found.survey if found else None


def usual_references(case: Case | None, a: Side, b: Side) -> References:
    """As `case_references`, for works that may not have entered the case yet."""
    if case is None:
        return NO_REFERENCES
    return references_for(case, (a.work.kind, b.work.kind), _known(case, a), _known(case, b))


def _known(case: Case, side: Side) -> WorkEntry | None:
    twin = case.arrivals.twin(side.arrival) if side.arrival else None
    return case.works.get(twin[0]) if twin else side.entry


def store_run(
    case: Case,
    a_id: int,
    b_id: int,
    a: Work,
    b: Work,
    result: Comparison,
    references: References = NO_REFERENCES,
) -> Run:
    """`references` are those that `analyse` was given, and must be works of the case."""
    return case.runs.add(a_id, b_id, a, b, result, _kept_forms(case, result, references))


def keep(
    case: Case | None, a: Side, b: Side, result: Comparison, references: References = NO_REFERENCES
) -> CitedComparison:
    """Cites the result, and stores it if there is a case."""
    if case is not None:
        return cite_run(keep_run(case, a, b, result, references), a, b, result)
    pair = Exhibit.of(a.work, role="claimant"), Exhibit.of(b.work, role="accused")
    loaders = {one.ref: one.load for one in references.works()}
    works = (deferred(loaders[ref]) for ref in shown_beside(result))
    return cite(*pair, result, earlier=[Exhibit.of(work, role="prior-art") for work in works])


def keep_run(case: Case, a: Side, b: Side, result: Comparison, references: References) -> Run:
    """Stores both works and the run, or none of the three."""
    others = _kept_forms(case, result, references)
    with case.transaction():
        return case.runs.add(entered(case, a), entered(case, b), a.work, b.work, result, others)


def cite_run(run: Run, a: Side, b: Side, result: Comparison) -> CitedComparison:
    return cite(exhibit(run.a, a.work), exhibit(run.b, b.work), result, run.label)


def _kept_forms(case: Case, result: Comparison, references: References) -> dict[int, str]:
    """One at a time, ahead of the run's own transaction, so that no pictures pile up in memory."""
    used = References(
        references.prior_art if result.filtration else None,
        references.controls if result.controls else None,
    )
    others = {}
    for one in used.works():
        assert one.work_id is not None
        digest = one.ref.digest
        if not case.runs.has_form(digest):
            digest = case.runs.keep_form(load_work(case, one.work_id))
        others[one.work_id] = digest
    return others


def entered(case: Case, side: Side) -> int:
    """The work's identifier. A file is added to the case first, and then its part."""
    entry = case.arrivals.admit(side.arrival).work if side.arrival else side.entry
    assert entry is not None
    if entry.role == "supporting":
        raise ForensicsError(
            f"{entry.name} is the supporting exhibit {entry.label}, which is never analysed; "
            "give it another role first."
        )
    return enter_part(case, entry.id, side.part, side.work).id if side.part else entry.id


def enter_part(case: Case, file_id: int, part: Part, work: Work) -> WorkEntry:
    """A part of a work's file, as a work of its own, which runs and reviews can cite."""
    saved = None
    if part.beside:
        saved = new_arrival(part.beside, load_bytes(part.beside), AddOptions())
        if saved.sha256 != part.sha256:
            raise ForensicsError(f"{part.beside} changed during the comparison; compare again.")
    reading = Reading.of(work, keep_form=part.options.password is not None)
    return case.arrivals.admit_part(file_id, part.options, part.citation, reading, saved)
