"""Whether claims of presence, count and place are true, by the boxes of `coco-objects`."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np

from forensics_app.analysis.parts import HERE, DraftElement, Statement
from forensics_app.records.progress import Progress, Step, holding
from forensics_app.records.suite import SuiteResult
from forensics_app.records.work import picture_work
from forensics_app.validation.containment.collection import load_picture
from forensics_app.validation.containment.derived import is_tuned_on
from forensics_app.validation.datasets import read_table, seeded_order
from forensics_app.validation.elements.drafts import drafts_of
from forensics_app.validation.statistics import rates
from forensics_app.validation.suites import SuiteOptions, model_conditions

_CLASSES = {
    "person": "man woman boy girl child baby player skier surfer snowboarder skateboarder "
    "men women people children",
    "airplane": "plane jet",
    "tv": "television monitor",
    "couch": "sofa",
    "cell phone": "phone smartphone",
    "motorcycle": "motorbike",
    "teddy bear": "teddy",
}
_NUMBERS = {"only": 1, "two": 2, "three": 3, "four": 4, "five": 5, "six": 6}
_WAYS = {"left": (0, -1), "right": (0, 1), "top": (1, -1), "bottom": (1, 1)}
_WAYS |= {"above": (1, -1), "below": (1, 1)}
_CENTRAL = 1 / 6  # from the middle of the frame

Centres = Mapping[str, Sequence[np.ndarray]]
"""Of one photograph's boxes, by class, measured from the middle of its frame."""


def run(data: Path, options: SuiteOptions, progress: Progress) -> SuiteResult:
    """Twenty pairs of photographs, unless a limit is given."""
    things = [
        r["label"]
        for r in read_table(data / "classes.tsv", ("label", "kind"))
        if r["kind"] == "thing"
    ]
    classes = {name: name for name in things}
    classes |= {word: name for name, words in _CLASSES.items() for word in words.split()}
    boxes: dict[str, dict[str, list[np.ndarray]]] = defaultdict(lambda: defaultdict(list))
    for row in read_table(data / "boxes.tsv", ("image", "label", "x0", "y0", "x1", "y1")):
        corners = np.array([row[key] for key in ("x0", "y0", "x1", "y1")], float).reshape(2, 2)
        boxes[row["image"]][row["label"]].append(corners.mean(axis=0) - 0.5)
    names = [name for name in boxes if is_tuned_on(Path(name).name) == options.tuning]
    names = seeded_order(names, options.settings.seed)
    pairs = list(zip(names[::2], names[1::2], strict=False))[: options.limit or 20]
    items: list[dict[str, Any]] = []
    for done, pair in enumerate(pairs):
        step = holding(progress, Step("Describing photographs", done, len(pairs)))
        a, b = (picture_work(load_picture(data / name)) for name in pair)
        # This focus gives the same names, counts and places, and skips the details.
        for draft in drafts_of(a, b, options, step, "composition"):
            judged = _judged(draft, [boxes[name] for name in pair], classes)
            items += ({"a": pair[0], "b": pair[1]} | one for one in judged)
    known = [item for item in items if item["true"] is not None]
    outcomes = {"Claims of presence, count and place that are true": [one["true"] for one in known]}
    for facet, word in (("idea", "presence"), ("count", "count"), ("place", "place")):
        outcomes[f"Claims of {word}"] = [one["true"] for one in known if one["facet"] == facet]
    outcomes["Claims that name a class of the set"] = [one["true"] is not None for one in items]
    notes = ("Truth is the boxes of MS-COCO (Lin et al. 2014). The model may have met them.",)
    conditions = model_conditions(options, "image")
    return SuiteResult("objects", tuple(rates(outcomes)), conditions, notes, tuple(items))


def _judged(
    draft: DraftElement, centres: Sequence[Centres], classes: Mapping[str, str]
) -> Iterator[dict[str, Any]]:
    ideas = [said.text.removesuffix(HERE) for said in draft.statements if said.facet == "idea"]
    for said in draft.statements:
        name = next((idea for idea in ideas if said.text.startswith(idea)), None)
        if name and said.facet in ("idea", "count", "place"):
            true = _is_true(said, name, centres, classes)
            yield {"text": said.text, "claim": said.claim, "facet": said.facet, "true": true}


def _class_of(phrase: str, classes: Mapping[str, str]) -> str | None:
    words = phrase.split()
    endings = [" ".join(words[-count:]) for count in (2, 1)]
    forms = (form for ending in endings for form in (ending, ending.removesuffix("s")))
    return next((classes[form] for form in forms if form in classes), None)


def _is_true(
    said: Statement, name: str, centres: Sequence[Centres], classes: Mapping[str, str]
) -> bool | None:
    """None where the set cannot say. That a work lacks "a girl" does not follow from "person"."""
    label, rest = _class_of(name, classes), said.text.removeprefix(name).strip(" ()").split()
    is_relation = rest[:1] in (["to"], ["above"], ["below"])
    anchor = _class_of(" ".join(rest), classes) if is_relation else None
    if label is None or (is_relation and anchor is None):
        return None
    sides = {"only_a": [0], "only_b": [1]}.get(said.claim, [0, 1])
    if said.facet == "idea":
        is_exact = len(sides) == 1 and name.partition(" ")[2] == label
        lacking = not (is_exact and centres[1 - sides[0]][label])
        return lacking and all(centres[side][label] for side in sides)
    if said.facet == "count":
        number = next(_NUMBERS[word] for word in rest if word in _NUMBERS)
        return all(len(centres[side][label]) == number for side in sides)
    ways = [_WAYS[word] for word in rest if word in _WAYS]
    return all(
        any(
            all((centre - origin)[axis] * sign > 0 for axis, sign in ways)
            if ways
            else np.abs(centre).max() < _CENTRAL
            for centre in centres[side][label]
            for origin in (centres[side][anchor] if anchor else [np.zeros(2)])
        )
        for side in sides
    )
