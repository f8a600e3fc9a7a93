from dataclasses import replace

import pytest

from forensics_app.jobs import elements
from forensics_app.jobs.analyst import copy_profile, read_words
from forensics_app.jobs.review import checks, cited_descriptions, judge
from forensics_app.records.alignment import Explanation
from forensics_app.records.errors import ForensicsError
from forensics_app.records.ladder import Level
from forensics_app.records.regions import Box, Marks, Span, WorkMarks
from forensics_app.records.review import Chart, Element, Profile
from forensics_app.records.work import text_work
from tests import builders, findings
from tests.cases import add_result


def verdicts(case, run_id):
    return {check.id: check.verdict for check in checks(case, run_id) if check.verdict}


def test_every_cited_description_is_offered_once(filled):
    run = add_result(filled, 1, 2, filtration=findings.filtration())
    ids = [check.id for check in checks(filled, run.id)]
    assert sorted(ids) == sorted(d.id for d in filled.runs.result(run.id).cited())
    assert ids[:5] == ["C1", "C2", "C3", "C4", "C5"]


def test_the_phrases_that_explain_passages_are_reviewed_too(filled):
    found = builders.text_containment()
    pair = replace(found.alignment.pairs[0], explanation=Explanation(0.2, "a lamp", None, "Mara"))
    found = replace(found, alignment=replace(found.alignment, pairs=(pair,)))
    run = add_result(filled, 3, 4, ladder=None, containment=found)
    assert [(c.id, c.claim, c.flags) for c in checks(filled, run.id)] == [
        (f"{pair.id}.C", "common", ()),
        (f"{pair.id}.B", "only_b", ("name",)),
    ]


def test_a_verdict_holds_for_a_rerun_but_not_for_other_marks_or_works(filled):
    judge(filled, 1, "c1", "rejected", "It is a silo.")
    rerun = add_result(filled, 1, 2, filtration=findings.filtration())
    cropped = add_result(filled, 1, 2, marks=Marks(WorkMarks(Box(0, 0, 0.5, 1))))
    assert verdicts(filled, rerun.id) == {"C1": "rejected"}
    assert verdicts(filled, cropped.id) == verdicts(filled, add_result(filled, 3, 4).id) == {}
    judge(filled, rerun.id, "C1", None)
    assert verdicts(filled, 1) == {}


def test_a_rejection_needs_a_reason_and_a_description(filled):
    with pytest.raises(ForensicsError, match="give a reason"):
        judge(filled, 1, "C1", "rejected", " ")
    with pytest.raises(ForensicsError, match="no description C99"):
        judge(filled, 1, "C99", "confirmed")


@pytest.mark.parametrize(
    ("text", "aspect", "flags"),
    [
        ("a fox with a lantern", "content", ()),
        ("a wave by Hokusai", "content", ("name",)),
        ("a woodblock print", "style", ("style",)),
        ("a print in the manner of a master", "style", ("name", "style")),
        ("a fox and the night watch", "content", ("name",)),
        ("a night watchman", "content", ()),
        ("the words “The great lens began to turn”", "content", ()),
        ("the words “Claude Monet”", "content", ("name",)),
    ],
)
def test_names_and_claims_about_style_are_flagged(text, aspect, flags):
    ladder = (Level(10, 0, 0, builders.description("C1", text, 9, (aspect,))),)
    (check,) = cited_descriptions(builders.comparison(ladder=ladder), ["Night Watch", ""]).values()
    assert check.flags == flags


def test_proposals_come_from_parts_changes_and_phrases(filled):
    found = {proposal.name: proposal for proposal in elements.proposals(filled, 1)}
    part = filled.runs.result(1).containment.parts[0]
    assert found["Matched part 1"].b.outline == part.outline_b
    assert found["An area that is in B, and not in A"].standing == "different"
    assert (found["A lighthouse"].standing, found["A lighthouse"].a) == ("shared", None)
    assert filled.review.chart(1) == Chart()


def test_what_the_prior_art_shows_is_proposed_as_stock(filled):
    run = add_result(filled, 1, 2, filtration=findings.filtration())
    found = {proposal.name: proposal for proposal in elements.proposals(filled, run.id)}
    assert found["A red sky"].standing == found["Matched part 1"].standing == "stock"
    assert "sunset.png" in found["A red sky"].basis
    assert found["A yellow lamp"].standing == "shared"


def test_parts_are_not_proposed_where_the_finding_is_indeterminate(filled):
    run = add_result(filled, 1, 2, finding="indeterminate")
    assert not any(proposal.a for proposal in elements.proposals(filled, run.id))


def test_settled_and_rejected_proposals_go_and_the_rest_keep_their_letters(filled):
    first, second, *rest = elements.proposals(filled, 1)
    chart = elements.struck(elements.added(Chart(), first.accepted("Mine.")), second)
    filled.review.save_chart(1, chart)
    judge(filled, 1, "C1", "rejected", "It is a silo.")
    left = tuple(proposal for proposal in rest if proposal.name != "A lighthouse")
    assert len(left) == len(rest) - 1
    assert elements.proposals(filled, 1) == left
    filled.review.save_chart(1, elements.removed(chart, 1))
    assert elements.proposals(filled, 1) == left


def test_elements_are_changed_moved_and_removed_by_number():
    chart = Chart(tuple(Element(name, "shared") for name in "abc"))
    chart = elements.moved(elements.changed(chart, 2, Element("x", "stock")), 3, 1)
    assert [one.name for one in elements.removed(chart, 2).elements] == ["c", "x"]
    for number in (0, 4):
        with pytest.raises(ForensicsError, match=f"no element {number}"):
            elements.moved(chart, 1, number)


def test_a_passage_is_cited_without_its_blank_ends():
    start = builders.STORY.index("\n\nShe trimmed")
    place = elements.passage(builders.story(), Span(start, start + 14))
    assert (place.text, place.citation) == ("She trimmed", "line 3")
    assert builders.STORY[place.span.start : place.span.end] == place.text


def test_a_passage_of_a_text_without_pages_names_its_chapter():
    work = text_work("Chapter 1\n\nDawn.\n\nChapter 2\n\nDusk.\n")
    assert elements.passage(work, Span(29, 34)).citation == "line 7 (Chapter 2)"


def test_a_profile_is_reused_without_the_other_matters_business(filled, empty):
    with pytest.raises(ForensicsError, match="holds no profile"):
        copy_profile(empty, filled.path)
    filled.review.save_profile(findings.profile())
    filled.matter.edit(analyst="The Analyst")
    empty.review.save_profile(Profile(pay="A flat fee."))
    copy_profile(empty, filled.path)
    own = {"instructions": "", "range_of_opinion": "", "pay": "A flat fee."}
    assert empty.review.profile() == replace(findings.profile(), **own)
    assert empty.matter.get().analyst == "The Analyst"


def test_words_are_read_from_any_plain_text_with_their_marks(tmp_path):
    (file := tmp_path / "opinions.md").write_bytes("# Vue\r\n\r\n*déjà* vu\r\n".encode("utf-16"))
    assert read_words(file) == "# Vue\n\n*déjà* vu"
    file.write_bytes(b"PK\x03\x04 a Word file")
    with pytest.raises(ForensicsError, match="not plain text"):
        read_words(file)
