"""The questions from which the ladder is built.

One question would let a picture's medium crowd out its subject, so atoms are drawn with several.
"""

from dataclasses import dataclass

from forensics_app.analysis.prompts import ABOUT, PairPrompts, pair_prompts
from forensics_app.models.prompt import Prompt
from forensics_app.records.request import Focus, Settings
from forensics_app.records.work import Kind, Work


@dataclass(frozen=True)
class Question:
    text: str
    opening: str
    place: str = ""  # where its answers lie, as in "a boat | in the foreground"
    joint: bool = False  # it is also put to both works at once

    def put_to(self, work: Work | None) -> Prompt:
        return Prompt(work, self.text, self.opening)


def _where(place: str) -> Question:
    return Question(f"What is {place} of this image?", f"{place.capitalize()} there is", place)


def _detail(opening: str) -> Question:
    return Question("Describe this image in detail.", opening)


LISTING = Question(
    "List the things that can be seen in this image.", "In this image we can see", joint=True
)
_SUBJECT = Question("Describe what this image depicts.", "It depicts", joint=True)
_COLOURS = Question("Name the main things in this image, each with its color.", "The scene has")
_MEDIUM = Question("What are the medium and style of this image?", "It is")
_TECHNIQUE = Question("Describe the technique of this image.", "It is made with", joint=True)
_DEPTH = (_where("in the foreground"), _where("in the background"))
_ACROSS = (_where("in the center"), _where("at the top"), _where("at the bottom"))
_CONTENT = (
    _SUBJECT,
    LISTING,
    _COLOURS,
    _detail("The main subject is"),
    _detail("In the foreground, there is"),
    _detail("In the background, there are"),
    _detail("Smaller details include"),
)

_DEPICTED = ("Which things are depicted in this image?", "Among the things depicted we can see")

_ABOUT = Question("In your own words, what is this text about?", "It is about", joint=True)
_THINGS = Question("Which things are mentioned in this text?", "It mentions")
_GENRE = Question("What kind of text is this?", "It is")
_BEGINS = Question("How does this text begin?", "It begins with", "at the beginning")
_ENDS = Question("How does this text end?", "It ends with", "at the end")

_GATHERING: dict[Kind, dict[Focus | None, tuple[Question, ...]]] = {
    "image": {
        None: (*_CONTENT, _MEDIUM),
        "content": _CONTENT,
        "style": (_MEDIUM, _TECHNIQUE, _detail("The style is that of")),
        "composition": (*_DEPTH, *_ACROSS),
    },
    "text": {
        None: (_ABOUT, _THINGS),
        "content": (_ABOUT, _THINGS),
        "style": (_GENRE,),
        "composition": (_BEGINS, _ENDS),
    },
}
_CHECKS: dict[Kind, str] = {
    "image": "Does the image show {}? Answer yes or no.",
    "text": "Does the text mention {}? Answer yes or no.",
}


def gathering_questions(kind: Kind, settings: Settings) -> tuple[Question, ...]:
    """The analyst's own prompt takes the place of the first."""
    first, *rest = _GATHERING[kind][settings.focus]
    if settings.prompt:
        first = Question(settings.prompt, first.opening, joint=True)
    return (first, *rest)


def fit_prompts(a: Work, b: Work) -> PairPrompts:
    """Asked to describe a poster, the model says "a poster", and the picture on it fits badly.
    Asked what is depicted, it gives each thing its due."""
    if a.kind == b.kind == "image":
        return pair_prompts(a, b, *_DEPICTED)
    return pair_prompts(a, b, *ABOUT)


def check_prompt(work: Work, description: str) -> Prompt:
    return Prompt(work, _CHECKS[work.kind].format(description))


def ladder_prompts_in_words(a: Work, b: Work, settings: Settings) -> dict[str, str]:
    words = {f"Ladder fit, {name}": text for name, text in fit_prompts(a, b).in_words().items()}
    for kind in dict.fromkeys((a.kind, b.kind)):
        for number, question in enumerate(gathering_questions(kind, settings), 1):
            words[f"Ladder atoms, {kind} {number}"] = f"{question.text} | {question.opening} …"
        words[f"Check, {kind}"] = _CHECKS[kind].format("…")
    return words
