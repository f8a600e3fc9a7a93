"""The fast vision tower, for SmolVLM."""

from dataclasses import dataclass
from functools import partial
from typing import Any

import torch
from torch.nn import functional

from forensics_app.models.products import Linear, linear


@dataclass(frozen=True)
class _Layer:
    attention_norm: Any
    query_key_value: Linear
    attention_out: Linear
    feed_norm: Any
    up: Linear
    down: Linear


def is_plain_siglip(config: Any) -> bool:
    smol = config.model_type in ("idefics3", "smolvlm")
    return bool(smol and config.vision_config.hidden_act == "gelu_pytorch_tanh")


class SiglipTower:
    """From pixels to the embeddings of a picture's tokens. What the layers add up stays in float32,
    whatever the format of the products."""

    def __init__(self, model: Any, number_format: str, consume: bool) -> None:
        """With `consume`, each layer of `model` is freed as soon as it has been copied."""
        eye, connector = model.model.vision_model, model.model.connector
        patches = eye.embeddings.patch_embedding
        self._side: int = eye.config.patch_size
        self._heads: int = eye.config.num_attention_heads
        self._patches = patches.weight.flatten(1).float()
        self._positions = eye.embeddings.position_embedding.weight.float() + patches.bias
        self._final_norm = eye.post_layernorm
        self._shuffle = lambda hidden: connector.pixel_shuffle(hidden, connector.scale_factor)
        self._projection = linear(number_format, connector.modality_projection.proj)
        self._layers = []
        for number in range(len(eye.encoder.layers)):
            self._layers.append(_fused(eye.encoder.layers[number], number_format))
            if consume:
                eye.encoder.layers[number] = torch.nn.Identity()

    def __call__(self, pixels: torch.Tensor) -> torch.Tensor:
        whole = pixels.shape[3] // self._side * self._side  # SmolVLM2 leaves a margin over
        cut = (
            pixels[..., :whole, :whole]
            .unflatten(3, (-1, self._side))
            .unflatten(2, (-1, self._side))
        )
        patches = cut.permute(0, 2, 4, 1, 3, 5).flatten(3).flatten(1, 2)
        hidden = functional.linear(patches.float(), self._patches).add_(self._positions)
        for layer in self._layers:
            heads = layer.query_key_value(_norm(hidden, layer.attention_norm))
            queries, keys, values = heads.unflatten(2, (3, self._heads, -1)).permute(2, 0, 3, 1, 4)
            attended = functional.scaled_dot_product_attention(queries, keys, values)
            hidden += layer.attention_out(attended.transpose(1, 2).flatten(2))
            hidden += layer.down(layer.up(_norm(hidden, layer.feed_norm)))
        return self._projection(self._shuffle(_norm(hidden, self._final_norm)))


def _norm(hidden: torch.Tensor, norm: Any) -> torch.Tensor:
    weight, bias = norm.weight.float(), norm.bias.float()
    return functional.layer_norm(hidden, weight.shape, weight, bias, norm.eps)


def _fused(layer: Any, number_format: str) -> _Layer:
    attention = layer.self_attn
    product = partial(linear, number_format, tolerant=True)
    return _Layer(
        layer.layer_norm1,
        product(attention.q_proj, attention.k_proj, attention.v_proj),
        product(attention.out_proj),
        layer.layer_norm2,
        product(layer.mlp.fc1, gelu=True),
        product(layer.mlp.fc2),
    )
