from contextlib import suppress
from dataclasses import replace

import pytest
import typer
from hypothesis import given
from hypothesis import strategies as st

from forensics_app.analysis.texts.citations import Citations
from forensics_app.cli.marks import typed_marks
from forensics_app.records.errors import ForensicsError
from forensics_app.records.regions import Box, Span, WorkMarks
from forensics_app.records.work import text_work
from tests.builders import lighthouse

PAGED = replace(text_work("a\nb\nc\nd\ne\nf\n"), page_starts=(0, 6, 10), first_page=3)


def excluded(typed, work=PAGED):
    (span,) = typed_marks(exclude_a=[typed])[0].on(work).excluded
    return span


def test_picture_marks_go_to_their_own_side():
    a, b = typed_marks(region_a="0,.5,1,1", mask_b=["0 0 .1 .2=logo"], outline_b="0,0 1,0 1,1")
    assert a.on(lighthouse()) == WorkMarks(region=Box(0, 0.5, 1, 1))
    assert b.on(lighthouse()) == WorkMarks(
        masks=(Box(0, 0, 0.1, 0.2, "logo"),), outline=((0, 0), (1, 0), (1, 1))
    )


@pytest.mark.parametrize(
    ("typed", "letters"),
    [
        ("2", "b"),
        ("2-6=preface", "bcdef"),
        ("p4", "de"),
        ("p3-4", "abcde"),
        ("P4–p5", "def"),
        ("p3:3-p4:1", "cd"),
        ("p3:1-2", "ab"),
    ],
)
def test_a_passage_is_named_by_lines_or_pages(typed, letters):
    span = excluded(typed)
    assert PAGED.text[span.start : span.end].split() == list(letters)


def test_an_element_is_a_box_of_a_picture_or_a_passage_of_a_text():
    a, b = typed_marks(element_a=["0,0,.4,.6=the tower"], element_b=["2-3=the storm"])
    assert a.on(lighthouse()) == WorkMarks(elements=(Box(0, 0, 0.4, 0.6, "the tower"),))
    assert b.on(PAGED) == WorkMarks(passages=(Span(2, 6, "the storm"),))
    with pytest.raises(typer.BadParameter, match="not a box"):
        b.on(lighthouse())


def test_places_are_those_that_citations_give():
    span = excluded("p3:2-p4:2")
    assert Citations(PAGED).of(span.start, span.end) == "page 3, line 2 to page 4, line 2"


@pytest.mark.parametrize("typed", ["0", "7", "5-2", "p2", "p6", "p4:3"])
def test_a_passage_outside_the_text_is_refused(typed):
    with pytest.raises(ForensicsError):
        excluded(typed)


@pytest.mark.parametrize("typed", ["0,0,1", "10,10,200,200", "1,0,0,1", "0,0,nan,1", ""])
def test_a_box_that_is_not_one_is_refused(typed):
    with pytest.raises(typer.BadParameter, match="fractions"):
        typed_marks(region_b=typed)


@given(st.text("p0123456789:-=., ", max_size=9))
def test_any_typing_ends_in_a_passage_or_a_refusal(typed):
    with suppress(typer.BadParameter, ForensicsError):
        span = excluded(typed)
        assert 0 <= span.start < span.end <= len(PAGED.text)
