from dataclasses import replace
from itertools import accumulate

import pytest
from hypothesis import given
from hypothesis import strategies as st

from forensics_app.analysis.texts.align import prepare
from forensics_app.analysis.texts.citations import Citations
from forensics_app.analysis.texts.headings import find_headings
from forensics_app.analysis.texts.sentences import LONGEST, SHORTEST
from forensics_app.analysis.texts.set_aside import listed
from forensics_app.analysis.texts.wording import find_wording
from forensics_app.analysis.texts.words import split_words
from forensics_app.records.errors import ForensicsError
from forensics_app.records.regions import Span, WorkMarks
from forensics_app.records.work import text_work

PIECES = ["word ", "Mr. Lee ", ". ", ", ", "\n", "\n\n", "\nACT II\n", "語", "。", "x-\n", "\u200b"]
texts = st.lists(st.sampled_from([*PIECES, "and so " * 30]) | st.text(max_size=4)).map("".join)


def paged(pages, first_page=1):
    starts = tuple(accumulate(map(len, pages[:-1]), initial=0))
    return replace(text_work("".join(pages)), page_starts=starts, first_page=first_page)


def set_aside(work, marks=None):
    return listed(work, prepare(work, marks).asides, "a")


@given(texts)
def test_sentences_hold_every_word_once_and_quote_the_file(text):
    prepared = prepare(text_work(text))
    words = [word for first, end in prepared.sentences for word in range(first, end)]
    assert words == list(range(len(prepared.words)))
    for first, end in prepared.sentences:
        assert 0 < prepared.size(first, end) <= LONGEST + 2 * SHORTEST
        passage = prepared.passage(first, end, range(first, end))
        assert passage.text == text[passage.span.start : passage.span.end]
        assert "".join(piece for piece, _ in passage.pieces()) == passage.text


@pytest.mark.parametrize("flood", ["\u200b", "\u00ad", ".", "\n", "'"])
def test_a_flood_of_one_sign_is_read_past(flood):
    prepared = prepare(text_work(f"{flood * 50_000}tide{flood * 50_000} out"))
    assert prepared.words.keys == ["tide", "out"]
    assert "tide" in prepared.reading(*prepared.sentences[0])


def test_sentences_follow_verses_and_never_cross_a_heading():
    verse = "the tide is out\nthe moon is low\nand all the boats lie on their sides"
    prepared = prepare(text_work(f"{verse}\n\n{verse}\n\nOh.\n\n[Chorus]\n{verse}"))
    passages = [prepared.passage(*sentence) for sentence in prepared.sentences]
    assert [(p.citation, p.section) for p in passages] == [
        ("lines 1–3", ""),
        ("lines 5–9", ""),
        ("lines 11–14", "[Chorus]"),
    ]


def test_headings_of_novels_plays_and_screenplays_are_known_and_prose_is_not():
    lines = [
        "Chapter Twenty-One",
        "12 INT. LAMP ROOM - NIGHT",
        "第三章 灯塔",
        "Part of the roof had gone.",
        "Chapter 4 was the one that she never finished reading.",
        "ACT II",
        "SCENE I. A street.",
    ]
    titles = [heading.title for heading in find_headings("\n".join(lines))]
    assert titles == [*lines[:3], "ACT II", "ACT II, SCENE I. A street."]


def test_citations_count_lines_from_the_top_of_each_page():
    citations = Citations(paged(["a\nb\n", "", "c\nd\ne\n"], first_page=7))
    assert citations.of(0, 1) == "page 7, line 1"
    assert citations.of(6, 10) == "page 9, lines 2–3"
    assert citations.of(2, 5) == "page 7, line 2 to page 9, line 1"


def test_running_heads_are_listed_once_and_the_text_runs_on_past_them(filler):
    bodies = [body.replace(". ", ".\n") for body in filler(6, 1)]
    work = paged([f"THE LAMP  {n + 1}\n{body}\n- {n + 1} -\n" for n, body in enumerate(bodies)])
    head, number = set_aside(work)
    assert (head.reason, head.opening, head.words) == ("running_head", "THE LAMP 1", 18)
    assert head.citation == "page 1, line 1, and 5 more places"
    assert number.opening == "- 1 -"
    (run,) = find_wording(prepare(work), prepare(text_work(" ".join(bodies)))).runs
    assert len(run.a) == 360


def test_running_heads_are_found_in_a_file_that_marks_no_pages(filler):
    pages = [f"{' '.join(filler(2, n))}\nThe Lamp {n + 40}\n" for n in range(4)]
    assert [entry.opening for entry in set_aside(text_work("".join(pages)))] == ["The Lamp 40"]


def test_a_speaker_or_a_chapter_at_the_top_of_a_page_is_no_running_head(filler):
    speeches = ["".join(f"ANSA\n{speech}\n" for speech in filler(4, n)) for n in range(5)]
    assert set_aside(paged(speeches)) == []
    assert set_aside(paged([f"Chapter {n + 1}\n{page}" for n, page in enumerate(speeches)])) == []


