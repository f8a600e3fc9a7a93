"""Whether an earlier text has the paraphrase, the translation and the events that two texts share.

Wording that an earlier text has too never comes this far: the alignment sets it aside.
"""

from collections.abc import Mapping, Sequence

import numpy as np

from forensics_app.analysis.medium import LEAST_SHARE, MOST_OF_IT
from forensics_app.analysis.texts.align import Aligned, align, prepare
from forensics_app.analysis.texts.links import Stretch
from forensics_app.analysis.texts.locate import locate
from forensics_app.models.toolkit import Toolkit
from forensics_app.records.alignment import Likeness, PassagePair
from forensics_app.records.filtration import Precedent, TracedPassage
from forensics_app.records.progress import Progress, Step, holding
from forensics_app.records.references import Reference
from forensics_app.records.regions import Marks, Span
from forensics_app.records.work import Text


def text_precedents(
    works: tuple[Text, Text],
    marks: Marks,
    pairs: Sequence[PassagePair],
    earlier: Mapping[int, Reference],
    toolkit: Toolkit,
    progress: Progress,
) -> list[Precedent]:
    if all(pair.likeness == "wording" for pair in pairs):
        return []
    a, b = prepare(works[0], marks.a), prepare(works[1], marks.b)
    found = []
    for done, (number, reference) in enumerate(earlier.items()):
        step = holding(progress, Step("Aligning the earlier works", done, len(earlier)))
        text = prepare(reference.load_as(Text))
        if locate(with_a := align(a, text, toolkit, step)).match and (
            locate(with_b := align(b, text, toolkit, step)).match
        ):
            found.append(_precedent(number, reference.ref.name, pairs, with_a, with_b))
    return [precedent for precedent in found if precedent]


def _precedent(
    number: int, name: str, pairs: Sequence[PassagePair], with_a: Aligned, with_b: Aligned
) -> Precedent | None:
    loose = [pair for pair in pairs if pair.likeness != "wording"]
    known = [
        pair
        for pair in loose
        if _covered(with_a, pair.a.span, pair.likeness)
        and _covered(with_b, pair.b.span, pair.likeness)
    ]
    share = len(known) / len(loose)
    if share < LEAST_SHARE:
        return None
    # Words that the two share, and that no earlier text has, are not explained by a common source.
    worded = len(pairs) - len(loose)
    explains = share >= MOST_OF_IT and not worded
    if explains:
        outcome = "so it can account for their match"
    elif worded:
        outcome = "but it does not account for the wording that they share"
    else:
        outcome = "so it can account for only that part of their match"
    kinds = "translation" if known[0].likeness == "translation" else "paraphrase or events"
    return Precedent(
        number,
        name,
        explains,
        f"Both works match {name} in {len(known):,} of their {len(loose):,} pairs of {kinds}, "
        f"{outcome}.",
        "events" if any(pair.likeness == "events" for pair in known) else known[0].likeness,
        share,
        passages=tuple(traced for pair in known if (traced := _traced(pair, with_a, with_b))),
        order_a=with_a.order,
        order_b=with_b.order,
    )


def _words(aligned: Aligned, span: Span) -> Stretch:
    first, end = np.searchsorted(aligned.a.words.starts, (span.start, span.end))
    return int(first), int(end)


def _covered(aligned: Aligned, span: Span, likeness: Likeness) -> bool:
    """A paraphrase is not explained by a text that merely tells the same events."""
    stages = [m for m in aligned.found if likeness == "events" or m.likeness != "events"]
    first, end = _words(aligned, span)
    covered = np.any([matches.covered_a[first:end] for matches in stages], axis=0)
    return bool(2 * np.sum(covered) >= max(end - first, 1))


def _traced(pair: PassagePair, with_a: Aligned, with_b: Aligned) -> TracedPassage | None:
    """The earlier text's passage, where the links from both works lead to one."""
    from_a, from_b = _sources(with_a, pair.a.span), _sources(with_b, pair.b.span)
    both = [one for one in from_a if any(_overlap(one, other) for other in from_b)]
    return TracedPassage(pair.id, with_a.b.passage(*both[0])) if both else None


def _sources(aligned: Aligned, span: Span) -> list[Stretch]:
    words = _words(aligned, span)
    links = [link for matches in aligned.found for link in matches.links if _overlap(link.a, words)]
    return [link.b for link in sorted(links, key=lambda link: -_overlap(link.a, words))]


def _overlap(one: Stretch, other: Stretch) -> int:
    return max(min(one[1], other[1]) - max(one[0], other[0]), 0)
