"""A stored schedule: its custody, its marks and its exports."""

import csv
import io
import json
import re
import shutil
import zipfile
from contextlib import closing
from dataclasses import replace

import openpyxl
import pypdfium2
import pytest

from forensics_app.jobs import cross
from forensics_app.jobs.add import AddOptions
from forensics_app.jobs.bundle import export_bundle
from forensics_app.jobs.cross_export import export_schedule, pictured_uses
from forensics_app.jobs.disclosure import disclosure
from forensics_app.jobs.finalise import finalise
from forensics_app.jobs.places import as_work
from forensics_app.jobs.purge import named_target, purge
from forensics_app.jobs.redaction import redacted_search
from forensics_app.jobs.scope import Scope
from forensics_app.jobs.search_export import previewer, reruns, search_json
from forensics_app.records.errors import ForensicsError
from forensics_app.records.plan import Plan
from forensics_app.records.references import NO_REFERENCES
from forensics_app.records.review import HitMark
from forensics_app.records.schedule import ScheduleRequest
from forensics_app.store.case import Case
from tests.cases import add_run, filled_case, make_ready, tamper, verified
from tests.portfolios import made_search, stored_search
from tests.schedules import LONG_NAME, production, scheduled_case, stored_schedule


@pytest.fixture
def studio(tmp_path):
    with Case.open(scheduled_case(tmp_path)) as case:
        yield case


def again(case, **changes):
    return stored_schedule(case, case.path.parent / "designs", case.path.parent / "shop", **changes)


def test_the_rows_keep_their_pictures_when_linked_folders_have_gone(tmp_path):
    path = scheduled_case(tmp_path, link=True)
    for folder in "designs", "shop":
        shutil.rmtree(tmp_path / folder)
    with Case.open(path) as case:
        case.review.mark_hit(1, 1, "relevant", "On <i>mugs</i>.")
        fox, owl, story = pictured_uses(case, 1)
        export_schedule(case, 1, tmp_path / "uses.pdf", "pdf")
    assert fox.b.picture.crop((0, 0, 64, 48)).tobytes() == fox.a.picture.tobytes()
    assert (fox.mark.relevance, owl.mark, story.b.text.split()[-1]) == ("relevant", None, "now.")
    with closing(pypdfium2.PdfDocument(tmp_path / "uses.pdf")) as pdf:
        printed = "".join("".join(page.get_textpage().get_text_range().split()) for page in pdf)
        pictures = [
            one for page in pdf for one in page.get_objects([pypdfium2.raw.FPDF_PAGEOBJ_IMAGE])
        ]
        assert len(pictures) == 6  # of two rows: A, B and the close-up
    wanted = (
        "found 2 uses",
        "1 lead",
        "0042.tif), page 2",
        "On <i>mugs</i>.",
        "=1+1 &lt;",
        "yak.png",
    )
    assert [text for text in wanted if text.replace(" ", "") not in printed] == []
    assert "privileged" not in printed and tmp_path.name not in printed


def test_the_spreadsheets_hold_each_row_and_file_as_text(studio, tmp_path):
    studio.review.mark_hit(1, 2, "unsure", "@owl")
    for form in "csv", "xlsx":
        export_schedule(studio, 1, tmp_path / f"uses.{form}", form)
    with (tmp_path / "uses.csv").open(encoding="utf-8-sig", newline="") as file:
        rows = [(r["a"], r["b"], r["page_b"], r["mark_reason"]) for r in csv.DictReader(file)]
    assert rows == [
        ("fox.png", f"'{LONG_NAME}", "2", ""),
        ("owl.png", f"'{LONG_NAME}", "3", "'@owl"),
        ("story.txt", "blurb.txt", "", ""),
    ]
    book = openpyxl.load_workbook(tmp_path / "uses.xlsx")
    assert (book["Schedule"]["F2"].value, book["Schedule"]["F2"].data_type) == (LONG_NAME, "s")
    outcomes = {name: outcome for _, name, _, outcome, *_ in list(book["Files"].values)[1:]}
    assert len(outcomes) == studio.searches.get(1).found == 7
    assert (outcomes["yak.png"], outcomes["Unread file 1"]) == ("screened_out", "failed")
    assert studio.log.lines()[-1].detail.startswith("Exported the schedule of S1 as uses.xlsx")


def test_a_bundle_holds_the_rows_with_their_pages_and_traces_them(studio, tmp_path):
    studio.review.mark_hit(1, 1, "relevant", "Work product.")
    export_bundle(studio, tmp_path / "bundle.zip")
    with zipfile.ZipFile(tmp_path / "bundle.zip") as bundle:
        fox = json.loads(bundle.read("searches/S1.json"))["matches"][0]
        assert bundle.read(fox["analysed_b"]) == next(pictured_uses(studio, 1)).b.analysed_bytes()
        log = [json.loads(line) for line in bundle.read("custody.jsonl").splitlines()]
        everything = b"".join(map(bundle.read, bundle.namelist()))
    [content] = [json.loads(entry["content"]) for entry in log if entry["action"] == "search"]
    traced = {"sha256": fox["sha256_b"], "place": "page 2", "digest": fox["digest_b"]}
    assert traced in content["parts"]
    for private in "privileged", "Work product.", tmp_path.name:
        assert private.encode() not in everything
    assert "Cited schedules" in [row.what for row in disclosure(studio)]


