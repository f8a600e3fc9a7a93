"""Short answers that reuse a source, against independent answers to the same question."""

from pathlib import Path

import numpy as np

from forensics_app.analysis.texts.align import align
from forensics_app.analysis.texts.locate import locate
from forensics_app.records.errors import ForensicsError
from forensics_app.records.progress import Progress, Step
from forensics_app.records.suite import Figure, SuiteResult
from forensics_app.validation.datasets import read_table
from forensics_app.validation.statistics import rate
from forensics_app.validation.suites import SuiteOptions
from forensics_app.validation.texts.library import conditions, prepared_file

# Marked as cut and pasted, but not from the source that the corpus holds.
_MISLABELLED = ("g2pE_taskc", "g4pD_taskb")
_RESAMPLES = 2000


def run(data: Path, options: SuiteOptions, progress: Progress) -> SuiteResult:
    """The corpus of Clough and Stevenson. No threshold was set on any part of it."""
    table = read_table(data / "pairs.tsv", ("source", "answer", "category"))
    rows = [row for row in table if Path(row["answer"]).stem not in _MISLABELLED]
    drawn = sorted(
        np.random.default_rng(options.settings.seed).permutation(len(rows))[: options.limit]
    )
    items = []
    for done, row in enumerate(rows[number] for number in drawn):
        progress(Step("Aligning answers", done, len(drawn)))
        source, answer = (prepared_file(data / row[side]) for side in ("source", "answer"))
        located = locate(align(source, answer, options.toolkit))
        items.append({**row, "share": located.share_of_b, "match": located.match})

    independent = [item for item in items if item["category"] == "non"]
    reused = [item for item in items if item["category"] != "non"]
    if not (independent and reused):
        raise ForensicsError("The suite needs both reused and independent answers; raise --limit.")
    high, low = (np.array([item["share"] for item in group]) for group in (reused, independent))
    mistaken = {
        f"same_subject:{match}": rate(
            f"Independent answers given a match of {match}",
            sum(item["match"] == match for item in independent),
            len(independent),
        )
        for match in ("wording", "paraphrase")
    }
    figures = (
        _area_under_curve(high, low, options.settings.seed),
        Figure("Largest share of an independent answer covered", float(low.max()), len(low)),
        rate("Reused answers given a match", sum(bool(i["match"]) for i in reused), len(reused)),
        *mistaken.values(),
    )
    notes = (
        "Students' answers, with the condition that each wrote under (Clough and Stevenson 2011), "
        "by the alignment alone.",
        f"{' and '.join(_MISLABELLED)} are left out: the data set lists them as reused, but "
        "they share almost no wording with their source.",
        "No threshold was set on these answers, but one rule was changed after a first run on "
        "them: a lone pair of alike sentences, which had covered up to 22% of an independent "
        "answer, no longer counts as paraphrase.",
    )
    rates = {key: figure.name for key, figure in mistaken.items()}
    return SuiteResult("answers", figures, conditions(options, **rates), notes, tuple(items))


def _area_under_curve(high: np.ndarray, low: np.ndarray, seed: int) -> Figure:
    """How often a reused answer is more covered than an independent one; a tie counts half."""
    wins = (np.sign(high[:, None] - low) + 1) / 2
    rng = np.random.default_rng(seed)
    rows, columns = (rng.integers(n, size=(_RESAMPLES, n)) for n in wins.shape)
    resampled = wins[rows[:, :, None], columns[:, None, :]].mean(axis=(1, 2))
    lower, upper = np.percentile(resampled, [2.5, 97.5]).tolist()
    name = "Area under the ROC curve of the share covered, reused against independent"
    return Figure(name, float(wins.mean()), sum(wins.shape), (lower, upper))
