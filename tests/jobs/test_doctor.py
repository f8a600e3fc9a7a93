import shutil
import types

import pytest

from forensics_app.jobs.doctor import examine, fixes, libraries
from forensics_app.jobs.models import fetch_models
from forensics_app.models.hub import model_folder, stored_at
from forensics_app.records.request import DEFAULT_MODEL
from tests.cases import forensics
from tests.machines import give_models, give_program

CHECKS = [
    "packages",
    "device",
    "memory",
    "disk",
    "models",
    "pdf",
    "fonts",
    "window",
    "word",
    "scans",
    "doc",
]
CPU_ONLY = {
    "format": "int8",
    "version": "2.13.0+cpu",
    "cuda": None,
    "device": "cpu",
    "name": "CPU",
    "fallback": "",
}


@pytest.fixture
def break_library(tmp_path, monkeypatch):
    """Puts a package ahead of the real one, for the processes that the test starts."""
    monkeypatch.setenv("PYTHONPATH", str(tmp_path / "broken"))

    def replace(name, code):
        (tmp_path / "broken" / name).mkdir(parents=True)
        (tmp_path / "broken" / name / "__init__.py").write_text(code, "utf-8")

    return replace


@pytest.fixture
def no_card(tmp_path, monkeypatch):
    monkeypatch.setenv("PATH", str(tmp_path / "bin"))
    monkeypatch.setattr(examine, "_PCI_DEVICES", tmp_path / "pci")


@pytest.mark.model
def test_this_installation_has_no_fault():
    fetch_models()
    ran = forensics("doctor", "--json")
    assert ran.code == 0, ran.out
    assert [each["check"] for each in ran.json] == CHECKS
    assert all((each["status"] == "ok") != bool(each["mend"]) for each in ran.json)


def test_it_answers_when_torch_qt_and_pango_are_all_broken(break_library, tmp_path, monkeypatch):
    break_library("torch", "import os; os._exit(132)")
    break_library("PySide6", "raise ImportError('libEGL.so.1: cannot open shared object file')")
    break_library("weasyprint", "print('Advice'); raise OSError(\"cannot load library 'pango'\")")
    monkeypatch.setattr("huggingface_hub.constants.HF_HUB_CACHE", str(tmp_path / "none"))
    ran = forensics("doctor")
    assert ran.code == 1
    assert "a fault in: device, models, pdf and window;" in ran.err
    for words in (
        "torch cannot be loaded (it crashed, with status 132)",
        "--force-reinstall torch==",
        "(2,295 MB)",
        "Run `forensics models`",
        "libEGL.so.1",
        fixes.system_fix("qt"),
        fixes.system_fix("pango"),
    ):
        assert words in ran.out
    assert "Advice" not in ran.out


def test_an_nvidia_card_beside_a_cpu_only_torch(no_card, tmp_path, monkeypatch):
    monkeypatch.setattr(examine, "probe", lambda _: CPU_ONLY)
    assert examine.check_device().status == "ok"
    give_program(tmp_path / "bin" / "nvidia-smi", "print('GeForce RTX 4090, 8.9, 580.65')")
    found = examine.check_device()
    assert found.status == "warning"
    assert "(GeForce RTX 4090), but torch 2.13.0+cpu is a CPU-only build" in found.found
    assert (
        "torch==2.13.0+cu130 --extra-index-url https://download.pytorch.org/whl/cu130" in found.fix
    )


@pytest.mark.parametrize(("kind", "status"), [("0x030000", "warning"), ("0x040300", "ok")])
def test_a_card_with_no_driver_is_told_from_a_sound_chip(
    no_card, tmp_path, monkeypatch, kind, status
):
    (slot := tmp_path / "pci" / "slot").mkdir(parents=True)
    (slot / "vendor").write_text("0x10de\n")
    (slot / "class").write_text(f"{kind}\n")
    monkeypatch.setattr(examine, "probe", lambda _: CPU_ONLY | {"cuda": "13.0"})
    found = examine.check_device()
    assert (found.status, "driver for CUDA 13.0" in found.fix) == (status, status != "ok")


