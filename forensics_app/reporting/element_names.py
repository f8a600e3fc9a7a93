"""What the window, the plates and the proposals call a found element."""

from collections.abc import Collection, Sequence

from forensics_app.records.elements import FoundElement, Presence
from forensics_app.records.ladder import Claim

SUBJECTS: dict[Claim, str] = {"common": "In both", "only_a": "In A alone", "only_b": "In B alone"}
CLOSEST = "These are only the most similar parts, and no match."

_PRESENCES: dict[Presence, str] = {
    "shared": "In both",
    "altered": "Altered",
    "only_a": "In A alone",
    "only_b": "In B alone",
}


def name_of(element: FoundElement, rejected: Collection[str] = ()) -> str:
    """The model's name for it is not used once the analyst has rejected that description."""
    is_false = any(d.id in rejected and d.text == element.name for d in element.descriptions)
    name = element.name if element.by_analyst or not is_false else ""
    if element.kind == "whole":
        return f"the whole, with {name}" if name else "the whole"
    return name or f"an unnamed {element.kind}"


def title_of(element: FoundElement, rejected: Collection[str] = ()) -> str:
    name = name_of(element, rejected)
    return name[0].upper() + name[1:]


def is_unmatched(element: FoundElement) -> bool:
    """Whether it has a place in each work, though no match joins them."""
    return element.paired == "closest" and bool(element.a and element.b)


def presence_of(element: FoundElement) -> str:
    return "Most similar parts" if is_unmatched(element) else _PRESENCES[element.standing]


def described(element: FoundElement, rejected: Collection[str] = ()) -> list[str]:
    """Such as "In both: a sun; a sun in a red sky.", for each subject of which anything is said."""
    kept = [one for one in element.descriptions if one.id not in rejected]
    return [
        f"{subject}: {'; '.join(texts)}."
        for claim, subject in SUBJECTS.items()
        if (texts := [one.text for one in kept if one.claim == claim])
    ]


def differences(elements: Sequence[FoundElement], rejected: Collection[str] = ()) -> list[str]:
    """Such as "In B alone: a sail (E4); lettering (E5).", for each kind that there is."""
    sentences = []
    for presence in "altered", "only_a", "only_b":
        alike = [e for e in elements if e.standing == presence and not is_unmatched(e)]
        if named := "; ".join(f"{name_of(e, rejected)} ({e.id})" for e in alike):
            sentences.append(f"{presence_of(alike[0])}: {named}.")
    return sentences
