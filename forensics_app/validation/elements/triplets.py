"""The matched distance on `nights`: against a copy, and against what people chose."""

from pathlib import Path
from typing import Any

import numpy as np
from PIL import Image, ImageOps

from forensics_app.analysis.matched import measure_matched
from forensics_app.analysis.pictures.canvas import canvas_of
from forensics_app.analysis.pictures.features import patches_of
from forensics_app.analysis.pictures.medium import Pictures
from forensics_app.records.elements import matched_distance
from forensics_app.records.progress import Progress, Step, holding
from forensics_app.records.regions import Marks
from forensics_app.records.suite import SuiteResult
from forensics_app.records.work import picture_work
from forensics_app.validation.containment import edits
from forensics_app.validation.containment.collection import load_picture
from forensics_app.validation.containment.derived import is_tuned_on
from forensics_app.validation.datasets import Row, read_table, seeded_order
from forensics_app.validation.statistics import rates
from forensics_app.validation.suites import SuiteOptions, model_conditions

_HOST = (900, 700)
_INSERT_SIDES = (260, 420)
_DINO_PATCHES = 256


def run(data: Path, options: SuiteOptions, progress: Progress) -> SuiteResult:
    """Forty triplets unless a limit is given. Part `random` is never tuned on, and stands apart."""
    table = read_table(data / "items.tsv", ("id", "part", "reference", "a", "b", "humans_chose"))
    table = seeded_order(table, options.settings.seed)
    chosen = [r for r in table if r["part"] != "random" and is_tuned_on(r["id"]) == options.tuning]
    unbiased = [row for row in table if row["part"] == "random" and not options.tuning]
    rows, items = [*chosen[: options.limit or 40], *unbiased[: options.limit]], []
    for done, row in enumerate(rows):
        step = holding(progress, Step("Measuring triplets", done, len(rows)))
        host = None if row["part"] == "random" else data / rows[done - 1]["a"]
        items.append(_measured(row, data, host, options, step))
    parts = {
        "chosen triplets": [item for item in items if "copy" in item],
        "random triplets": [item for item in items if "copy" not in item],
    }
    outcomes = {
        "A recoloured, inserted copy is closer than both others": [
            one["copy"] < min(one["a"], one["b"]) for one in parts["chosen triplets"]
        ]
    }
    for name, some in parts.items():
        for judge, key in (("Matched distance", "chosen"), ("DINOv2", "dino")):
            outcomes[f"{judge} agrees with people, {name}"] = [o[key] == o["people"] for o in some]
    notes = (
        "People's choices are those of Fu et al. 2023. Only the random triplets are unbiased.",
    )
    conditions = model_conditions(options, "image")
    return SuiteResult("triplets", tuple(rates(outcomes)), conditions, notes, tuple(items))


def _measured(
    row: Row, data: Path, host: Path | None, options: SuiteOptions, progress: Progress
) -> dict[str, Any]:
    toolkit = options.toolkit
    reference = picture_work(load_picture(data / row["reference"]))
    others = {side: picture_work(load_picture(data / row[side])) for side in "ab"}
    own, *wholes = (
        patches_of(canvas_of(one), _DINO_PATCHES, toolkit).whole
        for one in (reference, *others.values())
    )
    if host:
        rng = np.random.default_rng([options.settings.seed, *row["id"].encode()])
        others["copy"] = picture_work(_inserted(reference.picture, load_picture(host), rng))
    cases = [
        Pictures().matched_parts((reference, other), Marks(), (), toolkit, progress)
        for other in others.values()
    ]
    measured = measure_matched(cases, toolkit, options.settings, progress)
    found = dict(zip(others, map(matched_distance, measured), strict=True))
    return found | {
        "chosen": min("ab", key=found.__getitem__),
        "dino": "ab"[int(np.argmax(np.array(wholes) @ own))],
        "people": row["humans_chose"],
    }


def _inserted(picture: Image.Image, host: Image.Image, rng: edits.Random) -> Image.Image:
    side = int(rng.integers(*_INSERT_SIDES))
    copy = ImageOps.contain(edits.recoloured(picture, rng)[0], (side, side))
    page = ImageOps.fit(host, _HOST)
    left, top = (int(rng.integers(length - side)) for length in _HOST)
    page.paste(copy, (left, top))
    return edits.recompressed(page, rng)
