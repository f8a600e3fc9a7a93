import pytest
from hypothesis import given
from hypothesis import strategies as st

from forensics_app.analysis.descriptions import lexicon
from forensics_app.analysis.descriptions.phrases import (
    aspect_of,
    listed,
    noun_phrases,
    occurs_in,
    topics,
)


def texts(sentence, finished=True):
    return [phrase.text for phrase in noun_phrases(sentence, finished)]


@pytest.mark.parametrize(
    ("sentence", "expected"),
    [
        ("a boat and stones.", ["a boat", "stones"]),
        ("a red and white tower.", ["a red and white tower"]),
        ("a serene and picturesque harbour.", ["a harbour"]),
        ("a painting of an owl.", ["an owl"]),
        ("a painting.", []),
        ("a man rides a horse.", ["a man", "a horse"]),
        ("a man holding a stick.", ["a man", "a man holding a stick", "a stick"]),
        ("three cows, which are large.", ["cows"]),
        ("the barn with people in it.", ["a barn", "a barn with people", "people"]),
        ("an oil painting of a dog.", ["an oil painting", "a dog"]),
        ("a pier over a body of water.", ["a pier", "a pier over water", "water"]),
        ('a sign that says "a free gift".', ["a sign"]),
    ],
)
def test_a_sentence_gives_its_whole_phrases(sentence, expected):
    assert texts(sentence) == expected


@pytest.mark.parametrize("ending", ["a", "a large", "a rustic wooden", "a kitchen"])
def test_a_phrase_that_was_cut_off_is_dropped(ending):
    assert texts(f"a room with {ending}", finished=False) == ["a room"]


def test_a_long_phrase_rests_on_its_parts():
    longest = max(noun_phrases("a man in a boat on a river", True), key=lambda p: len(p.text))
    assert set(longest.parts) == {"a man", "a boat", "a man in a boat", "a river"}


CLOSED = lexicon.DETERMINERS | lexicon.PREPOSITIONS | lexicon.BREAKS | {"and", ","}
WORDS = st.sampled_from(["a", "the", "few", "and", ",", "on", "of", "is", "red", "serene", "two"])
WORDS |= st.sampled_from(["tree", "birds", "holding", "water", "scene", "painting", "Ansa"])


@given(st.lists(WORDS, max_size=14).map(" ".join) | st.text(), st.booleans())
def test_no_phrase_ends_on_a_word_that_needs_another(sentence, finished):
    for text in texts(sentence, finished):
        assert text.split()[-1] not in CLOSED | lexicon.ADJECTIVES
        assert len(text.split()) <= 14


def test_phrases_are_listed_in_plain_english():
    assert listed(["a tree"]) == "a tree"
    assert listed(["a tree", "birds"]) == "a tree and birds"
    assert listed(["a man in a boat", "birds"]) == "a man in a boat, and birds"
    assert listed(["a tree", "a moon", "birds"]) == "a tree, a moon, and birds"


def test_near_repeats_share_a_topic():
    assert topics("a large tree") & topics("trees with blossom")
    assert topics("a river") & topics("water")
    assert topics("a woodblock print") & topics("an oil painting")
    assert not topics("a red boat") & topics("a red sky")


def test_a_phrase_occurs_only_word_for_word():
    text = "At Gannet Head she held the brass rail. Railings, sailors."
    assert occurs_in("a brass rail", text)
    assert not any(occurs_in(phrase, text) for phrase in ("a gannet", "a sail", "a rail of brass"))


def test_each_phrase_has_an_aspect():
    phrases = ["a fox", "a woodblock print", "a fox in the foreground"]
    assert [aspect_of(text) for text in phrases] == ["content", "style", "composition"]
