"""Sentence embeddings, kept by content so that no sentence is paid for twice."""

import zlib
from collections.abc import Iterator, Sequence

import numpy as np

from forensics_app.analysis.texts.prepared import PreparedText
from forensics_app.models.cache import cache_key
from forensics_app.models.toolkit import Toolkit
from forensics_app.records.alignment import MULTILINGUAL_MODEL, SENTENCE_MODEL
from forensics_app.records.progress import Progress, Step, silent

_GROUP = 16  # sentences in one cache entry, on average
_GROUPS_AT_ONCE = 16


def sentence_vectors(
    text: PreparedText, toolkit: Toolkit, progress: Progress = silent
) -> np.ndarray:
    """A row for each sentence, read without its names. With all of them cached, no model loads."""
    readings = [text.nameless_reading(*sentence).lower() for sentence in text.sentences]
    return embedded(readings, SENTENCE_MODEL, toolkit, progress, text.work.name)


def multilingual_vectors(
    text: PreparedText, toolkit: Toolkit, progress: Progress = silent
) -> np.ndarray:
    """A row for each sentence, in one space for every language that the model covers.

    Names stay, since they can be told from other words in English alone.
    """
    readings = [text.reading(*sentence) for sentence in text.sentences]
    return embedded(readings, MULTILINGUAL_MODEL, toolkit, progress, text.work.name)


def embedded(
    readings: Sequence[str], model: str, toolkit: Toolkit, progress: Progress, name: str
) -> np.ndarray:
    """`name` is that of the work that the readings are from. There must be at least one."""
    keys, groups, encoder = [], {}, toolkit.identity(model)
    for group in _groups(readings):
        keys.append(cache_key("sentences", encoder, *group))
        groups[keys[-1]] = group
    known = {key: found["vectors"] for key in groups if (found := toolkit.cache.get(key))}
    missing = [key for key in groups if key not in known]
    for done in range(0, len(missing), _GROUPS_AT_ONCE):
        progress(Step(f"Reading {name}", done, len(missing)))
        batch = missing[done : done + _GROUPS_AT_ONCE]
        reader = toolkit.sentences if model == SENTENCE_MODEL else toolkit.multilingual
        # Rounded at once, so that a first run and a cached one give the same numbers.
        rows = reader.encode([s for key in batch for s in groups[key]]).astype("f2")
        for key in batch:
            known[key], rows = np.split(rows, [len(groups[key])])
            toolkit.cache.put(key, {"vectors": known[key]})
    return np.concatenate([known[key] for key in keys], dtype=np.float32)


def _groups(readings: Sequence[str]) -> Iterator[Sequence[str]]:
    """Content decides where a group ends, so an excerpt or a revision meets the same groups."""
    first = 0
    for end, reading in enumerate(readings, start=1):
        full = end - first == 4 * _GROUP or end == len(readings)
        if full or zlib.crc32(reading.encode(errors="replace")) % _GROUP == 0:
            yield readings[first:end]
            first = end
