"""Products with a model's weights, which take nearly all of its time, in each number format."""

import functools
import math
from typing import Any

import torch
from torch.nn import functional

from forensics_app.models.device import has_onednn, native_formats

_STEADY_ROWS = 64  # so few take no longer than fetching the weights does
_MIXED_COLUMNS = 64
_LEVELS = 64  # of an activation, on each side of zero; with more, sums overflow on AVX2
_QUANTISED_ROWS = 128  # at once, so that they stay in the processor's cache


def weights_dtype(number_format: str) -> torch.dtype:
    """What the weights are read as. Published ones have 16 bits."""
    return torch.float32 if number_format == "float32" else torch.bfloat16


def float_dtype(number_format: str) -> torch.dtype:
    """Of attention, and of every product that is not in integers."""
    return torch.bfloat16 if number_format == "bfloat16" else torch.float32


def linear(
    number_format: str, *parts: Any, tolerant: bool = False, gelu: bool = False
) -> "FloatLinear | IntegerLinear":
    """One product in place of several `torch.nn.Linear` that have the same input.

    Only a `tolerant` one is ever made in integers. With `gelu`, its tanh form follows.
    """
    weight = _joined([part.weight for part in parts])
    bias = None if parts[0].bias is None else _joined([part.bias for part in parts])
    if tolerant and number_format == "int8":
        return IntegerLinear(weight, bias, gelu)
    return FloatLinear(weight.to(float_dtype(number_format)), bias, gelu)


class FloatLinear:
    def __init__(self, weight: torch.Tensor, bias: torch.Tensor | None, gelu: bool) -> None:
        self._weight, self._gelu = weight, gelu
        self._bias = None if bias is None else bias.to(weight.dtype)
        is_native = str(weight.dtype).removeprefix("torch.") in native_formats("cpu")
        if weight.is_cpu and has_onednn() and is_native:
            # oneDNN would otherwise lay the weights out again for every product.
            self._weight = torch.ops.mkldnn._reorder_linear_weight(weight, 128)

    def __call__(self, x: torch.Tensor, steady: bool = False) -> torch.Tensor:
        """With `steady`, a row's result does not depend on how many rows there are."""
        x = x.to(self._weight.dtype)
        if not (steady and x.is_cpu and x.dtype == torch.bfloat16):
            return self._product(x)
        # oneDNN chooses the order of its sums by the number of rows, and rounding shows it.
        blocks = functional.pad(x, (0, 0, 0, -len(x) % _STEADY_ROWS)).split(_STEADY_ROWS)
        return _joined([self._product(block) for block in blocks])[: len(x)]

    def _product(self, x: torch.Tensor) -> torch.Tensor:
        if self._weight.is_mkldnn:
            after, form = ("gelu", "tanh") if self._gelu else ("none", "")
            return torch.ops.mkldnn._linear_pointwise(x, self._weight, self._bias, after, [], form)
        product = functional.linear(x, self._weight, self._bias)
        return functional.gelu(product, approximate="tanh") if self._gelu else product


class IntegerLinear:
    """Each row of the weights is rounded to 8 bits, and each token to 7, on a scale of its own.

    A few large columns would leave no bits for the rest. So both sides are first balanced and
    rotated, in ways that cancel in the product.
    """

    def __init__(self, weight: torch.Tensor, bias: torch.Tensor | None, gelu: bool) -> None:
        self._bias, self._gelu = None if bias is None else bias.float(), gelu
        chunks = weight.split(_QUANTISED_ROWS)
        squares = torch.stack([chunk.float().square().sum(0) for chunk in chunks]).sum(0)
        self._balance = (squares / squares.mean()).clamp_(min=1e-4) ** 0.25
        rounded, steps = torch.empty_like(weight, dtype=torch.int8), []
        for chunk, target in zip(chunks, rounded.split(_QUANTISED_ROWS), strict=True):
            mixed = _mixed(chunk.float() / self._balance)
            steps.append(_peaks(mixed) / 127)
            target.copy_(mixed.div_(steps[-1]).round_())
        packed = torch.ops.onednn.qlinear_prepack(rounded, [128, weight.shape[1]])
        self._weight = (packed, torch.cat(steps)[:, 0], torch.zeros(len(weight), dtype=torch.long))

    def __call__(self, x: torch.Tensor, steady: bool = False) -> torch.Tensor:
        """It is always steady, since sums of integers are exact."""
        mixed = _mixed(x * self._balance)
        steps = _peaks(mixed) / _LEVELS
        rounded = mixed.div_(steps).add_(_LEVELS + 0.5).to(torch.uint8)
        product = torch.ops.onednn.qlinear_pointwise(
            rounded, 1.0, _LEVELS, *self._weight, None, 1.0, 0, torch.float32, "none", [], ""
        ).mul_(steps)
        if self._bias is not None:
            product += self._bias
        return functional.gelu(product, approximate="tanh") if self._gelu else product


Linear = FloatLinear | IntegerLinear


def _peaks(rows: torch.Tensor) -> torch.Tensor:
    return torch.maximum(rows.amax(-1), -rows.amin(-1)).clamp_(min=1e-20)[..., None]


def _mixed(rows: torch.Tensor) -> torch.Tensor:
    size = math.gcd(rows.shape[-1], _MIXED_COLUMNS)
    return (rows.reshape(-1, size) @ _hadamard(size)).view(rows.shape)


@functools.cache
def _hadamard(size: int) -> torch.Tensor:
    if size == 1:
        return torch.ones(1, 1)
    return torch.kron(torch.tensor([[1, 1], [1, -1]]) / math.sqrt(2), _hadamard(size // 2))


def _joined(tensors: list[torch.Tensor]) -> torch.Tensor:
    return torch.cat(tensors) if len(tensors) > 1 else tensors[0].data
