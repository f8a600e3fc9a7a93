"""Whether a description may be said of a work. Every yes-or-no question goes through here.

Fit alone is not enough, since rare words fit anything. So the model is also asked outright, and
its margin, the log-odds of yes over no, is set against the method's bars.
"""

from collections.abc import Iterable, Sequence
from functools import cached_property
from typing import TYPE_CHECKING

from forensics_app.analysis.descriptions.phrases import content_words, is_style, occurs_in
from forensics_app.analysis.medium import medium_of
from forensics_app.analysis.method import BARS
from forensics_app.models.prompt import Prompt, Tick
from forensics_app.records.work import Work

if TYPE_CHECKING:
    from forensics_app.models.describer import Describer


class Checker:
    """A side is a place in `views`: 0 for A and 1 for B. Ask about a description, then judge it."""

    def __init__(
        self,
        views: Sequence[Work],
        describer: "Describer",
        style_focus: bool = False,
        whole: Sequence[Work] | None = None,
        to_strike: bool = False,
    ) -> None:
        """`whole` holds the works that `views` are of. `to_strike` admits a style that is merely
        likely, which may be struck as prior art and is never cited."""
        bars = BARS.describer
        citing = bars.style_shown_in_focus if style_focus else bars.style_shown
        self._style_bar = bars.style_likely if to_strike else citing
        self._views, self._whole, self._describer = views, whole or views, describer
        self._media = [medium_of(view.kind) for view in views]
        self._margins: dict[tuple[str, int], float] = {}

    def ask(self, questions: Iterable[tuple[str, int]], tick: Tick) -> None:
        """Each question is a description and a side."""
        new = sorted(set(questions) - set(self._margins))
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

    def margins(self) -> dict[str, tuple[float, float]]:
        """Of each description that both works were asked about."""
        both = (text for text, side in self._margins if side and (text, 0) in self._margins)
        return {text: (self._margins[text, 0], self._margins[text, 1]) for text in both}

    def shows(self, text: str, side: int, atoms: Sequence[str] = ()) -> bool:
        """Whether it may be cited. `atoms` are those of a list, which have each passed already."""
        bars, margin = self._media[side].bars, self._margins[text, side]
        if self.quotes(atoms or [text], side):
            return margin > bars.absent
        return margin > (self._style_bar if is_style(text) and not atoms else bars.shown)

    def denies(self, text: str, side: int) -> bool:
        return self._margins[text, side] < self._media[side].bars.absent

    def tells_apart(self, text: str, side: int, atoms: Sequence[str]) -> bool:
        """A clear yes for `side`, and for the other a clear no that nothing contradicts."""
        other, words = 1 - side, content_words(text)
        granted = (
            content_words(asked)
            for (asked, asked_of), margin in self._margins.items()
            if asked_of == other and margin > 0
        )
        if any(words <= some for some in (self._vocabularies[other], *granted)):
            return False
        yes, no = self._margins[text, side], self._margins[text, other]
        clear = yes > self._media[side].bars.distinct and yes - no > self._media[other].bars.gap
        return self.denies(text, other) and (clear or self.quotes(atoms, side))

    def quotes(self, atoms: Sequence[str], side: int) -> bool:
        """Of a short text the model is sure of nothing, but its own words need no vouching."""
        return all(occurs_in(atom, self._views[side].own_words) for atom in atoms)

    def is_sighting(self, margin: float, side: int) -> bool:
        """The bar for an earlier work, which is lower than for a citation: even a style passes."""
        return margin > self._media[side].bars.shown

    @staticmethod
    def leans_to_yes(margin: float) -> bool:
        return margin > BARS.describer.doubtful

    @staticmethod
    def is_sure_of_style(margin: float) -> bool:
        return margin > BARS.describer.style_shown_in_focus

    @cached_property
    def _vocabularies(self) -> list[frozenset[str]]:
        return [content_words(work.own_words) for work in self._whole]
