"""Steps through the matched passages of two texts, and keeps the texts level as they scroll."""

from functools import partial

from PySide6.QtWidgets import QCheckBox, QWidget

from forensics_app.gui.state.marking import Side
from forensics_app.gui.state.pairing import Pairing
from forensics_app.gui.state.passages import nearest_pair
from forensics_app.gui.widgets.plain import Choice, Label, button, row
from forensics_app.gui.widgets.text import TextPane
from forensics_app.records.alignment import PassagePair
from forensics_app.reporting.wording import MATCH_NAMES

_KEY = (
    "Yellow: the same words (pale, if scattered). Orange: close paraphrase. Blue: like events. "
    "Struck out: set aside. Underlined: this pair."
)


class PassageBar(QWidget):
    def __init__(self, pairing: Pairing, a: TextPane, b: TextPane) -> None:
        super().__init__()
        self._pairing = pairing
        self._panes: dict[Side, TextPane] = {"a": a, "b": b}
        self.pair = Choice("Matched passages", {}).shrinkable()
        self.pair.activated.connect(self._go)
        self.previous = button("Previous", lambda: self._go(self.pair.currentIndex() - 1))
        self.next = button("Next", lambda: self._go(self.pair.currentIndex() + 1))
        self.linked = QCheckBox("Scroll together")
        self.linked.setChecked(True)
        self.footer = Label(look="quiet", wrap=True)
        self.setLayout(row(self.previous, self.next, (self.pair, 1), self.linked))
        for side, pane in self._panes.items():
            pane.scrolled.connect(partial(self._follow, side))
        pairing.place_chosen.connect(self._go_near)

    @property
    def _pairs(self) -> tuple[PassagePair, ...]:
        return self._pairing.alignment.pairs if self._pairing.alignment else ()

    def refresh(self) -> None:
        self.pair.offer(dict(enumerate(map(_caption, self._pairs))))
        self.setVisible(bool(self._pairs))
        self.footer.say("")
        self._go(0)

    def _go(self, number: int, leading: Side | None = None) -> None:
        if not 0 <= number < len(self._pairs):
            return
        pair = self._pairs[number]
        self.pair.setCurrentIndex(number)
        self.previous.setEnabled(number > 0)
        self.next.setEnabled(number < len(self._pairs) - 1)
        self.footer.say(_explanation(pair))
        for side, pane in self._panes.items():
            pane.point_out(getattr(pair, side).span, scroll=side != leading)

    def _follow(self, leading: Side) -> None:
        if self.linked.isChecked() and (alignment := self._pairing.alignment) and alignment.pairs:
            self._go(nearest_pair(alignment, leading, self._panes[leading].offset_at(0.3)), leading)

    def _go_near(self, fraction: float) -> None:
        if (alignment := self._pairing.alignment) and alignment.pairs:
            self._go(nearest_pair(alignment, "a", int(fraction * alignment.length_a)))


def _caption(pair: PassagePair) -> str:
    return f"{pair.id} · {MATCH_NAMES[pair.likeness]} · A: {pair.a.citation} · B: {pair.b.citation}"


def _explanation(pair: PassagePair) -> str:
    if (found := pair.explanation) is None:
        return _KEY
    phrases = {"both": found.common, "A alone": found.only_a, "B alone": found.only_b}
    described = "".join(f"; {subject}: “{text}”" for subject, text in phrases.items() if text)
    return f"{_KEY}\nThe model on {pair.id}: distance {found.distance:.2f}{described}."
