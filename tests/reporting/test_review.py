"""The analyst's part of a report: verdicts, elements, opinions, and the gaps in a draft."""

from dataclasses import replace
from itertools import pairwise

import pytest
from matplotlib.figure import Figure

from forensics_app.records.case import Cover
from forensics_app.records.report import CitedSearch
from forensics_app.records.review import Check, Opinions, Profile, Proposal
from forensics_app.reporting import figures, wording
from tests import builders, findings
from tests.reporting.pages import page, page_of, summary, texts, words


def prose_of(root):
    return " ".join(map(words, root.iter("p")))


def gaps(root):
    return [words(gap) for gap in root.find_class("placeholder")]


def test_a_rejected_description_is_kept_with_its_reason_and_never_relied_on():
    root = page(findings.full(rejected=("C3", "C4", "C5")))
    for text in (builders.ladder()[-1].common.text, "“a yellow lamp”", "“a red sky”"):
        assert text not in prose_of(root)
    assert builders.ladder()[-1].common.text in [struck.text for struck in root.iter("s")]
    assert "The analyst: I cannot see what C3 names." in words(root)
    assert "of both works that was not rejected is C2" in words(summary(root))
    assert "2 phrases common to A and B" in words(summary(root))
    assert "That leaves out 2 that the analyst rejected." in words(summary(root))
    assert "Combinations." not in words(root)


def test_a_column_that_was_wholly_rejected_is_not_said_to_be_empty():
    said = words(summary(page(findings.full(rejected=("A1", "A2")))))
    assert "The analyst rejected every description of A alone." in said


def test_the_chart_loses_a_rejected_description_and_keeps_its_deltas():
    ladder = builders.ladder()
    relied_on = wording.without(ladder, {"B1"})
    assert "B1" not in [cited.id for cited in wording.described(relied_on)]
    assert len(wording.described(relied_on)) == len(wording.described(ladder)) - 1
    assert [level.delta_a_to_b for level in relied_on] == [level.delta_a_to_b for level in ladder]


def test_a_rejected_description_of_passages_is_not_printed_beside_them():
    checks = (
        Check("W1.C", "a lamp being lit", "common", "W1", verdict="confirmed"),
        Check("W1.B", "a bay", "only_b", "W1", ("name",), "rejected", "It is a harbour."),
    )
    said = words(page(replace(texts(), checks=checks)))
    assert "“a lamp being lit”" in said
    assert "“a bay”" not in said
    assert "a bay ‡ The analyst: It is a harbour. Rejected" in said
    assert "(‡) marks one that may name an artist or a title" in said


def test_a_draft_marks_every_gap_and_a_complete_one_has_only_its_own_marks():
    empty = gaps(page())
    assert empty.count("[NOT CHECKED]") == len(wording.described(builders.ladder()))
    assert sum(gap.startswith("[TO BE COMPLETED") for gap in empty) == 6
    assert "[THE ANALYST IS NOT NAMED]" in empty
    fields = {"cover": Cover(analyst="An analyst"), "opinions": findings.OPINIONS}
    complete = builders.content(findings.full(), profile=findings.profile(), **fields)
    assert all("DRAFT" in gap for gap in gaps(page_of(complete)))
    assert gaps(page_of(complete, draft=False)) == []


def test_a_report_that_is_no_draft_still_says_what_was_not_checked():
    said = words(page_of(builders.content(), draft=False))
    assert "The analyst has not checked them." in said
    assert "The analyst has made no statement here." in said


def test_the_analysts_words_stand_only_in_their_frames_and_print_as_typed():
    typed = "<script>x</script> {{ 7 * 7 }} costs $5 and *matters*"
    root = page(opinions=Opinions("In brief.", typed), profile=Profile(instructions="Compare."))
    framed = " ".join(map(words, root.find_class("opinion")))
    for said in ("In brief.", "Compare.", typed.replace("*matters*", "matters")):
        assert said in framed
        assert words(root).count(said) == 1


@pytest.mark.parametrize("form", ["england-wales", "memo"])
def test_markup_prints_as_typed_wherever_a_user_can_put_it(form):
    typed, cited, search = "<q>{{ 7*7 }}$", findings.full(), findings.search()
    result = cited.result
    controls = replace(result.controls, note=typed, source=typed)
    found = replace(result.filtration, claimant_date=typed, warnings=(typed,))
    cited = replace(
        cited,
        result=replace(result, controls=controls, filtration=found),
        checks=tuple(replace(check, reason=typed) for check in cited.checks),
        elements=(replace(cited.elements[0], name=typed, reason=typed),),
        earlier=tuple(replace(exhibit, label=typed) for exhibit in cited.earlier),
    )
    portfolio = replace(search.content, search=replace(search.content.search, portfolio=typed))
    search = CitedSearch(portfolio, (replace(search.marks[0], reason=typed),))
    fields = {"searches": (search,), "asked": (findings.question(typed),)}
    root = page_of(builders.content(cited, cover=Cover(*[typed] * 7), **fields), form=form)
    assert not list(root.iter("q"))
    assert "&lt;" not in words(root)
    assert words(root).count("7*7") == words(root).count(typed) > 5


def test_the_first_figure_is_numbered_by_the_elements_and_else_by_the_parts():
    def numbers(cited):
        figure = next(page(cited).iter("figure"))
        return [[text.text for text in svg.iter("text")] for svg in figure.iter("svg")]

    assert numbers(findings.full()) == [["1", "2"], ["1", "2", "3"]]
    assert numbers(builders.cited()) == [["1", "1.1", "1.2", "1.3"]] * 2


def test_the_first_page_counts_the_standings_of_elements_that_it_has_no_room_for():
    shared, _, different = findings.elements()
    said = words(summary(page(replace(builders.cited(), elements=(*[shared] * 10, different)))))
    assert "first 9; of all 11, the analyst marks 10 as shared, 1 as different and none as" in said


def test_elements_of_texts_are_cited_and_numbered_on_the_map():
    elements = findings.text_elements()
    chart = words(page(replace(texts(), elements=elements)).find_class("elements")[0])
    assert f"line 3 {elements[0].a.text}" in chart
    assert "No place is marked. line 1 A harbour town in winter" in chart
    axes = figures.draw_match_map(Figure(), builders.alignment(), elements=elements * 9)
    in_b = sorted(text.get_position()[0] for text in axes.texts if text.get_position()[1] < 0)
    assert len(in_b) == 18
    assert in_b[0] > 0 and in_b[-1] < 100
    assert min(later - one for one, later in pairwise(in_b)) > 3.3


def test_proposals_stand_apart_in_a_draft_and_are_absent_from_a_final_report():
    proposal = Proposal("key", "a", "The cliff", "shared", "It is C2.")
    content = builders.content(replace(findings.full(), proposals=(proposal,)))
    decided, proposed = (
        words(page_of(content).find_class(name)[0]) for name in ("elements", "proposals")
    )
    assert "The cliff" in proposed
    assert "The cliff" not in decided
    assert "The cliff" not in words(page_of(content, draft=False))


def test_two_runs_of_one_pair_print_its_chart_once():
    root = page(findings.full(), replace(findings.full(), run="R2"))
    assert len(root.find_class("elements")) == 1
    assert "These two works have one element chart" in words(root)
