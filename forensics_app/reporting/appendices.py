"""The rows of the appendices' tables."""

from collections.abc import Iterator, Sequence
from dataclasses import asdict
from itertools import groupby

from forensics_app.records.report import CustodyLine
from forensics_app.records.request import Request, Settings
from forensics_app.records.result import Comparison
from forensics_app.records.suite import Figure, SuiteResult
from forensics_app.reporting import reliability, wording
from forensics_app.reporting.sections import Section

LONGEST_WHOLE_LOG = 300  # entries; a portfolio's imports alone would fill hundreds of pages
_KEPT_OF_A_STRETCH = 3

_SETTING_NAMES = {
    "samples": "descriptions a work",
    "max_tokens": "tokens a description",
    "c_max": "capacity limit",
}


def quoted_suites(
    validation: Sequence[SuiteResult], sections: Sequence[Section]
) -> list[SuiteResult]:
    """The suites that measured a model of this report. One kind's suite needs works of it."""
    return [
        suite
        for suite in validation
        if "portfolio" not in suite.conditions  # of searches, which the report does not cite
        and any(
            reliability.applies(suite, section.result)
            and suite.conditions.get("kind") in (None, section.a.work.kind, section.b.work.kind)
            for section in sections
        )
    ]


def unvalidated_models(validation: Sequence[SuiteResult], sections: Sequence[Section]) -> list[str]:
    digests = {suite.conditions.get("model_digest") for suite in validation}
    models = (section.result.provenance.model for section in sections)
    return list(dict.fromkeys(m.name for m in models if m and m.digest not in digests))


def measured_value(figure: Figure) -> tuple[str, str]:
    """A figure and its interval. A count stays whole, and anything else has three decimals."""
    whole = figure.interval is None and figure.value == round(figure.value)
    value = f"{figure.value:,.0f}" if whole else f"{figure.value:,.3f}"
    interval = "{:.3f} to {:.3f}".format(*figure.interval) if figure.interval else ""
    return f"{value} {figure.unit}".strip(), interval


def _settings_in_words(settings: Settings) -> dict[str, str]:
    return {
        _SETTING_NAMES.get(name, name): "none" if value is None else str(value)
        for name, value in asdict(settings).items()
    }


def choices(request: Request) -> str:
    """Everything in a request that departs from the defaults."""
    usual, chosen = _settings_in_words(Settings()), _settings_in_words(request.settings)
    words = [f"{request.only} only"] if request.only else []
    words += [f"{name}: {value}" for name, value in chosen.items() if value != usual[name]]
    for letter, marks in (("A", request.marks.a), ("B", request.marks.b)):
        counts = {
            "region": int(marks.region is not None),
            "mask": len(marks.masks),
            "outline": int(marks.outline is not None),
            "excluded passage": len(marks.excluded),
        }
        words += [f"{wording.count(n, noun)} on {letter}" for noun, n in counts.items() if n]
    return "; ".join(words) or "defaults"


def outcome(result: Comparison) -> str:
    marks = result.provenance.request.marks
    words = [wording.finding_label(result.containment, marks)] if result.containment else []
    if result.measurement:
        words.append(f"distance {result.measurement.distance:.2f}")
    return "; ".join(words)


def provenance_rows(sections: Sequence[Section]) -> dict[str, list[tuple[str, str, list[int]]]]:
    """By heading: each fact's name and value, and the comparisons that it holds for."""
    found: dict[str, dict[str, dict[str, list[int]]]] = {}
    for section in sections:
        for heading, name, value in dict.fromkeys(_facts(section)):
            values = found.setdefault(heading, {}).setdefault(name, {})
            values.setdefault(value, []).append(section.number)
    return {
        heading: [(name, *held) for name, values in names.items() for held in values.items()]
        for heading, names in found.items()
    }


def _facts(section: Section) -> Iterator[tuple[str, str, str]]:
    provenance, containment = section.result.provenance, section.result.containment
    for side in section.sides:
        yield "Works (SHA-256)", f"{side.name}, the file", side.recorded.sha256
        yield "Works (SHA-256)", f"{side.name}, as read", side.recorded.digest
    if model := provenance.model:
        yield "Models", "description model", model.name
        yield "Models", "its weights (SHA-256)", model.digest
        yield "Models", "ran on", f"{model.device}, {model.dtype}"
    else:
        yield "Models", "description model", "none had to run"
    if containment and containment.alignment and containment.alignment.encoder:
        yield "Models", "sentence model", containment.alignment.encoder
    settings = _settings_in_words(provenance.request.settings)
    del settings["model"], settings["device"]  # what was asked for; what ran is given above
    yield (
        "Settings and software",
        "settings",
        "; ".join(f"{name}: {value}" for name, value in settings.items()),
    )
    if versions := ", ".join(f"{name} {number}" for name, number in provenance.versions.items()):
        yield "Settings and software", "versions", versions
    for purpose, prompt in provenance.prompts.items():
        yield "Prompts", purpose, prompt


def custody_rows(log: Sequence[CustodyLine]) -> list[CustodyLine | list[CustodyLine]]:
    """The entries. In a long log, the middle of each stretch of one action is a single row."""
    if len(log) <= LONGEST_WHOLE_LOG:
        return list(log)
    rows: list[CustodyLine | list[CustodyLine]] = []
    for _, grouped in groupby(log, key=lambda line: (line.action, line.user)):
        stretch, kept = list(grouped), _KEPT_OF_A_STRETCH
        if len(stretch) > 3 * kept:
            rows += [*stretch[:kept], stretch[kept:-kept], *stretch[-kept:]]
        else:
            rows += stretch
    return rows
