"""A pane for a work of either kind."""

from collections.abc import Sequence

from PySide6.QtWidgets import QStackedWidget

from forensics_app.gui.state.pairing import Loaded
from forensics_app.gui.state.passages import Stretch
from forensics_app.gui.widgets.picture import PicturePane
from forensics_app.gui.widgets.shapes import Shape
from forensics_app.gui.widgets.text import TextPane


class WorkPane(QStackedWidget):
    def __init__(self, picture: PicturePane) -> None:
        super().__init__()
        self.picture = picture
        self.text = TextPane(picture.accessibleName())
        self.addWidget(self.picture)
        self.addWidget(self.text)

    def show_work(
        self, loaded: Loaded | None, shapes: Sequence[Shape] = (), stretches: Sequence[Stretch] = ()
    ) -> None:
        text = loaded.work.text if loaded else None
        self.picture.show_picture(loaded.pyramid if loaded else None, shapes)
        self.setCurrentWidget(self.picture if text is None else self.text)
        self.text.show_text(text or "", stretches)
