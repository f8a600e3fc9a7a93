"""What the description model is asked about a text."""

from forensics_app.analysis.medium import Prompts, Question

_ABOUT = Question("In your own words, what is this text about?", "It is about", joint=True)
_THINGS = Question("Which things are mentioned in this text?", "It mentions")
_GENRE = Question("What kind of text is this?", "It is")
_BEGINS = Question("How does this text begin?", "It begins with", "at the beginning")
_ENDS = Question("How does this text end?", "It ends with", "at the end")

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
    gathering={
        None: (_ABOUT, _THINGS),
        "content": (_ABOUT, _THINGS),
        "style": (_GENRE,),
        "composition": (_BEGINS, _ENDS),
    },
    checks=(
        "Does the text mention {}? Answer yes or no.",
        "Does this text refer to {}? Answer yes or no.",
        "Read the text. Does it speak of {}? Answer yes or no.",
        "Is there a mention of {} in this text? Answer yes or no.",
    ),
)
