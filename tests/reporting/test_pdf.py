import logging
import re
import zlib
from dataclasses import replace

import pytest

from forensics_app.records.case import Cover
from forensics_app.records.errors import ForensicsError
from forensics_app.records.plan import Bates
from forensics_app.records.regions import Box, Marks, WorkMarks
from forensics_app.records.report import (
    CustodyLine,
    Exhibit,
    ReportContent,
    ReportOptions,
    RunEntry,
)
from forensics_app.records.request import Request, Settings
from forensics_app.records.suite import Figure, SuiteResult
from forensics_app.reporting.pdf import write_pdf
from forensics_app.validation.published import published_results
from tests import builders, findings
from tests.reporting.reading import Report, squeezed

LEGEND = 'CONFIDENTIAL "}</style> $1'
AS_TYPED = '<img src="file:///x"> {{ 7 * 7 }} $a_b$ &amp; [b]'
CHAIN_HEAD = "c4" * 32


def whole_matter():
    marks = Marks(b=WorkMarks(masks=(Box(0.1, 0.1, 0.9, 0.2, "the title"),)))
    pictures = findings.full_by_element(chart=findings.chart())
    made = replace(pictures.result.provenance, request=Request(marks=marks))
    result = replace(pictures.result, provenance=made, warnings=("B is rather small.",))
    pictures = replace(pictures, result=result, b=replace(pictures.b, label="DX-1"))
    lighthouse = replace(pictures.a.work, claims={"Artist": "A. N. Other"})
    claimed = Exhibit.of(lighthouse, label="PX-1", title="Маяк Φάρος", source=AS_TYPED)
    pictures = replace(pictures, a=claimed)
    texts = builders.cited(builders.story(), builders.retelling(), finding="partial", ladder=None)
    suite = SuiteResult(
        "containment",
        (Figure("false alarms", 2 / 150, 150, (0.002, 0.047)),),
        {"kind": "image", "rates": {"unrelated": "false alarms"}},
    )
    return builders.content(
        pictures,
        texts,
        cover=Cover("Studio v. Festival", analyst="Example analyst", notice="This is fiction."),
        exhibits=(claimed, Exhibit("certificate.pdf", "image", "5e" * 32, "SX-1", "supporting")),
        runs=(
            RunEntry("R1", builders.WHEN, "PX-1", "DX-1", Request(), pictures.result),
            RunEntry("R2", builders.WHEN, "PX-1", "X-9", Request(Settings(seed=7)), None, "failed"),
        ),
        custody=(CustodyLine(1, builders.WHEN, "ana", "import", "Added PX-1", CHAIN_HEAD),),
        validation=(suite,),
        searches=(findings.search(),),
        asked=(findings.question(),),
        profile=findings.profile(),
        opinions=findings.OPINIONS,
    )


def brief_matter():
    cited = builders.cited(finding="none", only="containment")
    return builders.content(cited, version=2, chain_head=CHAIN_HEAD, profile=findings.profile())


@pytest.fixture(scope="module")
def complaints():
    """What WeasyPrint logs: a link without a target, a file not found, a rule not understood."""
    records = []
    handler = logging.Handler(logging.WARNING)
    handler.emit = records.append
    logging.getLogger("weasyprint").addHandler(handler)
    yield records
    logging.getLogger("weasyprint").removeHandler(handler)


@pytest.fixture(scope="module")
def report(tmp_path_factory, complaints):
    path = tmp_path_factory.mktemp("report") / "отчёт.pdf"
    options = ReportOptions(legend=LEGEND, bates=Bates('AB"C-', start=98, width=5))
    assert write_pdf(whole_matter(), path, options) == ()
    return Report(path)


@pytest.fixture(scope="module")
def final_a4(tmp_path_factory):
    path = tmp_path_factory.mktemp("report") / "final.pdf"
    write_pdf(brief_matter(), path, ReportOptions("a4", draft=False, form="england-wales"))
    return Report(path)


def signed(*values):
    return " ".join(f"{value:.1f}" for value in values).replace("-", "−")


