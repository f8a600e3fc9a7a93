"""Results with every part that a report prints, at their usual sizes. The numbers are random."""

import random
from collections.abc import Sequence
from dataclasses import replace

from forensics_app.ccdae.controls import rank_among
from forensics_app.ccdae.curves import delta_curves, distance_of
from forensics_app.records.containment import Change, Containment, DirectedCurves, MatchedPart
from forensics_app.records.controls import Control, ControlRank
from forensics_app.records.filtration import EarlierWork, FilteredPhrase, Filtration, Sighting
from forensics_app.records.ladder import Description, Level
from forensics_app.records.measurement import Measurement, Sample
from forensics_app.records.regions import Outline, Place
from forensics_app.records.request import DEFAULT_MODEL, Request
from forensics_app.records.result import Comparison, ModelInfo, Provenance
from forensics_app.records.review import Element
from forensics_app.records.sensitivity import Band, Recheck, Rerun, Sensitivity
from forensics_app.records.work import WorkRef

_MODEL = ModelInfo(DEFAULT_MODEL, "0" * 64, "CPU", "float32")
_LEVELS, _SAMPLES, _RERUNS, _PHRASES, _ELEMENTS = 6, 40, 4, 12, 6
_QUALITIES = ("red", "pale", "tall", "distant", "striped", "broken", "narrow", "painted")
_THINGS = ("tower", "boat", "cliff", "lantern", "cloud", "harbour", "gull", "cottage")


class Maker:
    def __init__(self, seed: int) -> None:
        self._random = random.Random(seed)

    def hit(self, a: WorkRef, b: WorkRef) -> Comparison:
        """As a search gives it: a distance, and a reproduction of A in B."""
        measurement = self._measurement()
        capacity = measurement.curves.capacity
        changes = tuple(Change("altered", self._outline(), self._outline()) for _ in range(3))
        whole, middle = _corners(0, 0, 1), _corners(0.2, 0.2, 0.6)
        affine = (0.6, 0.0, 0.2, 0.0, 0.6, 0.2)
        part = MatchedPart("reproduction", whole, middle, affine, "60% of the size", 200, changes)
        low, high = self._random.uniform(0.1, 0.3), self._random.uniform(0.7, 1)
        curves = DirectedCurves(capacity, _scaled(capacity, low), _scaled(capacity, high))
        found = Containment("a_in_b", "They agree.", "reproduction", 1.0, 0.36, curves, (part,))
        return Comparison(Provenance(a, b, Request(), _MODEL), measurement, containment=found)

    def comparison(
        self, a: WorkRef, b: WorkRef, earlier: Sequence[WorkRef], controls: Sequence[WorkRef]
    ) -> Comparison:
        """With a ladder, prior art, controls and reruns."""
        result = replace(self.hit(a, b), ladder=self._ladder(1))
        result = replace(result, filtration=self._filtration(earlier))
        assert result.measurement
        distances = sorted(self._random.uniform(0.2, 2) for _ in controls)
        rank = rank_among(result.measurement.distance, distances)
        ranked = ControlRank(
            "0" * 64, "a folder", "", tuple(map(Control, controls, distances)), rank
        )
        return replace(result, controls=ranked, sensitivity=self._sensitivity(result))

    def elements(self) -> tuple[Element, ...]:
        places = ((Place(self._outline()), Place(self._outline())) for _ in range(_ELEMENTS))
        return tuple(Element(self._words(1), "shared", self._words(6), a, b) for a, b in places)

    def _words(self, phrases: int) -> str:
        choose = self._random.choice
        return " and ".join(f"a {choose(_QUALITIES)} {choose(_THINGS)}" for _ in range(phrases))

    def _outline(self) -> Outline:
        return _corners(self._random.uniform(0.2, 0.6), self._random.uniform(0.2, 0.6), 0.15)

    def _measurement(self) -> Measurement:
        fit = self._random.gauss
        samples = tuple(Sample(self._words(4), fit(0, 1), fit(0, 1)) for _ in range(_SAMPLES))
        curves = delta_curves([s.fit_a for s in samples], [s.fit_b for s in samples], 1, "standard")
        return Measurement(distance_of(curves), 1, curves, samples)

    def _description(self, identifier: str, phrases: int) -> Description:
        fit_a, fit_b = self._random.uniform(2, 9), self._random.uniform(2, 9)
        return Description(identifier, self._words(phrases), 11.0 * phrases, fit_a, fit_b, 3, 3)

    def _ladder(self, first: int) -> tuple[Level, ...]:
        return tuple(
            Level(
                12.0 * (level + 1),
                level + self._random.random(),
                level + self._random.random(),
                *(self._description(f"{side}{first + level}", level // 2 + 1) for side in "CAB"),
            )
            for level in range(_LEVELS)
        )

    def _filtration(self, earlier: Sequence[WorkRef]) -> Filtration:
        phrases = tuple(
            FilteredPhrase(
                self._description(f"C{2 * _LEVELS + 1 + number}", 1),
                "common",
                "content",
                "struck" if number % 2 else "survives",
                tuple(Sighting(n, ref.name, 4) for n, ref in enumerate(earlier[:3]) if number % 2),
            )
            for number in range(_PHRASES)
        )
        dated = tuple(EarlierWork(ref, "1990", "before") for ref in earlier)
        return Filtration(dated, "2020", self._ladder(_LEVELS + 1), phrases)

    def _sensitivity(self, result: Comparison) -> Sensitivity:
        assert result.measurement
        distance, curves = result.measurement.distance, result.measurement.curves
        reruns = (
            Rerun(n, 0, "Describe it.", self._measurement(), "a_in_b") for n in range(_RERUNS)
        )
        of_a, of_b = (
            Band(_scaled(deltas, 0.8), _scaled(deltas, 1.2))
            for deltas in (curves.delta_b_to_a, curves.delta_a_to_b)
        )
        rechecks = (Recheck(one.id, one.text, (3.0,), (3.0,), 1, True) for one in result.cited())
        return replace(
            Sensitivity(tuple(reruns), (distance * 0.8, distance * 1.2), of_a, of_b),
            finding_held=True,
            checks=("Is there <h>?",),
            descriptions=tuple(rechecks),
        )


def _corners(left: float, top: float, side: float) -> Outline:
    return (left, top), (left + side, top), (left + side, top + side), (left, top + side)


def _scaled(values: Sequence[float], factor: float) -> tuple[float, ...]:
    return tuple(value * factor for value in values)
