"""The rows of the appendices' tables."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import asdict
from itertools import groupby

from forensics_app.records.method import BFLOAT16_TOLERANCE, INT8_TOLERANCE, TOLERANCE
from forensics_app.records.report import CustodyLine
from forensics_app.records.request import Request, Settings
from forensics_app.records.result import Comparison
from forensics_app.records.suite import Figure
from forensics_app.reporting import controls_wording, sensitivity_wording, wording
from forensics_app.reporting.sections import SearchSection, Section

_LONGEST_STRETCH = 4  # of routine entries; the bundle lists those of a longer one
_ROUTINE = {"import": "intake", "edit": "intake", "run": "work", "search": "work", "ask": "work"}
REPLAY_TOLERANCE = (
    f"{TOLERANCE} nats a token in the number format float32, {BFLOAT16_TOLERANCE} if either "
    f"computer uses bfloat16, and {INT8_TOLERANCE} if either uses int8"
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
            "marked element": len(marks.elements) + len(marks.passages),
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
    if result.matched_distance is not None:
        words.append(f"matched distance {result.matched_distance:.2f}")
    if result.measurement:
        words.append(f"distance {result.measurement.distance:.2f}")
    if result.controls and (rank := result.controls.distance):
        words.append(controls_wording.rank_label(rank).lower())
    return "; ".join(words)


def provenance_rows(
    sections: Sequence[Section], searches: Sequence[SearchSection]
) -> list[tuple[str, str, str]]:
    """What results were made with, each once: a name, a value, and for which if not for all."""
    made = [(one.run or one.title, one.result) for one in sections]
    for one in searches:  # only the best hits are described
        described = (result for result in one.results if result.provenance.model)
        made.append((f"search {one.number}", next(described, one.results[0])))
    found: dict[tuple[str, str], list[str]] = {}
    for name, result in made:
        for fact in _facts(result):
            found.setdefault(fact, []).append(name)
    names = list(dict.fromkeys(name for name, _ in found))
    return [
        (*fact, ", ".join(found[fact]) if len(found[fact]) < len(made) else "")
        for fact in sorted(found, key=lambda fact: names.index(fact[0]))
    ]


def _facts(result: Comparison) -> Iterator[tuple[str, str]]:
    made = result.provenance
    yield "Method", f"version {made.method.version}"
    if model := made.model:
        yield "Description model", _weights(model.name, model.digest, model.revision)
        yield "Ran on", f"{model.device}, {model.dtype}"
    else:
        yield "Description model", "none had to run"
    for name, digest in made.encoders.items():
        yield "Encoder", _weights(name, digest, made.encoder_revisions.get(name, ""))
    settings = _settings_in_words(made.request.settings)
    del settings["model"], settings["device"]  # what was asked for; what ran is given above
    yield "Settings", "; ".join(f"{name}: {value}" for name, value in settings.items())
    if made.versions:
        yield "Software", ", ".join(f"{name} {number}" for name, number in made.versions.items())


def _weights(name: str, digest: str, revision: str) -> str:
    return f"{name}{f', revision {revision}' if revision else ''}, weights {digest}"


def prompts(sections: Sequence[Section]) -> list[str]:
    every = (prompt for one in sections for prompt in one.result.provenance.prompts.values())
    return list(dict.fromkeys(every))


def custody_rows(log: Sequence[CustodyLine]) -> list[tuple[str, CustodyLine, str]]:
    """The log's rows: numbers, the last entry, and words. A long routine stretch is one row."""
    rows = []
    for (kind, _), grouped in groupby(log, lambda line: (_ROUTINE.get(line.action), line.user)):
        stretch = list(grouped)
        if kind and len(stretch) > _LONGEST_STRETCH:
            tally = Counter(line.action for line in stretch)
            words = wording.series(f"{action} × {times:,}" for action, times in tally.items())
            numbers = f"{stretch[0].number}–{stretch[-1].number}"
            rows.append((numbers, stretch[-1], f"Up to this time: {words}. The bundle lists each."))
        else:
            rows += [(str(line.number), line, _detail(line)) for line in stretch]
    return rows


def _detail(line: CustodyLine) -> str:
    """In a report, S1 is a pair of passages."""
    return re.sub(r"^S(?=\d+:)", "Search ", line.detail)