def test_every_cited_description_is_printed_with_its_identifier_and_every_claim_scored(report):
    result = whole_matter().comparisons[0].result
    for cited in result.cited():
        assert f"{cited.id} {cited.text}" in report
        scores = cited.complexity, cited.total_fit_a, cited.total_fit_b, cited.margin_a
        assert (f"{cited.id} {signed(*scores, cited.margin_b)}" in report) == (not cited.atoms[1:])


def test_every_delta_is_printed_by_level_and_by_element(report):
    result = whole_matter().comparisons[0].result
    for number, level in enumerate(result.ladder, 1):
        of_a, of_b = (rf"{cited.id}[^\d]+" for cited in (level.only_a, level.only_b))
        row = f"{number}{level.common.id}[^\\d]+{of_a}{level.delta_b_to_a:.1f}{of_b}"
        assert re.search(f"{row}{level.delta_a_to_b:.1f}", squeezed(report.body))
    assert "E1 (row 1) 0.03, 0.04; E2 (row 2) 0.05, 0.02; E3 0.19, 0.24;" in report
    assert "What PX-1 has that DX-1’s descriptions miss" in report


def test_distances_prior_art_controls_and_reruns_are_printed_as_stored(report):
    result = whole_matter().comparisons[0].result
    assert "0.12 between the parts that correspond, and 0.41 between the whole works" in report
    assert "The cliff: also in PA-1 (1884)" in report
    assert "C1 a lighthouse (PA-1); C4 a lighthouse with a tapering tower (PA-1)" in report
    for control in result.controls.works:
        assert f"{control.ref.name} {control.matched_distance:.2f}" in report
    for rerun in result.sensitivity.reruns:
        prompt = f", “{rerun.prompt}”" if rerun.wording else ""
        assert f"Seed {rerun.seed}{prompt}: {rerun.measurement.distance:.2f}" in report
    assert result.controls.digest in report
    assert "DX-1, at 0.12" in report
    assert "DX-1 is closer to PX-1 than 58 of 60 controls" in report


def test_the_analysts_decisions_and_the_search_are_printed_as_stored(report):
    for number, element in enumerate(findings.chart(), 1):
        assert f"{number} {element.name}: {element.standing.capitalize()}" in report
        assert element.reason in report
    assert "A2 a pale yellow sun: I cannot see what A2 names." in report
    search = findings.search().content.search
    for member in (search.query, *(hit.work for hit in search.hits)):
        assert member.sha256 in report
    assert "a tapering tower C-1: yes fit 6.5, check 4.5" in report


def test_the_second_page_gives_the_opinion_the_finding_and_its_error_rate(report):
    page = squeezed(report.pages[1])
    for phrase in (
        "In my view the tower is the telling part.",
        "finds PX-1 contained in DX-1",
        "97% of PX-1’s area and 36% of DX-1’s area",
        "The tower: Shared",
        "2 of 150 pairs of unrelated pictures",
        "independent pictures on one subject is not validated",
    ):
        assert squeezed(phrase) in page


def test_the_first_three_pages_hold_no_jargon(report):
    jargon = r"\b(nats?|tokens?|capacity|complexity|ladder|curves?|distance|seeds?)\b|Δ"
    assert re.findall(jargon, " ".join(report.pages[:3])) == []


def test_hashes_and_versions_are_those_stored(report):
    for cited in whole_matter().comparisons:
        assert cited.a.sha256 in report
        assert cited.b.sha256 in report
    for stored in (builders.MODEL.digest, "torch 2.13.0", "5e" * 32):
        assert stored in report
    assert f"the chain stands at {CHAIN_HEAD}" in report


def test_marks_warnings_claims_and_uncited_runs_are_disclosed(report):
    assert "M1, “the title”: painted out; 10.0% to 90.0% across, 10.0% to 20.0% down" in report
    assert "DX-1 is rather small." in report
    assert "The file claims Artist: A. N. Other" in report
    assert "X-9 seed: 7 No result: failed not cited" in report


def test_passages_are_printed_whole_with_their_places(report):
    for pair in builders.alignment().pairs:
        assert f"{pair.id} {pair.a.citation}" in report
        assert pair.b.text in report


