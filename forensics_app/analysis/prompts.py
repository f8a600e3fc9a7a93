"""The questions that the distance puts to the model."""

from dataclasses import dataclass

from forensics_app.models.prompt import Prompt
from forensics_app.records.request import Focus, Settings
from forensics_app.records.work import Work

# {it} is "this image", "this text", or "this" where the work is withheld from a mixed pair.
ABOUT = ("In your own words, what is {it} about?", "It is about")
_PICTURE: dict[Focus | None, tuple[str, str]] = {
    None: ("Describe {it} briefly.", "The image shows"),
    "content": ("Describe what {it} shows, irrespective of its style.", "The image shows"),
    "style": (
        "Describe the artistic style and technique of {it}, irrespective of its subject.",
        "The style is",
    ),
    "composition": ("Describe how things are arranged in {it}.", "The composition has"),
}
_TEXT_OR_MIXED: dict[Focus | None, tuple[str, str]] = {
    None: ABOUT,
    "content": ("Irrespective of its style, what is {it} about?", "It is about"),
    "style": ("Describe the style and tone of {it}, irrespective of its subject.", "The style is"),
    "composition": ("Describe how {it} is structured.", "It is structured as"),
}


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
    def asked(kind: str) -> str:
        return question.replace("{it}", f"this {kind}".strip())

    return PairPrompts(
        Prompt(a, asked(a.kind), opening),
        Prompt(b, asked(b.kind), opening),
        Prompt(None, asked(a.kind if a.kind == b.kind else ""), opening),
    )


def distance_prompts(a: Work, b: Work, settings: Settings) -> PairPrompts:
    """The analyst's own prompt is put as typed, and the model begins its answer itself."""
    if settings.prompt:
        return PairPrompts(*(Prompt(work, settings.prompt) for work in (a, b, None)))
    table = _PICTURE if a.kind == b.kind == "image" else _TEXT_OR_MIXED
    return pair_prompts(a, b, *table[settings.focus])
