from dataclasses import replace

import pytest
from PySide6.QtCore import Qt

from forensics_app.gui.compare import evidence
from forensics_app.gui.widgets.text import stretches
from forensics_app.gui.widgets.viewport import carried
from forensics_app.jobs.add import add_works
from forensics_app.jobs.load import load_work
from forensics_app.records.alignment import Alignment, Passage, PassagePair
from forensics_app.records.regions import Span, WorkMarks
from forensics_app.reporting import wording
from tests import builders
from tests.gui.user import colour_at


@pytest.fixture
def view(analyst):
    analyst.menu("Compare")
    analyst.wait()
    return analyst.window.compare


def show(analyst, ids, **choices):
    case = analyst.bench.case
    a, b = (load_work(case, id) for id in ids)
    analyst.window.pairing.reveal(case.runs.add(*ids, a, b, builders.comparison(a, b, **choices)))
    analyst.wait()


def test_the_latest_run_is_shown_and_earlier_ones_can_be_chosen(analyst, view):
    assert "A is contained in B" in analyst.reads()
    assert "97% of A’s area" in analyst.reads()
    analyst.fill("Runs in this case", "R1")
    analyst.wait()
    assert view.bar.a.currentText() == "EX-3 · story.txt"
    assert view.evidence.b.text.toPlainText() == builders.RETELLING


def test_a_result_is_never_shown_beside_other_works(analyst, view):
    analyst.press("Swap")
    assert "contained" not in analyst.reads()
    analyst.wait()
    assert "Not compared yet" in analyst.reads()
    assert not view.evidence.a.picture.shapes and view.curves.ladder.data is None


def test_a_work_is_picked_by_typing_part_of_its_name(analyst, view):
    view.bar.b.setFocus()
    view.bar.b.lineEdit().selectAll()
    analyst.qtbot.keyClicks(view.bar.b, "scri")
    for key in Qt.Key.Key_Down, Qt.Key.Key_Return:
        analyst.qtbot.keyClick(view.bar.b.completer().popup(), key)
    assert analyst.window.pairing.ids == (1, 4)


def test_dragging_along_the_axis_changes_the_descriptions(analyst, view):
    chart = view.curves.ladder
    analyst.until(lambda: chart.sheet)
    for place, level in enumerate(builders.ladder()):
        analyst.drag(chart, (chart.pixel_of(2.5), 50), (chart.pixel_of(place + 0.2), 50))
        for label, cited in zip(
            view.level.descriptions, wording.descriptions_at(level), strict=True
        ):
            assert (cited.text if cited else "None qualifies") in label.text()
    assert wording.STYLE_NOTE in analyst.reads()
    analyst.qtbot.keyClick(view.level.slider, Qt.Key.Key_Home)
    assert view.level.descriptions[0].text() == "C1  “a lighthouse”"


def test_zooming_one_picture_shows_the_same_detail_in_the_other(analyst, view):
    a, b = view.evidence.a.picture, view.evidence.b.picture
    analyst.zoom(a, (0.76, 0.26), notches=10)
    mirrored = carried(a.viewport.centre, builders.picture_containment().parts[0].affine)
    assert b.viewport.centre == pytest.approx(mirrored)
    assert colour_at(a, a.viewport.centre) == colour_at(b, b.viewport.centre) == "#ffe9b0"
    assert b.viewport.drawn[0] * 0.8 == pytest.approx(a.viewport.drawn[0])

    view.evidence.linked.click()
    before = a.viewport, b.viewport
    analyst.drag(b, (100, 100), (140, 120))
    assert a.viewport == before[0] and b.viewport != before[1]
    analyst.press("Fit")
    assert a.viewport.zoom == b.viewport.zoom == 1


def test_overlay_wipe_and_difference_show_what_b_added(analyst, view):
    modes, amount, pane = view.evidence.modes, view.evidence.amount, view.evidence.a.picture
    sail, sea = (0.775, 0.74), "#24476b"
    for mode, position, colour in (
        (evidence.OVERLAY, 0, sea),
        (evidence.OVERLAY, 100, "#ffffff"),
        (evidence.WIPE, 90, sea),
        (evidence.WIPE, 50, "#ffffff"),
        (evidence.LINES, 50, "#ffffff"),
        (evidence.DIFFERENCE, 50, "#dbb894"),
    ):
        modes.setCurrentIndex(mode)
        amount.setValue(position)
        analyst.wait()
        assert colour_at(pane, sail) == colour
    assert colour_at(pane, (0.5, 0.3)) == "#000000"
    assert [shape.tag for shape in pane.shapes] == ["added", "altered", "omitted"]


