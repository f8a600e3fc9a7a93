"""The use of one text in another, by the alignment alone."""

from bisect import bisect_right
from collections.abc import Sequence

from forensics_app.analysis.medium import Uses
from forensics_app.analysis.texts.align import align, prepare
from forensics_app.analysis.texts.locate import locate
from forensics_app.models.toolkit import Toolkit
from forensics_app.records.alignment import Passage
from forensics_app.records.containment import LEADS, Containment
from forensics_app.records.progress import Progress
from forensics_app.records.regions import Marks
from forensics_app.records.work import Text


def text_uses(
    a: Text, b: Text, marks: Marks, prior_art: Sequence[Text], toolkit: Toolkit, progress: Progress
) -> Uses:
    """All the passages that two texts share are one use, on the pages of the strongest."""
    earlier = [prepare(work) for work in prior_art]
    aligned = align(prepare(a, marks.a, earlier), prepare(b, marks.b, earlier), toolkit, progress)
    located, alignment = locate(aligned), aligned.record()
    best = alignment.best(located.match, 1) if located.match else []
    found = Containment(
        "indeterminate" if located.match in LEADS else located.finding,
        f"{located.clause}.",
        located.match,
        located.share_of_a,
        located.share_of_b,
        alignment=alignment,
        page_a=_page(a, best[0].a) if best else None,
        page_b=_page(b, best[0].b) if best else None,
    )
    return Uses(found, (found,) if found.match else ())


def _page(work: Text, passage: Passage) -> int | None:
    if not work.page_starts:
        return None
    return work.first_page + max(bisect_right(work.page_starts, passage.span.start) - 1, 0)
