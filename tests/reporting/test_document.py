"""What the report says of each kind of result. Read as HTML, which is far quicker to make."""

from dataclasses import replace

import pytest

from forensics_app.records.regions import Box, Marks, Span, WorkMarks
from forensics_app.records.report import CustodyLine, Exhibit
from forensics_app.records.suite import Figure, SuiteResult
from tests import builders, elements
from tests.reporting.pages import FORBIDDEN, charts, page, summary, texts, words


@pytest.mark.parametrize("finding", builders.FINDINGS)
@pytest.mark.parametrize("make", [builders.cited, texts])
def test_no_finding_is_worded_as_a_legal_conclusion(make, finding):
    cited = make(finding=finding)
    root = page(cited)
    said = words(root)
    assert cited.result.containment.reason in said
    for forbidden in FORBIDDEN:
        assert forbidden not in said
    assert ("% of " in words(summary(root))) == (finding in ("a_in_b", "b_in_a", "same", "partial"))


def test_a_layout_match_is_never_called_containment():
    said = words(page(builders.cited(match="layout")))
    assert "contained in" not in said
    assert "finds a similar layout" in said
    assert "finds as much in independent pictures is not validated" in said


def test_the_parts_of_an_indeterminate_result_are_not_called_a_match():
    said = words(page(builders.cited(finding="indeterminate")))
    assert "was located, but supports no finding" in said
    assert "point for point" not in said
    assert "what matches" not in said.split("Appendix")[0]


def test_each_part_of_a_result_has_its_chart():
    assert "draw_places" in charts(page(elements.cited()))
    assert charts(page()) == {"draw_ladder", "draw_capacity", "draw_directed"}
    assert charts(page(builders.cited(only="distance"))) == {"draw_capacity"}
    assert charts(page(texts(only="containment"))) == {"draw_directed", "draw_match_map"}
    assert charts(page(builders.cited(only="containment", finding="none"))) == set()


def test_a_partial_run_says_what_was_not_examined():
    assert "Not tested: containment; descriptions;" in words(page(builders.cited(only="distance")))
    said = words(page(builders.cited(only="containment")))
    assert "Not tested: the distance; descriptions;" in said
    assert "The conceptual distance is" not in said


@pytest.mark.parametrize("ladder", [(), builders.empty_ladder()])
def test_an_empty_ladder_is_reported_as_no_evidence(ladder):
    root = page(builders.cited(ladder=ladder))
    assert "That is not evidence that the works are alike, or that they differ." in words(root)
    assert "draw_ladder" not in charts(root)


def test_a_picture_against_a_text_shows_both_and_quotes_no_error_rate():
    said = words(page(builders.cited(b=builders.story())))
    assert "The keeper climbed the tower" in said
    assert "makes no finding on containment" in said
    assert "are given a match" not in said
    assert "containment is missed" not in said


def test_shares_of_a_region_are_said_to_be_of_the_region():
    marks = Marks(a=WorkMarks(region=Box(0, 0, 0.5, 0.5, "the tower")))
    said = words(page(builders.cited(marks=marks)))
    assert "lighthouse.png’s region contained in poster.png" in said
    assert "97% of lighthouse.png’s marked region and 36% of poster.png’s area" in said


def test_a_selection_is_disclosed_with_its_note():
    cited = texts(marks=Marks(a=WorkMarks(excluded=(Span(0, 9, "epigraph"),))))
    seen = replace(cited.a.work, text="Only these words.", notes=("It was given 3 words.",))
    said = words(page(replace(cited, seen_a=seen)))
    assert "It was given 3 words." in said
    assert "“Alone” speaks only of the selections" in said
    assert "“Alone” speaks" not in words(page(texts()))
    assert "characters 1 to 9 (epigraph)" in said


def test_shared_words_are_marked_and_no_others():
    marked = {mark.text for mark in page(texts()).iter("mark")}
    assert {"trimmed", "clockwork"} <= marked
    assert not marked & {"great", "old", "Mara"}


def test_of_many_passages_the_strongest_are_shown_and_the_rest_accounted_for():
    first = builders.alignment().pairs[0]
    pairs = tuple(replace(first, id=f"W{n}", strength=n) for n in range(1, 201))
    alignment = replace(builders.alignment(), pairs=pairs)
    root = page(texts(containment=replace(builders.text_containment(), alignment=alignment)))
    shown = set(root.xpath("//table[contains(@class, 'passages')]/tr/th/text()"))
    assert set(map(str.strip, shown)) == {f"W{n}" for n in range(193, 201)}
    assert "W120 line 3 / line 3" in words(root)
    assert "The other 80 are stored with the run." in words(root)


def test_figures_for_other_weights_are_not_quoted():
    def suite(digest):
        return SuiteResult("stsb", (Figure("Spearman", 0.8123, 200),), {"model_digest": digest})

    ours, theirs = (words(page(validation=(suite(d),))) for d in (builders.MODEL.digest, "other"))
    assert "0.812" in ours
    assert "Instruct is not validated" not in ours
    assert "0.812" not in theirs
    assert "Instruct is not validated" in theirs


def test_a_work_that_now_reads_differently_is_flagged():
    cited = builders.cited()
    reread = replace(cited.a.work, picture=cited.a.work.picture.rotate(90))
    assert "read from its file differently" in words(page(replace(cited, a=Exhibit.of(reread))))
    assert "read from its file differently" not in words(page(cited))


def test_a_long_stretch_of_routine_entries_is_one_row_and_no_other_entry_is_folded():
    actions = [*["import", "edit"] * 30, "run", "edit", "search", *["export"] * 6]
    details = {"search": "S1: searched.", "edit": "Redated.", "export": "Exported."}
    lines = (
        CustodyLine(n, builders.WHEN, "ana", action, details.get(action, ""), "0" * 64)
        for n, action in enumerate(actions, 1)
    )
    log = words(page(custody=tuple(lines)).find_class("log")[0])
    assert "1–60" in log and "import × 30 and edit × 30" in log
    assert (log.count("Redated."), log.count("Exported.")) == (1, 6)
    assert "Search 1: searched." in log


def test_a_portfolio_of_exhibits_is_counted_and_prior_art_among_it_is_listed():
    exhibits = tuple(Exhibit(f"photo-{n}.jpg", "image", f"{n:064}") for n in range(1500))
    earlier = Exhibit("etching.png", "image", "e7" * 32, role="prior-art")
    said = words(page(exhibits=(*exhibits, earlier)))
    assert "1,500 further works" in said
    assert ".jpg" not in said
    assert earlier.sha256 in said
    assert words(page(exhibits=exhibits[:40])).count(".jpg") == 40


def test_a_name_with_undecodable_bytes_or_an_override_is_shown_safely():
    name = "caf\udce9\u202egnp.exe\0"
    assert "caf\ufffd\ufffdgnp.exe\ufffd" in words(page(builders.cited(builders.lighthouse(name))))


def test_contours_come_with_a_line_overlay_and_how_often_independent_works_agree():
    said = words(page(builders.cited(match="contours")))
    assert "Their lines overlaid" in said
    assert "finds as much in independent pictures is not validated" in said
