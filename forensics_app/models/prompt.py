"""What is put to a description model. Nothing here needs torch."""

from collections.abc import Callable
from dataclasses import dataclass

from forensics_app.records.work import Work

Tokens = tuple[int, ...]

Tick = Callable[[int, int], None]
"""Told how many units of how many are done. It may raise to end the work."""


def no_tick(done: int, total: int) -> None:
    """For callers that show no progress."""


@dataclass(frozen=True, eq=False)
class Prompt:
    work: Work | None  # None withholds the work
    question: str
    opening: str = ""  # the first words of the answer

    @property
    def key(self) -> tuple[str, str, str]:
        return (self.work.digest if self.work else "", self.question, self.opening)

    @property
    def secret(self) -> bytes:
        """Seals the answers in the cache. A question may quote a work too."""
        return (self.work.secret if self.work else b"") + repr(self.key).encode()


@dataclass(frozen=True)
class Recipe:
    """How descriptions are drawn. There is no top-k or top-p: the whole vocabulary takes part."""

    count: int = 20
    max_tokens: int = 20
    seed: int = 0
    temperature: float = 1.0
    one_sentence: bool = False  # stop at a full stop or a line's end too
