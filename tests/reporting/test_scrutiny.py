"""What a report says of prior art, controls, reruns and masks."""

from dataclasses import replace

import pytest
from matplotlib.figure import Figure

from forensics_app.records.filtration import TracedPassage
from forensics_app.records.regions import Box, Marks, WorkMarks
from forensics_app.records.report import RunEntry
from forensics_app.records.sensitivity import Rerun, Sensitivity
from forensics_app.reporting import controls_wording, figures, filtration_wording
from tests import builders, findings
from tests.reporting.pages import FORBIDDEN, charts, page, summary, texts, words


@pytest.mark.parametrize("finding", builders.FINDINGS)
def test_with_every_test_no_finding_is_worded_as_a_legal_conclusion(finding):
    said = words(page(findings.full(finding=finding)))
    assert [word for word in FORBIDDEN if word in said] == []


def test_phrases_without_elements_are_sorted_by_their_fate_and_name_their_works():
    said = words(page(findings.full()))
    for expected in (
        "Also in earlier works: C1 a lighthouse (PA-1); C5 a red sky (PA-2 (dated after "
        "lighthouse.png)); C6† a flat print (maybe PA-1).",
        "Not found in them: C4 a yellow lamp.",
        "A1 an empty sea (PA-1 and PA-2",
        "No one earlier work was found to show both “a lighthouse” (C1) and “a red sky” (C5).",
    ):
        assert expected in said
    assert said.count("PA-2 is dated 2024, after the claimant’s work.") == 1


def test_an_earlier_work_that_explains_the_match_leads_and_is_shown_beside_the_two():
    root = page(findings.full())
    assert "PA-1 has the match too" in words(summary(root))
    (figure,) = (one for one in root.iter("figure") if "beside an earlier one" in words(one))
    assert len(list(figure.iter("svg"))) == 3


def test_a_looser_precedent_is_not_said_to_explain_the_match():
    found = findings.filtration()
    found = replace(found, precedents=(replace(found.precedents[0], explains=False),))
    assert filtration_wording.summary(found)[-1].startswith("No earlier work was found to explain")


def test_an_earlier_text_is_quoted_beside_the_pair_that_it_explains():
    pair, found = builders.alignment().pairs[1], findings.filtration()
    traced = TracedPassage(
        pair.id, replace(pair.a, text="A light beyond the bar.", citation="p. 9")
    )
    precedent = replace(found.precedents[0], outline_earlier=(), passages=(traced,))
    said = words(page(texts(filtration=replace(found, precedents=(precedent,)))))
    assert pair.b.text + " p. 9 A light beyond the bar." in said


def test_prior_art_that_took_no_part_supports_no_claim_that_anything_is_left():
    found = findings.filtration()
    unused = tuple(replace(work, left_out="is a text") for work in found.earlier)
    found = replace(found, earlier=unused, ladder=None, phrases=(), precedents=(), aligned=False)
    root = page(builders.cited(filtration=replace(found, combinations=())))
    assert "etching.png is a text, and took no part." in words(root)
    assert "No work that was offered as prior art could be used." in words(root)
    assert "not found in" not in words(root).lower()


def test_a_rank_has_its_interval_and_too_few_controls_have_no_rate():
    many, few = (" ".join(controls_wording.summary(findings.controls(n))) for n in (60, 18))
    assert "closer to A than 58 of 60 controls" in many
    assert "0.4% to 11.5%" in many
    assert "16 of 18 controls. There are too few controls for a rate" in few
    assert "%" not in few


def test_the_figure_puts_each_control_and_b_at_its_stored_value():
    controls = findings.controls()
    works = tuple(replace(work, strength=n) for n, work in enumerate(controls.works))
    controls = replace(controls, works=works, match=findings.layout_rank())
    result = builders.comparison(match="layout", controls=controls)
    dots, own = figures.draw_controls(Figure(), result).lines
    assert list(dots.get_xdata()) == [work.distance for work in works]
    assert set(own.get_xdata()) == {result.measurement.distance}
    by_parts = findings.full_by_element().result
    dots, own = figures.draw_controls(Figure(), by_parts).lines
    assert list(dots.get_xdata()) == [work.matched_distance for work in by_parts.controls.works]
    assert set(own.get_xdata()) == {by_parts.matched_distance}
    dots, own = figures.draw_controls(Figure(), result, by_match=True).lines
    assert (list(dots.get_xdata()), set(own.get_xdata())) == (list(range(60)), {77})
    root = page(replace(builders.cited(), result=result))
    assert "draw_controls" in charts(root)
    assert "finds a match between lighthouse.png and 3 of the 60 controls" in words(root)


