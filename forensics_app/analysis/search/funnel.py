"""A search for one work: every match is located, the best works are described, and all ranked."""

import math
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np
from scipy.special import ndtri

from forensics_app.analysis.medium import medium_of
from forensics_app.analysis.method import method_for
from forensics_app.analysis.search.hits import HitAnalysis
from forensics_app.analysis.search.locating import Locator
from forensics_app.analysis.search.portfolio import Held, Portfolio
from forensics_app.analysis.search.rows import in_order
from forensics_app.analysis.search.shortlist import Shortlist
from forensics_app.analysis.search.sides import Pair, Sides
from forensics_app.analysis.search.stock import File
from forensics_app.analysis.search.workers import workers_at
from forensics_app.models.toolkit import Toolkit
from forensics_app.records.containment import LEADS
from forensics_app.records.errors import ForensicsError
from forensics_app.records.members import LeftOut, Member
from forensics_app.records.progress import Progress, Step, silent
from forensics_app.records.references import NO_REFERENCES, References
from forensics_app.records.request import Request
from forensics_app.records.result import Comparison
from forensics_app.records.schedule import address_of
from forensics_app.records.search import (
    LEAST_UNMATCHED,
    Baseline,
    Hit,
    Search,
    SearchRequest,
    SoFar,
)
from forensics_app.records.work import WORK_TYPES, Work

_MOST_SO_FAR = 50  # hits; they are sent again whenever another is analysed


def search(
    query: Work,
    portfolio: Portfolio,
    request: SearchRequest,
    toolkit: Toolkit,
    progress: Progress = silent,
    references: References = NO_REFERENCES,
    source: Portfolio | None = None,
) -> Search:
    """It has no hits only where every work failed. Asked again, it pays for what is new alone.

    `source` holds the query's file alone, of which every part is then looked for.
    """
    if request.top < 1 or request.baseline < 0:
        raise ForensicsError("A search analyses one work or more; raise the number.")
    toolkit.prepare_describer(progress)  # a wrong name must not wait for an hour of indexing
    method = method_for(toolkit, [query.kind])  # nor must a model that has no bars
    source = source or Held(query)
    if request.query_role == "claimant":
        portfolios = source, portfolio
    else:  # the date in the references is the query's
        portfolios, references = (portfolio, source), replace(references, claimant_date="")
    with workers_at(request.cluster, toolkit) as workers:
        sides = Sides(portfolios, toolkit, workers, progress, query=source)
        locator = Locator(sides, references, toolkit, workers)
        listed = Shortlist(sides, locator, source, query.kind, request, progress)
        searched, chosen = listed.searched, listed.chosen()
        analysis = HitAnalysis(searched, locator, request.settings, toolkit)
        analysis.compare([*chosen.values()], _telling(progress, listed, chosen, analysis, request))
        found = {pair: result.containment for pair, result in analysis.found.items()}
        locator.locate((pair for pair in found if (one := found[pair]) and one.match), progress)

    hits = _ranked(listed, analysis.found, request)
    unmatched, unsettled = _unmatched(listed, hits)
    if request.exhaustive:
        distances = [hits[file].distance or 0.0 for file in unmatched if file in hits]
    else:
        drawn = _drawn([listed.pairs[file] for file in unmatched], request)
        distances = analysis.distances(drawn, progress)
    scores = [listed.exact(listed.pairs[file]) or 0 for file in unmatched]
    passed_over = [file for file in searched.files if file not in hits]
    warnings = [*sides.warnings(), *locator.warnings(), *locator.prior_art.warnings()]
    if unscored := sum(file not in listed.pairs for file in passed_over):
        warnings.append(
            f"The query is a {WORK_TYPES[listed.kind].noun}, and the screen cannot score the other "
            f"kind of work, so it left out {unscored:,} unexamined; an exhaustive search measures "
            "the distance to each."
        )
    return Search(
        Member(query.name, sha256=query.sha256, kind=listed.kind, notes=query.notes),
        portfolio.name,
        request,
        tuple(hits.values()),
        (*searched.left_out, *(_screened_out(file, listed) for file in passed_over)),
        replace(best_of_many(len(listed.alike), scores, distances), unsettled=unsettled),
        tuple(filter(None, (*warnings, toolkit.fallback))),
        locator.prior_art.members(),
        method=method,
    )


