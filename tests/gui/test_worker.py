import os

import psutil
import pytest

from forensics_app.gui.shell.worker import ModelWorker
from forensics_app.records.errors import Cancelled, ForensicsError
from forensics_app.records.progress import Step, silent
from tests.gui import worker_tasks as tasks


@pytest.fixture
def worker():
    worker = ModelWorker()
    yield worker
    worker.stop()


def test_one_other_process_without_qt_serves_every_call_and_reports_each_step(worker):
    steps = []
    process = worker.call(tasks.count_to, 3, progress=steps.append)
    assert process != os.getpid()
    assert list(dict.fromkeys(steps))[1:] == [Step("Counting", n, 3) for n in range(3)]
    assert worker.call(tasks.count_to, 0, progress=silent) == process
    assert not worker.call(tasks.imported, "PySide6", progress=silent)


def test_faults_come_back_as_sentences_and_keep_the_models_loaded(worker):
    process = worker.call(tasks.count_to, 0, progress=silent)
    with pytest.raises(ForensicsError, match=r"^It cannot be done; try less\.$"):
        worker.call(tasks.refuse, progress=silent)
    with pytest.raises(ForensicsError, match=r"fault of its own \(ZeroDivisionError"):
        worker.call(tasks.stumble, progress=silent)
    assert worker.call(tasks.count_to, 0, progress=silent) == process


def test_a_process_that_dies_is_explained_and_replaced(worker):
    with pytest.raises(ForensicsError, match="ended unexpectedly"):
        worker.call(tasks.die, progress=silent)
    assert psutil.pid_exists(worker.call(tasks.count_to, 0, progress=silent))


def test_cancelling_ends_a_call_that_reports_no_more_steps(worker):
    process, seen = worker.call(tasks.count_to, 0, progress=silent), []

    def cancel_when_asleep(step):
        seen.append(step.stage)
        if seen.count("Sleeping") == 2:
            raise Cancelled

    with pytest.raises(Cancelled):
        worker.call(tasks.sleep, progress=cancel_when_asleep)
    assert not psutil.pid_exists(process)
