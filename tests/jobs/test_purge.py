import shutil
from dataclasses import replace
from pathlib import Path

import pytest

from forensics_app.jobs.load import cited_run, load_work
from forensics_app.jobs.purge import named_target, purge
from forensics_app.jobs.review import checks, judge
from forensics_app.models.toolkit import Toolkit
from forensics_app.records.errors import ForensicsError
from forensics_app.records.plan import Plan
from forensics_app.records.references import Excluded
from forensics_app.records.regions import Marks
from forensics_app.records.review import Chart, Element
from forensics_app.store import tables
from tests import builders, findings
from tests.cases import (
    add,
    add_result,
    add_run,
    forensics,
    picture_file,
    result_for,
    text_file,
)
from tests.portfolios import stored_search

RELEASED = Path(__file__).parents[1] / "promises" / "0001.case"


@pytest.fixture(autouse=True)
def own_cache(tmp_path, monkeypatch):
    monkeypatch.setenv("FORENSICS_CACHE", str(tmp_path / "cache"))


def test_nothing_of_a_purged_work_is_left_and_the_chain_holds(filled, tmp_path):
    advice = text_file(tmp_path / "counsel-advice.txt", "Settle quietly, says counsel. " * 2000)
    whole = advice.read_bytes()
    advice.write_bytes(b"")
    for name in ("Letters", "Others"):
        add(filled, advice, portfolio=name)
    advice.write_bytes(whole)
    work = add(filled, advice, portfolio="Letters")[0].work
    filled.works.edit(work.id, label="Secret-label", title="Secret-title", tags=["secret-tag"])
    filled.notes.add("Secret-note", work.id)
    filled.drafts.save_marks(3, work.id, Marks())
    add_run(filled, 3, work.id)
    Toolkit().cache.put_numbers({"a score": 1.0})
    head, digest = filled.log.head(), filled.originals.digest(work.id)

    said = purge(filled, work.id, "Privileged; added in error.")

    left = filled.path.read_bytes().lower()
    for trace in ("settle quietly", "counsel-advice", "secret", work.sha256, digest):
        assert trace.encode() not in left
    assert said == ["Purged Secret-label (counsel-advice.txt), with R2."]
    assert filled.log.lines()[-1].detail.endswith("Reason: Privileged; added in error.")
    assert filled.verify(earlier_head=head).changed == ()
    assert Toolkit().cache.get_numbers(["a score"]) == {}
    assert cited_run(filled, 1).a.label == "EX-1"


def test_a_work_with_the_same_bytes_keeps_them_and_is_named(filled, tmp_path):
    add(filled, picture_file(tmp_path / "copy.png", 1), role="control")
    add_run(filled, 5, 2)
    filled.log.record_export("a bundle", "b.zip", "0" * 64, [])
    said = " ".join(purge(filled, 1, "mistake"))
    assert "still in the case as EX-5" in said
    assert "1 export made since" in said
    assert filled.verify().changed == ()


def test_all_that_was_decided_or_asked_about_a_work_goes_with_it(filled):
    add_run(filled, 3, 4)
    search = stored_search(filled, 2, [1])
    for run_id, word in (1, "Secret"), (2, "Kept"):
        judge(filled, run_id, "C1", "rejected", f"{word} reason")
        filled.review.save_chart(run_id, Chart((Element(f"{word} element", "shared"),)))
    filled.review.mark_hit(search.id, 1, "relevant", "Secret mark")
    filled.review.save_plan(Plan(runs=(1, 2), searches=(1,)))
    filled.questions.add(1, 2, replace(findings.question("a secret tower").answer, prior_art=()))
    filled.versions.add(builders.WHEN, filled.log.head(), Plan(), {}, b"Secret pdf", b"Secret docx")

    assert filled.dependants(1) == ["R1", "S1", "Q1", "V1"]
    assert purge(filled, 1, "mistake")[0].endswith("with R1, S1, Q1 and V1.")

    assert b"secret" not in filled.path.read_bytes().lower()
    assert filled.verify().changed == ()
    assert filled.review.plan() == Plan(runs=(2,), searches=())
    assert checks(filled, 2)[0].reason == "Kept reason"
    assert filled.review.chart(2).elements[0].name == "Kept element"
    assert filled.versions.next_id() == 2


def test_prior_art_takes_its_runs_and_questions_but_not_an_earlier_report(filled, tmp_path):
    report = filled.versions.add(builders.WHEN, filled.log.head(), Plan(), {}, b"pdf", b"docx")
    earlier = add(filled, picture_file(tmp_path / "old.png", 7), role="prior-art")[0].work
    a, b, old = (load_work(filled, work_id) for work_id in (1, 2, earlier.id))
    filled.runs.add(1, 2, a, b, result_for(a, b), {earlier.id: filled.runs.keep_form(old)})
    answer = findings.question().answer
    fit = replace(answer.prior_art[0], work_id=earlier.id)
    filled.questions.add(1, 2, replace(answer, prior_art=(fit,)))
    with pytest.raises(ForensicsError, match="has been analysed"):
        filled.works.edit(earlier.id, role="supporting")

    assert purge(filled, earlier.id, "mistake")[0].endswith("with R2 and Q1.")

    assert not filled.runs.has_form(old.digest)
    assert filled.versions.document(report) == b"pdf"
    assert filled.verify().changed == ()


def test_a_purge_needs_a_reason(filled):
    with pytest.raises(ForensicsError, match="reason"):
        purge(filled, 1, " ")
    assert filled.works.count() == 4


def test_the_purge_knows_every_table_that_refers_to_a_work():
    referring = {table.name for table in tables.metadata.sorted_tables if table.foreign_keys}
    assert referring == {
        "paths",
        "portfolio_files",
        "runs",
        "searches",
        "notes",
        "previews",
        "drafts",
        "questions",
        "review",
    }


def test_an_unread_file_is_purged_with_the_search_and_the_released_report_that_name_it(tmp_path):
    path = Path(shutil.copy(RELEASED, tmp_path))
    refused = forensics("purge", path, "EX-8", "--reason", "Privileged")
    assert refused.code == 1 and "V1" in refused.err
    done = forensics("purge", path, "empty.jpg", "--reason", "Privileged", "--yes")
    assert "holds something of it: V1." in " ".join(done.err.split())
    assert "with S1 and V1" in " ".join(done.out.split())
    assert b"empty.jpg" not in path.read_bytes()
    assert forensics("verify", path, "--json").json["changed"] == []


def test_an_unread_file_is_told_from_its_namesakes_and_takes_the_runs_that_name_it(
    filled, tmp_path
):
    for folder in "ab":
        add(filled, text_file(tmp_path / folder / "fox.png", ""), portfolio="Letters")
    with pytest.raises(ForensicsError, match=r"3 files are named fox\.png"):
        named_target(filled, "fox.png")
    purge(filled, named_target(filled, str(tmp_path / "a" / "fox.png")), "mistake")
    assert filled.unread_files() == [str(tmp_path / "b" / "fox.png")]

    unread = Excluded("my note.pdf", "my note.pdf is empty.")
    add_result(filled, 1, 2, warnings=(f"Left out of the prior art: {unread.reason}",))
    add_result(filled, 1, 2, controls=replace(findings.controls(), excluded=(unread,)))
    assert purge(filled, named_target(filled, unread.name), "mistake")[0].endswith("R2 and R3.")
    assert b"my note" not in filled.path.read_bytes()
    assert filled.verify().changed == ()
