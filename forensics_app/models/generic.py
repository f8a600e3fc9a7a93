"""The decoder for any other model, through the forward pass that transformers gives it."""

import inspect
from collections.abc import Sequence
from typing import Any

import torch
from transformers import DynamicCache

from forensics_app.models.chat import Prefix
from forensics_app.models.decoder import CachedPrefix, PrefixLayout, additive
from forensics_app.models.vision import Vision

_PROBE = (3, 4, 5, 6, 7, 8)


class GenericDecoder:
    """See `Decoder`."""

    def __init__(self, model: Any, vision: Vision | None) -> None:
        self.device, self.dtype = model.device, model.dtype
        self.vocabulary: int = model.get_output_embeddings().out_features
        self._model = model
        self._vision = vision
        self._text_model = model.get_decoder() if vision else model.base_model
        # transformers 5.27 renamed this argument.
        renamed = "cache" in inspect.signature(self._text_model.forward).parameters
        self._cache_argument = "cache" if renamed else "past_key_values"
        self.bytes_per_slot: int = self._read(Prefix(_PROBE[:1], ())).cache.nbytes

    def read(self, prefixes: Sequence[Prefix]) -> list[CachedPrefix]:
        return [self._read(prefix) for prefix in prefixes]

    def begin(self, prefixes: Sequence[CachedPrefix], room: int, steady: bool = False) -> None:
        width = max(prefix.length for prefix in prefixes)
        self._layout = PrefixLayout(prefixes, width, self.device)
        caches = [torch.nn.functional.pad(h.cache, (0, 0, 0, width - h.length)) for h in prefixes]
        self._batch = DynamicCache()
        for number, (keys, values) in enumerate(torch.stack(caches, dim=2)):
            self._batch.update(keys, values, number)

    def step(
        self,
        tokens: torch.Tensor,
        depths: torch.Tensor,
        sees: torch.Tensor,
        start: int,
        live: torch.Tensor,
        repeated: bool = False,
    ) -> torch.Tensor:
        mask = self._layout.mask(sees[:, :, : start + tokens.shape[1]])
        return self._text_model(
            input_ids=tokens,
            position_ids=self._layout.positions(depths),
            attention_mask=additive(mask, self.dtype),
            use_cache=True,
            **{self._cache_argument: self._batch},
        ).last_hidden_state

    def logits(self, hidden: torch.Tensor) -> torch.Tensor:
        return self._model.get_output_embeddings()(hidden).float()

    def agrees_with_model(self) -> bool:
        """Whether packing gives the model's own answers. It does not where a model has recurrent
        layers, takes positions from its mask, or rescales its logits."""
        probe = torch.tensor([_PROBE], device=self.device)
        expected = self._model(input_ids=probe).logits[0, -1].float().log_softmax(-1)
        self.begin([self._read(Prefix(_PROBE[:-1], ()))], 2)
        siblings = probe.new_tensor([[_PROBE[0], _PROBE[-1]]])
        apart = torch.eye(2, dtype=torch.bool, device=self.device)[None]
        hidden = self.step(siblings, torch.zeros_like(siblings), apart, 0, siblings > 0)
        error = (self.logits(hidden[0, 1]).log_softmax(-1) - expected).abs() @ expected.exp()
        return bool(error < (1e-3 if self.dtype == torch.float32 else 0.15))

    def _read(self, prefix: Prefix) -> CachedPrefix:
        tokens = torch.tensor([prefix.shared], device=self.device)
        cache = DynamicCache()
        given = {"input_ids": tokens, "use_cache": True, self._cache_argument: cache}
        shift = 0
        if self._vision and prefix.picture:
            whole = self._model.base_model
            whole(**given, **self._vision.inputs(self._model, prefix.picture.picture, tokens))
            # Qwen3-VL gives a picture fewer positions than tokens.
            shift = int(getattr(whole, "rope_deltas", 0))
        else:
            self._text_model(**given)
        layers = [torch.cat([layer.keys, layer.values]) for layer in cache.layers]
        return CachedPrefix(torch.stack(layers), len(prefix.shared) + shift)
