"""Whether a description may be said of a work. Every yes-or-no question goes through here.

Fit alone is not enough, since rare words fit anything. So the model is also asked outright, and
its margin, the log-odds of yes over no, is set against the method's bars.
"""

from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING

from forensics_app.analysis.descriptions.words import occurs_in
from forensics_app.analysis.medium import medium_of
from forensics_app.analysis.method import BARS
from forensics_app.models.prompt import Prompt, Tick
from forensics_app.records.work import Work

if TYPE_CHECKING:
    from forensics_app.models.describer import Describer


class Checker:
    """A side is a place in `views`. Ask about a description, then judge it."""

    def __init__(self, views: Sequence[Work], describer: "Describer") -> None:
        self._views, self._describer = views, describer
        self._media = [medium_of(view.kind) for view in views]
        self._margins: dict[tuple[str, int], float] = {}

    def ask(self, questions: Iterable[tuple[str, int]], tick: Tick) -> None:
        """Each question is a description and a side."""
        ask_together([(self, text, side) for text, side in questions], tick)

    def put(self, questions: Sequence[tuple[str, int, int]], tick: Tick) -> list[float]:
        """The margin for each description, side and wording of the check. None is remembered."""
        return _margins(self._describer, [self._prompt(*one) for one in questions], tick)

    def _prompt(self, text: str, side: int, wording: int = 0) -> Prompt:
        return Prompt(self._views[side], self._media[side].prompts.checks[wording].format(text))

    def margin(self, text: str, side: int) -> float:
        return self._margins[text, side]

    def shows(self, text: str, side: int) -> bool:
        """Whether it may be cited."""
        bars, margin = self._media[side].bars, self._margins[text, side]
        return margin > (bars.absent if self.quotes(text, side) else bars.shown)

    def shown(self, side: int) -> list[str]:
        """All that has been asked of it so far, and may be cited."""
        return sorted(text for text, its in self._margins if its == side and self.shows(text, side))

    def denies(self, text: str, side: int) -> bool:
        return self._margins[text, side] < self._media[side].bars.absent

    def quotes(self, text: str, side: int) -> bool:
        """Of a short text the model is sure of nothing, but its own words need no vouching."""
        return occurs_in(text, self._views[side].own_words)

    def is_sighting(self, text: str, side: int) -> bool:
        """For an earlier work, whose own words count whatever the model says."""
        return self._margins[text, side] > self._media[side].bars.shown or self.quotes(text, side)

    def leans_to_yes(self, text: str, side: int) -> bool:
        return self._margins[text, side] > BARS.describer.doubtful


def ask_together(questions: Iterable[tuple[Checker, str, int]], tick: Tick) -> None:
    """`Checker.ask` for several, which share the passes over the model's weights."""
    new = [one for one in set(questions) if one[1:] not in one[0]._margins]
    prompts = {one: one[0]._prompt(*one[1:]) for one in new}
    new.sort(key=lambda one: (one[0]._views[one[2]].digest, one[1]))
    if new:
        margins = _margins(new[0][0]._describer, [prompts[one] for one in new], tick)
        for (checker, text, side), margin in zip(new, margins, strict=True):
            checker._margins[text, side] = margin


def _margins(describer: "Describer", prompts: Sequence[Prompt], tick: Tick) -> list[float]:
    answers = [describer.tokens("", answer) for answer in ("Yes", "No")]
    return [float(yes - no) for yes, no in describer.score([(p, answers) for p in prompts], tick)]
