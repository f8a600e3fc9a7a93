import csv
import subprocess
import sys
import zipfile

import pytest

from forensics_app.jobs.bundle import export_bundle
from forensics_app.jobs.purge import purge
from forensics_app.store.case import Case
from tests.cases import filled_case, forensics, tamper, text_file, verified
from tests.portfolios import stored_search, text_portfolio, yarn


@pytest.fixture
def batch(tiny_model):
    return lambda *words: forensics(
        "batch", *words, "--model", tiny_model, "--samples", 3, "--max-tokens", 4, "--top", 2
    )


@pytest.fixture
def folder(tmp_path):
    text_portfolio(tmp_path / "tales", 4)
    text_file(tmp_path / "tales" / "z-again.txt", yarn(0))
    (tmp_path / "tales" / "empty.jpg").touch()
    return tmp_path / "tales"


@pytest.fixture
def query(tmp_path):
    return text_file(tmp_path / "query.txt", f"{yarn(90, 3)} {yarn(2, 4)}")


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


@pytest.mark.model
def test_a_search_uses_the_prior_art_that_each_work_allows(batch, tmp_path):
    case, template, own = tmp_path / "matter.case", yarn(1, 6), yarn(2, 3)
    query = text_file(tmp_path / "query.txt", f"{template} {own} {yarn(3, 2)}")
    text_file(tmp_path / "works" / "source.txt", f"{own} {yarn(4, 3)}")
    for seed in (5, 6):
        text_file(tmp_path / "works" / f"form-{seed}.txt", f"{template} {yarn(seed, 4)}")
    text_file(tmp_path / "old" / "template.txt", template)
    text_file(tmp_path / "old" / "repost.txt", f"A forum post. {own} {yarn(4, 3)}")

    def matched(*more):
        found = batch(query, tmp_path / "works", "--case", case, "--json", *more).json
        return sorted(hit["name"] for hit in found["ranking"] if hit["match"] == "wording")

    assert matched() == (every := ["form-5.txt", "form-6.txt", "source.txt"])
    forensics("add", case, tmp_path / "old", "--role", "prior-art")
    assert matched() == ["source.txt"]
    said = " ".join(forensics("searches", case, "S2").out.split())
    assert "Left out of it, for one hit or more: repost.txt." in said
    assert matched("--no-prior-art") == every
    assert matched("--admit", "repost.txt") == []
    forensics("edit", case, "source.txt", "--created", "2010")
    forensics("edit", case, "repost.txt", "--published", "2024")
    assert matched("--admit", "repost.txt") == ["source.txt"]
    with Case.open(case) as opened:
        naming = opened.searches.select(opened.works.find("template.txt").id)
    assert [one.label for one in naming] == ["S2", "S4", "S5"]


def test_no_export_is_written_among_the_works(batch, query, folder, tmp_path):
    before, pdf = set(folder.iterdir()), folder / "export.pdf"
    for outcome in (
        batch(query, folder, "--csv", folder / "ranking.csv"),
        batch(query, tmp_path / "elsewhere", "--prior-art", folder, "--pdf", pdf),
        forensics("compare", query, query, "--controls", folder, "--pdf", pdf),
    ):
        assert outcome.code == 1
        assert "taken for one of the works" in outcome.err
    assert set(folder.iterdir()) == before


@pytest.mark.model
def test_the_query_keeps_the_role_that_it_has_in_the_case(batch, query, folder, tmp_path):
    Case.create(path := tmp_path / "a.case").close()
    forensics("add", path, query, "--role", "claimant")
    assert batch("EX-1", folder, "--case", path, "--top", 1).code == 0
    with Case.open(path, write=False) as case:
        assert case.searches.result(1).request.query_role == "claimant"
        assert {work.role for work in case.works.select(portfolio="tales")} == {"accused"}
