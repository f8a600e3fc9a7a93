"""Which of the works that are offered as prior art take part, and what the reader must be told."""

import re
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace

from forensics_app.analysis.descriptions.words import listed
from forensics_app.analysis.medium import medium_of
from forensics_app.intake.dates import parse_date
from forensics_app.models.toolkit import Toolkit
from forensics_app.records.errors import ForensicsError
from forensics_app.records.filtration import EarlierWork, Filtration, Timing
from forensics_app.records.progress import Progress, Step, silent
from forensics_app.records.references import Reference, References
from forensics_app.records.work import WORK_TYPES, Work

_SIDES = ("the claimant’s work", "the accused work")
_MOST_NAMED = 5
_YEARS = re.compile(
    r"(?P<about>(?:c|ca|circa|about)\.?\s*)?(?P<first>\d{4})"
    r"(?:\s*(?:-|–|to)\s*(?P<last>\d{4}|\d\d))?"
)
_ABOUT = 5  # years either way


@dataclass(frozen=True)
class Admission:
    filtration: Filtration  # as yet only the works, the claimant's date and the warnings
    used: dict[int, Reference]  # by their places in `filtration.earlier`
    long: tuple[str, ...] = ()  # texts of which the description model reads a selection


def admit(
    works: tuple[Work, Work], references: References, toolkit: Toolkit, progress: Progress = silent
) -> Admission:
    """Sorts the prior art into what is used and what is left out, each with its reason.

    A copy of A or B would strike everything, so it is used only if it is dated before the
    claimant's work or the analyst has admitted it. A later work is never used.
    """
    offered = references.prior_art.works if references.prior_art else ()
    claimant_date, copied = references.claimant_date, copy_finder(works, toolkit)
    earlier, used, long, in_part = list[EarlierWork](), dict[int, Reference](), [], []
    first_named: dict[tuple[str, str], str] = {}
    for number, reference in enumerate(offered):
        progress(Step("Reading the earlier works", number, len(offered)))
        ref, date = reference.ref, reference.date
        entry = EarlierWork(ref, date, timing(date, claimant_date))
        if all(ref.kind != work.kind for work in works):
            other = f"is a {WORK_TYPES[ref.kind].noun}, not a {works[0].noun}"
            entry = replace(entry, left_out=other)
        elif reference.work_id in references.pair_ids:
            entry = replace(entry, left_out="is one of the two works itself")
        elif entry.timing == "after":
            later = f"is dated {date}, after the claimant’s work ({claimant_date})"
            entry = replace(entry, left_out=later)
        else:
            work, medium = reference.load(), medium_of(ref.kind)
            identity = work.digest, work.sha256 if work.in_part else ""
            if identity in first_named:
                entry = replace(entry, left_out=f"is the same as {first_named[identity]}")
            elif medium.is_empty(work):
                entry = replace(entry, left_out="has no words of its own")
            elif entry.timing != "before" and (side := copied(work)) is not None:
                clause = "" if reference.admitted else _copy_clause(work, works[side], side)
                entry = replace(entry, left_out=clause, near_copy=True, admitted=reference.admitted)
            if not entry.left_out:
                used[number], first_named[identity] = reference, ref.name
                if medium.is_abridged(work):
                    long.append(ref.name)
                if work.in_part:
                    in_part.append(ref.name)
        earlier.append(entry)
    warnings = [*_choice_warnings(earlier), *_date_warnings(earlier, claimant_date)]
    if in_part:
        warnings.append(f"Not every page or frame of {_some(in_part)} was read as prior art.")
    if not used:
        warnings.append("No prior-art work could be set against this pair, so nothing was struck.")
    filtration = Filtration(tuple(earlier), claimant_date, warnings=tuple(warnings))
    return Admission(filtration, used, tuple(long))


