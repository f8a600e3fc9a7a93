"""Whether what is cited of paintings and prints is true, and whether it says enough.

`labels/citations.tsv` is model-labelled, blind: a larger model was shown a picture and shuffled
phrases, without knowing which were cited of it, and said whether each is true.
"""

from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

from forensics_app.analysis.parts import HERE, DraftElement
from forensics_app.records.progress import Progress, Step, holding
from forensics_app.records.suite import Figure, SuiteResult
from forensics_app.records.work import picture_work
from forensics_app.validation.containment.collection import load_picture
from forensics_app.validation.datasets import read_table, seeded_part
from forensics_app.validation.elements.drafts import drafts_of
from forensics_app.validation.statistics import rates
from forensics_app.validation.suites import SuiteOptions, model_conditions

_LABELS = Path(__file__).parents[1] / "labels" / "citations.tsv"
_TRUE = "Cited descriptions that are true of the works that they are cited for"

Names = tuple[str, str]


def run(data: Path, options: SuiteOptions, progress: Progress) -> SuiteResult:
    """Up to 24 pairs of `artworks` unless a limit is given; up to a third are unrelated."""
    related, unrelated = _pairs(data, options)
    table = read_table(_LABELS, ("picture", "phrase", "true"))
    labels = {(row["picture"], row["phrase"]): row["true"] == "yes" for row in table}
    pairs, items = [*related, *unrelated], list[dict[str, Any]]()
    for done, names in enumerate(pairs):
        step = holding(progress, Step("Describing pairs", done, len(pairs)))
        a, b = (picture_work(load_picture(data / name)) for name in names)
        items += _judged(names, drafts_of(a, b, options, step), labels)
    judged = [item for item in items if item["true"] is not None]
    outcomes = {
        _TRUE: [item["true"] for item in judged],
        "Distinguishing descriptions that are indeed false of the other work": [
            item["false_of_other"] for item in items if item["false_of_other"] is not None
        ],
        "Claims that go beyond the idea": [item["facet"] != "idea" for item in items],
    }
    figures = [
        *rates(outcomes),
        Figure("Distinct claims a pair", len(items) / max(len(pairs), 1), len(pairs)),
    ]
    if unlabelled := len(items) - len(judged):
        figures.append(Figure("Cited descriptions that have no label", unlabelled, len(items)))
    notes = (
        f"{len(related)} related and {len(unrelated)} unrelated pairs of paintings and prints.",
        "Truth is model-labelled, blind. Claims overlap, so the intervals are too narrow.",
    )
    conditions = model_conditions(options, "image") | {"rates": {"descriptions": _TRUE}}
    return SuiteResult("citations", tuple(figures), conditions, notes, tuple(items))


def _pairs(data: Path, options: SuiteOptions) -> tuple[list[Names], list[Names]]:
    count, seed = options.limit or 24, options.settings.seed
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


def _judged(
    names: Names, drafts: Sequence[DraftElement], labels: Mapping[tuple[str, str], bool]
) -> Iterator[dict[str, Any]]:
    for said in {(s.claim, s.text): s for draft in drafts for s in draft.statements}.values():
        text = said.text.removesuffix(HERE)
        truths = [labels.get((Path(name).name, text)) for name in names]
        sides = {"only_a": [0], "only_b": [1]}.get(said.claim, [0, 1])
        own = [truths[side] for side in sides]
        other = truths[1 - sides[0]] if len(sides) == 1 and text == said.text else None
        yield {
            "a": names[0],
            "b": names[1],
            "text": said.text,
            "claim": said.claim,
            "facet": said.facet,
            "true": None if None in own else all(own),
            "false_of_other": None if other is None else not other,
        }
