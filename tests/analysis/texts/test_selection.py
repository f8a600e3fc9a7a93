import pytest

from forensics_app.analysis.texts.selection import GAP, MOST_WORDS, selected_text
from forensics_app.records.errors import ForensicsError
from forensics_app.records.regions import Span, WorkMarks
from forensics_app.records.work import text_work


def test_a_short_text_comes_back_as_it_is(example):
    work = text_work(example("keepers-daughter"))
    assert selected_text(work, WorkMarks()) is work


@pytest.mark.parametrize("paragraphs", [11, 200])
def test_a_long_text_gives_a_stated_repeatable_selection_that_spans_it(filler, paragraphs):
    text = " ".join(filler(paragraphs, 1))
    seen = selected_text(text_work(text), WorkMarks())
    places = [text.index(part) / len(text) for part in seen.text.split(GAP)]
    assert places == sorted(places) and places[0] < 0.1 and places[-1] > 0.9
    assert MOST_WORDS * 0.75 < len(seen.text.replace(GAP, " ").split()) <= MOST_WORDS
    assert f"of the {paragraphs * 60:,} words" in seen.notes[-1]
    assert seen == selected_text(text_work(text), WorkMarks())


def test_the_model_is_not_given_what_the_analyst_excluded():
    work = text_work("Keep this. Hide that. Keep more.")
    seen = selected_text(work, WorkMarks(excluded=(Span(11, 21),)))
    assert seen.text == "Keep this. Keep more."
    assert "set aside" in seen.notes[-1]


def test_excluding_everything_is_refused():
    with pytest.raises(ForensicsError, match="leave some"):
        selected_text(text_work("Hide all."), WorkMarks(excluded=(Span(0, 9),)))


@pytest.mark.parametrize(
    "text", ["灯塔的机器坏了" * 3000, "x" * 50_000, "+-" * 50_000], ids=["Han", "letters", "signs"]
)
def test_a_text_without_spaces_is_shortened_openly(text):
    seen = selected_text(text_work(text), WorkMarks())
    assert len(seen.text) < 4000
    assert "was given" in seen.notes[-1]
