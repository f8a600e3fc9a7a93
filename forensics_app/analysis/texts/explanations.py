"""CC:DAE's account of the best pairs of passages."""

from dataclasses import replace

from forensics_app.analysis.descriptions.ladder import explain
from forensics_app.analysis.texts.align import Aligned
from forensics_app.analysis.texts.prepared import PreparedText
from forensics_app.models.toolkit import Toolkit
from forensics_app.records.alignment import Alignment, Likeness, Passage
from forensics_app.records.progress import Progress, Step, holding
from forensics_app.records.request import Settings
from forensics_app.records.work import Text, text_work

# Each costs about as much as comparing two short works. Marked words explain themselves, so
# wording comes last.
_MOST_PAIRS = 2
_BY_NEED: tuple[Likeness, ...] = ("paraphrase", "events", "wording")


def explained(
    alignment: Alignment, aligned: Aligned, toolkit: Toolkit, settings: Settings, progress: Progress
) -> Alignment:
    """`alignment`, the record of `aligned`, with the strongest pair of each likeness explained."""
    best = [pair for likeness in _BY_NEED for pair in alignment.best(likeness, 1)][:_MOST_PAIRS]
    explanations = {}
    for done, pair in enumerate(best):
        step = Step("Explaining the best pairs of passages", done, len(best))
        a, b = _as_read(aligned.a, pair.a), _as_read(aligned.b, pair.b)
        explanations[pair.id] = explain(a, b, toolkit, settings, holding(progress, step))
    pairs = (replace(pair, explanation=explanations.get(pair.id)) for pair in alignment.pairs)
    return replace(alignment, pairs=tuple(pairs))


def _as_read(text: PreparedText, passage: Passage) -> Text:
    first, end = text.words.starts.searchsorted([passage.span.start, passage.span.end])
    return text_work(text.reading(first, end), text.work.name)
