import shutil
from pathlib import Path

import pytest

from forensics_app.jobs.analyse import analyse
from forensics_app.jobs.models import fetch_models
from tests import builders

RELEASED = Path(__file__).parents[1] / "promises" / "0001.case"
NOTICE = "made by an earlier method (version 1"
RENEW = "Run again by today’s method"


@pytest.fixture
def released(user, tmp_path):
    user.open(shutil.copyfile(RELEASED, tmp_path / "released.case"))
    return user


def test_each_page_that_shows_a_released_result_names_its_method(released):
    released.window.pairing.show(released.bench.finished_runs[0])
    for page in "Compare", "Ask", "Prior art", "Portfolio":
        released.action(page).trigger()
        released.wait()
        assert NOTICE in released.reads(), page


def test_replay_offers_a_new_run_of_each_that_an_earlier_method_made(released, monkeypatch):
    def call(function, *arguments, progress, **options):
        if function is analyse:
            a, b, request = arguments
            return builders.comparison(a, b, marks=request.marks)
        if function is not fetch_models:
            return function(*arguments, progress=progress, **options)

    monkeypatch.setattr(released.bench.worker, "call", call)
    before = released.bench.finished_runs
    released.menu("Replay")
    released.wait()
    assert "The method has changed" in released.window.custody.outcome.toPlainText()
    released.press(RENEW)
    released.wait()
    runs = released.bench.finished_runs
    assert runs[: len(before)] == before and not released.window.custody.renew.isVisible()
    assert [(run.a, run.b, run.request.marks) for run in runs[len(before) :]] == [
        (run.a, run.b, run.request.marks) for run in before
    ]
