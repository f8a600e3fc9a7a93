import pytest

from forensics_app.jobs.load import cited_run
from forensics_app.jobs.purge import purge
from forensics_app.models.toolkit import Toolkit
from forensics_app.records.errors import ForensicsError
from forensics_app.records.regions import Marks
from forensics_app.store import tables
from tests.cases import add, add_run, picture_file, text_file


@pytest.fixture(autouse=True)
def own_cache(tmp_path, monkeypatch):
    monkeypatch.setenv("FORENSICS_CACHE", str(tmp_path / "cache"))


def test_nothing_of_a_purged_work_is_left_and_the_chain_holds(filled, tmp_path):
    advice = text_file(tmp_path / "counsel-advice.txt", "Settle quietly, says counsel. " * 2000)
    work = add(filled, advice)[0].work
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


def test_a_purge_needs_a_reason(filled):
    with pytest.raises(ForensicsError, match="reason"):
        purge(filled, 1, " ")
    assert filled.works.count() == 4


def test_the_purge_knows_every_table_that_refers_to_a_work():
    referring = {table.name for table in tables.metadata.sorted_tables if table.foreign_keys}
    assert referring == {"paths", "runs", "searches", "notes", "previews", "drafts"}
