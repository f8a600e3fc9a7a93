"""Stored results as an export gives them: with no folder, earlier label or unread file's name."""

import json
import re
from dataclasses import replace
from pathlib import PureWindowsPath
from typing import TypeVar

from forensics_app.records.asking import Question
from forensics_app.records.codec import from_plain, to_plain
from forensics_app.records.references import Excluded
from forensics_app.records.request import Request
from forensics_app.records.result import Comparison, ModelInfo
from forensics_app.records.schedule import Schedule, Use
from forensics_app.records.search import LeftOut, Member, Search
from forensics_app.reporting.wording import count
from forensics_app.store.case import Case
from forensics_app.store.purge import UNREAD_PRIOR_ART

Record = TypeVar("Record")

_FOLDER = "the folder “"


def is_path(text: str) -> bool:
    """Whether it is an absolute path, of Windows or of any other system."""
    return bool(PureWindowsPath(text).root)


def redacted_request(request: Request) -> Request:
    return _without_model_folder(request, request, None)


def redacted_result(result: Comparison) -> Comparison:
    """Every figure is as it was stored."""
    kept = [one for one in result.warnings if not one.startswith(UNREAD_PRIOR_ART)]
    if unread := len(result.warnings) - len(kept):
        kept.append(f"{UNREAD_PRIOR_ART}{count(unread, 'file')} that could not be analysed.")
    if controls := result.controls:
        unnamed = Excluded("", "A file could not be analysed.")
        controls = replace(
            controls,
            source="a folder" if controls.source.startswith(_FOLDER) else controls.source,
            excluded=tuple(one if one.sha256 else unnamed for one in controls.excluded),
        )
    result = replace(result, warnings=tuple(kept), controls=controls)
    return _without_model_folder(result, result.provenance.request, result.provenance.model)


def redacted_search(case: Case, search: Search) -> Search:
    member = _Members(case)
    hits = (
        replace(
            hit,
            work=member(hit.work),
            result=redacted_result(hit.result),
            near_identical=tuple(map(member, hit.near_identical)),
            uses=tuple(map(member.use, hit.uses)),
        )
        for hit in search.hits
    )
    settings = redacted_request(Request(search.request.settings)).settings
    return replace(
        search,
        query=member(search.query),
        request=replace(search.request, settings=settings),
        hits=tuple(hits),
        left_out=tuple(map(member.left_out, search.left_out)),
        prior_art=tuple(map(member, search.prior_art)),
    )


def redacted_schedule(case: Case, schedule: Schedule) -> Schedule:
    member = _Members(case)
    claimant, accused = (
        replace(
            side,
            analysed=tuple(map(member, side.analysed)),
            left_out=tuple(map(member.left_out, side.left_out)),
        )
        for side in (schedule.claimant, schedule.accused)
    )
    settings = redacted_request(Request(schedule.request.settings)).settings
    return replace(
        schedule,
        claimant=claimant,
        accused=accused,
        request=replace(schedule.request, settings=settings),
        uses=tuple(map(member.use, schedule.uses)),
        prior_art=tuple(map(member, schedule.prior_art)),
    )


class _Members:
    """Gives a search's files by their present labels, and with no path."""

    def __init__(self, case: Case) -> None:
        self._labels = {work.id: work.label for work in case.works.select()}
        self._unread = 0

    def __call__(self, one: Member) -> Member:
        return replace(one, path="", label=self._labels.get(one.work_id or 0, ""))

    def use(self, use: Use) -> Use:
        a, b = (replace(place, work=self(place.work)) for place in (use.a, use.b))
        return replace(use, a=a, b=b)

    def left_out(self, one: LeftOut) -> LeftOut:
        """A file that could not be read is numbered, so that the counts still add up."""
        work = self(one.work)
        if one.outcome != "failed":
            return replace(one, work=work)
        if work.work_id is None:
            self._unread += 1
            work = Member(f"Unread file {self._unread}")
        return replace(one, work=work, reason=f"{work.name} {_cause(one)}.")


def redacted_questions(case: Case) -> list[Question]:
    """Every question of the case, with the works' present labels."""
    labels = {work.id: work.label for work in case.works.select()}
    questions = []
    for question in case.questions.select():
        answer = question.answer
        a, b, *prior_art = (
            replace(fit, label=labels.get(fit.work_id, ""))
            for fit in (answer.a, answer.b, *answer.prior_art)
        )
        left_out = (replace(one, label=labels.get(one.work_id, "")) for one in answer.left_out)
        answer = replace(answer, a=a, b=b, prior_art=tuple(prior_art), left_out=tuple(left_out))
        answer = _without_model_folder(answer, answer.request, answer.model)
        questions.append(replace(question, answer=answer))
    return questions


def _cause(failed: LeftOut) -> str:
    """The first clause of the reason. What follows may quote the file, or give a folder."""
    start = f"{failed.work.name} "
    clause = re.split(r"[(;:,“]", failed.reason.removeprefix(start))[0].strip(" .")
    is_plain = failed.reason.startswith(start) and re.fullmatch(r"[\w ’.-]+", clause)
    return clause if is_plain else "could not be analysed"


def _without_model_folder(record: Record, request: Request, model: ModelInfo | None) -> Record:
    """A model that was chosen by its folder keeps only its own name, wherever it is given."""
    folders = set(filter(is_path, (request.settings.model, model.name if model else "")))
    if not folders:
        return record
    text = json.dumps(to_plain(record))
    for folder in sorted(folders, key=len, reverse=True):
        name = PureWindowsPath(folder).name
        text = text.replace(json.dumps(folder)[1:-1], json.dumps(name)[1:-1])
    return from_plain(type(record), json.loads(text))
