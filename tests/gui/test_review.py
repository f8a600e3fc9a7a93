from dataclasses import replace

import pytest
from PySide6.QtGui import QTextDocument

from forensics_app.gui.review.view import ELEMENTS
from forensics_app.jobs.load import load_work
from forensics_app.jobs.review import checks
from forensics_app.store.case import Case
from tests import builders
from tests.gui.desk import keys, move_away, stored
from tests.gui.user import cells

TEXTS, PICTURES = 1, 2


@pytest.fixture
def view(analyst):
    analyst.menu("Review")
    analyst.wait()
    return analyst.window.review


@pytest.fixture
def charting(view):
    view.tabs.setCurrentIndex(ELEMENTS)
    return view


def verdicts(matter, run=PICTURES):
    found = stored(matter, lambda case: checks(case, run))
    return {check.id: (check.verdict, check.reason) for check in found if check.verdict}


def chart(matter, run=PICTURES):
    return stored(matter, lambda case: case.review.chart(run))


def corners(place):
    return pytest.approx([*place.outline[0], *place.outline[2]], abs=0.01)


def test_descriptions_are_judged_from_the_keyboard(analyst, view, matter):
    assert "Is this true of both works?" in analyst.reads()
    keys(analyst, "C", "R", ["No cliff, and cold"], "Return", "R", "Down", "Return")
    assert verdicts(matter) == {
        "C1": ("confirmed", ""),
        "C2": ("rejected", "No cliff, and cold"),
        "C3": ("rejected", "It is not true of A."),
    }
    assert "A1. Is this true of A, and not of B?" in analyst.reads()
    assert view.tabs.tabText(0) == "Descriptions (3 of 7 checked)"

    keys(analyst, "Ctrl+Z", "Ctrl+Z")
    assert list(verdicts(matter)) == ["C1"]
    analyst.press("Redo")
    assert verdicts(matter)["C2"] == ("rejected", "No cliff, and cold")
    view.descriptions.setFocus()
    keys(analyst, "C")
    assert verdicts(matter)["C2"] == ("confirmed", "")


def test_a_rejection_needs_a_reason_and_can_be_withdrawn(analyst, view, matter):
    keys(analyst, "R", "Return", ["half a thought"], "Esc")
    assert verdicts(matter) == {} and not analyst.window.fault.isVisible()
    keys(analyst, "C")
    assert verdicts(matter) == {"C1": ("confirmed", "")}


def test_a_reason_that_is_being_typed_outlives_the_window(analyst, view, matter):
    keys(analyst, "R", ["There is none"])
    analyst.window.close()
    assert verdicts(matter) == {"C1": ("rejected", "There is none")}


def test_names_and_style_claims_are_flagged_and_shown_as_typed(user, matter):
    named = builders.description("C1", "<b>a print</b> by Hiroshige", 9.0)
    with Case.open(matter) as case:
        a, b = load_work(case, 1), load_work(case, 2)
        ladder = (replace(builders.ladder()[4], common=named),)
        case.runs.add(1, 2, a, b, builders.comparison(a, b, ladder=ladder))
    user.open(matter)
    user.menu("Review")
    table = user.window.review.descriptions.table
    assert "name" in cells(table, 4)[0] and cells(table, 4)[1:] == ["style", ""]
    assert "seems to name an artist" in user.reads() and named.text in user.reads()
    tooltip = QTextDocument()
    tooltip.setHtml(table.topLevelItem(0).toolTip(3))
    assert tooltip.toPlainText() == named.text


def test_undo_goes_back_to_the_comparison_that_it_changes(analyst, view, matter):
    keys(analyst, "C")
    analyst.wait()
    analyst.press("Next to review")
    analyst.wait()
    assert analyst.window.pairing.run.id == TEXTS
    keys(analyst, *["C"] * 8)
    assert "underlined passage" in analyst.reads() and "W1.C" in verdicts(matter, TEXTS)
    for _ in range(9):
        analyst.press("Undo")
    analyst.wait()
    assert verdicts(matter) == verdicts(matter, TEXTS) == {}
    assert analyst.window.pairing.run.id == PICTURES and view.reviewing.check.id == "C1"


