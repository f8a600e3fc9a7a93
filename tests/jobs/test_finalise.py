import hashlib
import json
import zipfile
from dataclasses import replace

import pytest

from forensics_app.jobs.bundle import export_bundle
from forensics_app.jobs.disclosure import disclosure
from forensics_app.jobs.finalise import blockers, export_version, finalise
from forensics_app.jobs.gather import gather
from forensics_app.jobs.planning import settled
from forensics_app.jobs.purge import losses, purge
from forensics_app.jobs.report import export_report
from forensics_app.jobs.review import judge
from forensics_app.records.errors import ForensicsError
from forensics_app.records.plan import Plan
from forensics_app.records.progress import silent
from forensics_app.records.regions import Box, Marks, WorkMarks
from forensics_app.records.review import Chart, Element, Opinions
from forensics_app.store.case import Case
from tests import builders, findings
from tests.cases import add, add_result, add_run, filled_case, make_ready, picture_file, tamper
from tests.portfolios import stored_search
from tests.reporting.reading import Report


@pytest.fixture(scope="module")
def final_bytes(tmp_path_factory):
    """A case with a final report of R1. Whatever must stay private has "secret" in it."""
    with Case.open(filled_case(tmp_path_factory.mktemp("final"))) as case:
        add_run(case, 3, 4)
        add(case, picture_file(case.path.with_name("secret.png"), 9), role="supporting")
        case.notes.add("A secret note.")
        case.works.edit(1, tags=["secret-tag"])
        case.review.save_opinions(Opinions("A secret first view.", "A secret draft."))
        case.log.record_export("a draft report", "secret-name.pdf", "0" * 64, ["R1"], draft=True)
        judge(case, 1, "A1", "rejected", "A secret earlier reason.")
        judge(case, 1, "A1", "rejected", "There is no such thing in the print.")
        judge(case, 2, "C1", "rejected", "A secret reason about a run that is not cited.")
        case.review.save_chart(1, Chart(findings.elements()))
        case.questions.add(1, 2, replace(findings.question().answer, prior_art=()))
        make_ready(case)
        finalise(case, Plan(runs=(1,)))
    return case.path.read_bytes()


@pytest.fixture
def final(final_bytes, tmp_path):
    (tmp_path / "final.case").write_bytes(final_bytes)
    with Case.open(tmp_path / "final.case") as case:
        yield case


def topics(case, plan=None):
    return {blocker.topic for blocker in blockers(case, plan)}


def test_each_thing_that_is_missing_blocks_finalising(filled, tmp_path):
    assert topics(filled) == {"descriptions", "opinions", "profile"}
    with pytest.raises(ForensicsError, match="cannot be finalised"):
        finalise(filled)
    make_ready(filled)
    assert topics(filled) == set()
    for plan in (Plan(runs=()), Plan("portfolio"), Plan(logo=str(tmp_path / "gone.png"))):
        assert topics(filled, plan) == {"contents"}
    filled.review.save_chart(1, Chart((Element("The tower", "shared"),)))
    judge(filled, 1, "B1", None)
    assert [(b.topic, b.run_id, b.check_id) for b in blockers(filled)] == [
        ("descriptions", 1, "B1"),
        ("elements", 1, ""),
    ]


def test_each_form_asks_for_its_own_parts_and_only_of_cited_runs(filled):
    make_ready(filled)
    add_run(filled, 3, 4)
    filled.review.save_profile(replace(findings.profile(), range_of_opinion=""))
    needs = {form: topics(filled, Plan(form, (1,))) for form in ("us", "england-wales", "memo")}
    assert needs == {"us": set(), "england-wales": {"profile"}, "memo": set()}


def test_a_final_report_holds_the_review_and_the_head_and_no_work_product(final, tmp_path):
    (version,) = final.versions.select()
    export_version(final, 1, tmp_path / "final.pdf")
    report = Report(tmp_path / "final.pdf")
    said = ("There is no such thing in the print.", "It has the same taper", "a tapering tower")
    for words in (*said, "It is unusual.", version.head):
        assert words in report
    assert not any("DRAFT" in page or "secret" in page for page in report.pages)
    assert version.head == final.log.lines()[-3].digest
    assert version.pdf_sha256 in final.log.lines()[-2].detail


@pytest.mark.parametrize("suffix", [".pdf", ".docx"])
def test_a_final_version_keeps_its_bytes_whatever_is_edited(final, tmp_path, suffix):
    (version,) = final.versions.select()
    export_version(final, 1, first := tmp_path / f"first{suffix}")
    final.review.save_opinions(Opinions("I have changed my mind."))
    final.works.edit(1, label="P-1")
    export_version(final, 1, second := tmp_path / f"second{suffix}")
    assert first.read_bytes() == second.read_bytes()
    wanted = version.pdf_sha256 if suffix == ".pdf" else version.docx_sha256
    assert hashlib.sha256(second.read_bytes()).hexdigest() == wanted


