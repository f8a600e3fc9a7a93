"""Products with a model's weights, which take nearly all of its time."""

from typing import Any

import torch
from torch.nn import functional

from forensics_app.models.device import is_x86


class Linear:
    """One product in place of several that have the same input, in the weights' number format."""

    def __init__(self, *parts: Any, gelu: bool = False) -> None:
        """With `gelu`, its tanh form is applied to the result."""
        self._weight = _joined([part.weight for part in parts])
        self._bias = None if parts[0].bias is None else _joined([part.bias for part in parts])
        self._gelu = gelu
        if self._weight.is_cpu and _onednn_computes_in(self._weight.dtype):
            # oneDNN would otherwise lay the weights out again for every product.
            self._weight = torch.ops.mkldnn._reorder_linear_weight(self._weight, 128)

    def __call__(self, x: torch.Tensor) -> torch.Tensor:
        x = x.to(self._weight.dtype)
        if self._weight.is_mkldnn:
            after = ("gelu", [], "tanh") if self._gelu else ("none", [], "")
            return torch.ops.mkldnn._linear_pointwise(x, self._weight, self._bias, *after)
        product = functional.linear(x, self._weight, self._bias)
        return functional.gelu(product, approximate="tanh") if self._gelu else product


def _joined(tensors: list[torch.Tensor]) -> torch.Tensor:
    return torch.cat(tensors) if len(tensors) > 1 else tensors[0].data


def _onednn_computes_in(dtype: torch.dtype) -> bool:
    if not (is_x86() and torch.backends.mkldnn.is_available()):
        return False
    return dtype == torch.float32 or bool(torch.ops.mkldnn._is_mkldnn_bf16_supported())
