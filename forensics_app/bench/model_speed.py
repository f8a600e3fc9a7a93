"""Times the distance beside a plain transformers loop, on one set of weights.

Both sides count the vision tower, and the scores with the work withheld.
"""

import itertools
import tempfile
import time
from collections.abc import Callable, Iterable
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
import torch
import transformers
from PIL import Image

from forensics_app.analysis.distance import measure, measure_many
from forensics_app.analysis.prompts import distance_prompts
from forensics_app.bench.architectures import ARCHITECTURES, random_model, write_layout
from forensics_app.bench.suites import BenchOptions
from forensics_app.ccdae.curves import delta_curves, distance_of, fits
from forensics_app.models.cache import ResultCache
from forensics_app.models.decoder import padded
from forensics_app.models.describer import Describer
from forensics_app.models.device import describe_device, device_faults_explained
from forensics_app.models.hub import model_folder
from forensics_app.models.llama import is_plain_llama
from forensics_app.models.loading import ModelFiles, build_engine
from forensics_app.models.products import weights_dtype
from forensics_app.models.prompt import Prompt, Tokens
from forensics_app.models.toolkit import Toolkit
from forensics_app.records.errors import ForensicsError
from forensics_app.records.measurement import Measurement
from forensics_app.records.progress import Progress, Step
from forensics_app.records.request import Settings
from forensics_app.records.suite import Figure, SuiteResult
from forensics_app.records.work import Picture, Work, picture_work


class PlainLoop:
    """Vision features once a work, `generate` for its samples, then a full forward pass for each
    set of samples under each work, and under the prompt with the work withheld."""

    def __init__(self, model: Any, files: ModelFiles, stops: Tokens) -> None:
        self._model = model
        self._files = files
        self._stops = stops

    @torch.inference_mode()
    def distance(self, a: Work, b: Work, settings: Settings) -> float:
        prompts = distance_prompts(a, b, settings)
        contexts = [self.embedded(prompt) for prompt in (prompts.a, prompts.b, prompts.withheld)]
        drawn = [self._sample(context, settings) for context in contexts[:2]]
        under_a, under_b, withheld = (
            np.concatenate([self.score(context, lines) for lines in drawn]) for context in contexts
        )
        return distance_of(delta_curves(*fits(under_a, under_b, withheld), settings.c_max))

    def embedded(self, prompt: Prompt) -> torch.Tensor:
        prefix, vision = self._files.chat.prefix(prompt), self._files.vision
        tokens = torch.tensor([prefix.shared + prefix.rest], device=self._model.device)
        embeddings = self._model.get_input_embeddings()(tokens)
        if vision and prefix.picture and prefix.picture.picture:
            features = vision.features(self._model, [prefix.picture.picture])
            embeddings[tokens == vision.token_id] = features[0]
        return embeddings

    def score(self, context: torch.Tensor, lines: list[Tokens]) -> np.ndarray:
        """Mean log-probability a token."""
        tokens = padded(lines, context.device, fill=-1)
        real, tokens = tokens >= 0, tokens.clamp(min=0)
        answers = self._model.get_input_embeddings()(tokens[:, :-1])
        whole = torch.cat([context.expand(len(lines), -1, -1), answers], dim=1)
        logits = self._model(
            inputs_embeds=whole, logits_to_keep=tokens.shape[1], use_cache=False
        ).logits
        picked = logits.float().log_softmax(-1).gather(2, tokens[..., None])[..., 0]
        return np.asarray(((picked * real).sum(1) / real.sum(1)).cpu())

    def _sample(self, context: torch.Tensor, settings: Settings) -> list[Tokens]:
        rows = self._model.generate(
            inputs_embeds=context,
            attention_mask=torch.ones(context.shape[:2], dtype=torch.long, device=context.device),
            do_sample=True,
            temperature=1.0,
            top_k=0,
            top_p=1.0,
            num_return_sequences=settings.samples,
            max_new_tokens=settings.max_tokens,
            eos_token_id=list(self._stops),
            pad_token_id=self._stops[0],
        ).tolist()
        ends = [next((n for n, t in enumerate(row) if t in self._stops), len(row)) for row in rows]
        return [tuple(row[: end + 1]) for row, end in zip(rows, ends, strict=True)]


class Rig:
    """`settings.model` may name one of `ARCHITECTURES`, for seeded random weights."""

    def __init__(self, settings: Settings) -> None:
        self.settings = settings
        self.toolkit = Toolkit(settings.model, settings.device)
        self.toolkit.cache = cache = ResultCache()
        self.device = device = self.toolkit.device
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
            number_format = self.toolkit.placement.number_format(files.takes_integers)
            traits = files.traits(device, number_format)
            # On a CPU the plain loop is transformers' default. On a GPU nobody would run that.
            self._plain_format = "float32" if device == "cpu" else number_format
            self._model = (
                random_model(files.config, device, weights_dtype(self._plain_format))
                if self._random
                else files.load(device, self._plain_format)
            )
            self.engine = build_engine(self._model, files.vision, traits, cache)
        self.toolkit.describer = Describer(traits, files.chat, lambda _: self.engine, cache)
        self.plain = PlainLoop(self._model, files, traits.stops)
        self._seeds = itertools.count()

    def pictures(self, count: int) -> list[Picture]:
        """No earlier call gave them, so no cache holds them."""
        return new_pictures(itertools.islice(self._seeds, count))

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

    def conditions(self) -> dict[str, Any]:
        threads = {"threads": torch.get_num_threads()} if self.device == "cpu" else {}
        return {
            "model": self.settings.model + (" (random weights)" if self._random else ""),
            "device": describe_device(self.device),
            **threads,
            "dtype": self.toolkit.describer.info.dtype,
            "plain_loop_dtype": self._plain_format,
            "descriptions": f"{self.settings.samples} a work, of {self.settings.max_tokens} tokens",
            "torch": torch.__version__,
            "transformers": transformers.__version__,
        }


