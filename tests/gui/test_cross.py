import csv
import queue
from contextlib import suppress

import pytest
from PySide6.QtCore import Qt

from forensics_app.jobs.cross import cross_case
from forensics_app.records.progress import Step
from forensics_app.records.review import HitMark
from forensics_app.records.schedule import UsesSoFar
from tests.gui.user import LEFT, NO_KEYS, cells
from tests.schedules import CORNER, scheduled_case


@pytest.fixture
def studio(user, tmp_path):
    user.open(scheduled_case(tmp_path))
    user.menu("Schedule")
    user.wait()
    return user


def click_cell(user, row, column):
    grid = user.window.schedule.grid
    middle = grid.visualRect(grid.model().index(row, column)).center()
    user.qtbot.mouseClick(grid.viewport(), LEFT, NO_KEYS, middle)
    user.wait()


def test_the_grid_leads_to_a_row_and_its_pair(studio):
    view = studio.window.schedule
    assert "found 2 uses" in studio.reads() and "1 file could not be read" in studio.reads()
    assert [cells(view.grid, n) for n in (0, 1)] == [
        ["p. 2", "1 lead", None],
        [None, None, "1 use"],
    ]
    assert view.grid.model().headerData(0, Qt.Orientation.Horizontal).endswith("2.tif")
    page = view.pair.panes[1].picture
    assert [shape.outline for shape in page.shapes] == [CORNER] and page.viewport.zoom > 1
    assert not studio.unnamed()
    click_cell(studio, 2, 1)
    assert view.rows.number == 2 and view.pair.panes[1].text.content.endswith("Buy now.\n")
    view.everything.click()
    assert view.grid.model().rowCount() == 4 and view.grid.currentIndex().row() == 2
    studio.menu("Close the case")
    assert view.grid.model().rowCount() == 0 and not page.pyramid
    assert [name.text() for name in view.pair.names] == ["", ""]


def test_rows_are_marked_undone_and_exported(studio, tmp_path):
    studio.press("Relevant")
    click_cell(studio, 1, 0)
    studio.press("Irrelevant")
    studio.menu("Undo")
    assert studio.bench.case.review.hit_marks(1) == {1: HitMark(1, "relevant")}
    studio.press("Export…")
    studio.fill("Format", "CSV")
    studio.press("Export…")
    studio.name_file(tmp_path / "uses.csv")
    with (tmp_path / "uses.csv").open(encoding="utf-8-sig", newline="") as file:
        assert [row["mark"] for row in csv.DictReader(file)] == ["relevant", "", ""]


def test_a_row_opens_as_a_comparison_of_its_page(studio, monkeypatch):
    started = []
    monkeypatch.setattr(
        "forensics_app.gui.widgets.searching.compare", lambda *a: started.append(a[1:3])
    )
    use = studio.bench.case.searches.schedule(1).uses[0]
    studio.press("Open as a comparison")
    studio.wait()
    pairing = studio.window.pairing
    assert studio.window.compare.isVisible() and started == [pairing.both]
    assert [one.work.digest for one in pairing.works] == [use.a.digest, use.b.digest]


def test_the_rows_fill_in_while_the_search_runs(studio, monkeypatch):
    uses, steps = studio.bench.case.searches.schedule(1).uses, queue.SimpleQueue()

    def call(function, *arguments, progress):
        while function is cross_case:
            with suppress(queue.Empty):
                progress(steps.get(timeout=0.01))
            progress(Step("Locating"))

    monkeypatch.setattr(studio.bench.worker, "call", call)
    view = studio.window.schedule
    studio.press("New schedule…")
    studio.press("Search")
    for use in uses[2], uses[0]:
        steps.put(UsesSoFar("Locating", uses=(use,)))
    studio.until(lambda: "So far, 2 rows" in studio.reads())
    assert view.grid.model().columnCount() == 2 and not studio.button("Relevant").isEnabled()
    studio.press("Cancel")
    studio.wait()
    assert len(cells(view.rows, 0)) == 3
