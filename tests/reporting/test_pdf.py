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
from forensics_app.reporting import wording
from forensics_app.reporting.pdf import write_pdf
from tests import builders, findings
from tests.reporting.reading import Report, squeezed

LEGEND = 'CONFIDENTIAL "}</style> $1'
AS_TYPED = '<img src="file:///x"> {{ 7 * 7 }} $a_b$ &amp; [b]'
CHAIN_HEAD = "c4" * 32


def whole_matter():
    marks = Marks(b=WorkMarks(masks=(Box(0.1, 0.1, 0.9, 0.2, "the title"),)))
    pictures = findings.full(marks=marks, warnings=("B is rather small.",))
    lighthouse = replace(pictures.a.work, claims={"Artist": "A. N. Other"})
    claimed = Exhibit.of(lighthouse, label="C-1", title="Маяк Φάρος", source=AS_TYPED)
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
        exhibits=(claimed, Exhibit("certificate.pdf", "image", "5e" * 32, "S-1", "supporting")),
        runs=(
            RunEntry("R1", builders.WHEN, "C-1", "D-1", Request(), pictures.result),
            RunEntry("R2", builders.WHEN, "C-1", "X-9", Request(Settings(seed=7)), None, "failed"),
        ),
        custody=(CustodyLine(1, builders.WHEN, "ana", "import", "Added C-1", CHAIN_HEAD),),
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


def test_every_description_is_cited_with_its_identifier_and_scores(report):
    for level in builders.ladder():
        assert f"Δ B→A is {level.delta_b_to_a:.1f} and Δ A→B is {level.delta_a_to_b:.1f}" in report
        for cited in filter(None, wording.descriptions_at(level)):
            name = cited.id + "†" * ("style" in cited.aspects)
            scores = cited.complexity, cited.total_fit_a, cited.total_fit_b, cited.margin_a
            assert (f"{name}, “{cited.text}”" in report) == (cited.id != "A2")
            assert f"{name} {cited.text}" in report
            assert "".join(f"{score:.1f}" for score in scores).replace("-", "−") in report


def test_the_ladder_chart_has_its_descriptions_as_selectable_text(report):
    page = squeezed(report.pages[report.page_with("The two Δ curves over complexity")])
    chart = page[page.index(squeezed("Complexity allowed to a description")) :]
    assert squeezed("C2 a lighthouse on a cliff and a red sky") in chart
    assert squeezed("B2 a poster with blue lettering and a white sail") in chart
    assert "A2" not in chart


def test_prior_art_controls_and_reruns_are_printed_as_stored(report):
    result = whole_matter().comparisons[0].result
    for phrase in result.filtration.phrases:
        assert f"{wording.identifier(phrase.description)} {phrase.description.text}" in report
    for control in result.controls.works:
        assert f"{control.distance:.2f} {control.ref.name}" in report
    for rerun in result.sensitivity.reruns:
        prompt = rerun.prompt if rerun.wording else "The same"
        assert f"{rerun.seed} {prompt} {rerun.measurement.distance:.2f}" in report
    assert f"The digest of this set is {result.controls.digest}" in report
    assert "B, at 0.41" in report
    assert "Bands: the lowest and highest over the reruns" in report


def test_the_analysts_decisions_and_the_search_are_printed_as_stored(report):
    for number, element in enumerate(findings.elements(), 1):
        assert f"{number} {element.name}: {element.standing}" in report
        assert f"{element.standing.capitalize()} {element.name} {element.reason}" in report
    assert "The analyst: I cannot see what A2 names." in report
    search = findings.search().content.search
    for member in (search.query, *(hit.work for hit in search.hits)):
        assert member.sha256 in report
    assert "a tapering tower C-1: yes fit 6.5, check 4.5" in report


def test_the_first_page_of_findings_gives_finding_shares_distance_and_error_rate(report):
    page = squeezed(report.pages[2])
    for phrase in (
        "A is contained in B",
        "97% of A’s area and 36% of B’s area",
        "0.41",
        "Closer than 58 of 60 controls",
        "The tower: shared",
        "mirrored, at the same size",
        "2 of 150 pairs of unrelated pictures",
        "on one subject are given this kind of match (reproduction) is not validated",
    ):
        assert squeezed(phrase) in page


def test_hashes_prompts_and_versions_are_those_stored(report):
    for cited in whole_matter().comparisons:
        provenance = cited.result.provenance
        for work in (provenance.a, provenance.b):
            assert work.sha256 in report
            assert work.digest in report
    for stored in (builders.MODEL.digest, "Describe this image briefly.", "torch 2.13.0"):
        assert stored in report
    assert "5e" * 32 in report
    assert f"the chain stands at {CHAIN_HEAD}" in report


def test_marks_warnings_claims_and_uncited_runs_are_disclosed(report):
    assert "M1 on B Mask: painted out the title 10.0% to 90.0% 10.0% to 20.0%" in report
    assert "B is rather small." in report
    assert "The file claims Artist: A. N. Other" in report
    assert "X-9 seed: 7 No result: failed not cited" in report


def test_passages_and_what_the_model_was_given_are_printed_whole(report):
    for pair in builders.alignment().pairs:
        assert f"{pair.id} {pair.a.citation}" in report
        assert pair.b.text in report
    assert builders.RETELLING in report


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
    contents = squeezed(report.pages[1]).replace(".", "")
    assert len(report.bookmarks) > 15
    for title, index in report.bookmarks.items():
        assert squeezed(title) in squeezed(report.pages[index])
        if re.match(r"(\w|[14]\.\d) ", title):  # a long table of contents leaves out some subparts
            assert f"{squeezed(title).replace('.', '')}{index + 1}" in contents


def test_every_cross_reference_is_resolved(report, complaints):
    assert [record.getMessage() for record in complaints] == []
    assert "The evidence is in section 4." in report
    assert "of those listed in Appendix B." in report
    assert not re.search(r"(paragraph|Figure|Table|section|Appendix)\s(0|[.,)])", report.body)
    number = re.search(r"set\sout\sfrom\sparagraph\s(\d+)", report.body)[1]
    assert f"{number} These are measurements, not opinions." in report
    table = re.search(r"analyst’s\selements\s\(Table\s(\d+)", report.body)[1]
    assert f"Table {table}. The element chart" in report
    figure = re.search(r"Figure\s(\d+)\sshows\sthe\sladder", report.body)[1]
    assert f"Figure {figure}. The two Δ curves over complexity," in report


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