def _telling(
    progress: Progress,
    listed: Shortlist,
    chosen: Mapping[File, Pair],
    analysis: HitAnalysis,
    request: SearchRequest,
) -> Progress:
    """Passes steps on, as `SoFar` where a work has been finished since the last."""
    stock, told = listed.searched, (-1, -1)

    def tell(step: Step) -> None:
        nonlocal told
        if told != (told := (len(analysis.found), len(stock.files))):
            hits = _ranked(listed, analysis.found, request)
            counts = Counter[str](one.outcome for one in stock.left_out)
            counts.update(found=counts.total() + len(stock.files), analysed=len(hits))
            counts.update(screened_out=len(stock.files.keys() - chosen.keys() - hits.keys()))
            best = tuple(hits.values())[:_MOST_SO_FAR]
            step = SoFar(**vars(step), counts=dict(+counts), hits=best)
        progress(step)

    return tell


def _ranked(
    listed: Shortlist, described: Mapping[Pair, Comparison], request: SearchRequest
) -> dict[File, Hit]:
    rows, hits = listed.rows_by_file(), {}
    pairs = {file: listed.pairs[file] for file in rows if file in listed.pairs}
    for file, pair in (pairs | {pair.of(listed.searched).file: pair for pair in described}).items():
        if file not in listed.searched.files:
            continue
        result = described.get(pair) or listed.rows.result(pair, Request(request.settings))
        uses = rows.get(file, [])
        hits[file] = Hit(
            file.member,
            _on_its_pages(result, pair, listed),
            listed.exact(pair),
            tuple(other.member for other in listed.group_of.get(file, ()) if other is not file),
            uses=in_order(uses),
            part=address_of(pair.of(listed.searched).part.options),
            query_part=address_of(pair.of(listed.own).part.options),
        )
    ranked: dict[File, Hit] = {}
    for file in sorted(hits, key=lambda file: (*standing(hits[file]), file.member.sha256)):
        is_best = not any(other in ranked for other in listed.group_of.get(file, ()))
        ranked[file] = replace(hits[file], best_of_group=is_best)
    return ranked


def _on_its_pages(result: Comparison, pair: Pair, listed: Shortlist) -> Comparison:
    if not ((found := result.containment) and found.match):
        return result
    seen = listed.rows.located[pair].whole if pair in listed.rows.located else found
    page_a, page_b = seen.page_a or pair.a.part.page, seen.page_b or pair.b.part.page
    return replace(result, containment=replace(found, page_a=page_a, page_b=page_b))


def standing(hit: Hit) -> tuple[int, float, float]:
    """Lower ranks higher: by the kind of match, then by how much matched, then by distance.

    A page that holds a small copy is far from its source as a whole, so distance cannot lead.
    Distances across kinds come from another prompt, and so are ranked apart. A match that prior
    art explains comes after those that it does not.
    """
    found, distance = hit.containment, math.inf if hit.distance is None else hit.distance
    if found.match is None:
        return 5 + (found.finding == "not_applicable"), 0, distance
    if hit.explained_by:
        tier = 4
    elif found.match in LEADS:
        tier = 3
    elif found.finding == "indeterminate":
        tier = 2
    else:
        tier = 1 if found.match == "contours" else 0
    return tier, -medium_of(hit.result.provenance.a.kind).match_size(found), distance


def _unmatched(listed: Shortlist, hits: Mapping[File, Hit]) -> tuple[list[File], int]:
    """The files that may stand in for unrelated ones, and how many others are unsettled.

    One that was not analysed shares the finding of the near-identical one that was.
    """
    unmatched, unsettled = [], 0
    for file in listed.alike:
        hit = hits.get(file) or hits.get(listed.group_of.get(file, [file])[0])
        located = listed.rows.located.get(listed.pairs[file])
        found = hit.containment if hit else located.whole if located else None
        unsettled += found is not None and found.finding == "indeterminate"
        if found is None or found.finding == "none":
            unmatched.append(file)
    return unmatched, unsettled


def _drawn(pairs: Sequence[Pair], request: SearchRequest) -> list[Pair]:
    """By content and seed alone, and so without regard to the screen's order."""
    by_content = sorted(pairs, key=lambda pair: pair.identity)
    order = np.random.default_rng(request.settings.seed).permutation(len(pairs))
    return [by_content[n] for n in order[: request.baseline]]


def _screened_out(file: File, listed: Shortlist) -> LeftOut:
    reason, leader = "", listed.group_of.get(file, [file])[0]
    if file not in listed.pairs:
        reason = "It is not of the query’s kind, so the screen could not score it."
    elif listed.pairs[file] in listed.rows.located:
        reason = "The screen found signs of shared material in it, but no match was located."
    elif leader is not file:
        reason = f"It is nearly identical to {leader.member.name}, which scored higher."
    return LeftOut(file.member, "screened_out", reason)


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
