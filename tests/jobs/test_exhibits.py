import hashlib
from dataclasses import replace

import numpy as np
import pytest
from PIL import Image
from pptx import Presentation

from forensics_app.jobs import elements
from forensics_app.jobs.exhibits import plates_of
from forensics_app.jobs.review import judge
from forensics_app.records.alignment import Passage
from forensics_app.records.regions import Span
from forensics_app.reporting.exhibits import drawing
from forensics_app.reporting.exhibits.plate import Panel, Plate, continued
from forensics_app.store.case import Case
from tests.cases import add_result, filled_case, forensics, tamper
from tests.element_cases import element_case
from tests.schedules import scheduled_case


@pytest.fixture
def case(tmp_path):
    with Case.open(element_case(tmp_path)) as opened:
        yield opened


def named(case, label):
    return {plate.name: plate for plate in plates_of(case, label)}


def test_a_run_has_each_kind_of_plate_and_each_is_labelled(case):
    pictures, texts = named(case, "R2"), named(case, "R1")
    assert list(pictures)[:6] == [
        *("side-by-side", "elements", "match"),
        *("overlay", "line-overlay", "element-E1"),
    ]
    assert {plate.source for plate in pictures.values()} == {"Run R2 · A: EX-1 · B: EX-2"}
    a, b = (np.asarray(p.picture.resize((8, 8)), int) for p in pictures["element-E1"].panels)
    assert np.abs(a - b).mean() < 8 and "mirrored" in pictures["element-E1"].panels[1].note
    assert "Prior art: EX-5" in pictures["element-E2"].words
    assert ("trimmed", True) in texts["passages-W1"].panels[1].passage.pieces()


def test_plates_follow_the_analyst_s_decisions_and_keep_the_reasons_private(case):
    judge(case, 2, "C6", "rejected", "It is black.")
    judge(case, 2, "C5", "confirmed")
    assert "not yet checked" in named(case, "R2")["element-E1"].words
    elements.overrule(case, 2, "E2", "It is a dune.")
    found = named(case, "R2")
    said = found["element-1"].words
    assert "element-E1" not in found and "overrules" in said and "confirmed by" in said
    assert "dark brown" not in said and "dune" not in said


def test_what_gave_no_finding_is_not_overlaid(case):
    run = add_result(case, 1, 2, finding="indeterminate")
    assert list(named(case, run.label)) == ["side-by-side"]


@pytest.mark.parametrize("words", ["She trimmed the wick. ", "WHO WOUND MOMMA’S WATCH? "])
def test_a_long_passage_runs_on_and_stays_clear_of_the_caption(words):
    text = words * 200
    passage = Passage(Span(7, 7 + len(text)), "", (Span(1000, 3000),), text)
    pages = list(continued(Plate("", "", [Panel("<b>", passage=passage)] * 2, (), "")))
    pieces = [piece for page in pages for piece in page.panels[0].passage.pieces()]
    assert "".join(piece for piece, _ in pieces) == text and len(pages) > 2
    assert "".join(piece for piece, shared in pieces if shared) == text[993:2993]
    inked = np.asarray(drawing.draw(pages[0], "")[0].convert("L")).min(axis=1) < 128
    assert 0.6 * drawing.FOOT < np.flatnonzero(inked)[-1] / drawing.PIXELS_A_POINT < drawing.FOOT


def test_each_file_is_logged_and_no_other_is_replaced_without_force(tmp_path):
    path, folder = scheduled_case(tmp_path), tmp_path / "plates"
    with Case.open(path) as case:
        case.review.mark_hit(1, 2, "irrelevant")
        case.review.mark_hit(1, 3, "irrelevant")
    assert forensics("exhibits", path, "s1", "-o", folder, "--json").json["plates"] == 1
    (file,) = folder.iterdir()
    with Image.open(file) as plate:
        assert plate.size == (2880, 1620) and "page 2" in plate.text["Description"]
    with Case.open(path) as case:
        assert hashlib.sha256(file.read_bytes()).hexdigest() in case.log.lines()[-1].detail
    file.write_bytes(b"annotated")
    assert "--force" in forensics("exhibits", path, "S1", "-o", folder).err
    assert file.read_bytes() == b"annotated"
    assert forensics("exhibits", path, "S1", "-o", folder, "--force").code == 0


def test_a_schedule_gives_a_slide_of_each_use_under_the_legend(tmp_path):
    path = scheduled_case(tmp_path)
    with Case.open(path) as case:
        case.review.save_plan(replace(case.review.plan(), legend="CONFIDENTIAL"))
    assert forensics("exhibits", path, "S1", "-o", tmp_path / "uses.pptx").code == 0
    slides = Presentation(tmp_path / "uses.pptx").slides
    assert [slide.shapes.title.text.split(" (")[0] for slide in slides] == [
        "Row 1: A is contained in B",
        "Row 2: Indeterminate: similar layout",
        "Row 3: A is contained in B",
    ]
    footer = slides[0].shapes[-1].text
    assert footer.startswith("Schedule S1, row 1 · A: EX-") and footer.endswith("CONFIDENTIAL")


def test_a_slip_or_a_changed_case_gets_a_sentence_and_no_file(tmp_path):
    path, out = filled_case(tmp_path), tmp_path / "out"
    for run, target, words in (
        ("R9", out, "no run R9"),
        ("R1", tmp_path / "plates.pdf", "not a folder"),
        ("R1", path, "not a folder"),
        ("R1", out / "deeper", "does not exist"),
    ):
        assert words in forensics("exhibits", path, run, "-o", target).err
    tamper(path, "UPDATE works SET label = 'X-1' WHERE id = 1")
    assert "fails its check" in forensics("exhibits", path, "R1", "-o", out).err
    assert not out.exists()
