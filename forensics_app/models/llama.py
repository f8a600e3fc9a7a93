"""The fast decoder, for models whose language part is a plain LLaMA."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

import torch
from torch.nn import functional

from forensics_app.models.chat import Prefix
from forensics_app.models.decoder import CachedPrefix, PrefixLayout, additive, aligned, padded
from forensics_app.models.products import Linear, float_dtype, linear
from forensics_app.models.vision import PictureFeatures

_GRAPHS_KEPT = 16
_EXACT_LOGITS = 8


class LlamaDecoder:
    """See `Decoder`. The CPU skips the tokens that are not live. A GPU is bound by kernel
    launches instead, so it keeps every shape fixed and replays each step as a CUDA graph."""

    def __init__(
        self, model: Any, features: PictureFeatures | None, number_format: str, consume: bool
    ) -> None:
        self.device, self.dtype = model.device, float_dtype(number_format)
        self.vocabulary: int = model.lm_head.out_features
        self._features = features
        self._embeddings = model.get_input_embeddings().weight.data
        self._output = linear(number_format, model.lm_head, tolerant=True)
        self._output_rows = None if number_format == "float32" else model.lm_head.weight.data
        if consume:
            model.lm_head = torch.nn.Identity()
        self._layers = LlamaLayers(model.get_decoder(), number_format, consume)
        self.bytes_per_slot = math.prod(self._shape(1, 1)) * self.dtype.itemsize
        self._arena = torch.zeros(0, dtype=self.dtype, device=self.device)
        self._is_steady, self._has_graphs = False, self.device.type == "cuda"
        self._graphs: dict[tuple[int, ...], Callable[..., torch.Tensor]] = {}

    def read(self, prefixes: Sequence[Prefix]) -> list[CachedPrefix]:
        if self.device.type == "cpu" and len(prefixes) > 1:  # so that none sways another's rounding
            return [self.read([prefix])[0] for prefix in prefixes]
        tokens = padded([prefix.shared for prefix in prefixes], self.device, fill=-1)
        hidden = self._embeddings[tokens.clamp(min=0)].float()
        pictures = [prefix.picture for prefix in prefixes if prefix.picture]
        if pictures and self._features:
            hidden[tokens == self._features.token_id] = self._features.of(pictures).flatten(0, 1)
        rows, width = tokens.shape
        slots = torch.arange(width, device=self.device)
        causal = (slots <= slots[:, None]).expand(rows, -1, -1)
        cache = self._cache(rows, width)
        self._layers.run(hidden, slots.expand(rows, -1), causal, cache, slots)
        lengths = [len(prefix.shared) for prefix in prefixes]
        return [CachedPrefix(cache[:, :, row, :, :n].clone(), n) for row, n in enumerate(lengths)]

    def begin(self, prefixes: Sequence[CachedPrefix], room: int, steady: bool = False) -> None:
        self._is_steady = steady
        width = max(prefix.length for prefix in prefixes)
        size = (aligned(width) if steady else width) + room
        if self._has_graphs:  # few sizes mean few graphs, and its kernels want whole rows
            size = aligned(size)
        self._layout = PrefixLayout(prefixes, size - room, self.device)
        self._batch = self._cache(len(prefixes), size)
        for row, prefix in enumerate(prefixes):
            self._batch[:, :, row, :, : prefix.length] = prefix.cache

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
        hidden, positions = self._embeddings[tokens].float(), self._layout.positions(depths)
        mask, cache = self._layout.mask(sees), self._batch
        if not (repeated and self._has_graphs):
            filled = mask[:, :, : first + count]
            only = live if self.device.type == "cpu" else None
            return self._layers.run(hidden, positions, filled, cache, slots, only, self._is_steady)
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
        logits = self._output(hidden, self._is_steady).float()
        if self._output_rows is None:
            return logits
        # Rounding grows with a logit, so it is worst for the few tokens that matter.
        likeliest = logits.topk(_EXACT_LOGITS, sorted=False).indices
        exact = (self._output_rows[likeliest] * hidden[..., None, :]).sum(-1)
        return logits.scatter_(-1, likeliest, exact)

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


@dataclass(frozen=True)
class _Layer:
    attention_norm: torch.Tensor
    query_key_value: Linear
    attention_out: Linear
    feed_norm: torch.Tensor
    gate_up: Linear
    down: Linear


def is_plain_llama(config: Any) -> bool:
    if config.model_type != "llama" or config.attention_bias or config.mlp_bias:
        return False
    fixed_rotation = config.rope_parameters["rope_type"] in ("default", "linear", "llama3")
    return bool(config.hidden_act == "silu" and fixed_rotation)


class LlamaLayers:
    """What the layers add up stays in float32, whatever the format of the products."""

    def __init__(self, text_model: Any, number_format: str, consume: bool) -> None:
        """With `consume`, each layer of `text_model` is freed as soon as it has been copied."""
        config = text_model.config
        self.depth: int = config.num_hidden_layers
        self.key_heads: int = config.num_key_value_heads
        self.head_size: int = config.head_dim
        self._query_heads: int = config.num_attention_heads
        self._epsilon: float = config.rms_norm_eps
        self._final_norm = text_model.norm.weight.float()
        self._layers = []
        for number in range(self.depth):
            self._layers.append(_fused(text_model.layers[number], number_format))
            if consume:
                text_model.layers[number] = torch.nn.Identity()
        positions = torch.arange(config.max_position_embeddings, device=self._final_norm.device)
        cosines, sines = (t[0] for t in text_model.rotary_emb(self._final_norm, positions[None]))
        sines[:, : self.head_size // 2] *= -1  # so that a roll does the work of `rotate_half`
        self._cosines, self._sines = cosines, sines

    def run(
        self,
        hidden: torch.Tensor,
        positions: torch.Tensor,
        mask: torch.Tensor,
        cache: torch.Tensor,
        slots: torch.Tensor,
        live: torch.Tensor | None = None,
        steady: bool = False,
    ) -> torch.Tensor:
        """`hidden` is rows × n × width. Keys and values go to `slots` of `cache`.

        With `live`, only those tokens pass through the matrices, and the rest come out as zeros.
        """
        rows, count, _ = mask.shape
        kept = None if live is None else live.flatten().nonzero()[:, 0]

        def gather(flat: torch.Tensor) -> torch.Tensor:
            return flat if kept is None else flat[kept]

        def scatter(some: torch.Tensor) -> torch.Tensor:
            if kept is not None:
                some = some.new_zeros(rows * count, *some.shape[1:]).index_copy_(0, kept, some)
            return some.unflatten(0, (rows, count))

        hidden, positions = gather(hidden.flatten(0, 1)), gather(positions.flatten())
        cosines, sines = self._cosines[positions, None], self._sines[positions, None]
        group = self._query_heads // self.key_heads
        bias = additive(mask.repeat_interleave(group, dim=1), cache.dtype)
        for layer, layer_cache in zip(self._layers, cache, strict=True):
            heads = layer.query_key_value(self._norm(hidden, layer.attention_norm), steady)
            heads = heads.unflatten(1, (-1, self.head_size))
            turned = heads[:, : self._query_heads + self.key_heads]
            rolled = turned.roll(self.head_size // 2, dims=2)
            turned.copy_((turned * cosines).addcmul_(rolled, sines))
            attended = self._attend(scatter(heads), bias, layer_cache, slots)
            hidden = hidden + layer.attention_out(gather(attended), steady)
            gate, up = layer.gate_up(self._norm(hidden, layer.feed_norm), steady).chunk(2, dim=1)
            hidden = hidden + layer.down(functional.silu(gate).mul_(up), steady)
        return scatter(self._norm(hidden, self._final_norm))

    def _attend(
        self, heads: torch.Tensor, bias: torch.Tensor, cache: torch.Tensor, slots: torch.Tensor
    ) -> torch.Tensor:
        rows, count = heads.shape[:2]
        fresh = heads[:, :, self._query_heads :].unflatten(2, (2, self.key_heads))
        cache.index_copy_(3, slots, fresh.permute(2, 0, 3, 1, 4))
        keys, values = cache[:, :, :, : bias.shape[3]]
        # Queries that share keys are laid out as further tokens, so that no keys are repeated.
        queries = heads[:, :, : self._query_heads].unflatten(2, (self.key_heads, -1))
        attended = functional.scaled_dot_product_attention(
            queries.transpose(1, 2).flatten(2, 3), keys, values, attn_mask=bias
        )
        return attended.unflatten(2, (count, -1)).transpose(1, 2).reshape(rows * count, -1)

    def _norm(self, hidden: torch.Tensor, weight: torch.Tensor) -> torch.Tensor:
        return functional.rms_norm(hidden, weight.shape, weight, self._epsilon)


def _fused(layer: Any, number_format: str) -> _Layer:
    """In integers each of the four products moves a yes/no margin by 0.15 or more, and all four by
    0.4. `gate_up` is half of the work."""
    attention, feed = layer.self_attn, layer.mlp
    return _Layer(
        layer.input_layernorm.weight.float(),
        linear(number_format, attention.q_proj, attention.k_proj, attention.v_proj),
        linear(number_format, attention.o_proj),
        layer.post_attention_layernorm.weight.float(),
        linear(number_format, feed.gate_proj, feed.up_proj, tolerant=True),
        linear(number_format, feed.down_proj),
    )
