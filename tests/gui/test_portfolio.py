import csv
import queue
import time
from contextlib import suppress

import pytest
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QLabel

from forensics_app.gui.widgets.tables import Cell, LongTable
from forensics_app.jobs.search import search_case
from forensics_app.records.progress import Step
from forensics_app.records.request import Request
from forensics_app.records.review import HitMark
from forensics_app.records.search import SoFar
from forensics_app.store.case import Case
from tests.gui.user import PATIENCE, cells
from tests.portfolios import quick_settings, stored_search, tale, text_portfolio


@pytest.fixture
def searcher(user, matter):
    """On the Portfolio page, with a search for the poster that found the lighthouse."""
    with Case.open(matter) as case:
        stored_search(case, 2, [1, 3], [4])
    user.open(matter)
    user.menu("Portfolio")
    user.wait()
    return user


def test_a_stored_search_is_shown_and_its_hit_opens_as_a_comparison(searcher):
    view = searcher.window.portfolio
    assert "3 files found: 0 duplicate, 0 failed, 1 screened out and 2" in searcher.reads()
    assert cells(view.ranking, 1) == ["EX-1 (lighthouse.png)", "EX-3 (story.txt)"]
    assert view.ranking.model().index(0, 1).data(Qt.ItemDataRole.DecorationRole)
    assert cells(view.left_out, 1) == ["screened out"]
    assert all(pane.picture.pyramid and pane.picture.shapes for pane in view.hit.panes)
    assert not searcher.unnamed()
    searcher.window.pairing.choose(3, 4)
    searcher.press("Open as a comparison")
    searcher.wait()
    assert searcher.window.compare.isVisible() and searcher.window.pairing.run.label == "R2"


def test_the_ranking_is_exported(searcher, tmp_path):
    searcher.press("Export…")
    searcher.fill("Format", "CSV")
    searcher.press("Export…")
    searcher.name_file(tmp_path / "ranking.csv")
    with (tmp_path / "ranking.csv").open(encoding="utf-8-sig", newline="") as file:
        assert [row["label"] for row in csv.DictReader(file)] == ["EX-1", "EX-3"]


def test_closing_the_case_leaves_nothing_of_its_search(searcher):
    view = searcher.window.portfolio
    searcher.menu("Close the case")
    assert cells(view.ranking, 1) == [] and view.hit.detail.toPlainText() == ""
    assert not [label for label in view.findChildren(QLabel) if "EX-" in label.text()]


@pytest.mark.model
@pytest.mark.usefixtures("in_process")
def test_a_folder_is_searched_and_kept(analyst, files, tmp_path, tiny_model):
    tales = text_portfolio(tmp_path / "tales", 2)
    tales[1].write_bytes(f"{tale(5, 2)}\n\n".encode() + files[2].read_bytes())
    analyst.bench.set_request(Request(quick_settings(tiny_model)))
    analyst.menu("Portfolio")
    assert "No search yet" in analyst.reads()
    analyst.press("New search…")
    analyst.fill("Work to look for", "EX-3")
    analyst.fill("It is", "The claimant’s work")
    analyst.fill("Portfolio", "A folder")
    analyst.fill("Works to analyse", 1)
    analyst.press("Search")
    analyst.name_file(tmp_path / "tales")
    assert cells(analyst.window.portfolio.ranking, 1) == ["EX-6 (tale-01.txt)"]
    assert analyst.bench.catalogue.works[6].role == "accused"
    assert [entry.query for entry in analyst.bench.case.searches.select()] == ["EX-3"]
    assert "2 files found" in analyst.reads()


