"""Many works against many: a schedule with a row for each use."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import islice

from forensics_app.analysis.medium import medium_of
from forensics_app.analysis.method import current_method
from forensics_app.analysis.search.locating import Locator
from forensics_app.analysis.search.portfolio import Portfolio
from forensics_app.analysis.search.rows import in_order, uses_at
from forensics_app.analysis.search.sides import Pair, Sides
from forensics_app.analysis.search.stock import File, Stock
from forensics_app.analysis.search.workers import workers_at
from forensics_app.models.toolkit import Toolkit
from forensics_app.records.progress import Progress, Step, silent
from forensics_app.records.references import NO_REFERENCES, References
from forensics_app.records.regions import Marks
from forensics_app.records.schedule import Schedule, ScheduleRequest, Side, Use, UsesSoFar
from forensics_app.records.search import LeftOut
from forensics_app.records.work import Kind, Work

PATIENCE = 8
_LEAST_SPARE = 4


def cross(
    claimant: Portfolio,
    accused: Portfolio,
    request: ScheduleRequest,
    toolkit: Toolkit,
    progress: Progress = silent,
    references: References = NO_REFERENCES,
) -> Schedule:
    """Asked again, it pays for what is new alone."""
    with workers_at(request.cluster, toolkit) as workers, toolkit.recording() as used:
        sides = Sides((claimant, accused), toolkit, workers, progress)
        locator = Locator(sides, references, toolkit, workers)
        proposed: dict[Pair, bool] = {}
        for kind in sides.screens:
            every = dict.fromkeys(sides.pairs(kind), True) if request.exhaustive else None
            proposed |= every or _proposed(sides, kind)
        locator.locate(proposed, _telling(progress, locator.rows.fresh))
    uses = in_order(locator.rows.all())
    # Doubt about a pair that nothing spoke for matters only where it would read as "none".
    doubts = locator.warnings({pair for pair, strong in proposed.items() if uses and not strong})
    analysed = {piece.file for pair in locator.rows.located for piece in pair}
    warnings = (*sides.warnings(), *doubts, *locator.prior_art.warnings())
    return Schedule(
        _side(sides.a, sides.b, analysed),
        _side(sides.b, sides.a, analysed),
        request,
        uses,
        sum(len(sides.a.pieces[kind]) * len(sides.b.pieces[kind]) for kind in sides.screens),
        len(locator.rows.located),
        tuple(filter(None, (*warnings, toolkit.fallback))),
        locator.prior_art.members(),
        {name: toolkit.fingerprint(name).weights for name in sorted(used)},
        current_method(),
    )


def relocate(
    a: Work,
    b: Work,
    use: Use,
    earlier: Sequence[Work],
    toolkit: Toolkit,
    progress: Progress = silent,
) -> list[Use]:
    """The rows of the two parts that `use` is of, made afresh. `earlier` is admitted prior art."""
    found = medium_of(a.kind).locate((a, b), Marks(), earlier, toolkit, progress)
    return [
        replace(one, explained_by=use.explained_by) for one in uses_at(use.a, use.b, found.each)
    ]


def _proposed(sides: Sides, kind: Kind) -> dict[Pair, bool]:
    """With whether each is strong. The best few of the rest cost little beside the indexing."""
    screened = sides.screened(kind, PATIENCE)
    strong = dict.fromkeys(screened.strong, True)
    indexed = len(sides.a.pieces[kind]) + len(sides.b.pieces[kind])
    spare = max(round(screened.screen.spare * indexed), _LEAST_SPARE)
    weak = islice((pair for pair in screened.scores if pair not in strong), spare)
    return strong | dict.fromkeys(weak, False)


def _telling(progress: Progress, fresh: list[Use]) -> Progress:
    def tell(step: Step) -> None:
        if fresh:
            step = UsesSoFar(**vars(step), uses=tuple(fresh))
            fresh.clear()
        progress(step)

    return tell


def _side(stock: Stock, other: Stock, analysed: set[File]) -> Side:
    kinds = [kind for kind in stock.pieces if other.pieces.get(kind)]
    pieces = [piece for kind in kinds for piece in stock.pieces[kind]]
    screened = {piece.file for piece in pieces}
    unlike = "The other side has no work of its kind, so the screen could not score it."
    passed_over = (
        LeftOut(file.member, "screened_out", "" if file in screened else unlike)
        for file in stock.files
        if file not in analysed
    )
    return Side(
        stock.portfolio.name,
        tuple(file.member for file in stock.files if file in analysed),
        (*stock.left_out, *passed_over),
        len(pieces),
    )
