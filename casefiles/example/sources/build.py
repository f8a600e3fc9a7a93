"""Makes the finished case from matter.toml and review.toml, and its final report.

Run: python build.py FOLDER REPORT.pdf

The custody log keeps FOLDER's path, so choose one that names nobody. The runs stay there, and are
made only once: if the review does not fit them, mend review.toml and run this again.
"""

import lzma
import os
import shutil
import sqlite3
import sys
import tomllib
from contextlib import closing
from dataclasses import replace
from pathlib import Path
from typing import Any

from forensics_app.jobs.demo import STORED, case_from, read_matter, run_planned
from forensics_app.jobs.elements import decided, proposals
from forensics_app.jobs.finalise import blockers, export_version, finalise
from forensics_app.jobs.review import checks, judge, overrule_claim
from forensics_app.records.regions import Place
from forensics_app.records.review import Chart, Element, Opinions, Profile
from forensics_app.store.case import Case

EXAMPLE = Path(__file__).resolve().parent.parent


def make_runs(folder: Path) -> Path:
    for name in ("matter.toml", *(work["file"] for work in read_matter(EXAMPLE)["works"])):
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(EXAMPLE / name, folder / name)
    case, planned = case_from(folder, folder / "runs.case")
    with case:
        for cited in run_planned(case, planned):
            print(f"Made {cited.run}.", flush=True)
    return case.path


def give_verdicts(case: Case, run_id: int, verdicts: dict[str, list[str]]) -> None:
    """A verdict quotes its description, so that it never passes to another of the same number."""
    cited = {check.id: check.text for check in checks(case, run_id) if not check.parts}
    judged = {check_id: text for check_id, (text, *_) in verdicts.items()}
    if unfit := sorted(cited.items() ^ judged.items()):
        sys.exit(f"The verdicts on R{run_id} and its descriptions differ in: {unfit}")
    for check_id, (_, *reason) in verdicts.items():
        judge(case, run_id, check_id, "rejected" if reason else "confirmed", *reason)


def draw_chart(case: Case, run_id: int, rows: list[dict[str, Any]]) -> None:
    """A row accepts a proposal by its letter, or has boxes of its own. The rest are struck."""
    offered, elements = {one.letter: one for one in proposals(case, run_id)}, []
    for row in rows:
        element = Element(row["name"], row["standing"], row["reason"])
        if "proposal" in row:
            found = offered.pop(row["proposal"])
            element = replace(element, a=found.a, b=found.b, origin=found.key)
        for side in {"a", "b"} & row.keys():
            left, top, right, bottom = row[side]
            corners = (left, top), (right, top), (right, bottom), (left, bottom)
            element = replace(element, **{side: Place(corners)})
        elements.append(decided(case.runs.result(run_id), element))
    struck = tuple(one.key for one in offered.values())
    case.review.save_chart(run_id, Chart(tuple(elements), struck))


def review(case: Case) -> None:
    written = tomllib.loads((EXAMPLE / "review.toml").read_text(encoding="utf-8"))
    for run in case.runs.select():
        give_verdicts(case, run.id, written[run.label]["verdicts"])
        for check_id, reason in written[run.label].get("overruled", {}).items():
            overrule_claim(case, run.id, check_id, reason)
        draw_chart(case, run.id, written[run.label]["chart"])
    case.review.save_opinions(Opinions(**written["opinions"]))
    case.review.save_profile(Profile(**written["profile"]))
    if waiting := blockers(case):
        sys.exit("\n".join(blocker.sentence for blocker in waiting))


def packed(path: Path) -> bytes:
    """Without the whole pictures' analysed forms, which the demo decodes from their originals."""
    pictures = "FROM forms WHERE kind = 'image' AND digest IN (SELECT digest FROM works)"
    with closing(sqlite3.connect(":memory:")) as copy, closing(sqlite3.connect(path)) as source:
        source.backup(copy)
        copy.executescript(
            f"DELETE FROM blobs WHERE sha256 IN (SELECT sha256 {pictures});"
            f"DELETE {pictures}; VACUUM"
        )
        return lzma.compress(copy.serialize())


def build(folder: Path, report: Path) -> None:
    os.environ["LOGNAME"] = "analyst"  # the custody log's user
    path = shutil.copyfile(make_runs(folder), folder / "example.case")
    with Case.open(path) as case:
        review(case)
    (EXAMPLE / STORED).write_bytes(packed(path))
    with Case.open(path) as case:
        version, warnings = finalise(case)
        export_version(case, version.id, report, force=True)
    print(*warnings, f"Wrote {EXAMPLE / STORED} and {report}.", sep="\n")


if __name__ == "__main__":
    build(*map(Path, sys.argv[1:]))
