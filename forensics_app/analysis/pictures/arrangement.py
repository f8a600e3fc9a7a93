"""What is measured of an element's arrangement: where it lies, how large it is, and how many."""

from collections.abc import Iterator, Sequence

import numpy as np

from forensics_app.analysis.descriptions.words import content_words
from forensics_app.analysis.parts import ONLY, Statement
from forensics_app.analysis.pictures import measures
from forensics_app.analysis.pictures.crops import corners_of
from forensics_app.analysis.pictures.naming import Study
from forensics_app.analysis.pictures.prompts import COUNTING
from forensics_app.analysis.pictures.spots import overlap
from forensics_app.analysis.pictures.things import Scene
from forensics_app.ccdae import geometry
from forensics_app.models.prompt import Prompt, Tick
from forensics_app.records.ladder import Facet

_NUMBERS = ("one", "two", "three", "four", "five", "six")
_LEAST_FIGURE = 0.03  # of a crop
_SURE_COUNT = 0.6  # the model's probability for the number that was measured

Scenes = tuple[Scene, Scene]


def arrangement(
    study: Study, others: Sequence[Study], scenes: Scenes, tick: Tick
) -> Iterator[Statement]:
    """Under a map, a thing's place differs only because the frame does, so that is left unsaid,
    but for one thing of a mirrored picture."""
    corners = _corners(study, scenes)
    part = study.spot.part
    first = next((other for other in others if other.is_copied and other.common), None)
    mirrored = study is first and part and np.linalg.det(part.warp.matrix[:2, :2]) < 0
    may_differ = study.moved or part is None
    if study.spot.origin != "cover" and not (study.is_setting and not study.own):
        places = [measures.place_words(corners[n] / scenes[n].canvas.size) for n in (0, 1)]
        across = {"left", "right"} <= set(" ".join(places).split())
        yield from _stated(study, places, "place", may_differ or bool(mirrored and across))
        if anchor := _anchor(study, others):
            its = _corners(anchor, scenes)
            ways = [measures.relation_words(corners[n], its[n]) for n in (0, 1)]
            relations = [way and f"{way} {anchor.common}" for way in ways]
            yield from _stated(study, relations, "place", may_differ or anchor.moved)
    if part and study.spot.changed and study.common and not study.own:
        yield from _shifted(study, corners, scenes)
    if study.spot.origin == "thing":
        counts = [_count(study, n, corners[n], scenes[n], tick) for n in (0, 1)]
        if max(counts) > 1:
            words = [
                f"(one of {_NUMBERS[n - 1]})" if n > 1 else "(the only one)" * n for n in counts
            ]
            yield from _stated(study, words, "count", not study.is_copied)


def _corners(study: Study, scenes: Scenes) -> list[np.ndarray]:
    places = study.spot.parts.a.place, study.spot.parts.b.place
    return [corners_of(scene.canvas, place) for scene, place in zip(scenes, places, strict=True)]


def _stated(
    study: Study, words: Sequence[str], facet: Facet, may_differ: bool
) -> Iterator[Statement]:
    """`words` holds what was measured on each side; empty where that is unclear."""
    if study.own:
        sides = [side for side in study.own if words[side]]
    elif not (study.common and all(words)):
        return
    elif words[0] == words[1]:
        yield Statement(
            f"{study.common} {words[0]}", "common", facet, study.margins(study.common), True
        )
        return
    else:  # "on the left" is true too of what is at the top left
        nested = any(
            set(one.split()[2:]) < set(other.split()) for one, other in (words, words[::-1])
        )
        sides = [0, 1] if may_differ and not (nested and facet == "place") else []
    for side in sides:
        name = study.name_in(side)
        yield Statement(f"{name} {words[side]}", ONLY[side], facet, study.margins(name), True)


def _anchor(study: Study, others: Sequence[Study]) -> Study | None:
    """The nearest other thing that both pictures have, and whose name means it alone."""
    names = [other.common for other in others]
    own_words = content_words(" ".join([study.common, *study.own.values()]))
    middle = np.mean(study.spot.parts.a.place.outline, axis=0)
    return min(
        (
            other
            for other in others
            if content_words(other.common) - own_words
            and not other.own
            and not (other.spot.origin == "cover" or other.is_setting)
            and names.count(other.common) == 1
            and overlap(other.spot.parts.a.place, study.spot.parts.a.place) < 0.5
        ),
        key=lambda other: np.linalg.norm(
            np.mean(other.spot.parts.a.place.outline, axis=0) - middle
        ),
        default=None,
    )


def _shifted(study: Study, corners: Sequence[np.ndarray], scenes: Scenes) -> Iterator[Statement]:
    """How the same thing differs in place and size, once B is laid over A."""
    assert study.spot.part
    on_a = corners[0], study.spot.part.warp.inverse().transform(corners[1])
    figures = [look.figure for look in study.looks]
    if min(figure.mean() for figure in figures) < _LEAST_FIGURE:
        if study.moved:
            gap = on_a[1].mean(axis=0) - on_a[0].mean(axis=0)
            yield from _stated(study, measures.shift_words(gap, 0) or ("", ""), "place", True)
        return
    areas, centres = [], []
    for (first, across, _, down), figure, outline in zip(on_a, figures, on_a, strict=True):
        y, x = (np.argwhere(figure).mean(axis=0) + 0.5) / figure.shape
        centres.append(first + x * (across - first) + y * (down - first))
        areas.append(figure.mean() * geometry.area(outline))
    sizes = None if study.moved else measures.size_words(*areas)
    if sizes and study.looks[0].figure_colour == study.looks[1].figure_colour:
        yield from _stated(study, sizes, "size", True)
    elif not sizes and (ways := measures.shift_words(centres[1] - centres[0], np.sqrt(max(areas)))):
        yield from _stated(study, ways, "place", True)


def _count(study: Study, side: int, corners: np.ndarray, scene: Scene, tick: Tick) -> int:
    """Where the patches and the model agree on it; otherwise 0."""
    article, _, noun = study.name_in(side).partition(" ")
    middle = corners.mean(axis=0)
    cells = study.spot.cells if side == study.spot.side else scene.cells_in((corners + middle) / 2)
    if article not in ("a", "an") or cells is None or not cells.any():
        return 0
    if not 1 <= (count := scene.count_like(cells)) <= len(_NUMBERS):
        return 0
    describer = scene.toolkit.describer
    answers = [describer.tokens("", f"{number}.") for number in range(10)]
    prompt = Prompt(scene.canvas.work, COUNTING.format(noun))
    chances = np.exp(describer.score([(prompt, answers)], tick)[0])
    return count if chances[count] > _SURE_COUNT * chances.sum() else 0
