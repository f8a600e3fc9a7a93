"""The shipped example is a saved case, which every later release must open whole."""

import lzma
import re
import shutil
from dataclasses import replace

import pytest

from forensics_app.jobs.demo import STORED, example_case, read_matter, short_replay
from forensics_app.jobs.finalise import blockers
from forensics_app.jobs.load import cited_run, load_work
from forensics_app.jobs.review import checks
from forensics_app.records.case import Cover
from forensics_app.records.errors import ForensicsError
from forensics_app.records.paths import shipped_folder
from forensics_app.records.request import Settings
from forensics_app.store.case import Case
from forensics_app.store.originals import sha256_of
from tests.builders import comparison

EXAMPLE = shipped_folder("casefiles") / "example"


@pytest.fixture(scope="module")
def finished(tmp_path_factory):
    path = tmp_path_factory.mktemp("demo") / "example.case"
    case, planned = example_case(path, settings=Settings(device="cpu"))
    with case:
        assert not planned
        yield case


def test_the_stored_example_is_whole_and_ready_to_finalise(finished):
    assert (finished.verify().changed, blockers(finished)) == ((), [])
    assert {work.label: work.sha256 for work in finished.works.select()} == {
        work["label"]: sha256_of(EXAMPLE / work["file"]) for work in read_matter(EXAMPLE)["works"]
    }
    assert [len(finished.runs.result(run).controls.works) >= 19 for run in (1, 2)] == [True, True]
    assert {check.verdict for check in checks(finished, 1)} == {"confirmed", "rejected"}
    opinions = finished.review.opinions()
    for words in (opinions.summary, opinions.text, finished.matter.get().notice):
        assert "language model" in words


def test_the_stored_example_names_no_user_or_folder_of_its_maker(finished):
    assert {line.user for line in finished.log.lines()} == {"analyst"}
    stored = lzma.decompress((EXAMPLE / STORED).read_bytes())
    assert set(re.findall(rb'"(/[\w.-]+/[\w.-]+)/', stored)) == {b"/tmp/example-matter"}


def test_a_run_of_another_method_is_not_replayed(finished):
    cited = cited_run(finished, 1)
    made = cited.result.provenance
    older = replace(made, method=replace(made.method, version=1))
    said = short_replay(replace(cited, result=replace(cited.result, provenance=older)))
    assert (
        said == "R1 was made with another method than this installation’s, so it was not replayed."
    )


def test_other_settings_compare_afresh_and_are_taken_up_where_they_were_left(tmp_path):
    case, planned = example_case(tmp_path / "example.case", settings=Settings(seed=1))
    with case:
        assert (len(planned), case.runs.select(), case.review.opinions().text) == (3, [], "")
        a_id, b_id, request = planned[0]
        a, b = load_work(case, a_id), load_work(case, b_id)
        result = comparison(a, b)
        result = replace(result, provenance=replace(result.provenance, request=request))
        case.runs.add(a_id, b_id, a, b, result)
        case.works.edit(a_id, label="Mine")
        works = case.works.select()
    case, remaining = example_case(tmp_path / "example.case", settings=Settings(seed=1))
    with case:
        assert (remaining, case.works.select()) == (planned[1:], works)


def test_a_damaged_example_leaves_nothing_behind(tmp_path, monkeypatch):
    stored = shutil.copytree(EXAMPLE, tmp_path / "example") / STORED
    stored.write_bytes(stored.read_bytes()[:1000])
    monkeypatch.setattr("forensics_app.jobs.demo.shipped_folder", lambda _: tmp_path)
    with pytest.raises(ForensicsError, match="reinstall"):
        example_case(tmp_path / "example.case")
    assert list(tmp_path.iterdir()) == [stored.parent]


@pytest.mark.parametrize("notice", ["", "Confidential"])
def test_the_example_is_never_poured_into_a_real_case(tmp_path, notice):
    Case.create(path := tmp_path / "example.case", Cover(notice=notice)).close()
    with pytest.raises(ForensicsError, match="not the example"):
        example_case(path)
    with Case.open(path) as case:
        assert case.works.count() == 0
