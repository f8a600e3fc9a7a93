"""Other ways to ask the same questions. They are fixed, so no run can choose kind ones."""

from forensics_app.analysis.prompts import PairPrompts, distance_prompts, pair_prompts
from forensics_app.records.request import Focus, Settings
from forensics_app.records.work import Kind, Work

_Wordings = dict[Focus | None, tuple[tuple[str, str], tuple[str, str]]]

_PICTURE: _Wordings = {
    None: (
        ("Give a short description of {it}.", "This is a picture of"),
        ("What can be seen in {it}?", "One can see"),
    ),
    "content": (
        ("Leaving its style aside, what is the subject of {it}?", "The subject is"),
        ("Which things appear in {it}, however they are drawn?", "It depicts"),
    ),
    "style": (
        ("Leaving its subject aside, in what style is {it} made?", "It is made in"),
        ("What are the medium and manner of {it}?", "The technique is"),
    ),
    "composition": (
        ("What is the layout of {it}?", "The layout has"),
        ("Say where the main things are placed in {it}.", "It is arranged with"),
    ),
}
_SUBJECT = (
    ("Briefly, what is the subject of {it}?", "The subject is"),
    ("Say in a few words what {it} deals with.", "It deals with"),
)
_TEXT_OR_MIXED: _Wordings = {
    None: _SUBJECT,
    "content": _SUBJECT,
    "style": (
        ("Leaving its subject aside, what is the manner of {it}?", "Its manner is"),
        ("What is the tone of {it}?", "The tone is"),
    ),
    "composition": (
        ("How is {it} organized?", "It is organized as"),
        ("Say what parts {it} has, in order.", "It consists of"),
    ),
}

CHECKS: dict[Kind, tuple[str, ...]] = {
    "image": (
        "Can you see {} in this picture? Answer yes or no.",
        "Look at the image. Does it contain {}? Answer yes or no.",
        "Is it true that this picture depicts {}? Answer yes or no.",
    ),
    "text": (
        "Does this text refer to {}? Answer yes or no.",
        "Read the text. Does it speak of {}? Answer yes or no.",
        "Is there a mention of {} in this text? Answer yes or no.",
    ),
}


def worded_prompts(a: Work, b: Work, settings: Settings, wording: int) -> PairPrompts:
    """Wording 0 is the run's own; 1 and 2 are the others."""
    if not wording:
        return distance_prompts(a, b, settings)
    table = _PICTURE if a.kind == b.kind == "image" else _TEXT_OR_MIXED
    return pair_prompts(a, b, *table[settings.focus][wording - 1])
