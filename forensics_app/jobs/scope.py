"""What leaves a case. The report, the bundle and their preview all take it from here."""

import json
from collections.abc import Iterator, Sequence
from dataclasses import asdict, dataclass, replace
from datetime import datetime
from functools import cached_property
from itertools import groupby, takewhile
from typing import Any

from forensics_app.jobs.load import finished_runs
from forensics_app.jobs.redaction import is_path, redacted_result
from forensics_app.records.case import WorkEntry
from forensics_app.records.plan import Plan, Version
from forensics_app.records.report import CustodyLine
from forensics_app.records.uses import ScheduleEntry
from forensics_app.store import searches
from forensics_app.store.case import Case
from forensics_app.store.log import PRIVATE_ACTIONS, PURGED

_DETAILS = ("label", "role", "title", "author", "source", "created", "published", "obtained")


@dataclass(frozen=True)
class LogEntry:
    """An entry of the custody log. The chain holds whether or not its content is given."""

    stored: dict[str, Any]
    summary: str  # as it was logged
    detail: str  # what an export says of it; empty where it is withheld
    is_whole: bool  # the stored content holds nothing more that is private, and can be given


class Scope:
    """The works that finished runs, searches and questions used, and those that the plan adds.

    `run_ids` narrows it to those runs and their works, for a bundle.
    """

    def __init__(self, case: Case, plan: Plan, run_ids: Sequence[int] | None = None) -> None:
        self._case, self._plan = case, plan
        self._is_narrowed = run_ids is not None
        chosen = finished_runs(case) if run_ids is None else dict.fromkeys(run_ids)
        self.runs = [case.runs.get(run_id) for run_id in chosen]
        self.searches = case.searches.select() if run_ids is None else []
        self.used = {work.id for run in self.runs for work in (run.a, run.b)}
        self.used.update(*(case.runs.others(run.id) for run in self.runs))
        self.used.update(*(case.searches.work_ids(search.id) for search in self.searches))
        if run_ids is None:
            self.used |= case.questions.work_ids()
        given, searched = self.used | set(plan.disclose), {s.portfolio for s in self.searches}
        searched.update(s.query for s in self.searches if isinstance(s, ScheduleEntry))
        works = case.works.select()
        self.works: dict[int, WorkEntry] = {
            work.id: replace(
                work,
                link=None,
                tags=(),
                portfolios=tuple(name for name in work.portfolios if name in searched),
            )
            for work in works
            if work.id in given
        }
        self.withheld_works = len(works) - len(self.works)

    @cached_property
    def log(self) -> list[LogEntry]:
        standing = {f"works/{work.id}": vars(work) for work in self.works.values()}
        standing["case"] = asdict(self._case.matter.get())
        listed = dict(_listed(self._case))
        return [
            _entry(stored, standing.get(stored["subject"]), listed.get(stored["subject"], ""))
            for stored in self._case.log.entries()
        ]

    def custody_lines(self) -> Iterator[CustodyLine]:
        """The log for a report. Each withheld stretch is one line, which ends with its digest."""
        for is_given, grouped in groupby(self.log, lambda entry: bool(entry.detail)):
            lines = list(map(_line, grouped))
            if is_given:
                yield from lines
                continue
            first, last = lines[0].number, lines[-1].number
            which = f"Entry {first}" if first == last else f"Entries {first} to {last}"
            detail = f"{which}: the analyst’s working record. The content is withheld."
            yield replace(lines[-1], action="withheld", detail=detail)

    @cached_property
    def final_report(self) -> tuple[Version | None, str]:
        """The newest one, for a bundle; or else why it must stay out. A memo is for counsel."""
        reports = [one for one in self._case.versions.select() if one.plan.form != "memo"]
        if not reports:
            return None, ""
        final = reports[-1]
        has_runs = set(final.plan.runs or ()) <= {run.id for run in self.runs}
        if not (has_runs and set(final.plan.searches or ()) <= {s.id for s in self.searches}):
            return None, f"{final.label} cites a run or a search that the bundle does not hold."
        whole = Scope(self._case, self._plan) if self._is_narrowed else self
        if not whole._covers(final):
            return None, f"{final.label} prints what is now withheld; finalise the report again."
        return final, ""

    def _covers(self, final: Version) -> bool:
        if (listed := self._case.versions.listed_works(final)) is not None:
            return listed <= self.works.keys()
        # It was made when a report printed every work, the whole log and unread files' names.
        printed = takewhile(lambda e: e.stored["subject"] != f"versions/{final.id}", self.log)
        results = map(self._case.runs.result, final.plan.runs or ())
        return all(
            entry.detail == entry.summary or entry.stored["action"] in PRIVATE_ACTIONS
            for entry in printed
        ) and all(redacted_result(result) == result for result in results)


