"""`forensics ask`."""

from collections.abc import Iterable
from dataclasses import replace
from typing import Annotated

from forensics_app.cli.options import (
    AsJson,
    CasePath,
    Device,
    RunsModel,
    argument,
    open_case,
    run_id,
)
from forensics_app.cli.terminal import heading, print_json, say, showing_progress, table, warn
from forensics_app.records.asking import Question


def ask(
    path: CasePath,
    run: Annotated[
        str | None, argument("[RUN]", "Gives the two works, their marks and the model.")
    ] = None,
    descriptions: Annotated[
        list[str] | None, argument("[DESCRIPTION]...", "Such as “a fox with a lantern”.")
    ] = None,
    model: RunsModel = None,
    device: Device = "auto",
    as_json: AsJson = False,
) -> None:
    """See how your own description fits two works and the prior art, or list those asked.

    Each one is kept, and every report lists it.
    """
    number = None if run is None else run_id(run)

    from forensics_app.jobs.ask import ask as ask_case
    from forensics_app.jobs.shapes import question_json

    with open_case(path, write=bool(descriptions)) as case, showing_progress() as progress:
        chosen = None if number is None else case.runs.get(number)
        found: Iterable[Question]
        if chosen and descriptions:
            pair, settings = (chosen.a.id, chosen.b.id), chosen.request.settings
            settings = replace(settings, model=model or settings.model, device=device)
            request = replace(chosen.request, settings=settings)
            answers = (ask_case(path, *pair, text, request, progress) for text in descriptions)
            found = (case.questions.add(*pair, answer) for answer in answers)
        else:
            found = case.questions.select(*((chosen.a.id, chosen.b.id) if chosen else ()))
        questions = []
        for question in found:  # each is shown once it is kept, whatever becomes of the next
            questions.append(question)
            if descriptions and len(questions) == 1 and question.answer.model.fallback:
                warn(question.answer.model.fallback)
            if not as_json:
                _show(question)
    if as_json:
        print_json([question_json(question) for question in questions])
    elif not questions:
        say("No description has been asked about.")


def _show(question: Question) -> None:
    answer = question.answer
    heading(f"{question.label}: “{answer.text}”, of complexity {answer.complexity:.1f} nats")
    earlier = sorted(answer.prior_art, key=lambda fit: -fit.margin)
    fits = (("A", answer.a), ("B", answer.b), *(("Prior art", fit) for fit in earlier))
    rows = (
        (role, fit.label, fit.work.name, fit.shown, f"{fit.margin:+.1f}", f"{fit.total_fit:+.1f}")
        for role, fit in fits
    )
    table(("", "Label", "Work", "Shows it", "Check (log-odds)", "Fit (nats)"), rows)
    for one in answer.left_out:
        say(f"{one.label} ({one.work.name}) {one.reason}, and took no part.")
