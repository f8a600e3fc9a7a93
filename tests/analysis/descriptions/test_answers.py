import pytest
from hypothesis import given
from hypothesis import strategies as st

from forensics_app.analysis.descriptions.answers import _first_clause, phrase_of, subject_of
from forensics_app.analysis.descriptions.words import listed, occurs_in


@pytest.mark.parametrize(
    ("answer", "subject"),
    [
        ("a fish", "a fish"),
        ("a traffic light", "a traffic light"),
        ("a man holding a stick", "a man"),
        ("a tall building with a spire", "a tall building"),
        ("a painting of two women in a garden", "two women"),
        ("a bowl of grapes", "a bowl of grapes"),
        ("a very old oak", "an old oak"),
        ("a person wearing socks", "a person"),
        ("holding a book", "a book"),
        ("a blue", ""),
        ("a skiing scene", ""),
        ("a few objects", ""),
        ("Mount Fuji", ""),
        ("3 sails", ""),
    ],
)
def test_the_subject_of_an_answer(answer, subject):
    assert subject_of(answer, True) == subject


def test_an_answer_that_was_cut_off_gives_only_what_it_finished():
    assert subject_of("a fox with a red", False) == "a fox"
    assert subject_of("a red", False) == ""


@pytest.mark.parametrize(
    ("answer", "clause"),
    [
        ("a tall, dark tree.", ("a tall", False)),
        ("a chimney, a door and", ("a chimney", True)),
        ("white sails, ropes", ("white sails", True)),
        ("a roof. It", ("a roof", True)),
        ("a red and", ("a red and", False)),
    ],
)
def test_a_comma_between_adjectives_ends_no_phrase(answer, clause):
    assert _first_clause(answer, False) == clause


@pytest.mark.parametrize("answer", ["no markings", "a tree on the left", "a flag on the", ""])
def test_what_cannot_be_checked_is_no_phrase(answer):
    assert phrase_of(answer) == ""


@given(st.text(max_size=60))
def test_any_answer_gives_plain_words_or_nothing(answer):
    assert set(phrase_of(answer) + subject_of(answer, True)) <= set("abcdefghijklmnopqrstuvwxyz' -")


def test_lists_and_quotations():
    assert listed(["a fox", "a lamp"]) == "a fox and a lamp"
    assert listed(["a fox", "a lamp in red and white"]) == "a fox, and a lamp in red and white"
    assert occurs_in("a lantern", "He lit the lantern.")
    assert not occurs_in("a rose", "He met Rose.")