def new_pictures(seeds: Iterable[int]) -> list[Picture]:
    """Patches of colour."""
    works = []
    for seed in seeds:
        cells = np.random.default_rng(seed).integers(0, 255, (6, 8, 3), dtype=np.uint8)
        works.append(picture_work(Image.fromarray(cells).resize((640, 480)), f"picture {seed}"))
        _ = works[-1].digest  # part of reading a file, which neither side is timed on
    return works


def run_pair(options: BenchOptions, progress: Progress) -> SuiteResult:
    rig = warm_rig(options, progress)
    plain = plain_seconds(rig, progress)
    figures = (Figure("Plain loop, one pair", plain, unit="s"), *pair_figures(rig, plain, progress))
    return SuiteResult("pair", figures, rig.conditions())


def run_portfolio(options: BenchOptions, progress: Progress) -> SuiteResult:
    rig = warm_rig(options, progress)
    plain = plain_seconds(rig, progress)
    each = portfolio_figures(rig, plain, options.quick, progress)
    figures = (Figure("Plain loop, one pair", plain, unit="s"), *each)
    return SuiteResult("portfolio", figures, rig.conditions())


def pair_figures(rig: Rig, plain: float, progress: Progress) -> list[Figure]:
    progress(Step("Timing the product"))
    pairs = [rig.pictures(2) for _ in range(_repeats(rig))]
    a, b = pairs[0]
    ours = rig.seconds(lambda: _measure(rig, pairs.pop()), len(pairs))
    return [
        Figure("Product, one pair", ours, unit="s"),
        Figure("Speed against the plain loop", plain / ours, unit="×"),
        Figure("Largest gap from the plain loop's fits", _gap(rig, a, b), unit="nats a token"),
    ]


def portfolio_figures(rig: Rig, plain: float, quick: bool, progress: Progress) -> list[Figure]:
    """Cold, every work is new. Cached, an earlier query has left each work's samples behind."""
    size = 4 if quick or rig.device == "cpu" else 256

    def per_work(portfolio: list[Picture]) -> float:
        (query,) = rig.pictures(1)
        pairs = [(query, work) for work in portfolio]
        rig.engine.forget()  # attention caches are never stored, so each work is read again
        return rig.seconds(lambda: measure_many(pairs, rig.toolkit, rig.settings)) / size

    progress(Step("Timing the portfolio"))
    if rig.device != "cpu":
        per_work(rig.pictures(size))
    portfolio, figures = rig.pictures(size), []
    for state in ("cold", "cached"):
        seconds = per_work(portfolio)
        figures += [
            Figure(f"Product, per work, {state}", seconds, size, unit="s"),
            Figure(f"Speed against the plain loop, {state}", plain / seconds, unit="×"),
        ]
    return figures


def warm_rig(options: BenchOptions, progress: Progress) -> Rig:
    progress(Step("Loading the model"))
    settings = replace(options.settings, protocol="standard")
    rig = Rig(replace(settings, samples=4, max_tokens=4) if options.quick else settings)
    if rig.device != "cpu":  # the first run on a GPU chooses kernels and captures graphs
        _measure(rig, rig.pictures(2))
        a, b = rig.pictures(2)
        rig.plain.distance(a, b, rig.settings)
    return rig


def _repeats(rig: Rig) -> int:
    return 1 if rig.device == "cpu" else 5


def _measure(rig: Rig, pair: list[Picture]) -> Measurement:
    return measure(pair[0], pair[1], rig.toolkit, rig.settings)


def plain_seconds(rig: Rig, progress: Progress) -> float:
    progress(Step("Timing the plain loop"))
    a, b = rig.pictures(2)
    return rig.seconds(lambda: rig.plain.distance(a, b, rig.settings), _repeats(rig))


@torch.inference_mode()
def _gap(rig: Rig, a: Picture, b: Picture) -> float:
    """Speed counts only if the answers are the same, so some samples are scored both ways."""
    samples, prompts = _measure(rig, [a, b]).samples[::8], distance_prompts(a, b, rig.settings)
    under_a, withheld = (
        rig.plain.score(rig.plain.embedded(prompt), [sample.tokens for sample in samples])
        for prompt in (prompts.a, prompts.withheld)
    )
    return float(np.abs(under_a - withheld - [sample.fit_a for sample in samples]).max())
