"""A describer whose answers are written down, so that a test knows what must be struck."""

import re
from types import SimpleNamespace

import numpy as np
from PIL import Image

from forensics_app.records.references import Reference
from forensics_app.records.work import picture_work, text_work

YES, FAINT, NO = 7.0, 1.5, -7.0


class Script:
    def __init__(self):
        self.margins, self.questions = {}, []
        self.toolkit = SimpleNamespace(describer=self)

    def work(self, name, shows=(), faintly=(), text=None):
        noise = np.random.default_rng(len(self.margins)).integers(0, 256, (64, 64, 3), np.uint8)
        work = text_work(text, name) if text else picture_work(Image.fromarray(noise), name)
        self.margins[name] = dict.fromkeys(shows, YES) | dict.fromkeys(faintly, FAINT)
        return work

    def earlier(self, name, *shows, date="1990", **rest):
        return Reference.of(self.work(name, shows, **rest), date)

    def score(self, asked, tick):
        tick(0, len(asked))
        return [np.array(self._scores(prompt, lines)) for prompt, lines in asked]

    def text(self, tokens):
        return " ".join(tokens)

    def tokens(self, opening, words):
        return tuple(words.split())

    def _scores(self, prompt, lines):
        if question := re.fullmatch(r"Does the \w+ \w+ (.*)\? Answer yes or no\.", prompt.question):
            self.questions.append((prompt.work.name, question[1]))
            return [self._margin(prompt.work, question[1]), 0.0]
        fits = [
            np.sign(self._margin(prompt.work, self.text(line))) if prompt.work else 0
            for line in lines
        ]
        return [(fit - 2.0) * len(line) for fit, line in zip(fits, lines, strict=True)]

    def _margin(self, work, description):
        return self.margins[work.name].get(description, NO)
