"""A ZIP file with what an opposing expert needs to recompute a report."""

import hashlib
import json
import re
import zipfile
from collections.abc import Callable, Iterable, Sequence
from functools import partial
from pathlib import Path, PurePath
from typing import Any

from forensics_app import __version__
from forensics_app.jobs.load import analysed_work, cited_run, finished_runs
from forensics_app.jobs.output import exporting
from forensics_app.jobs.review_shapes import question_json, version_json
from forensics_app.jobs.search_export import entry_json, search_json
from forensics_app.jobs.shapes import SCHEMA_VERSION, comparison_json, run_json, work_json
from forensics_app.jobs.verify import require_unchanged
from forensics_app.records.analysed import SUFFIXES, analysed_bytes
from forensics_app.records.case import WorkEntry
from forensics_app.records.codec import to_plain
from forensics_app.records.errors import ForensicsError
from forensics_app.records.plan import Version
from forensics_app.records.progress import Progress, Step, silent
from forensics_app.records.search import Search
from forensics_app.records.work import Kind, Work
from forensics_app.store.case import Case
from forensics_app.store.changes import storable
from forensics_app.store.log import PRIVATE_ACTIONS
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
    """Every run, search and original, or else the chosen runs and their works' originals.

    Of the analyst's own work it holds only the `bundled_report`. Returns warnings for the user.
    """
    chosen = finished_runs(case) if run_ids is None else list(dict.fromkeys(run_ids))
    runs = [case.runs.get(run_id) for run_id in chosen]
    compared = {work.id for run in runs for work in (run.a, run.b)}
    compared |= {work_id for run in runs for work_id in case.runs.others(run.id)}
    works = case.works.select()
    if not works:
        raise ForensicsError(f"{case.path} holds no works to bundle; add some first.")
    with exporting(
        case, Path(path), "a bundle", [run.label for run in runs], force=force
    ) as unfinished:
        unreachable = require_unchanged(case, progress).unreachable
        with zipfile.ZipFile(unfinished, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as file:
            bundle, listed = _Bundle(file), []
            for done, work in enumerate(works):
                progress(Step("Bundling originals", done, len(works)))
                is_wanted = run_ids is None or work.id in compared
                original = _add_original(bundle, case, work) if is_wanted else None
                listed.append(work_json(work, case.works.facts(work.id)) | {"original": original})
                del listed[-1]["tags"]
            for done, run in enumerate(runs):
                progress(Step("Bundling results", done, len(runs)))
                _add_run(bundle, case, run.id)
            for search in case.searches.select() if run_ids is None else ():
                _add_search(bundle, search.label, case.searches.result(search.id))
            if final := bundled_report(case, run_ids):
                bundle.add(f"report/{final.label}.pdf", [case.versions.document(final)])
                review = {"schema_version": SCHEMA_VERSION} | case.versions.review(final)
                bundle.add_json(f"report/{final.label}.json", review)
            _add_case(bundle, case, listed)
            for name in ("README.txt", "recompute.py"):
                bundle.add(name, [(_SHIPPED / name).read_bytes()])
            bundle.add_manifest()
    return tuple(f"Left out of the bundle: {sentence}" for sentence in unreachable)


def bundled_report(case: Case, run_ids: Sequence[int] | None = None) -> Version | None:
    """The newest final report, if the bundle holds all that it cites. A memo is for counsel."""
    reports = [version for version in case.versions.select() if version.plan.form != "memo"]
    if not reports:
        return None
    plan = reports[-1].plan
    is_whole = run_ids is None or (not plan.searches and set(plan.runs or ()) <= set(run_ids))
    return reports[-1] if is_whole else None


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
        name = f"analysed/{digest[:16]}{SUFFIXES[kind]}"
        return name if name in self.sums else self.add(name, [analysed_bytes(load())])

    def add_work(self, work: Work) -> str:
        return self.add_form(work.digest, work.kind, lambda: work)

    def add_manifest(self) -> None:
        lines = [f"{sha256}  {name}\n".encode() for name, sha256 in self.sums.items()]
        self.add("SHA256SUMS", lines)


def _add_original(bundle: _Bundle, case: Case, work: WorkEntry) -> str | None:
    if work.link is not None:
        try:
            case.originals.check(work.id)
        except Unreachable:
            return None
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
    shape = comparison_json(cited.result, cited.run) | {"works": works, "other_works": others}
    bundle.add_json(f"runs/{cited.run}.json", shape)


def _add_search(bundle: _Bundle, label: str, search: Search) -> None:
    bundle.add_json(f"searches/{label}.json", search_json(search, label))
    for rank, hit in enumerate(search.hits, 1):
        bundle.add_json(f"searches/{label}-{rank:05}.json", comparison_json(hit.result))


def _add_case(bundle: _Bundle, case: Case, works: list[dict[str, Any]]) -> None:
    withheld = {"salt": None, "content": None}
    entries = (e | withheld if e["action"] in PRIVATE_ACTIONS else e for e in case.log.entries())
    bundle.add("custody.jsonl", (f"{json.dumps(entry)}\n".encode() for entry in entries))
    summary = {
        "schema_version": SCHEMA_VERSION,
        "version": __version__,
        "matter": to_plain(case.matter.get()),
        "custody_head": case.log.head(),
        "works": works,
        "runs": [run_json(run) for run in case.runs.select()],
        "searches": [entry_json(search) for search in case.searches.select()],
        "questions": [question_json(question) for question in case.questions.select()],
        "versions": [version_json(version) for version in case.versions.select()],
    }
    bundle.add_json("case.json", summary)
