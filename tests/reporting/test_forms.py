"""The four forms, the ten questions, and reports of many comparisons and large searches."""

from dataclasses import replace
from typing import get_args

import pytest

from forensics_app.records.case import Cover
from forensics_app.records.errors import ForensicsError
from forensics_app.records.method import TOLERANCE, Method
from forensics_app.records.plan import ReportForm
from forensics_app.records.report import ReportContent, ReportOptions, RunEntry
from forensics_app.records.request import Request, Settings
from forensics_app.records.review import TRUTH, HitMark, Opinions
from forensics_app.records.search import SearchEntry
from forensics_app.records.suite import Figure, SuiteResult
from forensics_app.reporting.pdf import write_pdf
from forensics_app.validation.published import published_results
from tests import builders, findings
from tests.reporting.pages import FORBIDDEN, page, page_of, summary, words
from tests.reporting.reading import Report

LONG = "Wide Words Without End " * 40


def parts(root):
    return [heading.get("id") for heading in root.iter("h1") if heading.get("id")]


def answers(root):
    return [words(row[1]) for row in root.find_class("questions")[0].xpath("tr")]


def searched(**choices):
    return ReportContent((), builders.WHEN, searches=(findings.search(**choices),))


@pytest.mark.parametrize("form", get_args(ReportForm))
def test_every_form_can_be_made_of_a_search_alone_and_draws_no_legal_conclusion(form):
    said = words(page_of(searched(), form=form))
    assert "44 files found: 0 duplicate, 1 failed, 40 screened out and 3 analysed." in said
    assert [word for word in FORBIDDEN if word in said] == []


def test_the_parts_come_in_order_and_a_portfolio_report_leads_with_its_search():
    content = builders.content(searches=(findings.search(),))
    first, last = ["summary", "materials"], ["opinions", "qualifications", "method", "questions"]
    assert parts(page_of(content))[:8] == [*first, "comparison-1", "search-1", *last]
    root = page_of(content, form="portfolio")
    assert parts(root)[:8] == [*first, "search-1", "comparison-1", *last]
    assert next(root.iter("figure")).get("id") == "figure-search-1"
    with pytest.raises(ForensicsError, match="needs a search"):
        page_of(builders.content(), form="portfolio")


def test_only_the_form_for_england_and_wales_has_the_duty_and_the_statement_of_truth():
    content = builders.content(profile=findings.profile(), cover=Cover(claimant="Studio"))
    british, american = (words(page_of(content, form=form)) for form in ("england-wales", "us"))
    for said in (TRUTH, "Duty to the court", content.profile.range_of_opinion, "Claimant Studio"):
        assert said in british
        assert said not in american
    assert "Plaintiff Studio" in american
    assert content.profile.pay in american


def test_the_ten_answers_follow_from_the_case():
    runs = (
        RunEntry("R1", builders.WHEN, "A", "B", Request(), findings.full().result),
        RunEntry("R2", builders.WHEN, "A", "B", Request(Settings(prompt="Why?")), None, "failed"),
    )
    fields = {"runs": runs, "asked": (findings.question(),), "searches": (findings.search(),)}
    bare, full = answers(page()), answers(page(findings.full(), hashes_verified=True, **fields))
    assert len(bare) == len(full) == 10
    assert f"within {TOLERANCE} nats" in bare[2]
    for number, before, after in (
        (4, "No case file says", "2 runs: 1 with a prompt of the analyst’s own"),
        (5, "That is not known", "See"),
        (6, "has not checked them", "confirmed 8 and rejected 1"),
        (7, "cites no search", "a screen score of 5"),
        (8, "not all checked again", "taken again for this report"),
    ):
        assert before in bare[number - 1]
        assert after in full[number - 1]


