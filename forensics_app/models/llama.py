"""The fast decoder, for models whose language part is a plain LLaMA."""

import math
from collections.abc import Callable, Sequence
from typing import Any

import torch

from forensics_app.models.chat import Prefix
from forensics_app.models.decoder import Head, HeadLayout, padded
from forensics_app.models.llama_layers import LlamaLayers, linear
from forensics_app.models.vision import PictureFeatures

_GRAPHS_KEPT = 16


class LlamaDecoder:
    """See `Decoder`. The CPU skips the tokens that are not live. A GPU is bound by kernel
    launches instead, so it keeps every shape fixed and replays each step as a CUDA graph."""

    def __init__(self, model: Any, features: PictureFeatures | None, consume: bool) -> None:
        self.device, self.dtype = model.device, model.dtype
        self.vocabulary: int = model.lm_head.out_features
        self._features = features
        self._embeddings = model.get_input_embeddings().weight.data
        self._output = linear(model.lm_head)
        if consume:
            model.lm_head = torch.nn.Identity()
        self._layers = LlamaLayers(model.get_decoder(), consume)
        self.bytes_per_slot = math.prod(self._shape(1, 1)) * self.dtype.itemsize
        self._arena = self._embeddings.new_zeros(0)
        self._graphs: dict[tuple[int, ...], Callable[..., torch.Tensor]] = {}

    def read(self, prefixes: Sequence[Prefix]) -> list[Head]:
        tokens = padded([prefix.head for prefix in prefixes], self.device, fill=-1)
        live = tokens >= 0
        hidden = self._embeddings[tokens.clamp(min=0)]
        pictures = [prefix.picture for prefix in prefixes if prefix.picture]
        if pictures and self._features:
            hidden[tokens == self._features.token_id] = self._features.of(pictures).flatten(0, 1)
        rows, width = tokens.shape
        slots = torch.arange(width, device=self.device)
        causal = (slots <= slots[:, None]).expand(rows, -1, -1)
        cache = self._cache(rows, width)
        self._layers.run(hidden, slots.expand(rows, -1), causal, cache, slots, self._only(live))
        lengths = [len(prefix.head) for prefix in prefixes]
        return [Head(cache[:, :, row, :, :n].clone(), n) for row, n in enumerate(lengths)]

    def begin(self, heads: Sequence[Head], room: int) -> None:
        longest = max(head.length for head in heads)
        # Few distinct sizes mean few graphs, and attention kernels want aligned rows.
        size = (
            32 * math.ceil((longest + room) / 32) if self.device.type == "cuda" else longest + room
        )
        self._layout = HeadLayout(heads, size - room, self.device)
        self._batch = self._cache(len(heads), size)
        for row, head in enumerate(heads):
            self._batch[:, :, row, :, : head.length] = head.cache

    def step(
        self,
        tokens: torch.Tensor,
        depths: torch.Tensor,
        sees: torch.Tensor,
        start: int,
        live: torch.Tensor,
        repeated: bool = False,
    ) -> torch.Tensor:
        first, count = self._layout.width + start, tokens.shape[1]
        slots = torch.arange(first, first + count, device=self.device)
        hidden, positions = self._embeddings[tokens], self._layout.positions(depths)
        mask, cache = self._layout.mask(sees), self._batch
        if not (repeated and self.device.type == "cuda"):
            filled = mask[:, :, : first + count]
            return self._layers.run(hidden, positions, filled, cache, slots, self._only(live))
        shape = tuple(mask.shape)
        if shape not in self._graphs:
            if len(self._graphs) == _GRAPHS_KEPT:
                del self._graphs[next(iter(self._graphs))]
            self._graphs[shape] = _captured(
                lambda h, p, m, s: self._layers.run(h, p, m, cache, s),
                (hidden, positions, mask, slots),
            )
        return self._graphs[shape](hidden, positions, mask, slots)

    def logits(self, hidden: torch.Tensor) -> torch.Tensor:
        return self._output(hidden).float()

    def _only(self, live: torch.Tensor) -> torch.Tensor | None:
        return live if self.device.type == "cpu" else None

    def _shape(self, rows: int, slots: int) -> tuple[int, ...]:
        layers = self._layers
        return (layers.depth, 2, rows, layers.key_heads, slots, layers.head_size)

    def _cache(self, rows: int, slots: int) -> torch.Tensor:
        """A view of one block that is used again and again, since a graph holds its address."""
        shape = self._shape(rows, slots)
        size = math.prod(shape)
        if size > len(self._arena):
            self._graphs.clear()
            self._arena = self._batch = self._arena.new_zeros(0)  # free the old block first
            self._arena = self._arena.new_zeros(size)
        return self._arena[:size].view(shape)


def _captured(
    function: Callable[..., torch.Tensor], examples: Sequence[torch.Tensor]
) -> Callable[..., torch.Tensor]:
    """`function` as a CUDA graph, for inputs shaped like `examples`: one launch, not hundreds.

    Each call overwrites the last one's result.
    It is run on the examples first, so running it twice must do no harm.
    """
    inputs = [example.clone() for example in examples]
    graph = torch.cuda.CUDAGraph()
    with torch.cuda.device(inputs[0].device):
        stream = torch.cuda.Stream()
        stream.wait_stream(torch.cuda.current_stream())
        with torch.cuda.stream(stream):
            function(*inputs)  # libraries set themselves up on first use, which cannot be captured
        torch.cuda.current_stream().wait_stream(stream)
        with torch.cuda.graph(graph, stream=stream):
            result = function(*inputs)

    def replay(*values: torch.Tensor) -> torch.Tensor:
        for held, value in zip(inputs, values, strict=True):
            held.copy_(value)
        graph.replay()
        return result

    return replay
