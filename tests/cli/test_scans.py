import pytest

from forensics_app.intake.scans import Recogniser
from forensics_app.store.case import Case
from tests.cases import forensics, text_file
from tests.intake.samples import LINES, pdf, scanned_page, typed
from tests.intake.test_pdf import SCAN
from tests.portfolios import tale


@pytest.mark.model
@pytest.mark.skipif(Recogniser.find() is None, reason="Tesseract is not installed")
def test_a_scanned_page_that_was_not_read_rules_nothing_out(tiny_model, tmp_path, monkeypatch):
    def compare():
        quick = "--model", tiny_model, "--samples", 2, "--max-tokens", 3, "--only", "containment"
        return forensics("compare", story, mixed, "--case", path, "--json", *quick).json

    Case.create(path := tmp_path / "a.case").close()
    story, mixed = text_file(tmp_path / "story.txt", " ".join(LINES)), tmp_path / "mixed.pdf"
    letter = typed(tale(1).split(". "))
    mixed.write_bytes(pdf(letter, letter, SCAN, image=scanned_page()))
    with monkeypatch.context() as patched:
        for name in ("PATH", "PROGRAMFILES", "PROGRAMFILES(X86)", "LOCALAPPDATA"):
            patched.setenv(name, str(tmp_path))
        found = compare()["containment"]
    assert (found["finding"], "Tesseract" in found["reason"]) == ("indeterminate", True)

    assert forensics("add", path, mixed).out.startswith("Added mixed.pdf as EX-3.")
    assert "already in the case" in forensics("add", path, mixed).out
    assert compare()["containment"]["share_of_a"] > 0.8
