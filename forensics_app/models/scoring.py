"""Scores packed descriptions in one forward pass."""

from collections.abc import Sequence

import numpy as np
import torch

from forensics_app.models.decoder import Decoder, Head, padded
from forensics_app.models.packing import Pack

_LOGITS_AT_ONCE = {"cpu": 1 << 23, "mps": 1 << 25, "cuda": 1 << 28}


def score_packs(decoder: Decoder, heads: Sequence[Head], packs: Sequence[Pack]) -> np.ndarray:
    """The log-probability of every target of every pack, in order."""
    device = decoder.device
    tokens = padded([pack.tokens for pack in packs], device)
    depths = padded([pack.depths for pack in packs], device)
    ends = padded([pack.ends for pack in packs], device)
    width = tokens.shape[1]
    nodes = torch.arange(width, device=device)
    sees = (nodes <= nodes[:, None]) & (nodes[:, None] < ends[:, None])
    decoder.begin(heads, width)
    hidden = decoder.step(tokens, depths, sees, 0, ends > 0).flatten(0, 1)
    predictors = [np.array(pack.predictors) + row * width for row, pack in enumerate(packs)]
    targets = np.concatenate([pack.targets for pack in packs])
    return _log_probabilities(decoder, hidden, np.concatenate(predictors), targets)


def _log_probabilities(
    decoder: Decoder, hidden: torch.Tensor, predictors: np.ndarray, targets: np.ndarray
) -> np.ndarray:
    """Logits for all nodes at once would outweigh the model, so they are taken a few at a time."""
    nodes, places = np.unique(predictors, return_inverse=True)
    order = np.argsort(places, kind="stable")
    size = max(1, _LOGITS_AT_ONCE[decoder.device.type] // decoder.vocabulary)
    starts = np.arange(0, len(nodes), size)
    bounds = [*np.searchsorted(places[order], starts), len(order)]
    wanted = torch.from_numpy(np.stack([places[order] % size, targets[order]])).to(decoder.device)
    chunks = hidden[torch.from_numpy(nodes).to(decoder.device)].split(size)
    picked = [
        decoder.logits(chunk).log_softmax(-1)[wanted[0, low:high], wanted[1, low:high]]
        for chunk, low, high in zip(chunks, bounds[:-1], bounds[1:], strict=True)
    ]
    values = np.empty(len(order))
    values[order] = torch.cat(picked).cpu().numpy()
    return values