def test_licence_boilerplate_is_set_aside_and_the_work_is_not():
    notice = (
        "Copyright © 2019 A. Writer\nAll rights reserved. No part of this book may be\n"
        "reproduced in any form."
    )
    story = "She wrote that all rights reserved to the crown were void.\nNobody answered."
    work = text_work(f"{notice}\n{story}")
    (entry,) = set_aside(work)
    assert (entry.reason, entry.span) == ("boilerplate", Span(0, len(notice)))


HEADER = (
    "The Project Gutenberg eBook of Tides\n\nThis eBook is for the use of anyone anywhere. The "
    "Project Gutenberg License says how.\n\nTitle: Tides\n\nAuthor: A. Writer\n\n"
    "*** START OF THE PROJECT GUTENBERG EBOOK TIDES ***"
)
END_MARK = "*** END OF THE PROJECT GUTENBERG EBOOK TIDES ***"
LICENCE = (
    "Updated editions will replace this one.\n\nProject Gutenberg is a trademark. Read on.\n\n"
    "Send donations, and write to hear about new eBooks."
)


@pytest.mark.parametrize("gap", ["\n", "\n\n"])
@pytest.mark.parametrize(
    "parts",
    [
        (HEADER, "{}", END_MARK, LICENCE),
        (HEADER, END_MARK, LICENCE, "{}"),
        (HEADER, END_MARK, "{}"),
        (HEADER, END_MARK, "{}", LICENCE),
        ("{}", HEADER, END_MARK, LICENCE),
        (HEADER, "{}", END_MARK, LICENCE, HEADER, "{}", END_MARK, LICENCE),
    ],
)
def test_gutenbergs_own_matter_is_set_aside_and_whatever_lies_beside_it_is_not(parts, gap):
    story = "They came to an agreement. Nobody kept it."
    text = gap.join(parts).replace("{}", story)
    own = prepare(text_work(story)).words.keys
    assert prepare(text_work(text)).words.keys == own * parts.count("{}")


@pytest.mark.parametrize(
    ("notice", "work"),
    [
        ("© 2019 A. Writer. ", "It was a wet night on the quay."),
        ("This work is licensed under CC BY 4.0\n", "the tide is out\nthe moon is low"),
        ("This work is licensed under CC BY 4.0\n", "It was a wet night on the quay."),
        ("Case 1:20-cv-01234-AB Document 7-2 Filed 03/04/20 Page 2 of 9\n", "The tide is out."),
        ("Downloaded from the Harbour Archive on 9 June.\n", "The tide is out."),
        ("Permission is hereby granted, free of charge, to the\nReader of it, thus:\n\n", "Go."),
        ("", "The clerk wrote that\nno part of this work was his, and left."),
        ("", "(c) 2000 people came to the quay to watch the boats go out"),
    ],
)
def test_a_notice_takes_none_of_the_work_with_it(notice, work):
    assert prepare(text_work(notice + work)).words.keys == split_words(work).keys


@pytest.mark.parametrize("span", [Span(5, 99), Span(-1, 3), Span(4, 2)])
def test_an_excluded_passage_outside_the_text_is_refused(span):
    with pytest.raises(ForensicsError, match="mark the passage again"):
        prepare(text_work("A short text."), WorkMarks(excluded=(span,)))


@pytest.mark.parametrize(
    ("text", "english"),
    [
        ("A man plays a guitar.", True),
        ("Moths.", True),
        ("Na na na, hey hey, goodbye, oh baby, oh yeah\n" * 8, True),
        ("Row the boat home, la la la la la.\n" * 8, True),
        ("Le gardien du phare est monté dans la tour pour allumer la lampe.", False),
        ("Der Wärter stieg in den Turm, und die Lampe war nicht an.", False),
        ("Majakanvartija nousi torniin sytyttämään lampun joka ilta. " * 8, False),
        ("Смотритель поднялся на башню, чтобы зажечь лампу.", False),
        ("守塔人登上塔顶点亮了灯。", False),
    ],
)
def test_english_is_told_from_other_languages(text, english):
    assert prepare(text_work(text)).language.english is english


VERSES = "The ferry left at a quarter to nine", "My sister kept bees on the roof of the mill"


@pytest.mark.parametrize(
    "row",
    ["Oh baby baby, yeah yeah yeah", "Sha-la-la, whoa-oh-oh!", "(Come on, come on, come on) x2"],
)
def test_stock_filler_is_set_aside_and_is_no_shared_wording(row):
    a, b = (text_work("\n".join([verse, row, row] * 3)) for verse in VERSES)
    assert [entry.reason for entry in set_aside(a)] == ["filler"]
    assert not find_wording(prepare(a), prepare(b)).runs


def test_a_hook_with_words_of_its_own_and_a_lone_cry_are_not_filler():
    hook = "Oh baby, the lighthouse keeper has lost his key again"
    a, b = (text_work(f"{verse}\n{hook}\nOh no, no!\n{hook}") for verse in VERSES)
    assert set_aside(a) == []
    assert find_wording(prepare(a), prepare(b)).runs
