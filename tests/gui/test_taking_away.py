"""Plates, pictures of views and the manual."""

from PySide6.QtCore import QPoint, QUrl
from PySide6.QtGui import QContextMenuEvent
from PySide6.QtWidgets import QApplication, QMenu

from forensics_app.gui.shell.catalogue import run_captions
from forensics_app.records.regions import Box, Marks, WorkMarks
from forensics_app.store.case import Case
from tests.cases import add_result, filled_case


def test_views_are_copied_as_pictures_and_plates_are_exported(analyst, tmp_path):
    analyst.menu("Compare")
    analyst.wait()
    pane, at = analyst.window.compare.evidence.a.picture, QPoint(20, 20)
    asked = QContextMenuEvent(QContextMenuEvent.Reason.Mouse, at, pane.mapToGlobal(at))
    QApplication.sendEvent(pane, asked)
    (menu,) = (one for one in analyst.window.findChildren(QMenu) if one.isVisible())
    offered = [action.text().split(" as ")[0] for action in menu.actions()]
    assert offered == ["Copy this work", "Copy both works", "Copy the page"]
    menu.actions()[0].trigger()
    menu.close()
    image = QApplication.clipboard().image()
    sun = (round(2 * pixel) for pixel in pane.viewport.on_screen((0.76, 0.26)))
    assert image.pixelColor(*sun).name() == "#ffe9b0" and image.height() > 2 * pane.height()
    analyst.menu("Copy the page as a picture")
    assert QApplication.clipboard().image().width() == 2 * analyst.window.pages.width()

    add_result(analyst.bench.case, 3, 4, only="distance")
    analyst.bench.reload()
    analyst.wait()
    analyst.menu("Export plates…")
    analyst.fill("Of", "R3")
    analyst.press("Export…")
    analyst.name_file(tmp_path / "hearing.pptx")
    assert analyst.bench.case.log.lines()[-1].detail.startswith("Exported slides of R3 as hearing")


def test_the_manual_opens_at_the_glossary_and_its_links_lead_on(user):
    user.menu("Glossary")
    manual = user.dialog
    assert "Matched distance" in manual.page.toPlainText() and not user.unnamed()
    manual.page.anchorClicked.emit(QUrl("command-line.md#marks"))
    assert manual.contents.currentItem().text() == "Command line"
    manual.search.setText("plates for a hearing")
    assert manual.page.textCursor().selectedText().lower() == "plates for a hearing"
    manual.close()


def test_reruns_are_told_apart(tmp_path):
    with Case.open(filled_case(tmp_path)) as case:
        add_result(case, 1, 2, marks=Marks(WorkMarks(masks=(Box(0, 0, 0.2, 0.2),))))
        captions = run_captions(case.runs.select(), {2: 19})
    assert captions[2].startswith("R2 · EX-1 against EX-2 · rerun of R1 · masks · with 19 other")
    assert "rerun" not in captions[1]
