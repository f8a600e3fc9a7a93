"""`forensics runs`, and a comparison in words for the terminal."""

from collections.abc import Sequence
from typing import Annotated, get_args

from forensics_app.cli.options import AsJson, CasePath, argument, open_case, run_id
from forensics_app.cli.terminal import heading, paragraph, print_json, say, table, warn, warn_each
from forensics_app.jobs.shapes import comparison_json, run_json
from forensics_app.records.alignment import Alignment
from forensics_app.records.case import Run
from forensics_app.records.containment import Containment
from forensics_app.records.controls import ControlRank
from forensics_app.records.elements import FoundElement
from forensics_app.records.filtration import Filtration
from forensics_app.records.ladder import LETTERS, Aspect, Level
from forensics_app.records.regions import Marks
from forensics_app.records.result import Comparison
from forensics_app.reporting import (
    controls_wording,
    filtration_wording,
    sensitivity_wording,
    wording,
)

HOW_TO_ADMIT = "To use a near-copy that was left out, run again with --admit and its name."

_PASSAGES_SHOWN = 3
_STANDINGS = {"shared": "shared", "altered": "altered", "only_a": "in A", "only_b": "in B"}
_CONTROLS_SHOWN = 3


def runs(
    path: CasePath,
    run: Annotated[str | None, argument("[RUN]", "Show this result, such as R2.")] = None,
    as_json: AsJson = False,
) -> None:
    """List every run made in a case, or show one's result."""

    with open_case(path, write=False) as case:
        if run is not None:
            one = case.runs.get(run_id(run))
            show_run(case.runs.result(one.id), (one.a.label, one.b.label), one.label, as_json)
        elif as_json:
            print_json([run_json(one) for one in case.runs.select()])
        elif listed := case.runs.select():
            rows = (_row(one, None if one.status else case.runs.result(one.id)) for one in listed)
            table(("Run", "Time (UTC)", "A", "B", "Distance", "Finding", "With"), rows)
        else:
            say("The case has no runs yet.")


def _row(run: Run, result: Comparison | None) -> tuple[str, ...]:
    distance = "-" if run.distance is None else f"{run.distance:.2f}"
    finding = run.status or (sensitivity_wording.finding_label(result) if result else "") or "-"
    when = f"{run.at:%Y-%m-%d %H:%M}"
    return run.label, when, run.a.label, run.b.label, distance, finding, _parts(result)


def _parts(result: Comparison | None) -> str:
    """Names what tells apart the runs of one pair."""
    if result is None:
        return ""
    parts = ["prior art"] if result.filtration else []
    if controls := result.controls:
        parts.append(f"controls {controls.digest[:8]}")
    return ", ".join([*parts, "sensitivity"] if result.sensitivity else parts)


def show_run(result: Comparison, labels: tuple[str, str], run: str, as_json: bool = False) -> None:
    """Prints the result, and then its cautions."""
    from forensics_app.jobs.references import near_copies
    from forensics_app.reporting.reliability import cautions

    if as_json:
        print_json(comparison_json(result, run))
    else:
        show_result(result, labels, run)
    warn_each(cautions(result))
    for file in result.controls.excluded if result.controls else ():
        warn(file.reason, "Not a control")
    for work in result.filtration.earlier if result.filtration else ():
        if work.left_out:
            warn(f"{work.ref.name} {work.left_out}.", "Not prior art")
    if not all(admitted for _, admitted in near_copies(result).values()):
        warn(HOW_TO_ADMIT, "Note")


def show_result(result: Comparison, labels: tuple[str, str] = ("", ""), run: str = "") -> None:
    from forensics_app.reporting.reliability import rate_sentences
    from forensics_app.validation.published import published_results

    table((), _particulars(result, labels, run))
    if result.containment is not None:
        heading(f"Finding: {sensitivity_wording.finding_label(result)}")
        _show_containment(result.containment, result.provenance.request.marks)
        paragraph(" ".join(rate_sentences(result, published_results())))
    if result.matched_distance is not None:
        heading(f"Matched distance: {result.matched_distance:.2f}")
        is_aligned = any(pair.paired == "aligned" for pair in result.matched)
        parts = (
            "the parts that correspond" if is_aligned else "the closest parts, as nothing aligns"
        )
        paragraph(f"This is between {parts}. The next is between the whole works.")
    if result.measurement is not None:
        heading(f"Distance: {result.measurement.distance:.2f}")
        paragraph(wording.distance_sentence(result.measurement))
    if result.elements:
        heading("Elements")
        _show_elements(result.elements)
    if result.ladder is not None:
        heading("Descriptions, from short to long")
        _show_ladder(result.ladder)
    if result.filtration is not None:
        _show_filtration(result.filtration)
    if result.controls is not None:
        _show_controls(result.controls)
    if result.sensitivity is not None:
        heading("Sensitivity")
        paragraph(" ".join(sensitivity_wording.summary(result)))


