"""Which measured figures bear on a run: those of its own method, model and settings."""

import operator
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

from forensics_app.records.method import METHOD_VERSION, Method
from forensics_app.records.result import Comparison
from forensics_app.records.suite import Figure, SuiteResult

# A change to one of these makes another measurement. The amount of sampling only changes its noise.
_DECISIVE = ("protocol", "focus", "prompt", "c_max")
_SAMPLING = ("samples", "max_tokens")
# A ladder and the curves of texts draw a fixed amount, whatever the run's settings.
_FIXED_SAMPLING = (
    "citations",
    "filtration",
    "excerpts",
    "translations",
    "edits",
    "objects",
    "curves",
    "triplets",
)

_RATINGS = {  # the first figure of each is ours, and the rest are other methods'
    "stsb": "STS-B sentences",
    "sts12": "STS12 sentences",
    "sts13-16": "STS13 to 16 sentences",
    "sick": "SICK-R sentences",
    "mur92": "Photographs of objects",
    "cxc-sis": "CxC pairs of photographs",
    "cxc-sits": "CxC photographs and captions",
    "sugarcrepe": "SugarCrepe true and false captions",
}
_TITLES = {
    "containment": "Containment between pictures",
    "excerpts": "Containment between texts",
    "answers": "Independent texts on one subject",
    "retellings": "Retellings of a story",
    "translations": "Translations of one text",
    "languages": "Translations between languages",
    "matched-texts": "Matched distance between texts",
    "citations": "Truth of the cited descriptions",
    "edits": "Changes that were named",
    "objects": "Things that were named",
    "curves": "The directed curves alone",
    "triplets": "The matched distance",
    "filtration": "Earlier works",
    "calibration": "Rank among controls",
}
_GENERAL = ("in training", "number format")  # notes that many tests have, and that are said once


@dataclass(frozen=True)
class QuotedSuite:
    title: str
    figures: tuple[Figure, ...]
    notes: tuple[str, ...]


def holds_for(suite: SuiteResult, method: Method) -> bool:
    """Whether the suite measured this version of the method."""
    return bool(suite.conditions.get("method", METHOD_VERSION) == method.version)


def methods_of(results: Iterable[Comparison]) -> list[Method]:
    """The methods that made these results, each once."""
    methods = [result.provenance.method for result in results]
    return [method for place, method in enumerate(methods) if methods.index(method) == place]


def matching(validation: Iterable[SuiteResult], result: Comparison) -> list[SuiteResult]:
    """One of each name: where there is a choice, the one that sampled as this run did."""
    chosen: dict[str, SuiteResult] = {}
    for suite in validation:
        if _applies(suite, result) and (suite.suite not in chosen or not _sampling(suite, result)):
            chosen[suite.suite] = suite
    return list(chosen.values())


def sampling_sentence(suites: Iterable[SuiteResult], result: Comparison) -> str:
    """Empty unless a suite drew more or fewer descriptions than this run, or longer or shorter."""
    differing = dict.fromkeys(filter(None, (_sampling(suite, result) for suite in suites)))
    if not differing:
        return ""
    own = result.provenance.request.settings
    return (
        f"The test drew {' or '.join(differing)}; this run drew {own.samples} of up to "
        f"{own.max_tokens}."
    )


def quoted(validation: Sequence[SuiteResult], results: Sequence[Comparison]) -> list[QuotedSuite]:
    """The few figures of each suite that bear on these runs, those behind the findings first."""
    runs: dict[int, tuple[SuiteResult, list[Comparison]]] = {}
    for result in results:
        for suite in matching(validation, result):
            if _bears_on(suite, result):
                runs.setdefault(id(suite), (suite, []))[1].append(result)
    order = {name: place for place, name in enumerate([*_TITLES, *_RATINGS])}
    ordered = sorted(runs.values(), key=lambda found: order.get(found[0].suite, len(order)))
    said: set[str] = set()
    kept = []
    for one in (_quoted(*found) for found in ordered):
        kept.append(replace(one, notes=tuple(note for note in one.notes if note not in said)))
        said |= {note for note in one.notes if any(words in note for words in _GENERAL)}
    return kept


