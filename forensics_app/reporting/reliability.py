"""How far a finding can be trusted: the measured rates that apply to it, in sentences."""

from collections.abc import Iterable
from dataclasses import replace

from scipy.special import betaincinv

from forensics_app.records.containment import Containment
from forensics_app.records.regions import Marks
from forensics_app.records.request import Settings
from forensics_app.records.result import Comparison
from forensics_app.records.suite import Figure, SuiteResult
from forensics_app.reporting import wording

LEAST_SAMPLE = 19  # with fewer cases, not even a clean sheet speaks to one error in twenty


def applies(suite: SuiteResult, result: Comparison) -> bool:
    """Whether a suite measured the model of this result, or no description model at all."""
    digest, model = suite.conditions.get("model_digest"), result.provenance.model
    if digest is None:
        return True
    if model is None:  # the locator settled the matter, so the chosen model never had to load
        return bool(suite.conditions.get("model") == result.provenance.request.settings.model)
    return bool(digest == model.digest)


def upper_bound(hits: int, n: int) -> float:
    """The exact one-sided 95% bound of a proportion."""
    return 1.0 if hits == n else float(betaincinv(hits + 1, n - hits, 0.95))


def rate_sentences(result: Comparison, validation: Iterable[SuiteResult]) -> list[str]:
    """The error rates of the containment finding, or that it has none."""
    containment = result.containment
    if containment is None or containment.finding == "not_applicable":
        return []
    figures = _named_rates(result, validation)
    works = "pictures" if result.provenance.a.kind == "image" else "texts"
    sentences = []
    for key, (what, question) in _questions(containment, works).items():
        if (figure := figures.get(key)) and figure.n:
            hits = round(figure.value * figure.n)
            sentences.append(_measured(hits, figure.n, what, bounded=key != "found"))
        else:
            sentences.append(f"How often {question} is not validated.")
    return sentences


def description_sentence(result: Comparison, validation: Iterable[SuiteResult]) -> str:
    """How often cited descriptions are true, or that this is not known for such works."""
    figure = _named_rates(result, validation).get("descriptions")
    if figure is None or not figure.n:
        return "How often they are true is not validated for works of this kind."
    what = "cited descriptions were judged true, by another model"
    return _measured(round(figure.value * figure.n), figure.n, what, bounded=False)


def _questions(containment: Containment, works: str) -> dict[str, tuple[str, str]]:
    """By the key of each rate that bears on the finding: what it counts, and what it answers."""
    questions = {
        "unrelated": (
            f"pairs of unrelated {works} were given any match",
            f"unrelated {works} are given a match",
        )
    }
    if wording.is_match(containment) and containment.match:
        kind = f"this kind of match ({wording.MATCH_NAMES[containment.match]})"
        questions[f"same_subject:{containment.match}"] = (
            f"pairs of independent {works} on one subject were given {kind}",
            f"independent {works} on one subject are given {kind}",
        )
    else:
        questions["found"] = (
            "known containments were found, in the right direction",
            "a true containment is missed",
        )
    return questions


def _named_rates(result: Comparison, validation: Iterable[SuiteResult]) -> dict[str, Figure]:
    kinds = {result.provenance.a.kind, result.provenance.b.kind}
    return {
        key: figure
        for suite in validation
        if applies(suite, result) and {suite.conditions.get("kind")} == kinds
        for key, name in suite.conditions.get("rates", {}).items()
        for figure in suite.figures
        if figure.name == name
    }


def _measured(hits: int, n: int, what: str, bounded: bool) -> str:
    counted = f"In testing, {hits:,} of {n:,} {what}"
    if n < LEAST_SAMPLE:
        return f"{counted}: too few cases for a rate, which is therefore not validated."
    if bounded:
        bound = f"at most {upper_bound(hits, n):.1%} with 95% confidence"
        return f"{counted}: {hits / n:.1%}, and {bound}."
    return f"{counted}: {hits / n:.1%}."


def cautions(result: Comparison) -> list[str]:
    """What else the reader must know of this run, each said once."""
    sentences = list(result.warnings)
    if containment := result.containment:
        sentences += containment.alignment.notices if containment.alignment else ()
        if wording.is_match(containment) and not containment.curves.capacity:
            sentences.append("The finding rests on the search alone, without directed curves.")
    request, usual = result.provenance.request, Settings()
    if replace(request.settings, model=usual.model, device=usual.device, seed=usual.seed) != usual:
        sentences.append(
            "This run did not use the default settings, so measured rates may not hold."
        )
    if request.marks != Marks():
        sentences.append(
            "The analyst’s marks on the works shaped this run; rates are measured without marks."
        )
    return list(dict.fromkeys(sentences))
