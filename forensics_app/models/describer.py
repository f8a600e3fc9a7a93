"""The one interface to a description model: describe, and score.

    prompt = Prompt(work, "Describe this image briefly.", opening="The image shows")
    (drawn,) = describer.describe([(prompt,)], Recipe(count=20))
    texts = [describer.text(tokens) for tokens in drawn]
    (log_probabilities,) = describer.score([(prompt, drawn)])

Both take batches, and both keep their results in the cache, by content.
"""

from collections.abc import Callable, Sequence
from dataclasses import astuple, dataclass, replace

import numpy as np

from forensics_app.models.cache import ResultCache, cache_key
from forensics_app.models.chat import ChatFormat, Prefix
from forensics_app.models.device import Placement
from forensics_app.models.engine import Engine
from forensics_app.models.prompt import Prompt, Recipe, Tick, Tokens, no_tick
from forensics_app.records.errors import ForensicsError
from forensics_app.records.result import ModelInfo
from forensics_app.records.work import Picture


@dataclass(frozen=True)
class Traits:
    """What is known about a description model before its weights are loaded."""

    info: ModelInfo
    device: str
    files: str  # the identity of its weights, tokenizer and settings
    stops: Tokens  # tokens that end an answer
    context: int  # the most tokens that it can read
    sees_pictures: bool
    takes_integers: bool = False  # whether it can run in the number format int8

    @property
    def identity(self) -> str:
        """Keys the cache: the files, the kind of device and the number format."""
        return cache_key(self.files, self.device.partition(":")[0], self.info.dtype)


