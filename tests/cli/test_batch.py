import csv
import subprocess
import sys
import zipfile

import pytest

from forensics_app.jobs.bundle import export_bundle
from forensics_app.jobs.purge import purge
from forensics_app.store.case import Case
from tests.cases import filled_case, forensics, tamper, text_file, verified
from tests.portfolios import stored_search, tale, text_portfolio


@pytest.fixture
def batch(tiny_model):
    return lambda *words: forensics(
        "batch", *words, "--model", tiny_model, "--samples", 3, "--max-tokens", 4, "--top", 2
    )


@pytest.fixture
def folder(tmp_path):
    text_portfolio(tmp_path / "tales", 4)
    text_file(tmp_path / "tales" / "z-again.txt", tale(0))
    (tmp_path / "tales" / "empty.jpg").touch()
    return tmp_path / "tales"


@pytest.fixture
def query(tmp_path):
    return text_file(tmp_path / "query.txt", f"{tale(90, 3)} {tale(2, 4)}")


@pytest.fixture
def searched(tmp_path):
    with Case.open(filled_case(tmp_path)) as case:
        stored_search(case, 2, [1], [3])
    return case.path


COUNTS = {"found": 6, "duplicate": 1, "failed": 1, "screened_out": 2, "analysed": 2}


@pytest.mark.model
def test_a_folder_is_ranked_and_a_bad_file_is_named(batch, query, folder, tmp_path):
    outcome = batch(query, folder, "--json", "--csv", tmp_path / "ranking.csv")
    assert (outcome.code, outcome.json["counts"]) == (0, COUNTS)
    first = outcome.json["ranking"][0]
    assert {"rank", "name", "path", "sha256", "distance", "finding"} <= first.keys()
    assert (first["rank"], first["path"]) == (1, str(folder / "tale-02.txt"))
    assert "Skipped: empty.jpg is empty" in outcome.err
    with (tmp_path / "ranking.csv").open(encoding="utf-8-sig", newline="") as file:
        assert [row["name"] for row in csv.DictReader(file)] == [
            hit["name"] for hit in outcome.json["ranking"]
        ]


@pytest.mark.model
def test_with_a_case_the_works_and_the_search_are_kept(batch, query, folder, tmp_path):
    case = tmp_path / "new.case"
    first = batch(query, folder, "--case", case, "--json").json
    assert (first["counts"], first["search"]) == (COUNTS, "S1")
    roles = [work["role"] for work in forensics("works", case, "--json").json]
    assert roles == ["accused"] + ["claimant"] * 4
    assert forensics("searches", case, "S1", "--json").json == first

    by_name = batch("EX-1", "tales", "--case", case)
    assert "EX-4 (tale-02.txt)" in by_name.out.splitlines()[2]
    assert "too few for a baseline" in " ".join(by_name.out.split())
    assert [one["search"] for one in forensics("searches", case, "--json").json] == ["S1", "S2"]
    assert forensics("searches", case, "S2", "--json").json["counts"] == COUNTS
    assert verified(case).changed == ()


@pytest.mark.model
def test_a_portfolio_with_nothing_readable_is_a_fault(batch, query, tmp_path):
    text_file(tmp_path / "bad" / "empty.txt", "")
    outcome = batch(query, tmp_path / "bad", "--json")
    assert (outcome.code, outcome.out) == (1, "")
    assert "could be analysed: empty.txt is empty" in outcome.err


def test_slips_are_refused_before_any_work(batch, query, folder, tmp_path):
    (tmp_path / "none").mkdir()
    for words, expected in (
        ([tmp_path / "absent"], "is not a folder"),
        ([tmp_path / "none"], "holds no files"),
        (["absent", "--case", tmp_path / "new.case"], "neither a folder nor a portfolio"),
        ([folder, "--csv", folder / "tale-00.txt"], "one of the works"),
        ([folder, "--csv", query], "one of the works"),
    ):
        outcome = batch(query, *words)
        assert outcome.code == 1 and expected in outcome.err
    assert not (tmp_path / "new.case").exists()
    assert forensics("batch", query, folder, "--top", 0).code == 2


def test_an_export_is_logged_and_an_edited_search_is_noticed(searched, tmp_path):
    assert forensics("searches", searched, "S1", "--xlsx", tmp_path / "s.xlsx").code == 0
    details = [line["detail"] for line in forensics("log", searched, "--json").json]
    assert details[-2] == "S1: searched Catalogue for EX-2; 2 found, 1 analysed."
    assert details[-1].startswith("Exported the ranking of S1 as s.xlsx")
    tamper(searched, "UPDATE searches SET result = replace(result, 'fox', 'cat')")
    assert verified(searched).changed == ("Search S1 differs from the log in its result.",)
    assert forensics("searches", searched, "S1", "--csv", tmp_path / "s.csv").code == 1


def test_purging_a_screened_out_work_takes_the_searches_that_name_it(searched, monkeypatch):
    monkeypatch.setenv("FORENSICS_CACHE", str(searched.parent))
    with Case.open(searched) as case:
        stored_search(case, 2, [1])
        assert purge(case, 3, "Privileged.")[0] == "Purged EX-3 (story.txt), with S1."
        assert [one.label for one in case.searches.select()] == ["S2"]
    assert b"story.txt" not in searched.read_bytes()
    assert verified(searched).changed == ()


def test_a_bundle_lets_each_hit_be_recomputed(searched, tmp_path):
    with Case.open(searched) as case:
        export_bundle(case, tmp_path / "bundle.zip")
    with zipfile.ZipFile(tmp_path / "bundle.zip") as bundle:
        bundle.extractall(tmp_path / "unpacked")
    script = [sys.executable, tmp_path / "unpacked" / "recompute.py"]
    checked = subprocess.run(script, capture_output=True, text=True)
    assert checked.returncode == 0 and "S1-00001: distance" in checked.stdout
