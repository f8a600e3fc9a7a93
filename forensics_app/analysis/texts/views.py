"""What the description model is given of one passage. It follows from the stored place alone."""

import numpy as np

from forensics_app.analysis.parts import Part
from forensics_app.analysis.texts.citations import Citations
from forensics_app.analysis.texts.links import Stretch
from forensics_app.analysis.texts.prepared import PreparedText
from forensics_app.analysis.texts.selection import selected_text
from forensics_app.records.regions import Place, Span, WorkMarks
from forensics_app.records.work import Text, text_work

_SURELY_SHORT = 1200  # characters


def words_in(text: PreparedText, span: Span) -> Stretch:
    """The words that the span holds any part of."""
    first = int(text.words.ends.searchsorted(span.start, "right"))
    return first, max(int(text.words.starts.searchsorted(span.end)), first)


def view_of(text: PreparedText, span: Span) -> Text:
    """Names give way to a stand-in, unless the span has a label: then it is about that name."""
    first, end = words_in(text, span)
    if first == end:
        return text_work("", text.work.name)
    reading = text.reading(first, end) if span.label else text.neutral_reading(first, end)
    view = text_work(reading, text.work.name)
    return view if len(reading) <= _SURELY_SHORT else selected_text(view, WorkMarks())


def part_at(text: PreparedText, span: Span) -> Part:
    citation = Citations(text.work).of(span.start, span.end)
    place = Place(span=span, citation=citation, text=text.work.text[span.start : span.end])
    return Part(place, view_of(text, span))


def span_of(text: PreparedText, words: Stretch) -> Span:
    return text.passage(*words).span


def telling(text: PreparedText) -> np.ndarray:
    """True for each word that is neither a name nor part of a heading."""
    return np.asarray(~text.names & ~text.in_heading)
