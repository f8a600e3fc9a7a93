import pytest


@pytest.fixture
def no_programs(monkeypatch, tmp_path):
    """A machine without Tesseract, antiword or LibreOffice."""
    for name in ("PATH", "PROGRAMFILES", "PROGRAMFILES(X86)", "LOCALAPPDATA"):
        monkeypatch.setenv(name, str(tmp_path))
