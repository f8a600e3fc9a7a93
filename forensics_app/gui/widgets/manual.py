"""The manual, as it is installed with the program. It reads nothing but its own pages."""

import re
from pathlib import Path

from markdown_it import MarkdownIt
from PySide6.QtCore import Qt, QUrl
from PySide6.QtGui import QImage, QTextCursor, QTextDocument
from PySide6.QtWidgets import QDialog, QLineEdit, QListWidget, QTextBrowser, QWidget

from forensics_app.gui.widgets.layout import column, panel, split
from forensics_app.gui.widgets.theme import colours
from forensics_app.records.paths import shipped_folder

_FIRST = ("first-matter", "window", "reading-results", "glossary", "exhibits", "report")
_PICTURE_WIDTH = 680
_STYLE = """
body {{ font-size: 11pt; }}
table {{ border-collapse: collapse; margin: 8px 0; }}
th, td {{ border: 1px solid {c.rule}; padding: 4px 8px; text-align: left; }}
th, pre {{ background: {c.tint}; }}
pre {{ white-space: pre-wrap; }}
"""


class Manual(QDialog):
    """Stays open beside the window."""

    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent)
        self.setWindowTitle("Manual")
        files = sorted(shipped_folder("docs").glob("*.md"), key=_order)
        self._pages = {file.stem: file.read_text(encoding="utf-8") for file in files}
        self.search = QLineEdit(placeholderText="Search the manual", clearButtonEnabled=True)
        self.contents, self.page = QListWidget(), _Page(openLinks=False)
        for widget, name in (self.search, "Search"), (self.contents, "Pages"), (self.page, "Page"):
            widget.setAccessibleName(name)
        self.contents.addItems([text.split("\n")[0].lstrip("# ") for text in self._pages.values()])
        self.contents.setSpacing(2)
        self.contents.setWordWrap(True)
        self.page.document().setDocumentMargin(16)
        left = panel(column(self.search, self.contents))
        self.setLayout(column(split("", (left, 1), (self.page, 4)), margin=8))
        self.resize(parent.size() * 0.85)
        self.contents.currentRowChanged.connect(self._show_page)
        self.page.anchorClicked.connect(self._follow)
        self.search.textChanged.connect(self._narrow)
        self.search.returnPressed.connect(self._find)

    def open_at(self, name: str, heading: str = "") -> None:
        self.search.clear()
        self.contents.setCurrentRow(list(self._pages).index(name))
        self.show()
        self.raise_()
        self.page.scrollToAnchor(heading)

    def _show_page(self, number: int) -> None:
        if number >= 0:
            self.page.document().setDefaultStyleSheet(_STYLE.format(c=colours()))
            self.page.setHtml(_html(list(self._pages.values())[number]))

    def _follow(self, link: QUrl) -> None:
        name = Path(link.path()).stem or list(self._pages)[self.contents.currentRow()]
        if link.isRelative() and name in self._pages:
            self.open_at(name, link.fragment())

    def _narrow(self, words: str) -> None:
        held = [words.casefold() in text.casefold() for text in self._pages.values()]
        for number, has_them in enumerate(held):
            self.contents.setRowHidden(number, not has_them)
        if any(held) and not held[self.contents.currentRow()]:
            self.contents.setCurrentRow(held.index(True))
        self.page.moveCursor(QTextCursor.MoveOperation.Start)
        self.page.find(words)

    def _find(self) -> None:
        if not self.page.find(self.search.text()):
            self._narrow(self.search.text())


class _Page(QTextBrowser):
    def loadResource(self, kind: int, name: QUrl | str) -> object:
        picture = QImage(str(shipped_folder("docs") / "images" / QUrl(name).fileName()))
        if kind != QTextDocument.ResourceType.ImageResource.value or picture.isNull():
            return None
        width = round(_PICTURE_WIDTH * self.devicePixelRatioF())
        fitted = picture.scaledToWidth(width, Qt.TransformationMode.SmoothTransformation)
        fitted.setDevicePixelRatio(self.devicePixelRatioF())
        return fitted


def _order(file: Path) -> tuple[int, str]:
    return _FIRST.index(file.stem) if file.stem in _FIRST else len(_FIRST), file.stem


def _html(markdown: str) -> str:
    """Headings get the anchors that links between the pages use."""

    def anchored(heading: re.Match[str]) -> str:
        name = re.sub(r"<.*?>|[^\w -]", "", heading[2]).lower().replace(" ", "-")
        return f'<h{heading[1]}><a name="{name}"></a>{heading[2]}</h{heading[1]}>'

    html = MarkdownIt("js-default").render(markdown)
    return "<body>" + re.sub(r"<h(\d)>(.*?)</h\d>", anchored, html)
