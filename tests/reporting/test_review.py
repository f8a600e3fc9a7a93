"""The analyst's part of a report: verdicts, elements, opinions, and the gaps in a draft."""

from dataclasses import replace
from itertools import pairwise

import pytest
from matplotlib.figure import Figure

from forensics_app.records.case import Cover
from forensics_app.records.origins import origin_of
from forensics_app.records.report import CitedSearch
from forensics_app.records.review import Check, Opinions, Profile, Proposal
from forensics_app.reporting import figures, wording
from forensics_app.reporting.chart import rows_of
from tests import builders, elements, findings
from tests.reporting.pages import page, page_of, texts, words


def prose_of(root):
    return " ".join(map(words, root.iter("p")))


def gaps(root):
    return [words(gap) for gap in root.find_class("placeholder")]


def rows(root, table=0):
    chart = root.find_class("elements")[table]
    return [words(row) for row in chart.xpath("tr[not(@class='group')]")]


def test_a_rejected_description_is_kept_with_its_reason_and_never_relied_on():
    root = page(findings.full(rejected=("C3", "C4", "C5")))
    for text in (builders.ladder()[-1].common.text, "a red sky"):
        assert text in [struck.text for struck in root.iter("s")]
    assert "C3 rejected" in words(root.find_class("levels")[0])
    assert "I cannot see what C3 names." in words(root)
    assert "C4" not in prose_of(root) and "C5" not in prose_of(root)
    assert "2 phrases common to" in words(root)
    assert "That leaves out 2 that the analyst rejected." in words(root)
    assert "to show both" not in words(root)


def test_a_rejected_claim_leaves_the_chart_and_is_struck_from_each_list_that_has_it():
    cited = findings.full_by_element(rejected=("C1",))
    listing = Check(
        "C37", "a lighthouse, a cliff", "common", verdict="rejected", parts=("C1", "C5")
    )
    root = page(replace(cited, checks=(*(c for c in cited.checks if c.id != "C37"), listing)))
    assert rows(root)[0].startswith("E1 An unnamed part In both C2 a white and yellow lighthouse;")
    levels = root.find_class("levels")[0]
    assert {struck.text for struck in levels.iter("s")} == {"a lighthouse"}
    assert "C37 a lighthouse, a cliff" in words(levels)
    memo = words(page_of(builders.content(cited), form="memo"))
    assert "rejected every description of both works" in memo


def test_the_chart_loses_a_rejected_description_and_keeps_its_deltas():
    ladder = builders.ladder()
    relied_on = wording.without(ladder, {"B1"})
    assert [level.only_b and level.only_b.id for level in relied_on] == [None] * 3 + ["B2"] * 3
    assert [level.delta_a_to_b for level in relied_on] == [level.delta_a_to_b for level in ladder]


def test_a_rejected_description_of_passages_is_not_printed_beside_them():
    checks = (
        Check("W1.C", "a lamp being lit", "common", "W1", verdict="confirmed"),
        Check("W1.B", "a bay", "only_b", "W1", ("name",), "rejected", "It is a harbour."),
    )
    said = words(page(replace(texts(), checks=checks)))
    assert "“a lamp being lit”" in said
    assert "“a bay”" not in said
    assert "W1.B a bay: It is a harbour." in said


def test_a_draft_marks_every_gap_and_a_complete_one_has_only_its_own_marks():
    empty = gaps(page())
    assert sum(gap.startswith("[TO BE COMPLETED") for gap in empty) == 6
    assert "[THE ANALYST IS NOT NAMED]" in empty
    fields = {"cover": Cover(analyst="An analyst"), "opinions": findings.OPINIONS}
    complete = builders.content(findings.full(), profile=findings.profile(), **fields)
    assert all("DRAFT" in gap for gap in gaps(page_of(complete)))
    assert gaps(page_of(complete, draft=False)) == []


def test_a_report_that_is_no_draft_still_says_what_was_not_checked():
    said = words(page_of(builders.content(), draft=False))
    assert "The analyst has not checked them." in said
    assert "The analyst has made no statement of the analyst’s qualifications." in said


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


def tags(root):
    figure = next(root.iter("figure"))
    return [[text.text for text in svg.iter("text")] for svg in figure.iter("svg")]


