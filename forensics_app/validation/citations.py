"""Whether the ladder's citations are true, and whether it says enough.

Truth comes from `labels/citations.tsv`, which is model-labelled: for each picture and phrase,
a larger model that looked at the picture said whether the phrase is true of it.
"""

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

from forensics_app.analysis.descriptions.compose import CITED, SHOWN_BY
from forensics_app.analysis.descriptions.ladder import build_ladder
from forensics_app.intake.read import read_work
from forensics_app.records.ladder import Level
from forensics_app.records.progress import Progress, Step, holding
from forensics_app.records.suite import Figure, SuiteResult
from forensics_app.validation.datasets import read_table, seeded_part
from forensics_app.validation.statistics import rates
from forensics_app.validation.suites import SuiteOptions, model_conditions

_LABELS = Path(__file__).parent / "labels" / "citations.tsv"
_TRUE = "Cited descriptions that are true of the works that they are cited for"

Names = tuple[str, str]
Labels = dict[tuple[str, str], bool]


def run(data: Path, options: SuiteOptions, progress: Progress) -> SuiteResult:
    """Twelve pairs of `artworks` unless a limit is given; a third of them are unrelated."""
    related, unrelated = _pairs(data, options)
    pairs, ladders = [*related, *unrelated], {}
    for done, names in enumerate(pairs):
        step = holding(progress, Step("Building ladders", done, len(pairs)))
        a, b = (read_work(data / name) for name in names)
        ladders[names] = build_ladder(a, b, options.toolkit, options.settings, step)
    table = read_table(_LABELS, ("picture", "phrase", "true"))
    labels = {(row["picture"], row["phrase"]): row["true"] == "yes" for row in table}
    items = [item for names in pairs for item in _judged(names, ladders[names], labels)]
    judged = [item["true"] for item in items if item["true"] is not None]
    alone = [item["false_of_other"] for item in items if item["false_of_other"] is not None]
    common = [[level.common for level in ladders[names]] for names in related]
    outcomes = {
        _TRUE: judged,
        "Distinguishing descriptions that are indeed false of the other work": alone,
        "Levels of related pairs that have a common description": [
            cited is not None for column in common for cited in column
        ],
        "Unrelated pairs with a distinguishing description for each work": [
            bool(ladders[names][-1].only_a and ladders[names][-1].only_b) for names in unrelated
        ],
        "Pairs whose top level says more than their lowest": [
            _words(ladder[-1]) > _words(ladder[0]) for ladder in ladders.values()
        ],
    }
    figures = rates(outcomes)
    if unlabelled := len(items) - len(judged):
        figures.append(Figure("Cited descriptions that have no label", unlabelled, len(items)))
    notes = (
        f"{len(related)} related and {len(unrelated)} unrelated pairs of paintings and prints.",
        "Truth is model-labelled. A description is true only if every phrase in it is.",
        "The bar for a difference was revised after these pairs had been seen.",
    )
    conditions = model_conditions(options, "image") | {"rates": {"descriptions": _TRUE}}
    return SuiteResult("citations", tuple(figures), conditions, notes, tuple(items))


def _pairs(data: Path, options: SuiteOptions) -> tuple[list[Names], list[Names]]:
    count, seed = options.limit or 12, options.settings.seed
    table = read_table(data / "pairs.tsv", ("first", "second"))
    listed = [(row["first"], row["second"]) for row in table]
    paired = {name for names in listed for name in names}
    works = [w for w in read_table(data / "works.tsv", ("image",)) if w["image"] not in paired]
    drawn = seeded_part(works, options.tuning, seed, None)
    unrelated = [
        (a["image"], b["image"])
        for a, b in zip(drawn[::2], drawn[1::2], strict=False)
        if a.get("artist") != b.get("artist")
    ]
    return seeded_part(listed, options.tuning, seed, count - count // 3), unrelated[: count // 3]


def _judged(names: Names, ladder: Sequence[Level], labels: Labels) -> Iterator[dict[str, Any]]:
    def true_of(sides: Sequence[int], atoms: Sequence[str]) -> list[bool] | None:
        keys = [(Path(names[side]).name, atom) for side in sides for atom in atoms]
        return [labels[key] for key in keys] if all(key in labels for key in keys) else None

    for role in CITED:
        sides = SHOWN_BY[role]
        for cited in dict.fromkeys(filter(None, (getattr(level, role) for level in ladder))):
            own = true_of(sides, cited.atoms)
            other = None if role == "common" else true_of([1 - sides[0]], cited.atoms)
            yield {
                "a": names[0],
                "b": names[1],
                "id": cited.id,
                "text": cited.text,
                "atoms": cited.atoms,
                "true": None if own is None else all(own),
                "false_of_other": None if other is None else not any(other),
            }


def _words(level: Level) -> int:
    return sum(len(d.text.split()) for d in (level.common, level.only_a, level.only_b) if d)