def unvalidated_models(
    validation: Sequence[SuiteResult], results: Iterable[Comparison]
) -> list[str]:
    """Names the models that today's method ran with weights or settings that no suite measured."""
    return list(
        dict.fromkeys(
            model.name
            for result in results
            if (model := result.provenance.model)
            and not result.provenance.method.is_earlier
            and not any("model_digest" in s.conditions for s in matching(validation, result))
        )
    )


def _applies(suite: SuiteResult, result: Comparison) -> bool:
    conditions, provenance = suite.conditions, result.provenance
    settings, measured = provenance.request.settings, conditions.get("settings", {})
    if not holds_for(suite, provenance.method):
        return False
    if (digest := conditions.get("model_digest")) is None:  # it ran no description model
        return not provenance.has_other_weights
    if any(measured[name] != getattr(settings, name) for name in _DECISIVE if name in measured):
        return False
    if provenance.model is None:  # the locator settled the matter, so no model had to load
        return bool(conditions.get("model") == settings.model)
    if "bars" in conditions and conditions["bars"] != provenance.method.bars.get(digest):
        return False  # it was measured under another calibration
    return bool(digest == provenance.model.digest)


def _sampling(suite: SuiteResult, result: Comparison) -> str:
    """How a suite sampled, where that differs from the run."""
    measured, own = suite.conditions.get("settings"), result.provenance.request.settings
    if not measured or suite.suite in _FIXED_SAMPLING:
        return ""
    # The curves of pictures draw no more than their suite did, though a run may ask for fewer.
    agrees = operator.le if suite.suite == "containment" else operator.eq
    if all(agrees(measured[name], getattr(own, name)) for name in _SAMPLING):
        return ""
    return "{samples} descriptions a work, of up to {max_tokens} tokens".format(**measured)


def _number_format(suite: SuiteResult, result: Comparison) -> str:
    """Empty unless the suite's differs from the run's."""
    measured, model = suite.conditions.get("dtype"), result.provenance.model
    if not measured or model is None or model.dtype == measured:
        return ""
    return f"The test ran in the number format {measured}; a run of this report, in {model.dtype}."


def _bears_on(suite: SuiteResult, result: Comparison) -> bool:
    a, b = result.provenance.a.kind, result.provenance.b.kind
    if suite.conditions.get("kind") not in (None, a if a == b else "mixed"):
        return False
    match = result.containment.match if result.containment else None
    needed = {
        "retellings": match == "events" or None,
        "translations": match in ("events", "paraphrase") or None,
        "languages": match == "translation" or None,
        "ablations": None,
        **dict.fromkeys(("focus", "schedule", "scale"), None),
        "citations": result.ladder,
        **dict.fromkeys(("edits", "objects", "curves"), result.elements or None),
        **dict.fromkeys(("triplets", "matched-texts"), result.matched_distance),
        "filtration": result.filtration,
        "calibration": result.controls,
        **dict.fromkeys(_RATINGS, result.measurement),
    }
    # A screen's misses stand with the search that it screened.
    return "portfolio" not in suite.conditions and needed.get(suite.suite, result) is not None


def _quoted(suite: SuiteResult, results: Sequence[Comparison]) -> QuotedSuite:
    rates = suite.conditions.get("rates", {}).values()
    figures = tuple(figure for figure in suite.figures if figure.name in rates)
    notes = [*suite.notes, *(sampling_sentence([suite], result) for result in results)]
    notes += (_number_format(suite, result) for result in results)
    if suite.conditions.get("measured_here"):
        notes.append("This test was run on the analyst’s own computer.")
    if suite.suite in _RATINGS:
        title, figures = f"The distance: {_RATINGS[suite.suite]}", suite.figures[:1]
    else:
        title = _TITLES.get(suite.suite, f"The test “{suite.suite}”")
    kept = tuple(dict.fromkeys(filter(None, notes)))
    return QuotedSuite(title, figures or suite.figures, kept)