@pytest.mark.parametrize(
    ("choices", "heading", "tags"),
    [
        ({"match": "layout"}, "Similar layout", ["similar layout"]),
        ({"finding": "indeterminate", "match": "scene"}, "Indeterminate: one scene", ["one scene"]),
        ({"finding": "indeterminate"}, "Indeterminate", ["located only"]),
        ({"finding": "none"}, "No containment found", []),
        ({"only": "distance"}, "Distance only", []),
    ],
)
def test_a_weak_result_is_shown_as_no_more_than_it_is(analyst, view, choices, heading, tags):
    view.evidence.modes.setCurrentIndex(evidence.OVERLAY)
    show(analyst, (1, 2), **choices)
    assert view.finding.heading.text() == heading
    assert view.evidence.modes.isTabEnabled(evidence.OVERLAY) == bool(tags)
    view.evidence.modes.setCurrentIndex(evidence.SIDE_BY_SIDE)
    assert [shape.tag for shape in view.evidence.b.picture.shapes] == tags


def test_a_picture_and_a_text_lie_side_by_side_with_the_run_s_warnings(analyst, view):
    show(analyst, (1, 3), warnings=("The text is very short.",))
    assert view.evidence.a.picture.isVisible() and view.evidence.b.text.isVisible()
    assert "Not applicable" in analyst.reads() and "The text is very short." in analyst.reads()


def marked(pane, colour):
    selections = pane.extraSelections()
    return [s.cursor.selectedText() for s in selections if s.format.background().color() == colour]


def test_shared_words_are_marked_and_every_chart_is_drawn(analyst, view):
    analyst.fill("Runs in this case", "R1")
    analyst.wait()
    assert marked(view.evidence.b.text, "#f0e442")[:3] == ["trimmed", "the", "wick"]
    assert "“a lamp being lit”" in analyst.reads()
    assert "Set aside in B, line 1" in analyst.reads()
    analyst.press("Next")
    assert view.evidence.passages.pair.currentText().startswith("P1 · close paraphrase")
    for chart in view.curves.distance, view.curves.directed, view.curves.match_map:
        view.curves.setCurrentWidget(chart)
        analyst.until(lambda chart=chart: chart.sheet)
    analyst.drag(chart, (chart.pixel_of(40), 50), (chart.pixel_of(45), 50))
    assert view.evidence.passages.pair.currentText().startswith("W1")


def test_scattered_words_of_like_events_are_not_marked_as_the_same_wording():
    passage = Passage(Span(0, 40), "", (Span(4, 9),))
    alignment = Alignment((PassagePair("events", passage, passage),))
    assert [each.tone for each in stretches("a", alignment, WorkMarks())] == ["events", "echoed"]


def test_long_texts_scroll_together_by_passage_even_out_of_order(analyst, view, tmp_path):
    lines = [f"😀 passage {n:03}" for n in range(300)]
    texts = "\n".join(lines), "\n".join(reversed(lines))
    for name, text in zip("ab", texts, strict=True):
        (tmp_path / f"{name}.txt").write_bytes(text.encode())
    list(add_works(analyst.bench.case, [tmp_path / "a.txt", tmp_path / "b.txt"]))

    def passage(text, line):
        span = Span(text.index(line), text.index(line) + len(line))
        return Passage(span, "", (span,))

    pairs = [PassagePair("wording", *(passage(t, line) for t in texts)) for line in lines[::50]]
    alignment = Alignment(tuple(pairs), *map(len, texts))
    show(analyst, (5, 6), containment=replace(builders.text_containment(), alignment=alignment))
    a, b = view.evidence.a.text, view.evidence.b.text
    a.verticalScrollBar().setValue(196)
    assert lines[200] in set(marked(a, "#f0e442")) & set(marked(b, "#f0e442"))
    assert b.offset_at(0) <= texts[1].index(lines[200]) <= b.offset_at(1)
