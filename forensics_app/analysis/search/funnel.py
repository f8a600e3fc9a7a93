"""A whole search: screen every work, analyse the best, and rank them."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np
from scipy.special import ndtri

from forensics_app.analysis.medium import medium_of
from forensics_app.analysis.method import current_method
from forensics_app.analysis.search.hits import HitAnalysis
from forensics_app.analysis.search.index import Screened, Screening
from forensics_app.analysis.search.portfolio import Portfolio
from forensics_app.analysis.search.prior_art import PriorArt
from forensics_app.models.toolkit import Toolkit
from forensics_app.records.containment import LEADS
from forensics_app.records.errors import ForensicsError
from forensics_app.records.progress import Progress, Step, silent
from forensics_app.records.references import NO_REFERENCES, References
from forensics_app.records.result import Comparison
from forensics_app.records.search import (
    LEAST_UNMATCHED,
    Baseline,
    Hit,
    LeftOut,
    Member,
    Search,
    SearchRequest,
    SoFar,
)
from forensics_app.records.work import Work

_MOST_SO_FAR = 50  # hits; they are sent again whenever another is analysed


def search(
    query: Work,
    portfolio: Portfolio,
    request: SearchRequest,
    toolkit: Toolkit,
    progress: Progress = silent,
    references: References = NO_REFERENCES,
) -> Search:
    """It has no hits only where every work failed. Asked again, it pays for what is new alone."""
    if request.top < 1 or request.baseline < 0:
        raise ForensicsError("A search analyses one work or more; raise the number.")
    prior_art = PriorArt(query, request.query_role, portfolio, references)
    analysis = HitAnalysis(query, portfolio, request, toolkit, prior_art)
    toolkit.prepare_describer(progress)  # a wrong name must not wait for an hour of indexing
    screening = Screening(query, portfolio, toolkit, progress, prior_art)
    groups = screening.groups(None if request.exhaustive else request.top)
    screened = chosen = [*screening.ordered, *screening.other_kind]
    if not request.exhaustive:
        chosen = [*(group[0] for group in groups), *screening.other_kind][: request.top]
    group_of = {work: group for group in groups for work in group}
    counts = Counter[str](one.outcome for one in screening.left_out)
    counts.update(found=counts.total() + len(screened), screened_out=len(screened) - len(chosen))
    results = analysis.comparisons(chosen, _telling(progress, analysis, counts, group_of))

    hits = _ranked(results, group_of)
    strong = screening.screen.strong
    unmatched, unsettled = _unmatched(screening.ordered, results, group_of, strong)
    if request.exhaustive:
        distances = [hits[work].distance for work in unmatched if work in hits]
    else:
        drawn = _drawn(unmatched, request.baseline, request.settings.seed)
        distances = analysis.distances(drawn, progress)
    scores = [work.scores.exact for work in unmatched if work.scores]

    passed_over = [work for work in screened if work not in results]
    left_out = [analysis.failures.get(w) or _screened_out(w, group_of, strong) for w in passed_over]
    unseen = [work for work in passed_over if work not in group_of and work not in chosen]
    warnings = _warnings(query, screened, unseen, strong)
    if references.prior_art and (unread := len(references.prior_art.unread)):
        warnings.append(f"Of the files that were offered as prior art, {unread:,} took no part.")
    if toolkit.fallback:
        warnings.append(toolkit.fallback)
    return Search(
        Member(query.name, sha256=query.sha256, kind=query.kind, notes=query.notes),
        portfolio.name,
        request,
        tuple(hits.values()),
        (*screening.left_out, *left_out),
        replace(best_of_many(len(screening.ordered), scores, distances), unsettled=unsettled),
        tuple(warnings),
        tuple(
            Member(w.ref.name, "", w.ref.sha256, w.ref.kind, work_id=w.work_id)
            for w in prior_art.works
        ),
        method=current_method(),
    )


def _telling(
    progress: Progress,
    analysis: HitAnalysis,
    after_screen: Counter[str],
    group_of: Mapping[Screened, Sequence[Screened]],
) -> Progress:
    """Passes steps on, as `SoFar` where a work has been finished since the last."""
    told: dict[str, int] = {}

    def tell(step: Step) -> None:
        nonlocal told
        counts = after_screen + Counter(analysed=len(analysis.found), failed=len(analysis.failures))
        if counts != told:
            told, best = dict(counts), [*_ranked(analysis.found, group_of).values()][:_MOST_SO_FAR]
            step = SoFar(**vars(step), counts=told, hits=tuple(best))
        progress(step)

    return tell


def _unmatched(
    works: Sequence[Screened],
    results: Mapping[Screened, Comparison],
    group_of: Mapping[Screened, Sequence[Screened]],
    strong: int,
) -> tuple[list[Screened], int]:
    """The works that may stand in for unrelated ones, and how many others are unsettled.

    A work that was not analysed shares the finding of the near-identical one that was.
    """
    unmatched, unsettled = dict[str, Screened](), 0
    for work in works:
        result = results.get(work) or results.get(group_of.get(work, [work])[0])
        if found := result and result.containment:
            unsettled += found.finding == "indeterminate"
            is_unmatched = found.finding == "none"
        else:
            is_unmatched = not _is_strong(work, strong)
            unsettled += not is_unmatched
        if is_unmatched:
            unmatched.setdefault(work.content.digest, work)  # a page that two files share is one
    return list(unmatched.values()), unsettled


def _is_strong(work: Screened, strong: int) -> bool:
    return work.scores is not None and (work.scores.exact >= strong or work.scores.lines > 0)


def _ranked(
    results: Mapping[Screened, Comparison], group_of: Mapping[Screened, Sequence[Screened]]
) -> dict[Screened, Hit]:
    hits = {
        work: Hit(
            work.member,
            result,
            work.scores.exact if work.scores else None,
            tuple(other.member for other in group_of.get(work, ()) if other is not work),
        )
        for work, result in results.items()
    }
    ranked: dict[Screened, Hit] = {}
    for work in sorted(hits, key=lambda work: (*standing(hits[work]), work.identity)):
        is_best = not any(other in ranked for other in group_of.get(work, ()))
        ranked[work] = replace(hits[work], best_of_group=is_best)
    return ranked


def standing(hit: Hit) -> tuple[int, float, float]:
    """Lower ranks higher: by the kind of match, then by how much matched, then by distance.

    A page that holds a small copy is far from its source as a whole, so distance cannot lead.
    Distances across kinds come from another prompt, and so are ranked apart. A match that prior
    art explains comes after those that it does not.
    """
    found = hit.containment
    if found.match is None:
        return 5 + (found.finding == "not_applicable"), 0, hit.distance
    if hit.explained_by:
        tier = 4
    elif found.match in LEADS:
        tier = 3
    elif found.finding == "indeterminate":
        tier = 2
    else:
        tier = 1 if found.match == "contours" else 0
    return tier, -medium_of(hit.result.provenance.a.kind).match_size(found), hit.distance


def _drawn(works: Sequence[Screened], count: int, seed: int) -> list[Screened]:
    """By content and seed alone, and so without regard to the screen's order."""
    by_content = sorted(works, key=lambda work: work.identity)
    return [by_content[n] for n in np.random.default_rng(seed).permutation(len(works))[:count]]


