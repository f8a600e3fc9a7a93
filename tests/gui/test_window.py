import sqlite3
import subprocess
import sys
from contextlib import closing

import pytest
from PySide6.QtCore import Qt
from PySide6.QtGui import QColor, QTextDocument
from PySide6.QtWidgets import QLabel, QLineEdit, QPlainTextEdit

from forensics_app.gui.app import run
from forensics_app.gui.custody import view as custody
from forensics_app.gui.widgets.theme import apply_theme
from forensics_app.records.errors import ForensicsError
from forensics_app.reporting.figures import DARK, LIGHT
from forensics_app.store.case import Case
from tests.gui.user import cells

PAGES = (
    "Start",
    "Works",
    "Compare",
    "Mark",
    "Ask",
    "Prior art",
    "Portfolio",
    "Review",
    "Report",
    "Custody",
)


def test_with_no_case_only_starting_is_offered(user, files):
    assert [user.action(page).isEnabled() for page in PAGES] == [True] + [False] * 9
    assert not user.action("Add files…").isEnabled()
    user.drop(files[0])
    assert "No case is open" in user.reads()


def test_a_file_that_is_no_case_leaves_the_open_one_alone(analyst, files, matter):
    analyst.menu("Open a case…")
    analyst.name_file(files[0])
    assert "lighthouse.png" in analyst.window.fault.message.text()
    assert analyst.bench.case.path == matter


def test_a_new_case_never_replaces_an_old_one(user, matter):
    before = matter.read_bytes()
    user.press("New case…")
    user.name_file(matter)
    assert "already exists" in user.reads() and matter.read_bytes() == before


def test_a_case_that_a_colleague_has_open_is_offered_read_only(user, matter):
    with Case.open(matter):
        user.drop(matter)
        user.press("Open read-only")
        user.wait()
    assert "(read-only)" in user.window.windowTitle()
    assert user.window.pairing.result is not None
    assert not user.button("Add files…").isEnabled()
    assert not user.window.compare.bar.compare.isEnabled()
    assert not user.action("Export the report…").isEnabled()


def test_closing_a_case_frees_it_and_leaves_nothing_of_it_on_any_page(analyst, matter):
    analyst.select(0)
    analyst.menu("Settings…")
    analyst.fill("Prompt", "Name the lighthouse.")
    analyst.press("Save")
    analyst.menu("Close the case")
    analyst.wait()
    Case.open(matter).close()
    texts = [
        each.text() for kind in (QLabel, QLineEdit) for each in analyst.window.findChildren(kind)
    ]
    texts += [each.toPlainText() for each in analyst.window.findChildren(QPlainTextEdit)]
    assert not [text for text in texts if "lighthouse" in text or "EX-1" in text]
    assert analyst.bench.request.settings.prompt is None


def test_recent_cases_the_layout_and_the_model_are_remembered(new_user, matter):
    first = new_user()
    first.open(matter)
    first.fill("Layout", "Table")
    first.menu("Jobs")
    first.menu("Settings…")
    first.fill("Model or its folder", "another/model")
    first.press("Save")
    first.window.close()

    second = new_user()
    recent = second.field("Recent cases")
    recent.setCurrentItem(recent.topLevelItem(0))
    second.qtbot.keyClick(recent, Qt.Key.Key_Return)
    second.wait()
    assert second.window.works.table.isVisible() and second.window.job_panel.isVisible()
    assert second.bench.request.settings.model == "another/model"


def test_the_matter_s_details_title_the_window(analyst):
    analyst.menu("Matter details…")
    analyst.fill("Title", "Light v. Harbour")
    analyst.fill("Analyst", "The analyst")
    analyst.press("Save")
    assert analyst.bench.case.matter.get().analyst == "The analyst"
    assert analyst.window.windowTitle().startswith("Light v. Harbour")


def test_the_theme_reaches_the_charts(analyst, request):
    request.addfinalizer(lambda: apply_theme("light"))
    analyst.menu("Compare")
    chart = analyst.window.compare.curves.ladder
    for name, palette in ("Dark", DARK), ("Light", LIGHT):
        analyst.menu(name)
        paper = QColor(palette.paper)
        analyst.until(
            lambda paper=paper: chart.sheet and chart.sheet.image.pixelColor(0, 0) == paper
        )
    assert analyst.bench.preferences.word("theme") == "light"


def test_markup_in_a_name_is_shown_as_typed(analyst, tmp_path):
    markup = "<b>R&D <img src=x>"
    analyst.select(0)
    analyst.enter("Label", markup)
    analyst.menu("Custody")
    analyst.wait()
    assert all(
        label.textFormat() == Qt.TextFormat.PlainText
        for label in analyst.window.findChildren(QLabel)
    )
    tooltip = QTextDocument()
    tooltip.setHtml(analyst.window.custody.log.topLevelItem(0).toolTip(5))
    assert markup in tooltip.toPlainText()
    assert markup in analyst.window.compare.finding.runs.currentText()


def test_every_control_has_an_accessible_name_and_every_page_fits_a_small_screen(analyst):
    for page in PAGES:
        analyst.menu(page)
        analyst.wait()
        assert not analyst.unnamed()
        assert analyst.window.size().toTuple() == (1366, 700)


def test_the_log_is_paged_from_its_newest_entry(analyst, monkeypatch):
    monkeypatch.setattr(custody, "_PAGE", 4)
    analyst.menu("Custody")
    analyst.wait()
    numbers = cells(analyst.window.custody.log, 0)
    analyst.press("Older")
    analyst.wait()
    assert numbers + cells(analyst.window.custody.log, 0) == list("7654321")
    assert not analyst.button("Older").isEnabled()


@pytest.mark.parametrize("tampered", [False, True])
def test_verify_names_what_changed(user, matter, tampered):
    if tampered:
        with closing(sqlite3.connect(matter)) as database, database:
            database.execute("UPDATE works SET title = 'Forged' WHERE id = 2")
    user.open(matter)
    user.menu("Verify")
    user.wait()
    outcome = user.window.custody.outcome.toPlainText()
    assert ("EX-2" in outcome) == user.window.fault.isVisible() == tampered
    assert outcome.startswith("No change was found") != tampered


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux runs without a display")
def test_no_display_is_a_sentence_and_not_a_crash(monkeypatch):
    for name in "QT_QPA_PLATFORM", "DISPLAY", "WAYLAND_DISPLAY":
        monkeypatch.delenv(name, raising=False)
    with pytest.raises(ForensicsError, match="no display"):
        run()


def test_the_real_entry_point_shows_a_result_without_importing_torch(matter, tmp_path):
    script = """
import sys
from pathlib import Path
from PySide6.QtCore import QTimer
from forensics_app.gui import app
from forensics_app.gui.shell.workbench import Preferences

make_window = app.make_window

def watched(preferences):
    window = make_window(Preferences(Path(sys.argv[2])))
    timer = QTimer(window, interval=20)
    timer.timeout.connect(lambda: window.pairing.result and window.close())
    timer.start()
    return window

app.make_window = watched
print(app.run(Path(sys.argv[1])), "torch" in sys.modules)
"""
    command = [sys.executable, "-c", script, matter, tmp_path]
    done = subprocess.run(command, capture_output=True, text=True, timeout=180)
    assert done.stdout.split() == ["0", "False"], done.stderr
