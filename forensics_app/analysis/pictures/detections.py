"""The things in a picture that a person would point at, and where the one of any name lies.

A box is left, top, right and bottom, in fractions of the canvas.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy.special import expit

from forensics_app.analysis.descriptions.checker import Checker
from forensics_app.analysis.method import BARS
from forensics_app.analysis.pictures.canvas import Canvas
from forensics_app.analysis.pictures.features import boxes_of, noun_vectors
from forensics_app.analysis.pictures.nouns import NOUNS, USUAL
from forensics_app.ccdae.geometry import box_area, box_overlap, resized, share_of_box, unit
from forensics_app.models.prompt import no_tick
from forensics_app.models.toolkit import Toolkit

_SMALLEST, _LARGEST = 0.0008, 0.85  # of the canvas
_ONE_THING = 0.45  # the overlap of two boxes around it
_SAME_BOX = 0.62
_MOST_HIDDEN = 0.3
_MOST_ASKED = 12
_VOUCHED = 0.5  # of a noun's best score: the yes is to that thing, and to no far fainter one
_MOST_RAISED = 12.0
_SMALL, _LEAST_IF_SMALL = 0.04, 0.7
_OF_THE_BEST = 0.3  # a second thing of one name scores at least this much of the first


@dataclass(frozen=True, eq=False)
class Thing:
    box: np.ndarray
    score: float
    noun: str  # the likeliest
    vector: np.ndarray  # of unit length


class Detections:
    def __init__(self, canvas: Canvas, toolkit: Toolkit) -> None:
        found, hidden = boxes_of(canvas, toolkit), resized(canvas.hidden.astype(float), (64, 64))
        shown = [share_of_box(hidden, box) <= _MOST_HIDDEN for box in found["edges"]]
        self._toolkit = toolkit
        self.boxes, self._offsets, self._vectors = (
            found[key][shown].astype(np.float32) for key in ("edges", "offsets", "vectors")
        )
        self.of_nouns = self._scored(noun_vectors(toolkit))  # boxes × NOUNS
        self._scores = dict(zip(NOUNS, self.of_nouns.T, strict=True))

    @cached_property
    def things(self) -> list[Thing]:
        """The surest first. A part is a thing too, as a hat is besides its wearer."""
        return self.things_by(self.of_nouns)

    def things_by(self, scores: np.ndarray) -> list[Thing]:
        """From scores that are laid out as `of_nouns` is."""
        areas = box_area(self.boxes)
        best = scores.max(axis=1) * ((areas > _SMALLEST) & (areas < _LARGEST))
        return [
            Thing(
                self.boxes[n],
                float(best[n]),
                NOUNS[scores[n].argmax()],
                unit(self._vectors[n]),
            )
            for n in self._apart(best, BARS.detector.faint)
        ]

    def ask(self, names: Sequence[str]) -> None:
        """Asking for many at once is faster."""
        if new := sorted(set(names) - set(self._scores)):
            scores = self._scored(self._toolkit.detector.phrases(new))
            self._scores.update(zip(new, scores.T, strict=True))

    def find(self, name: str, among: np.ndarray | bool = True) -> tuple[float, np.ndarray]:
        """The best score for a name, and its box. `among` is true of the `boxes` to consider."""
        self.ask([name])
        scores = np.r_[self._scores[name] * among, 0]
        return float(scores.max()), np.r_[self.boxes, [[0, 0, 1, 1]]][scores.argmax()]

    def every(self, name: str) -> list[tuple[float, np.ndarray]]:
        """Each separate thing that may have this name, the surest first."""
        least = max(BARS.detector.faint, _OF_THE_BEST * self.find(name)[0])
        scores = self._scores[name]
        return [(float(scores[n]), self.boxes[n]) for n in self._apart(scores, least)]

    def nouns_of(self, among: np.ndarray, most: int) -> list[str]:
        """What some of the `boxes` may hold, the likeliest first."""
        scores = self.of_nouns[among].max(axis=0, initial=0)
        best = np.argsort(-scores, kind="stable")[:most]
        return [NOUNS[n] for n in best if scores[n] >= BARS.detector.trace]

    def likeness_at(self, thing: Thing, box: np.ndarray) -> float:
        """Of a thing from another picture to what fills this box here."""
        vectors = self._vectors[box_overlap(self.boxes, box) > _SAME_BOX]
        return float((vectors @ thing.vector / np.linalg.norm(vectors, axis=1)).max(initial=0))

    def _scored(self, phrases: np.ndarray) -> np.ndarray:
        return np.asarray(expit(self._vectors @ phrases.T + self._offsets[:, None]))

    def _apart(self, scores: np.ndarray, least: float) -> list[int]:
        """Non-maximum suppression."""
        kept: list[int] = []
        for n in np.argsort(-scores, kind="stable")[: (scores >= least).sum()].tolist():
            if (box_overlap(self.boxes[kept], self.boxes[n]) < _ONE_THING).all():
                kept.append(n)
        return kept


def confirmed_things(detections: Detections, whole: Checker) -> list[Thing]:
    """The things, with each score raised or lowered by what the description model says of its noun.

    The detector sees camels in a haystack, and scores a painted bridge low. A no counts little
    against a small thing, which the description model misses in a whole picture.
    """
    scores, areas, bars = detections.of_nouns, box_area(detections.boxes), BARS.describer
    worth = (scores * (areas[:, None] < _LARGEST) * areas[:, None] ** 0.25).max(axis=0, initial=0)
    asked = {NOUNS[n] for n in np.argsort(-worth, kind="stable")[:_MOST_ASKED]} | set(USUAL)
    best = scores.max(axis=0, initial=0)
    asked &= {noun for noun, score in zip(NOUNS, best, strict=True) if score >= BARS.detector.trace}
    whole.ask([(noun, 0) for noun in asked], no_tick)
    margins = np.array([whole.margin(n, 0) if n in asked else bars.doubtful for n in NOUNS])
    weights = _MOST_RAISED ** ((margins - bars.second_view) / bars.changed_gap).clip(-1, 1)
    weights = np.where(scores >= _VOUCHED * best, weights, np.minimum(weights, 1))
    weights[areas < _SMALL] = weights[areas < _SMALL].clip(_LEAST_IF_SMALL)
    return detections.things_by(scores * weights)
