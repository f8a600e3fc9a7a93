"""The ladder (Equation 1, Appendix G): the best descriptions within each budget of complexity.

A description is a list of claims, one for each element that it mentions. Each claim was scored
on its own element, so a list's complexity and fits are the sums of its claims'.
"""

from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import replace

from forensics_app.analysis.descriptions.citing import Identifiers
from forensics_app.analysis.descriptions.words import listed
from forensics_app.records.ladder import LETTERS, Claim, Description, Level
from forensics_app.records.request import Focus

BUDGETS = (12.0, 20.0, 32.0, 50.0, 75.0, 110.0)
"""In nats. They are the same for every pair, so that levels can be compared between reports."""

_MOST_CLAIMS = 4  # each is another chance to be wrong
_LEAST_WORTH = 0.5  # a checked claim is worth citing, though the model finds its words unlikely
_EXPRESSION_WORTH = 3.0  # where both fit in the budget, the expression is cited before the idea
# A medium fits so well that it would fill every level, and it is the claim most often wrong.
_STYLE_WEIGHT = 0.1

Claims = tuple[Description, ...]
Worth = Callable[[Description], float]


def build_ladder(
    claims: Sequence[Description], names: Identifiers, focus: Focus | None = None
) -> tuple[Level, ...]:
    """Δ B→A is the fit to A of A's best description, less that of B's. Silence fits 0.

    Both choose from one set, as in Equation 1, so neither's choice beats the other's own.
    """
    claims = [one for one in claims if focus in one.aspects] or claims
    cited = {
        claim: best_by_budget([one for one in claims if one.claim == claim], _worth)
        for claim in LETTERS
    }
    best_a = best_by_budget(claims, lambda one: one.total_fit_a)
    best_b = best_by_budget(claims, lambda one: one.total_fit_b)
    levels = []
    for number, budget in enumerate(BUDGETS):
        a, b = best_a[number], best_b[number]
        common, only_a, only_b = (_cited(cited[claim][number], claim, names) for claim in LETTERS)
        b_to_a = sum(one.total_fit_a for one in a) - sum(one.total_fit_a for one in b)
        a_to_b = sum(one.total_fit_b for one in b) - sum(one.total_fit_b for one in a)
        deltas = max(b_to_a, 0.0), max(a_to_b, 0.0)
        levels.append(Level(budget, *deltas, common, only_a, only_b, _joined(a), _joined(b)))
    return tuple(levels)


def best_by_budget(claims: Sequence[Description], worth: Worth) -> list[Claims]:
    """For each budget, the list that is worth most. It is exact: a list is dropped only where
    another of its length is both simpler and worth more."""
    by_element = defaultdict(list)
    for claim in claims:
        if worth(claim) > 0:
            by_element[claim.elements].append(claim)
    lists: list[tuple[float, float, Claims]] = [(0.0, 0.0, ())]
    for choices in by_element.values():
        longer = [
            (cost + one.complexity, value + worth(one), (*held, one))
            for cost, value, held in lists
            for one in choices
            if cost + one.complexity <= BUDGETS[-1] and len(held) < _MOST_CLAIMS
        ]
        ranked, lists = sorted(lists + longer, key=lambda one: (one[0], -one[1])), []
        best = [-1.0] * (_MOST_CLAIMS + 1)
        for cost, value, held in ranked:
            if value > best[len(held)]:
                best[len(held)] = value
                lists.append((cost, value, held))
    return [
        max((one for one in lists if one[0] <= budget), key=lambda one: one[1])[2]
        for budget in BUDGETS
    ]


def _worth(claim: Description) -> float:
    """A common claim is as good as its worse fit: a sum would hide one bad fit. Fit is measured
    against the model with no work, so what could be said of anything is worth little."""
    a, b = claim.total_fit_a, claim.total_fit_b
    fit = {"only_a": a, "only_b": b}.get(claim.claim or "", min(a, b))
    worth = max(fit, _LEAST_WORTH) + (0 if claim.facet == "idea" else _EXPRESSION_WORTH)
    return worth * (_STYLE_WEIGHT if claim.facet == "style" else 1)


def _cited(held: Claims, claim: Claim, names: Identifiers) -> Description | None:
    if len(held) < 2:
        return next(iter(held), None)
    joined = _joined(held)
    assert joined
    # A likeness is as sure as its weakest yes, and a difference as its weakest yes and no.
    of_a, of_b = (max if claim == other else min for other in ("only_b", "only_a"))
    return replace(
        joined,
        id=names.of(claim, joined.text),
        claim=claim,
        margin_a=of_a(one.margin_a for one in held),
        margin_b=of_b(one.margin_b for one in held),
    )


def _joined(held: Claims) -> Description | None:
    if not held:
        return None
    return Description(
        "",
        listed([one.text for one in held]),
        sum(one.complexity for one in held),
        sum(one.total_fit_a for one in held),
        sum(one.total_fit_b for one in held),
        atoms=tuple(one.text for one in held),
        aspects=tuple(dict.fromkeys(aspect for one in held for aspect in one.aspects)),
        elements=tuple(element for one in held for element in one.elements),
    )
