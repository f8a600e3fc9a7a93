"""What each command does about a file that is there already."""

import os
import shutil
from pathlib import Path

import pytest

from forensics_app.jobs.output import DRAFT, FINAL, check_target, exporting, replacing
from forensics_app.records.errors import ForensicsError
from forensics_app.store.case import Case
from tests.cases import add, filled_case, forensics, make_ready, picture_file, text_file
from tests.machines import give_models
from tests.portfolios import stored_search, tale, text_portfolio

CASE = "matter.case"
PAIR = "compare files/fox.png files/advert.jpg --only containment"
WITH_A_CASE = {
    f"report {CASE} -o": "out.pdf",
    f"report {CASE} --version V1 -o": "out.docx",
    f"finalise {CASE} -o": "out.pdf",
    f"bundle {CASE} -o": "out.zip",
    f"searches {CASE} S1 --csv": "out.csv",
    f"searches {CASE} S1 --xlsx": "out.xlsx",
    f"{PAIR} --case {CASE} --pdf": "out.pdf",
    f"compare --rerun R1 --case {CASE} --pdf": "out.pdf",
    f"batch files/story.txt files --case {CASE} --csv": "out.csv",
}
WITHOUT = {
    "extract files/fox.png -o": "out.png",
    f"{PAIR} --pdf": "out.pdf",
    "batch files/fox.png files --pdf": "out.pdf",
}


@pytest.fixture(autouse=True)
def case(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    with Case.open(filled_case(tmp_path)) as case:
        stored_search(case, 2, [1], [3])
        add(case, picture_file(tmp_path / "linked" / "poster.png", 7), link=True)
        make_ready(case)
        plan = case.review.plan()
        case.versions.add(case.runs.get(1).at, case.log.head(), plan, {}, b"final", b"for Word")


def refused(command, name, cause):
    before = Path(name).read_bytes()
    outcome = forensics(*command.split(), name)
    assert (outcome.code, outcome.out, Path(name).read_bytes()) == (1, "", before)
    assert cause in " ".join(outcome.err.split())


@pytest.mark.parametrize(("command", "name"), (WITH_A_CASE | WITHOUT).items())
def test_another_file_is_refused_before_any_work_and_evidence_even_by_force(
    command, name, tmp_path
):
    target, forced = tmp_path / name, command.replace(" ", " --force ", 1)
    target.write_bytes(b"Counsel's edits")
    refused(command, name, "--force")
    shutil.copy(CASE, target)
    refused(forced, name, "case file")
    target.unlink()
    os.link("files/fox.png", target)
    refused(forced, name, "one of the works")
    if command in WITH_A_CASE:
        target.unlink()
        (tmp_path / "linked" / "poster.png").rename(target)
        refused(forced, name, "one of the works")


@pytest.mark.parametrize(
    ("command", "name"),
    [
        (f"report {CASE} --version V1 -o", "out.pdf"),
        (f"bundle {CASE} -o", "out.zip"),
        (f"searches {CASE} S1 --csv", "out.csv"),
        ("extract files/story.txt -o", "out.txt"),
        (f"{PAIR} --pdf", "out.pdf"),
    ],
)
def test_our_own_export_is_replaced_until_it_is_edited(command, name, tmp_path):
    (target := tmp_path / name).write_bytes(b"Another's")
    assert forensics(*command.split(), name, "--force").code == 0
    assert target.read_bytes() != b"Another's"
    assert forensics(*command.split(), name).code == 0
    target.write_bytes(target.read_bytes() + b" ")
    refused(command, name, "--force")


@pytest.mark.model
def test_a_search_without_a_case_can_be_run_again(tiny_model, tmp_path):
    text_portfolio(tmp_path / "tales", 2)
    text_file(tmp_path / "query.txt", tale(1))
    command = f"batch query.txt tales --model {tiny_model} --samples 3 --max-tokens 4 --csv"
    assert [forensics(*command.split(), "out.csv").code for _ in range(2)] == [0, 0]
    refused(command.replace("query.txt", "files/story.txt"), "out.csv", "--force")


def test_an_export_of_another_thing_is_kept():
    forensics("extract", "files/fox.png", "-o", "out.png")
    refused("extract files/advert.jpg -o", "out.png", "--force")
    forensics("searches", CASE, "S1", "--csv", "out.csv")
    with Case.open(CASE) as case:
        stored_search(case, 1, [2], [3])
    refused(f"searches {CASE} S2 --csv", "out.csv", "--force")


def test_a_final_report_replaces_its_draft_and_nothing_replaces_it(tmp_path):
    with Case.open(CASE) as case:
        with exporting(case, tmp_path / "out.pdf", DRAFT, ["R1"], draft=True) as file:
            file.write_bytes(b"draft")
        check_target(tmp_path / "out.pdf", case, what=DRAFT)
    assert forensics("report", CASE, "--version", "V1", "-o", "out.pdf").code == 0
    for command in (f"report {CASE} -o", f"finalise {CASE} -o", f"{PAIR} --pdf"):
        refused(command, "out.pdf", "--force")
    with Case.open(CASE) as case, pytest.raises(ForensicsError, match="exists already"):
        check_target(tmp_path / "out.pdf", case, what=f"{FINAL} V")


@pytest.mark.parametrize("option", ["--prior-art", "--controls"])
def test_prior_art_and_controls_are_evidence_wherever_their_links_lead(option, tmp_path):
    picture_file(tmp_path / "earlier" / "print.pdf", 3)
    refused(f"{PAIR} {option} earlier --force --pdf", "earlier/print.pdf", "one of the works")
    os.link(picture_file(tmp_path / "away.pdf", 4), tmp_path / "earlier" / "link.pdf")
    refused(f"{PAIR} {option} earlier --force --pdf", "away.pdf", "one of the works")


def test_a_file_that_arrives_meanwhile_is_kept(tmp_path):
    target = tmp_path / "out.pdf"
    with Case.open(CASE) as case:
        for writing in (replacing(target), exporting(case, target, DRAFT, ())):
            target.unlink(missing_ok=True)
            with pytest.raises(ForensicsError, match="exists already"), writing as file:
                file.write_bytes(b"ours")
                target.write_bytes(b"theirs")
            assert target.read_bytes() == b"theirs"


def test_exported_models_replace_only_their_own_files(tmp_path, monkeypatch):
    give_models(tmp_path / "hub", monkeypatch)
    assert [forensics("models", "--export", "stick").code for _ in range(2)] == [0, 0]
    changed = text_file(next(tmp_path.glob("stick/**/config.json")), "Ours")
    assert "--force" in forensics("models", "--export", "stick").err
    assert (changed.read_bytes(), Path("stick/models.json").exists()) == (b"Ours", True)
    assert forensics("models", "--export", "stick", "--force").code == 0
    assert changed.read_bytes() != b"Ours"


def test_the_demo_and_the_templates_keep_what_is_there(tmp_path):
    text_file(tmp_path / "demo" / "example.pdf", "Another's")
    assert "--force" in forensics("demo", "--no-window").err
    assert [forensics("templates", "firm").code for _ in range(2)] == [0, 0]
    changed = text_file(tmp_path / "firm" / "report.html", "Ours")
    assert (forensics("templates", "firm").code, changed.read_bytes()) == (1, b"Ours")
    assert forensics("templates", "firm", "--force").code == 0
    assert changed.read_bytes() != b"Ours"
