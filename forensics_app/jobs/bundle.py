"""A ZIP file with what an opposing expert needs to recompute a report."""

import hashlib
import json
import re
import zipfile
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path, PurePath
from typing import Any

from forensics_app import __version__
from forensics_app.jobs.cross_export import schedule_json
from forensics_app.jobs.load import analysed_work, cited_run
from forensics_app.jobs.output import exporting
from forensics_app.jobs.places import stored_part
from forensics_app.jobs.redaction import (
    redacted_questions,
    redacted_request,
    redacted_result,
    redacted_schedule,
    redacted_search,
)
from forensics_app.jobs.scope import LogEntry, Scope
from forensics_app.jobs.search_export import entry_json, search_json
from forensics_app.jobs.shapes import (
    SCHEMA_VERSION,
    comparison_json,
    question_json,
    run_json,
    version_json,
    work_json,
)
from forensics_app.jobs.verify import require_unchanged
from forensics_app.records.asking import Question
from forensics_app.records.codec import to_plain
from forensics_app.records.errors import ForensicsError
from forensics_app.records.plan import Version
from forensics_app.records.progress import Progress, Step, silent
from forensics_app.records.search import SearchEntry
from forensics_app.records.uses import ScheduleEntry
from forensics_app.records.work import WORK_TYPES, Kind, Work
from forensics_app.reporting.wording import count
from forensics_app.store.case import Case
from forensics_app.store.changes import storable
from forensics_app.store.originals import Unreachable

_SHIPPED = Path(__file__).parent / "bundled"
_UNSAFE_IN_A_NAME = re.compile(r'[\x00-\x1f\x7f<>:"/\\|?*]')