@pytest.mark.parametrize(
    ("script", "named"),
    [
        ("UPDATE searches SET result = json_remove(result, '$.uses[0]')", "Search S1 differs"),
        ("UPDATE searches SET result = '{'", "Search S1 differs"),
        ("DELETE FROM forms WHERE kind = 'image'", "0042.tif) has been removed"),
    ],
)
def test_verify_names_a_changed_row_or_page(tmp_path, script, named):
    path = scheduled_case(tmp_path)
    assert verified(path).changed == ()
    tamper(path, script)
    assert named in " ".join(verified(path).changed)


@pytest.mark.parametrize("name", [LONG_NAME, "yak.png", "privileged-memo.jpg"])
def test_a_purge_takes_the_schedule_and_its_pages(studio, name):
    page = studio.searches.schedule(1).uses[0].b.digest
    studio.review.mark_hit(1, 1, "relevant")
    if name == LONG_NAME:  # a page that was opened goes with its file
        add_run(studio, 1, as_work(studio, studio.searches.schedule(1).uses[0].b))
        assert len(cross.without_parts(studio, studio.works.select())) == studio.works.count() - 1
    purge(studio, named_target(studio, name), "Privileged.")
    assert (studio.searches.select(), studio.runs.has_form(page)) == ([], False)
    assert studio.verify().changed == () and name.encode() not in studio.path.read_bytes()


def test_the_purge_of_another_work_leaves_the_pages(tmp_path):
    with Case.open(filled_case(tmp_path)) as case:
        stored_schedule(case, *production(tmp_path))
        purge(case, 2, "Privileged.")
        assert len(list(pictured_uses(case, 1))) == 3 and case.verify().changed == ()


def test_a_mark_follows_its_row_into_a_rerun_and_back(studio):
    studio.review.mark_hit(1, 1, "irrelevant")
    studio.review.mark_hit(1, 3, "relevant", "The blurb.")
    again(studio, rows=slice(1, None), exhaustive=True)
    assert studio.review.hit_marks(2) == {2: HitMark(2, "relevant", "The blurb.")}
    studio.review.mark_hit(2, 2, None)
    studio.review.mark_hit(2, 1, "unsure")
    assert studio.review.hit_marks(1) == {1: HitMark(1, "irrelevant"), 2: HitMark(2, "unsure")}
    assert reruns(studio) == {2: "rerun of S1, with exhaustive on (was off)"}
    with pytest.raises(ForensicsError, match="no row 3; give a number from 1 to 2"):
        studio.review.mark_hit(2, 3, "relevant")
    assert studio.verify().changed == ()


def test_a_mark_follows_its_hit_to_another_rank_but_not_to_another_query(tmp_path):
    with Case.open(filled_case(tmp_path)) as case:
        for query, hits in (2, [1, 3]), (2, [4, 3, 1]), (4, [1, 3]):
            stored_search(case, query, hits)
        case.review.mark_hit(1, 1, "relevant", "The fox.")
        assert case.review.hit_marks(2) == {3: HitMark(3, "relevant", "The fox.")}
        assert case.review.hit_marks(3) == {}
        assert reruns(case) == {2: "rerun of S1, with files 3 (was 2)"}


def test_the_log_names_a_cluster_before_anything_is_sent(studio):
    a, b = (cross.select_side(studio, name, AddOptions()) for name in ("designs", "shop"))
    cross.begin(studio, a, b, ScheduleRequest(cluster="ray://lab:10001"), NO_REFERENCES)
    said = list(Scope(studio, Plan()).custody_lines())[-1].detail
    assert said == "Began to send works (6) to the Ray cluster at ray://lab:10001."
    with pytest.raises(ForensicsError, match=r"fox\.png is on both sides"):
        cross.begin(studio, a, a, ScheduleRequest(), NO_REFERENCES)


def test_a_final_report_prints_the_rows_and_goes_with_a_file_in_them(studio):
    make_ready(studio)
    studio.review.mark_hit(1, 3, "relevant", "The blurb.")
    finalise(studio)
    [final] = studio.versions.select()
    with zipfile.ZipFile(io.BytesIO(studio.versions.document(final, docx=True))) as word:
        text = re.sub("<[^>]*>", "", word.read("word/document.xml").decode())
    assert all(words in text for words in ("0042.tif), page 2", "The keeper climbed", "The blurb."))
    assert studio.dependants(named_target(studio, LONG_NAME)) == ["S1", "V1"]


def test_a_hit_on_a_later_page_is_pictured_and_cited_by_that_page(studio, tmp_path):
    use = studio.searches.schedule(1).uses[0]
    fox = next(pictured_uses(studio, 1))
    search = made_search((use.b.work, fox.b), [(use.a.work, fox.a)])
    hit = replace(search.hits[0], uses=(use,), part=use.a.part, query_part=use.b.part)
    search = replace(search, hits=(hit,))
    shown = previewer(studio, search, lambda member: "its first page")
    assert shown(use.b.work).tobytes() == fox.b.picture.tobytes()
    assert shown(use.a.work) == "its first page"
    given = search_json(redacted_search(studio, search))
    assert given["ranking"][0]["uses"][0]["page_b"] == 2 and tmp_path.name not in json.dumps(given)
