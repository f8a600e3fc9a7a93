"""Sampling and scoring on tokens: what to read, what to keep, and how much to run at once."""

import itertools
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from typing import TypeVar

import numpy as np
import torch

from forensics_app.models.chat import Prefix
from forensics_app.models.decoder import CachedPrefix, Decoder, aligned, padded
from forensics_app.models.device import free_bytes, is_out_of_memory
from forensics_app.models.packing import Line, Pack, packs
from forensics_app.models.prompt import Tick, Tokens, no_tick
from forensics_app.models.sampling import Drawn, Row, sample_rows

Item = TypeVar("Item")
Result = TypeVar("Result")

_MOST_NODES = 448
_CPU_BATCH_BYTES = 1 << 29
_CPU_PACKS = 2  # the matrices are at full speed by then, and progress should move
_GPU_ROWS = 64
_LOGITS_AT_ONCE = {"cpu": 1 << 23, "mps": 1 << 25, "cuda": 1 << 28}


class Engine:
    def __init__(self, decoder: Decoder) -> None:
        self.decoder = decoder
        self._on_cpu = decoder.device.type == "cpu"
        free = free_bytes(str(decoder.device))
        self._batch_bytes = min(_CPU_BATCH_BYTES, free // 4) if self._on_cpu else free // 4
        self._cached: dict[object, CachedPrefix] = {}  # the most recently used comes last

    @torch.inference_mode()
    def sample(
        self,
        draws: Sequence[tuple[Sequence[Prefix], np.ndarray]],
        stops: Tokens,
        temperature: float = 1.0,
        tick: Tick = no_tick,
    ) -> list[list[Drawn]]:
        """Each draw is one prefix, or two to sample from at once, with its `Row.chances`."""

        def slots(draw: tuple[Sequence[Prefix], np.ndarray]) -> int:
            return len(draw[0]) * (max(len(p.shared) + len(p.rest) for p in draw[0]) + draw[1].size)

        def run(batch: Sequence[tuple[Sequence[Prefix], np.ndarray]]) -> list[list[Drawn]]:
            cached = self._read([prefix for prefixes, _ in batch for prefix in prefixes])
            rows, firsts = list[Row](), []
            for prefixes, chances in batch:
                firsts.append(len(rows))
                for place, prefix in enumerate(prefixes):
                    partner = firsts[-1] + len(prefixes) - 1 - place
                    rows.append(Row(cached[len(rows)], prefix.rest, chances, partner))
            drawn = sample_rows(self.decoder, rows, stops, temperature)
            return [drawn[first] for first in firsts]

        def layout(draw: tuple[Sequence[Prefix], np.ndarray]) -> tuple[int, ...]:
            lengths = [(len(prefix.shared), len(prefix.rest)) for prefix in draw[0]]
            return (len(lengths), *(aligned(max(part)) for part in zip(*lengths, strict=True)))

        order = sorted(range(len(draws)), key=lambda number: layout(draws[number]))
        kind = layout if self._on_cpu else None
        batches = self._in_batches([draws[n] for n in order], slots, _GPU_ROWS, run, tick, kind)
        results = dict(zip(order, itertools.chain.from_iterable(batches), strict=True))
        return [results[number] for number in range(len(draws))]

    @torch.inference_mode()
    def score(self, asked: Sequence[tuple[Prefix, Tokens]], tick: Tick = no_tick) -> np.ndarray:
        """The log-probability of each continuation after its prefix, summed over its tokens."""
        lines, prefixes = defaultdict(list), {}
        for number, (prefix, tokens) in enumerate(asked):
            prefixes[prefix.key] = prefix
            lines[prefix.key].append(Line(prefix.rest + tokens, len(prefix.rest), number))
        work = [(prefixes[key], pack) for key in lines for pack in packs(lines[key], _MOST_NODES)]

        def run(batch: Sequence[tuple[Prefix, Pack]]) -> np.ndarray:
            cached = self._read([prefix for prefix, _ in batch])
            values = _score_packs(self.decoder, cached, [pack for _, pack in batch])
            numbers = np.concatenate([pack.numbers for _, pack in batch])
            return np.bincount(numbers, values, minlength=len(asked))

        def slots(item: tuple[Prefix, Pack]) -> int:
            return len(item[0].shared) + len(item[1].tokens)

        most = _CPU_PACKS if self._on_cpu else _GPU_ROWS
        return sum(self._in_batches(work, slots, most, run, tick), np.zeros(len(asked)))

    def forget(self) -> None:
        """Drop the works that have been read."""
        self._cached.clear()

    def _read(self, prefixes: Sequence[Prefix]) -> list[CachedPrefix]:
        unread = {p.key: p for p in prefixes if p.key not in self._cached}
        if unread:
            self._cached.update(zip(unread, self.decoder.read(list(unread.values())), strict=True))
        for prefix in prefixes:
            self._cached[prefix.key] = self._cached.pop(prefix.key)
        cached = [self._cached[prefix.key] for prefix in prefixes]
        held = sum(one.cache.nbytes for one in self._cached.values())
        while held > self._batch_bytes and len(self._cached) > 2:
            held -= self._cached.pop(next(iter(self._cached))).cache.nbytes
        return cached

    def _in_batches(
        self,
        items: Sequence[Item],
        slots: Callable[[Item], int],
        most: int,
        run: Callable[[Sequence[Item]], Result],
        tick: Tick,
        kind: Callable[[Item], object] | None = None,
    ) -> Iterator[Result]:
        """A batch holds items of one `kind`. Where memory runs out, it is halved, for the rest of
        the process's life."""
        done = 0
        while done < len(items):
            tick(done, len(items))
            size, widest = 1, slots(items[done])
            while size < most and done + size < len(items):
                if kind and kind(items[done + size]) != kind(items[done]):
                    break
                wider = max(widest, slots(items[done + size]))
                if (size + 1) * wider * self.decoder.bytes_per_slot > self._batch_bytes:
                    break
                size, widest = size + 1, wider
            try:
                result = run(items[done : done + size])
            except Exception as fault:
                if size == 1 or not is_out_of_memory(fault):
                    raise
                self._batch_bytes = size * widest * self.decoder.bytes_per_slot // 2
                self.forget()
                continue
            done += size
            yield result


def _score_packs(
    decoder: Decoder, cached: Sequence[CachedPrefix], packs: Sequence[Pack]
) -> np.ndarray:
    """The log-probability of every target of every pack, in order."""
    device = decoder.device
    tokens = padded([pack.tokens for pack in packs], device)
    depths = padded([pack.depths for pack in packs], device)
    ends = padded([pack.ends for pack in packs], device)
    width = tokens.shape[1]
    nodes = torch.arange(width, device=device)
    sees = (nodes <= nodes[:, None]) & (nodes[:, None] < ends[:, None])
    decoder.begin(cached, width)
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