def test_the_analysts_rows_come_first_with_the_machines_descriptions_beside_them():
    root = page(findings.full_by_element(chart=findings.chart()))
    tower, _, sail, sea, *proposed = rows(root)
    assert tower.startswith("1 The tower Shared C1 a lighthouse; C2 a white and yellow lighthouse;")
    assert "lighthouse.png alone: A1 a lighthouse on the left" in tower
    assert tower.endswith("B1 a lighthouse on the right It has the same taper and lamp.")
    assert sail.startswith("3 the same place The sail Different poster.png alone: B3 a sail;")
    assert sea == "4 The sea Shared It is one flat blue."
    assert [row.split()[0] for row in proposed] == ["E3", "E5", "E6", "E7"]
    assert tags(root) == [["1", "2", "4", "E3", "E6", "E7"], ["1", "2", "3", "4", "E3", "E5", "E7"]]
    assert "Crops are turned or mirrored to correspond." in words(root)


def test_a_final_report_holds_no_proposal_and_still_every_cited_description():
    cited = findings.full_by_element(chart=findings.chart())
    final = page_of(builders.content(cited), draft=False)
    assert [row[0] for row in rows(final)] == ["1", "2", "3", "4"]
    assert "proposal" not in words(final)
    assert all(f"{one.id} {one.text}" in words(final) for one in cited.result.cited())


def test_an_element_that_the_analyst_turned_down_is_not_proposed():
    cited = elements.cited()
    root = page(replace(cited, declined=(origin_of(cited.result.elements[0]),)))
    assert [row.split()[0] for row in rows(root)] == ["E2", "E3", "E4", "E5", "E6", "E7"]


def test_the_most_similar_parts_are_never_called_a_match():
    cited = elements.cited(finding="none")
    assert "A lighthouse Most similar parts, no match" in rows(page(cited))[0]
    assert "0.12 between the most similar parts" in words(page(cited))
    charted = page(replace(cited, elements=findings.chart()))
    assert "The software found these similar, and no match." in rows(charted)[0]


def test_each_shared_element_stands_beside_its_earlier_work_with_any_overruling():
    tower, cliff, *others = findings.chart()
    cited = findings.full_by_element(chart=(tower, replace(cliff, overruled=True), *others))
    checks = (replace(c, overruled="It is straight.") if c.id == "C4" else c for c in cited.checks)
    root = page(replace(cited, checks=tuple(checks)))
    tower, cliff, sun = rows(root, 1)
    assert tower.startswith("1 The tower: not found whole; the closest is PA-1 (1884)")
    assert "tapering tower (PA-1) The analyst disagrees: It is straight." in tower
    assert "also in PA-1 (1884) The analyst disagrees, for the reason in the chart." in cliff
    assert "may be in PA-1 (1884) C7 a sun (maybe PA-1) C8 a sun in a red sky" in sun
    assert len(list(root.find_class("elements")[1].iter("svg"))) == 9


def test_an_earlier_work_is_not_said_to_show_what_the_analyst_named():
    tower, cliff, *others = findings.chart()
    cited = findings.full_by_element(chart=(tower, replace(cliff, name="The pines"), *others))
    assert "The pines: what the machine calls “a cliff” is also in PA-1" in rows(page(cited), 1)[1]


def test_elements_of_texts_are_cited_and_numbered_on_the_map():
    elements = findings.text_elements()
    marked = page(replace(texts(), elements=elements)).find_class("elements")[0].iter("mark")
    assert {"trimmed", "clockwork"} <= {mark.text for mark in marked}
    chart = words(page(replace(texts(), elements=elements)).find_class("elements")[0])
    assert f"line 3 {elements[0].a.text}" in chart
    assert "No place is marked. line 1 A harbour town in winter" in chart
    many = rows_of(replace(texts(), elements=elements * 9), draft=False)
    axes = figures.draw_match_map(Figure(), builders.alignment(), rows=many)
    in_b = sorted(text.get_position()[0] for text in axes.texts if text.get_position()[1] < 0)
    assert len(in_b) == 18
    assert in_b[0] > 0 and in_b[-1] < 100
    assert min(later - one for one, later in pairwise(in_b)) > 3.3


def test_proposals_stand_apart_in_a_draft_and_are_absent_from_a_final_report():
    proposal = Proposal("key", "a", "The cliff", "shared", "It is C2.")
    content = builders.content(replace(findings.full(), proposals=(proposal,)))
    chart = words(page_of(content).find_class("elements")[0])
    assert (
        chart.index("The sail") < chart.index("The software’s proposals") < chart.index("The cliff")
    )
    assert "The cliff" not in words(page_of(content, draft=False))


def test_two_runs_of_one_pair_print_its_chart_once():
    root = page(findings.full(), replace(findings.full(), run="R2"))
    assert len(root.find_class("elements")) == 1
    assert "These two works have one element chart" in words(root)
