"""Kills a writer at seeded moments, and prints what each kill left. `test_kills.py` runs it.

A moment is a seeded delay after a seeded SQL statement or commit, so some fall inside SQLite's own
writes. The victims are forked where that is possible, only because it is quicker.
"""

import json
import multiprocessing
import random
import shutil
import sys
import threading
import time
from pathlib import Path

import psutil
from sqlalchemy import Engine, event

from forensics_app.jobs import add as importing
from forensics_app.jobs.compare import choose_side, keep
from forensics_app.store import schema
from forensics_app.store.case import Case
from tests import cases
from tests.store.future import future_migrations

KILLS = {"import": 20, "analysis": 15, "migration": 15}


def do_import(path, folder, done):
    importing.BATCH_FILES, importing.BATCH_SECONDS = 3, 1000
    with Case.open(path) as case:
        for added in importing.add_works(case, [folder / "new"]):
            done(added.work.name)


def do_analysis(path, folder, done):
    files = sorted((folder / "new").iterdir())[:6]
    with Case.open(path) as case:
        for pair in zip(files[::2], files[1::2], strict=True):
            a, b = (choose_side(case, "", file, importing.AddOptions()) for file in pair)
            done(keep(case, a, b, cases.result_for(a.work, b.work)).run)


def do_migration(path, folder, done):
    schema.MIGRATIONS = folder / "future"
    Case.open(path).close()


def victim(job, path, folder, moment=None, delay=0.0):
    """With no moment it runs to the end, and records its events."""
    events = []

    def tick(kind):
        if len(events) == moment:
            threading.Timer(delay, psutil.Process().kill).start()
        events.append(kind)

    event.listen(Engine, "before_cursor_execute", lambda *_: tick("statement"))
    journal = path.with_name(f"{path.name}-journal")
    event.listen(Engine, "commit", lambda _: tick("commit" if journal.exists() else "statement"))
    with path.with_name("done").open("w", buffering=1, encoding="utf-8") as reported:
        globals()[f"do_{job}"](path, folder, lambda name: print(name, file=reported))
    if moment is None:
        path.with_name("events").write_text(json.dumps(events), encoding="utf-8")
    else:
        time.sleep(30)


def trial(base, job, folder, *moment):
    path = folder / "trial" / base.name
    shutil.rmtree(path.parent, ignore_errors=True)
    path.parent.mkdir()
    shutil.copy(base, path)
    method = "fork" if sys.platform == "linux" else "spawn"
    process = multiprocessing.get_context(method).Process(
        target=victim, args=(job, path, folder, *moment)
    )
    process.start()
    process.join()
    return path, process.exitcode


def inspect(path, job, folder):
    left_journal = path.with_name(f"{path.name}-journal").exists()
    present = schema.MIGRATIONS
    schema.MIGRATIONS = folder / "future" if job == "migration" else present
    with Case.open(path, write=False) as case:
        changed = list(case.verify().changed)
        held = {work.name for work in case.works.select()} | {r.label for r in case.runs.select()}
        halves = job == "analysis" and case.works.count() != 2 + 2 * len(case.runs.select())
    Case.open(path).close()  # the dead writer's lock must not stand in the way
    schema.MIGRATIONS = present
    for backup in schema.backups_of(path):
        with Case.open(backup, write=False) as copy:
            changed += copy.verify().changed
    done = {"fox.png", "R1", *path.with_name("done").read_text(encoding="utf-8").split()}
    return {"changed": changed, "lost": sorted(done - held), "half": halves, "hot": left_journal}


def main(folder):
    base, stream = cases.filled_case(folder), random.Random(4)
    future_migrations(folder)
    for number in range(9):
        cases.picture_file(folder / "new" / f"{number}.png", 10 + number)
    # Larger than SQLite's cache, so that pages reach the file before the commit.
    cases.picture_file(folder / "new" / "6.bmp", 30, (1100, 800))
    for job, count in KILLS.items():
        path, _ = trial(base, job, folder)
        events = json.loads(path.with_name("events").read_text(encoding="utf-8"))
        commits = [number for number, kind in enumerate(events) if kind == "commit"]
        for number in range(count):
            moment = stream.choice(commits) if number % 2 else stream.randrange(len(events))
            path, code = trial(base, job, folder, moment, stream.uniform(0, 0.002))
            print(json.dumps({"job": job, "code": code} | inspect(path, job, folder)))


if __name__ == "__main__":
    main(Path(sys.argv[1]))
