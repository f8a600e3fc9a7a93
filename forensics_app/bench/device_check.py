"""Checks a device's results against the CPU's, then times it beside the plain loop.

It needs no model's files: the weights are random, and the architectures real.
"""

import tempfile
from dataclasses import replace
from pathlib import Path

import torch

from forensics_app.bench.architectures import ARCHITECTURES, random_model, write_layout
from forensics_app.bench.model_speed import (
    new_pictures,
    pair_figures,
    plain_seconds,
    portfolio_figures,
    warm_rig,
)
from forensics_app.bench.suites import BenchOptions
from forensics_app.models.device import Placement, device_faults_explained
from forensics_app.models.loading import ModelFiles
from forensics_app.models.prompt import Prompt
from forensics_app.models.trial import disagreement, require_agreement
from forensics_app.records.errors import ForensicsError
from forensics_app.records.progress import Progress, Step
from forensics_app.records.suite import Figure, SuiteResult

_FAMILIES = ("tiny-smolvlm2", "tiny-llava", "tiny-qwen3-vl", "tiny-qwen3")
_QUESTIONS = ("Describe this image briefly.", "Does the image show a tree and the sea?")


def run(options: BenchOptions, progress: Progress) -> SuiteResult:
    settings = options.settings
    if settings.model not in ARCHITECTURES:
        settings = replace(settings, model="tiny-smolvlm" if options.quick else "smolvlm-500m")
    placement = Placement(settings.device)
    if placement.fallback:  # the CPU's figures must not pass for the card's
        raise ForensicsError(placement.fallback.replace("ran on", "would run on"))
    figures = []
    for architecture in dict.fromkeys((settings.model, *_FAMILIES)):
        progress(Step(f"Checking {architecture}"))
        found = _disagreement(architecture, placement)
        figures.append(Figure(f"Error over the scores' spread, {architecture}", found))
    rig = warm_rig(replace(options, settings=settings), progress)
    plain = plain_seconds(rig, progress)
    figures += [
        Figure("Plain loop, one pair", plain, unit="s"),
        *pair_figures(rig, plain, progress),
        *portfolio_figures(rig, plain, options.quick, progress),
    ]
    note = "Sampling and scoring agree with plain passes on the CPU in float32."
    return SuiteResult("device", tuple(figures), rig.conditions(), (note,))


def _disagreement(architecture: str, placement: Placement) -> float:
    with tempfile.TemporaryDirectory() as scratch:
        write_layout(architecture, Path(scratch))
        files = ModelFiles(architecture, Path(scratch))
    works = new_pictures(range(2)) if files.vision else [None, None]
    prefixes = [files.chat.prefix(Prompt(*asked)) for asked in zip(works, _QUESTIONS, strict=True)]
    device, number_format = placement.device, placement.number_format(files.takes_integers)
    model = random_model(files.config, "cpu", torch.float32)
    with device_faults_explained(device):
        found = disagreement(model, files.vision, prefixes, device, number_format)
    require_agreement(found, device, number_format)
    return found
