import csv
import io
from dataclasses import replace
from datetime import UTC, datetime

import pypdfium2
import pytest
from openpyxl import load_workbook

from forensics_app.records.method import Method
from forensics_app.records.report import ReportOptions
from forensics_app.records.search import Baseline, LeftOut, Member, SearchContent, SearchRequest
from forensics_app.records.suite import Figure, SuiteResult
from forensics_app.reporting import search_wording as words
from forensics_app.reporting.pdf import search_pdf
from forensics_app.reporting.search_tables import search_csv, search_xlsx
from tests import builders
from tests.portfolios import made_search

NAMES = ["=1+1.jpg", "<b>bold</b>\x07\udcff.png"]
SCREEN = SuiteResult(
    "screen",
    (Figure("Small inserts, missed", 0.25, 20), Figure("Repaintings, missed", 0.2, 5)),
    {
        "top": 3,
        "portfolio": 300,
        "screen_misses": {"image": ["Small inserts, missed", "Repaintings, missed"]},
    },
)


@pytest.fixture
def content():
    query = Member("poster.png", kind="image"), builders.poster()
    hits = [(Member(name, kind="image"), builders.lighthouse()) for name in NAMES]
    failed = LeftOut(Member("@cut.png"), "failed", "@cut.png is damaged.")
    search = made_search(query, hits, [failed])
    now = datetime(2026, 1, 2, tzinfo=UTC)
    return SearchContent(search, now, lambda _: query[1].picture, validation=(SCREEN,))


def test_a_name_that_begins_with_an_equals_sign_stays_text(content):
    rows = list(csv.DictReader(io.StringIO(search_csv(content.search).decode("utf-8-sig"))))
    assert [row["name"] for row in rows] == ["'=1+1.jpg", "<b>bold</b>\ufffd\ufffd.png"]
    book = load_workbook(io.BytesIO(search_xlsx(content)))
    name, distance = book["Ranking"]["B2"], book["Ranking"]["D2"]
    assert (name.value, name.data_type) == ("=1+1.jpg", "s")
    assert distance.value == pytest.approx(content.search.hits[0].distance, abs=1e-4)
    assert book["Not analysed"]["A2"].value == "@cut.png"


def test_the_pdf_shows_thumbnails_counts_and_the_screens_misses(content):
    document = pypdfium2.PdfDocument(search_pdf(content, ReportOptions())[0])
    text = " ".join(" ".join(page.get_textpage().get_text_range() for page in document).split())
    for expected in (
        "3 files found: 0 duplicate, 1 failed, 0 screened out and 2 analysed.",
        "<b>bold</b>",
        "A is contained in B (reproduction)",
        "Small inserts, missed: 5 of 20.",
        "Repaintings, missed: 1 of 5, too few for a rate.",
        "The file is damaged. @cut.png",
    ):
        assert expected in text
    assert len(list(document[0].get_objects([pypdfium2.raw.FPDF_PAGEOBJ_IMAGE]))) == 3


def test_a_search_by_an_earlier_method_says_so_and_is_given_none_of_todays_rates(content):
    search = replace(content.search, method=Method(version=1))
    earlier, notice = replace(content, search=search), search.method.notice
    assert "earlier method" not in search_csv(content.search).decode()
    rows = csv.DictReader(io.StringIO(search_csv(search).decode("utf-8-sig")))
    assert [row["cautions"].count(notice) for row in rows] == [1, 1]
    assert (notice,) in load_workbook(io.BytesIO(search_xlsx(earlier)))["About"].values
    document = pypdfium2.PdfDocument(search_pdf(earlier, ReportOptions())[0])
    text = " ".join(" ".join(page.get_textpage().get_text_range() for page in document).split())
    assert notice in text
    assert "Small inserts, missed" not in text


def test_files_that_failed_for_one_cause_are_listed_together():
    reasons = {"a.png": "a.png is damaged.", "b.png": "No disk.", "c.png": "c.png is damaged."}
    failed = [LeftOut(Member(name), "failed", reason) for name, reason in reasons.items()]
    expected = {"The file is damaged.": ["a.png", "c.png"], "No disk.": ["b.png"]}
    assert words.by_cause(failed) == expected


def test_what_was_not_measured_is_said_to_be_so(content):
    search = content.search
    texts = replace(search, query=Member("novel.txt", kind="text"))
    assert words.miss_sentences(texts, [SCREEN])[-1].endswith("among texts is not validated.")
    exhaustive = replace(search, request=SearchRequest(exhaustive=True))
    assert "kept no work from analysis" in words.miss_sentences(exhaustive, [SCREEN])[0]
    assert "too few" in words.against_baseline(search.hits[0], search.baseline)


def test_each_hit_is_set_against_the_best_of_that_many(content):
    match, stranger = content.search.hits
    baseline = Baseline(300, 299, 5, (1.0,) * 19, 0.0, 0.0)
    assert "120 beats the best unmatched work’s 5" in words.against_baseline(match, baseline)
    said = words.against_baseline(stranger, baseline)
    assert "3 does not beat" in said and "is within" in said and "not validated" in said


def test_a_long_name_keeps_what_tells_it_from_the_others():
    names = [f"DEFENDANT-PRODUCTION-VOL-{n}-spring catalogue.pdf" for n in ("017", "018")]
    brief = words.brief_names(Member(name) for name in (*names, "fox.png", "fox.jpg"))
    assert sorted(brief.values()) == [
        "fox.jpg",
        "fox.png",
        "…N-VOL-017-spring catalogue.pdf",
        "…N-VOL-018-spring catalogue.pdf",
    ]
