from dataclasses import replace

import pytest
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QLabel, QTreeWidgetItemIterator

from forensics_app.gui.shell.pairing import compare
from forensics_app.jobs.add import AddOptions, add_works
from forensics_app.jobs.compare import store_run
from forensics_app.jobs.load import load_work
from forensics_app.jobs.references import case_references
from forensics_app.jobs.review import judge
from forensics_app.records.alignment import Passage
from forensics_app.records.filtration import EarlierWork, Filtration, Precedent, TracedPassage
from forensics_app.records.regions import Span
from forensics_app.records.request import Request
from forensics_app.store.case import Case
from tests import builders, findings
from tests.cases import text_file
from tests.gui.user import captions, cells
from tests.portfolios import quick_settings, text_portfolio


@pytest.fixture
def view(user, matter, tmp_path):
    """R3 sets the two pictures against EX-5 and EX-6, 60 controls and four reruns."""
    for earlier in findings.earlier_works():
        earlier.work.picture.save(tmp_path / earlier.name)
    with Case.open(matter) as case:
        paths = [tmp_path / earlier.name for earlier in findings.earlier_works()]
        list(add_works(case, paths, AddOptions("prior-art")))
        references = case_references(case, case.works.get(1), case.works.get(2))
        refs, found = [work.ref for work in references.works()], findings.filtration()
        earlier = (replace(one, ref=ref) for one, ref in zip(found.earlier, refs, strict=True))
        a, b = load_work(case, 1), load_work(case, 2)
        result = builders.comparison(
            a,
            b,
            filtration=replace(found, earlier=tuple(earlier)),
            controls=findings.controls(),
            sensitivity=findings.sensitivity(finding_held=False),
        )
        result = replace(result, provenance=replace(result.provenance, prior_art=tuple(refs)))
        store_run(case, 1, 2, a, b, result, references)
    user.open(matter)
    user.menu("Prior art")
    user.wait()
    return user.window.context


def show_tab(user, name):
    tabs = user.window.context.tabs
    tabs.setCurrentIndex([tabs.tabText(n) for n in range(tabs.count())].index(name))
    user.wait()


def phrase_rows(view):
    items = [place.value() for place in QTreeWidgetItemIterator(view.phrases.list)]
    return {item.text(0): item for item in items}


def test_a_struck_phrase_names_and_shows_the_earlier_work_that_has_it(user, view):
    rows = phrase_rows(view)
    sky = rows["C5, “a red sky”"]
    assert (sky.parent().text(0), sky.text(1), sky.text(2)) == (
        "Content, in both works",
        "Struck",
        "EX-6",
    )
    assert rows["C6†, “a flat print”"].parent().text(0) == "Style, in both works"
    assert rows["Combinations"].child(0).text(2) == "EX-5, EX-6"
    view.phrases.list.setCurrentItem(sky)
    user.wait()
    assert captions(view.phrases.works) == [
        ["EX-6 · sunset.png", "2024, dated after A", "Shows it (check 5.5)"],
        ["EX-5 · etching.png", "1884", "Not found in it"],
    ]
    assert view.phrases.works.item(0).icon().pixmap(168).toImage().pixelColor(84, 66).alpha()
    assert "sunset.png is dated 2024" in user.reads()
    assert "a yellow lamp" in view.phrases.level.descriptions[0].text()


def test_an_earlier_work_that_explains_the_match_lies_beside_both(user, view):
    show_tab(user, "Arrangement")
    assert "EX-5 (1884) explains the match" in user.reads()
    precedent = findings.filtration().precedents[0]
    assert all(pane.picture.pyramid for pane in view.arrangement.panes)
    assert view.arrangement.panes[1].picture.shapes[0].outline == precedent.outline_b


def test_b_takes_its_place_among_the_controls(user, view):
    show_tab(user, "Controls")
    assert "Closer than 58 of 60 controls" in user.reads()
    assert "the folder “prints”" in user.reads() and "Every print in one sale." in user.reads()
    assert captions(view.controls.works)[2] == ["EX-2 · poster.png", "distance 0.41", "B"]
    user.until(lambda: view.controls.chart.sheet)


def test_what_did_not_hold_comes_first(user, view):
    show_tab(user, "Stability")
    assert "The finding is unstable" in user.reads()
    assert cells(view.stability.reruns, 3) == ["A is contained in B", "Indeterminate", "", ""]
    assert cells(view.stability.descriptions, 0)[0].startswith("C3")
    assert not view.test.isEnabled()
    user.until(lambda: view.stability.curves.is_drawn)