def test_one_pairs_report_with_every_test_keeps_to_4500_words(tmp_path):
    shipped, cited = published_results(), findings.full_by_element(chart=findings.chart())
    (digest,) = (one.conditions["model_digest"] for one in shipped if one.suite == "containment")
    made = replace(cited.result.provenance, model=replace(builders.MODEL, digest=digest))
    cited = replace(cited, result=replace(cited.result, provenance=made))
    write_pdf(builders.content(cited, validation=shipped), tmp_path / "pair.pdf")
    pair = Report(tmp_path / "pair.pdf")
    assert "Look-alikes" in pair
    assert len(" ".join(pair.pages).split()) <= 4500


def test_markup_and_other_alphabets_print_as_typed(report):
    assert AS_TYPED in report
    assert "Маяк Φάρος" in report


def test_every_page_has_its_number_bates_stamp_legend_and_draft_mark(report):
    for index, page in enumerate(map(squeezed, report.pages)):
        assert f"Page{index + 1}of{len(report.pages)}" in page
        assert f'AB"C-{98 + index:05}' in page
        assert squeezed(LEGEND) in page
        assert "DRAFT" in page


def test_a_final_report_on_a4_has_its_version_and_chain_head_and_no_draft_mark(report, final_a4):
    assert "DRAFT" not in "".join(final_a4.pages)
    assert all("version2,4March2026" in squeezed(page) for page in final_a4.pages)
    assert CHAIN_HEAD in squeezed(final_a4.pages[0])
    assert {tuple(map(round, size)) for size in final_a4.sizes} == {(595, 842)}
    assert set(report.sizes) == {(612, 792)}


def test_contents_and_bookmarks_lead_to_their_headings(report):
    contents = squeezed(report.pages[0]).replace(".", "")
    assert len(report.bookmarks) > 15
    for title, index in report.bookmarks.items():
        assert squeezed(title) in squeezed(report.pages[index])
        if re.match(r"\w ", title):  # a long table of contents leaves out the subparts
            assert f"{squeezed(title).replace('.', '')}{index + 1}" in contents


def test_every_cross_reference_is_resolved(report, complaints):
    assert [record.getMessage() for record in complaints] == []
    assert "See section 3, and its cautions." in report
    assert "3 PX-1 and DX-1 compared" in report.bookmarks
    assert not re.search(r"(paragraph|Figure|Table|section|Appendix)\s(0|[.,)])", report.body)
    number = re.search(r"No:\ssee\sparagraph\s(\d+)", report.body)[1]
    assert f"{number} The software measures, and forms no opinion." in report


def test_no_text_leaves_the_margins_and_no_page_but_the_last_is_nearly_empty(report, final_a4):
    for read in (report, final_a4):
        for (width, _), boxes in zip(read.sizes, read.body_boxes, strict=True):
            assert all(left > 70 and right < width - 70 for left, _, right, _ in boxes)
        for (_, height), boxes in zip(read.sizes, read.body_boxes[:-1], strict=False):
            assert min(bottom for _, bottom, _, _ in boxes) < 0.7 * height


def test_it_declares_pdf_a_and_has_no_attachment(report):
    streams = re.findall(rb"/Type /Metadata.*?stream\n(.*?)\nendstream", report.bytes, re.DOTALL)
    assert b'pdfaid:part="2" pdfaid:conformance="B"' in zlib.decompress(streams[0])
    assert b"/Interpolate true" not in report.bytes
    assert report.attachments == 0


def test_equal_content_gives_equal_bytes(tmp_path):
    content = builders.content(builders.cited(only="containment"))
    write_pdf(content, tmp_path / "one.pdf")
    write_pdf(content, tmp_path / "two.pdf")
    assert (tmp_path / "one.pdf").read_bytes() == (tmp_path / "two.pdf").read_bytes()


@pytest.mark.parametrize(
    ("content", "options", "message"),
    [
        (ReportContent((), builders.WHEN), ReportOptions(), "nothing to report"),
        (brief_matter(), ReportOptions(bates=Bates(start=-1)), "Bates numbers"),
        (
            builders.content(replace(builders.cited(), b=Exhibit.of(builders.lighthouse()))),
            ReportOptions(),
            "not the file that was compared as work B",
        ),
    ],
)
def test_what_cannot_be_reported_is_refused(tmp_path, content, options, message):
    with pytest.raises(ForensicsError, match=message):
        write_pdf(content, tmp_path / "report.pdf", options)
    assert not list(tmp_path.iterdir())
