"""The baseline: a pair's distance as a competent user would write it with transformers."""

from typing import Any

import numpy as np
import torch

from forensics_app.analysis.prompts import distance_prompts
from forensics_app.ccdae.curves import delta_curves, distance_of, fits
from forensics_app.models.decoder import padded
from forensics_app.models.loading import ModelFiles
from forensics_app.models.prompt import Prompt, Tokens
from forensics_app.records.request import Settings
from forensics_app.records.work import Work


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
        tokens = torch.tensor([prefix.head + prefix.tail], device=self._model.device)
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