def test_the_bundle_holds_the_final_report_and_no_work_product(final, tmp_path):
    judge(final, 1, "C1", "rejected", "A secret second thought.")
    export_bundle(final, tmp_path / "whole.zip")
    export_bundle(final, tmp_path / "other.zip", [2])
    with zipfile.ZipFile(tmp_path / "whole.zip") as bundle:
        assert not any(b"secret" in bundle.read(name) for name in bundle.namelist())
        assert bundle.read("report/V1.pdf") == final.versions.document(final.versions.get(1))
        (run,) = json.loads(bundle.read("report/V1.json"))["runs"]
        assert json.loads(bundle.read("case.json"))["questions"][0]["text"] == "a tapering tower"
    assert [d["id"] for d in run["descriptions"] if d["verdict"] == "rejected"] == ["A1"]
    assert [element["number"] for element in run["elements"]] == [1, 2, 3]
    with zipfile.ZipFile(tmp_path / "other.zip") as bundle:
        assert "report/V1.pdf" not in bundle.namelist()


def test_the_disclosure_preview_counts_what_is_given_and_withheld(final):
    rows = {row.what: row for row in disclosure(final, Plan(runs=(1,)))}
    assert (rows["Cited runs"].count, rows["Other runs"].count) == (1, 1)
    assert (rows["Notes"].count, rows["Notes"].report, rows["Notes"].bundle) == (2, "", "")
    assert rows["Review of what is not cited"].count == len(final.review.verdicts(2))
    assert rows["Review of what is not cited"].report == ""
    assert "V1" in rows["Opinions"].bundle


def test_nothing_is_finalised_or_exported_from_a_changed_case(final, tmp_path):
    (earlier := tmp_path / "report.pdf").write_bytes(b"the earlier file")
    tamper(final.path, "UPDATE runs SET distance = 0 WHERE id = 1")
    for job in (lambda: finalise(final), lambda: export_version(final, 1, earlier, True)):
        with pytest.raises(ForensicsError, match="fails its check"):
            job()
    assert (len(final.versions.select()), earlier.read_bytes()) == (1, b"the earlier file")


def test_finalising_needs_every_linked_original(final, tmp_path):
    add(final, linked := picture_file(tmp_path / "away.png", 5), link=True)
    linked.unlink()
    with pytest.raises(ForensicsError, match="unreachable"):
        finalise(final)
    export_version(final, 1, tmp_path / "still.pdf")


def test_an_edit_during_the_writing_stops_the_version(final):
    head = final.log.head()
    final.notes.add("Meanwhile.")
    with pytest.raises(ForensicsError, match="changed while"):
        final.versions.add(builders.WHEN, head, Plan(), {}, b"pdf", b"docx")
    assert len(final.versions.select()) == 1


def test_a_broken_template_leaves_the_earlier_file_and_the_log(filled, tmp_path):
    (folder := tmp_path / "firm").mkdir()
    (folder / "report.html").write_text("{% if %}", encoding="utf-8")
    (earlier := tmp_path / "report.docx").write_bytes(b"the earlier file")
    head = filled.log.head()
    with pytest.raises(ForensicsError, match=r"report\.html"):
        export_report(filled, earlier, Plan(templates=str(folder)), force=True)
    assert (earlier.read_bytes(), filled.log.head()) == (b"the earlier file", head)


def test_gathering_cites_the_chosen_lists_the_rest_and_holds_no_pixels(filled):
    run = add_result(filled, 1, 2, marks=Marks(WorkMarks(Box(0, 0, 0.5, 1))))
    for _ in range(2):
        search = stored_search(filled, 2, [1])
    filled.review.mark_hit(search.id, 1, "relevant")
    content = gather(filled, settled(filled, Plan(runs=(run.id,), searches=(search.id,))), silent)
    (cited,), (searched,) = content.comparisons, content.searches
    assert (cited.run, [entry.id for entry in content.runs]) == ("R2", ["R1", "R2"])
    assert (searched.content.label, len(content.search_log)) == ("S2", 2)
    assert searched.marks[0].relevance == "relevant"
    assert [vars(work)["picture"] for work in (cited.a.work, cited.seen_a)] == [None, None]
    assert (cited.a.work.picture.size, cited.seen_a.picture.size) == ((64, 48), (32, 48))


def test_a_purge_erases_only_the_final_reports_that_hold_something_of_the_work(
    final, tmp_path, monkeypatch
):
    monkeypatch.setenv("FORENSICS_CACHE", str(tmp_path / "cache"))
    finalise(final, Plan("memo", (1,)))
    final.works.edit(3, label="Renamed")
    assert final.dependants(1) == ["R1", "Q1", "V1", "V2"]
    assert final.dependants(3) == ["R2", "V1"], "the memo never names it"
    assert "holds something of it: V1." in losses(final, 3)

    assert purge(final, 5, "Secret.png is privileged")[0] == "Purged EX-5 (secret.png)."
    assert final.log.lines()[-1].detail.endswith("Reason: [the file] is privileged")
    assert (len(final.versions.select()), final.verify().changed) == (2, ())
