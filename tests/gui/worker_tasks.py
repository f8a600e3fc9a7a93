"""For the worker process to run, so they live in a module that it can import."""

import os
import sys
import time

from forensics_app.records.errors import ForensicsError
from forensics_app.records.progress import Step


def count_to(total, progress):
    for done in range(total):
        progress(Step("Counting", done, total))
    return os.getpid()


def imported(name, progress):
    return name in sys.modules


def sleep(progress):
    progress(Step("Sleeping"))
    time.sleep(600)


def refuse(progress):
    raise ForensicsError("It cannot be done; try less.")


def stumble(progress):
    return 1 / 0


def die(progress):
    os._exit(9)