def _listed(case: Case) -> Iterator[tuple[str, str]]:
    """Each run, search and question, by its subject in the log, under the present labels."""
    for run in case.runs.select():
        outcome = f" ({run.status})" if run.status else ""
        yield f"runs/{run.id}", f"{run.label}: compared {run.a.label} with {run.b.label}{outcome}."
    for one in case.searches.select():
        yield f"searches/{one.id}", searches.summary(one)
    for question in case.questions.select():
        a, b = case.questions.pair(question.id)
        said = f"{question.label}: asked of {a.label} and {b.label}: “{question.answer.text}”."
        yield f"questions/{question.id}", said


def _entry(stored: dict[str, Any], standing: dict[str, Any] | None, listed: str) -> LogEntry:
    """`standing` holds the present details of the entry's subject, if that is disclosed."""
    if stored["content"] is None:
        return LogEntry(stored, PURGED, PURGED, False)
    content, action = json.loads(stored["content"]), stored["action"]
    summary = content["summary"]
    values = next((change["values"] for change in content["changes"]), None) or {}
    detail, is_clean = "", False
    if action in ("run", "search", "cluster", "ask", "final", "purge", "upgrade"):
        detail, is_clean = listed or summary, not _has_path(values)
    elif action == "export":  # a file's name is the analyst's own note of what it is for
        detail = f"{summary.partition(' as ')[0]}, SHA-256 {content['sha256']}."
    elif standing is not None and action == "create":
        detail = summary
        is_clean = all(value in ("", standing.get(name)) for name, value in values.items())
    elif standing is not None and action == "edit":
        detail, is_clean = _edit(values, standing), True
    elif standing is not None and action in ("import", "relink"):
        detail = _arrival(values, standing)  # the content holds the file's path
    return LogEntry(stored, summary, detail, is_clean and detail == summary)


def _edit(values: dict[str, Any], standing: dict[str, Any]) -> str:
    """Only the values that still stand."""
    is_work = "label" in standing
    said = [
        f"{name} to {f'“{value}”' if value or not is_work else 'nothing'}"
        for name, value in values.items()
        if value == standing.get(name) and (name in _DETAILS or not is_work)
    ]
    return f"{standing.get('label', 'The matter')}: set {'; '.join(said)}." if said else ""


def _arrival(values: dict[str, Any], work: dict[str, Any]) -> str:
    """Empty for a further name of a work."""
    label = work["label"]
    if "sha256" in values:
        is_as_added = (values["label"], values["role"]) == (label, work["role"])
        known = f" as {label} ({work['role']})" if is_as_added else f", now {label}"
        verb = "Linked" if values["link"] else "Added"
        return f"{verb} {work['name']}{known}, SHA-256 {work['sha256']}."
    if "link" not in values:
        return ""
    if values["link"]:
        return f"Relinked {label} to a file with the same SHA-256."
    return f"{label} was linked, and the case now holds its original."


def _has_path(values: dict[str, Any]) -> bool:
    """A request may name a model's folder, and a plan a logo or templates."""
    settings = json.loads(values.get("request", "{}")).get("settings", {})
    plan = json.loads(values.get("plan", "{}"))
    return bool(is_path(settings.get("model", "")) or plan.get("logo") or plan.get("templates"))


def _line(entry: LogEntry) -> CustodyLine:
    stored = entry.stored
    at = datetime.fromisoformat(stored["at"])
    return CustodyLine(
        stored["number"], at, stored["user"], stored["action"], entry.detail, stored["digest"]
    )
