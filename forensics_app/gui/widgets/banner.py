"""A message across the top of the window, which interrupts nothing."""

from collections.abc import Callable
from typing import Literal

from PySide6.QtGui import QAccessible, QAccessibleAnnouncementEvent
from PySide6.QtWidgets import QFrame

from forensics_app.gui.widgets.plain import Label, button, row, tip

_MOST_CHARACTERS = 600


class Banner(QFrame):
    def __init__(self, look: Literal["notice", "fault"]) -> None:
        super().__init__()
        self.setProperty("look", look)
        self.setAccessibleName(look.capitalize())
        self.message = Label(wrap=True)
        self.offer = button("", self._take_offer)
        self._act: Callable[[], object] | None = None
        self.setLayout(row((self.message, 1), self.offer, button("Dismiss", self.hide), margin=6))
        self.hide()

    def announce(self, text: str, verb: str = "", act: Callable[[], object] | None = None) -> None:
        too_long = len(text) > _MOST_CHARACTERS
        self.message.setText(text[:_MOST_CHARACTERS] + "…" * too_long)
        self.message.setToolTip(tip(text) if too_long else "")
        self.offer.setText(verb)
        self.offer.setVisible(act is not None)
        self._act = act
        self.show()
        QAccessible.updateAccessibility(QAccessibleAnnouncementEvent(self, text))

    def _take_offer(self) -> None:
        self.hide()
        if self._act is not None:
            self._act()
