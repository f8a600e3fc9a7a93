"""Asks which earlier works show each phrase.

A missed sighting credits the claimant with what is old, which is the worse mistake. So a phrase
need not fit an earlier work, as it must to be cited, and a faint yes is kept as a doubt.
"""

import re
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from typing import TYPE_CHECKING

from forensics_app.analysis.descriptions.checker import Checker
from forensics_app.analysis.descriptions.phrases import content_words, occurs_in
from forensics_app.analysis.medium import view
from forensics_app.models.prompt import Tick
from forensics_app.records.filtration import Sighting
from forensics_app.records.progress import Progress, Step
from forensics_app.records.references import Reference
from forensics_app.records.work import Work

if TYPE_CHECKING:
    from forensics_app.models.describer import Describer

_WORKS_AT_ONCE = 4
_SENTENCE_END = re.compile(r"[.!?]\s|\n\s*\n")

Parts = Mapping[str, Sequence[str]]
"""Each phrase, with the shorter ones that must be true if it is."""

Sightings = tuple[tuple[Sighting, ...], tuple[Sighting, ...]]
"""The works that show a phrase, and those that may. The clearest come first."""


def find_sightings(
    parts: Parts,
    earlier: Mapping[int, Reference],
    describer: "Describer",
    progress: Progress,
    once: Collection[str] = (),
) -> dict[str, Sightings]:
    """Of the phrases in `once` it matters only whether any work may show them, so each is dropped
    from the search when one does."""
    found: dict[str, tuple[list[Sighting], list[Sighting]]] = {text: ([], []) for text in parts}
    numbers = list(earlier)
    for start in range(0, len(numbers), _WORKS_AT_ONCE):
        tick = _holding(progress, Step("Asking what the earlier works show", start, len(numbers)))
        batch = {n: earlier[n].load() for n in numbers[start : start + _WORKS_AT_ONCE]}
        checker = Checker([view(work) for work in batch.values()], describer)
        sought = {t: some for t, some in parts.items() if t not in once or not any(found[t])}
        answers = _least_margins(sought, len(batch), checker, tick)
        for side, (number, work) in enumerate(batch.items()):
            for text, sighting, sure in _sighted(
                sought, number, work, answers[side], checker, side
            ):
                found[text][0 if sure else 1].append(sighting)
    return {text: (_clearest(shown), _clearest(maybe)) for text, (shown, maybe) in found.items()}


def _holding(progress: Progress, step: Step) -> Tick:
    progress(step)
    return lambda done, total: progress(step)


def _least_margins(
    parts: Parts, sides: int, checker: Checker, tick: Tick
) -> list[dict[str, float]]:
    """For each work, each phrase's margin or that of its weakest part, whichever is less.

    Parts are asked about first: a work with no fox is never asked about a fox with a lantern.
    """
    waiting: Parts = {part: () for some in parts.values() for part in some} | dict(parts)
    least: list[dict[str, float]] = [{} for _ in range(sides)]
    while waiting:
        ready = [text for text, some in waiting.items() if not any(p in waiting for p in some)]
        for known in least:
            for text in ready:
                known[text] = min((known[part] for part in waiting[text]), default=float("inf"))
        asked = [(t, n) for n in range(sides) for t in ready if checker.leans_to_yes(least[n][t])]
        checker.ask(asked, tick)
        for text, side in asked:
            least[side][text] = min(least[side][text], checker.margin(text, side))
        waiting = {text: some for text, some in waiting.items() if text not in ready}
    return least


def _sighted(
    phrases: Iterable[str],
    number: int,
    work: Work,
    margins: Mapping[str, float],
    checker: Checker,
    side: int,
) -> Iterator[tuple[str, Sighting, bool]]:
    """The phrases that the work may show, each with whether it surely does.

    Whatever the model says, a work that shows "white flowers" may show "flowers", and one that
    may show "a house" may show "houses". A text may show a phrase whose words it has in one
    sentence, which the model may never have been given.
    """
    sure = {text for text, margin in margins.items() if checker.is_sighting(margin, side)}
    granted = [content_words(text) for text in sure]
    leaning = {content_words(t) for t, margin in margins.items() if checker.leans_to_yes(margin)}
    sentences = {one: content_words(one) for one in _SENTENCE_END.split(work.own_words)}
    for text in phrases:
        margin, words = margins[text], content_words(text)
        near = [sentence for sentence, some in sentences.items() if words <= some]
        verbatim = any(occurs_in(text, sentence) for sentence in near)
        if words in leaning or near or any(words <= some for some in granted):
            yield text, Sighting(number, work.name, margin, verbatim), verbatim or text in sure


def _clearest(sightings: Sequence[Sighting]) -> tuple[Sighting, ...]:
    return tuple(sorted(sightings, key=lambda one: (not one.verbatim, -one.margin, one.earlier)))
