"""How far a finding can be trusted: the measured rates that apply to it, in sentences."""

from collections.abc import Iterable, Sequence
from dataclasses import replace

from scipy.special import betaincinv

from forensics_app.records.containment import Containment
from forensics_app.records.regions import Marks
from forensics_app.records.request import Settings
from forensics_app.records.result import Comparison
from forensics_app.records.suite import Figure, SuiteResult
from forensics_app.reporting import suites, wording

LEAST_SAMPLE = 19  # with fewer cases, not even a clean sheet speaks to one error in twenty

_SUCCESSES = (
    "found",
    "regenerated",
    "same_subject:scene",
    "struck",
    "survives",
)  # the rest count errors


def upper_bound(hits: int, n: int) -> float:
    """The exact one-sided 95% bound of a proportion."""
    return 1.0 if hits == n else float(betaincinv(hits + 1, n - hits, 0.95))


def rate_sentences(result: Comparison, validation: Iterable[SuiteResult]) -> list[str]:
    """The error rates of the containment finding, or that it has none."""
    containment = result.containment
    if containment is None or containment.finding == "not_applicable":
        return []
    sentences = _answers(_questions(containment, _works(result)), result, validation)
    if containment.finding == "indeterminate":
        return ["An indeterminate result is no evidence either way.", *sentences]
    return sentences


def contour_sentences(result: Comparison, validation: Iterable[SuiteResult]) -> list[str]:
    """How often the lines of independent pictures on one subject agree enough for a finding."""
    asked = (
        "pairs of independent pictures on one subject agreed enough for a match of contours",
        "independent pictures on one subject agree enough for a match of contours",
    )
    return _answers({"same_subject:contours": asked}, result, validation)


def control_sentences(result: Comparison, validation: Iterable[SuiteResult]) -> list[str]:
    """How often an independent work stands out from its controls. Empty without such a verdict."""
    rank = result.controls.distance if result.controls else None
    if rank is None or rank.flagged is None:
        return []
    question = "an independent work stands out from its controls"
    asked = {"controls": ("independent pairs stood out from their controls", question)}
    return _answers(asked, result, validation)


def filtration_sentences(result: Comparison, validation: Iterable[SuiteResult]) -> list[str]:
    """How often a phrase's outcome is right. Empty where no phrase was put to earlier works."""
    if result.filtration is None or not result.filtration.phrases:
        return []
    asked = {
        "survives": (
            "phrases that were not found were indeed in no earlier work, as another model judged",
            "a phrase that was not found is in fact in an earlier work",
        ),
        "struck": ("struck phrases were rightly struck", "a phrase is wrongly struck"),
    }
    return _answers(asked, result, validation)


def false_alarms(results: Iterable[Comparison], validation: Sequence[SuiteResult]) -> list[str]:
    """In brief, each once: how often works of these runs' kinds are matched though independent."""
    notes = []
    for result in results:
        if result.provenance.a.kind != result.provenance.b.kind:
            continue
        rates, works = _named_rates(result, validation), _works(result)
        subjects = {"unrelated": f"Unrelated {works}"}
        for match, name in wording.MATCH_NAMES.items():
            if (key := f"same_subject:{match}") in rates and key not in _SUCCESSES:
                subjects[key] = f"Independent {works} on one subject ({name})"
        if len(subjects) == 1:
            subjects["same_subject"] = f"Independent {works} on one subject"
        if result.controls:
            subjects["controls"] = f"Independent {works} that stand out from controls"
        for key, subject in subjects.items():
            notes.append(f"{subject}: {_in_brief(key, rates[key][1] if key in rates else None)}.")
    return list(dict.fromkeys(notes))


def is_validated(result: Comparison, validation: Iterable[SuiteResult]) -> bool:
    """Whether containment was tested for this run's kind of work, model and settings."""
    return "found" in _named_rates(result, validation)


def description_sentence(result: Comparison, validation: Iterable[SuiteResult]) -> str:
    """How often cited descriptions are true, or that this is not known for such works."""
    _, figure = _named_rates(result, validation).get("descriptions", (None, None))
    if figure is None or not figure.n:
        return "How often they are true is not validated for such works and settings."
    what = "cited descriptions were judged true, by another model"
    return _measured(round(figure.value * figure.n), figure.n, what)


def _works(result: Comparison) -> str:
    return "pictures" if result.provenance.a.kind == "image" else "texts"