class Describer:
    def __init__(
        self,
        traits: Traits,
        chat: ChatFormat,
        load: Callable[[Traits], Engine],
        cache: ResultCache,
        placement: Placement | None = None,
    ) -> None:
        """The weights are loaded when the cache first lacks something."""
        self.chat = chat
        self.cache = cache
        self._traits, self._load = traits, load
        self._placement = placement or Placement(traits.device)
        self._engine: Engine | None = None

    @property
    def traits(self) -> Traits:
        """They change if the GPU fails and the placement moves to the CPU."""
        if (fallback := self._placement.fallback) != self._traits.info.fallback:
            dtype = self._placement.number_format(self._traits.takes_integers)
            info = replace(self._traits.info, device="CPU", dtype=dtype, fallback=fallback)
            self._traits, self._engine = replace(self._traits, info=info, device="cpu"), None
        return self._traits

    @property
    def info(self) -> ModelInfo:
        return self.traits.info

    @property
    def engine(self) -> Engine:
        traits = self.traits  # first, since it drops an engine that is on the wrong device
        self._engine = self._engine or self._load(traits)
        return self._engine

    def describe(
        self, sources: Sequence[Sequence[Prompt]], recipe: Recipe, tick: Tick = no_tick
    ) -> list[list[Tokens]]:
        """Descriptions drawn from each source: one prompt, or two at once (the mean of their
        log-probabilities at each step). A source's random stream depends on it and the seed alone.
        """
        return self._placement.run(lambda: self._describe(sources, recipe, tick))

    def score(
        self, asked: Sequence[tuple[Prompt, Sequence[Tokens]]], tick: Tick = no_tick
    ) -> list[np.ndarray]:
        """log p(continuation | prompt) in nats, summed over tokens."""
        return self._placement.run(lambda: self._score(asked, tick))

    def text(self, tokens: Tokens) -> str:
        return self.chat.text(tokens)

    def tokens(self, opening: str, words: str) -> Tokens:
        return self.chat.continuation(opening, words)

    def _describe(
        self, sources: Sequence[Sequence[Prompt]], recipe: Recipe, tick: Tick
    ) -> list[list[Tokens]]:
        names = [tuple(sorted(prompt.key for prompt in source)) for source in sources]
        keys = [cache_key("samples", self.traits.identity, n, astuple(recipe)) for n in names]
        secrets = [b"".join(sorted(prompt.secret for prompt in source)) for source in sources]
        found = {
            k: kept for k, s in zip(keys, secrets, strict=True) if (kept := self.cache.get(k, s))
        }
        missing = {key: number for number, key in enumerate(keys) if key not in found}
        draws = [
            ([self._prefix(p, recipe.max_tokens) for p in sources[n]], _chances(names[n], recipe))
            for n in missing.values()
        ]
        if draws:
            stops = self.traits.stops + (self.chat.sentence_ends if recipe.one_sentence else ())
            results = self.engine.sample(draws, stops, recipe.temperature, tick)
            for (key, number), drawn in zip(missing.items(), results, strict=True):
                table = np.full((recipe.count, recipe.max_tokens), -1, np.int32)
                for row, one in zip(table, drawn, strict=True):
                    row[: len(one.tokens)] = one.tokens
                found[key] = {"tokens": table}
                self.cache.put(key, found[key], secrets[number])
                if len(sources[number]) == 1 and recipe.temperature == 1:  # its sums are the scores
                    stem = self._stem(sources[number][0])
                    self.cache.put_numbers(
                        {cache_key(stem, d.tokens): d.log_probability for d in drawn}
                    )
        return [
            [tuple(token for token in row if token >= 0) for row in found[key]["tokens"].tolist()]
            for key in keys
        ]

    def _score(
        self, asked: Sequence[tuple[Prompt, Sequence[Tokens]]], tick: Tick
    ) -> list[np.ndarray]:
        stems = [self._stem(prompt) for prompt, _ in asked]
        keys = [
            [cache_key(s, t) for t in lines] for s, (_, lines) in zip(stems, asked, strict=True)
        ]
        found = self.cache.get_numbers([key for row in keys for key in row])
        missing: dict[str, tuple[Prefix, Tokens]] = {}
        prefixes: dict[str, Prefix] = {}
        for stem, row, (prompt, lines) in zip(stems, keys, asked, strict=True):
            for key, tokens in zip(row, lines, strict=True):
                if key not in found:
                    if stem not in prefixes:
                        prefixes[stem] = self._prefix(prompt, max(map(len, lines)))
                    missing[key] = (prefixes[stem], tokens)
        if missing:
            values = self.engine.score(list(missing.values()), tick)
            if not np.isfinite(values).all():
                raise ForensicsError(
                    f"The model {self.info.name} gave scores that are not numbers; "
                    "its weights may be damaged, so download it again or try --device cpu."
                )
            fresh = dict(zip(missing, values.tolist(), strict=True))
            self.cache.put_numbers(fresh)
            found |= fresh
        return [np.array([found[key] for key in row]) for row in keys]

    def _stem(self, prompt: Prompt) -> str:
        """With the secret, so that nobody can guess at a description and find it scored."""
        return cache_key("score", self.traits.identity, prompt.secret)

    def _prefix(self, prompt: Prompt, answer_length: int) -> Prefix:
        if isinstance(prompt.work, Picture) and not self.traits.sees_pictures:
            raise ForensicsError(
                f"The model {self.info.name} reads only text, and {prompt.work.name} is a picture; "
                "choose a model that sees pictures."
            )
        prefix = self.chat.prefix(prompt)
        needed = len(prefix.shared) + len(prefix.rest) + answer_length
        if needed > self.traits.context:
            raise ForensicsError(
                f"{prompt.work.name if prompt.work else 'The prompt'} needs {needed} tokens, and "
                f"{self.info.name} reads at most {self.traits.context}; "
                "choose a model with a longer context, or a shorter passage or prompt."
            )
        return prefix


def _chances(name: object, recipe: Recipe) -> np.ndarray:
    stream = np.random.default_rng(int(cache_key(name, recipe.seed), 16))
    return stream.random((recipe.count, recipe.max_tokens), dtype=np.float32)