def test_the_compare_page_shows_what_stands_against_a_result(user, view):
    compare, pairing = user.window.compare, user.window.pairing
    user.menu("Compare")
    assert compare.finding.heading.text() == "A is contained in B (unstable)"
    assert "EX-5 has the match too" in compare.finding.warnings.text()
    pairing.set_level(0)
    judge(user.bench.case, 3, "C1", "rejected", "It is a chimney")
    user.bench.review_changed.emit()
    user.wait()
    doubts = "Rejected by you: It is a chimney. Struck by prior art: “a lighthouse” (EX-5)."
    assert compare.level.doubts[0].text() == doubts
    assert phrase_rows(view)["C1, “a lighthouse”"].text(1) == "Rejected by you"
    pairing.set_level([level.common and level.common.id for level in pairing.ladder].index("C3"))
    assert "Unstable" in compare.level.doubts[0].text()


def test_every_control_on_every_tab_has_an_accessible_name(user, view):
    for name in "Descriptions", "Arrangement", "Controls", "Stability":
        show_tab(user, name)
        assert not user.unnamed() and user.window.size().toTuple() == (1366, 700)


def test_another_run_or_case_leaves_nothing_behind(user, view):
    user.fill("Runs in this case", "R2 · EX")
    user.wait()
    assert "No prior art in this run" in user.reads() and "dated" not in user.reads()
    user.fill("Runs in this case", "R3")
    user.wait()
    user.menu("Close the case")
    assert not [label for label in view.findChildren(QLabel) if "EX-" in label.text()]
    assert not captions(view.phrases.works) and not captions(view.controls.works)


@pytest.mark.model
@pytest.mark.usefixtures("in_process")
def test_a_portfolio_serves_as_controls_and_stability_is_one_action(analyst, tmp_path, tiny_model):
    bench, pairing = analyst.bench, analyst.window.pairing
    tales = text_portfolio(tmp_path / "tales", 2)
    list(add_works(bench.case, tales, AddOptions(portfolio="Tales")))
    bench.reload()
    bench.set_request(Request(quick_settings(tiny_model), "distance"))
    pairing.choose(3, 4)
    analyst.wait()
    analyst.menu("Compare")
    analyst.press("Compare")
    analyst.wait()
    assert pairing.result.controls is None

    analyst.menu("Prior art and controls…")
    analyst.fill("Controls", "Tales")
    analyst.fill("How they were chosen", "The first two.")
    analyst.press("Compare")
    analyst.wait()
    analyst.press("Test stability")
    analyst.wait()
    assert pairing.run.label == "R5" and pairing.result.sensitivity.reruns
    show_tab(analyst, "Controls")
    assert "the portfolio “Tales”" in analyst.reads() and "The first two." in analyst.reads()
    assert "too few controls for a rate" in analyst.reads()


def test_an_earlier_text_shows_the_passage_that_both_works_match(analyst, tmp_path):
    case, pairing = analyst.bench.case, analyst.window.pairing
    (tmp_path / "hymn.txt").write_text("Trim the lamp, and watch the sea.", encoding="utf-8")
    list(add_works(case, [tmp_path / "hymn.txt"], AddOptions("prior-art")))
    references = case_references(case, case.works.get(3), case.works.get(4))
    a, b, pair = load_work(case, 3), load_work(case, 4), builders.alignment().pairs[0]
    traced = TracedPassage(pair.id, Passage(Span(0, 13), "line 1"))
    precedent = Precedent(0, "hymn.txt", False, "It has one.", "events", 0.5, passages=(traced,))
    earlier = EarlierWork(references.works()[0].ref)
    found = Filtration((earlier,), aligned=True, precedents=(precedent,))
    analyst.bench.reload()
    result = builders.comparison(a, b, filtration=found)
    pairing.show(store_run(case, 3, 4, a, b, result, references))
    analyst.menu("Prior art")
    show_tab(analyst, "Arrangement")
    assert "EX-5 (undated) has some of the arrangement" in analyst.reads()
    marked = [pane.text.extraSelections()[0] for pane in analyst.window.context.arrangement.panes]
    assert [one.cursor.selectedText() for one in marked] == [
        a.text[pair.a.span.start : pair.a.span.end],
        b.text[pair.b.span.start : pair.b.span.end],
        "Trim the lamp",
    ]


@pytest.mark.model
def test_a_near_copy_is_left_out_until_it_is_ticked(analyst, tiny_model, tmp_path):
    bench, pairing = analyst.bench, analyst.window.pairing
    repost = text_file(tmp_path / "repost.txt", f"From a forum. {load_work(bench.case, 3).text}")
    list(add_works(bench.case, [repost], AddOptions("prior-art")))
    bench.reload()
    pairing.choose(3, 4)
    compare(pairing, 3, 4, Request(quick_settings(tiny_model), "containment"))
    analyst.wait()
    analyst.menu("Prior art")
    assert pairing.filtration.considered == 0 and "repost.txt" in analyst.reads()

    analyst.menu("Prior art and controls…")
    analyst.field("Near-copies to admit").item(0).setCheckState(Qt.CheckState.Checked)
    analyst.press("Compare")
    analyst.wait()
    assert pairing.filtration.earlier[0].admitted and "Admitted as prior art" in analyst.reads()
