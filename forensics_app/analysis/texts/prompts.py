"""What the description model is asked about a text."""

from forensics_app.analysis.medium import Prompts, Question

# Each answer is a whole noun phrase, up to its first comma or full stop.
ELEMENT_QUESTIONS = (
    ("Name one object that the text mentions.", "The text mentions"),
    ("Who does what in this text? Answer in a few words.", "It is about a"),
)

_FIT = ("In your own words, what is {it} about?", "It is about")
_SUBJECT = (
    ("Briefly, what is the subject of {it}?", "The subject is"),
    ("Say in a few words what {it} deals with.", "It deals with"),
)

PROMPTS = Prompts(
    distance={
        None: (_FIT, *_SUBJECT),
        "content": (("Irrespective of its style, what is {it} about?", "It is about"), *_SUBJECT),
        "style": (
            ("Describe the style and tone of {it}, irrespective of its subject.", "The style is"),
            ("Leaving its subject aside, what is the manner of {it}?", "Its manner is"),
            ("What is the tone of {it}?", "The tone is"),
        ),
        "composition": (
            ("Describe how {it} is structured.", "It is structured as"),
            ("How is {it} organized?", "It is organized as"),
            ("Say what parts {it} has, in order.", "It consists of"),
        ),
    },
    fit=_FIT,
    elements=[Question(*one) for one in ELEMENT_QUESTIONS],
    checks=(
        "Does the text mention {}? Answer yes or no.",
        "Does this text refer to {}? Answer yes or no.",
        "Read the text. Does it speak of {}? Answer yes or no.",
        "Is there a mention of {} in this text? Answer yes or no.",
    ),
)
