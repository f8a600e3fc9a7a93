"""Drawn texts of three sentences, of which it is known what they mention."""

from collections.abc import Iterator
from itertools import count

import numpy as np

from forensics_app.analysis.distance import Pair
from forensics_app.records.work import text_work
from forensics_app.validation.calibrating.cases import Claims, probe

# A sentence; what it mentions, in its own words; and the same or more in other words.
_SENTENCES = (
    ("The old spaniel slept by the stove all through the afternoon.", "a stove", "a dog"),
    ("A schooner lay at anchor outside the harbour, waiting for the tide.", "a harbour", "a ship"),
    ("She tuned her violin and played a slow waltz for the guests.", "a waltz", "music"),
    ("The surgeon washed his hands and asked for a clean bandage.", "a bandage", "a doctor"),
    ("Two sparrows quarrelled on the fence until the postman came by.", "a fence", "birds"),
    ("He counted the coins twice and locked them in an iron chest.", "a chest", "money"),
    ("Thunder rolled over the valley, and the rain came down in sheets.", "a valley", "a storm"),
    ("The baker drew a dozen loaves from the oven before sunrise.", "an oven", "bread"),
    ("An oak had fallen across the lane, so we went round by the mill.", "a mill", "a tree"),
    ("The infantry marched over the bridge with their rifles shouldered.", "a bridge", "soldiers"),
    ("Her grandmother planted tulips and roses along the garden wall.", "a wall", "flowers"),
    ("The stallion threw its rider and galloped off across the moor.", "a moor", "a horse"),
    ("At midnight the express pulled out of the station with its lamps lit.", "lamps", "a train"),
    ("The judge read the verdict, and the prisoner hung his head.", "a prisoner", "a trial"),
    ("They filled a basket with apples and pears from the orchard.", "a basket", "fruit"),
    ("The pupils copied their sums from the blackboard in silence.", "a blackboard", "a school"),
    ("Flames rose from the barn, and the neighbours ran up with buckets.", "a barn", "a fire"),
    ("The bride and groom left the chapel under a shower of rice.", "a chapel", "a wedding"),
    ("He opened a worn novel and read three chapters in the attic.", "an attic", "a book"),
    ("A trout rose in the stream and took the hook at once.", "a stream", "a fish"),
    ("The queen put on her crown and received the ambassador.", "a crown", "royalty"),
    ("Snow lay deep on the summit, and the climbers lost their rope.", "a rope", "a mountain"),
    ("A burglar forced the window and made off with a diamond necklace.", "a necklace", "a theft"),
    ("The pilot lowered the wheels and brought the jet down on the runway.", "a pilot", "a plane"),
)
_ADDED = ("then", "quietly", "still", "again", "there", "soon")


def tale_claims(tuning: bool) -> Iterator[Claims]:
    """False claims are the true ones of the next text."""
    for own, other, _ in _tales(tuning):
        true, false = ((one[0][1], one[1][2], one[2][2]) for one in (own, other))
        yield Claims(text_work(" ".join(sentence for sentence, _, _ in own)), true, false)


def tale_copies(tuning: bool) -> Iterator[Pair]:
    for own, _, rng in _tales(tuning):
        sentences = [sentence for sentence, _, _ in own]
        yield probe(sentences), probe([_edited(sentence, rng) for sentence in sentences])


_Tale = list[tuple[str, str, str]]


def _tales(tuning: bool) -> Iterator[tuple[_Tale, _Tale, np.random.Generator]]:
    """Each with the next, which shares no sentence. Nor does a half share any with the other."""
    half, own = _SENTENCES[tuning::2], _Tale()
    for number in count():
        rng = np.random.default_rng([tuning, number])
        left = [one for one in half if one not in own]
        following = [left[n] for n in rng.permutation(len(left))[:3]]
        if own:
            yield own, following, rng
        own = following


def _edited(sentence: str, rng: np.random.Generator) -> str:
    """One word is replaced, or given a neighbour."""
    words = sentence.split()
    at = int(rng.integers(len(words) - 1))
    words[at : at + int(rng.integers(2))] = [str(rng.choice(_ADDED))]
    return " ".join(words)
