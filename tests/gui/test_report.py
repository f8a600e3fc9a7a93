import multiprocessing
import zipfile
from dataclasses import replace

import pytest
from PySide6.QtCore import Qt

from forensics_app.gui.works.state import add_files
from forensics_app.jobs.add import AddOptions
from forensics_app.records.case import Cover
from forensics_app.records.plan import Bates, Plan
from forensics_app.records.review import Opinions, Profile
from forensics_app.store.case import Case
from tests.cases import picture_file
from tests.gui.desk import keys, move_away, pdf_words, show_tab, stored
from tests.gui.user import cells


@pytest.fixture
def view(analyst):
    analyst.menu("Report")
    analyst.wait()
    return analyst.window.report


def plan(matter):
    return stored(matter, lambda case: case.review.plan())


def opinions(matter):
    return stored(matter, lambda case: case.review.opinions())


def go_to(user, **wanted):
    view = user.window.report
    found = [wanted.items() <= vars(each).items() for each in view.writing.status.blockers]
    view.blockers.setCurrentRow(found.index(True))
    view.blockers.setFocus()
    keys(user, "Return")
    user.wait()


def test_the_plan_is_saved_as_it_is_made_and_can_be_undone(analyst, view, matter, files):
    analyst.fill("Form", "England and Wales")
    view.contents.runs.item(0).setCheckState(Qt.CheckState.Unchecked)
    show_tab(analyst, "Filing")
    analyst.fill("Paper", "A4")
    analyst.enter("Confidentiality legend", "<b>Confidential</b>")
    view.filing.bates.click()
    analyst.enter("Bates prefix", "LVH")
    analyst.fill("Bates start", 17)
    view.filing.logo.choose.click()
    analyst.name_file(files[0])
    made = Plan("england-wales", (2,), None, "a4", "<b>Confidential</b>", Bates("LVH", 17))
    assert plan(matter) == replace(made, logo=str(files[0]))

    while view.history.can_undo:
        analyst.press("Undo")
    assert plan(matter) == Plan() and view.filing.legend.text() == ""
    assert view.contents.runs.item(0).checkState() == Qt.CheckState.Checked
    while view.history.can_redo:
        analyst.press("Redo")
    view.filing.logo.clear.click()
    assert plan(matter) == made


def test_a_logo_or_template_that_cannot_be_used_is_refused(analyst, view, matter, files, tmp_path):
    show_tab(analyst, "Filing")
    view.filing.logo.choose.click()
    analyst.name_file(files[2])
    assert "story.txt holds text and not a picture" in analyst.reads()

    (folder := tmp_path / "firm").mkdir()
    analyst.press("Copy out the templates…")
    analyst.name_file(folder)
    (folder / "report.html").write_text("\n{% if %}", encoding="utf-8")
    analyst.press("Use them")
    analyst.wait()
    assert "report.html, line 2" in analyst.reads() and plan(matter) == Plan()


def test_each_blocker_leads_to_its_place(analyst, view, matter):
    assert not view.finalise.isEnabled()
    at_first = view.blockers.count()
    go_to(analyst, field="pay")
    keys(analyst, ["By the hour."])
    go_to(analyst, field="text")
    keys(analyst, ["The *tower* is alike."])
    go_to(analyst, field="analyst")
    keys(analyst, ["The analyst"], "Return")
    analyst.wait()
    assert stored(matter, lambda case: case.review.profile()) == Profile(pay="By the hour.")
    assert opinions(matter) == Opinions(text="The *tower* is alike.")
    assert view.blockers.count() == at_first - 3

    go_to(analyst, run_id=1)
    assert analyst.window.review.isVisible() and analyst.window.pairing.run.label == "R1"


def test_typing_is_saved_at_a_pause_and_undone_in_one_step(analyst, view, matter):
    show_tab(analyst, "Opinions")
    analyst.field("Summary of opinions").setFocus()
    keys(analyst, ["They are "])
    analyst.until(lambda: opinions(matter).summary)
    keys(analyst, ["alike."])
    show_tab(analyst, "Filing")
    assert view.filing.isVisible() and opinions(matter).summary == "They are alike."
    analyst.press("Undo")
    assert opinions(matter) == Opinions() and not view.history.can_undo
    analyst.press("Redo")
    assert analyst.field("Summary of opinions").toPlainText() == "They are alike."


def test_what_is_being_typed_stays_with_its_case(analyst, view, matter, tmp_path):
    show_tab(analyst, "Opinions")
    editor = analyst.field("Opinions and their reasons")
    editor.setFocus()
    keys(analyst, ["Half a sent"])
    analyst.bench.adopt(Case.create(tmp_path / "other.case"))
    assert opinions(matter).text == "Half a sent"
    assert editor.toPlainText() == "" and opinions(tmp_path / "other.case") == Opinions()


