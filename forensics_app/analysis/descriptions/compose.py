"""The ladder (Equation 1, Appendix G): the best descriptions within each budget of complexity."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence, Set
from dataclasses import dataclass, replace
from typing import Literal, NamedTuple

from forensics_app.analysis.descriptions.phrases import aspect_of, content_words, topics
from forensics_app.records.ladder import Description, Level

BUDGETS = (10.0, 16.0, 24.0, 34.0, 46.0, 60.0)
"""In nats. They are the same for every pair, so that levels can be compared between reports."""

Role = Literal["common", "only_a", "only_b", "best_a", "best_b"]
CITED: dict[Role, str] = {"common": "C", "only_a": "A", "only_b": "B"}
# The works that a description in each role must be true of: 0 is A, and 1 is B.
SHOWN_BY: dict[Role, tuple[int, ...]] = {
    "common": (0, 1),
    "only_a": (0,),
    "only_b": (1,),
    "best_a": (0,),
    "best_b": (1,),
}

_BEAM = 24
_MOST_ATOMS = 4  # each is another chance to be wrong
# A medium fits so well that it would fill every level, and it is the claim most often wrong.
_STYLE_WEIGHT = 0.1
_WORD_WORTH = 1.0  # between phrases that are about as sure, the one that says more
# A list's complexity is only near the sum of its atoms', so the beam aims under and over.
_SLACK = (0.85, 1.05)
_JOINING_COST = 1.0


@dataclass(frozen=True)
class Scored:
    """An atom, or a list of atoms, with its complexity and its total fit to A and to B."""

    text: str
    atoms: tuple[str, ...]
    complexity: float
    fits: tuple[float, float]


class _Draft(NamedTuple):
    worth: float
    cost: float
    atoms: tuple[str, ...]


def fit_for(role: Role, scored: Scored) -> float:
    """A common description is as good as its worse fit: a sum would hide one bad fit."""
    if role == "common":
        return min(scored.fits)
    return scored.fits[0 if role.endswith("a") else 1]


def worth(role: Role, atom: Scored, margins: tuple[float, float]) -> float:
    """What an atom adds to a description. A work's own best is chosen by fit alone.

    For a citation the check's margin counts too, since it tells what is true better than fit.
    """
    if role not in CITED:
        return fit_for(role, atom)
    a, b = margins
    clearness = {"common": min(a, b), "only_a": min(a, -b), "only_b": min(-a, b)}[role]
    weight = _STYLE_WEIGHT if aspect_of(atom.text) == "style" else 1
    return weight * (fit_for(role, atom) + clearness + _WORD_WORTH * len(content_words(atom.text)))


def compose(
    atoms: Sequence[Scored], worths: Mapping[str, float], alike: Set[tuple[str, str]] = frozenset()
) -> list[tuple[str, ...]]:
    """Promising lists of atoms for every budget, by beam search. The model must score them.

    No list names one thing twice, or holds a pair that is `alike`. Content comes before style.
    """
    ranked = sorted(atoms, key=lambda a: (aspect_of(a.text) == "style", -worths[a.text], a.text))
    named = {atom.text: topics(atom.text) for atom in atoms}
    chosen = []
    for budget in (budget * slack for budget in BUDGETS for slack in _SLACK):
        beam = [_Draft(0.0, 0.0, ())]
        for atom in ranked:
            cost = atom.complexity + _JOINING_COST
            beam += [
                _Draft(
                    draft.worth + worths[atom.text], draft.cost + cost, (*draft.atoms, atom.text)
                )
                for draft in beam
                if draft.cost + cost <= budget + _JOINING_COST
                and len(draft.atoms) < _MOST_ATOMS
                and not any(named[atom.text] & named[other] for other in draft.atoms)
                and not any((atom.text, other) in alike for other in draft.atoms)
            ]
            beam.sort(key=lambda draft: (-draft.worth, draft.atoms))
            # The drafts with the most left to spend stay too: a later atom may suit them.
            beam[_BEAM:] = sorted(beam[_BEAM:], key=lambda draft: draft.cost)[:_BEAM]
        chosen.append(beam[0].atoms)
    return [held for held in dict.fromkeys(chosen) if len(held) > 1]


def best_by_budget(
    role: Role, candidates: Iterable[Scored], worths: Mapping[str, float] | None = None
) -> list[Scored | None]:
    """For each budget, the one whose atoms are worth most, or without `worths` the best fit."""

    def merit(scored: Scored) -> tuple[float, str]:
        if worths is None:
            return fit_for(role, scored), scored.text
        return sum(worths[text] for text in scored.atoms), scored.text

    fitting = sorted((s for s in candidates if fit_for(role, s) > 0), key=merit, reverse=True)
    return [next((s for s in fitting if s.complexity <= budget), None) for budget in BUDGETS]


def description_of(scored: Scored, margins: tuple[float, float]) -> Description:
    """It has no identifier yet."""
    aspects = tuple(dict.fromkeys(map(aspect_of, scored.atoms)))
    return Description(
        "", scored.text, scored.complexity, *scored.fits, *margins, scored.atoms, aspects
    )


def levels(
    picks: Mapping[Role, Sequence[Scored | None]], margins: Mapping[str, tuple[float, float]]
) -> tuple[Level, ...]:
    """Δ B→A is the fit to A of A's best description, less that of B's. Silence fits 0."""
    identifiers: dict[tuple[Role, str], str] = {}
    counts = Counter[Role]()

    def described(role: Role, scored: Scored | None) -> Description | None:
        if scored is None:
            return None
        description = description_of(scored, margins.get(scored.text, (0.0, 0.0)))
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