def test_a_card_that_torch_lists_but_cannot_use_does_not_stop_set_up(
    no_card, tmp_path, monkeypatch
):
    said = "The CUDA (GTX 1080) cannot run the models (no kernel), so the models ran on the CPU."
    monkeypatch.setattr(examine, "probe", lambda _: CPU_ONLY | {"cuda": "13.0", "fallback": said})
    give_program(tmp_path / "bin" / "nvidia-smi", "print('GTX 1080, 6.1, 580.65')")
    found = examine.check_device()
    assert (found.status, "models run on the CPU" in found.found) == ("warning", True)
    assert "torch==2.13.0+cu126" in found.fix


@pytest.mark.parametrize(
    ("gigabytes", "number_format", "advice"),
    [
        (4, "bfloat16", "no recommended model larger"),
        (8, "bfloat16", "calibrate --model Qwen/Qwen3-VL-2B-Instruct"),
        (8, "float32", "no recommended model larger"),
        (12, "bfloat16", "calibrate --model Qwen/Qwen3-VL-4B-Instruct"),
        (24, "bfloat16", "calibrate --model Qwen/Qwen3-VL-8B-Instruct"),
    ],
)
def test_the_model_that_fits_a_card(no_card, monkeypatch, gigabytes, number_format, advice):
    card = {"device": "cuda", "format": number_format, "free": gigabytes * 1e9}
    monkeypatch.setattr(examine, "probe", lambda _: CPU_ONLY | card)
    assert advice in examine.check_device().found


def test_changed_and_damaged_weights(tmp_path, monkeypatch):
    give_models(tmp_path, monkeypatch)
    changed = examine.check_models()
    assert (changed.status, "not those that the published" in changed.found) == ("warning", True)
    weights = model_folder(DEFAULT_MODEL) / "model.safetensors"
    weights.write_bytes(weights.read_bytes()[:-1])
    damaged = examine.check_models()
    assert damaged.status == "fault"
    assert damaged.fix == f"Delete {stored_at(DEFAULT_MODEL)}, and run `forensics models`."


def test_a_cache_that_cannot_be_written_and_a_full_disk(tmp_path, monkeypatch):
    give_models(tmp_path / "models", monkeypatch)
    (tmp_path / "file").touch()
    monkeypatch.setenv("FORENSICS_CACHE", str(tmp_path / "file" / "cache"))
    found = examine.check_disk()
    assert (found.status, "FORENSICS_CACHE" in found.fix) == ("fault", True)
    monkeypatch.setenv("FORENSICS_CACHE", str(tmp_path / "cache"))
    monkeypatch.setattr(shutil, "disk_usage", lambda _: types.SimpleNamespace(free=3e8))
    found = examine.check_disk()
    assert (found.status, "0.3 GB free" in found.found) == ("warning", True)


def test_packages_that_are_missing_old_or_broken(break_library, monkeypatch):
    break_library("numpy", "raise ImportError('DLL load failed')")
    assert libraries.check_packages().found == "numpy cannot be loaded (DLL load failed)."
    declared = ["pillow>=999", "absent-part", "lxml>=1", "other; extra == 'dev'"]
    monkeypatch.setattr(libraries.metadata, "requires", lambda _: declared)
    assert libraries.check_packages().fix.endswith('pip install "pillow>=999" absent-part')


def test_a_script_without_a_font_is_named(monkeypatch):
    unassigned = {"Unassigned": "\U0001fbfd"}
    monkeypatch.setattr(libraries, "_SCRIPTS", unassigned)
    _, fonts = libraries.check_reports()
    assert (fonts.status, "Unassigned would print as boxes" in fonts.found) == ("warning", True)


def test_a_missing_pandoc_is_a_fault_with_its_fix(monkeypatch):
    monkeypatch.setattr("forensics_app.reporting.word.document.find_pandoc", lambda: None)
    word, *_ = libraries.check_programs()
    assert (word.check, word.status, word.fix) == ("word", "fault", fixes.system_fix("pandoc"))
