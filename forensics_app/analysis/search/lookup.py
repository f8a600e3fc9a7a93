"""The FAISS index of a side's works, by which a query is scored against a few and not against all.

It is cut into shards, which lie on disk in the result cache, and so are limited, listed and erased
with it. Codes of phrases betray their words, so each shard is sealed under its works' secrets. One
is in memory at a time. A work's votes depend on that work and the query alone.
"""

import zlib
from collections.abc import Callable, Iterator, Sequence
from typing import Any

import numpy as np

from forensics_app.analysis.search.pacing import Pace
from forensics_app.analysis.search.screen import (
    TAG_BITS,
    Channel,
    Index,
    Neighbours,
    Query,
    Scores,
    Screen,
)
from forensics_app.models.cache import ResultCache, cache_key
from forensics_app.records.progress import Progress

_USUAL_SHARD, _LARGEST_SHARD = 2048, 4096  # works

Votes = dict[str, np.ndarray]
"""By channel, a rough likeness of every work to one query."""


class Lookup:
    """`keys` name the works' indexes, and hold their secrets.

    `index_of` gives a work's index by its place among them, or None if its file has failed.
    """

    def __init__(
        self,
        screen: Screen[Any],
        keys: Sequence[str],
        index_of: Callable[[int], Index | None],
        cache: ResultCache,
    ) -> None:
        self._screen, self._keys, self._index_of, self._cache = screen, keys, index_of, cache

    def votes(self, queries: Sequence[Query], progress: Progress) -> list[Votes]:
        channels, count = self._screen.channels, len(self._keys)
        votes = [{name: np.zeros(count, np.float32) for name in channels} for _ in queries]
        pace = Pace(progress, "Searching the index", count)
        for shard in self._shards():
            for name, index in self._opened(shard, pace).items():
                for query, its_votes in zip(queries, votes, strict=True):
                    near = _neighbours(index, query.probes[name], channels[name])
                    its_votes[name][shard.start : shard.stop] = query.votes(name, near, len(shard))
                    pace.within()
            pace.advance(len(shard))
        return votes

    def scores(self, query: Query, votes: Votes, patience: int, pace: Pace) -> dict[int, Scores]:
        """Scores the works in each channel's order until `patience` in a row show no sign of a
        match, so that a work with a thousand uses keeps them all."""
        scored: dict[int, Scores] = {}
        for place, of_channel in enumerate(votes.values()):
            allowed = left = patience if place == 0 else max(patience // 4, 1)
            for work in np.argsort(-of_channel, kind="stable")[: np.count_nonzero(of_channel)]:
                if work not in scored and (index := self._index_of(work)) is not None:
                    pace.within()
                    scored[int(work)] = query.score(index)
                is_strong = work in scored and scored[work].is_strong(self._screen.strong)
                if not (left := allowed if is_strong else left - 1):
                    break
        return scored

    def _shards(self) -> Iterator[range]:
        """Content decides where one ends, so a new file changes only the shard that it falls in."""
        first = 0
        for end, key in enumerate(self._keys, start=1):
            is_full = end - first == _LARGEST_SHARD or end == len(self._keys)
            if is_full or zlib.crc32(key.encode()) % _USUAL_SHARD == 0:
                yield range(first, end)
                first = end

    def _opened(self, shard: range, pace: Pace) -> dict[str, Any]:
        import faiss

        key = cache_key("shard", faiss.__version__)
        secret = " ".join(self._keys[shard.start : shard.stop]).encode()
        if kept := self._cache.get(key, secret):
            return {name: faiss.deserialize_index_binary(one) for name, one in kept.items()}
        built, is_whole = {name: _empty(one) for name, one in self._screen.channels.items()}, True
        for place, work in enumerate(shard):
            pace.within()
            if (index := self._index_of(work)) is None:
                is_whole = False
                continue
            for name, (rows, tags) in self._screen.codes(index).items():
                built[name].add_with_ids(rows, np.full(len(rows), place << TAG_BITS) | tags)
        if is_whole:
            packed = {name: faiss.serialize_index_binary(one) for name, one in built.items()}
            self._cache.put(key, packed, secret)
        return built


def _empty(channel: Channel) -> Any:
    import faiss

    if channel.hashed:
        return faiss.IndexBinaryHash(channel.bits, channel.hashed)
    return faiss.IndexBinaryIDMap(faiss.IndexBinaryFlat(channel.bits))


def _neighbours(index: Any, probes: np.ndarray, channel: Channel) -> Neighbours:
    ends, distances, ids = index.range_search(probes, channel.radius)
    asked = np.repeat(np.arange(len(probes)), np.diff(ends.astype(np.int64)))
    return Neighbours(asked, ids >> TAG_BITS, ids & (1 << TAG_BITS) - 1, distances)
