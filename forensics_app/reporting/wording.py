"""Plain sentences for a result, shared by the report, the window and the terminal.

Each is true of every result that it can be given. None says who took what from whom. Where a
run has marks, pass them: a finding and its shares then speak of the regions that were compared.
"""

from collections import Counter
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass, replace

from forensics_app.records.alignment import Alignment
from forensics_app.records.containment import LEADS, Containment, Finding, Match
from forensics_app.records.ladder import Description, Level
from forensics_app.records.measurement import Measurement
from forensics_app.records.regions import Marks
from forensics_app.records.result import Comparison
from forensics_app.records.review import Verdict

STYLE_MARK = "†"
STYLE_NOTE = (
    f"A dagger ({STYLE_MARK}) marks a claim about style or medium, the kind that the model most "
    "often gets wrong."
)


@dataclass(frozen=True)
class Resemblance:
    """The words for a match that independent works show too, and that is never containment."""

    label: str  # in place of the finding's
    phrase: str  # follows "The analysis finds"
    strength: str  # what ranks it among controls
    strength_format: str


@dataclass(frozen=True)
class MatchWording:
    """All that is said of one kind of match."""

    name: str
    evidence: str  # a clause in everyday words
    meaning: str  # what it shows, and what it does not
    resemblance: Resemblance | None = None


MATCHES: dict[Match, MatchWording] = {
    "reproduction": MatchWording(
        "reproduction",
        "fine details agree point for point",
        "The match is a reproduction in the technical sense: fine details agree point for point, "
        "as they do when two pictures come from one image. It does not show which came first.",
    ),
    "contours": MatchWording(
        "the same contours",
        "the lines run in the same places, though the surface differs",
        "The match is one of contours: the lines of both pictures run in the same places, though "
        "the surface differs, as they do when one is traced, redrawn or regenerated from the "
        "other. It does not show which came first, or rule out a common source.",
    ),
    "scene": MatchWording(
        "one scene",
        "they appear to show one scene from two viewpoints",
        "The pictures appear to show one real place or object from two viewpoints. Independent "
        "photographs of it match in this way.",
    ),
    "layout": MatchWording(
        "similar layout",
        "like things lie in like places",
        "The likeness is one of layout: like things lie in like places. Independent "
        "works on one subject can share a layout.",
        Resemblance(
            label="Similar layout",
            phrase="a similar layout",
            strength="Patches in place",
            strength_format="g",
        ),
    ),
    "wording": MatchWording(
        "the same words",
        "runs of the same words occur in both",
        "The match is one of wording: runs of the same words occur in both texts. It does not "
        "show which came first, or rule out a common source.",
    ),
    "paraphrase": MatchWording(
        "close paraphrase",
        "passages say nearly the same thing in other words",
        "The match is one of close paraphrase: passages say nearly the same thing in other words. "
        "It does not show which came first, or rule out a common source.",
    ),
    "translation": MatchWording(
        "a translation",
        "sentence after sentence says the same thing in another language",
        "The match is one of translation: sentence after sentence says the same thing in another "
        "language. It does not show which came first, or rule out a common source.",
    ),
    "events": MatchWording(
        "the same events in the same order",
        "like events come in the same order",
        "The likeness is one of events: passages about like events come in the same order, in any "
        "words. Independent tellings of one story can share its order.",
        Resemblance(
            label="Same events, same order",
            phrase="the same events in the same order",
            strength="Order of events",
            strength_format=".2f",
        ),
    ),
}
MATCH_NAMES = {match: words.name for match, words in MATCHES.items()}

CHANGE_MEANINGS = {
    "omitted": "in A, and not in B",
    "added": "in B, and not in A",
    "altered": "in both, but different",
}

LINE_KEY = (
    "Heavy black lines are in both pictures, fine blue ones in A alone, and fine orange ones in B "
    "alone. Some always agree by chance."
)

DISTANCE_KEY = (
    "At 0, what describes one describes the other as well; more means less alike. It has no "
    "threshold."
)

UNMARKED = Marks()

