"""What the description model is asked about a picture."""

from forensics_app.analysis.medium import Prompts, Question

NAMING = Question("What is depicted here? Answer in one or two words.", "It depicts")
LISTING = Question("List the things that can be seen in this image.", "In this image we can see")
# {name} is an element's name, such as "a house", and {it} is "the house".
DETAILS = (
    Question(
        "What is the most distinctive detail of {it}? Answer in a few words.",
        "It depicts {name} with",
        "{name} with {}",
    ),
    Question(
        "What pattern or markings are on {it}? Answer in a few words.", "{it} has", "{name} with {}"
    ),
    Question("Describe {it} in a few words.", "It depicts {name}", "{name} {}"),
)
TOP = Question(
    "What is at the top of {it}? Answer in a few words.",
    "At the top of {it} there is",
    "{name} with {} at the top",
)
COLOURING = "What color is {}? Answer in one word."
# The last words of the names that each choice is put for, and its rivals.
CONTRASTS = (
    ("person", ("{} standing", "{} sitting", "{} lying down")),
    ("person face", ("{} with long hair", "{} with short hair")),
    ("person face", ("{} with dark hair", "{} with fair hair")),
    ("dog cat horse cow sheep lion fox", ("{} standing", "{} running", "{} lying down")),
    ("bird gull seagull eagle", ("{} in flight", "{} at rest")),
    ("tree", ("{} in leaf", "{} in blossom", "{} with bare branches")),
    ("sky", ("a cloudy sky", "a clear sky")),
    ("sky", ("a night sky", "a daytime sky")),
    ("water", ("calm water", "rough water")),
    ("bridge", ("an arched bridge", "a flat bridge")),
    ("house building church tower", ("{} with a pointed roof", "{} with a flat roof")),
    (
        "dress shirt skirt curtain blanket bed pillow rug towel tablecloth vase umbrella",
        ("{} with stripes", "{} with a floral pattern", "{} of one plain color"),
    ),
)
STYLES = (
    Question("What are the medium and style of this image? Answer in a few words.", "It is"),
    Question("Which technique was this image made with? Answer in a few words.", "It is"),
)
COUNTING = "How many {}s are in this image? Answer with a number."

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
    elements=(
        NAMING,
        LISTING,
        *DETAILS,
        TOP,
        *STYLES,
        Question(COLOURING, ""),
        Question(COUNTING, ""),
    ),
    checks=(
        "Does the image show {}? Answer yes or no.",
        "Can you see {} in this picture? Answer yes or no.",
        "Look at the image. Does it contain {}? Answer yes or no.",
        "Is it true that this picture depicts {}? Answer yes or no.",
    ),
)
