"""What a result suggests for the chart: its elements and matched passages.

A result without elements, such as one of method 1, suggests its matched parts and phrases.
"""

import textwrap
from collections.abc import Iterator, Sequence, Set
from dataclasses import replace
from itertools import chain, count, product
from string import ascii_lowercase

from forensics_app.jobs.review import SUBJECTS
from forensics_app.records.alignment import Alignment, Likeness, Passage
from forensics_app.records.containment import Containment
from forensics_app.records.elements import FoundElement
from forensics_app.records.filtration import FilteredPhrase, Filtration, Precedent
from forensics_app.records.origins import origin_of
from forensics_app.records.regions import Outline, Place
from forensics_app.records.result import Comparison
from forensics_app.records.review import Proposal, Standing
from forensics_app.reporting.element_names import CLOSEST, is_unmatched, presence_of, title_of
from forensics_app.reporting.wording import CHANGE_MEANINGS, MATCH_NAMES, is_named, series

_MOST_PASSAGES: dict[Likeness, int] = {
    "wording": 12,
    "paraphrase": 6,
    "translation": 12,
    "events": 20,
}
_MOST_CHANGES = 5  # of one part
_MOST_FILTERED = 6  # of each outcome, beyond the ladder's own phrases
_NO_PRIOR_ART = Filtration(())
_EARLIER = {
    "struck": " Found in {} too.",
    "doubtful": " It may be in {} too.",
    "survives": " Not found whole in the prior art.",
}


def proposed(
    result: Comparison, rejected: Set[str] = frozenset(), labels: Sequence[str] = ()
) -> list[Proposal]:
    """`rejected` names descriptions. What only they support is left out, and keeps its letter.

    `labels` are those of the earlier works, which otherwise go by their files' names.
    """
    filtration, found = result.filtration or _NO_PRIOR_ART, result.containment
    located: list[Proposal] = []
    if found and found.alignment:
        located += _passages(found.alignment, filtration)
    elif found and is_named(found) and not result.elements:
        located += _parts(found, filtration)
    if result.elements:
        elements = [_of_element(one, filtration, rejected, labels) for one in result.elements]
        further = (one for one in located if not any(_holds(e, one) for e in elements))
        every = [(one, True) for one in (*elements, *further)]
    else:
        every = [*((one, True) for one in located), *_phrases(result, filtration, rejected)]
    letters = chain.from_iterable(product(ascii_lowercase, repeat=n) for n in count(1))
    return [
        replace(proposal, letter="".join(letter))
        for (proposal, stands), letter in zip(every, letters, strict=False)
        if stands
    ]


def place_of(passage: Passage) -> Place:
    """In a text without pages, a line is hard to find without the heading above it."""
    citation = passage.citation
    if passage.section and not citation.startswith("page"):
        citation += f" ({textwrap.shorten(passage.section, 30, placeholder=' …')})"
    return Place(span=passage.span, citation=citation, text=passage.text)


def _of_element(
    element: FoundElement, filtration: Filtration, rejected: Set[str], labels: Sequence[str]
) -> Proposal:
    """An altered element counts as shared only where more than its idea is common.

    Prior art makes stock of what is shared, and never hides a difference.
    """
    kept = [d for d in element.descriptions if d.claim == "common" and d.id not in rejected]
    if is_unmatched(element):
        is_shared, basis = bool(kept), f"{element.id}. {CLOSEST}"
    else:
        is_shared = element.standing == "shared" or any(d.facet != "idea" for d in kept)
        basis = f"{element.id}. {presence_of(element)}."
    standing: Standing = "shared" if is_shared and element.a and element.b else "different"
    if filtered := next((one for one in filtration.elements if one.element == element.id), None):
        names = (labels[seen.earlier] if labels else seen.name for seen in filtered.closest)
        earlier = next(names, "the prior art")
        standing = "stock" if (filtered.status, standing) == ("struck", "shared") else standing
        basis += _EARLIER[filtered.status].format(earlier)
    name = title_of(element, rejected)
    return Proposal(origin_of(element), "", name, standing, basis, element.a, element.b)