def _answers(
    questions: dict[str, tuple[str, str]], result: Comparison, validation: Iterable[SuiteResult]
) -> list[str]:
    rates = _named_rates(result, validation)
    sentences, quoted = [], []
    for key, (what, question) in questions.items():
        suite, figure = rates.get(key, (None, None))
        if suite and figure and figure.n:
            hits = round(figure.value * figure.n)
            sentences.append(_measured(hits, figure.n, what, _bound(key, figure)))
            quoted.append(suite)
        else:
            sentences.append(f"How often {question} is not validated.")
    return [*sentences, *filter(None, [suites.sampling_sentence(quoted, result)])]


def _bound(key: str, figure: Figure) -> float | None:
    if key in _SUCCESSES or not figure.n:
        return None
    exact = upper_bound(round(figure.value * figure.n), figure.n)
    # Pairs that are ranked share their works, which only the suite's own interval allows for.
    return max(exact, figure.interval[1]) if key == "controls" and figure.interval else exact


def _in_brief(key: str, figure: Figure | None) -> str:
    if figure is None or not figure.n:
        return "not validated"
    hits = round(figure.value * figure.n)
    if figure.n < LEAST_SAMPLE:
        return f"{hits:,} of {figure.n:,}, too few for a rate, so not validated"
    return f"{hits:,} of {figure.n:,}, so at most {_bound(key, figure):.1%}"


def _questions(containment: Containment, works: str) -> dict[str, tuple[str, str]]:
    """By the key of each rate that bears on the finding: what it counts, and what it answers."""
    questions = {
        "unrelated": (
            f"pairs of unrelated {works} were given a containment finding",
            f"unrelated {works} are given a containment finding",
        )
    }
    if containment.match == "scene":
        questions["same_subject:scene"] = (
            "pairs of separate photographs of one object or landmark were called one scene",
            "separate photographs of one object or landmark are called one scene",
        )
    elif wording.is_named(containment) and containment.match:
        kind = f"this kind of match ({wording.MATCH_NAMES[containment.match]})"
        questions[f"same_subject:{containment.match}"] = (
            f"pairs of independent {works} on one subject were given {kind}",
            f"independent {works} on one subject are given {kind}",
        )
    elif containment.finding != "indeterminate":
        questions["found"] = (
            "known containments were found, in the right direction",
            "a true containment is missed",
        )
    if containment.match == "contours":
        questions["same_scene"] = (
            "pairs of separate photographs of one object or landmark were given a finding",
            "separate photographs of one object or landmark are given a finding",
        )
    elif containment.finding == "none" and works == "pictures":
        questions["regenerated"] = (
            "pictures regenerated by a model were found",
            "a picture regenerated by a model is missed",
        )
    return questions


def _named_rates(
    result: Comparison, validation: Iterable[SuiteResult]
) -> dict[str, tuple[SuiteResult, Figure]]:
    kinds = {result.provenance.a.kind, result.provenance.b.kind}
    return {
        key: (suite, figure)
        for suite in suites.matching(validation, result)
        if {suite.conditions.get("kind")} == kinds
        for key, name in suite.conditions.get("rates", {}).items()
        for figure in suite.figures
        if figure.name == name
    }


def _measured(hits: int, n: int, what: str, bound: float | None = None) -> str:
    counted = f"In testing, {hits:,} of {n:,} {what}"
    if n < LEAST_SAMPLE:
        return f"{counted}: too few cases for a rate, which is therefore not validated."
    if bound is not None:
        return f"{counted}: {hits / n:.1%}, and at most {bound:.1%} with 95% confidence."
    return f"{counted}: {hits / n:.1%}."


def cautions(result: Comparison) -> list[str]:
    """What else the reader must know of this run, each said once."""
    sentences = [result.provenance.method.notice, *result.warnings]
    if containment := result.containment:
        sentences += containment.alignment.notices if containment.alignment else ()
        if wording.is_match(containment) and not containment.curves.capacity:
            sentences.append("The finding rests on the search alone, without directed curves.")
    if result.provenance.borrows_bars:
        sentences.append(
            "This run used other weights than those that the method’s bars were set for, "
            "so the published error rates do not apply."
        )
    request, usual = result.provenance.request, Settings()
    if replace(request.settings, model=usual.model, device=usual.device, seed=usual.seed) != usual:
        sentences.append(
            "This run did not use the default settings, so measured rates may not hold."
        )
    if request.marks != Marks():
        sentences.append(
            "The analyst’s marks on the works shaped this run; rates are measured without marks."
        )
    return list(dict.fromkeys(filter(None, sentences)))
