"""The ladder (Equation 1, Appendix G): the best descriptions within each budget of complexity."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Literal

from forensics_app.ccdae.phrases import aspect_of, topics
from forensics_app.records.result import Description, Level

BUDGETS = (10.0, 16.0, 24.0, 34.0, 46.0, 60.0)
"""In nats. They are the same for every pair, so that levels can be compared between reports."""

Role = Literal["common", "only_a", "only_b", "best_a", "best_b"]
CITED: dict[Role, str] = {"common": "C", "only_a": "A", "only_b": "B"}

_BEAM = 24
_MOST_ATOMS = 5
# A medium fits so well that it would fill every level, and it is the claim most often wrong.
_STYLE_WEIGHT = 0.1


@dataclass(frozen=True)
class Scored:
    """An atom, or a list of atoms, with its complexity and its total fit to A and to B."""

    text: str
    atoms: tuple[str, ...]
    complexity: float
    fits: tuple[float, float]


def fit_for(role: Role, scored: Scored) -> float:
    """A common description is as good as its worse fit: a sum would hide one bad fit."""
    if role == "common":
        return min(scored.fits)
    return scored.fits[0 if role.endswith("a") else 1]


def worth(role: Role, scored: Scored, atoms: Mapping[str, Scored]) -> float:
    """The fit, with most of what claims about style add to it taken off."""
    style = sum(fit_for(role, atoms[text]) for text in scored.atoms if aspect_of(text) == "style")
    fit = fit_for(role, scored)
    return max(fit - (1 - _STYLE_WEIGHT) * style, _STYLE_WEIGHT * fit)


def compose(role: Role, atoms: Sequence[Scored], each: int) -> list[tuple[str, ...]]:
    """Promising lists of atoms: up to `each` for every budget, by beam search.

    The beam takes a list's complexity and fit to be the sums of its atoms'. The model must score
    what comes out. No list names one thing twice, and content comes before style.
    """
    by_text = {atom.text: atom for atom in atoms}
    gain = {atom.text: worth(role, atom, by_text) for atom in atoms}
    ranked = sorted(by_text, key=lambda text: (aspect_of(text) == "style", -gain[text], text))
    named = {text: topics(text) for text in ranked}
    chosen: list[tuple[str, ...]] = []
    for budget in BUDGETS:
        beam: list[tuple[float, float, tuple[str, ...]]] = [(0.0, 0.0, ())]
        for text in ranked:
            cost = by_text[text].complexity
            beam += [
                (gained + gain[text], spent + cost, (*held, text))
                for gained, spent, held in beam
                if spent + cost <= budget
                and len(held) < _MOST_ATOMS
                and not any(named[text] & named[other] for other in held)
            ]
            beam = _pruned(beam)
        best = sorted(beam, key=lambda entry: (-entry[0], entry[2]))
        chosen += [held for _, _, held in best[:each] if len(held) > 1]
    return list(dict.fromkeys(chosen))


def _pruned(
    beam: list[tuple[float, float, tuple[str, ...]]],
) -> list[tuple[float, float, tuple[str, ...]]]:
    """The lists that have gained most, and those that have the most left to spend."""
    beam.sort(key=lambda entry: (-entry[0], entry[2]))
    cheapest = sorted(beam[_BEAM:], key=lambda entry: (entry[1], entry[2]))
    return beam[:_BEAM] + cheapest[:_BEAM]


def best_by_budget(
    role: Role, candidates: Iterable[Scored], atoms: Mapping[str, Scored]
) -> list[Scored | None]:
    """For each budget. A work's own best is chosen by fit alone, so that no Δ is negative."""

    def merit(scored: Scored) -> tuple[float, str]:
        return (worth(role, scored, atoms) if role in CITED else fit_for(role, scored), scored.text)

    fitting = sorted((s for s in candidates if fit_for(role, s) > 0), key=merit, reverse=True)
    return [next((s for s in fitting if s.complexity <= budget), None) for budget in BUDGETS]


def levels(
    picks: Mapping[Role, Sequence[Scored | None]], margins: Mapping[str, tuple[float, float]]
) -> tuple[Level, ...]:
    """Δ B→A is the fit to A of A's best description, less that of B's best. Saying nothing fits 0."""
    identifiers: dict[tuple[Role, str], str] = {}
    counts = Counter[Role]()

    def described(role: Role, scored: Scored | None) -> Description | None:
        if scored is None:
            return None
        description = Description(
            "",
            scored.text,
            scored.complexity,
            *scored.fits,
            *margins.get(scored.text, (0.0, 0.0)),
            atoms=scored.atoms,
            aspects=tuple(dict.fromkeys(map(aspect_of, scored.atoms))),
        )
        if role not in CITED:
            return description
        if (role, scored.text) not in identifiers:
            counts[role] += 1
            identifiers[role, scored.text] = f"{CITED[role]}{counts[role]}"
        return replace(description, id=identifiers[role, scored.text])

    ladder = []
    for number, budget in enumerate(BUDGETS):
        at = {role: column[number] for role, column in picks.items()}
        for_a, for_b = (best.fits if best else (0.0, 0.0) for best in (at["best_a"], at["best_b"]))
        ladder.append(
            Level(
                budget,
                max(for_a[0] - for_b[0], 0.0),
                max(for_b[1] - for_a[1], 0.0),
                **{role: described(role, scored) for role, scored in at.items()},
            )
        )
    return tuple(ladder)
