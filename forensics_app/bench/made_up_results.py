"""Results with every part that a report prints, at their usual sizes. The numbers are random."""

import itertools
import random
from collections.abc import Sequence
from dataclasses import replace

from forensics_app.ccdae.controls import rank_among
from forensics_app.ccdae.curves import delta_curves, distance_of
from forensics_app.records.containment import Change, Containment, DirectedCurves, MatchedPart
from forensics_app.records.controls import Control, ControlRank
from forensics_app.records.elements import FoundElement, MatchedPair
from forensics_app.records.filtration import (
    EarlierWork,
    FilteredElement,
    FilteredPhrase,
    Filtration,
    Sighting,
)
from forensics_app.records.ladder import LETTERS, Claim, Description, Level
from forensics_app.records.measurement import Measurement, Sample
from forensics_app.records.regions import Outline, Place
from forensics_app.records.request import DEFAULT_MODEL, Request
from forensics_app.records.result import Comparison, ModelInfo, Provenance
from forensics_app.records.review import Element
from forensics_app.records.sensitivity import Band, Recheck, Rerun, Sensitivity
from forensics_app.records.work import WorkRef

_MODEL = ModelInfo(DEFAULT_MODEL, "0" * 64, "CPU", "float32")
_LEVELS, _SAMPLES, _RERUNS, _ELEMENTS = 6, 40, 4, 7
_QUALITIES = ("red", "pale", "tall", "distant", "striped", "broken", "narrow", "painted")
_THINGS = ("tower", "boat", "cliff", "lantern", "cloud", "harbour", "gull", "cottage")


class Maker:
    def __init__(self, seed: int) -> None:
        self._random = random.Random(seed)
        self._numbers = itertools.count(1)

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
        """With elements, a ladder, prior art, controls and reruns."""
        self._numbers = itertools.count(1)
        found = tuple(self._element(f"E{number + 1}") for number in range(_ELEMENTS))
        matched = tuple(
            MatchedPair(e.a, e.b, self._measurement()) for e in found[:3] if e.a and e.b
        )
        distance = sum(pair.measurement.distance for pair in matched) / len(matched)
        result = replace(
            self.hit(a, b),
            elements=found,
            matched=matched,
            matched_distance=distance,
            ladder=self._ladder([claim for element in found for claim in element.descriptions]),
            filtration=self._filtration(found, earlier),
        )
        distances = sorted(self._random.uniform(0.2, 2) for _ in controls)
        works = (
            Control(ref, matched_distance=d) for ref, d in zip(controls, distances, strict=True)
        )
        ranked = ControlRank(
            "0" * 64, "a folder", "", tuple(works), rank_among(distance, distances)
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

    def _element(self, identifier: str) -> FoundElement:
        thing = self._random.choice(_THINGS)
        qualities = self._random.sample(_QUALITIES, 4)
        claims = [self._description("common", f"a {thing}", (identifier,))]
        kinds: tuple[Claim, ...] = ("common", "common", "only_a", "only_b")
        claims += [
            self._description(kind, f"a {quality} {thing}", (identifier,))
            for kind, quality in zip(kinds[: self._random.randint(1, 4)], qualities, strict=False)
        ]
        return FoundElement(
            identifier,
            f"a {thing}",
            "altered" if len(claims) > 3 else "shared",
            Place(self._outline()),
            Place(self._outline()),
            tuple(claims),
            delta_b_to_a=self._random.uniform(0, 0.3),
            delta_a_to_b=self._random.uniform(0, 0.9),
        )

    def _description(self, kind: Claim, text: str, elements: tuple[str, ...]) -> Description:
        fits = self._random.uniform(2, 9), self._random.uniform(2, 9)
        identifier, atoms = f"{LETTERS[kind]}{next(self._numbers)}", tuple(text.split(", "))
        made = Description(identifier, text, 11.0 * len(atoms), *fits, 3, 3, atoms)
        return replace(made, elements=elements)

    def _ladder(self, claims: Sequence[Description]) -> tuple[Level, ...]:
        def listed(kind: Claim, length: int) -> Description | None:
            held = [claim for claim in claims if claim.claim == kind][:length]
            if len(held) < 2:
                return held[0] if held else None
            elements = tuple(dict.fromkeys(claim.elements[0] for claim in held))
            return self._description(kind, ", ".join(claim.text for claim in held), elements)

        return tuple(
            Level(
                12.0 * level,
                level + self._random.random(),
                level + self._random.random(),
                *(listed(kind, level) for kind in LETTERS),
            )
            for level in range(1, _LEVELS + 1)
        )

    def _filtration(self, found: Sequence[FoundElement], earlier: Sequence[WorkRef]) -> Filtration:
        """An earlier work shows the idea of each element, and none of its detail."""
        phrases, fates = [], []
        for element in found:
            place = Place(self._outline())
            seen = tuple(Sighting(n, ref.name, 4, place=place) for n, ref in enumerate(earlier[:3]))
            idea, detail = element.descriptions[:2]
            phrases.append(FilteredPhrase(idea, "common", "content", "struck", seen))
            phrases.append(FilteredPhrase(detail, "common", "content", "survives"))
            fates.append(FilteredElement(element.id, "survives", seen))
        dated = tuple(EarlierWork(ref, "1990", "before") for ref in earlier)
        ladder = self._ladder([phrase.description for phrase in phrases[1::2]])
        return Filtration(dated, "2020", ladder, tuple(phrases), elements=tuple(fates))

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