_LABELS: dict[Finding, str] = {
    "a_in_b": "{a} is contained in {b}",
    "b_in_a": "{b} is contained in {a}",
    "same": "{a} and {b} match as wholes",
    "partial": "{a} and {b} share a part",
    "none": "No containment found",
    "indeterminate": "Indeterminate",
    "not_applicable": "Not applicable",
}
_SENTENCES: dict[Finding, str] = {
    "a_in_b": "The analysis finds {a} contained in {b}.",
    "b_in_a": "The analysis finds {b} contained in {a}.",
    "same": "The analysis finds that {a} and {b} match each other as wholes.",
    "partial": "The analysis finds that {a} and {b} share a part; neither contains the other.",
    "none": "The analysis finds neither {a} nor {b} contained in the other.",
    "indeterminate": "The analysis cannot tell whether {a} or {b} is contained in the other.",
    "not_applicable": "The analysis makes no finding on containment.",
}
_EXTENTS: dict[Finding, str] = {
    "a_in_b": "{a} and in a part of {b}",
    "b_in_a": "{b} and in a part of {a}",
    "same": "{a} and in {b}",
    "partial": "a part of {a} and in a part of {b}",
}


def percent(share: float) -> str:
    """Formats a share to the nearest point, but never rounds it to nothing or to everything."""
    if 0 < share <= 0.005:
        return "under 1%"
    if 0.995 <= share < 1:
        return "over 99%"
    return f"{share:.0%}"


