"""Downloading models from a hub of the test's own, and carrying them between two machines."""

import hashlib
import http.server
import json
import os
import subprocess
import sys
import threading

import pytest
from huggingface_hub import constants

from forensics_app.jobs.models import download_megabytes, missing_models, needed_models
from forensics_app.models.hub import PUBLISHED, model_folder
from forensics_app.records.request import DEFAULT_MODEL
from tests.cases import forensics
from tests.machines import REVISION, give_models

FILES = {"config.json": b"{}", "model.safetensors": bytes(25_000_000), "onnx/model.json": b"{}"}
FETCH = """
import json, sys, threading
from forensics_app.jobs.models import fetch_models, missing_models
from forensics_app.records.errors import Cancelled

def progress(step):
    assert threading.current_thread() is threading.main_thread()
    print(json.dumps([step.stage, step.done, step.total]), flush=True)
    if step.done and "cancel" in sys.argv:
        raise Cancelled

try:
    fetch_models(progress=progress)
except Cancelled:
    pass
print(json.dumps(missing_models()))
"""


class Hub(http.server.BaseHTTPRequestHandler):
    """Has every model. It holds back the end of the weights until `server.go_on` is set."""

    def do_HEAD(self):
        self.server.asked.append(self.path)
        if "/tree/" in self.path:
            listing = [
                {"type": "file", "path": path, "size": len(data), "oid": REVISION}
                for path, data in FILES.items()
            ]
            body = json.dumps(listing).encode()
        else:
            body = FILES[self.path.partition("/resolve/")[2].partition("/")[2]]
        self.send_response(200)
        self.send_header("Content-Length", str(len(body)))
        self.send_header("ETag", hashlib.sha256(body).hexdigest())
        self.send_header("X-Repo-Commit", self.path.partition("/resolve/")[2].partition("/")[0])
        self.end_headers()
        return body

    def do_GET(self):
        body = self.do_HEAD()
        self.wfile.write(body[:22_000_000])
        if rest := body[22_000_000:]:
            self.server.go_on.wait()
            self.wfile.write(rest)

    def log_message(self, *args):
        pass


@pytest.fixture
def fetch(tmp_path):
    """Gives the steps of a download, the models that it left missing, and the hub's requests."""
    server = http.server.ThreadingHTTPServer(("127.0.0.1", 0), Hub)
    server.handle_error = lambda *_: None  # a cancelled download hangs up
    server.go_on = threading.Event()
    thread = threading.Thread(target=server.serve_forever, args=(0.02,))
    thread.start()
    hub = {"HF_ENDPOINT": f"http://127.0.0.1:{server.server_port}", "NO_PROXY": "127.0.0.1"}
    environment = os.environ | hub | {"HF_HUB_CACHE": str(tmp_path), "HF_HUB_OFFLINE": "0"}

    def run(*words):
        server.asked, lines = [], []
        command = [sys.executable, "-c", FETCH, *words]
        with subprocess.Popen(command, env=environment, stdout=subprocess.PIPE) as process:
            for line in map(json.loads, process.stdout):
                lines.append(line)
                if not words and line[1:] and line[1]:
                    server.go_on.set()
        assert process.returncode == 0
        return lines[:-1], lines[-1], server.asked

    yield run
    server.go_on.set()
    server.shutdown()
    server.server_close()
    thread.join()


def test_a_download_counts_up_to_its_size_and_is_not_repeated(fetch):
    steps, missing, asked = fetch()
    stages, done, totals = zip(*steps[1:], strict=True)
    assert (set(stages), set(totals)) == (
        {"Downloading 126 MB for 5 models, needed only once"},
        {126},
    )
    assert (done[0], done[-1], list(done)) == (0, 126, sorted(done))
    assert any(0 < megabytes < 25 for megabytes in done)
    assert missing == []
    assert not any("onnx" in path for path in asked)
    pins = [each.revision for each in PUBLISHED.values()]
    assert all(
        any(pin in path for pin in pins)
        for path in asked
        if "/tree/" in path or "/resolve/" in path
    )
    assert fetch() == ([], [], [])


def test_a_cancelled_download_leaves_no_model_that_seems_whole(fetch):
    assert fetch("cancel")[1] == needed_models()


def test_the_listed_models_are_those_that_the_analysis_loads():
    from forensics_app.models.hub import DETECTOR_MODEL, PATCH_MODEL
    from forensics_app.records.alignment import MULTILINGUAL_MODEL, SENTENCE_MODEL

    assert (
        list(PUBLISHED)
        == needed_models()
        == [DEFAULT_MODEL, PATCH_MODEL, DETECTOR_MODEL, SENTENCE_MODEL, MULTILINGUAL_MODEL]
    )
    assert needed_models("maker/other") == [
        "maker/other",
        PATCH_MODEL,
        DETECTOR_MODEL,
        SENTENCE_MODEL,
        MULTILINGUAL_MODEL,
    ]
    assert download_megabytes(["maker/other", PATCH_MODEL]) is None


@pytest.fixture
def stick(tmp_path, monkeypatch):
    """Exported on one machine. The test goes on, on another that has no models."""
    give_models(tmp_path / "first", monkeypatch)
    exported = forensics("models", "--export", tmp_path / "stick")
    assert exported.code == 0, exported.err
    monkeypatch.setattr(constants, "HF_HUB_CACHE", str(tmp_path / "second"))
    assert missing_models() == needed_models()
    return tmp_path / "stick"


def contents(folder):
    return {p.relative_to(folder): p.read_bytes() for p in folder.rglob("*") if p.is_file()}


def test_carried_models_arrive_byte_for_byte_and_are_found_by_name(stick, tmp_path):
    for _ in range(2):
        ran = forensics("models", "--import", stick)
        assert ran.code == 0, ran.err
    assert contents(tmp_path / "second") == contents(tmp_path / "first")
    weights = (model_folder(DEFAULT_MODEL) / "model.safetensors").read_bytes()
    assert hashlib.sha256(weights).hexdigest() in ran.out


@pytest.mark.parametrize(
    ("harm", "cause"),
    [
        (lambda path: path.write_bytes(path.read_bytes()[:-1] + b"!"), "has changed"),
        (lambda path: path.unlink(), "is missing"),
    ],
)
def test_one_bad_file_stops_the_whole_import(stick, tmp_path, harm, cause):
    harm(stick / needed_models()[-1] / "model.safetensors")
    ran = forensics("models", "--import", stick)
    assert ran.code == 1
    assert f"model.safetensors {cause}" in ran.err
    assert contents(tmp_path / "second") == {}


@pytest.mark.parametrize(
    ("old", "new"),
    [('"config.json"', '"../config.json"'), ('"facebook/', '"/'), (REVISION, ".."), ("[", "")],
)
def test_a_manifest_that_is_damaged_or_leads_elsewhere_is_refused(stick, old, new):
    manifest = stick / "models.json"
    manifest.write_text(manifest.read_text("utf-8").replace(old, new), "utf-8")
    assert "has no readable models.json" in forensics("models", "--import", stick).err


def test_an_export_to_where_a_file_is(tmp_path):
    (tmp_path / "file").touch()
    ran = forensics("models", "--export", tmp_path / "file")
    assert (ran.code, "could not be copied" in ran.err) == (1, True)