def _holds(outer: Proposal, inner: Proposal) -> bool:
    spans = [(p and p.span, q and q.span) for p, q in ((outer.a, inner.a), (outer.b, inner.b))]
    return all(p and q and p.start <= (q.start + q.end) // 2 < p.end for p, q in spans)


def _parts(found: Containment, filtration: Filtration) -> Iterator[Proposal]:
    explaining = [precedent for precedent in filtration.precedents if precedent.explains]
    for number, part in enumerate(found.parts, 1):
        basis = f"Matched part {number}: {MATCH_NAMES[part.match]}, {part.transform}."
        a, b = Place(part.outline_a), Place(part.outline_b)
        key = f"part {_rounded(part.outline_a)} {_rounded(part.outline_b)}"
        yield _traced(
            Proposal(key, "", f"Matched part {number}", "shared", basis, a, b), explaining
        )
        for index, change in enumerate(part.changes[:_MOST_CHANGES], 1):
            name = f"An area that is {CHANGE_MEANINGS[change.kind]}"
            basis = f"Change {number}.{index}, within matched part {number}."
            a, b = Place(change.outline_a), Place(change.outline_b)
            key = f"change {_rounded(change.outline_a)} {_rounded(change.outline_b)}"
            yield Proposal(key, "", name, "different", basis, a, b)


def _passages(alignment: Alignment, filtration: Filtration) -> Iterator[Proposal]:
    for likeness, most in _MOST_PASSAGES.items():
        for pair in sorted(alignment.best(likeness, most), key=lambda pair: pair.a.span.start):
            key = "passages " + " ".join(f"{p.span.start}-{p.span.end}" for p in (pair.a, pair.b))
            name = f"“{textwrap.shorten(pair.a.text, 60, placeholder=' …')}”"
            basis = f"Passages {pair.id}: {MATCH_NAMES[likeness]}."
            proposal = Proposal(key, "", name, "shared", basis, place_of(pair.a), place_of(pair.b))
            tracing = (p for p in filtration.precedents if pair.id in (t.pair for t in p.passages))
            yield _traced(proposal, list(tracing))


def _phrases(
    result: Comparison, filtration: Filtration, rejected: Set[str]
) -> Iterator[tuple[Proposal, bool]]:
    """Each with whether it still stands."""
    filtered = {(phrase.column, phrase.description.text): phrase for phrase in filtration.phrases}
    levels = (*(result.ladder or ()), *(filtration.ladder or ()))
    for claim, subject in SUBJECTS.items():
        descriptions = [d for level in levels if (d := getattr(level, claim))]
        for status in ("survives", "struck") if claim == "common" else ():
            alike = (p for p in filtration.phrases if (p.column, p.status) == (claim, status))
            descriptions += [phrase.description for phrase in alike][:_MOST_FILTERED]
        sources: dict[str, dict[str, None]] = {}
        for description in descriptions:
            for atom in description.atoms or (description.text,):
                sources.setdefault(atom, {})[description.id] = None
        false = {d.text for d in descriptions if d.id in rejected}
        for atom, ids in sources.items():
            standing: Standing = "shared" if claim == "common" else "different"
            basis = f"Said of {subject} in {series(ids)}."
            name = atom[0].upper() + atom[1:]
            proposal = Proposal(f"{claim} {atom}", "", name, standing, basis)
            if claim == "common" and (phrase := filtered.get((claim, atom))):
                proposal = _filtered(proposal, phrase)
            yield proposal, atom not in false and not ids.keys() <= rejected


def _filtered(proposal: Proposal, phrase: FilteredPhrase) -> Proposal:
    if not (sightings := phrase.shown_by or phrase.maybe_shown_by):
        return replace(proposal, basis=f"{proposal.basis} Not found in the prior art.")
    others = [f"{len(sightings) - 2} more"] if len(sightings) > 3 else []
    names = series([sighting.name for sighting in sightings[: 2 if others else 3]] + others)
    if phrase.shown_by:
        return replace(proposal, standing="stock", basis=f"{proposal.basis} Found in {names} too.")
    return replace(proposal, basis=f"{proposal.basis} It may be in {names} too.")


def _traced(proposal: Proposal, precedents: list[Precedent]) -> Proposal:
    if not precedents:
        return proposal
    names = series(precedent.name for precedent in precedents)
    basis = f"{proposal.basis} Both works match the prior art too: {names}."
    return replace(proposal, standing="stock", basis=basis)


def _rounded(outline: Outline) -> str:
    return ",".join(f"{x:.2f},{y:.2f}" for x, y in outline)