def test_proposals_are_taken_edited_and_struck(analyst, charting, matter):
    table = charting.elements.table
    proposed = cells(table, 1)
    keys(analyst, "Down", "A", "Up", "Return", ["The whole picture"], "Esc", "3", "Down", "Del")
    (element,) = chart(matter).elements
    assert (element.name, element.standing) == (proposed[0], "stock")
    assert element.reason == "The whole picture" and len(chart(matter).struck) == 1
    assert cells(table, 0)[:2] == ["1", "c"]

    charting.elements.begin_naming()
    keys(analyst, ["The sun"], "Return")
    analyst.press("Up")
    assert [each.name for each in chart(matter).elements] == ["The sun", proposed[0]]
    assert sorted(shape.tag for shape in charting.works.canvases["b"].shapes) == ["1", "2"]

    analyst.press("Restore 1")
    assert chart(matter).struck == ()
    while charting.history.can_undo:
        analyst.press("Undo")
    assert chart(matter).elements == () and cells(table, 1) == proposed


def test_an_element_is_drawn_on_each_picture(analyst, charting, matter):
    a, b = charting.works.canvases.values()
    analyst.draw(a, (0.15, 0.1), (0.35, 0.6))
    keys(analyst, ["The tower"])
    assert corners(chart(matter).elements[0].b) == [0.78, 0.345, 0.62, 0.57]  # mirrored
    analyst.press("Clear in B")
    assert "Drag a box in B to show where row 1 is." in analyst.reads()
    analyst.draw(b, (0.6, 0.35), (0.8, 0.6))
    analyst.draw(b, (0.8, 0.6), (0.85, 0.7))  # by its corner
    analyst.draw(b, (0.2, 0.1), (0.4, 0.2))
    tower, second = chart(matter).elements
    assert tower.name == "The tower" and second.a is None
    assert corners(tower.a) == [0.15, 0.1, 0.35, 0.6] and corners(tower.b) == [0.6, 0.35, 0.85, 0.7]
    analyst.press("Clear in B")
    assert chart(matter).elements[1].b is None


def test_an_element_is_a_passage_of_each_text(analyst, charting, matter):
    charting.show_description(TEXTS, "")
    analyst.wait()
    for side, words in ("A", "Ring the  bell"), ("B", "sound the alarm"), ("B", "(absent"):
        analyst.field(f"Find in {side}").setFocus()
        keys(analyst, "Ctrl+A", [words], "Return", "Return")
    assert not analyst.unnamed()
    analyst.press("Use the selected words")
    keys(analyst, ["The alarm"], "Return", ["Both end so."])
    analyst.menu("Close the case")
    (element,) = chart(matter, TEXTS).elements
    assert (element.name, element.reason) == ("The alarm", "Both end so.")
    assert (element.a.text, element.b.text) == ("ring the bell", "sound the alarm")
    assert element.b.citation.startswith("line 5")


def test_what_cannot_be_saved_is_explained_and_not_shown(analyst, view, matter):
    move_away(matter)
    keys(analyst, "C")
    assert analyst.window.fault.isVisible() and not view.history.can_undo
    assert set(cells(view.descriptions.table, 1)) == {"To check"}


def test_a_read_only_case_is_shown_and_not_changed(user, matter):
    user.bench.open(matter, write=False)
    user.wait()
    user.menu("Review")
    keys(user, "C", "R")
    user.window.review.tabs.setCurrentIndex(ELEMENTS)
    keys(user, "Down", "A", "1", "Del", "N")
    user.draw(user.window.review.works.canvases["a"], (0.3, 0.3), (0.5, 0.5))
    assert "open read-only" in user.reads() and not user.window.fault.isVisible()
    assert cells(user.window.review.elements.table, 0)[0] == "a"


def test_a_case_without_a_comparison_says_what_to_do(user, tmp_path):
    user.bench.adopt(Case.create(tmp_path / "empty.case"))
    user.menu("Review")
    user.wait()
    assert "compare two works on the Compare page" in user.reads()