def _particulars(result: Comparison, labels: tuple[str, str], run: str) -> list[tuple[str, str]]:
    made, rows = result.provenance, []
    for letter, work, label in zip("AB", (made.a, made.b), labels, strict=True):
        rows.append((letter, f"{work.name} ({label})" if label else work.name))
    if made.model is None:
        rows.append(("Model", "No description model had to run."))
    else:
        settings = made.request.settings
        focus = f", focus on {settings.focus}" if settings.focus else ""
        model = f"{made.model.name}, {settings.protocol} protocol, seed {settings.seed}{focus}"
        rows += [("Model", model), ("Device", f"{made.model.device}, {made.model.dtype}")]
    return [*rows, ("Run", run)] if run else rows


def _show_containment(containment: Containment, marks: Marks) -> None:
    paragraph(f"{containment.reason} {wording.share_sentence(containment, marks)}".strip())
    for number, part in enumerate(containment.parts, start=1):
        paragraph(f"Part {number}: {wording.MATCH_NAMES[part.match]}; {part.transform}.")
    if containment.alignment is not None:
        _show_passages(containment.alignment)
    paragraph(wording.match_sentence(containment))


def _show_elements(elements: Sequence[FoundElement]) -> None:
    rows = []
    for element in elements:
        standing = _STANDINGS[element.standing]
        if element.paired == "closest" and element.a and element.b:
            standing = "alike, but not aligned"
        said = (
            "; ".join(f"{one.id} {one.text}" for one in element.descriptions if one.claim == claim)
            for claim in LETTERS
        )
        rows.append((f"{element.id} {element.name}", standing, *(text or "-" for text in said)))
    table(("Element", "Standing", "Both works", "A alone", "B alone"), rows, wrap=True)


def _show_passages(alignment: Alignment) -> None:
    sentences = wording.coverage_sentences(alignment)
    for covered, sentence in zip(alignment.coverage, sentences, strict=False):
        paragraph(sentence)
        for pair in alignment.best(covered.likeness, _PASSAGES_SHOWN):
            paragraph(f"  {pair.id}: A, {pair.a.citation}; B, {pair.b.citation}")
    paragraph(" ".join(sentences[len(alignment.coverage) :]))


def _show_filtration(filtration: Filtration) -> None:
    heading("After prior art")
    paragraph(" ".join(filtration_wording.summary(filtration)))
    if filtration.ladder is None:
        return
    rows = [
        (
            aspect,
            phrase.description.text,
            phrase.status,
            filtration_wording.struck_by(phrase, most=5),
        )
        for aspect in get_args(Aspect)
        for phrase in filtration_wording.common_phrases(filtration)
        if phrase.aspect == aspect
    ]
    if rows:
        say()
        table(("Aspect", "Both works", "Outcome", "Earlier works"), rows, wrap=True)
    for combination in filtration.combinations:
        paragraph(filtration_wording.combination_sentence(combination))
    heading("Descriptions that are left")
    _show_ladder(filtration.ladder)


def _show_controls(controls: ControlRank) -> None:
    heading("Among controls")
    paragraph(" ".join(controls_wording.summary(controls)))
    distances = (
        (w.ref.name, getattr(w, controls.ranked_by)) for w in controls.works[:_CONTROLS_SHOWN]
    )
    rows = [
        (
            "Closest",
            ", ".join(f"{name} ({value:.2f})" for name, value in distances if value is not None),
        ),
        ("Taken from", controls.source),
        ("Chosen how", controls.note or "Not stated; say how with --controls-note."),
        ("Set", controls.digest),
    ]
    say()
    table((), [row for row in rows if row[1]])


def _show_ladder(ladder: tuple[Level, ...]) -> None:
    cited = [found for level in ladder for found in wording.descriptions_at(level) if found]
    if not cited:
        paragraph("No description qualifies at any level.")
        return
    paragraph("Machine-written: check each against the works. A dash means that none qualifies.")
    say()
    rows, written = [], set()
    for level in ladder:
        cells = []
        for found in wording.descriptions_at(level):
            if found is None:
                cells.append("-")
            else:
                words = "again" if found.id in written else found.text
                cells.append(f"{wording.identifier(found)} {words}")
                written.add(found.id)
        rows.append((f"{level.complexity:g}", *cells))
    table(("Nats", "Both works", "A alone", "B alone"), rows, wrap=True)
    if any(map(wording.is_style_claim, cited)):
        say()
        paragraph(wording.STYLE_NOTE)