def count(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def series(items: Iterable[str], most: int | None = None) -> str:
    """Joins items as "a, b and c", or past `most` as "a, b and 7 more"."""
    named = list(items)
    if most is not None and len(named) > most:
        named[most:] = [f"{len(named) - most:,} more"]
    *others, last = named or [""]
    return f"{', '.join(others)} and {last}" if others else last


def is_match(containment: Containment) -> bool:
    """Whether the finding is a positive one. An indeterminate result may hold parts too."""
    return containment.finding in _EXTENTS


def is_lead(containment: Containment) -> bool:
    """Whether it found only a likeness that independent works show too."""
    return containment.finding == "indeterminate" and containment.match in LEADS


def is_named(containment: Containment) -> bool:
    """Whether the kind of match stands: a firm one or a lead, but not one that was withheld."""
    return is_match(containment) or is_lead(containment)


def resemblance(containment: Containment) -> Resemblance | None:
    """The words for a lead to which method 1 gave a finding; None for any other result."""
    match = containment.match
    return MATCHES[match].resemblance if match and is_match(containment) else None


def is_resemblance(containment: Containment) -> bool:
    return resemblance(containment) is not None


def _named(template: str, marks: Marks) -> str:
    return template.format(
        a="A’s region" if marks.a.region else "A", b="B’s region" if marks.b.region else "B"
    )


def finding_label(containment: Containment, marks: Marks = UNMARKED) -> str:
    if words := resemblance(containment):
        return words.label
    if containment.match and is_lead(containment):
        return f"{_LABELS['indeterminate']}: {MATCH_NAMES[containment.match]}"
    return _named(_LABELS[containment.finding], marks)


def finding_sentence(containment: Containment, marks: Marks = UNMARKED) -> str:
    if words := resemblance(containment):
        extent = _EXTENTS[containment.finding]
        return _named(f"The analysis finds {words.phrase} in {extent}.", marks)
    return _named(_SENTENCES[containment.finding], marks)


def match_sentence(containment: Containment) -> str:
    """What the kind of match does and does not mean. Empty where none stands."""
    match = containment.match
    return MATCHES[match].meaning if match and is_named(containment) else ""


def share_bases(containment: Containment, marks: Marks = UNMARKED) -> tuple[str, ...]:
    """What A's share is a share of, and what B's is."""
    whole = "area" if containment.alignment is None else "compared words"
    return tuple(
        f"{letter}’s {'marked region' if work.region else whole}"
        for letter, work in (("A", marks.a), ("B", marks.b))
    )


def plain_finding(containment: Containment, marks: Marks = UNMARKED) -> str:
    """The finding in one sentence, with what it rests on and how much of each work it covers."""
    sentence = finding_sentence(containment, marks).removesuffix(".")
    if not (containment.match and is_named(containment)):
        return f"{sentence}."
    base_a, base_b = share_bases(containment, marks)
    pages = {"A": containment.page_a, "B": containment.page_b}
    on = [f"page {page} of {letter}" for letter, page in pages.items() if page]
    return (
        f"{sentence}: {MATCHES[containment.match].evidence}, over "
        f"{percent(containment.share_of_a)} of {base_a} and {percent(containment.share_of_b)} of "
        f"{base_b}{f' ({series(on)})' if on else ''}."
    )


def share_sentence(containment: Containment, marks: Marks = UNMARKED) -> str:
    """Says how much of each work the match covers. Empty where nothing matched."""
    if not (containment.share_of_a or containment.share_of_b):
        return ""
    subject = "The match" if is_match(containment) else "What was located, short of a finding,"
    base_a, base_b = share_bases(containment, marks)
    return (
        f"{subject} covers {percent(containment.share_of_a)} of {base_a} and "
        f"{percent(containment.share_of_b)} of {base_b}."
    )


def coverage_sentences(alignment: Alignment) -> list[str]:
    """The share of each text that each kind of likeness accounts for."""
    sentences = [
        f"Passages with {MATCH_NAMES[covered.likeness]} cover {percent(covered.share_of_a)} of A’s "
        f"compared words and {percent(covered.share_of_b)} of B’s."
        for covered in alignment.coverage
    ]
    return [*sentences, "These kinds can overlap."] if len(sentences) > 1 else sentences


def distance_sentence(measurement: Measurement) -> str:
    return (
        f"The conceptual distance is {measurement.distance:.2f}, where 0 means that each work’s "
        "descriptions fit the other as well as its own do, and more means less alike."
    )


def distances_sentence(result: Comparison) -> str:
    """Gives the matched distance and then the whole works', where the run has them."""
    whole = result.measurement.distance if result.measurement else None
    measured = [
        f"{distance:.2f} between {between}"
        for distance, between in (
            (result.matched_distance, _matched_parts(result)),
            (whole, "the whole works"),
        )
        if distance is not None
    ]
    return f"The conceptual distance is {', and '.join(measured)}." if measured else ""


def _matched_parts(result: Comparison) -> str:
    is_closest = any(pair.paired == "closest" for pair in result.matched)
    return "the most similar parts" if is_closest else "the parts that correspond"


def delta_names(a: str = "A", b: str = "B") -> tuple[str, str]:
    """What Δ B→A and Δ A→B measure."""
    return (
        f"What {a} has that {b}’s descriptions miss",
        f"What {b} has that {a}’s descriptions miss",
    )


def is_style_claim(description: Description) -> bool:
    return "style" in description.aspects


def identifier(description: Description) -> str:
    """The identifier, marked if the description makes a claim about style."""
    return description.id + STYLE_MARK if is_style_claim(description) else description.id


def citation(description: Description) -> str:
    return f"{identifier(description)}, “{description.text}”"


def descriptions_at(level: Level) -> tuple[Description | None, ...]:
    return level.common, level.only_a, level.only_b


_SUBJECTS = ("both works", "A alone", "B alone")


def ladder_summary(ladder: Sequence[Level], rejected: Collection[str] = ()) -> list[str]:
    """The fullest description of both works, of A alone and of B alone, a sentence each."""
    sentences = []
    for place, subject in enumerate(_SUBJECTS):
        cited = [found for level in ladder if (found := descriptions_at(level)[place])]
        if kept := [description for description in cited if description.id not in rejected]:
            fullest = max(kept, key=lambda description: description.complexity)
            which = subject if kept == cited else f"{subject} that was not rejected"
            sentences.append(f"The fullest description of {which} is {citation(fullest)}.")
        elif cited:
            sentences.append(f"The analyst rejected every description of {subject}.")
        else:
            sentences.append(f"No description of {subject} qualifies at any level.")
    return sentences


def without(ladder: Sequence[Level], rejected: Collection[str]) -> list[Level]:
    """The ladder with an empty place for each rejected description. Its Δs stay as measured."""

    def kept(description: Description | None) -> Description | None:
        return None if description and description.id in rejected else description

    return [
        replace(at, common=kept(at.common), only_a=kept(at.only_a), only_b=kept(at.only_b))
        for at in ladder
    ]


def tally_sentence(verdicts: Iterable[Verdict | None]) -> str:
    """Counts the analyst's verdicts, with None for an unreviewed one. Empty without any."""
    tally = Counter(verdicts)
    if tally[None] == tally.total():
        return "The analyst has not checked them." if tally else ""
    done = f"confirmed {tally['confirmed']:,} and rejected {tally['rejected'] or 'none'}"
    left = f", and has yet to check {tally[None]:,}" if tally[None] else ""
    return f"Of the {tally.total():,} cited, the analyst {done}{left}."
