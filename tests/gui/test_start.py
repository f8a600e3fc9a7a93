import threading

from forensics_app.gui import menus
from forensics_app.gui.start import view as models
from forensics_app.jobs.doctor.diagnosis import Diagnosis
from forensics_app.jobs.models import fetch_models
from forensics_app.models.hub import PUBLISHED
from forensics_app.records.progress import Step


def test_a_download_shows_its_size_and_progress_and_outlasts_opening_a_case(
    new_user, matter, monkeypatch
):
    missing, arrived = list(PUBLISHED), threading.Event()

    def call(function, model, progress):
        assert function is fetch_models
        while not arrived.wait(0.01):
            progress(Step("Downloading 1,680 MB", 300, 1680))
        missing.clear()

    monkeypatch.setattr(models, "missing_models", lambda model: missing.copy())
    user = new_user()
    monkeypatch.setattr(user.bench.worker, "call", call)
    user.until(lambda: "lacks 5 models (2,295 MB)" in user.reads())
    user.press("Download now")
    user.until(lambda: "300 of 1,680" in user.reads())
    user.drop(matter)
    assert user.bench.is_open and user.dialog is None and user.bench.jobs.active

    arrived.set()
    user.wait()
    user.menu("Start")
    user.wait()
    assert "lacks" not in user.reads() and "Device:" in user.reads()


def test_the_window_closes_cleanly_while_models_are_missing(new_user, monkeypatch):
    monkeypatch.setattr(models, "missing_models", lambda model: ["some/model"])
    user = new_user()
    user.until(lambda: "lacks 1 model (size not known yet)" in user.reads())
    assert user.window.close()
    user.bench.shut_down()  # as `run` does, whichever way the event loop ends


def test_the_installation_is_checked_from_the_help_menu(user, monkeypatch):
    found = [Diagnosis("disk", "fault", "It is <full>.", "Free some space.")]
    monkeypatch.setattr(menus, "examine", lambda progress: found)
    user.menu("Check this installation")
    user.wait()
    said = user.field("What the check found").toPlainText()
    assert said == "FAULT · disk: It is <full>.\nFree some space."
    user.press("Close")
