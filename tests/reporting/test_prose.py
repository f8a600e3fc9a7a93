from hypothesis import given
from hypothesis import strategies as st

from forensics_app.reporting import prose
from tests import builders


def test_lines_broken_to_fit_a_page_are_joined_and_verse_is_kept():
    long = "It is a truth universally acknowledged, that a single man in possession"
    assert prose.reflowed(f"{long}\n{long}\nof it.\n\nTyger\nTyger") == (
        f"{long} {long} of it.\n\nTyger\nTyger"
    )
    assert (
        prose.reflowed("QUEEN\nHe came back\nlate at night.")
        == "QUEEN\nHe came back late at night."
    )


@given(st.integers(1, 120))
def test_the_opening_of_a_passage_keeps_its_marks_on_the_same_words(characters):
    def flags(pieces):
        return [(character, shared) for words, shared in pieces for character in words]

    passage = builders.alignment().pairs[0].a
    shown = flags(prose.marked(passage, characters))
    if characters < len(passage.text):
        assert shown[-4:] == flags([(" […]", False)])
        del shown[-4:]
    assert shown == flags(passage.pieces())[: len(shown)]
    assert 0 < len(shown) <= characters
