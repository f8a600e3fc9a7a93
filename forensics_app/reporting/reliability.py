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
    "descriptions",
)  # the rest count errors


def upper_bound(hits: int, n: int) -> float:
    """The exact one-sided 95% bound of a proportion."""
    return 1.0 if hits == n else float(betaincinv(hits + 1, n - hits, 0.95))


def rate_sentences(result: Comparison, validation: Iterable[SuiteResult]) -> list[str]:
    """The error rates of the containment finding, or that it has none."""
    containment = result.containment
    if containment is None or containment.finding == "not_applicable":
        return []
    questions, rates = _questions(containment, _works(result)), _named_rates(result, validation)
    sampling = suites.sampling_sentence(
        (rates[key][0] for key in questions if key in rates), result
    )
    sentences = [*_answers(questions, result, validation), *filter(None, [sampling])]
    if containment.finding == "indeterminate":
        return ["An indeterminate result is no evidence either way.", *sentences]
    return sentences


def plain_rate(result: Comparison, validation: Iterable[SuiteResult]) -> str:
    """How often independent works give as much or, where nothing was found, a match is missed."""
    found, works = result.containment, _works(result)
    if found is None or found.finding == "not_applicable":
        return ""
    if wording.is_named(found):
        key, question = f"same_subject:{found.match}", f"finds as much in independent {works}"
        counted = f"found as much in {{}} pairs of independent {works} on one subject"
    elif found.finding == "none":
        key, question = "found", f"misses a part that two {works} share"
        counted = "found {} known cases of one work inside another"
    else:
        return "That is no evidence either way."
    rates = _named_rates(result, validation)
    if key not in rates and key != "found" and "unrelated" in rates:
        key, counted = "unrelated", f"made a finding for {{}} pairs of unrelated {works}"
        unknown = f" How often it {question} on one subject is not validated."
    else:
        unknown = ""
    figure = rates[key][1] if key in rates else None
    if figure is None or not figure.n:
        return f"How often the method {question} is not validated."
    tested = "In testing, the method " + counted.format(f"{_hits(figure):,} of {figure.n:,}")
    if figure.n < LEAST_SAMPLE:
        return f"{tested}: too few cases for a rate, which is therefore not validated.{unknown}"
    bound = _bound(key, figure)
    limit = "" if bound is None else f": a rate of at most {bound:.1%}, with 95% confidence"
    return f"{tested}{limit}.{unknown}"


def false_alarms(results: Iterable[Comparison], validation: Sequence[SuiteResult]) -> list[str]:
    """In brief, each once: how often works of these runs' kinds are matched though independent."""
    notes: list[str] = []
    for result in results:
        if result.provenance.a.kind != result.provenance.b.kind:
            continue
        rates, works = _named_rates(result, validation), _works(result)
        measured = [
            f"{name}, {_in_brief(key, rates)}"
            for match, name in wording.MATCH_NAMES.items()
            if (key := f"same_subject:{match}") in rates and key not in _SUCCESSES
        ]
        notes += (
            f"Unrelated {works}: {_in_brief('unrelated', rates)}.",
            f"Independent {works} on one subject: {'; '.join(measured) or 'not validated'}.",
        )
        if result.controls and result.controls.distance:
            notes.append(
                f"Independent {works} that stand out from controls: {_in_brief('controls', rates)}."
            )
    return list(dict.fromkeys(notes))


def is_validated(result: Comparison, validation: Iterable[SuiteResult]) -> bool:
    """Whether containment was tested for this run's kind of work, model and settings."""
    return "found" in _named_rates(result, validation)


def description_sentences(
    results: Iterable[Comparison], validation: Sequence[SuiteResult]
) -> list[str]:
    """How often cited descriptions are true, or that this is not known, for each kind of work."""
    sentences = []
    for result in results:
        is_mixed = result.provenance.a.kind != result.provenance.b.kind
        works = "a picture and a text" if is_mixed else _works(result)
        asked = (
            f"cited descriptions of {works} were judged true, by another model",
            f"those of {works} are true",
        )
        sentences += _answers({"descriptions": asked}, result, validation)
    return list(dict.fromkeys(sentences))


def hit_cautions(results: Iterable[Comparison]) -> list[str]:
    return list(dict.fromkeys(sentence for result in results for sentence in cautions(result)))


def _works(result: Comparison) -> str:
    return "pictures" if result.provenance.a.kind == "image" else "texts"


def _answers(
    questions: dict[str, tuple[str, str]], result: Comparison, validation: Iterable[SuiteResult]
) -> list[str]:
    rates = _named_rates(result, validation)
    sentences = []
    for key, (what, question) in questions.items():
        _, figure = rates.get(key, (None, None))
        if figure and figure.n:
            sentences.append(_measured(_hits(figure), figure.n, what, _bound(key, figure)))
        else:
            sentences.append(f"How often {question} is not validated.")
    return sentences


def _hits(figure: Figure) -> int:
    return round(figure.value * (figure.n or 0))


def _bound(key: str, figure: Figure) -> float | None:
    if key in _SUCCESSES or not figure.n:
        return None
    exact = upper_bound(_hits(figure), figure.n)
    # Pairs that are ranked share their works, which only the suite's own interval allows for.
    return max(exact, figure.interval[1]) if key == "controls" and figure.interval else exact


def _in_brief(key: str, rates: dict[str, tuple[SuiteResult, Figure]]) -> str:
    _, figure = rates.get(key, (None, None))
    if figure is None or not figure.n:
        return "not validated"
    hits = _hits(figure)
    if figure.n < LEAST_SAMPLE:
        return f"{hits:,} of {figure.n:,}, too few for a rate, so not validated"
    return f"{hits:,} of {figure.n:,} (at most {_bound(key, figure):.1%})"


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
    if result.provenance.has_other_weights:
        sentences.append(
            result.provenance.method.calibration
            or "This run used other weights than the default models’, "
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
