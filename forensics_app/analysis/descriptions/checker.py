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
        new = sorted(set(questions) - set(self._margins), key=lambda one: one[::-1])
        self._margins.update(zip(new, self.put([(*one, 0) for one in new], tick), strict=True))

    def put(self, questions: Sequence[tuple[str, int, int]], tick: Tick) -> list[float]:
        """The margin for each description, side and wording of the check. None is remembered."""
        answers = [self._describer.tokens("", answer) for answer in ("Yes", "No")]
        prompts = (
            Prompt(self._views[side], self._media[side].prompts.checks[wording].format(text))
            for text, side, wording in questions
        )
        scores = self._describer.score([(prompt, answers) for prompt in prompts], tick)
        return [float(yes - no) for yes, no in scores]

    def margin(self, text: str, side: int) -> float:
        return self._margins[text, side]

    def shows(self, text: str, side: int) -> bool:
        """Whether it may be cited."""
        bars, margin = self._media[side].bars, self._margins[text, side]
        return margin > (bars.absent if self.quotes(text, side) else bars.shown)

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
