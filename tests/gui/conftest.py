import multiprocessing
import pickle
import threading

import pytest
from PySide6.QtCore import QEvent, Qt
from PySide6.QtWidgets import QApplication

from forensics_app.gui.app import make_window
from forensics_app.gui.shell.workbench import Preferences
from forensics_app.jobs.add import add_works
from forensics_app.jobs.load import load_work
from forensics_app.store.case import Case
from tests import builders
from tests.gui.user import User


@pytest.fixture(autouse=True)
def nothing_leaks():
    threads, processes = set(threading.enumerate()), set(multiprocessing.active_children())
    yield
    assert set(threading.enumerate()) <= threads
    assert set(multiprocessing.active_children()) <= processes


@pytest.fixture
def new_user(qtbot, tmp_path, nothing_leaks):
    """Opens a window. All of a test's windows share one set of preferences."""
    QApplication.setAttribute(Qt.ApplicationAttribute.AA_DontUseNativeDialogs)
    windows = []

    def start():
        preferences = Preferences(tmp_path / "preferences")
        preferences.keep("preview", "on request")  # or a visit to the Report page starts a process
        windows.append(make_window(preferences))
        windows[-1].resize(1366, 700)
        windows[-1].show()
        windows[-1].activateWindow()
        return User(qtbot, windows[-1])

    yield start
    for window in windows:
        window.bench.close()
        window.close()
        window.deleteLater()
    QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
    assert not any(widget.isVisible() for widget in QApplication.topLevelWidgets())


@pytest.fixture
def user(new_user):
    return new_user()


@pytest.fixture
def in_process(user, monkeypatch):
    """The worker's calls go through pickle as ever, without the seconds that a process takes."""

    def call(*asked, progress, **options):
        (function, *arguments), options = pickle.loads(pickle.dumps((asked, options)))
        return pickle.loads(pickle.dumps(function(*arguments, progress=progress, **options)))

    monkeypatch.setattr(user.bench.worker, "call", call)


@pytest.fixture
def files(tmp_path):
    """Two pictures and two texts, in the order in which `matter` adds them."""
    folder = tmp_path / "client"
    folder.mkdir()
    works = builders.lighthouse(), builders.poster(), builders.story(), builders.retelling()
    for work in works:
        if work.picture:
            work.picture.save(folder / work.name)
        else:
            (folder / work.name).write_bytes(work.text.encode())
    return [folder / work.name for work in works]


@pytest.fixture
def matter(tmp_path, files):
    """A case of works 1 to 4, with hand-made runs: R1 of the texts, and R2 of the pictures."""
    path = tmp_path / "matter.case"
    with Case.create(path) as case:
        list(add_works(case, files))
        for ids in (3, 4), (1, 2):
            a, b = (load_work(case, id) for id in ids)
            case.runs.add(*ids, a, b, builders.comparison(a, b))
    return path


@pytest.fixture
def analyst(user, matter):
    """A user who has `matter` open."""
    user.open(matter)
    return user
