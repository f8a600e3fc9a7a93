"""Files that could not be added, each with its cause."""

from itertools import islice

from PySide6.QtWidgets import QTreeWidgetItem, QWidget

from forensics_app.gui.questions.works import add_paths, purge_unread
from forensics_app.gui.state.workbench import Workbench
from forensics_app.gui.widgets.plain import Label, button, column, row, table, tip
from forensics_app.reporting.wording import count

_MOST_LISTED = 1000


class UnreadFiles(QWidget):
    def __init__(self, bench: Workbench) -> None:
        super().__init__()
        self._bench = bench
        self._heading = Label(look="warning")
        self.files = table("Files that could not be read", {"File": 200, "Cause and fix": 400})
        hint = "With a password or other choices, or after fixing the files"
        self.retry = button("Try again…", lambda: add_paths(self, bench, list(bench.unread)), hint)
        purge = button(
            "Purge one…", lambda: purge_unread(self, bench), "Erase its name from the case"
        )
        top = row(self._heading, None, self.retry, purge, button("Dismiss", self._dismiss))
        self.setLayout(column(top, self.files))
        self._listed: list[object] = []
        bench.unread_changed.connect(self._refresh)
        self.hide()

    def _refresh(self) -> None:
        unread = self._bench.unread
        first = f"; the first {_MOST_LISTED:,} are listed" if len(unread) > _MOST_LISTED else ""
        self._heading.setText(f"{count(len(unread), 'file')} could not be read{first}")
        self.setVisible(bool(unread))
        files = list(islice(unread.values(), _MOST_LISTED))
        if files[: len(self._listed)] != self._listed:
            self.files.clear()
        for file in files[self.files.topLevelItemCount() :]:
            item = QTreeWidgetItem(self.files, [file.path.name, " ".join(file.notes)])
            item.setToolTip(0, tip(str(file.path)))
            item.setToolTip(1, tip(item.text(1)))
        self._listed = list(files)

    def _dismiss(self) -> None:
        self._bench.unread.clear()
        self._bench.unread_changed.emit()
