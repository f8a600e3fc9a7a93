import os
import subprocess
import sys
from pathlib import Path

import pytest
import typer

from forensics_app.cli.main import app, main
from forensics_app.store.case import Case
from tests.cases import filled_case, forensics, picture_file

WATCHED = """
import atexit, sys
heavy = {"torch", "PySide6", "sqlalchemy", *sys.argv.pop(1).split()}
atexit.register(lambda: print("LOADED", *sorted(heavy & {*sys.modules})))
from forensics_app.cli.main import main
main()
"""


def in_a_process(*arguments, heavy="", **environment):
    command = [sys.executable, "-c", WATCHED, heavy, *map(str, arguments)]
    ran = subprocess.run(command, capture_output=True, env=os.environ | environment)
    assert ran.returncode == 0, ran.stderr
    return ran.stdout.decode(errors="replace").splitlines()


def test_help_loads_nothing_heavy():
    assert in_a_process("--help", heavy="numpy scipy cv2 weasyprint")[-1] == "LOADED"


def test_a_report_is_exported_without_torch_under_any_locale(tmp_path):
    path, pdf = filled_case(tmp_path), tmp_path / "猫.pdf"
    said = in_a_process("report", path, "-o", pdf, "--bates", "FOX0007", PYTHONIOENCODING="ascii")
    assert said[-1] == "LOADED sqlalchemy"
    assert said[-2].endswith("\\u732b.pdf.")

    import pypdfium2

    with pypdfium2.PdfDocument(pdf) as document:
        text = " ".join(page.get_textpage().get_text_range() for page in document)
    with Case.open(path, write=False) as case:
        assert case.log.lines()[-1].detail.startswith("Exported a draft report of R1 as 猫.pdf")
        for words in (
            "Fox v. Lantern",
            "FOX0008",
            "advert.jpg",
            f"{case.runs.get(1).distance:.2f}",
        ):
            assert words in text
    assert "script.txt" not in text, "nothing has used it"
    assert "The client is vague" not in " ".join(text.split())


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["works", "gone.case"], "gone.case does not exist"),
        (["gone.case"], "gone.case does not exist"),
        (["files/fox.png"], "not a case file"),
        (["verify", "files"], "not a case file"),
        (["verify", "matter.case", "--head", "abc"], "all 64"),
        (["new", "matter.case"], "already exists"),
        (["new", "no/such.case"], "folder no does not exist"),
        (["add", "matter.case", "gone.png"], "gone.png does not exist"),
        (["add", "matter.case", "matter.case"], "No files were found"),
        (["edit", "matter.case", "EX-9", "--title", "x"], "no work labelled or named EX-9"),
        (["edit", "matter.case", "EX-1", "--title", "x", "--created", "01/02/2024"], "01/02/2024"),
        (["notes", "matter.case", "--remove", "1", "--add", " "], "cannot be blank"),
        (["report", "matter.case", "-o", "r.pdf", "--run", "R7"], "no run R7"),
        (["report", "matter.case", "-o", "matter.case"], "name of a case file"),
        (["purge", "matter.case", "EX-1", "--reason", "x"], "add --yes"),
        (["extract", "files/fox.png", "-o", "files/fox.png"], "one of the works"),
        (["extract", "files/fox.png", "-o", "fox.jpg"], "end it in .png"),
        (["compare", "files/fox.png", "gone.png"], "gone.png does not exist"),
        (["compare", "EX-1", "EX-9", "--case", "matter.case"], "neither a file nor a work"),
        (["compare", "files/fox.png", "gone.png", "--case", "new.case"], "neither a file"),
        (["compare", "EX-1", "EX-2", "--case", "matter.case", "--pdf", "no/r.pdf"], "folder no"),
        (["compare", "files/fox.png", "files/story.txt", "--mask-b", "0,0,1,1"], "is a text"),
    ],
)
def test_a_fault_is_one_sentence_and_changes_nothing(tmp_path, monkeypatch, arguments, cause):
    def everything():
        return {path: path.read_bytes() for path in tmp_path.rglob("*") if path.is_file()}

    filled_case(tmp_path)
    monkeypatch.chdir(tmp_path)
    before, ran = everything(), forensics(*arguments)
    assert (ran.code, ran.out, ran.err.count("\n")) == (1, "", 1)
    assert cause in ran.err
    assert everything() == before


@pytest.mark.parametrize(
    "arguments",
    [
        "compaer a b",
        "compare a",
        "compare a b --pairs p.tsv",
        "compare --pairs p.tsv --region-a 0,0,1,1",
        "compare a b --only ladder",
        "compare a b --c-max nan",
        "compare a b --seed -1",
        "compare a b --bates ABC",
        "add a.case x --role witness",
        "edit a.case EX-1",
    ],
)
def test_misuse_exits_with_two(arguments):
    assert forensics(*arguments.split()).code == 2


def test_a_bug_shows_its_traceback_only_when_asked(tmp_path, monkeypatch):
    monkeypatch.setattr(Case, "create", lambda *_: 1 / 0)
    ran = forensics("new", tmp_path / "a.case")
    assert (ran.code, ran.err.count("\n")) == (1, 1)
    assert "--debug" in ran.err
    with pytest.raises(ZeroDivisionError):
        main(["new", str(tmp_path / "a.case"), "--debug"])


def test_a_case_or_nothing_opens_the_window(tmp_path, monkeypatch):
    opened = []
    monkeypatch.setattr("forensics_app.gui.app.run", lambda case: opened.append(case) or 0)
    Case.create(path := tmp_path / "a.case").close()
    assert (forensics().code, forensics(path).code, opened) == (0, 0, [None, path])


@pytest.mark.skipif(sys.platform == "win32", reason="Windows allows no such name")
def test_names_reach_the_terminal_as_text(tmp_path):
    Case.create(path := tmp_path / "a.case").close()
    said = forensics("add", path, picture_file(tmp_path / "[bold]:cat:\x1b[2J.png")).out
    for out in (said, forensics("works", path).out, forensics("log", path).out):
        assert "[bold]:cat:\\x1b[2J.png" in out


def test_every_command_is_in_the_manual():
    manual = (Path(__file__).parents[2] / "docs" / "command-line.md").read_text(encoding="utf-8")
    commands = typer.main.get_command(app).commands
    for name in commands.keys() - {"window"}:
        assert f"`{name}" in manual
        flags = (flag for one in commands[name].params for flag in one.opts if flag[:2] == "--")
        if name not in ("batch", "cross", "validate", "bench"):  # these have pages of their own
            assert [
                flag
                for flag in flags
                if flag.replace("-b", "-a") not in manual and flag not in manual
            ] == []