def _screened_out(
    work: Screened, group_of: Mapping[Screened, Sequence[Screened]], strong: int
) -> LeftOut:
    reason = ""
    if work in group_of:
        reason = f"It is nearly identical to {group_of[work][0].member.name}, which scored higher."
    elif work.scores is None:
        reason = "It is not of the query’s kind, so the screen could not score it."
    elif _is_strong(work, strong):
        reason = "The screen found signs of shared material in it, but others took every place."
    return LeftOut(work.member, "screened_out", reason)


def _warnings(
    query: Work, screened: Sequence[Screened], unseen: Sequence[Screened], strong: int
) -> list[str]:
    warnings = []
    if promising := sum(_is_strong(work, strong) for work in unseen):
        warnings.append(
            f"The screen found signs of shared material in {promising:,} more of the works than "
            "were analysed; a search that analyses more works would show them."
        )
    if unscored := sum(work.scores is None for work in unseen):
        warnings.append(
            f"The query is a {query.noun}, and the screen cannot score the other kind of "
            f"work, so it left out {unscored:,} unexamined; an exhaustive search measures the "
            "distance to each."
        )
    if in_part := sum(work.content.in_part for work in screened):
        warnings.append(
            f"Only some pages or frames were searched in {in_part:,} of the files; to search "
            "another, add it to a case as a work of its own."
        )
    return warnings


def best_of_many(
    searched: int, screen_scores: Sequence[int], distances: Sequence[float]
) -> Baseline:
    """How close the best of many unrelated works comes, which is far closer than any one does.

    From the screen scores of all the unmatched works, and the distances of a fair sample.
    """
    best_score = max(screen_scores) if len(screen_scores) >= LEAST_UNMATCHED else None
    usual = rare = None
    if len(distances) >= LEAST_UNMATCHED:
        usual, rare = (nearest_of(searched, distances, chance) for chance in (0.5, 0.05))
    return Baseline(searched, len(screen_scores), best_score, tuple(distances), usual, rare)


def nearest_of(count: int, sample: Sequence[float], chance: float) -> float:
    """What the least of `count` draws falls below with that chance, if they are normal."""
    each = 1 - (1 - chance) ** (1 / count)
    return max(float(np.mean(sample) + np.std(sample, ddof=1) * ndtri(each)), 0.0)