def test_the_ranking_fills_in_while_the_search_runs(searcher, monkeypatch):
    first, second = searcher.bench.case.searches.result(1).hits
    steps = queue.SimpleQueue()

    def call(function, *arguments, progress):
        while function is search_case:
            with suppress(queue.Empty):
                progress(steps.get(timeout=0.01))
            progress(Step("Analysing"))

    monkeypatch.setattr(searcher.bench.worker, "call", call)
    view = searcher.window.portfolio
    searcher.press("New search…")
    searcher.press("Search")
    assert "will fill in" in searcher.reads() and cells(view.ranking, 1) == []

    counts = {"found": 9, "failed": 1, "screened_out": 5}
    steps.put(SoFar("Analysing", counts=counts | {"analysed": 1}, hits=(second,)))
    searcher.until(lambda: "1 failed, 5 screened out, 1 analysed and 2 waiting" in searcher.reads())
    steps.put(SoFar("Analysing", counts=counts | {"analysed": 2}, hits=(first, second)))
    searcher.until(lambda: len(cells(view.ranking, 1)) == 2)
    assert view.ranking.number == 1  # the work that was being looked at
    assert not searcher.button("Relevant").isEnabled()

    searcher.press("Cancel")
    searcher.wait()
    assert view.chosen.currentText().startswith("S1") and view.chosen.count() == 1


def test_hits_are_marked_from_the_keyboard_in_the_order_shown(searcher):
    view, marks = searcher.window.portfolio, searcher.bench.case.review.hit_marks
    view.ranking.sortByColumn(0, Qt.SortOrder.DescendingOrder)
    assert cells(view.ranking, 0) == ["2", "1"]
    view.ranking.choose(1)
    view.ranking.setFocus()
    searcher.until(view.ranking.hasFocus)
    for key in "ir":
        searcher.qtbot.keyClick(view.ranking, key)
    searcher.enter("Reason for the mark", "The same tower.")
    assert marks(1) == {1: HitMark(1, "relevant", "The same tower."), 2: HitMark(2, "irrelevant")}

    searcher.qtbot.keyClick(view.ranking, Qt.Key.Key_Delete)
    searcher.fill("Search", "S1")
    searcher.wait()
    assert cells(view.ranking, 2) == ["Irrelevant", ""] and list(marks(1)) == [2]


def test_a_long_table_fills_over_several_turns_and_sorts_by_number(qtbot):
    table = LongTable("Numbers", {"Number": 80}, {})
    qtbot.addWidget(table)
    table.sortByColumn(0, Qt.SortOrder.DescendingOrder)
    table.fill([Cell(f"{n:,}", n)] for n in range(1200))
    assert 0 < table.model().rowCount() < 1200
    qtbot.waitUntil(lambda: table.model().rowCount() == 1200, timeout=PATIENCE)
    assert cells(table, 0) == [f"{n:,}" for n in reversed(range(1200))]


def test_a_mark_is_undone_and_shows_in_a_rerun(searcher):
    view, case = searcher.window.portfolio, searcher.bench.case
    searcher.press("Relevant")
    searcher.enter("Reason for the mark", "The same tower.")
    searcher.press("Irrelevant")
    view.ranking.choose(1)
    searcher.menu("Undo")
    assert case.review.hit_marks(1) == {1: HitMark(1, "relevant", "The same tower.")}
    assert view.ranking.number == 0 and cells(view.ranking, 2) == ["Relevant", ""]

    stored_search(case, 2, [3, 1])
    view.searches.show()
    searcher.wait()
    assert cells(view.ranking, 2) == ["", "Relevant"] and not searcher.button("Undo").isEnabled()
    assert "rerun of S1, with files 2 (was 3)" in view.chosen.currentText()


def test_searches_wait_their_turn_and_show_the_time_left(searcher, monkeypatch):
    def call(function, *arguments, progress):
        while function is search_case:
            progress(Step("Analysing", 1, 7, rate=0.01))
            time.sleep(0.01)

    monkeypatch.setattr(searcher.bench.worker, "call", call)
    view = searcher.window.portfolio
    for label in "EX-1", "EX-2", "EX-3":
        searcher.press("New search…")
        searcher.fill("Work to look for", label)
        searcher.fill("Portfolio", "The whole case")
        searcher.press("Search")
    first, waiting = view.searches.queue.first, view.searches.queue.waiting
    searcher.until(lambda: "about 10 min left" in first.text())
    assert first.text().startswith("Search for EX-1") and waiting.count() == 2
    searcher.press("Remove")
    searcher.until(lambda: waiting.count() == 1)
    searcher.press("Cancel")
    searcher.until(lambda: first.text().startswith("Search for EX-3 in The whole case: Analysing"))
    searcher.press("Cancel")
    searcher.wait()
    assert not first.isVisible() and view.chosen.count() == 1
