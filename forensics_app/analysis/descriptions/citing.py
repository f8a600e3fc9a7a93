"""Scores what is said of each element, and gives every description its identifier."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

from forensics_app.analysis.distance import Pair
from forensics_app.analysis.parts import DraftElement
from forensics_app.analysis.prompts import fit_prompts
from forensics_app.models.prompt import Tick
from forensics_app.models.toolkit import Toolkit
from forensics_app.records.elements import FoundElement
from forensics_app.records.ladder import LETTERS, Aspect, Claim, Description, Facet

_ASPECTS: dict[Facet, Aspect] = {"style": "style", "place": "composition", "size": "composition"}


class Identifiers:
    """One claim keeps one identifier throughout a run, and a new one takes the next."""

    def __init__(self, known: Sequence[Description] = ()) -> None:
        self._known = {(one.claim, one.text): one.id for one in known}
        self._counts = Counter(claim for claim, _ in self._known)

    def has(self, claim: Claim, text: str) -> bool:
        return (claim, text) in self._known

    def of(self, claim: Claim, text: str) -> str:
        if not self.has(claim, text):
            self._counts[claim] += 1
            self._known[claim, text] = f"{LETTERS[claim]}{self._counts[claim]}"
        return self._known[claim, text]


def score_texts(
    asked: Sequence[tuple[Pair, Sequence[str]]], toolkit: Toolkit, tick: Tick
) -> list[list[Description]]:
    """Complexity and total fits. The model given no work is both the code and m(h)."""
    describer, questions = toolkit.describer, []
    for views, texts in asked:
        prompts = fit_prompts(*views)
        lines = [describer.tokens(prompts.withheld.opening, text) for text in texts]
        questions += [(prompt, lines) for prompt in (prompts.withheld, prompts.a, prompts.b)]
    scores = [one.tolist() for one in describer.score(questions, tick)]
    return [
        [
            Description("", text, -prior, a - prior, b - prior)
            for text, prior, a, b in zip(texts, *scores[3 * n : 3 * n + 3], strict=True)
        ]
        for n, (_, texts) in enumerate(asked)
    ]


def cited_elements(
    drafts: Sequence[DraftElement], toolkit: Toolkit, tick: Tick
) -> tuple[FoundElement, ...]:
    """What is said of two elements in the same words is cited once, of the first."""
    asked = [(draft.parts.views, [one.text for one in draft.statements]) for draft in drafts]
    names, elements = Identifiers(), []
    for number, (draft, scored) in enumerate(
        zip(drafts, score_texts(asked, toolkit, tick), strict=True), start=1
    ):
        descriptions = tuple(
            replace(
                description,
                id=names.of(said.claim, said.text),
                margin_a=said.margins[0],
                margin_b=said.margins[1],
                atoms=(said.text,),
                aspects=(_ASPECTS.get(said.facet, "content"),),
                claim=said.claim,
                elements=(f"E{number}",),
                facet=said.facet,
                measured=said.measured,
            )
            for said, description in zip(draft.statements, scored, strict=True)
            if not names.has(said.claim, said.text)
        )
        a, b = draft.parts.a.place, draft.parts.b.place
        delta_b_to_a, delta_a_to_b = draft.deltas or (None, None)
        elements.append(
            FoundElement(
                f"E{number}",
                draft.name,
                draft.standing,
                None if draft.standing == "only_b" else a,
                None if draft.standing == "only_a" else b,
                descriptions,
                draft.kind,
                draft.parts.paired,
                {"only_a": b, "only_b": a}.get(draft.standing),
                delta_b_to_a,
                delta_a_to_b,
                draft.by_analyst,
            )
        )
    return tuple(elements)
