"""Asks which earlier works show what is said of each element.

A missed sighting credits the claimant with what is old, which is the worse mistake. So a claim
need not fit an earlier work, as it must to be cited, and a faint yes is kept as a doubt.
"""

import re
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

from forensics_app.analysis.descriptions.checker import Checker
from forensics_app.analysis.descriptions.words import content_words, occurs_in
from forensics_app.analysis.distance import ticking_at
from forensics_app.analysis.medium import medium_of, view
from forensics_app.analysis.method import BARS
from forensics_app.analysis.parts import HERE, Part
from forensics_app.models.prompt import Tick
from forensics_app.models.toolkit import Toolkit
from forensics_app.records.elements import FoundElement
from forensics_app.records.filtration import Sighting
from forensics_app.records.ladder import Description
from forensics_app.records.progress import Progress, Step
from forensics_app.records.references import Reference
from forensics_app.records.work import Work

_CLOSEST = 3  # parts of earlier works that are looked at for each element, whatever else is
_MOST_PARTS = 8  # with those of works whose whole seems to show its idea
_SENTENCE_END = re.compile(r"[.!?]\s|\n\s*\n")


@dataclass(frozen=True)
class Seen:
    sighting: Sighting
    is_sure: bool


Look = dict[str, Seen]
"""What one view of an earlier work shows of one element, or may, by description."""


def find_sightings(
    elements: Sequence[FoundElement],
    views: Mapping[str, Work],
    earlier: Mapping[int, Reference],
    toolkit: Toolkit,
    progress: Progress,
) -> dict[str, list[Look]]:
    """Every earlier work is asked as a whole. The elements that have `views` are also sought in
    the most similar parts, since in a whole work the model misses what is small."""
    looks: dict[str, list[Look]] = {element.id: [] for element in elements}
    near = defaultdict[str, list[tuple[float, bool, int, Part]]](list)
    for done, (number, reference) in enumerate(earlier.items()):
        tick = ticking_at(progress, Step("Asking what the earlier works show", done, len(earlier)))
        work = reference.load()
        checker = Checker([view(work)], toolkit.describer)
        checker.ask([(_idea(one), 0) for one in elements if _idea(one)], tick)
        for element in elements:
            look = _look(element, checker, Sighting(number, work.name, 0.0), work.own_words, tick)
            looks[element.id].append(look)
            if (own := views.get(element.id)) and own.kind == work.kind:
                likeness, part = medium_of(work.kind).closest(own, work, toolkit)
                near[element.id] = _nearest(
                    [*near[element.id], (likeness, bool(look), number, part)]
                )
    for done, element in enumerate(elements):
        tick = ticking_at(
            progress, Step("Looking closely at the earlier works", done, len(elements))
        )
        for _, _, number, part in near[element.id]:
            sighting = Sighting(number, earlier[number].ref.name, 0.0, place=part.place)
            checker = Checker([part.view], toolkit.describer)
            looks[element.id].append(_look(element, checker, sighting, part.view.own_words, tick))
    return looks


def _nearest(
    parts: list[tuple[float, bool, int, Part]],
) -> list[tuple[float, bool, int, Part]]:
    parts.sort(key=lambda one: (-one[0], one[2]))
    return (parts[:_CLOSEST] + [one for one in parts[_CLOSEST:] if one[1]])[:_MOST_PARTS]


def _idea(element: FoundElement) -> str:
    """What every claim about it presupposes, if there is such a thing."""
    ideas = [one for one in element.descriptions if one.facet == "idea"]
    return _words(ideas[0]) if len(ideas) == 1 and element.kind == "part" else ""


def _words(description: Description) -> str:
    return description.text.removesuffix(HERE)


def _look(element: FoundElement, checker: Checker, where: Sighting, text: str, tick: Tick) -> Look:
    """A work with no fox is never asked about a fox with a lantern.

    The model cannot judge a place, a size or a count, so a work that has the thing may have those.
    A text may show a phrase whose words it has in one sentence, which the model was never given.
    """
    idea = _idea(element)
    checker.ask([(idea, 0)] if idea else [], tick)
    most = checker.margin(idea, 0) if idea else float("inf")
    asked = {
        one.id: (idea or element.name) if one.is_geometric else _words(one)
        for one in element.descriptions
        if most > BARS.describer.doubtful or one.facet == "style"
    }
    checker.ask([(words, 0) for words in asked.values()], tick)
    sentences = {one: content_words(one) for one in _SENTENCE_END.split(text)}
    found: Look = {}
    for one in element.descriptions:
        if (words := asked.get(one.id)) is None:
            continue
        quoted = re.search("“(.+)”", words)
        sought = quoted[1] if quoted else words
        near = [sentence for sentence, some in sentences.items() if content_words(sought) <= some]
        verbatim = bool(text) and occurs_in(sought, text)
        # The model says yes to a quotation that is merely on the same subject.
        if verbatim or (text and near) or (checker.leans_to_yes(words, 0) and not quoted):
            is_sure = verbatim or (checker.is_sighting(words, 0) and not quoted)
            sighting = replace(where, margin=checker.margin(words, 0), verbatim=verbatim)
            found[one.id] = Seen(sighting, is_sure and not one.is_geometric)
    return found
