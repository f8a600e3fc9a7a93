"""Whether a change is named, and placed where the pixels differ, on `edit-pairs`.

`labels/edits.tsv` is model-labelled: a larger model that read the instruction said whether a cited
difference names what was changed, and how. A near name passes, as "a bowl" does for a ramekin.
"""

from pathlib import Path
from typing import Any

import numpy as np

from forensics_app.analysis.parts import DraftElement
from forensics_app.ccdae import geometry
from forensics_app.records.progress import Progress, Step, holding
from forensics_app.records.suite import SuiteResult
from forensics_app.records.work import Picture, picture_work
from forensics_app.validation.containment.collection import load_picture
from forensics_app.validation.containment.derived import is_tuned_on
from forensics_app.validation.datasets import Row, read_table, seeded_order
from forensics_app.validation.elements.drafts import drafts_of
from forensics_app.validation.statistics import rates
from forensics_app.validation.suites import SuiteOptions, model_conditions

_LABELS = Path(__file__).parents[1] / "labels" / "edits.tsv"
_PARTS = {
    "magicbrush": "Edited photographs",
    "whatsup": "Moved objects",
    "kubric": "Rendered edits",
}
_SIZE = (128, 128)
_DIFFERENT = 25  # 8-bit levels
_LEAST_DIFFERENT = 0.03  # of an element's crop


def run(data: Path, options: SuiteOptions, progress: Progress) -> SuiteResult:
    """Twenty pairs of each part, unless a limit is given."""
    table = read_table(data / "pairs.tsv", ("id", "part", "group", "a", "b"))
    table = [row for row in table if is_tuned_on(row["group"]) == options.tuning]
    table = seeded_order(table, options.settings.seed)
    rows = [
        r for part in _PARTS for r in [r for r in table if r["part"] == part][: options.limit or 20]
    ]
    naming = {
        (row["pair"], row["difference"]) for row in read_table(_LABELS, ("pair", "difference"))
    }
    items = []
    for done, row in enumerate(rows):
        step = holding(progress, Step("Describing changes", done, len(rows)))
        item = _described(row, data, options, step)
        items.append(item | {"named": any((row["id"], text) in naming for text in item["placed"])})
    outcomes = {
        f"{name}: {what}": [item[key] for item in items if item["part"] == part]
        for part, name in _PARTS.items()
        for what, key in (
            ("the change is named, and placed", "named"),
            ("a change is placed", "is_placed"),
        )
    }
    notes = (
        "Whether a difference names the change is model-labelled; one without a label does not.",
    )
    conditions = model_conditions(options, "image")
    return SuiteResult("edits", tuple(rates(outcomes)), conditions, notes, tuple(items))


def _described(row: Row, data: Path, options: SuiteOptions, progress: Progress) -> dict[str, Any]:
    a, b = (picture_work(load_picture(data / row[side])) for side in "ab")
    drafts = drafts_of(a, b, options, progress, changes_alone=True)
    placed = [one for one in drafts if one.standing != "shared" and _is_placed(one, a, b)]
    return {
        "pair": row["id"],
        "part": row["part"],
        "is_placed": bool(placed),
        "placed": [
            text
            for one in placed
            for text in (
                [f"{said.claim}: {said.text}" for said in one.statements if said.claim != "common"]
                or [f"{one.standing}: {one.name}"]
            )
        ],
    }


def _is_placed(draft: DraftElement, a: Picture, b: Picture) -> bool:
    small_a, small_b = (np.asarray(work.picture.resize(_SIZE), float) for work in (a, b))
    differs = np.abs(small_a - small_b).max(axis=2) > _DIFFERENT
    part = draft.parts.a if draft.standing == "only_a" else draft.parts.b
    within = geometry.fill([np.array(part.place.outline)], differs.shape)
    return bool(within.any() and differs[within].mean() >= _LEAST_DIFFERENT)
