"""One set of weights, run both as the product and as the plain loop."""

import itertools
import tempfile
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np
import torch
import transformers
from PIL import Image

from forensics_app.analysis.prompts import distance_prompts
from forensics_app.bench.architectures import ARCHITECTURES, random_model, write_layout
from forensics_app.bench.plain_loop import PlainLoop
from forensics_app.models.cache import ResultCache
from forensics_app.models.describer import Describer
from forensics_app.models.device import best_dtype, describe_device, device_faults_explained
from forensics_app.models.hub import model_folder
from forensics_app.models.llama_layers import is_plain_llama
from forensics_app.models.loading import ModelFiles, build_engine
from forensics_app.models.toolkit import Toolkit
from forensics_app.records.errors import ForensicsError
from forensics_app.records.request import Settings
from forensics_app.records.work import Work, picture_work


class Rig:
    """`settings.model` may name one of `ARCHITECTURES`, for seeded random weights."""

    def __init__(self, settings: Settings) -> None:
        self.settings = settings
        self.toolkit = Toolkit(settings.model, settings.device)
        self.toolkit.cache = cache = ResultCache()
        self.device = device = self.toolkit.device
        dtype = best_dtype(device)
        self._random = settings.model in ARCHITECTURES
        with tempfile.TemporaryDirectory() as scratch, device_faults_explained(device):
            if self._random:
                write_layout(settings.model, Path(scratch))
            folder = Path(scratch) if self._random else model_folder(settings.model)
            files = ModelFiles(settings.model, folder)
            if files.vision is None or not is_plain_llama(files.config.get_text_config()):
                raise ForensicsError(
                    f"The plain loop cannot run {settings.model}; choose a SmolVLM or LLaVA model."
                )
            traits = files.traits(device, dtype)
            self._model = (
                random_model(files.config, device, dtype)
                if self._random
                else files.load(device, dtype)
            )
            self.engine = build_engine(self._model, files.vision, traits, cache)
        self.toolkit.describer = Describer(traits, files.chat, lambda _: self.engine, cache)
        self.plain = PlainLoop(self._model, files, traits.stops)
        self._seeds = itertools.count()

    def pictures(self, count: int) -> list[Work]:
        """Patches of colour that no earlier call gave, so that no cache holds them."""
        works = []
        for seed in itertools.islice(self._seeds, count):
            cells = np.random.default_rng(seed).integers(0, 255, (6, 8, 3), dtype=np.uint8)
            works.append(picture_work(Image.fromarray(cells).resize((640, 480)), f"picture {seed}"))
            _ = works[-1].digest  # part of reading a file, which neither side is timed on
        return works

    def seconds(self, job: Callable[[], object], repeats: int = 1) -> float:
        """The median. One CPU thread is timed by the processor time that it uses, which other
        programs disturb less than they do the clock."""
        alone = self.device == "cpu" and torch.get_num_threads() == 1
        clock, times = time.process_time if alone else time.perf_counter, []
        for _ in range(repeats):
            start = clock()
            job()  # every job ends by fetching numbers, so the device has finished
            times.append(clock() - start)
        return float(np.median(times))

    def floor(self, pictures: int, descriptions: int) -> float:
        """Seconds that the weights' products alone would take at the device's best rate, to read
        so many pictures and to run so many descriptions of full length, sharing nothing."""
        model, (work,) = self._model, self.pictures(1)
        prefix = self.toolkit.describer.chat.prefix(distance_prompts(work, work, self.settings).a)
        language, output = _weights(model.get_decoder()), _weights(model.lm_head)
        eye = model.config.vision_config
        vision = (_weights(model) - language - output) * (eye.image_size // eye.patch_size) ** 2
        reading = vision + language * (len(prefix.head) + len(prefix.tail))
        writing = (language + output) * self.settings.max_tokens
        side = 1024 if self.device == "cpu" else 8192
        square = torch.ones(side, side, dtype=model.dtype, device=self.device)
        each = self.seconds(lambda: [square @ square for _ in range(8)][-1][0, 0].item(), 3) / 8
        return (pictures * reading + descriptions * writing) / side**3 * each

    def conditions(self) -> dict[str, Any]:
        threads = {"threads": torch.get_num_threads()} if self.device == "cpu" else {}
        return {
            "model": self.settings.model + (" (random weights)" if self._random else ""),
            "device": describe_device(self.device),
            **threads,
            "dtype": self.toolkit.describer.info.dtype,
            "descriptions": f"{self.settings.samples} a work, of {self.settings.max_tokens} tokens",
            "torch": torch.__version__,
            "transformers": transformers.__version__,
        }


def _weights(module: Any) -> int:
    return sum(
        part.weight.numel() for part in module.modules() if isinstance(part, torch.nn.Linear)
    )
