"""The rows of the appendices' tables."""

from collections.abc import Iterator, Sequence
from dataclasses import asdict
from itertools import groupby

from forensics_app.records.method import BFLOAT16_TOLERANCE, TOLERANCE
from forensics_app.records.report import CustodyLine
from forensics_app.records.request import Request, Settings
from forensics_app.records.result import Comparison
from forensics_app.records.suite import Figure
from forensics_app.reporting import controls_wording, sensitivity_wording, wording
from forensics_app.reporting.sections import Section

LONGEST_WHOLE_LOG = 300  # entries; a portfolio's imports alone would fill hundreds of pages
_KEPT_OF_A_STRETCH = 3
REPLAY_TOLERANCE = (
    f"{TOLERANCE} nats a token, or {BFLOAT16_TOLERANCE} if either computer uses the coarser "
    "number format bfloat16"
)

_SETTING_NAMES = {
    "samples": "descriptions a work",
    "max_tokens": "tokens a description",
    "c_max": "capacity limit",
}


def measured_value(figure: Figure) -> tuple[str, str]:
    """Formats a figure and its interval. A count stays whole; all else has three decimals."""
    whole = figure.interval is None and figure.value == round(figure.value)
    value = f"{figure.value:,.0f}" if whole else f"{figure.value:,.3f}"
    interval = "{:.3f} to {:.3f}".format(*figure.interval) if figure.interval else ""
    return f"{value} {figure.unit}".strip(), interval


def _settings_in_words(settings: Settings) -> dict[str, str]:
    return {
        _SETTING_NAMES.get(name, name): "none" if value is None else str(value)
        for name, value in asdict(settings).items()
    }


def choices(request: Request, result: Comparison | None = None) -> str:
    """All in a request that departs from the defaults, and the works that it was set against."""
    usual, chosen = _settings_in_words(Settings()), _settings_in_words(request.settings)
    words = [f"{request.only} only"] if request.only else []
    if request.sensitivity:
        words.append("rerun over seeds and prompts")
    words += [f"{name}: {value}" for name, value in chosen.items() if value != usual[name]]
    for letter, marks in (("A", request.marks.a), ("B", request.marks.b)):
        counts = {
            "region": int(marks.region is not None),
            "mask": len(marks.masks),
            "outline": int(marks.outline is not None),
            "excluded passage": len(marks.excluded),
        }
        words += [f"{wording.count(n, noun)} on {letter}" for noun, n in counts.items() if n]
    if result and result.provenance.prior_art:
        words.append(wording.count(len(result.provenance.prior_art), "earlier work"))
    if result and (controls := result.controls):
        words.append(f"{wording.count(len(controls.works), 'control')} (set {controls.digest[:8]})")
    return "; ".join(words) or "defaults"


def outcome(result: Comparison) -> str:
    words = [sensitivity_wording.finding_label(result)] if result.containment else []
    if result.measurement:
        words.append(f"distance {result.measurement.distance:.2f}")
    if result.controls and (rank := result.controls.distance):
        words.append(controls_wording.rank_label(rank).lower())
    return "; ".join(words)


def provenance_rows(sections: Sequence[Section]) -> dict[str, list[tuple[str, str, list[int]]]]:
    """Groups the runs' facts by heading: a name, a value, and the comparisons it holds for."""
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
        if model.revision:
            yield "Models", "its revision", model.revision
        yield "Models", "ran on", f"{model.device}, {model.dtype}"
    else:
        yield "Models", "description model", "none had to run"
    for name, digest in provenance.encoders.items():
        yield "Models", f"{name} (SHA-256)", digest
        if revision := provenance.encoder_revisions.get(name):
            yield "Models", f"{name} (revision)", revision
    encoder = containment.alignment.encoder if containment and containment.alignment else ""
    if encoder and encoder not in provenance.encoders:
        yield "Models", "sentence model", encoder
    settings = _settings_in_words(provenance.request.settings)
    del settings["model"], settings["device"]  # what was asked for; what ran is given above
    yield (
        "Settings and software",
        "settings",
        "; ".join(f"{name}: {value}" for name, value in settings.items()),
    )
    if versions := ", ".join(f"{name} {number}" for name, number in provenance.versions.items()):
        yield "Settings and software", "versions", versions
    purposes: dict[str, list[str]] = {}
    for purpose, prompt in provenance.prompts.items():
        purposes.setdefault(prompt, []).append(purpose)
    for prompt, served in purposes.items():
        yield "Prompts", "; ".join(served), prompt


def custody_rows(log: Sequence[CustodyLine]) -> list[CustodyLine | list[CustodyLine]]:
    """The log's rows. In a long log, the middle of each stretch of one action is a single row."""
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
