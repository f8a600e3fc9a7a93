"""The strength of a similar layout or order of events, by one search for B and each control."""

from collections.abc import Callable, Sequence

from forensics_app.models.toolkit import Toolkit
from forensics_app.records.containment import Match
from forensics_app.records.progress import Progress
from forensics_app.records.regions import WorkMarks
from forensics_app.records.work import Work

Strength = tuple[float | None, Match | None]
"""With the match that the search finds. None for a text that is too short to have an order."""

Search = Callable[[Work, WorkMarks, Progress], Strength]


def layout_search(a: Work, marks: WorkMarks, toolkit: Toolkit) -> Search:
    """The best part's patches in place. No outline counts, since none was drawn on the controls."""
    from forensics_app.analysis.pictures.canvas import canvas_of
    from forensics_app.analysis.pictures.locate import locate

    canvas = canvas_of(a, marks)

    def search(other: Work, its_marks: WorkMarks, progress: Progress) -> Strength:
        parts = locate(canvas, canvas_of(other, its_marks), toolkit).parts
        return (max(part.points for part in parts), parts[0].match) if parts else (0, None)

    return search


def events_search(a: Work, marks: WorkMarks, earlier: Sequence[Work], toolkit: Toolkit) -> Search:
    """The score of the order, with the wording of the `earlier` texts set aside in every work."""
    from forensics_app.analysis.texts.align import align, prepare
    from forensics_app.analysis.texts.locate import locate

    prior_art = [prepare(work) for work in earlier]
    text = prepare(a, marks, prior_art)

    def search(other: Work, its_marks: WorkMarks, progress: Progress) -> Strength:
        aligned = align(text, prepare(other, its_marks, prior_art), toolkit, progress)
        return aligned.order.score if aligned.order else None, locate(aligned).match

    return search
