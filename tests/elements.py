"""Hand-made elements, and the ladders that list their claims, for the works of `builders`."""

from dataclasses import replace

from forensics_app.records.elements import FoundElement, MatchedPair
from forensics_app.records.ladder import LETTERS, Description, Level
from forensics_app.records.regions import Place, Span
from tests import builders

BUDGETS = (12.0, 20.0, 32.0, 50.0, 80.0, 120.0)


def _in_print(*box):
    return Place(builders.outline(*box))


def _in_poster(left, top, right, bottom):
    """The same part of the mirrored print, so its first corner is the poster's top right."""
    corners = builders.outline(left, top, right, bottom)
    return Place(tuple((0.9 - 0.8 * x, 0.3 + 0.45 * y) for x, y in corners))


def _both(*box):
    return _in_print(*box), _in_poster(*box)


def _element(id, standing, places, deltas, *claims, **fields):
    """A claim is its identifier, facet and text. The first names the element."""
    described = tuple(
        replace(
            builders.description(key, text, 5.0 + 2.2 * len(text.split())),
            aspects=("composition" if facet == "place" else "content",),
            elements=(id,),
            facet=facet,
            measured=facet in ("colour", "place"),
        )
        for key, facet, text in claims
    )
    name = claims[0][2] if claims else ""
    delta_b_to_a, delta_a_to_b = deltas
    found = FoundElement(id, name, standing, *places, described, **fields)
    return replace(found, delta_b_to_a=delta_b_to_a, delta_a_to_b=delta_a_to_b)


def of_pictures():
    """One of each standing, one that is only the closest part, and one without a name."""
    sail, sea = _in_poster(0.7, 0.52, 0.88, 0.8), _in_print(0.7, 0.52, 0.88, 0.8)
    rocks = _both(0.0, 0.82, 0.3, 1.0)
    return (
        _element(
            "E1",
            "shared",
            _both(0.12, 0.1, 0.36, 0.62),
            (0.03, 0.04),
            ("C1", "idea", "a lighthouse"),
            ("C2", "colour", "a white and yellow lighthouse"),
            ("C3", "detail", "a lighthouse with a square lamp on top"),
            ("C4", "detail", "a lighthouse with a tapering tower"),
            ("A1", "place", "a lighthouse on the left"),
            ("B1", "place", "a lighthouse on the right"),
        ),
        _element(
            "E2",
            "shared",
            _both(0.0, 0.56, 0.56, 1.0),
            (0.05, 0.02),
            ("C5", "idea", "a cliff"),
            ("C6", "colour", "a dark brown cliff"),
        ),
        _element(
            "E3",
            "altered",
            _both(0.65, 0.12, 0.87, 0.41),
            (0.19, 0.24),
            ("C7", "idea", "a sun"),
            ("C8", "detail", "a sun in a red sky"),
            ("A2", "colour", "a pale yellow sun"),
            ("B2", "colour", "a cream sun"),
        ),
        _element(
            "E4",
            "only_b",
            (None, sail),
            (0.21, 0.88),
            ("B3", "idea", "a sail"),
            ("B4", "colour", "a white sail"),
            compared_with=sea,
        ),
        _element(
            "E5",
            "only_b",
            (None, Place(builders.outline(0.08, 0.1, 0.92, 0.21))),
            (0.34, 1.12),
            ("B5", "idea", "lettering"),
            ("B6", "colour", "blue lettering"),
            compared_with=_in_print(0.1, 0.0, 0.9, 0.2),
            paired="closest",
        ),
        _element(
            "E6",
            "only_a",
            (rocks[0], None),
            (0.47, 0.15),
            ("A3", "idea", "rocks"),
            compared_with=rocks[1],
        ),
        _element("E7", "shared", _both(0.4, 0.6, 0.68, 0.9), (None, None)),
    )


def of_texts():
    wording, paraphrase = (
        tuple(Place(span=p.span, citation=p.citation, text=p.text) for p in (pair.a, pair.b))
        for pair in builders.alignment().pairs
    )
    town = Place(span=Span(11, 63), citation="line 1", text=builders.RETELLING[11:63])
    return (
        _element(
            "E1",
            "shared",
            wording,
            (0.06, 0.09),
            ("C1", "idea", "a lamp being lit"),
            ("C2", "detail", "brass clockwork that is wound"),
            ("B1", "detail", "a bay"),
            kind="passage",
        ),
        _element(
            "E2",
            "altered",
            paraphrase,
            (0.28, 0.22),
            ("C3", "idea", "a boat in danger at night"),
            ("A1", "detail", "a bell"),
            kind="event",
        ),
        _element(
            "E3",
            "only_b",
            (None, town),
            (0.4, 0.93),
            ("B2", "idea", "a harbour town in winter"),
            kind="passage",
            paired="closest",
            compared_with=wording[0],
        ),
    )


def ladder(claims, first=20):
    """Each level lists as many claims of each kind as its budget holds, the simplest first."""
    known = {claim.text: claim for claim in claims}

    def listed(kind, budget):
        held = []
        for claim in sorted(claims, key=lambda claim: claim.complexity):
            if claim.claim == kind and claim.complexity + sum(c.complexity for c in held) <= budget:
                held.append(claim)
        if not held:
            return None
        atoms, sign = tuple(claim.text for claim in held), LETTERS[kind]
        totals = ("complexity", "total_fit_a", "total_fit_b")
        made = Description(
            f"{sign}{first + len(known)}",
            ", ".join(atoms),
            *(sum(getattr(claim, name) for claim in held) for name in totals),
            held[0].margin_a,
            held[0].margin_b,
            atoms,
            ("content",),
            elements=tuple(dict.fromkeys(id for claim in held for id in claim.elements)),
        )
        return known.setdefault(made.text, made)

    return tuple(
        Level(budget, 1.4 * n, 1.2 + 3.1 * n, *(listed(kind, budget) for kind in LETTERS))
        for n, budget in enumerate(BUDGETS)
    )


def added_to(result):
    """A result of `builders.comparison`, with elements, their ladder and the matched distance."""
    found = of_pictures() if result.provenance.a.kind == "image" else of_texts()
    containment = result.containment
    if containment and containment.finding == "none":
        found = tuple(replace(element, paired="closest") for element in found)
    if containment and containment.alignment:
        pairs = tuple(replace(pair, explanation=None) for pair in containment.alignment.pairs)
        containment = replace(containment, alignment=replace(containment.alignment, pairs=pairs))
    measured = replace(builders.measurement(), distance=0.12)
    return replace(
        result,
        elements=found,
        ladder=ladder([claim for element in found for claim in element.descriptions]),
        containment=containment,
        matched_distance=0.12,
        matched=tuple(MatchedPair(e.a, e.b, measured, e.paired) for e in found[:2]),
    )


def comparison(a=None, b=None, **choices):
    return added_to(builders.comparison(a, b, **choices))


def cited(a=None, b=None, **choices):
    plain = builders.cited(a, b, **choices)
    return replace(plain, result=added_to(plain.result))
