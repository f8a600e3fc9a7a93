"""LibreOffice follows a document's links unless it is stopped."""

import subprocess
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest

from forensics_app.intake.documents import old_word
from forensics_app.intake.programs import find_program
from tests.intake.samples import read, refusal

SOFFICE = find_program("soffice")


@pytest.fixture
def server():
    class Handler(BaseHTTPRequestHandler):
        def log_message(self, *details):  # every request is logged, as unsupported
            self.server.requests.append(self.path)

    with HTTPServer(("127.0.0.1", 0), Handler) as listener:
        listener.requests = []
        thread = threading.Thread(target=listener.serve_forever)
        thread.start()
        yield listener
        listener.shutdown()
        thread.join()


@pytest.mark.skipif(not SOFFICE, reason="needs LibreOffice")
def test_a_linked_picture_is_never_asked_for(server, tmp_path, monkeypatch):
    link = f"http://127.0.0.1:{server.server_port}/seen.png"
    (tmp_path / "a.html").write_text(f'<p>Hello <img src="{link}" width="9" height="9"></p>')
    profile = f"-env:UserInstallation={(tmp_path / 'profile').as_uri()}"
    conversion = ["--headless", "--convert-to", "doc:MS Word 97", "a.html"]
    subprocess.run([SOFFICE, profile, *conversion], cwd=tmp_path, check=True, capture_output=True)
    assert server.requests
    server.requests.clear()
    monkeypatch.setattr(old_word, "find_program", lambda name, *_: name == "soffice" and SOFFICE)

    data = (tmp_path / "a.doc").read_bytes()
    assert "links to other files" in refusal(data)
    unnamed_field = data.replace("INCLUDE".encode("utf-16-le"), "XXXXXXX".encode("utf-16-le"))
    assert read(unnamed_field).text == "Hello\n"
    assert not server.requests
