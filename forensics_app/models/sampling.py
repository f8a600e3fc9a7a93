"""Draws many descriptions of each work at once, one token a branch at each step."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import torch

from forensics_app.models.decoder import CachedPrefix, Decoder, aligned, padded
from forensics_app.models.prompt import Tokens


@dataclass(frozen=True)
class Row:
    prefix: CachedPrefix
    rest: Tokens
    chances: np.ndarray  # branches × steps, uniform in [0, 1): the row's whole random stream
    partner: int  # the row whose log-probabilities are averaged with this one's; often itself


@dataclass(frozen=True)
class Drawn:
    tokens: Tokens  # with the token that stopped it, if one did
    log_probability: float  # under the distribution that it was drawn from


def sample_rows(
    decoder: Decoder, rows: Sequence[Row], stops: Tokens, temperature: float
) -> list[list[Drawn]]:
    """Branches that have drawn the same tokens so far are computed once, by the first of them."""
    device = decoder.device
    chances = torch.from_numpy(np.stack([row.chances for row in rows])).float().to(device)
    _, count, steps = chances.shape
    partners = torch.tensor([row.partner for row in rows], device=device)
    joint = any(row.partner != number for number, row in enumerate(rows))
    stopping = torch.zeros(decoder.vocabulary, dtype=torch.bool, device=device)
    stopping[list(stops)] = True

    hidden, sees, depths, start = _read_rests(decoder, rows, count, steps)
    alike = torch.ones(len(rows), count, count, dtype=torch.bool, device=device)
    leaders = torch.zeros(len(rows), count, dtype=torch.long, device=device)
    going = torch.ones_like(leaders, dtype=torch.bool)
    branches = torch.arange(count, device=device)
    live = leaders == branches
    drawn, totals = (
        torch.full_like(chances, -1, dtype=torch.long),
        torch.zeros_like(chances[..., 0]),
    )
    for step in range(steps):
        log_p = _next_token(decoder, hidden, live, leaders)
        if joint or temperature != 1:
            log_p = ((log_p + log_p[partners]) / (2 * temperature)).log_softmax(-1)
        ladder = log_p.exp().cumsum_(-1)
        tokens = torch.searchsorted(
            ladder, chances[:, :, step, None] * ladder[..., -1:], right=True
        )
        tokens.clamp_(max=decoder.vocabulary - 1)
        totals += torch.where(going, log_p.gather(2, tokens)[..., 0], 0)
        tokens = tokens[..., 0]
        drawn[:, :, step] = torch.where(going, tokens, -1)
        going &= ~stopping[tokens]
        # Asking a GPU whether any branch is left would stall it at every step.
        if step == steps - 1 or (device.type == "cpu" and not going.any()):
            break
        alike &= tokens[:, :, None] == tokens[:, None]
        leaders = alike.byte().argmax(2)
        live = going & (leaders == branches)
        first = start + step * count
        sees.scatter_(2, first + leaders[..., None], True)
        hidden = decoder.step(tokens, depths + step, sees, first, live, repeated=True)
    return [
        [Drawn(tuple(t for t in line if t >= 0), total) for line, total in zip(*row, strict=True)]
        for row in zip(drawn.tolist(), totals.tolist(), strict=True)
    ]


def _read_rests(
    decoder: Decoder, rows: Sequence[Row], count: int, steps: int
) -> tuple[torch.Tensor, torch.Tensor, torch.Tensor, int]:
    """Each branch's hidden state, mask and depth after its prompt, and the first free slot."""
    device = decoder.device
    rests = padded([row.rest for row in rows], device)
    lengths = torch.tensor([len(row.rest) for row in rows], device=device)[:, None]
    width = aligned(rests.shape[1])
    rests = torch.nn.functional.pad(rests, (0, width - rests.shape[1]))
    slots = torch.arange(width + count * (steps - 1), device=device)
    decoder.begin([row.prefix for row in rows], len(slots), steady=True)
    causal = (slots <= slots[:width, None]).expand(len(rows), -1, -1)
    places = slots[:width].expand(len(rows), -1)
    hidden = decoder.step(rests, places * (places < lengths), causal, 0, places < lengths)
    last = hidden[torch.arange(len(rows), device=device), lengths[:, 0] - 1]
    sees = (slots < lengths)[:, None].repeat(1, count, 1)
    return last[:, None].expand(-1, count, -1), sees, lengths.expand(-1, count), width


def _next_token(
    decoder: Decoder, hidden: torch.Tensor, live: torch.Tensor, leaders: torch.Tensor
) -> torch.Tensor:
    """Log-probabilities for every branch. Those of a branch that has stopped mean nothing."""
    if decoder.device.type != "cpu":
        led = hidden.gather(1, leaders[..., None].expand_as(hidden))
        return decoder.logits(led).log_softmax(-1)
    places = (live.flatten().cumsum(0) - 1).clamp(min=0).view_as(live)
    return decoder.logits(hidden[live]).log_softmax(-1)[places.gather(1, leaders)]
