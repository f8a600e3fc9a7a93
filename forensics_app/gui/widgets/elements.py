"""Elements in the works: their outlines, which one a click means, and their crops."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from typing import TypeVar

from PySide6.QtCore import QPointF, Qt
from PySide6.QtGui import QPolygonF
from PySide6.QtWidgets import QWidget

from forensics_app.gui.shell.jobs import JobQueue
from forensics_app.gui.shell.pairing import SIDES, Loaded, Pairing, Pyramid, Side
from forensics_app.gui.widgets.layout import column, panel, row
from forensics_app.gui.widgets.picture import Shape, ShapeKind
from forensics_app.gui.widgets.plain import Line, Look
from forensics_app.gui.widgets.work import WorkPane
from forensics_app.records.elements import FoundElement, Presence
from forensics_app.records.regions import Place, Point, bounds
from forensics_app.records.work import Picture, text_work
from forensics_app.reporting import plates, prose
from forensics_app.reporting.element_names import is_unmatched, name_of

Key = TypeVar("Key")

_KINDS: dict[Presence, ShapeKind] = {
    "shared": "element",
    "altered": "altered",
    "only_a": "omitted",
    "only_b": "added",
}
_NOTES = {
    "altered": ": altered",
    "omitted": ": A alone",
    "added": ": B alone",
    "closest": ": most similar",
}
_LONGEST_NAME = 24


def found_elements(pairing: Pairing) -> dict[str, FoundElement]:
    return {one.id: one for one in pairing.result.elements} if pairing.result else {}


def element_shapes(
    pairing: Pairing, side: Side, chosen: Sequence[str], others: bool = True
) -> list[Shape]:
    """What differs is named on the picture. The chosen ones come last, to lie on top."""
    shapes = []
    for one in sorted(found_elements(pairing).values(), key=lambda one: one.id in chosen):
        place, is_chosen = getattr(one, side), one.id in chosen
        if place is None and is_chosen and one.paired == "aligned" and one.compared_with:
            shapes.append(Shape("closest", one.compared_with.outline, f"{one.id}: not here"))
        elif place and (others or is_chosen):
            shapes.append(_shape(pairing, one, place, is_chosen))
    return [shape for shape in shapes if shape.outline]


def difference_shapes(pairing: Pairing) -> list[Shape]:
    """In A's frame, for the views that lay B over it."""
    aligned = (one for one in found_elements(pairing).values() if one.paired == "aligned")
    return [
        _shape(pairing, one, place, False)
        for one in aligned
        if one.standing != "shared" and (place := one.places[0])
    ]


def _shape(pairing: Pairing, element: FoundElement, place: Place, is_chosen: bool) -> Shape:
    kind = "closest" if is_unmatched(element) else _KINDS[element.standing]
    name = prose.opening(name_of(element, pairing.rejected), _LONGEST_NAME)
    is_named = is_chosen or kind not in ("element", "closest")
    tag = f"{element.id} {name}{_NOTES.get(kind, '')}" if is_named else element.id
    return Shape("chosen" if is_chosen else kind, place.outline, tag)


def place_at(places: Mapping[Key, Place | None], at: Point | int) -> Key | None:
    """The smallest of the places that hold a point of a picture, or an offset of a text."""
    sizes: dict[Key, float] = {}
    for key, place in places.items():
        if place is None:
            continue
        if isinstance(at, int):
            if place.span and place.span.start <= at < place.span.end:
                sizes[key] = place.span.end - place.span.start
        elif QPolygonF([QPointF(*corner) for corner in place.outline]).containsPoint(
            QPointF(*at), Qt.FillRule.OddEvenFill
        ):
            box = bounds(place.outline)
            sizes[key] = (box.right - box.left) * (box.bottom - box.top)
    return min(sizes, key=sizes.__getitem__, default=None)


@dataclass(frozen=True)
class Cut:
    title: str
    work: Loaded | None = None
    place: Place | None = None
    upright: bool = True  # an outline that the analyst drew does not say which way up it is


def cuts_of(pairing: Pairing, element: FoundElement | None) -> list[Cut]:
    """In a work that lacks the element, the place where it was looked for."""
    if element is None:
        return []
    cuts = []
    for side, work, place in zip(SIDES, pairing.works, element.places, strict=True):
        absent = "the same place" if element.paired == "aligned" else "the closest part"
        title = side.upper() if getattr(element, side) or not place else f"{side.upper()}: {absent}"
        cuts.append(Cut(title, work, place))
    return cuts


class Crops(QWidget):
    """Parts of A, of B and perhaps of an earlier work, side by side."""

    def __init__(self, jobs: JobQueue, names: Sequence[str] = ("A", "B")) -> None:
        super().__init__()
        self.setProperty("view", "these details")
        self._jobs = jobs
        self._cuts: Sequence[Cut] = ()
        looks: tuple[Look, ...] = "a", "b", "strong"
        self.titles = [Line(look=look) for look in looks[: len(names)]]
        self.panes = [WorkPane(f"The part of {name}") for name in names]
        for pane in self.panes:
            pane.picture.setMinimumSize(90, 70)
        sides = zip(self.titles, self.panes, strict=True)
        self.setLayout(row(*((panel(column(title, (pane, 1))), 1) for title, pane in sides)))

    def show_cuts(self, cuts: Sequence[Cut]) -> None:
        if cuts == self._cuts:
            return
        self._cuts = cuts
        for n, (title, pane) in enumerate(zip(self.titles, self.panes, strict=True)):
            title.setText(_title(cuts[n]) if n < len(cuts) else "")
            pane.show_work(None)  # the last element's crop must not stand under this one's title
        self._jobs.fetch(self, partial(list, map(_cut_out, cuts)), self._receive)

    def _receive(self, parts: list[Loaded | None]) -> None:
        for pane, part in zip(self.panes, parts, strict=False):
            pane.show_work(part)


def _title(cut: Cut) -> str:
    turned = (
        "turned to match"
        if cut.upright and cut.place and plates.is_turned(cut.place.outline)
        else ""
    )
    return ", ".join(filter(None, (cut.title, cut.place.citation if cut.place else "", turned)))


def _cut_out(cut: Cut) -> Loaded | None:
    if cut.work is None or cut.place is None:
        return None
    if isinstance(whole := cut.work.work, Picture):
        outline = cut.place.outline
        part = plates.crop(whole.picture, outline, cut.upright) if outline else whole.picture
        return Loaded(cut.work.id, whole, Pyramid(part))
    return Loaded(cut.work.id, text_work(cut.place.text), None)
