"""What is measured of an element's arrangement: where it lies, how large it is, and how many."""

from collections.abc import Callable, Iterator, Sequence

import numpy as np

from forensics_app.analysis.method import BARS
from forensics_app.analysis.parts import ONLY, Statement
from forensics_app.analysis.pictures import measures
from forensics_app.analysis.pictures.nouns import BODY_PARTS, is_scenery, kind_of
from forensics_app.analysis.pictures.prompts import COUNTING
from forensics_app.analysis.pictures.study import Study
from forensics_app.ccdae.geometry import box_overlap
from forensics_app.models.prompt import Prompt, Tick
from forensics_app.records.ladder import Facet

_NUMBERS = ("one", "two", "three", "four", "five", "six")
_SURE_COUNT = 0.6  # the model's probability for the number that was measured
_APART = 0.5  # of the smaller box, for two things to have a relation

Words = Callable[[int, np.ndarray], str]
"""For a side and a box on it; empty where nothing is clear."""


def arrangement(study: Study, others: Sequence[Study], tick: Tick) -> Iterator[Statement]:
    """Under a map, a thing's place differs only because the frame does, so that is left unsaid,
    but for one thing of a mirrored picture."""
    if not (study.common or study.own) or any(study.box_in(n) is None for n in study.holders):
        return
    part = study.spot.part
    mapped = (one for one in others if one.spot.part and one.common and not one.spot.changed)
    is_mirrored = bool(part and np.linalg.det(part.warp.matrix[:2, :2]) < 0)
    mirrored = is_mirrored and study is next(mapped, None)
    is_free = study.moved or part is None

    def place(side: int, box: np.ndarray) -> str:
        return measures.place_words(box)

    across = {"left", "right"} <= set(" ".join(_said(study, place)).split())
    if study.own or not study.spot.changed:
        yield from _stated(study, place, is_free or (mirrored and across))
    for anchor in _anchors(study, others):
        is_apart = is_free or anchor.moved or anchor.spot.part is None or mirrored
        if related := list(_stated(study, _relation_to(anchor), is_apart)):
            yield from related
            break
    if part and study.spot.changed and not study.own:
        yield from _displaced(study, is_mirrored)
    elif study.spot.origin == "thing":
        yield from _counted(study, tick)


def _displaced(study: Study, is_mirrored: bool) -> Iterator[Statement]:
    """How the same thing differs in place, outline or size, once one is laid over the other."""
    side, boxes = study.side, [box for n in (0, 1) if (box := study.box_in(n)) is not None]
    boxes[1 - side] = study.carried(boxes[1 - side], 1 - side)
    if found := measures.move_words(*map(study.scenes[side].corners, boxes)):
        facet, words = found
        if is_mirrored and "further left" in words:  # one's left is the other's right
            words = ("at another place",) * 2
        yield from (_statement(study, n, words[n], facet) for n in (0, 1))


def _said(study: Study, words: Words) -> list[str]:
    boxes = (study.box_in(side) if side in study.holders else None for side in (0, 1))
    return ["" if box is None else words(side, box) for side, box in enumerate(boxes)]


def _stated(study: Study, words: Words, may_differ: bool) -> Iterator[Statement]:
    """A place tells the works apart only if no thing of that name has it in the other."""
    said = _said(study, words)
    if not study.own and said[0] == said[1] != "":
        yield _statement(study, None, said[0], "place")
        return
    for side in study.own or ((0, 1) if may_differ and any(said) else ()):
        rivals = study.scenes[1 - side].detections.every(study.name_in(side))
        boxes = [box for score, box in rivals if score >= BARS.detector.seen]
        if not study.own:
            boxes.append(study.spot.boxes[1 - side])
        theirs = [words(1 - side, box) for box in boxes]
        if said[side] and (study.own or all(measures.exclude(said[side], one) for one in theirs)):
            yield _statement(study, side, said[side], "place")


def _statement(study: Study, side: int | None, words: str, facet: Facet) -> Statement:
    name = study.common if side is None else study.name_in(side)
    claim = "common" if side is None else ONLY[side]
    return Statement(f"{name} {words}", claim, facet, study.margins(name), True)


def _relation_to(anchor: Study) -> Words:
    def relation(side: int, box: np.ndarray) -> str:
        scene, its = anchor.scenes[side], anchor.box_in(side) if side in anchor.holders else None
        if its is None or box_overlap(box, its, np.minimum) > _APART:
            return ""
        way = measures.relation_words(scene.corners(box), scene.corners(its))
        return way and f"{way} {anchor.name_in(side)}"

    return relation


def _anchors(study: Study, others: Sequence[Study]) -> list[Study]:
    """The things of another kind that each of its works has, the nearest first."""

    def kinds(one: Study) -> set[str]:
        names = [one.name_in(side) for side in one.holders]
        is_thing = all(name and name not in BODY_PARTS and not is_scenery(name) for name in names)
        return set(map(kind_of, names)) if is_thing and (one.common or one.own) else set()

    anchors = [
        other
        for other in others
        if kinds(study) and kinds(other) and not kinds(study) & kinds(other)
        if set(study.holders) <= set(other.holders)
    ]
    own = study.spot.boxes[study.side]
    return sorted(anchors, key=lambda other: np.linalg.norm(other.spot.boxes[study.side] - own))


def _counted(study: Study, tick: Tick) -> Iterator[Statement]:
    counts = [_count(study, side, tick) if side in study.holders else 0 for side in (0, 1)]
    words = [f"(one of {_NUMBERS[n - 1]})" if n > 1 else "(the only one)" for n in counts]
    if max(counts) < 2 or not all(counts[side] for side in study.holders):
        return
    if counts[0] == counts[1]:
        yield _statement(study, None, words[0], "count")
    elif not study.is_copied:
        yield from (_statement(study, side, words[side], "count") for side in study.holders)


def _count(study: Study, side: int, tick: Tick) -> int:
    """Where the two models agree on it, and the detector is in no doubt of any; otherwise 0."""
    name, scene = study.name_in(side), study.scenes[side]
    article, _, noun = name.partition(" ")
    scores = [score for score, _ in scene.detections.every(name)]
    count = len(scores)
    if article not in ("a", "an") or not 1 <= count <= len(_NUMBERS):
        return 0
    if min(scores) < BARS.detector.seen:
        return 0
    describer = scene.toolkit.describer
    answers = [describer.tokens("", f"{number}.") for number in range(10)]
    prompt = Prompt(scene.canvas.work, COUNTING.format(noun))
    chances = np.exp(describer.score([(prompt, answers)], tick)[0])
    return count if chances[count] > _SURE_COUNT * chances.sum() else 0
