"""The questions that are put to the model about a pair, from each medium's own."""

from dataclasses import dataclass

from forensics_app.analysis.medium import medium_of, pairing_of
from forensics_app.models.prompt import Prompt
from forensics_app.records.request import Settings
from forensics_app.records.work import Work


@dataclass(frozen=True)
class PairPrompts:
    """One question for both works, with one opening, so that both answer in the same voice."""

    a: Prompt
    b: Prompt
    withheld: Prompt

    def in_words(self) -> dict[str, str]:
        named = {"A": self.a, "B": self.b, "work withheld": self.withheld}
        return {name: f"{p.question} | {p.opening} …" for name, p in named.items()}


def pair_prompts(a: Work, b: Work, question: str, opening: str) -> PairPrompts:
    """{it} is "this image", "this text", or "this" where a work of a mixed pair is withheld."""

    def asked(kind: str) -> str:
        return question.replace("{it}", f"this {kind}".strip())

    return PairPrompts(
        Prompt(a, asked(a.kind), opening),
        Prompt(b, asked(b.kind), opening),
        Prompt(None, asked(a.kind if a.kind == b.kind else ""), opening),
    )


def distance_prompts(a: Work, b: Work, settings: Settings, wording: int = 0) -> PairPrompts:
    """Wording 0 is a run's own. The analyst's prompt is put as typed, with no opening."""
    if settings.prompt:
        return PairPrompts(*(Prompt(work, settings.prompt) for work in (a, b, None)))
    return pair_prompts(a, b, *pairing_of(a, b).prompts.distance[settings.focus][wording])


def fit_prompts(a: Work, b: Work) -> PairPrompts:
    return pair_prompts(a, b, *pairing_of(a, b).prompts.fit)


def ladder_prompts_in_words(a: Work, b: Work) -> dict[str, str]:
    words = {f"Ladder fit, {name}": text for name, text in fit_prompts(a, b).in_words().items()}
    for kind in dict.fromkeys((a.kind, b.kind)):
        prompts = medium_of(kind).prompts
        for number, question in enumerate(prompts.elements, 1):
            words[f"Elements, {kind} {number}"] = f"{question.text} | {question.opening} …"
        words[f"Check, {kind}"] = prompts.checks[0].format("…")
    return words
