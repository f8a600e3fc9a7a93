"""Whole matters, through the real worker process."""

import multiprocessing
import zipfile

import pytest

from forensics_app.gui.review.view import ELEMENTS
from forensics_app.gui.shell.pairing import run_again
from forensics_app.store.case import Case
from tests.gui.desk import keys, pdf_words, show_tab
from tests.gui.user import cells
from tests.portfolios import tale, text_portfolio


@pytest.mark.model
def test_from_a_new_case_to_a_final_report(user, files, tiny_model, tmp_path):
    user.bench.find_device()
    user.press("New case…")
    user.name_file(tmp_path / "Light v Harbour")
    for path, role in zip(files[:2], ("Claimant", "Accused"), strict=True):
        user.press("Add files…")
        user.name_file(path)
        user.fill("Role", role)
        user.press("Add")
        user.wait()
    assert "not known" not in user.window.device.text()

    user.select(0, 1)
    user.press("Compare these two")
    user.press("Settings…")
    user.fill("Model or its folder", str(tiny_model))
    user.fill("Descriptions a work", 3)
    user.fill("Tokens a description", 5)
    user.fill("Focus", "Content")
    user.press("Save")
    user.menu("Mark")
    user.wait()
    user.window.mark.tools.setCurrentIndex(1)
    user.draw(user.window.mark.canvases["b"], (0.05, 0.1), (0.95, 0.22))
    user.press("Compare with marks")
    assert "Comparing…" in user.reads()
    user.wait()

    assert not user.window.fault.isVisible(), user.window.fault.message.text()
    result = user.bench.case.runs.result(1)
    assert result == user.window.pairing.result
    assert len(result.measurement.samples) == 6
    assert result.provenance.request.settings.focus == "content"
    assert result.provenance.request.marks.b.masks[0].label == "signature"
    assert f"distance is {result.matched_distance:.2f}" in user.reads()

    search_a_folder(user, files[2], tmp_path / "tales")
    review(user)
    write_and_finalise(user)
    user.press("Export V1…")
    user.press("Export…")
    user.name_file(tmp_path / "report.pdf")
    words = pdf_words(tmp_path / "report.pdf")
    for printed in "Light v Harbour", "LVH000001", "poster.png", "tale-01.txt", "The white tower":
        assert printed in words
    assert "The towers are alike." in words and "DRAFT" not in words
    pages = user.window.report.preview.pages
    user.until(lambda: pages.drawn)
    assert pages.typeset.pdf == (tmp_path / "report.pdf").read_bytes()
    user.press("Export…")
    user.fill("Format", "Word")
    user.press("Export…")
    user.name_file(tmp_path / "report.docx")
    with zipfile.ZipFile(tmp_path / "report.docx") as document:
        assert b"The white tower" in document.read("word/document.xml")

    user.menu("Replay")
    user.wait()
    assert "Replay agrees with 1 of 1 run." in user.window.custody.outcome.toPlainText()
    user.press("Export a bundle…")
    user.wait()
    user.press("Export…")
    user.name_file(tmp_path / "bundle.zip")
    with zipfile.ZipFile(tmp_path / "bundle.zip") as bundle:
        assert any(name.endswith("lighthouse.png") for name in bundle.namelist())
        assert bundle.read("report/V1.pdf") == (tmp_path / "report.pdf").read_bytes()

    user.window.close()
    assert not multiprocessing.active_children()
    with Case.open(tmp_path / "Light v Harbour.case") as case:
        assert not case.verify().changed


def search_a_folder(user, story, folder):
    tales = text_portfolio(folder, 2)
    tales[1].write_bytes(f"{tale(5, 2)}\n\n".encode() + story.read_bytes())
    user.menu("Add files…")
    user.name_file(story)
    user.fill("Role", "Claimant")
    user.press("Add")
    user.wait()
    user.menu("Portfolio")
    user.press("New search…")
    user.fill("Work to look for", story.name)
    user.fill("Portfolio", "A folder")
    user.fill("Works to analyse", 1)
    user.press("Search")
    user.name_file(folder)
    assert "tale-01.txt" in user.bench.case.searches.result(1).hits[0].work.name


def review(user):
    user.menu("Review")
    user.wait()
    view = user.window.review
    keys(user, *["C"] * len(view.reviewing.checks))
    assert "To check" not in cells(view.descriptions.table, 1)
    view.tabs.setCurrentIndex(ELEMENTS)
    view.reviewing.choose_row(-1)  # or the drag might take hold of a proposal's corner
    user.draw(view.works.canvases["a"], (0.15, 0.1), (0.35, 0.6))
    keys(user, ["The white tower"], "Return", ["It stands in both."])


def write_and_finalise(user):
    user.menu("Report")
    show_tab(user, "Filing")
    user.window.report.filing.bates.click()
    user.enter("Bates prefix", "LVH")
    show_tab(user, "Opinions")
    user.field("Opinions and their reasons").setFocus()
    keys(user, ["The *towers* are alike."])
    user.wait()
    assert not user.button("Finalise…").isEnabled()
    show_tab(user, "Profile")
    user.field("Analyst").setFocus()
    keys(user, ["The analyst"], "Tab", "Tab", "Tab")
    for words in "To compare.", "Some.", "None.", "None.", "By the hour.":
        keys(user, [words], "Tab")
    user.wait()
    user.press("Finalise…")
    user.press("Finalise")
    user.wait()
    assert not user.window.fault.isVisible(), user.window.fault.message.text()


def test_a_worker_that_dies_is_explained_and_the_case_stays_open(analyst):
    analyst.menu("Compare")
    analyst.press("Compare")
    analyst.until(multiprocessing.active_children)
    multiprocessing.active_children()[0].kill()
    analyst.wait()
    assert "The model process ended unexpectedly" in analyst.reads()
    assert "A is contained in B" in analyst.reads()
    assert [run.status for run in analyst.bench.runs] == ["", "", "failed"]
    analyst.fill("Runs in this case", "R3 · EX")
    analyst.wait()
    assert "R3 failed" in analyst.reads()


@pytest.mark.model
def test_the_example_opens_finished_and_a_cancelled_comparison_is_recorded(user):
    user.press("Open the example matter")
    user.until(multiprocessing.active_children)
    assert "fiction" in user.window.windowTitle()
    assert [job.title for job in user.bench.jobs.active] == ["Replay the example"]
    user.press("Cancel")
    user.wait()
    assert user.window.pairing.run.label == "R1"
    run_again(user.window.pairing, user.window.pairing.run, "Again")
    user.until(multiprocessing.active_children)
    user.press("Cancel")
    user.wait()
    assert [run.status for run in user.bench.runs] == ["", "", "", "cancelled"]
    assert "28 works" in user.window.works.tally.text()
    assert not multiprocessing.active_children()
