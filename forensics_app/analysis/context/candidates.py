"""The atoms whose fate is reported, each with every earlier work that shows it."""

import re
from collections.abc import Sequence, Set
from dataclasses import dataclass, replace
from typing import get_args

from forensics_app.analysis.descriptions import lexicon
from forensics_app.analysis.descriptions.checker import Checker
from forensics_app.analysis.descriptions.compose import description_of, worth
from forensics_app.analysis.descriptions.ladder import Pool, checked_pool
from forensics_app.analysis.descriptions.phrases import content_words
from forensics_app.analysis.prompts import gathering_questions
from forensics_app.models.toolkit import Toolkit
from forensics_app.records.filtration import Column
from forensics_app.records.ladder import Aspect, Description, Level
from forensics_app.records.progress import Progress, Step, holding
from forensics_app.records.request import Settings
from forensics_app.records.work import Work

COLUMNS: tuple[Column, ...] = get_args(Column)
_PLACED = re.compile(rf"\bthe ({'|'.join(sorted(lexicon.PLACES))})\b")
_NO_STYLE = lexicon.BARE_STYLE | {"technique", "colored"}


@dataclass(frozen=True)
class Candidate:
    column: Column
    description: Description
    parts: tuple[str, ...]
    worth: float

    @property
    def text(self) -> str:
        return self.description.text

    @property
    def aspect(self) -> Aspect:
        """Stricter than the ladder, for which "a painted bridge" is a claim about the medium."""
        if content_words(self.text) & (lexicon.STYLE - {"painted"}):
            return "style"
        return "composition" if _PLACED.search(self.text) else "content"


def atoms_of(ladder: Sequence[Level]) -> set[str]:
    """Those that it cites."""
    cited = (getattr(level, column) for level in ladder for column in COLUMNS)
    return {atom for description in cited if description for atom in description.atoms}


def choose_candidates(
    pool: Pool, cited: Set[str], toolkit: Toolkit, settings: Settings, progress: Progress
) -> list[Candidate]:
    """By column, the most telling first.

    They are the differences that the ladder cites, and all that both works show, even of the
    aspects that the ladder passes over.
    """
    pools = [pool]
    for focused in _further(settings):
        step = holding(progress, Step(f"Finding what the works share in {focused.focus}"))
        pools.append(checked_pool(pool.works, toolkit, focused, step, to_strike=True))
    common = _ranked("common", pools)
    telling = [c for c in common if c.text in cited or not content_words(c.text) <= _NO_STYLE]
    return telling + [c for side in COLUMNS[1:] for c in _ranked(side, [pool]) if c.text in cited]


def further_prompts_in_words(works: tuple[Work, Work], settings: Settings) -> dict[str, str]:
    """The questions that filtration adds to the ladder's, for the run's record."""
    return {
        f"Filtration, {focused.focus}, {kind} {number}": f"{question.text} | {question.opening} …"
        for focused in _further(settings)
        for kind in dict.fromkeys(work.kind for work in works)
        for number, question in enumerate(gathering_questions(kind, focused), 1)
    }


def _further(settings: Settings) -> list[Settings]:
    has_content = settings.focus in (None, "content")
    aspects = (aspect for aspect in get_args(Aspect) if aspect != "content" or not has_content)
    return [replace(settings, focus=aspect, prompt=None) for aspect in aspects]


def worth_reporting(
    candidates: Sequence[Candidate], surviving: Set[str], cited: Set[str]
) -> list[Candidate]:
    """Each survivor is a claim for the claimant, so none is weak, and none is counted twice:
    where "a pond" survives, it goes without saying that "a pond with lilies" does."""
    left = [c for c in candidates if c.text in surviving and c.column == "common" and _sure(c)]

    def repeats(one: Candidate) -> bool:
        words = content_words(one.text)
        alike = (other for other in left if other.aspect == one.aspect)
        return any(
            (theirs := content_words(other.text)) < words
            or (theirs == words and left.index(other) < left.index(one))
            for other in alike
        )

    return [
        c
        for c in candidates
        if c.text in cited or c.text not in surviving or (c in left and not repeats(c))
    ]


def _sure(candidate: Candidate) -> bool:
    margin = min(candidate.description.margin_a, candidate.description.margin_b)
    return "style" not in candidate.description.aspects or Checker.is_sure_of_style(margin)


def _ranked(column: Column, pools: Sequence[Pool]) -> list[Candidate]:
    found: dict[str, Candidate] = {}
    for pool in pools:
        margins = pool.checker.margins()
        for atom in pool.usable[column]:
            both = margins[atom.text]
            candidate = Candidate(
                column, description_of(atom, both), pool.parts[atom.text], worth(column, atom, both)
            )
            found.setdefault(atom.text, candidate)
    return sorted(found.values(), key=lambda candidate: (-candidate.worth, candidate.text))