def copy_finder(works: Sequence[Work], toolkit: Toolkit) -> Callable[[Work], int | None]:
    """Gives a function that finds the place in `works` of the first that a work holds a copy of.

    Only the share of A or B that it holds counts. A template or a quoted source lies wholly inside
    both works, and is no copy of either; an anthology that reprints A is one.
    """
    probes = [medium_of(work.kind).copy_probe(work) for work in works]

    def copied(offered: Work) -> int | None:
        probe = medium_of(offered.kind).copy_probe(offered)
        for side, work in enumerate(works):
            if work.kind == offered.kind and (
                work.digest == offered.digest or probe.holds(probes[side], toolkit)
            ):
                return side
        return None

    return copied


def selection_warning(long: Sequence[str]) -> str:
    return (
        f"The description model is given only a selection from {_some(long)}. The rest is "
        "searched for each phrase’s own words, so one may survive that is there in others."
    )


def _copy_clause(offered: Work, own: Work, side: int) -> str:
    if offered.sha256 == own.sha256 and offered.digest == own.digest:
        return f"is {_SIDES[side]} itself"
    return f"holds a near-copy of {_SIDES[side]} and is not shown to be earlier"


def _choice_warnings(earlier: Sequence[EarlierWork]) -> Iterator[str]:
    if later := [work.ref.name for work in earlier if work.left_out and work.timing == "after"]:
        yield f"Left out of the prior art, as dated after the claimant’s work: {_some(later)}."
    if copies := [work.ref.name for work in earlier if work.left_out and work.near_copy]:
        yield (
            "Left out of the prior art until dated earlier or admitted by the analyst, as holding "
            f"a copy or near-copy of one of the two works: {_some(copies)}."
        )
    if admitted := [work.ref.name for work in earlier if work.admitted]:
        yield (
            "Admitted as prior art by the analyst, though holding a copy or near-copy of one of "
            f"the two works and not shown to be earlier: {listed(admitted)}."
        )


def _date_warnings(earlier: Sequence[EarlierWork], claimant_date: str) -> Iterator[str]:
    used = [work for work in earlier if not work.left_out]
    if undated := [work.ref.name for work in used if work.timing == "undated"]:
        yield (
            f"No date that can be read is recorded for {_some(undated)}; "
            "a work is prior art only if it came before the claimant’s."
        )
    unclear = [work.ref.name for work in used if work.timing == "unclear"]
    if unclear and period(claimant_date) is None:
        yield (
            "No date that can be read is recorded for the claimant’s work, "
            "so the dates of the prior art were not checked."
        )
    elif unclear:
        yield (
            f"The dates do not show that {_some(unclear)} came before the claimant’s work "
            f"({claimant_date})."
        )


def _some(names: Sequence[str]) -> str:
    if len(names) > _MOST_NAMED + 1:
        names = [*names[:_MOST_NAMED], f"{len(names) - _MOST_NAMED} others"]
    return listed(names)


def timing(date: str, claimant_date: str) -> Timing:
    """Whether a date, as typed, is before or after the claimant's on every reading of both."""
    own, claimed = period(date), period(claimant_date)
    if own is None:
        return "undated"
    if claimed is None:
        return "unclear"
    if own[1] < claimed[0]:
        return "before"
    return "after" if own[0] > claimed[1] else "unclear"


def period(date: str) -> tuple[str, str] | None:
    """Bounds on the days that a date may mean, which sort as text. None if it cannot be read."""
    readings = []
    for day_first in (True, False):
        with suppress(ForensicsError):
            readings.append(parse_date(date, day_first))
    if not readings and (years := _YEARS.fullmatch(date.strip().lower())):
        first, last = years["first"], years["last"] or ""
        slack = _ABOUT if years["about"] else 0
        low, high = int(first), int(first[: 4 - len(last)] + last)
        if low <= high:
            readings = [f"{max(low - slack, 0):04}", f"{min(high + slack, 9999):04}"]
    if not readings:
        return None
    return (
        min(iso + "-01-01"[len(iso) - 4 :] for iso in readings),
        max(iso + "-12-31"[len(iso) - 4 :] for iso in readings),
    )
