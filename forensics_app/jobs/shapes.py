"""The JSON that scripts and other experts read. Keys may be added, and never renamed or removed."""

from collections.abc import Iterable
from typing import Any

from forensics_app.records.asking import Question
from forensics_app.records.case import Run, WorkEntry, WorkFacts
from forensics_app.records.codec import to_plain
from forensics_app.records.plan import Blocker, Plan, Version
from forensics_app.records.result import Comparison
from forensics_app.records.review import Element, Proposal

SCHEMA_VERSION = 1


def comparison_json(result: Comparison, run: str = "") -> dict[str, Any]:
    """A part that was not computed is left out."""
    plain = to_plain(result)
    shape: dict[str, Any] = {"schema_version": SCHEMA_VERSION}
    if result.matched_distance is not None:
        shape |= {key: plain[key] for key in ("matched_distance", "matched")}
    shape |= plain["measurement"] or {}
    filtered = plain["filtration"].pop("ladder") if result.filtration else None
    if result.ladder is not None:
        shape |= {"elements": plain["elements"], "ladder": plain["ladder"]}
        shape |= {"filtered_ladder": filtered}
    parts = ("containment", "filtration", "controls", "sensitivity")
    shape |= {key: plain[key] for key in parts if plain[key] is not None}
    return shape | {key: plain[key] for key in ("warnings", "provenance")} | {"run": run or None}


def work_json(entry: WorkEntry, facts: WorkFacts) -> dict[str, Any]:
    plain = to_plain(entry)
    leading = {key: plain[key] for key in ("label", "name", "role", "kind", "sha256")}
    del plain["id"]
    return leading | plain | to_plain(facts)


def run_json(run: Run) -> dict[str, Any]:
    plain = to_plain(run)
    shape = {"run": run.label, "a": run.a.label, "b": run.b.label}
    shape |= {key: plain[key] for key in ("at", "user", "distance", "finding", "request")}
    return shape | {"status": run.status or "finished"}


def elements_json(elements: Iterable[Element]) -> list[dict[str, Any]]:
    """Without their origins: what the product proposed is no part of a decision."""
    return [
        {"number": number} | _without(element, "origin")
        for number, element in enumerate(elements, 1)
    ]


def proposal_json(proposal: Proposal) -> dict[str, Any]:
    return _without(proposal, "key")


def question_json(question: Question) -> dict[str, Any]:
    answer = to_plain(question.answer)
    for fit in (answer["a"], answer["b"], *answer["prior_art"], *answer["left_out"]):
        del fit["work_id"]
    return {"question": question.label} | _without(question, "id", "answer") | answer


def plan_json(plan: Plan) -> dict[str, Any]:
    labels = {
        "runs": None if plan.runs is None else [f"R{n}" for n in plan.runs],
        "searches": None if plan.searches is None else [f"S{n}" for n in plan.searches],
    }
    return _without(plan, "disclose") | labels


def blocker_json(blocker: Blocker) -> dict[str, Any]:
    run = None if blocker.run_id is None else f"R{blocker.run_id}"
    return {"topic": blocker.topic, "sentence": blocker.sentence, "run": run}


def version_json(version: Version) -> dict[str, Any]:
    return {"version": version.label} | _without(version, "id") | {"plan": plan_json(version.plan)}


def _without(record: object, *keys: str) -> dict[str, Any]:
    return {key: value for key, value in to_plain(record).items() if key not in keys}
