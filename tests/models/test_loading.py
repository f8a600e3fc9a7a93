"""Every way that a model can fail to load ends in one sentence with the cause and the fix."""

import http.server
import os
import platform
import shutil
import subprocess
import sys
import threading

import pytest
import safetensors.torch
import torch
import transformers

from forensics_app.bench.architectures import ARCHITECTURES, write_random_model
from forensics_app.models import loading
from forensics_app.models.cache import ResultCache
from forensics_app.models.device import native_formats
from forensics_app.models.toolkit import Toolkit
from forensics_app.records.errors import ForensicsError


@pytest.fixture
def copy(tiny_model, tmp_path):
    return shutil.copytree(tiny_model, tmp_path / "model")


def refusal(folder, device="cpu"):
    with pytest.raises(ForensicsError) as caught:
        _ = Toolkit(str(folder), device).describer.engine
    assert "\n" not in str(caught.value)
    return str(caught.value)


def test_a_folder_without_a_model(tmp_path):
    assert "holds no whole model" in refusal(tmp_path)


@pytest.mark.parametrize("name", ["model.safetensors", "config.json", "tokenizer.json"])
def test_a_file_that_is_cut_short(copy, name):
    (copy / name).write_bytes((copy / name).read_bytes()[:200])
    assert "cannot be read" in refusal(copy)


def test_missing_weights_are_not_filled_with_random_ones(copy):
    weights = safetensors.torch.load((copy / "model.safetensors").read_bytes())
    del weights["lm_head.weight"]
    safetensors.torch.save_file(weights, copy / "model.safetensors")
    assert "some of its weights are missing" in refusal(copy)


def test_a_model_that_writes_no_text(copy):
    transformers.BertConfig(architectures=["BertModel"]).save_pretrained(copy)
    assert "cannot write descriptions" in refusal(copy)


def test_a_model_that_packing_would_get_wrong(tmp_path, monkeypatch):
    rescaling = ARCHITECTURES["tiny-llama"] | {"model_type": "granite", "logits_scaling": 8.0}
    monkeypatch.setitem(ARCHITECTURES, "rescaling", rescaling)
    assert "cannot score many" in refusal(write_random_model("rescaling", tmp_path))


def test_too_little_memory(tiny_model, monkeypatch):
    monkeypatch.setattr(loading, "free_bytes", lambda device: 1000)
    assert "GB free; close other programs" in refusal(tiny_model)


def test_a_device_that_is_not_there(tiny_model):
    assert "The device cuda:99 is not available here" in refusal(tiny_model, "cuda:99")


def test_the_number_format_can_be_chosen_and_keys_the_cache(tiny_model):
    formats = native_formats("cpu")
    traits = [Toolkit(str(tiny_model), f"cpu/{name}").describer.traits for name in formats]
    assert tuple(one.info.dtype for one in traits) == formats
    assert len({one.identity for one in traits}) == len(formats)
    assert Toolkit(str(tiny_model), "cpu").describer.info.dtype == formats[0]
    assert "no number format named int4; choose float32 or" in refusal(tiny_model, "cpu/int4")


def test_a_format_that_the_processor_or_the_model_lacks_gives_float32(random_model, monkeypatch):
    def format_of(architecture, device):
        return Toolkit(str(random_model(architecture)), device).describer.info.dtype

    monkeypatch.setattr(torch.cpu, "_is_avx512_bf16_supported", lambda: False)
    assert format_of("tiny-smolvlm", "cpu/bfloat16") == format_of("tiny-qwen3", "cpu") == "float32"
    monkeypatch.setattr(platform, "machine", lambda: "arm64")
    assert format_of("tiny-smolvlm", "cpu") == "float32"


def test_changed_weights_get_another_digest(copy):
    before = Toolkit(str(copy)).describer.traits
    weights = bytearray((copy / "model.safetensors").read_bytes())
    weights[-1] ^= 1
    (copy / "model.safetensors").write_bytes(weights)
    after = Toolkit(str(copy)).describer.traits
    assert before.info.digest != after.info.digest
    assert before.identity != after.identity


def test_a_damaged_cache_is_only_a_miss(tmp_path):
    (tmp_path / "cache").write_bytes(b"not a database" * 100)
    cache = ResultCache(tmp_path / "cache")
    assert cache.get("key") is None
    cache.put_numbers({"key": 1.5})
    assert cache.get_numbers(["key", "other"]) == {"key": 1.5}


@pytest.fixture
def ask_hub(tmp_path):
    """Looks for a model, in a new process whose hub is a local server with one answer."""

    class Hub(http.server.BaseHTTPRequestHandler):
        def do_GET(self):
            self.server.requests += 1
            self.send_error(self.server.status)

        def log_message(self, *args):
            pass

    server = http.server.HTTPServer(("127.0.0.1", 0), Hub)
    thread = threading.Thread(target=server.serve_forever)
    thread.start()

    def ask(status):
        server.status, server.requests = status, 0
        hub = {"HF_ENDPOINT": f"http://127.0.0.1:{server.server_port}", "NO_PROXY": "127.0.0.1"}
        code = "from forensics_app.models.hub import *; print(model_folder('maker/model'))"
        done = subprocess.run(
            [sys.executable, "-c", code],
            env=os.environ | hub | {"HF_HUB_CACHE": str(tmp_path), "HF_HUB_OFFLINE": "0"},
            capture_output=True,
            text=True,
            check=False,
        )
        return (done.stdout or done.stderr).strip().splitlines()[-1], server.requests

    yield ask
    server.shutdown()
    server.server_close()
    thread.join()


def test_an_unknown_model(ask_hub):
    assert "There is no model or folder named maker/model" in ask_hub(404)[0]


def test_a_failed_download(ask_hub):
    assert "could not be downloaded; check the network" in ask_hub(400)[0]


def test_a_downloaded_model_is_found_without_the_network(ask_hub, tiny_model, tmp_path):
    stored = tmp_path / "models--maker--model"
    snapshot = shutil.copytree(tiny_model, stored / "snapshots" / ("a" * 40))
    (stored / "refs").mkdir()
    (stored / "refs" / "main").write_text("a" * 40)
    assert ask_hub(400) == (str(snapshot), 0)
