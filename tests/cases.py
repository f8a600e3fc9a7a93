"""Small files and cases for the tests of the store, the jobs and the command line."""

import contextlib
import io
import json
import random
import sqlite3
from dataclasses import dataclass, replace

from PIL import Image

from forensics_app.ccdae.curves import delta_curves, distance_of
from forensics_app.jobs.add import AddOptions, add_works
from forensics_app.jobs.load import load_work
from forensics_app.jobs.review import checks, judge
from forensics_app.records.case import Cover
from forensics_app.records.measurement import Measurement, Sample
from forensics_app.records.request import Request, Settings
from forensics_app.store.case import Case
from tests import builders, findings


def picture_file(path, seed=0, size=(64, 48)):
    path.parent.mkdir(parents=True, exist_ok=True)
    blocks = Image.frombytes("RGB", (8, 6), random.Random(seed).randbytes(8 * 6 * 3))
    blocks.resize(size).save(path)
    return path


def text_file(path, text=builders.STORY):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(text.encode())
    return path


def add(case, *paths, **options):
    return list(add_works(case, paths, AddOptions(**options)))


def result_for(a, b, protocol="standard", seed=0):
    """A comparison whose curves truly follow from its seeded fits."""
    stream = random.Random(seed)
    samples = tuple(Sample(f"words {n}", stream.gauss(0, 1), stream.gauss(0, 1)) for n in range(12))
    curves = delta_curves([s.fit_a for s in samples], [s.fit_b for s in samples], 3.0, protocol)
    result = builders.comparison(
        a, b, measurement=Measurement(distance_of(curves), 3, curves, samples)
    )
    request = Request(Settings(protocol=protocol, c_max=3))
    return replace(result, provenance=replace(result.provenance, request=request))


def add_run(case, a_id, b_id, **choices):
    a, b = load_work(case, a_id), load_work(case, b_id)
    return case.runs.add(a_id, b_id, a, b, result_for(a, b, **choices))


def add_result(case, a_id, b_id, **changes):
    """A run whose result is `builders.comparison` with these changes."""
    a, b = load_work(case, a_id), load_work(case, b_id)
    return case.runs.add(a_id, b_id, a, b, builders.comparison(a, b, **changes))


def make_ready(case):
    """Does all that finalising needs, in every form."""
    for run in case.runs.select():
        for check in checks(case, run.id):
            if check.verdict is None:
                judge(case, run.id, check.id, "confirmed")
    case.review.save_profile(findings.profile())
    case.review.save_opinions(findings.OPINIONS)
    case.matter.edit(analyst="The Analyst")


def filled_case(folder):
    """The path of a closed case: pictures EX-1 and EX-2, texts EX-3 and EX-4, run R1, a note."""
    files = folder / "files"
    with Case.create(folder / "matter.case", Cover(title="Fox v. Lantern")) as case:
        add(case, picture_file(files / "fox.png", 1), role="claimant")
        add(case, picture_file(files / "advert.jpg", 2), role="accused")
        add(
            case,
            text_file(files / "story.txt"),
            text_file(files / "script.txt", builders.RETELLING),
        )
        add_run(case, 1, 2)
        case.notes.add("The client is vague about dates.", 1)
    return case.path


def tamper(path, script):
    """Edits the file as anyone with a SQLite browser can."""
    with contextlib.closing(sqlite3.connect(path)) as raw:
        for (name,) in raw.execute(
            "SELECT name FROM sqlite_master WHERE type='trigger'"
        ).fetchall():
            raw.execute(f"DROP TRIGGER {name}")
        raw.executescript(script)


def verified(path):
    with Case.open(path, write=False) as case:
        return case.verify()


@dataclass(frozen=True)
class Outcome:
    code: int
    out: str
    err: str

    @property
    def json(self):
        return json.loads(self.out)


def forensics(*arguments):
    """Runs the command line in this process."""
    from forensics_app.cli.main import main

    out, err = io.StringIO(), io.StringIO()
    with contextlib.redirect_stdout(out), contextlib.redirect_stderr(err):
        try:
            main([str(argument) for argument in arguments])
        except SystemExit as stop:
            return Outcome(stop.code or 0, out.getvalue(), err.getvalue())
