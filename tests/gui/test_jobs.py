import itertools
import threading
import time

import pytest

from forensics_app.gui.shell.jobs import Job
from forensics_app.records.errors import ForensicsError
from forensics_app.records.progress import Step


def endless(progress):
    for done in itertools.count():
        progress(Step("Counting", done, 10**6))
        time.sleep(0.002)


def test_a_job_runs_off_the_window_s_thread_and_reports_back_on_it(user):
    threads = []
    user.bench.jobs.submit(
        "Look",
        lambda _: threading.current_thread(),
        lambda ran: threads.extend([ran, threading.current_thread()]),
    )
    user.wait()
    assert [thread is threading.main_thread() for thread in threads] == [False, True]


def test_a_job_can_be_paused_resumed_and_cancelled_and_the_next_then_runs(user):
    results = []
    job = user.bench.jobs.submit("Count", endless, results.append)
    user.bench.jobs.submit("Next", lambda _: "next", results.append)
    user.until(lambda: "Count: Counting" in user.reads() and "(1 more)" in user.reads())

    user.press("Pause")
    user.qtbot.wait(60)
    paused_at = job.step.done
    user.qtbot.wait(60)
    assert job.step.done <= paused_at + 1
    assert "Count: Paused" in user.reads()
    user.press("Resume")
    user.until(lambda: job.step.done > paused_at + 5)

    user.press("Pause")
    user.press("Cancel")
    user.wait()
    assert (job.status, results) == ("cancelled", ["next"])


def test_a_waiting_job_is_cancelled_from_the_list_without_ever_running(user):
    ran, jobs = [], user.bench.jobs
    first = jobs.submit("Count", endless, ran.append)
    second = jobs.submit("Wait", ran.append, ran.append)
    user.press("Jobs")
    listing = user.window.job_list
    listing.list.setCurrentItem(listing.list.topLevelItem(1))
    listing.cancel.click()
    user.until(lambda: second.status == "cancelled")
    assert listing.list.topLevelItem(1).text(1) == "Cancelled"
    assert first.active and not ran


def test_a_failed_job_says_why(user):
    def fail(progress):
        raise ForensicsError("The disk is <b>full</b>; free some space.")

    job = user.bench.jobs.submit("Write", fail, print)
    user.wait()
    assert job.in_words() == "The disk is <b>full</b>; free some space."
    assert job.fault in user.reads()


def test_only_the_latest_fetch_of_a_kind_is_delivered(user):
    delivered = []
    for number in range(5):
        user.bench.jobs.fetch("kind", lambda number=number: number, delivered.append)
    user.wait()
    assert delivered == [4]


def test_closing_the_window_asks_before_it_stops_a_job(analyst):
    job = analyst.bench.jobs.submit("Count", endless, print)
    analyst.window.close()
    assert "“Count”" in analyst.reads()
    analyst.press("Cancel")
    assert analyst.window.isVisible() and not job.cancelled

    analyst.window.close()
    analyst.press("Stop them")
    analyst.until(lambda: not analyst.window.isVisible())
    assert job.cancelled and not analyst.bench.is_open


def test_time_left_follows_the_pace_of_the_present_stage(monkeypatch):
    job = Job("Count")
    for now, step in (
        (0, Step("Slow", 0, 2)),
        (500, Step("Quick", 10, 110)),
        (505, Step("Quick", 35, 110)),
    ):
        monkeypatch.setattr(time, "monotonic", lambda now=now: now)
        job.report(step)
    assert job.seconds_left() == pytest.approx(15)
