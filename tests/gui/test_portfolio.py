import csv
import pickle

import pytest
from PySide6.QtWidgets import QLabel

from forensics_app.records.request import Request
from forensics_app.store.case import Case
from tests.gui.user import cells
from tests.portfolios import quick_settings, stored_search, tale, text_portfolio


@pytest.fixture
def searcher(user, matter):
    """On the Portfolio page, with a search for the poster that found the lighthouse."""
    with Case.open(matter) as case:
        stored_search(case, 2, [1], [3, 4])
    user.open(matter)
    user.menu("Portfolio")
    return user


def test_a_stored_search_is_shown_and_its_hit_opens_as_a_comparison(searcher):
    view = searcher.window.portfolio
    assert (
        "3 files found: 0 duplicate, 0 failed, 2 screened out and 1 analysed." in searcher.reads()
    )
    assert cells(view.ranking, 1) == ["EX-1 (lighthouse.png)"]
    assert not view.ranking.topLevelItem(0).icon(1).isNull()
    assert cells(view.left_out, 1) == ["screened out"] * 2
    searcher.window.pairing.choose(3, 4)
    searcher.press("Open as a comparison")
    searcher.wait()
    assert searcher.window.compare.isVisible() and searcher.window.pairing.run.label == "R2"


def test_the_ranking_is_exported(searcher, tmp_path):
    searcher.press("Export…")
    searcher.fill("Format", "CSV")
    searcher.press("Export…")
    searcher.name_file(tmp_path / "ranking.csv")
    with (tmp_path / "ranking.csv").open(encoding="utf-8-sig", newline="") as file:
        assert [row["label"] for row in csv.DictReader(file)] == ["EX-1"]


def test_closing_the_case_leaves_nothing_of_its_search(searcher):
    view = searcher.window.portfolio
    searcher.menu("Close the case")
    assert cells(view.ranking, 1) == [] and view.detail.toPlainText() == ""
    assert not [label for label in view.findChildren(QLabel) if "EX-" in label.text()]


@pytest.mark.model
def test_a_folder_is_searched_and_kept(analyst, files, tmp_path, tiny_model, monkeypatch):
    def call(*asked, progress):
        """Through pickle as the worker's calls go, without the seconds that a process takes."""
        function, *arguments = pickle.loads(pickle.dumps(asked))
        return pickle.loads(pickle.dumps(function(*arguments, progress=progress)))

    monkeypatch.setattr(analyst.bench.worker, "call", call)
    tales = text_portfolio(tmp_path / "tales", 2)
    tales[1].write_bytes(f"{tale(5, 2)}\n\n".encode() + files[2].read_bytes())
    analyst.bench.set_request(Request(quick_settings(tiny_model)))
    analyst.menu("Portfolio")
    assert "No search yet" in analyst.reads()
    analyst.press("New search…")
    analyst.fill("Work to look for", "EX-3")
    analyst.fill("It is", "The claimant’s work")
    analyst.fill("Portfolio", "A folder")
    analyst.fill("Works to analyse", 1)
    analyst.press("Search")
    analyst.name_file(tmp_path / "tales")
    assert cells(analyst.window.portfolio.ranking, 1) == ["EX-6 (tale-01.txt)"]
    assert analyst.bench.catalogue.works[6].role == "accused"
    assert [entry.query for entry in analyst.bench.case.searches.select()] == ["EX-3"]
