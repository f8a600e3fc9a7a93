"""Plain sentences for a search, shared by its exports, the window and the terminal."""

from collections.abc import Iterable, Mapping, Sequence
from os.path import commonprefix

from forensics_app.records.containment import Containment
from forensics_app.records.schedule import Side
from forensics_app.records.search import (
    LEAST_UNMATCHED,
    Baseline,
    Hit,
    LeftOut,
    Member,
    Search,
    SearchEntry,
)
from forensics_app.records.suite import Figure, SuiteResult
from forensics_app.reporting import suites, wording
from forensics_app.reporting.wording import count, series

ORDER = (
    "Works are ranked by the kind of match, then by how much matched, and then by distance. "
    "A rank is not a finding: some work comes first in any search."
)
OUTCOMES = {"duplicate": "duplicate", "failed": "failed", "screened_out": "screened out"}

_BRIEF, _KEPT_BEFORE = 24, 8  # characters
_MOST_NAMED = 5
_MOST_LEFT_OUT = 20


def title(member: Member, name: str = "") -> str:
    """`name` stands in for the file's own."""
    name = name or member.name
    return f"{member.label} ({name})" if member.label else name


def shortened(member: Member, characters: int) -> str:
    """Its title, less the middle of a long one: the files of a production differ at their ends."""
    whole, half = title(member), characters // 2
    return whole if len(whole) <= characters else f"{whole[:half]}…{whole[-half:]}"


def brief_names(members: Iterable[Member]) -> dict[str, str]:
    """For a narrow column: a long name starts near where it parts from the others."""
    names = sorted({member.name for member in members})
    brief = {}
    for n, name in enumerate(names):
        beside = names[max(n - 1, 0) : n] + names[n + 1 : n + 2]
        starts = (commonprefix([name, other]) for other in beside)  # noqa: RUF071 (not paths)
        shared = max(map(len, starts), default=0)
        start = shared - _KEPT_BEFORE if len(name) > _BRIEF else 0
        brief[name] = f"…{name[start:]}" if start > 3 else name
    return brief


def caption(entry: SearchEntry, rerun: str = "") -> str:
    """Names a stored search in a list. What tells reruns apart comes before the long names."""
    made = f"{entry.label} · {entry.at:%Y-%m-%d %H:%M} UTC"
    return " · ".join(filter(None, (made, rerun, f"{entry.query} in {entry.portfolio}")))


def rerun_phrase(earlier: str, then: Mapping[str, object], now: Mapping[str, object]) -> str:
    """Such as "rerun of S1, with top 25 (was 10)"."""

    def shown(value: object) -> str:
        if isinstance(value, bool):
            return "on" if value else "off"
        return "none" if value in (None, "") else str(value)

    changes = [
        f"{name.replace('_', ' ')} {shown(value)} (was {shown(then[name])})"
        for name, value in now.items()
        if value != then.get(name, value)
    ]
    return f"rerun of {earlier}, with {series(changes) or 'the same settings'}"


def by_cause(failed: Iterable[LeftOut]) -> dict[str, list[str]]:
    """Groups failed files' names by cause. A cause is reworded so that it names no file."""
    names: dict[str, list[str]] = {}
    for one in failed:
        rest = one.reason.removeprefix(f"{one.work.name} ")
        cause = one.reason if rest == one.reason else f"The file {rest}"
        names.setdefault(cause, []).append(one.work.name)
    return names


def sides_sentence(search: Search) -> str:
    if search.request.query_role == "claimant":
        return f"A is the claimant’s work, {title(search.query)}, and B is each work searched."
    return f"A is each work searched, and B is the accused work, {title(search.query)}."


def counts_sentence(search: Search | Side) -> str:
    counts = search.counts
    parts = [f"{counts[key]:,} {words}" for key, words in OUTCOMES.items()]
    analysed = f"{counts['analysed']:,} analysed"
    return f"{count(counts['found'], 'file')} found: {series([*parts, analysed])}."


def cluster_sentence(address: str) -> str:
    """Empty where the works stayed on this machine."""
    return address and f"The works were sent to the Ray cluster at {address} for this search."


def prior_art_sentence(search: Search) -> str:
    """How the prior art was used, and what was left out of it. Empty where there was none."""
    if not search.prior_art:
        return ""
    offered = count(len(search.prior_art), "work")
    if search.query.kind == "text":
        sentence = f"Wording that is in the prior art ({offered}) counts towards no match."
    else:
        sentence = f"Each match was looked for in the prior art ({offered})."
    filtered = (hit.result.filtration for hit in search.hits if hit.result.filtration)
    names = {work.ref.name: None for one in filtered for work in one.earlier if work.left_out}
    if names:
        sentence += f" Left out of it, for one hit or more: {series(names, _MOST_LEFT_OUT)}."
    return sentence


def matches_sentence(search: Search) -> str:
    matched = sum(wording.is_match(hit.containment) for hit in search.hits)
    unsure = sum(hit.containment.finding == "indeterminate" for hit in search.hits)
    undecided = f", and could not decide for {unsure:,}" if unsure else ""
    analysed = count(len(search.hits), "work")
    return f"Of the {analysed} analysed, it found a match with {matched or 'none'}{undecided}."


