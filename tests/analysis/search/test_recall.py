"""What a search takes from the cache, what it leaves there, and what it counts as unrelated."""

import csv
import io
import shutil
from dataclasses import replace

import pytest

from forensics_app.analysis.search.funnel import search
from forensics_app.analysis.search.portfolio import Files
from forensics_app.intake.parts import list_parts
from forensics_app.intake.read import PasswordNeeded, read_work
from forensics_app.intake.scans import Recogniser
from forensics_app.jobs.analyse import toolkit_for
from forensics_app.jobs.search import search_case, select_works
from forensics_app.models.cache import ResultCache
from forensics_app.records.search import SearchRequest
from forensics_app.records.work import text_work
from forensics_app.reporting.search_tables import search_csv
from forensics_app.store.case import Case
from tests.analysis.pictures.scenes import scene
from tests.analysis.search.test_funnel import Counting
from tests.cases import add, text_file
from tests.portfolios import quick_settings, yarn

pytestmark = pytest.mark.model

QUERY = text_work(yarn(1), "query.txt")


@pytest.fixture
def asked(tiny_model):
    return SearchRequest(quick_settings(tiny_model), top=1)


@pytest.fixture
def kit(asked, tmp_path, monkeypatch):
    toolkit = toolkit_for(asked.settings)
    toolkit.describer  # noqa: B018 (it keeps the cache that it is loaded with)
    monkeypatch.setattr(toolkit, "cache", ResultCache(tmp_path / "results.sqlite"))
    return toolkit


@pytest.fixture
def folder(tmp_path):
    return text_file(tmp_path / "works" / "zanzibar.txt", f"{yarn(1, 4)} {yarn(2, 4)}").parent


def test_the_cache_holds_no_name_or_passage_in_clear(folder, asked, kit, tmp_path):
    assert search(QUERY, Counting(folder), asked, kit).hits[0].containment.match == "wording"
    held = (tmp_path / "results.sqlite").read_bytes()
    for words in ("zanzibar", "query.txt", " ".join(yarn(1).split()[:3])):
        assert words.encode() not in held and words.encode("utf-32-le") not in held


def test_files_are_read_again_once_tesseract_is_installed(folder, asked, kit, monkeypatch):
    loads = []
    for found in (None, None, Recogniser("tesseract")):
        monkeypatch.setattr(Recogniser, "find", lambda found=found: found)
        search(QUERY, portfolio := Counting(folder), asked, kit)
        loads.append(len(portfolio.loaded))
    assert loads == [1, 0, 1]


def test_other_weights_give_a_new_index_and_a_new_hit(folder, asked, kit, monkeypatch):
    def stages_worked():
        search(QUERY, Counting(folder), asked, kit, (steps := []).append)
        return {step.stage.split()[0] for step in steps if step.rate}

    stages_worked()
    assert not {"Locating", "Analysing"} & stages_worked()
    monkeypatch.setattr(kit, "identity", lambda _: "other weights")
    assert {"Indexing", "Locating", "Analysing"} <= stages_worked()


def test_a_locked_file_gives_nothing_without_its_password(folder, asked, kit, monkeypatch):
    def locked(data, name, options, **more):
        if options.password != "open":
            raise PasswordNeeded(f"{name} needs a password.")
        return list_parts(data, name, options, **more)

    monkeypatch.setattr("forensics_app.analysis.search.portfolio.list_parts", locked)
    paths = list(folder.iterdir())
    found = search(QUERY, Files("", paths, ask_password=lambda _: "open"), asked, kit)
    assert found.hits and "open" not in found.hits[0].part
    found = search(QUERY, Files("", paths), asked, kit)
    assert (found.hits, found.left_out[0].reason) == ((), "zanzibar.txt needs a password.")


def test_a_linked_original_that_was_rewritten_fails(folder, asked, kit, tmp_path):
    with Case.create(tmp_path / "matter.case") as case:
        add(case, text_file(tmp_path / "query.txt", QUERY.text))
        add(case, folder / "zanzibar.txt", link=True)
        selection = select_works(case, "Works", case.works.select(), 1)
    assert search_case(case.path, QUERY, 1, selection, asked).hits
    text_file(folder / "zanzibar.txt", yarn(3))
    found = search_case(case.path, QUERY, 1, selection, asked)
    assert not found.hits and "has been altered" in found.left_out[0].reason


def test_every_page_of_the_works_and_of_the_query_is_searched(asked, kit, tmp_path):
    (folder := tmp_path / "scans").mkdir()
    for seed in (2, 3):
        scene(1).save(folder / f"{seed}.tif", save_all=True, append_images=[scene(seed)])
    shutil.copy(folder / "2.tif", folder / "again.tif")
    scene(4).save(own := tmp_path / "own.tif", save_all=True, append_images=[scene(3)])
    found = search(read_work(own), Counting(folder), asked, kit, source=Files("own.tif", [own]))
    (hit,) = found.hits
    assert (hit.work.name, hit.containment.finding) == ("3.tif", "same")
    assert (hit.containment.page_a, hit.containment.page_b, hit.uses[0].a.citation) == (
        2,
        2,
        "page 2",
    )
    outcomes = [(one.work.name, one.outcome) for one in found.left_out]
    assert outcomes == [("again.tif", "duplicate"), ("2.tif", "screened_out")]


def test_no_likely_or_undecided_match_passes_for_an_unrelated_work(folder, asked, kit):
    text_file(folder / "second.txt", f"{yarn(1, 3)} {yarn(3, 4)}")
    text_file(folder / "unrelated.txt", yarn(4))
    found = search(QUERY, Counting(folder), asked, kit)
    assert (found.baseline.unmatched, found.baseline.unsettled) == (1, 0)
    _, row = csv.DictReader(io.StringIO(search_csv(found).decode("utf-8-sig")))
    assert (row["name"], row["distance"], row["files_screened_out"]) == ("second.txt", "", "1")

    text_file(folder / "short.txt", "The kettle was on the table in the garden.")
    found = search(QUERY, Counting(folder), replace(asked, exhaustive=True), kit)
    findings = {hit.work.name: hit.containment.finding for hit in found.hits}
    assert (findings["short.txt"], findings["unrelated.txt"]) == ("indeterminate", "none")
    assert (found.baseline.unmatched, len(found.baseline.distances)) == (1, 1)