def export_bundle(
    case: Case,
    path: Path | str,
    run_ids: Sequence[int] | None = None,
    progress: Progress = silent,
    force: bool = False,
) -> tuple[str, ...]:
    """Writes every run and search, or else the chosen runs, with the works that `Scope` allows.

    Of the analyst's own work it holds only a final report. Returns warnings for the user.
    """
    if not case.works.count():
        raise ForensicsError(f"{case.path} holds no works to bundle; add some first.")
    scope, left_out = Scope(case, case.review.plan(), run_ids), list[str]()
    labels = [run.label for run in scope.runs]
    with exporting(case, Path(path), "a bundle", labels, force=force) as unfinished:
        require_unchanged(case, progress)
        with zipfile.ZipFile(unfinished, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as file:
            bundle, listed = _Bundle(file), []
            for done, work in enumerate(scope.works.values()):
                progress(Step("Bundling originals", done, len(scope.works)))
                facts = replace(case.works.facts(work.id), paths=())
                listed.append(work_json(work, facts) | {"original": None})
                del listed[-1]["tags"]
                try:
                    listed[-1]["original"] = _add_original(bundle, case, work.id)
                except Unreachable as fault:
                    left_out.append(str(fault))
            for done, run in enumerate(scope.runs):
                progress(Step("Bundling results", done, len(scope.runs)))
                _add_run(bundle, case, run.id)
            for entry in scope.searches:
                add = _add_schedule if isinstance(entry, ScheduleEntry) else _add_search
                add(bundle, case, entry)
            final, why_not = scope.final_report
            if final:
                _add_report(bundle, case, final)
            _add_case(bundle, case, scope, listed)
            for name in ("README.txt", "recompute.py"):
                bundle.add(name, [(_SHIPPED / name).read_bytes()])
            bundle.add_manifest()
    if scope.withheld_works:
        unused = f"{count(scope.withheld_works, 'work')} that its runs and searches did not use"
        left_out.append(f"{unused}; `forensics plan --disclose`, or the Report page, adds any.")
    return tuple(f"Left out of the bundle: {one}" for one in (*left_out, why_not) if one)


class _Bundle:
    def __init__(self, file: zipfile.ZipFile) -> None:
        self._file = file
        self.sums: dict[str, str] = {}

    def add(self, name: str, parts: Iterable[bytes]) -> str:
        hasher = hashlib.sha256()
        with self._file.open(name, "w", force_zip64=True) as member:
            for part in parts:
                hasher.update(part)
                member.write(part)
        self.sums[name] = hasher.hexdigest()
        return name

    def add_json(self, name: str, value: object) -> None:
        self.add(name, [storable(json.dumps(value, indent=1, ensure_ascii=False)).encode()])

    def add_form(self, digest: str, kind: Kind, load: Callable[[], Work]) -> str:
        """Many runs share their prior art, which is read once."""
        name = f"analysed/{digest[:16]}{WORK_TYPES[kind].suffix}"
        return name if name in self.sums else self.add(name, [load().analysed_bytes()])

    def add_work(self, work: Work) -> str:
        return self.add_form(work.digest, work.kind, lambda: work)

    def add_manifest(self) -> None:
        lines = [f"{sha256}  {name}\n".encode() for name, sha256 in self.sums.items()]
        self.add("SHA256SUMS", lines)


def _add_original(bundle: _Bundle, case: Case, work_id: int) -> str:
    work = case.works.get(work_id)
    if work.link is not None:
        case.originals.check(work.id)  # before any of it is written
    # The name must unpack on any system. The true one is in case.json.
    name = PurePath(_UNSAFE_IN_A_NAME.sub("_", work.name).rstrip(". "))
    shortened = f"originals/{work.id:04}-{name.stem[:50]}{name.suffix[:10]}"
    return bundle.add(shortened, case.originals.parts(work.id))


def _add_run(bundle: _Bundle, case: Case, run_id: int) -> None:
    cited, works = cited_run(case, run_id), {}
    for side, whole, seen in (("a", cited.a, cited.seen_a), ("b", cited.b, cited.seen_b)):
        assert whole.work is not None
        works[side] = {
            "label": whole.label,
            "analysed": bundle.add_work(whole.work),
            "given_to_model": bundle.add_work(seen or whole.work),
        }
    others = []
    for work_id, digest in case.runs.others(run_id).items():
        entry, load = case.works.get(work_id), partial(analysed_work, case, work_id, digest)
        form = bundle.add_form(digest, entry.kind or "text", load)
        others.append({"label": entry.label, "sha256": entry.sha256, "analysed": form})
    shape = comparison_json(redacted_result(cited.result), cited.run)
    shape |= {"works": works, "other_works": others}
    bundle.add_json(f"runs/{cited.run}.json", shape)


def _add_schedule(bundle: _Bundle, case: Case, entry: SearchEntry) -> None:
    schedule = redacted_schedule(case, case.searches.schedule(entry.id))
    shape = schedule_json(schedule, entry.label)
    for row, use in zip(shape["matches"], schedule.uses, strict=True):
        for side, place in ("a", use.a), ("b", use.b):
            load = partial(stored_part, case, place)
            row[f"analysed_{side}"] = bundle.add_form(place.digest, place.kind, load)
    bundle.add_json(f"searches/{entry.label}.json", shape)


def _add_search(bundle: _Bundle, case: Case, entry: SearchEntry) -> None:
    label, search = entry.label, redacted_search(case, case.searches.result(entry.id))
    bundle.add_json(f"searches/{label}.json", search_json(search, label))
    for rank, hit in enumerate(search.hits, 1):
        bundle.add_json(f"searches/{label}-{rank:05}.json", comparison_json(hit.result))


def _add_report(bundle: _Bundle, case: Case, final: Version) -> None:
    bundle.add(f"report/{final.label}.pdf", [case.versions.document(final)])
    review = {"schema_version": SCHEMA_VERSION} | case.versions.review(final)
    review.pop("works", None)
    bundle.add_json(f"report/{final.label}.json", review)


def _log_line(entry: LogEntry) -> bytes:
    withheld = {} if entry.is_whole else {"salt": None, "content": None}
    return f"{json.dumps(entry.stored | withheld | {'detail': entry.detail or None})}\n".encode()


def _question_json(question: Question, scope: Scope) -> dict[str, Any]:
    """A bundle of chosen runs gives any other work by its label alone."""
    shape, labels = question_json(question), {work.label for work in scope.works.values()}
    for fit in (shape["a"], shape["b"], *shape["prior_art"], *shape["left_out"]):
        if fit["label"] not in labels:
            fit.update({key: None for key in ("work", "reason") if key in fit})
    return shape


def _add_case(bundle: _Bundle, case: Case, scope: Scope, works: list[dict[str, Any]]) -> None:
    bundle.add("custody.jsonl", map(_log_line, scope.log))
    runs = (replace(run, request=redacted_request(run.request)) for run in case.runs.select())
    versions = (
        replace(version, plan=replace(version.plan, logo="", templates=""))
        for version in case.versions.select()
    )
    summary = {
        "schema_version": SCHEMA_VERSION,
        "version": __version__,
        "matter": to_plain(case.matter.get()),
        "custody_head": scope.log[-1].stored["digest"],
        "works": works,
        "withheld_works": scope.withheld_works,
        "runs": [run_json(run) for run in runs],
        "searches": [entry_json(search) for search in case.searches.select()],
        "questions": [_question_json(question, scope) for question in redacted_questions(case)],
        "versions": [version_json(version) for version in versions],
    }
    bundle.add_json("case.json", summary)
