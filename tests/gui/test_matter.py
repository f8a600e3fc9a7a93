"""Whole matters, through the real worker process."""

import multiprocessing
import zipfile

import pypdfium2
import pytest

from forensics_app.store.case import Case


@pytest.mark.model
def test_from_a_new_case_to_a_report(user, files, tiny_model, tmp_path):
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
    assert f"distance is {result.measurement.distance:.2f}" in user.reads()

    user.press("Export PDF…")
    user.fill("Bates prefix", "LVH")
    user.press("Export…")
    user.name_file(tmp_path / "report.pdf")
    with pypdfium2.PdfDocument(tmp_path / "report.pdf") as pdf:
        words = " ".join(page.get_textpage().get_text_range() for page in pdf)
    assert "Light v Harbour" in words and "LVH000001" in words and "poster.png" in words

    user.menu("Replay")
    user.wait()
    assert "Replay agrees with 1 of 1 run." in user.window.custody.outcome.toPlainText()
    user.press("Export a bundle…")
    user.press("Export…")
    user.name_file(tmp_path / "bundle.zip")
    with zipfile.ZipFile(tmp_path / "bundle.zip") as bundle:
        assert any(name.endswith("lighthouse.png") for name in bundle.namelist())

    user.window.close()
    with Case.open(tmp_path / "Light v Harbour.case") as case:
        assert not case.verify().changed


def test_a_worker_that_dies_is_explained_and_the_case_stays_open(analyst):
    analyst.menu("Compare")
    analyst.press("Compare")
    analyst.until(multiprocessing.active_children)
    multiprocessing.active_children()[0].kill()
    analyst.wait()
    assert "The model process ended unexpectedly" in analyst.reads()
    assert "A is contained in B" in analyst.reads()
    assert [run.status for run in analyst.bench.runs] == ["", "", "failed"]
    analyst.fill("Runs in this case", "R3")
    analyst.wait()
    assert "R3 failed" in analyst.reads()


def test_the_example_starts_its_comparisons_and_a_cancelled_one_is_recorded(user):
    user.press("Open the example matter")
    user.until(multiprocessing.active_children)
    assert "fiction" in user.window.windowTitle()
    jobs = user.bench.jobs.active
    assert [job.title for job in jobs] == ["C-1 against D-1", "C-1 against X-1", "C-2 against D-2"]
    for job in jobs[1:]:
        user.bench.jobs.cancel(job)
    user.press("Cancel")
    user.wait()
    assert [run.status for run in user.bench.runs] == ["cancelled"]
    assert "10 works" in user.window.works.tally.text()
    assert not multiprocessing.active_children()
