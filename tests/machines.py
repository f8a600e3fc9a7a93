"""Stand-ins for what a machine has installed."""

import os
import sys
from dataclasses import replace

import numpy as np
import pytest
import safetensors.numpy
from huggingface_hub import constants

from forensics_app.jobs.models import needed_models
from forensics_app.models.hub import PUBLISHED, stored_at

REVISION = "a" * 40


def give_models(folder, monkeypatch):
    """Makes `folder` the store of models, with a few numbers under each default model's name."""
    monkeypatch.setattr(constants, "HF_HUB_CACHE", str(folder))
    for number, name in enumerate(needed_models()):
        monkeypatch.setitem(PUBLISHED, name, replace(PUBLISHED[name], revision=REVISION))
        snapshot = stored_at(name) / "snapshots" / REVISION
        (snapshot / "1_Pooling").mkdir(parents=True)
        for path in ("config.json", "1_Pooling/config.json"):
            (snapshot / path).write_text("{}", "ascii")
        safetensors.numpy.save_file({"w": np.full(9, number)}, snapshot / "model.safetensors")
        (stored_at(name) / "refs").mkdir()
        (stored_at(name) / "refs" / "main").write_text(REVISION, "ascii")


def give_program(path, code):
    """A program that runs some Python."""
    if os.name == "nt":
        pytest.skip("a script cannot stand in for a program on Windows")
    path.parent.mkdir(parents=True, exist_ok=True)
    source = path.with_name(f"{path.name}.source")
    source.write_text(code, "utf-8")
    path.write_text(f'#!/bin/sh\nexec "{sys.executable}" "$0.source" "$@"\n', "utf-8")
    path.chmod(0o755)
    return path