def score_unit(search: Search) -> str:
    return "agreeing points" if search.query.kind == "image" else "shared phrases"


def distance(hit: Hit) -> str:
    """A match beyond the best few is listed with no descriptions, and so with no distance."""
    return "-" if hit.distance is None else f"{hit.distance:.2f}"


def places(hit: Hit, search: Search) -> str:
    """Where in the searched file its uses lie. Empty for a file of one part."""
    sides = (use.b if search.request.query_role == "claimant" else use.a for use in hit.uses)
    cited = (one.citation or (f"page {one.page}" if one.page else "") for one in sides)
    return "; ".join(dict.fromkeys(filter(None, cited)))


def finding(hit: Hit) -> str:
    return labelled(hit.containment, hit.explained_by)


def labelled(found: Containment, explained_by: Sequence[str]) -> str:
    """Labels a finding, with the kind of match where the finding does not name it."""
    label = wording.finding_label(found)
    if wording.is_match(found) and found.match and not wording.is_resemblance(found):
        label = f"{label} ({wording.MATCH_NAMES[found.match]})"
    return f"{label}, as in prior art: {series(explained_by, 2)}" if explained_by else label


def group_sentence(hit: Hit) -> str:
    """Names the works that are nearly identical to a hit. Empty where there are none."""
    if not hit.near_identical:
        return ""
    names = series((member.name for member in hit.near_identical), _MOST_NAMED)
    if hit.best_of_group:
        return f"It matches best in a group of near-identical works, with {names}."
    return f"It is nearly identical to {names}; another of the group matches better."


def against_baseline(hit: Hit, baseline: Baseline) -> str:
    """Sets the hit's scores beside those of the best of that many unrelated works."""
    if hit.screen_score is None:
        return "No baseline applies across kinds of work."
    clauses = []
    if (best := baseline.screen_score) is not None:
        verb = "beats" if hit.screen_score > best else "does not beat"
        clauses.append(
            f"its screen score of {hit.screen_score:,} {verb} the best unmatched work’s {best:,}"
        )
    if (rare := baseline.rare_distance) is not None and hit.distance is not None:
        verb = "is nearer than" if hit.distance < rare else "is within"
        clauses.append(f"its distance {verb} what chance is estimated to give (not validated)")
    if not clauses:
        return "There are too few unmatched works for a baseline."
    return f"Among {count(baseline.searched, 'work')}, {', and '.join(clauses)}."


def baseline_sentences(search: Search) -> list[str]:
    """Says what the best of so many unrelated works would score by chance."""
    baseline = search.baseline
    if baseline.screen_score is None:
        sentences = [
            f"Works in which no match was located stand in for unrelated ones. There are "
            f"{baseline.unmatched:,}: too few for a baseline, which needs {LEAST_UNMATCHED}."
        ]
    else:
        sentences = [
            f"The {baseline.unmatched:,} works in which no match was located stand in for "
            f"unrelated ones. The best of them has a screen score of {baseline.screen_score:,} "
            f"({score_unit(search)}).",
            _distance_by_chance(baseline),
        ]
    if baseline.unsettled:
        sentences.append(
            f"The baseline leaves out {count(baseline.unsettled, 'work')} with an indeterminate "
            "finding, or with a strong screen score and no analysis."
        )
    return sentences


def _distance_by_chance(baseline: Baseline) -> str:
    if baseline.usual_distance is None or baseline.rare_distance is None:
        return (
            f"Too few of them ({len(baseline.distances):,}, of {LEAST_UNMATCHED} needed) were "
            "drawn for a baseline of distance, so a small distance alone shows nothing here."
        )
    return (
        f"From the distances of {len(baseline.distances):,} of them, the nearest of "
        f"{baseline.searched:,} unrelated works would usually be at about "
        f"{baseline.usual_distance:.2f}, and below {baseline.rare_distance:.2f} in one search "
        "of twenty. This estimate assumes a normal curve, and is not validated."
    )


def miss_sentences(search: Search, validation: Iterable[SuiteResult]) -> list[str]:
    """How often the screen misses, by the size of the part taken."""
    if search.request.exhaustive:
        return ["The search was exhaustive, so the screen kept no work from analysis."]
    caution = "A work that was screened out has not been shown to be unrelated."
    for suite in validation:
        if not suites.holds_for(suite, search.method):
            continue
        names = suite.conditions.get("screen_misses", {}).get(search.query.kind, ())
        if measured := [figure for figure in suite.figures if figure.name in names and figure.n]:
            setting = (
                f"In testing, the screen passed on {suite.conditions['top']} of "
                f"{suite.conditions['portfolio']:,} works; it may miss more among others."
            )
            return [caution, setting, *map(_missed, measured)]
    works = "pictures" if search.query.kind == "image" else "texts"
    return [caution, f"How often the screen misses a source among {works} is not validated."]


def _missed(figure: Figure) -> str:
    n = figure.n or 0
    too_few = ", too few for a rate" if n < LEAST_UNMATCHED else ""
    return f"{figure.name}: {round(figure.value * n):,} of {n:,}{too_few}."