def test_false_alarms_are_answered_for_unrelated_and_same_subject_works_apart():
    shipped = published_results()
    (digest,) = (one.conditions["model_digest"] for one in shipped if one.suite == "containment")
    cited = builders.cited()
    provenance = replace(cited.result.provenance, model=replace(builders.MODEL, digest=digest))
    cited = replace(cited, result=replace(cited.result, provenance=provenance))
    measured, unmeasured = (
        answers(page(one, validation=shipped)) for one in (cited, builders.cited())
    )
    assert "Unrelated pictures: not validated." in unmeasured[0]
    assert "Independent pictures on one subject: not validated." in unmeasured[0]
    assert "(at most" in measured[0]
    assert "; similar layout, " in measured[0]
    assert "own tests" in measured[1]
    assert "not validated" in unmeasured[1]


def test_a_large_search_prints_its_first_and_its_marked_hits_and_counts_the_rest():
    cited = replace(findings.search(4000, 999), marks=(HitMark(777, "unsure", "Look again."),))
    entries = tuple(SearchEntry(n, builders.WHEN, "ana", "D-1", "All", 5000, 9) for n in (1, 2))
    said = words(page_of(replace(searched(), searches=(cited,), search_log=entries)))
    assert "5,000 files found" in said
    assert "It shows 4 of the 4,000 works analysed" in said
    assert said.count("hit-") == 3
    assert "hit-777.jpg" in said
    assert "The analyst: unsure. Look again." in said
    assert said.count("not cited") == 1


def test_of_many_comparisons_the_summary_pictures_one_and_tabulates_all():
    brief = builders.cited(only="containment", finding="none")
    root = page(*[brief] * 12)
    assert len(list(summary(root).iter("figure"))) == 1
    assert words(summary(root)).count("No containment found") == 11
    assert words(root).count("The analysis finds neither") == 12
    assert len(root.xpath("//nav/a")) < 30


def crowded(kind, others):
    """Everything that a memo prints is as long, and as many, as it can be."""
    cited = findings.full_by_element(chart=findings.chart())
    cited = replace(cited, result=replace(cited.result, warnings=(LONG,)))
    found = replace(cited.result.containment, parts=cited.result.containment.parts * 4)
    if kind == "text":
        pair = builders.alignment().pairs[0]
        long = replace(pair, a=replace(pair.a, text=LONG), b=replace(pair.b, text=LONG))
        found = replace(found, parts=(), alignment=replace(builders.alignment(), pairs=(long,)))
    controls = replace(cited.result.controls, match=findings.layout_rank())
    result = replace(cited.result, containment=found, controls=controls)
    cited = replace(
        cited,
        a=replace(cited.a, label=LONG, title=LONG),
        b=replace(cited.b, label=LONG, title=LONG),
        result=result,
        elements=tuple(replace(element, name=LONG) for element in cited.elements * 5),
    )
    names = {"unrelated": "rate", "same_subject:reproduction": "rate"}
    conditions = {"kind": "image", "rates": names, "settings": {"samples": 8, "max_tokens": 9}}
    rates = SuiteResult("containment", (Figure("rate", 0.1, 1000),), conditions)
    return builders.content(
        *[cited] * (1 + others),
        cover=Cover(*[LONG] * 7),
        searches=(findings.search(),) * others,
        opinions=Opinions("# A\n# B\n" + LONG * 2),
        validation=(rates,),
        chain_head="c4" * 32,
    )


@pytest.mark.parametrize(
    ("paper", "kind", "others"), [("letter", "text", 8), ("letter", "text", 0), ("a4", "image", 8)]
)
def test_a_memo_has_two_pages_however_much_there_is(tmp_path, paper, kind, others):
    options = ReportOptions(paper, legend="CONFIDENTIAL", form="memo")
    write_pdf(crowded(kind, others), tmp_path / "memo.pdf", options)
    memo = Report(tmp_path / "memo.pdf")
    assert len(memo.pages) == 2
    assert "The analyst’s opinion, cut short here" in memo
    assert f"Other runs: {others - 3 if others else 'none'};" in memo


def test_a_memo_names_an_earlier_method_beside_a_finding_that_it_only_lists():
    today = builders.cited()
    provenance = replace(today.result.provenance, method=Method(version=1))
    earlier = replace(today, result=replace(today.result, provenance=provenance))
    memo = words(page_of(builders.content(today, earlier, today), form="memo"))
    assert memo.count("is contained in poster.png (by an earlier method)") == 1
