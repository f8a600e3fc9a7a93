"""A run with elements, on the Compare, Mark, Prior art and Review pages."""

import re
import threading

import pytest
from PySide6.QtCore import QPointF

from forensics_app.gui.review.view import ELEMENTS
from forensics_app.jobs.review import checks
from forensics_app.records.progress import Step
from tests import builders
from tests.element_cases import element_case
from tests.gui.desk import keys, stored
from tests.gui.user import LEFT, NO_KEYS, cells, colour_at

TEXTS, PICTURES = 1, 2


@pytest.fixture
def path(user, tmp_path):
    user.open(made := element_case(tmp_path))
    return made


def visit(user, page):
    user.menu(page)
    user.wait()
    return user.window.pages.currentWidget()


def click(user, pane, point):
    user.qtbot.mouseClick(pane, LEFT, NO_KEYS, QPointF(*pane.viewport.on_screen(point)).toPoint())
    user.wait()


def click_cell(user, table, row, column):
    middle = table.visualRect(table.model().index(row, column)).center()
    user.qtbot.mouseClick(table.viewport(), LEFT, NO_KEYS, middle)
    user.wait()


def chosen(pane):
    return [shape.tag for shape in pane.shapes if shape.kind == "chosen"]


def chart(path):
    return stored(path, lambda case: case.review.chart(PICTURES))


def test_a_result_names_its_changes_and_leads_from_parts_to_descriptions_and_back(user, path):
    view = visit(user, "Compare")
    a, b = view.evidence.a.picture, view.evidence.b.picture
    assert "In B alone: a sail (E4); lettering (E5)." in user.reads()
    assert "0.12 between the parts that correspond" in user.reads() and not user.unnamed()
    assert "E4 a sail: B alone" in [shape.tag for shape in b.shapes]

    click(user, a, (0.76, 0.26))
    assert chosen(a) == chosen(b) == ["E3 a sun: altered"] and "a sun in a red sky" in user.reads()
    assert [colour_at(p.picture, (0.5, 0.5)) for p in view.elements.crops.panes] == ["#ffe9b0"] * 2

    view.curves.setCurrentWidget(view.curves.ladder)
    label = view.level.descriptions[2]
    label.linkActivated.emit(re.search(r'href="(\w+)">a sail<', label.text())[1])
    assert (chosen(a), chosen(b)) == ([], ["E4 a sail: B alone"]) and a.shapes[
        -1
    ].tag == "E4: not here"

    user.fill("Runs in this case", "R1")
    user.wait()
    view.evidence.b.text.clicked.emit(builders.RETELLING.index("alarm"))
    assert "E2 · A boat in danger at night" in user.reads()


def test_descriptions_are_judged_by_element_and_each_proposal_at_one_click(user, path):
    view = visit(user, "Review")
    keys(user, "R", ["A silo."], "Return", "E")
    judged = {c.id: c.verdict for c in stored(path, lambda case: checks(case, PICTURES))}
    assert judged["C1"] == "rejected" and judged["C2"] == judged["B1"] == "confirmed"
    assert chosen(view.works.canvases["a"]) == ["E2 a cliff"] and not user.unnamed()
    keys(user, "Ctrl+Z")
    assert view.tabs.tabText(0) == "Descriptions (1 of 17 checked)"
    keys(user, *"EEEEEE")
    assert view.tabs.tabText(0) == "Descriptions (17 of 17 checked)"
    assert all(check.verdict for check in stored(path, lambda case: checks(case, PICTURES)))

    view.tabs.setCurrentIndex(ELEMENTS)
    table = view.elements.table
    for row, column in (0, 4), (1, 4), (2, 5), (2, 4), (4, 4):
        click_cell(user, table, row, column)
    assert [(one.name, one.standing) for one in chart(path).elements] == [
        ("An unnamed part", "shared"),  # its name was rejected
        ("A cliff", "stock"),
        ("A sail", "different"),
        ("Rocks", "different"),
    ]
    assert cells(table, 0) == ["1", "2", "3", "4", "E5", "E7"]

    click(user, view.works.canvases["a"], (0.45, 0.58))
    user.fill("Standing", "Shared")
    user.press("Overrule")
    assert "give a reason" in user.reads() and not chart(path).elements[1].overruled
    user.fill("Reason", "The etching has a dune.")
    user.press("Overrule")
    assert chart(path).elements[1].overruled


def test_three_crops_stand_together_and_a_strike_is_overruled(user, path):
    view = visit(user, "Prior art").elements
    assert not view.overrule.isEnabled() and not user.unnamed()
    for row, reason in (1, "It is a silo."), (5, "It is a dune."):
        click_cell(user, view.table, row, 1)
        user.press("Overrule…")
        user.fill("Reason", reason)
        user.press("Overrule")
        user.wait()
        assert f"You overrule this: {reason}" in user.reads()
    a, b, earlier = (colour_at(pane.picture, (0.9, 0.5)) for pane in view.crops.panes)
    assert a == b == "#24476b" and earlier[1:3] == earlier[3:5] and "EX-5 (1884)" in user.reads()
    assert user.window.review.reviewing.chart.elements[0].reason == "It is a dune."
    user.press("Let the strike stand")
    assert chart(path).elements[0].standing == "stock"


def test_elements_are_marked_for_a_run_whose_finding_shows_while_it_goes_on(user, path):
    view = visit(user, "Mark")
    view.tools.setCurrentIndex(3)
    user.fill("Name of the element", "the lamp")
    user.draw(view.canvases["a"], (0.2, 0.1), (0.3, 0.2))
    assert [box.label for box in user.window.pairing.request.marks.a.elements] == ["the lamp"]
    assert view.canvases["b"].shapes[0].outline[0] == pytest.approx((0.74, 0.345), abs=0.01)
    user.window.pairing.choose(3, 4)
    user.wait()
    view.panes["b"].text.find("A harbour town")
    user.press("Describe the selection")
    (span,) = stored(path, lambda case: case.drafts.marks(3, 4)).b.passages
    assert builders.RETELLING[span.start : span.end] == "A harbour town"

    visit(user, "Compare")
    pairing, shown = user.window.pairing, threading.Event()
    pairing.choose(2, 1)

    def work(progress):
        progress(Step("Locating", finding="B is contained in A."))
        progress(Step("Describing"))
        shown.wait(30)

    pairing.started[user.bench.jobs.submit("A run", work, lambda _: None, "model")] = 2, 1
    user.until(lambda: "B is contained in A." in user.reads())
    assert "still to come" in user.reads()
    shown.set()
    user.wait()
    assert "contained" not in user.reads()
