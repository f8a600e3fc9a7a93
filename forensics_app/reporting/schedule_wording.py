"""Plain sentences for a schedule of uses, shared by its exports, the window and the terminal."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from itertools import groupby

from forensics_app.records.alignment import Alignment
from forensics_app.records.containment import Containment
from forensics_app.records.review import HitMark
from forensics_app.records.schedule import Place, Schedule, Side, Use
from forensics_app.records.search import Member
from forensics_app.records.suite import SuiteResult
from forensics_app.reporting import search_wording, suites, wording
from forensics_app.reporting.search_wording import title
from forensics_app.reporting.wording import count, series

SIDES = "In each row, A is the claimant’s work and B the accused."
BASIS = (
    "A row says where two works match, and not how that came about. Rows rest on the search "
    "alone: only a full comparison checks a match against descriptions of the two works."
)
LEAD = "A lead is a likeness that independent works show too, and is no finding."

_MOST_NAMED = 12


def containment(use: Use) -> Containment:
    """The row's finding, for the sentences that any comparison has."""
    alignment = Alignment(use.passages) if use.a.kind == "text" else None
    shares = use.a.share, use.b.share
    return Containment(use.finding, use.reason, use.match, *shares, alignment=alignment)


def is_match(use: Use) -> bool:
    return wording.is_match(containment(use))


def finding(use: Use) -> str:
    return search_wording.labelled(containment(use), use.explained_by)


def cited(place: Place) -> str:
    """Such as "EX-31 (catalogue.pdf), page 4"."""
    return ", ".join(filter(None, (title(place.work), place.citation)))


def passages(use: Use, side: str, most: int = 3) -> str:
    """Where the matching passages lie in one text. Empty for pictures."""
    places = list(dict.fromkeys(getattr(pair, side).citation for pair in use.passages))
    more = [f"{len(places) - most:,} more"] if places[most:] else []
    return "; ".join([*places[:most], *more])


def extent_sentence(use: Use) -> str:
    """How much matched, and how it was changed. A scale is left out: it is of pixels, and a page
    has as many as it was drawn with."""
    shares = wording.share_sentence(containment(use))
    changes = ", ".join(one for one in use.transform.split(", ") if not one.endswith(" size"))
    return f"{shares} It is {changes}." if changes else shares


def found_sentence(schedule: Schedule) -> str:
    """What the schedule comes to."""
    matches = [use for use in schedule.uses if is_match(use)]
    a, b = (count(side.counts["found"], "file") for side in (schedule.claimant, schedule.accused))
    if matches:
        of_a, in_b = len({use.a.work for use in matches}), len({use.b.work for use in matches})
        said = (
            f"The search found {count(len(matches), 'use')}. The matches are with {of_a:,} of the "
            f"claimant’s {a}, and lie in {in_b:,} of the accused side’s {b}."
        )
    else:
        said = f"The search found no use of the claimant’s {a} in the accused side’s {b}."
    if explained := sum(bool(use.explained_by) for use in matches):
        said += f" For {explained:,} of the uses, prior art has the same match."
    if others := len(schedule.uses) - len(matches):
        said += f" The schedule also lists {count(others, 'lead')}. {LEAD}"
    return said


def marks_sentence(marks: Mapping[int, HitMark], rows: int) -> str:
    """Empty where no row is marked."""
    tally = Counter(mark.relevance for mark in marks.values())
    if not tally:
        return ""
    marked = series(f"{number:,} as {relevance}" for relevance, number in sorted(tally.items()))
    left = f", and left {rows - len(marks):,} unmarked" if rows > len(marks) else ""
    return f"Of the {count(rows, 'row')}, the analyst marked {marked}{left}."


def counts_sentences(schedule: Schedule) -> list[str]:
    """What became of every file of each side, and how the prior art was used."""
    sentences = [
        f"{whose} side is “{side.name}”. {search_wording.counts_sentence(side)}"
        for whose, side in (
            ("The claimant’s", schedule.claimant),
            ("The accused", schedule.accused),
        )
    ]
    if schedule.prior_art:
        sentences.append(
            f"The prior art has {count(len(schedule.prior_art), 'work')}. A match of pictures was "
            "looked for in it, and wording that is in it counts towards no match."
        )
    if cluster := schedule.request.cluster:
        sentences.append(search_wording.cluster_sentence(cluster))
    return sentences


def meanings(uses: Iterable[Use]) -> list[str]:
    """What each kind of match in the schedule does and does not show."""
    return list(filter(None, dict.fromkeys(wording.match_sentence(containment(u)) for u in uses)))


def rate_sentences(schedule: Schedule, validation: Iterable[SuiteResult]) -> list[str]:
    """What the search can miss, and how often it errs."""
    pairs = count(schedule.pairs, "pair")
    looked = (
        f"Each of the {pairs} of pages, pictures or texts was examined."
        if schedule.located >= schedule.pairs
        else f"A quick screen chose {schedule.located:,} of the {pairs} of pages, pictures or "
        "texts for examination."
    )
    measured = [
        f"{figure.name}: {round(figure.value * figure.n):,} of {figure.n:,}."
        for suite in validation
        if suites.holds_for(suite, schedule.method)
        for figure in suite.figures
        if figure.n and figure.name in suite.conditions.get("schedule", ())
    ]
    unknown = "How often a schedule misses a use, or has a false row, is not validated."
    rates = ["These were measured in testing.", *measured] if measured else [unknown]
    return [looked, "A work that has no row has not been shown to be unrelated.", *rates]


def files(side: Side) -> list[Member]:
    """The different files that were searched, by name."""
    screened = (one.work for one in side.left_out if one.outcome == "screened_out")
    return sorted((*side.analysed, *screened), key=lambda member: member.name.casefold())


def rows_by_work(schedule: Schedule, side: str) -> dict[Member, list[int]]:
    """The numbers of the rows of each file of side "a" or "b" that has any."""
    rows = defaultdict(list)
    for number, use in enumerate(schedule.uses, 1):
        rows[getattr(use, side).work].append(number)
    return dict(rows)


def without_rows_sentence(schedule: Schedule) -> str:
    """Empty where every work of the claimant's has a row, or none has."""
    found = {member.sha256 for member in rows_by_work(schedule, "a")}
    names = [title(one) for one in files(schedule.claimant) if one.sha256 not in found]
    return f"There is no row for {series(names, _MOST_NAMED)}." if names and found else ""


def runs_of(numbers: Sequence[int]) -> str:
    """Such as "1–3, 7"."""
    runs = [[n for _, n in run] for _, run in groupby(enumerate(numbers), lambda x: x[1] - x[0])]
    return ", ".join(f"{run[0]}–{run[-1]}" if run[1:] else str(run[0]) for run in runs)
