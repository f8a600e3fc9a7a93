"""Models that call any vivid patch a ball, beside the real patch encoder."""

from types import SimpleNamespace

import numpy as np
from scipy import ndimage

from forensics_app.analysis.pictures.measures import COLOURS
from forensics_app.models.cache import ResultCache


def vivid(pixels):
    return np.ptp(np.asarray(pixels), axis=2) > 100


def has_ball(work):
    return work is not None and vivid(work.picture).mean() > 0.002


class Describer:
    """`margins` gives its answer to a check whose words it has; else it agrees to any ball."""

    def __init__(self, margins=()):
        self.margins = dict(margins)

    def describe(self, sources, recipe, tick):
        def answer(prompt):
            names = prompt.opening == "It depicts" and has_ball(prompt.work)
            return ("a", "ball.") if names else ("nothing.",)

        return [[answer(prompt)] for (prompt,) in sources]

    def score(self, asked, tick):
        return [self._score(prompt, answers) for prompt, answers in asked]

    def _score(self, prompt, answers):
        if len(answers) == len(COLOURS):
            red, _, blue = np.asarray(prompt.work.picture).mean(axis=(0, 1))
            return np.where(np.array(COLOURS) == ("red" if red > blue else "blue"), 0.0, -9.0)
        if len(answers) > 2:
            return np.zeros(len(answers))
        said = next((m for words, m in self.margins.items() if words in prompt.question), None)
        sees = has_ball(prompt.work) and "ball" in prompt.question
        return np.array([(8.0 if sees else -8.0) if said is None else said, 0.0])

    def text(self, tokens):
        return " ".join(tokens)

    def tokens(self, opening, words):
        return tuple(words.split())


class Detector:
    def __init__(self, nouns):
        self.nouns = nouns

    def boxes(self, pixels):
        found = ndimage.find_objects(ndimage.label(vivid(pixels))[0])
        edges = np.array([[x.start, y.start, x.stop, y.stop] for y, x in found]).reshape(-1, 4)
        edges = edges[(edges[:, 2:] - edges[:, :2]).min(axis=1) > 30] / len(pixels)
        count = len(edges)
        return {"edges": edges, "offsets": np.full(count, -9), "vectors": np.full((count, 1), 9)}

    def phrases(self, texts):
        return np.array([[text in self.nouns] for text in texts], float)


def scripted(toolkit, margins=(), nouns=("a ball",)):
    cache = ResultCache()
    return SimpleNamespace(
        describer=Describer(margins),
        detector=Detector(nouns),
        cache=cache,
        identity=toolkit.identity,
        patches=toolkit.patches,
        placement=toolkit.placement,
    )
