"""Asking how well a description fits two works of a case, and its prior art."""

from dataclasses import replace
from pathlib import Path

from forensics_app.jobs.analyse import toolkit_for
from forensics_app.jobs.load import load_work
from forensics_app.jobs.references import admitted_in, case_references
from forensics_app.records.asking import Answer, Fit, NotAsked
from forensics_app.records.case import WorkEntry
from forensics_app.records.errors import ForensicsError
from forensics_app.records.progress import Progress, silent
from forensics_app.records.request import Request
from forensics_app.store.case import Case
from forensics_app.store.changes import storable

_MOST_CHARACTERS = 300


def ask(
    path: Path, a_id: int, b_id: int, text: str, request: Request, progress: Progress = silent
) -> Answer:
    """It only reads the case, so it can run in a worker. Keep it with `case.questions.add`."""
    from forensics_app.analysis.context.admission import admit
    from forensics_app.analysis.descriptions.ask import answer

    text, toolkit = _phrase(text), toolkit_for(request.settings)
    with Case.open(path, write=False) as case:
        works = load_work(case, a_id), load_work(case, b_id)
        a, b = case.works.get(a_id), case.works.get(b_id)
        references = case_references(case, a, b, controls=False)
        references = references.admitting(_admitted(case, a_id, b_id))
        admission = admit(works, references, toolkit, progress)
        entries = [case.works.get(reference.work_id or 0) for reference in references.works()]
        found = answer(text, works, list(admission.used.values()), request, toolkit, progress)
        return replace(
            found,
            a=_named(found.a, a),
            b=_named(found.b, b),
            prior_art=tuple(map(_named, found.prior_art, (entries[n] for n in admission.used))),
            left_out=tuple(
                NotAsked(work.ref, work.left_out, entry.label, entry.id)
                for work, entry in zip(admission.filtration.earlier, entries, strict=True)
                if work.left_out
            ),
        )


def _admitted(case: Case, a_id: int, b_id: int) -> set[str]:
    """The near-copies that were admitted in the pair's latest run with prior art."""
    runs = [r for r in case.runs.select() if (r.a.id, r.b.id) == (a_id, b_id) and not r.status]
    results = (case.runs.result(run.id) for run in reversed(runs))
    return next((admitted_in(result) for result in results if result.filtration), set())


def _phrase(typed: str) -> str:
    """As it can stand in "Does the image show …?"."""
    phrase = " ".join(storable(typed).split()).rstrip(".?! ")
    if not phrase:
        raise ForensicsError("There is nothing to ask; type a description, such as “a red boat”.")
    if len(phrase) > _MOST_CHARACTERS:
        raise ForensicsError(
            f"A description may have {_MOST_CHARACTERS} characters, and this has {len(phrase):,}; "
            "ask about one thing at a time."
        )
    return phrase


def _named(fit: Fit, entry: WorkEntry) -> Fit:
    return replace(fit, label=entry.label, work_id=entry.id)