def test_bands_span_the_stored_range_and_fit_on_the_axes():
    tried = findings.sensitivity()
    axes = figures.draw_capacity(Figure(), builders.measurement(), sensitivity=tried)
    tops = [band.get_paths()[0].vertices[:, 1].max() for band in axes.collections[1:]]
    assert tops == [max(tried.delta_b_to_a.high), max(tried.delta_a_to_b.high)]
    assert axes.get_ylim()[1] > max(tops)


def test_an_unstable_finding_is_called_so_wherever_it_is_named():
    cited = findings.full(finding_held=False)
    runs = (RunEntry("R1", builders.WHEN, "A", "B", cited.result.provenance.request, cited.result),)
    root = page(cited, runs=runs)
    assert "the distance lay between 0.37 and 0.48" in words(root)
    assert "1 of the 2 reruns that tested it gave “Indeterminate”" in words(summary(root))
    assert "A is contained in B (unstable); distance 0.41" in words(root)
    held = words(page(findings.full()))
    assert "unstable" not in held
    assert "5 of 6 descriptions held; C3 did not." in held


def test_a_run_of_containment_alone_claims_no_phrase_and_no_rank_by_distance():
    found = replace(findings.filtration(), ladder=None, phrases=(), combinations=(), precedents=())
    works = tuple(replace(work, distance=None) for work in findings.controls().works)
    controls = replace(findings.controls(), works=works, distance=None)
    tried = Sensitivity((Rerun(1, finding="a_in_b"),), finding_held=True)
    tests = {"filtration": found, "controls": controls, "sensitivity": tried}
    root = page(builders.cited(only="containment", **tests))
    assert "The finding held" in words(root)
    assert "phrase common" not in words(root) and "closer to" not in words(root)
    assert "draw_controls" not in charts(root)
    assert "None" not in words(root)


def test_one_line_lists_the_tests_that_were_not_made_and_none_has_a_heading():
    root = page()
    assert "Not tested: earlier works; a rank among controls; reruns" in words(root)
    assert root.xpath("//h2/@id") == ["match-1", "ladder-1"]


def test_a_replaced_run_is_named_in_the_body_only_if_it_found_something_else():
    def said(finding):
        result = builders.comparison(finding=finding)
        runs = (RunEntry("R1", builders.WHEN, "A", "B", result.provenance.request, result),)
        return words(page(replace(builders.cited(), run="R2"), runs=runs))

    assert "Run R1 of this pair gave: No containment found" in said("none")
    assert "Run R1" not in said("a_in_b")


def test_a_masked_rerun_is_reported_beside_the_run_that_is_cited():
    marks = Marks(b=WorkMarks(masks=(Box(0, 0, 1, 0.2, "the title"),)))
    plain, masked = builders.comparison(), builders.comparison(finding="none", marks=marks)
    runs = tuple(
        RunEntry(name, builders.WHEN, "A", "B", result.provenance.request, result)
        for name, result in (("R1", plain), ("R2", masked))
    )
    cited = replace(builders.cited(), run="R1")
    said = words(page(cited, runs=runs))
    assert (
        "Run R2 of this pair, with “the title” in poster.png hidden, gave: No containment found"
        in said
    )
    assert "A run with parts hidden is reported in" in said
    assert "hiding titles and signatures." in words(page(cited, runs=runs[:1]))


def test_a_region_hides_the_rest_of_its_work():
    result = builders.comparison(marks=Marks(b=WorkMarks(region=Box(0.2, 0.2, 0.8, 0.8))))
    runs = (RunEntry("R2", builders.WHEN, "A", "B", result.provenance.request, result),)
    said = words(page(replace(builders.cited(), run="R1"), runs=runs))
    assert "Run R2 of this pair, with all but a region in poster.png hidden, gave:" in said
