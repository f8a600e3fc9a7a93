"""Filters a comparison by earlier works: its elements, their descriptions, and its arrangement."""

from collections import Counter
from collections.abc import Mapping, Sequence, Set
from dataclasses import replace
from itertools import combinations

from forensics_app.analysis.context.admission import Admission, selection_warning
from forensics_app.analysis.context.sightings import Look, Seen, find_sightings
from forensics_app.analysis.descriptions.citing import Identifiers
from forensics_app.analysis.descriptions.ladder import build_ladder
from forensics_app.analysis.descriptions.words import content_words
from forensics_app.analysis.distance import Pair
from forensics_app.analysis.medium import pairing_of, views_of
from forensics_app.models.toolkit import Toolkit
from forensics_app.records.elements import FoundElement
from forensics_app.records.filtration import (
    Combination,
    FilteredElement,
    FilteredPhrase,
    Filtration,
    Sighting,
    Status,
)
from forensics_app.records.ladder import LETTERS, Description
from forensics_app.records.progress import Progress, silent
from forensics_app.records.references import Reference
from forensics_app.records.result import Comparison

_MOST_COMBINATIONS = 6
_MOST_USES = 2  # of one phrase: a rare thing is new beside almost anything
_MOST_SHOWN = 3  # parts of earlier works, for one element


def filter_comparison(
    works: Pair,
    result: Comparison,
    admission: Admission,
    toolkit: Toolkit,
    progress: Progress = silent,
) -> Filtration:
    """Filters the result's elements and its match, whichever it has.

    With no earlier work that can take part, nothing is said to survive.
    """
    filtration, used = admission.filtration, admission.used
    if not used:
        return filtration
    precedents, marks = None, result.provenance.request.marks
    if found := result.containment:
        precedents = pairing_of(*works).precedents(works, marks, found, used, toolkit, progress)
    filtration = replace(
        filtration,
        aligned=precedents is not None,
        precedents=tuple(sorted(precedents or (), key=lambda p: (not p.explains, -p.share))),
    )
    if result.ladder is not None:
        filtration = _with_elements(filtration, works, result, used, toolkit, progress)
        if admission.long:
            warnings = (*filtration.warnings, selection_warning(admission.long))
            filtration = replace(filtration, warnings=warnings)
    return filtration


def _with_elements(
    filtration: Filtration,
    works: Pair,
    result: Comparison,
    earlier: Mapping[int, Reference],
    toolkit: Toolkit,
    progress: Progress,
) -> Filtration:
    """The fate of each claim and each shared element, and the ladder of the claims that survive."""
    request = result.provenance.request
    shared = [one for one in result.elements if any(d.claim == "common" for d in one.descriptions)]
    views = {one.id: views_of(one, works, request.marks)[0] for one in shared}
    looks = find_sightings(result.elements, views, earlier, toolkit, progress)
    phrases = [
        _fate(description, element, looks[element.id])
        for claim in LETTERS
        for element in result.elements
        for description in element.descriptions
        if description.claim == claim
    ]
    left = [phrase.description for phrase in phrases if phrase.status == "survives"]
    matching = {precedent.earlier for precedent in filtration.precedents}
    struck = [one for one in phrases if (one.column, one.status) == ("common", "struck")]
    return replace(
        filtration,
        ladder=build_ladder(left, Identifiers(result.cited()), request.settings.focus),
        phrases=tuple(phrases),
        combinations=new_combinations([one for one in struck if one.description.facet == "idea"]),
        elements=tuple(element_fate(one, looks[one.id], matching) for one in shared),
    )


def _fate(description: Description, element: FoundElement, looks: Sequence[Look]) -> FilteredPhrase:
    seen = _by_work([look[description.id] for look in looks if description.id in look])
    shown, maybe = (tuple(s.sighting for s in seen if s.is_sure == sure) for sure in (True, False))
    known = tuple(
        idea.text
        for idea in element.descriptions
        if (idea.facet, idea.claim) == ("idea", description.claim)
        and idea is not description
        and any(idea.id in look and look[idea.id].is_sure for look in looks)
    )
    assert description.claim
    status: Status = "struck" if shown else "doubtful" if maybe else "survives"
    aspect = description.aspects[0]
    return FilteredPhrase(description, description.claim, aspect, status, shown, maybe, known)


def _by_work(seen: Sequence[Seen]) -> list[Seen]:
    """The clearest look at each work, the clearest first. A close look says where."""
    best: dict[int, Seen] = {}
    for one in sorted(seen, key=_clearness, reverse=True):
        kept = best.setdefault(one.sighting.earlier, one)
        if kept.sighting.place is None and one.sighting.place:
            placed = replace(kept.sighting, place=one.sighting.place)
            best[one.sighting.earlier] = Seen(placed, kept.is_sure)
    return list(best.values())


def _clearness(seen: Seen) -> tuple[bool, bool, float]:
    return seen.is_sure, seen.sighting.verbatim, seen.sighting.margin


def element_fate(
    element: FoundElement, looks: Sequence[Look], matching: Set[int]
) -> FilteredElement:
    """An earlier work has an element where one view of it shows all that the two works share of
    its looks. Its place and the picture's style are no part of that.

    Aligned parts of pictures share their lines too, which no description says: any sea picture has
    "a wave". So only a work that is `matching` the pair can have such an element.
    """
    common = [one for one in element.descriptions if one.claim == "common"]
    ids = [one.id for one in common if one.aspects == ("content",) and not one.is_geometric]
    ids = ids or [one.id for one in common]

    def coverage(look: Look) -> tuple[int, int, bool, float]:
        seen = [look[one] for one in ids if one in look]
        placed = any(one.sighting.place for one in seen)
        return sum(s.is_sure for s in seen), len(seen), placed, sum(s.sighting.margin for s in seen)

    ranked = sorted((look for look in looks if coverage(look)[1]), key=coverage, reverse=True)
    closest: dict[int, Sighting] = {}
    for look in ranked:
        weakest = min((look[one].sighting for one in ids if one in look), key=lambda s: s.margin)
        kept = closest.setdefault(weakest.earlier, weakest)
        closest[weakest.earlier] = replace(kept, place=kept.place or weakest.place)
    is_traced = (element.kind, element.paired) == ("part", "aligned")
    counts = [
        coverage(look)[:2]
        for look in ranked
        if not is_traced or any(seen.sighting.earlier in matching for seen in look.values())
    ]
    has, may = (any(count[n] == len(ids) for count in counts) for n in (0, 1))
    status: Status = "struck" if has else "doubtful" if may else "survives"
    return FilteredElement(element.id, status, tuple(closest.values())[:_MOST_SHOWN])


def new_combinations(struck: Sequence[FilteredPhrase]) -> tuple[Combination, ...]:
    """Pairs of known things that no one earlier work has together, or even may have."""
    chosen, uses = [], Counter[str]()
    for pair in combinations(struck, 2):
        texts = [phrase.description.text for phrase in pair]
        first, second = ({s.earlier for s in (*p.shown_by, *p.maybe_shown_by)} for p in pair)
        is_new = not first & second and not content_words(texts[0]) & content_words(texts[1])
        if is_new and all(uses[text] < _MOST_USES for text in texts):
            chosen.append(Combination(*pair))
            uses.update(texts)
    return tuple(chosen[:_MOST_COMBINATIONS])
