import re
import textwrap
from collections import Counter

import pytest
from hypothesis import given
from hypothesis import strategies as st

from forensics_app.analysis.texts.align import Aligned, prepare
from forensics_app.analysis.texts.locate import locate
from forensics_app.analysis.texts.spacing import closed_up
from forensics_app.analysis.texts.wording import find_wording
from forensics_app.records.work import text_work

REPORT = (
    "The first officer's staff found a different flag on the cliff, and five fine fish flung off "
    "the raft. After a brief scuffle they offered the profit to the ferry office, whose clerk "
    "filed it as flotsam and went home to his tea."
)
OTHER = (
    "There was a time when the town had a band, and on the last day of the year it would play in "
    "the square until the snow came in from the sea and all of the people went to their beds."
)
LIGATURES = {"ffi": "ﬃ", "ffl": "ﬄ", "ff": "ﬀ", "fi": "ﬁ", "fl": "ﬂ"}


def split(text, shape, letters=LIGATURES):
    broken = re.sub("|".join(LIGATURES), lambda m: shape.format(letters.get(m[0], m[0])), text)
    return " ".join(broken.split())


def evenly(text):
    return "\n".join(" ".join(line.replace(" ", "")) for line in textwrap.wrap(text))


BREAKS = {
    "wider gaps between words": " ".join,
    "thin spaces": lambda text: " ".join("\u2009".join(word) for word in text.split()),
    "even gaps": evenly,
    "capitals": lambda text: evenly(text.upper()),
    "letters alone": lambda text: re.sub(r"(?<=\w)(?=\w)", " ", text),
    "a space after each ligature": lambda text: split(text, "{} "),
    "on both sides": lambda text: split(text, " {} "),
    "spelt out": lambda text: split(text, "{} ", {}),
    "spelt out, on both sides": lambda text: split(text, " {} ", {}),
}


def located(a, b, prior_art=()):
    earlier = [prepare(text_work(text)) for text in prior_art]
    a, b = (prepare(text_work(text), prior_art=earlier) for text in (a, b))
    a, b = a.read_beside(b), b.read_beside(a)
    return locate(Aligned(a, b, find_wording(a, b)))


@pytest.mark.parametrize("broken", BREAKS.values(), ids=BREAKS)
def test_broken_words_are_read_whole(broken):
    plain, copy = (prepare(text_work(text)) for text in (REPORT, broken(REPORT)))
    assert copy.read_beside(plain).words.keys == plain.words.keys
    assert plain.read_beside(copy).words.keys == plain.words.keys
    assert located(REPORT, broken(REPORT)).finding == "same"


def test_spaced_letters_make_no_match_and_rule_none_out():
    assert located(evenly(REPORT), evenly(OTHER)).finding == "indeterminate"
    assert located(evenly(REPORT), OTHER).finding == "indeterminate"
    assert located(evenly(REPORT), evenly(REPORT)).finding == "same"


def test_prior_art_is_set_aside_however_either_is_spaced():
    assert located(REPORT, REPORT, [evenly(REPORT)]).match is None
    assert located(evenly(REPORT), evenly(REPORT), [REPORT]).match is None


@given(st.lists(st.sampled_from([*"aft1 \n'-.ﬁﬀ\u0301", "  ", "o f f "])).map("".join))
def test_closing_up_changes_nothing_but_spaces(text):
    closed = closed_up(text, Counter(["off", "aft", "a", "fit"]))
    assert all(a == b or (a, b) == (" ", "\u2060") for a, b in zip(text, closed, strict=True))
