import random

import pytest

from forensics_app.records.paths import shipped_folder


@pytest.fixture(scope="session")
def example():
    """The text of one of the example matter's works, by name."""
    folder = shipped_folder("casefiles") / "example"
    return lambda name: (folder / f"{name}.txt").read_text(encoding="utf-8")


@pytest.fixture(scope="session")
def filler():
    """Paragraphs of 60 made-up words among English ones. Other seeds share no wording."""

    def paragraphs(count, seed):
        rng = random.Random(seed)

        def word():
            return "".join(rng.choice("bdgklmprt") + rng.choice("aeiou") for _ in "123")

        def sentence():
            return "The {} {} {} {} {} and {} {} {} {} {}.".format(*(word() for _ in range(10)))

        return [" ".join(sentence() for _ in range(5)) for _ in range(count)]

    return paragraphs
