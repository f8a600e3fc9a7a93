"""The passages between which the matched distance is measured, and an earlier text's closest."""

from collections.abc import Sequence

from forensics_app.analysis.parts import Part, PartPair
from forensics_app.analysis.texts.align import align, prepare
from forensics_app.analysis.texts.locate import locate
from forensics_app.analysis.texts.passages import Closest, Passages, apart, passages_of
from forensics_app.analysis.texts.prepared import PreparedText
from forensics_app.analysis.texts.views import part_at, span_of
from forensics_app.models.toolkit import Toolkit
from forensics_app.records.progress import Progress, Step
from forensics_app.records.regions import Marks, Span
from forensics_app.records.work import Text

PAIRS, WORDS = 3, 20  # longer passages set a retelling less far apart from other tales


def matched_passages(
    works: tuple[Text, Text],
    marks: Marks,
    earlier: Sequence[Text],
    toolkit: Toolkit,
    progress: Progress,
) -> list[PartPair]:
    """The alignment only says whether a pair is a match. It weighs names, so it chooses none."""
    progress(Step("Finding the closest passages"))
    whole_a, whole_b = prepare(works[0], marks.a), prepare(works[1], marks.b)
    a, b = whole_a, whole_b
    if prior_art := [prepare(work) for work in earlier]:
        a, b = prepare(works[0], marks.a, prior_art), prepare(works[1], marks.b, prior_art)
    if not (len(a.words) and len(b.words)):  # every pair has a distance, if only of the old wording
        a, b = whole_a, whole_b
    if not (len(a.words) and len(b.words)):
        return [PartPair(_opening(a), _opening(b), "closest")]

    of_a, of_b = passages_of(a, b, toolkit, progress)
    aligned = align(a, b, toolkit, progress)
    pairs = aligned.record().pairs if locate(aligned).match else ()
    found = []
    for best in best_pairs(of_a, of_b):
        in_a, in_b = of_a.span(best.here), of_b.span(best.there)
        matched = any(touch(in_a, pair.a.span) and touch(in_b, pair.b.span) for pair in pairs)
        parts = part_at(whole_a, in_a), part_at(whole_b, in_b)
        found.append(PartPair(*parts, "aligned" if matched else "closest"))
    return found


def best_pairs(a: Passages, b: Passages) -> list[Closest]:
    """In the order of A. They are sought from both sides, so a swap gives the same."""
    in_a, in_b = a.windows(WORDS), b.windows(WORDS)
    every = [*a.closest(in_a, b, in_b), *(pair.turned() for pair in b.closest(in_b, a, in_a))]
    ranked = sorted(every, key=lambda pair: -round(pair.score, 4))
    return sorted(apart(ranked, PAIRS), key=lambda pair: pair.here)


def closest_passage(view: Text, other: Text, toolkit: Toolkit) -> tuple[float, Part]:
    """With the cosine of their meanings, which is 0 where either has no words."""
    sought, text = prepare(view), prepare(other)
    if not (len(sought.words) and len(text.words)):
        return 0.0, _opening(text)
    own, searched = passages_of(sought, text, toolkit)
    whole = 0, len(sought.sentences)
    # Sentences end where they will, so a passage of the same extent may be a little shorter.
    among = searched.windows(max(0.8 * own.size(whole), 1))
    (best,) = own.closest([whole], searched, among)
    return best.cosine, part_at(text, searched.span(best.there))


def touch(one: Span, other: Span) -> bool:
    return one.start < other.end and other.start < one.end


def _opening(text: PreparedText) -> Part:
    end = min(len(text.words), WORDS)
    return part_at(text, span_of(text, (0, end)) if end else Span(0, 0))
