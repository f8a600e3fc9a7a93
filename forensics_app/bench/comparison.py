"""A full comparison of two pictures on one thread of the CPU, from start-up, with nothing cached.

Its unit is the plain pass: one picture and a short prompt through the model in float32, as
transformers runs it.
"""

import json
import os
import statistics
import subprocess
import sys
import tempfile
import time
from contextlib import suppress
from pathlib import Path
from typing import Any

import psutil
import torch

from forensics_app.bench.model_speed import new_pictures
from forensics_app.bench.suites import BenchOptions
from forensics_app.models.hub import model_folder
from forensics_app.models.loading import ModelFiles
from forensics_app.models.prompt import Prompt
from forensics_app.records.errors import ForensicsError
from forensics_app.records.paths import shipped_folder
from forensics_app.records.progress import Progress, Step
from forensics_app.records.suite import Figure, SuiteResult

_PAIR = ("gannet-head.jpg", "festival-poster.jpg")
_ONE_THREAD = dict.fromkeys(
    ("OMP_NUM_THREADS", "MKL_NUM_THREADS", "OPENBLAS_NUM_THREADS", "OPENCV_FOR_THREADS_NUM"), "1"
)
_LOOK_SECONDS = 0.02


def run(options: BenchOptions, progress: Progress) -> SuiteResult:
    settings = options.settings
    device = "cpu/" + settings.device.partition("/")[2]
    pictures = [str(shipped_folder("casefiles") / "example" / name) for name in _PAIR]
    small = ["--only", "distance", "--samples", "2", "--max-tokens", "2"] if options.quick else []
    progress(Step("Timing plain passes"))
    before = _plain_passes(settings.model)
    progress(Step("Timing a comparison"))
    arguments = ["compare", *pictures, "--model", settings.model, "--device", device, *small]
    seconds, peak, result = _cold_command([*arguments, "--json"])
    # Before and after, since a machine's speed drifts.
    plain = statistics.median(before + _plain_passes(settings.model))
    figures = (
        Figure("Plain pass", plain, 2 * len(before), unit="s"),
        Figure("Cold comparison", seconds, unit="s"),
        Figure("Cold comparison, in plain passes", seconds / plain, unit="×"),
        Figure("Peak memory", peak / 1e9, unit="GB"),
    )
    conditions = {
        "model": settings.model,
        "dtype": result["provenance"]["model"]["dtype"],
        "pictures": " and ".join(_PAIR),
        "torch": torch.__version__,
    }
    return SuiteResult("comparison", figures, conditions)


@torch.inference_mode()
def _plain_passes(name: str) -> list[float]:
    files = ModelFiles(name, model_folder(name))
    if files.vision is None:
        raise ForensicsError(f"The model {name} reads only text; choose one that sees pictures.")
    (work,) = new_pictures([0])
    prefix = files.chat.prefix(Prompt(work, "Describe this image briefly."))
    model, tokens = files.load("cpu", "float32"), torch.tensor([prefix.shared + prefix.rest])
    given = files.vision.inputs(model, work.picture, tokens)
    threads, seconds = torch.get_num_threads(), []
    torch.set_num_threads(1)
    try:
        for _ in range(3):
            start = time.process_time()
            model(input_ids=tokens, logits_to_keep=1, **given)
            seconds.append(time.process_time() - start)
    finally:
        torch.set_num_threads(threads)
    return seconds[1:]  # the first sets the libraries up


def _cold_command(arguments: list[str]) -> tuple[float, int, dict[str, Any]]:
    """The processor time and the peak memory of a command with its children, and what it prints."""
    seconds, peak = 0.0, 0
    with tempfile.TemporaryDirectory() as scratch:
        printed, complaints = Path(scratch, "out"), Path(scratch, "err")
        with printed.open("wb") as out, complaints.open("wb") as err:
            child = psutil.Popen(
                [sys.executable, "-m", "forensics_app.cli", *arguments],
                env=os.environ | _ONE_THREAD | {"FORENSICS_CACHE": str(Path(scratch, "cache"))},
                stdin=subprocess.DEVNULL,
                stdout=out,
                stderr=err,
            )
        while child.poll() is None:
            with suppress(psutil.Error):  # one has just ended
                family = [child, *child.children(recursive=True)]
                peak = max(peak, sum(one.memory_info().rss for one in family))
                seconds = max(seconds, sum(sum(one.cpu_times()[:4]) for one in family))
            time.sleep(_LOOK_SECONDS)
        if child.returncode:
            raise ForensicsError(complaints.read_text("utf-8", "replace").strip())
        return seconds, peak, json.loads(printed.read_bytes())