def test_text_that_cannot_be_saved_stays_in_its_field(analyst, view, matter):
    move_away(matter)
    show_tab(analyst, "Opinions")
    analyst.field("Summary of opinions").setFocus()
    keys(analyst, ["Alike."], "Tab")
    analyst.wait()
    assert analyst.window.fault.isVisible()
    assert analyst.field("Summary of opinions").toPlainText() == "Alike."


def test_a_profile_is_copied_from_another_case_and_the_copy_undone(analyst, view, tmp_path):
    with Case.create(tmp_path / "earlier.case", Cover(analyst="The analyst")) as earlier:
        earlier.review.save_profile(Profile(qualifications="Many.", instructions="Private."))
    show_tab(analyst, "Profile")
    analyst.press("Copy from a case…")
    analyst.name_file(earlier.path)
    assert analyst.bench.case.review.profile() == Profile(qualifications="Many.")
    assert view.profile.name.text() == "The analyst"
    analyst.press("Undo")
    assert analyst.bench.case.review.profile() == Profile() and view.profile.name.text() == ""


def test_the_preview_follows_the_case_in_a_process_of_its_own(analyst, view, matter):
    preview, entries = view.preview, analyst.bench.case.log.count()
    analyst.fill("Form", "Memo")
    view.contents.runs.item(0).setCheckState(Qt.CheckState.Unchecked)
    preview.follow.setChecked(True)
    analyst.until(lambda: 0 in preview.pages.drawn)
    assert "DRAFT" in pdf_words(preview.pages.typeset.pdf) and multiprocessing.active_children()
    assert f"Page 1 of {preview.pages.count}" in analyst.reads()
    assert analyst.bench.case.log.count() == entries + 2

    view.contents.runs.item(1).setCheckState(Qt.CheckState.Unchecked)
    analyst.until(lambda: preview.pages.typeset is None)
    assert "There is no comparison to report" in preview.absence.text()
    assert not analyst.window.fault.isVisible()


def test_closing_the_case_ends_a_preview_that_is_under_way(analyst, view):
    analyst.press("Refresh")
    analyst.until(multiprocessing.active_children)
    analyst.menu("Close the case")
    assert analyst.dialog is None and not multiprocessing.active_children()


def test_the_bundle_shows_what_it_discloses(analyst, view, tmp_path):
    table = view.disclosure
    cited = cells(table, 0).index("Cited runs")
    assert [cells(table, column)[cited] for column in (1, 2)] == ["2", "In full"]
    analyst.bench.case.notes.add("The client is vague.")
    analyst.menu("Export a bundle…")
    analyst.wait()
    shown = analyst.field("Disclosure")
    assert cells(shown, 2)[cells(shown, 0).index("Notes")] == "Withheld"
    analyst.fill("Holds", "Only the runs")
    analyst.field("Runs").item(0).setCheckState(Qt.CheckState.Unchecked)
    analyst.press("Export…")
    analyst.name_file(tmp_path / "bundle.zip")
    with zipfile.ZipFile(tmp_path / "bundle.zip") as bundle:
        assert [name for name in bundle.namelist() if name.startswith("runs/")] == ["runs/R2.json"]


def test_an_unused_work_is_withheld_until_it_is_ticked(analyst, view, tmp_path):
    case = analyst.bench.case
    file = picture_file(tmp_path / "certificate.png")
    add_files(analyst.bench, [file], AddOptions("supporting"), lambda locked: None)
    analyst.until(view.contents.unused.count)
    assert "Works that nothing has used" in cells(view.disclosure, 0)
    view.contents.unused.item(0).setCheckState(Qt.CheckState.Checked)
    analyst.until(lambda: "Works that nothing has used" not in cells(view.disclosure, 0))
    assert case.review.plan().disclose == (case.works.find(file.name).id,)


def test_every_tab_names_its_fields_and_fits_a_small_screen(analyst, view):
    analyst.fill("Form", "England and Wales")
    for number in range(view.tabs.count()):
        view.tabs.setCurrentIndex(number)
        assert not analyst.unnamed() and analyst.window.size().toTuple() == (1366, 700)


def test_a_read_only_case_can_be_read_and_no_more(user, matter):
    user.bench.open(matter, write=False)
    user.menu("Report")
    user.wait()
    view = user.window.report
    assert "open read-only" in user.reads() and view.blockers.count()
    assert not any(w.isEnabled() for w in (view.export, view.contents.form, view.filing.paper))
    assert view.opinions.field("text").isReadOnly() and view.profile.name.isReadOnly()


def test_an_empty_case_is_sent_to_compare(user, tmp_path):
    user.bench.adopt(Case.create(tmp_path / "empty.case"))
    user.menu("Report")
    user.wait()
    assert "There is nothing to cite yet" in user.reads()
    go_to(user, topic="contents")
    assert user.window.compare.isVisible()
