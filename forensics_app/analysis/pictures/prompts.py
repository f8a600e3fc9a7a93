"""What the description model is asked about a picture."""

from forensics_app.analysis.medium import Prompts, Question
from forensics_app.analysis.prompts import LISTING


def _where(place: str) -> Question:
    return Question(f"What is {place} of this image?", f"{place.capitalize()} there is", place)


def _detail(opening: str) -> Question:
    return Question("Describe this image in detail.", opening)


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


PROMPTS = Prompts(
    distance={
        None: (
            ("Describe {it} briefly.", "The image shows"),
            ("Give a short description of {it}.", "This is a picture of"),
            ("What can be seen in {it}?", "One can see"),
        ),
        "content": (
            ("Describe what {it} shows, irrespective of its style.", "The image shows"),
            ("Leaving its style aside, what is the subject of {it}?", "The subject is"),
            ("Which things appear in {it}, however they are drawn?", "It depicts"),
        ),
        "style": (
            (
                "Describe the artistic style and technique of {it}, irrespective of its subject.",
                "The style is",
            ),
            ("Leaving its subject aside, in what style is {it} made?", "It is made in"),
            ("What are the medium and manner of {it}?", "The technique is"),
        ),
        "composition": (
            ("Describe how things are arranged in {it}.", "The composition has"),
            ("What is the layout of {it}?", "The layout has"),
            ("Say where the main things are placed in {it}.", "It is arranged with"),
        ),
    },
    # Asked to describe a poster, the model says "a poster", and the picture on it fits badly.
    # Asked what is depicted, it gives each thing its due.
    fit=("Which things are depicted in this image?", "Among the things depicted we can see"),
    # One question would let a picture's medium crowd out its subject.
    gathering={
        None: (*_CONTENT, _MEDIUM),
        "content": _CONTENT,
        "style": (_MEDIUM, _TECHNIQUE, _detail("The style is that of")),
        "composition": (*_DEPTH, *_ACROSS),
    },
    checks=(
        "Does the image show {}? Answer yes or no.",
        "Can you see {} in this picture? Answer yes or no.",
        "Look at the image. Does it contain {}? Answer yes or no.",
        "Is it true that this picture depicts {}? Answer yes or no.",
    ),
)
