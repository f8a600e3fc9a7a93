"""Whether the matched distance puts a retelling, with its names changed, before other tales."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np

from forensics_app.analysis.distance import brief_settings, measure_many
from forensics_app.analysis.texts.matched import PAIRS, best_pairs
from forensics_app.analysis.texts.passages import passages_of
from forensics_app.analysis.texts.prepared import PreparedText
from forensics_app.analysis.texts.views import view_of
from forensics_app.records.progress import Progress, Step
from forensics_app.records.suite import Figure, SuiteResult
from forensics_app.records.work import Text
from forensics_app.validation.datasets import seeded_order
from forensics_app.validation.statistics import rate
from forensics_app.validation.suites import SuiteOptions, model_conditions
from forensics_app.validation.texts.library import CREDIT, Library
from forensics_app.validation.texts.retellings import renamed

_CONTROLS = 4


def run(data: Path, options: SuiteOptions, progress: Progress) -> SuiteResult:
    """Each play against its own tale and four others by that teller. A limit keeps fewer plays."""
    library, toolkit, seed = Library(data), options.toolkit, options.settings.seed
    author = "nesbit" if options.tuning else "lamb"
    rng = np.random.default_rng(seed)
    tales = {name: renamed(library.text(author, name), rng) for name in library.plays}
    settings = brief_settings(options.settings)

    def search(play: PreparedText, tale: PreparedText) -> tuple[float, list[tuple[Text, Text]]]:
        a, b = passages_of(play, tale, toolkit, progress)
        best = sorted(best_pairs(a, b), key=lambda pair: pair.score)
        views = [(view_of(play, a.span(p.here)), view_of(tale, b.span(p.there))) for p in best]
        return float(np.mean([pair.score for pair in best])), views

    def are_further(controls: Sequence[Sequence[tuple[Text, Text]]], mean: float) -> bool:
        """No distance is negative, so a control's first pairs may settle it."""
        lacking = {number: mean * len(pairs) for number, pairs in enumerate(controls)}
        for turn in range(PAIRS):
            still = [n for n, gap in lacking.items() if gap >= 0 and turn < len(controls[n])]
            measured = measure_many([controls[n][turn] for n in still], toolkit, settings)
            for number, one in zip(still, measured, strict=True):
                lacking[number] -= one.distance
        return max(lacking.values()) < 0

    names, items = seeded_order(library.plays, seed)[: options.limit], []
    for done, name in enumerate(names):
        progress(Step("Ranking retellings", done, len(names)))
        others = seeded_order([other for other in tales if other != name], seed + done)[:_CONTROLS]
        play = library.text("shakespeare", name)
        (score, own), *controls = (search(play, tales[one]) for one in (name, *others))
        distance = float(np.mean([one.distance for one in measure_many(own, toolkit, settings)]))
        items.append(
            {
                "play": name,
                "distance": distance,
                "first": are_further([pairs for _, pairs in controls], distance),
                "first_by_search": all(other < score for other, _ in controls),
            }
        )

    whose, count = f"{author.capitalize()}'s retellings, with their names changed,", len(items)
    figures = (
        rate(
            f"{whose} that are closest to their play", sum(bool(i["first"]) for i in items), count
        ),
        rate(
            "The same, by the search's own score and no description",
            sum(bool(item["first_by_search"]) for item in items),
            count,
        ),
        Figure(
            "Their median matched distance", float(np.median([i["distance"] for i in items])), count
        ),
    )
    notes = (
        f"Each is ranked among {len(others)} other tales by the same teller, drawn by lot.",
        "The search was set on Nesbit's tales, and on none of Lamb's.",
        CREDIT,
    )
    return SuiteResult(
        "matched-texts", figures, model_conditions(options, "text"), notes, tuple(items)
    )
